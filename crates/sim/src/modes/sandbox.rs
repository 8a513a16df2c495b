//! `sandbox`: nobody wins, players come and go, and only the time limit ends it.

use tickpit_protocol::{Criterion, EndReason};

use super::{Mode, Side, TeamEntry};
use crate::{World, unit::Unit};

pub(super) struct Sandbox;

impl Mode for Sandbox {
    fn judge(&self, _: &World) -> Option<EndReason> {
        None
    }

    fn has_lost_early(&self, _: bool) -> bool {
        true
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

    fn team_entry(&self, _: &World, _: &Side, _: f64) -> TeamEntry {
        TeamEntry::default()
    }

    fn allows_late_join(&self) -> bool {
        true
    }
}
