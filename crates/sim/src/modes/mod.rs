//! Modes: what a match is played for. One small file each; nothing outside asks which mode runs.

mod last_standing;
mod sandbox;
mod scoreboard;

use std::sync::Arc;

pub use scoreboard::Verdict;
use tickpit_protocol::{EndReason, ModeName, ZoneKind};

use crate::{World, unit::Unit};

/// How well a side has done, compared item by item. More is better, and equals share a rank.
pub(crate) type Merit = [f64; 4];

/// A mode holds no state of its own: all that it counts is in the world, and so in `stateHash`.
pub(crate) trait Mode: Sync {
    /// Called after each step. Gives the reason if the match is over; the time limit is not its job.
    fn judge(&self, world: &mut World) -> Option<EndReason>;

    fn merit(&self, world: &World, members: &[&Unit]) -> Merit;

    /// Whether a side that is alone in first place has won.
    fn crowns(&self, members: &[&Unit]) -> bool;

    /// A player's entry on the public scoreboard.
    fn score(&self, unit: &Unit) -> f64 {
        f64::from(unit.record.eliminations)
    }

    /// The kind of zone that the mode plays for.
    fn objective(&self) -> Option<ZoneKind> {
        None
    }

    fn admits_latecomers(&self) -> bool {
        false
    }
}

pub(crate) fn named(name: ModeName) -> &'static dyn Mode {
    match name {
        ModeName::Sandbox => &sandbox::Sandbox,
        ModeName::LastStanding => &last_standing::LastStanding,
    }
}

pub(crate) type SideId = usize;

/// A team, or a player who has none.
pub(crate) struct Side {
    pub team: Option<Arc<str>>,
}

impl World {
    pub(crate) fn side_for(&mut self, team: Option<&Arc<str>>) -> SideId {
        let known = self.sides.iter().position(|side| team.is_some() && side.team.as_ref() == team);
        known.unwrap_or_else(|| {
            self.sides.push(Side { team: team.cloned() });
            self.sides.len() - 1
        })
    }

    pub(crate) fn judge(&mut self) {
        let out_of_time = (self.tick >= self.time_limit_ticks()).then_some(EndReason::TimeLimit);
        if let Some(reason) = self.mode.judge(self).or(out_of_time) {
            self.end(reason);
        }
    }
}
