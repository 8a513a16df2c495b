//! The torso: it turns toward the heading of the last aim, whichever way the legs go.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{reduce_degrees, round_degrees, turn_between};
use tickpit_protocol::{ActuatorFeedback, ActuatorStatus, TICK_SECONDS};

use super::heat::{Heat, HeatSettings};
use crate::{World, unit::Unit};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Torso {
    pub facing_degrees: f64,
    /// Set while it turns.
    pub target_degrees: Option<f64>,
    pub heat: Heat,
    pub turned_this_tick: bool,
}

impl Torso {
    pub fn facing(facing_degrees: f64) -> Self {
        Self { facing_degrees, ..Self::default() }
    }

    pub fn halt(&mut self) {
        (self.target_degrees, self.turned_this_tick) = (None, false);
    }

    pub fn feedback(&self) -> ActuatorFeedback {
        ActuatorFeedback {
            status: match (self.target_degrees, self.turned_this_tick) {
                (Some(_), _) => ActuatorStatus::Saturated,
                (None, true) => ActuatorStatus::Active,
                (None, false) => ActuatorStatus::Idle,
            },
            requested: round_degrees(self.target_degrees.unwrap_or(self.facing_degrees)),
            achieved: round_degrees(self.facing_degrees),
            ..ActuatorFeedback::default()
        }
    }
}

impl World {
    pub(crate) fn turn_torsos(&mut self) {
        for unit in 0..self.units.len() {
            let Unit { torso, stats, .. } = &mut self.units[unit];
            torso.turned_this_tick = torso.target_degrees.is_some();
            let Some(target) = torso.target_degrees else { continue };
            let derate = HeatSettings::of_aim(stats).derate(torso.heat);
            let reach = stats.max_aim_degrees_per_second * derate * TICK_SECONDS;
            let turn = turn_between(torso.facing_degrees, target);
            if turn.abs() > reach + 1e-9 {
                torso.facing_degrees = reduce_degrees(torso.facing_degrees + reach.copysign(turn));
            } else {
                torso.facing_degrees = target;
                torso.target_degrees = None;
                self.fire_held_shot(unit);
            }
        }
    }
}
