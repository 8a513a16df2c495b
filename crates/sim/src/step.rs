//! The whole step, on one screen.

use serde::{Deserialize, Serialize};
use tickpit_protocol::{Action, CommandId, DebugDrawing, TICKS_PER_STEP};

use crate::{UnitId, World, world::MatchPhase};

/// One player's command for one step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Execute {
    pub unit: UnitId,
    pub command_id: CommandId,
    pub actions: Vec<Action>,
    /// It is only recorded in the journal. No rule reads it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub debug: Option<Box<DebugDrawing>>,
}

impl World {
    /// Runs one step, with at most one command for each unit. Does nothing unless the match is
    /// live. Commands for a unit that [is not playing](World::is_playing) do not belong here.
    pub fn step(&mut self, inputs: &[Execute]) {
        self.step_observed(inputs, |_| {});
    }

    /// As [`World::step`], showing the world to `observer` after each tick.
    pub fn step_observed(&mut self, inputs: &[Execute], mut observer: impl FnMut(&Self)) {
        self.begin_change();
        if self.phase != MatchPhase::Live {
            return;
        }
        if self.is_in_briefing() {
            return self.pause_step();
        }
        self.execute(inputs);
        for _ in 0..TICKS_PER_STEP {
            self.tick += 1;
            self.drive_motors();
            self.turn_torsos();
            self.slow_props();
            self.resolve_kicks();
            self.move_bodies();
            self.resolve_impacts();
            self.fly_drones();
            self.fly_shots();
            self.settle_heights();
            self.hold_tethers();
            self.drain_and_cool();
            self.eliminate_exhausted();
            self.respawn_units();
            self.mode.tick(self);
            observer(self);
            self.overview.expire();
        }
        self.report_moves();
        self.update_sight();
        self.judge();
    }
}
