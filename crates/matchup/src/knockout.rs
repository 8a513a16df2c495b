//! A seeded knockout, in which each tie is a series of games.

use crate::Pairing;

/// A series that is level gets up to this many more games, two at a time.
const TIE_BREAK_GAMES: u16 = 4;

#[derive(Debug, Clone)]
pub struct Series {
    /// The better seed.
    pub higher: usize,
    /// `None` for a bye.
    pub lower: Option<usize>,
    /// Of the higher and the lower seed.
    pub points: [f64; 2],
    pub is_over: bool,
    games: u16,
}

impl Series {
    fn between(a: usize, b: usize, entrants: usize) -> Self {
        let lower = Some(a.max(b)).filter(|&it| it < entrants);
        Self { higher: a.min(b), lower, points: [0.0; 2], is_over: true, games: 0 }
    }

    /// A series that stays level goes to the better seed.
    pub fn winner(&self) -> usize {
        self.lower.filter(|_| self.points[1] > self.points[0]).unwrap_or(self.higher)
    }

    /// Games 1 and 2 share a seed, with the seats swapped, and so on. The last of an odd number has its own.
    fn next_game(&self, round: u16, best_of: u16) -> Option<Pairing> {
        let lead = (self.points[0] - self.points[1]).abs();
        let game = match self.games.checked_sub(best_of) {
            None if lead <= f64::from(best_of - self.games) => self.games + 1,
            Some(extra) if extra % 2 == 1 || (lead == 0.0 && extra < TIE_BREAK_GAMES) => {
                best_of.next_multiple_of(2) + extra + 1
            }
            _ => return None,
        };
        let sides =
            if game % 2 == 1 { [self.higher, self.lower?] } else { [self.lower?, self.higher] };
        Some(Pairing { round, game: Some(game), sides })
    }
}

/// A knockout as far as it has been played.
#[derive(Default)]
pub struct Knockout {
    /// The series of each round that has begun. A round begins when the one before it is over.
    pub rounds: Vec<Vec<Series>>,
    /// The games that can be played now. With none, it is over.
    pub next_games: Vec<Pairing>,
}

/// `points_in` gives the points of a game's two sides, if it has been played.
pub fn knockout(
    entrants: usize,
    best_of: u16,
    points_in: &dyn Fn(Pairing) -> Option<[f64; 2]>,
) -> Knockout {
    // Each seed is first set against the one as far from the bottom, so the best two meet last.
    let mut left = vec![0];
    while left.len() < entrants {
        left = left.iter().flat_map(|&seed| [seed, 2 * left.len() - 1 - seed]).collect();
    }
    let mut knockout = Knockout::default();
    while left.len() > 1 && knockout.next_games.is_empty() {
        let round = knockout.rounds.len() as u16 + 1;
        let mut ties =
            Vec::from_iter(left.chunks(2).map(|it| Series::between(it[0], it[1], entrants)));
        for tie in &mut ties {
            while let Some(game) = tie.next_game(round, best_of) {
                let Some([first, second]) = points_in(game) else {
                    tie.is_over = false;
                    knockout.next_games.push(game);
                    break;
                };
                let own = usize::from(game.sides[0] != tie.higher);
                tie.points[own] += first;
                tie.points[1 - own] += second;
                tie.games += 1;
            }
        }
        left = ties.iter().map(Series::winner).collect();
        knockout.rounds.push(ties);
    }
    knockout
}
