//! The Swiss system: in each round, entrants with like points meet, and no two meet twice.

use std::collections::BTreeSet;

use super::{BYE_POINTS, Outcome, Pairing, Play};
use crate::Result;

pub const MAX_ROUNDS: usize = 100;

/// A search for pairs with no rematch gives up after this many tries.
const MAX_TRIES: usize = 100_000;

struct Field {
    points: Vec<f64>,
    /// Each pair that has met, both ways round.
    met: BTreeSet<[usize; 2]>,
}

pub fn play(entrants: usize, rounds: u16, play: &mut Play<'_>) -> Result<Outcome> {
    let (mut field, mut outcome) =
        (Field { points: vec![0.0; entrants], met: BTreeSet::new() }, Outcome::default());
    for round in 1..=rounds {
        let mut order = Vec::from_iter(0..entrants);
        order.sort_by(|&a, &b| field.points[b].total_cmp(&field.points[a]));
        let is_due_a_bye = |entrant: &usize| outcome.byes.iter().all(|(_, other)| other != entrant);
        let byes = order.iter().rev().copied().filter(is_due_a_bye).map(Some);
        let byes = if entrants % 2 == 1 { byes.collect() } else { vec![None] };
        let without = |bye| Vec::from_iter(order.iter().copied().filter(|&it| Some(it) != bye));
        let mut tries = MAX_TRIES;
        let found =
            byes.iter().find_map(|&bye| Some((bye, field.pair_up(&without(bye), &mut tries)?)));
        let (bye, pairs) =
            found.unwrap_or_else(|| (byes[0], field.pair_up_with_rematches(without(byes[0]))));

        let both_ways = pairs.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]);
        let pairings = Vec::from_iter(both_ways.map(|sides| Pairing { round, game: None, sides }));
        for (Pairing { sides, .. }, points) in pairings.iter().zip(play(&pairings)?) {
            sides.iter().zip(points).for_each(|(&side, points)| field.points[side] += points);
            field.met.insert(*sides);
        }
        if let Some(entrant) = bye {
            field.points[entrant] += BYE_POINTS;
            outcome.byes.push((round, entrant));
        }
    }
    Ok(outcome)
}

impl Field {
    /// The places in `order` of the first one's opponents, the most fitting first. Among those with its
    /// points, the top half plays the bottom half.
    fn candidates(&self, order: &[usize]) -> impl Iterator<Item = usize> + use<> {
        let group =
            order.iter().take_while(|&&it| self.points[it] == self.points[order[0]]).count();
        let middle = (group / 2).max(1);
        (middle..group).chain((1..middle).rev()).chain(group..order.len())
    }

    fn pair_up(&self, order: &[usize], tries: &mut usize) -> Option<Vec<[usize; 2]>> {
        let Some(&first) = order.first() else { return Some(Vec::new()) };
        self.candidates(order).filter(|&place| !self.met.contains(&[first, order[place]])).find_map(
            |place| {
                *tries = tries.checked_sub(1)?;
                let mut pairs =
                    self.pair_up(&[&order[1..place], &order[place + 1..]].concat(), tries)?;
                pairs.insert(0, [first, order[place]]);
                Some(pairs)
            },
        )
    }

    /// With nearly as many rounds as entrants, there may be no other way.
    fn pair_up_with_rematches(&self, mut order: Vec<usize>) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        while let Some(&first) = order.first() {
            let new =
                self.candidates(&order).find(|&place| !self.met.contains(&[first, order[place]]));
            pairs.push([first, order.remove(new.unwrap_or(1))]);
            order.remove(0);
        }
        pairs
    }
}
