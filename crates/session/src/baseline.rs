//! The constants of a match as a seat is told them, and the revision that changes when they do.

use std::sync::Arc;

use tickpit_protocol::{AgentStats, Baseline, Boundary, Clock, TICKS_PER_SECOND};
use tickpit_sim::UnitId;
use xxhash_rust::xxh3::xxh3_64;

use crate::Session;

impl Session {
    pub(crate) fn baseline_of(&self, unit: UnitId) -> Baseline {
        self.baseline_with(*self.world.stats_of(unit))
    }

    #[inline]
    pub(crate) fn baseline_revision_of(&self, unit: UnitId) -> &Arc<str> {
        self.seats[unit].own_baseline_revision.as_ref().unwrap_or(&self.baseline_revision)
    }

    pub(crate) fn revise_baseline(&mut self) {
        let revision = revision_of(&self.baseline_with(self.arena().agent_stats));
        self.baselines += u64::from(revision != self.baseline_revision);
        self.baseline_revision = revision;
        (0..self.seats.len()).for_each(|unit| self.revise_baseline_of(unit));
    }

    pub(crate) fn revise_baseline_of(&mut self, unit: UnitId) {
        let differs = *self.world.stats_of(unit) != self.arena().agent_stats;
        self.seats[unit].own_baseline_revision =
            differs.then(|| revision_of(&self.baseline_of(unit)));
    }

    fn baseline_with(&self, agent_stats: AgentStats) -> Baseline {
        let (arena, map) = (self.arena(), self.world.map());
        let (width, height) = (f64::from(map.width()), f64::from(map.height()));
        Baseline {
            ruleset: "scifi".into(),
            map_width: map.width(),
            map_height: map.height(),
            clock: arena.clock,
            tick_rate: TICKS_PER_SECOND,
            turn_seconds: (arena.clock == Clock::Lockstep).then_some(arena.turn_seconds),
            time_bank_seconds: arena.time_bank_seconds.filter(|_| self.has_time_bank()),
            time_increment_seconds: self.has_time_bank().then_some(arena.time_increment_seconds),
            agent_stats,
            shared_stats: (!arena.team_stats.is_empty() || !arena.classes.is_empty())
                .then_some(arena.agent_stats),
            team_stats: arena.team_stats.clone(),
            classes: arena.classes.clone(),
            tow_params: arena.tow_params,
            boundary: Boundary {
                kind: "walled".into(),
                penalty: "none".into(),
                min_x: -0.5,
                max_x: width - 0.5,
                min_y: -0.5,
                max_y: height - 0.5,
                safe_min_x: 0.5,
                safe_max_x: width - 1.5,
                safe_min_y: 0.5,
                safe_max_y: height - 1.5,
            },
        }
    }
}

fn revision_of(baseline: &Baseline) -> Arc<str> {
    format!("{:016x}", xxh3_64(&serde_json::to_vec(baseline).unwrap_or_default())).into()
}
