//! `last-standing`: the last unit or team up wins. A side that plays alone wins by lasting.

use tickpit_protocol::{
    EndReason,
    space::{TICKS_PER_STEP, round3},
};

use super::{Merit, Mode};
use crate::{World, unit::Unit};

pub(super) struct LastStanding;

impl Mode for LastStanding {
    fn judge(&self, world: &mut World) -> Option<EndReason> {
        let players = || world.units.iter().filter(|unit| unit.has_played());
        let Some(survivor) = players().find(|unit| unit.is_up()) else {
            return Some(EndReason::Elimination);
        };
        let rivals = || players().filter(|unit| !unit.is_ally_of(survivor));
        (rivals().next().is_some() && !rivals().any(Unit::is_up)).then_some(EndReason::Elimination)
    }

    /// Sides still up rank by survivors, eliminations and damage; the others by how long they lasted.
    fn merit(&self, _: &World, members: &[&Unit]) -> Merit {
        let total = |of: fn(&Unit) -> f64| members.iter().map(|unit| of(unit)).sum::<f64>();
        let survivors = total(|unit| unit.is_up().into());
        if survivors == 0.0 {
            let last_tick = members.iter().filter_map(|unit| unit.down).map(|down| down.tick).max();
            return [0.0, last_tick.unwrap_or(0).div_ceil(TICKS_PER_STEP) as f64, 0.0, 0.0];
        }
        let eliminations = total(|unit| unit.record.eliminations.into());
        [survivors, eliminations, round3(total(|unit| unit.record.damage_dealt)), 0.0]
    }

    fn crowns(&self, members: &[&Unit]) -> bool {
        members.iter().any(|unit| unit.is_up())
    }
}
