//! Which matches a tournament has, and which of them are still to be played.

use std::collections::BTreeMap;

use super::{Entrant, Record};
use crate::{Error, Result};

const MAX_MATCHES: usize = 1_000_000;

/// One match of the schedule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pairing {
    /// Counted from 1.
    pub round: u16,
    /// The two entrants' indexes, in the order of their seats.
    pub sides: [usize; 2],
    pub seed: u64,
}

/// Lists every match. Neighbours in the list run at the same time, so they get different entrants.
pub fn round_robin(entrants: usize, rounds: u16, first_seed: u64) -> Result<Vec<Pairing>> {
    let count = entrants * (entrants - 1) * usize::from(rounds);
    if count > MAX_MATCHES {
        return Err(Error::input(format!(
            "that makes {count} matches; keep to {MAX_MATCHES}, with fewer --rounds"
        )));
    }
    let of_round = |round: u16| {
        let seed = first_seed.wrapping_add(u64::from(round) - 1);
        (1..entrants).flat_map(move |gap| {
            (0..entrants).map(move |first| Pairing {
                round,
                sides: [first, (first + gap) % entrants],
                seed,
            })
        })
    };
    Ok((1..=rounds).flat_map(of_round).collect())
}

/// Returns the matches that an earlier run played with the same names and players, and the rest.
pub fn split_by_played(
    pairings: Vec<Pairing>,
    earlier: Vec<Record>,
    entrants: &[Entrant],
) -> (Vec<(Pairing, Record)>, Vec<Pairing>) {
    let key = |record: &Record| (record.round, record.sides.each_ref().map(|it| it.name.clone()));
    let mut latest: BTreeMap<_, _> =
        earlier.into_iter().map(|record| (key(&record), record)).collect();
    let (mut played, mut to_play) = (Vec::new(), Vec::new());
    for pairing in pairings {
        let pair = pairing.sides.map(|side| &entrants[side]);
        let is_current =
            |record: &Record| record.sides.iter().zip(pair).all(|(a, b)| a.player == b.player_text);
        match latest.remove(&(pairing.round, pair.map(|it| it.name.clone()))).filter(is_current) {
            Some(record) => played.push((pairing, record)),
            None => to_play.push(pairing),
        }
    }
    (played, to_play)
}
