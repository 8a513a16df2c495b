//! A seeded knockout, in which each tie is a series of games.

use super::{Outcome, Pairing, Play};
use crate::Result;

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
    games: u16,
}

impl Series {
    fn between(a: usize, b: usize, entrants: usize) -> Self {
        let lower = Some(a.max(b)).filter(|&it| it < entrants);
        Self { higher: a.min(b), lower, points: [0.0; 2], games: 0 }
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

pub fn play(entrants: usize, best_of: u16, play: &mut Play<'_>) -> Result<Outcome> {
    // Each seed is first set against the one as far from the bottom, so the best two meet last.
    let mut left = vec![0];
    while left.len() < entrants {
        left = left.iter().flat_map(|&seed| [seed, 2 * left.len() - 1 - seed]).collect();
    }
    let mut outcome = Outcome::default();
    while left.len() > 1 {
        let round = outcome.bracket.len() as u16 + 1;
        let mut ties =
            Vec::from_iter(left.chunks(2).map(|it| Series::between(it[0], it[1], entrants)));
        loop {
            let open =
                ties.iter_mut().filter_map(|tie| Some((tie.next_game(round, best_of)?, tie)));
            let (pairings, open): (Vec<_>, Vec<_>) = open.unzip();
            if pairings.is_empty() {
                break;
            }
            for ((tie, pairing), [first, second]) in
                open.into_iter().zip(&pairings).zip(play(&pairings)?)
            {
                let own = usize::from(pairing.sides[0] != tie.higher);
                tie.points[own] += first;
                tie.points[1 - own] += second;
                tie.games += 1;
            }
        }
        left = ties.iter().map(Series::winner).collect();
        outcome.bracket.push(ties);
    }
    Ok(outcome)
}
