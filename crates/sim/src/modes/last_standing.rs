//! `last-standing`: the last unit or team up wins. A side that plays alone wins by lasting.
//! A unit that is due to respawn counts as up.

use tickpit_geometry::round3;
use tickpit_protocol::{Criterion, EndReason, TICKS_PER_STEP};

use super::{Mode, RankKey, Side, TeamEntry};
use crate::{World, unit::Unit};

pub(super) struct LastStanding;

impl Mode for LastStanding {
    fn judge(&self, world: &World) -> Option<EndReason> {
        let Some(survivor) = world.players().find(|unit| unit.is_in_the_game()) else {
            return Some(EndReason::Elimination);
        };
        let rivals = || world.players().filter(|unit| !unit.is_ally_of(survivor));
        (rivals().next().is_some() && !rivals().any(Unit::is_in_the_game))
            .then_some(EndReason::Elimination)
    }

    /// Sides still up rank by survivors, eliminations and damage; the others by how long they
    /// lasted.
    fn rank_key(&self, _: &Side, members: &[&Unit]) -> RankKey {
        let total = |of: fn(&Unit) -> f64| members.iter().map(|unit| of(unit)).sum::<f64>();
        let survivors = total(|unit| unit.is_in_the_game().into());
        if survivors == 0.0 {
            let last_tick = members.iter().filter_map(|unit| unit.down).map(|down| down.tick).max();
            return [0.0, last_tick.unwrap_or(0).div_ceil(TICKS_PER_STEP) as f64, 0.0];
        }
        let eliminations = total(|unit| unit.record.eliminations.into());
        [survivors, eliminations, round3(total(|unit| unit.record.damage_dealt))]
    }

    fn has_won(&self, _: &World, _: &Side, members: &[&Unit]) -> bool {
        members.iter().any(|unit| unit.is_in_the_game())
    }

    fn has_lost_early(&self, is_side_out: bool) -> bool {
        is_side_out
    }

    fn score(&self, unit: &Unit) -> f64 {
        unit.record.eliminations.into()
    }

    fn side_score(&self, _: &Side, members_total: f64) -> f64 {
        members_total
    }

    fn score_counts(&self) -> Criterion {
        Criterion::Eliminations
    }

    fn ranks_by(&self) -> Vec<Criterion> {
        vec![Criterion::Survivors, Criterion::Eliminations, Criterion::Damage]
    }

    fn team_entry(&self, _: &World, _: &Side, members_total: f64) -> TeamEntry {
        TeamEntry { score: members_total, ..TeamEntry::default() }
    }
}
