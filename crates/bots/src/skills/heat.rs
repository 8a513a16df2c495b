//! The motor's heat, which no frame shows, worked out from how the unit has moved.

use serde::{Deserialize, Serialize};
use tickpit_geometry::DVec2;
use tickpit_protocol::{ActuatorStatus, AgentStats};

use crate::sense::Sense;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct HeatGauge {
    level: f64,
    /// The time, the position and the velocity at the last reading.
    last: Option<(f64, DVec2, DVec2)>,
}

impl HeatGauge {
    pub fn level(&self) -> f64 {
        self.level
    }

    /// Call it at every decision. `expected` is another estimate of the heat added since the last, which
    /// covers what two velocities cannot show, such as a turn between them.
    pub fn read(&mut self, sense: &Sense<'_>, expected: f64) {
        let (stats, here, velocity) = (sense.stats, sense.position(), sense.me().velocity.xy());
        let Some((then, was_at, was)) = self.last.replace((sense.now_seconds, here, velocity))
        else {
            return;
        };
        let (seconds, motor) = (sense.now_seconds - then, sense.observation.capabilities.movement);
        let push = match motor.status {
            ActuatorStatus::Idle | ActuatorStatus::Disabled => 0.0,
            ActuatorStatus::Blocked => stats.max_acceleration * self.derate(stats) * seconds,
            _ => (velocity - was + stats.drag * (here - was_at)).length(),
        };
        let gained = (push * Self::per_push(stats)).max(expected);
        self.level = (self.level + gained - stats.motor_cooling_rate * seconds).max(0.0);
    }

    /// The share of its acceleration that the motor has left.
    pub fn derate(&self, stats: &AgentStats) -> f64 {
        let safe = stats.motor_safe_heat;
        if safe > 0.0 && self.level > safe { (safe / self.level).max(0.5) } else { 1.0 }
    }

    /// The heat of changing the velocity by 1 m/s.
    pub fn per_push(stats: &AgentStats) -> f64 {
        stats.motor_heat_factor * stats.motor_energy_cost / stats.max_acceleration
    }
}

/// The speed at which cooling just keeps up with the work against drag.
pub(crate) fn cruising_speed(stats: &AgentStats) -> f64 {
    stats.motor_cooling_rate / (HeatGauge::per_push(stats) * stats.drag).max(1e-9)
}
