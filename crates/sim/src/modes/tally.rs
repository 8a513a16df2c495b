//! How one unit is doing while the match goes on, with no fog.

use crate::{UnitId, World, unit::Unit};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tally {
    /// What enemies' reserves have lost to it.
    pub damage_dealt: f64,
    /// What its reserve has lost to shots and siphons.
    pub damage_taken: f64,
    /// Every unit of its side is down for good.
    pub is_side_out: bool,
    /// It cannot be among the winners, whatever happens in the rest of the match.
    pub has_lost: bool,
}

impl World {
    pub fn tally(&self, unit: UnitId) -> Tally {
        let unit = &self.units[unit];
        let plays_on = |other: &Unit| other.side == unit.side && other.is_in_the_game();
        let is_out = !unit.is_in_the_game();
        let is_side_out = is_out && !self.players().any(plays_on);
        Tally {
            damage_dealt: unit.record.damage_dealt,
            damage_taken: unit.energy.ledger().damage,
            is_side_out,
            has_lost: is_out && self.scenario.is_none() && self.mode.has_lost_early(is_side_out),
        }
    }
}
