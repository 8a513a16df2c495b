//! Where a unit's energy went, and which of its actions failed. Only the result reads this, so the
//! state hash leaves it out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickpit_geometry::round3;
use tickpit_protocol::{ActionType, Drain, Outcome};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Spending {
    actions: [f64; ActionType::ALL.len()],
    drains: [f64; Drain::ALL.len()],
}

impl Spending {
    pub fn note_action(&mut self, action: ActionType, amount: f64) {
        self.actions[action as usize] += amount;
    }

    pub fn note_drain(&mut self, drain: Drain, amount: f64) {
        self.drains[drain as usize] += amount;
    }

    pub fn by_action(&self) -> BTreeMap<ActionType, f64> {
        above_zero(ActionType::ALL, self.actions.map(round3))
    }

    pub fn by_drain(&self) -> BTreeMap<Drain, f64> {
        above_zero(Drain::ALL, self.drains.map(round3))
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Failures([u32; Outcome::ALL.len()]);

impl Failures {
    pub fn note(&mut self, outcome: Outcome) {
        self.0[outcome as usize] += u32::from(outcome != Outcome::Ok);
    }

    pub fn by_outcome(&self) -> BTreeMap<Outcome, u32> {
        above_zero(Outcome::ALL, self.0)
    }
}

fn above_zero<K: Copy + Ord, V: Default + PartialOrd>(
    keys: &[K],
    values: impl IntoIterator<Item = V>,
) -> BTreeMap<K, V> {
    keys.iter().copied().zip(values).filter(|(_, value)| *value > V::default()).collect()
}
