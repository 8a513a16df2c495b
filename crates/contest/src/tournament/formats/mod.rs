//! Who plays whom. A format asks for matches a few at a time, and is told how they went.

mod swiss;

use std::{collections::BTreeMap, fmt, num::NonZeroU8};

use serde::{Deserialize, Serialize};
use tickpit_matchup::{Knockout, knockout};
pub use tickpit_matchup::{Pairing, Series};
use tickpit_text::counted;

use crate::{Error, Result};

const MAX_MATCHES: usize = 1_000_000;

/// These names are a stored format.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    #[default]
    RoundRobin,
    Swiss,
    Knockout,
}

/// Plays matches, and returns the points of each one's two sides.
pub type Play<'a> = dyn FnMut(&[Pairing]) -> Result<Vec<[f64; 2]>> + 'a;

/// What a format adds to its matches' results.
#[derive(Default)]
pub struct Outcome {
    /// Each round and entrant that had no opponent in it, and got a round's points for that.
    pub byes: Vec<(u16, usize)>,
    /// A knockout's series, round by round.
    pub bracket: Vec<Vec<Series>>,
}

/// What a bye in a Swiss round is worth: two wins.
pub const BYE_POINTS: f64 = 2.0;

impl Format {
    pub const ALL: [Self; 3] = [Self::RoundRobin, Self::Swiss, Self::Knockout];

