//! The motor's heat, which no frame shows, worked out from how the unit has moved.

use serde::{Deserialize, Serialize};
use tickpit_geometry::DVec2;
use tickpit_protocol::{ActuatorStatus, AgentStats};

use crate::sense::Sense;

/// A unit that is paced sprints until its motor is this near to burning.
const HEAT_SHARE: f64 = 0.85;
/// From here on it crawls.
const BRAKE_SHARE: f64 = 0.93;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct HeatGauge {
    level: f64,
    /// The time, the position and the velocity at the last reading.
    last: Option<(f64, DVec2, DVec2)>,
    last_reserve: Option<f64>,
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

    /// As `read`, and it takes a fall in the reserve for the motor's doing, as far as it can be.
    pub fn read_by_reserve(&mut self, sense: &Sense<'_>) {
        let (stats, reserve) = (sense.stats, sense.me().energy_reserve);
        let rope = sense.me().towing_id.as_ref().map_or(0.0, |_| sense.tow.energy_cost_per_second);
        let fall = self.last_reserve.replace(reserve).unwrap_or(reserve) - reserve;
        let spent = fall - rope * sense.interval_seconds;
        let most = stats.motor_energy_cost * sense.interval_seconds;
        self.read(sense, stats.motor_heat_factor * spent.clamp(0.0, most));
    }

    /// The speed for a motor that cannot keep up its top speed: all of it while it is cool, and then what
    /// cooling can keep up with.
    pub fn pace(&self, sense: &Sense<'_>) -> Option<f64> {
        let (stats, cruise) = (sense.stats, cruising_speed(sense.stats));
        let (top, critical) = (stats.max_speed_meters_per_second, stats.motor_critical_heat);
        // Each corner costs a start from rest.
        let corner = Self::per_push(stats) * cruise;
        let sprint = Self::per_push(stats) * (top - sense.me().velocity.xy().length());
        (cruise < top && critical > 0.0).then_some(
            match HEAT_SHARE * critical - corner - self.level {
                room if room > sprint => top,
                room if room > -corner => 0.98 * cruise,
                // Corners alone can outrun the cooling.
                _ if self.level > BRAKE_SHARE * critical => 0.3 * cruise,
                _ => 0.7 * cruise,
            },
        )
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