    pub fn name(self) -> &'static str {
        match self {
            Self::RoundRobin => "round-robin",
            Self::Swiss => "swiss",
            Self::Knockout => "knockout",
        }
    }

    /// Checks the number of rounds that was asked for, or chooses one.
    pub(super) fn rounds(self, entrants: usize, asked: Option<u16>) -> Result<u16> {
        let halvings = entrants.next_power_of_two().ilog2() as u16;
        let rounds = asked.unwrap_or(if self == Self::RoundRobin { 1 } else { halvings });
        let (matches, opponents) =
            (entrants * (entrants - 1) * usize::from(rounds), entrants - 1 + entrants % 2);
        let why_not = match self {
            Self::RoundRobin if matches > MAX_MATCHES => {
                format!("that makes {matches} matches; keep to {MAX_MATCHES}, with fewer --rounds")
            }
            Self::Swiss if usize::from(rounds) > opponents.min(swiss::MAX_ROUNDS) => format!(
                "a Swiss of {entrants} has at most {}; give fewer --rounds, or play a round robin",
                counted(opponents.min(swiss::MAX_ROUNDS), "round")
            ),
            Self::Knockout if asked.is_some() => {
                "a knockout has as many rounds as it needs; leave out --rounds, and see --best-of"
                    .into()
            }
            _ => return Ok(rounds),
        };
        Err(Error::input(why_not))
    }

    /// The entrants are in the order of their seeding, best first.
    pub(super) fn play(
        self,
        entrants: usize,
        rounds: u16,
        best_of: NonZeroU8,
        play: &mut Play<'_>,
    ) -> Result<Outcome> {
        match self {
            Self::RoundRobin => play(&round_robin(entrants, rounds)).map(|_| Outcome::default()),
            Self::Swiss => swiss::play(entrants, rounds, play),
            Self::Knockout => play_knockout(entrants, best_of.get().into(), play),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

fn play_knockout(entrants: usize, best_of: u16, play: &mut Play<'_>) -> Result<Outcome> {
    let mut played = BTreeMap::new();
    loop {
        let Knockout { rounds, next_games } =
            knockout(entrants, best_of, &|game| played.get(&game).copied());
        if next_games.is_empty() {
            return Ok(Outcome { bracket: rounds, ..Outcome::default() });
        }
        played.extend(next_games.iter().copied().zip(play(&next_games)?));
    }
}

/// Neighbours in the list run at the same time, so they get different entrants.
fn round_robin(entrants: usize, rounds: u16) -> Vec<Pairing> {
    let of_round = |round: u16| {
        (1..entrants).flat_map(move |gap| {
            (0..entrants).map(move |first| Pairing {
                round,
                game: None,
                sides: [first, (first + gap) % entrants],
            })
        })
    };
    (1..=rounds).flat_map(of_round).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Returns the outcome, and the matches that were asked for.
    fn played(
        format: Format,
        entrants: usize,
        rounds: u16,
        mut points: impl FnMut(Pairing) -> [f64; 2],
    ) -> (Outcome, Vec<Pairing>) {
        let mut all = Vec::new();
        let mut play = |pairings: &[Pairing]| {
            all.extend(pairings);
            Ok(pairings.iter().map(|&pairing| points(pairing)).collect())
        };
        let outcome = format.play(entrants, rounds, NonZeroU8::new(5).unwrap(), &mut play).unwrap();
        (outcome, all)
    }

    fn better_seed_wins(Pairing { sides: [a, b], .. }: Pairing) -> [f64; 2] {
        [f64::from(a < b), f64::from(b < a)]
    }

    #[test]
    fn in_a_swiss_each_has_one_new_opponent_or_a_first_bye_in_every_round() {
        let mut rng = fastrand::Rng::with_seed(1);
        for entrants in (2..=41).chain([200]) {
            let rounds =
                Format::Swiss.rounds(entrants, None).unwrap().max((entrants as u16 / 2).min(12));
            let (outcome, all) = played(Format::Swiss, entrants, rounds, |_| {
                [[1.0, 0.0], [0.5; 2], [0.0, 1.0]][rng.usize(..3)]
            });
            assert_eq!(
                BTreeSet::from_iter(all.iter().map(|it| it.sides)).len(),
                all.len(),
                "{entrants}"
            );
            let byes = BTreeSet::from_iter(outcome.byes.iter().map(|(_, entrant)| entrant));
            assert_eq!(byes.len(), entrants % 2 * usize::from(rounds));
            let mut first_seats =
                Vec::from_iter(all.iter().map(|it| (it.round, it.sides[0])).chain(outcome.byes));
            first_seats.sort_unstable();
            assert!(
                first_seats
                    .into_iter()
                    .eq((1..=rounds).flat_map(|round| (0..entrants).map(move |it| (round, it))))
            );
        }
    }

    #[test]
    fn a_swiss_sets_the_top_half_against_the_bottom_half_and_then_winners_against_winners() {
        let (_, all) = played(Format::Swiss, 8, 3, better_seed_wins);
        let pairs = |round| {
            Vec::from_iter(
                all.iter()
                    .filter(|it| it.round == round && it.sides[0] < it.sides[1])
                    .map(|it| it.sides),
            )
        };
        assert_eq!(pairs(1), [[0, 4], [1, 5], [2, 6], [3, 7]]);
        assert_eq!(pairs(2), [[0, 2], [1, 3], [4, 6], [5, 7]]);
        assert_eq!(pairs(3)[0], [0, 1]);
    }

    #[test]
    fn in_a_knockout_the_best_seeds_get_the_byes_and_meet_last_and_a_series_stops_once_it_is_decided()
     {
        for entrants in 2..=33 {
            let (Outcome { bracket, .. }, all) =
                played(Format::Knockout, entrants, 0, better_seed_wins);
            assert_eq!(all.len(), 3 * (entrants - 1));
            let byes = BTreeSet::from_iter(
                bracket[0].iter().filter(|it| it.lower.is_none()).map(|it| it.higher),
            );
            assert!(byes.into_iter().eq(0..entrants.next_power_of_two() - entrants));
            let last = &bracket[bracket.len() - 1][0];
            assert_eq!(
                (last.higher, last.lower, last.winner(), last.points),
                (0, Some(1), 0, [3.0, 0.0])
            );
        }
    }

    #[test]
    fn a_level_series_goes_on_in_pairs_of_games_and_then_to_the_better_seed() {
        let (level, all) = played(Format::Knockout, 2, 0, |_| [0.5; 2]);
        assert_eq!((level.bracket[0][0].winner(), all.len()), (0, 5 + 4));
        let upset = |it: Pairing| {
            if it.game == Some(8) { better_seed_wins(it).map(|it| 1.0 - it) } else { [0.5; 2] }
        };
        let (outcome, all) = played(Format::Knockout, 2, 0, upset);
        assert_eq!((outcome.bracket[0][0].winner(), all.len()), (1, 7));
        let [first, second] = [all[5], all[6]];
        assert!(first.seed_slot() == second.seed_slot() && first.sides != second.sides);
    }
}
