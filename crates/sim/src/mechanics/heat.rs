//! The heat of an actuator. The motor and the torso each have their own. No frame may show it.

use serde::{Deserialize, Serialize};
use tickpit_protocol::{AgentStats, TICK_SECONDS};

const WORST_DERATE: f64 = 0.5;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Heat {
    pub level: f64,
    /// What the actuator has spent in this tick.
    pub energy_used: f64,
}

/// The heat settings of one actuator, from `agentStats`. A threshold of 0 is off.
pub(crate) struct HeatSettings {
    factor: f64,
    cooling_rate: f64,
    safe: f64,
    critical: f64,
    damage_rate: f64,
}

impl HeatSettings {
    pub fn of_motor(stats: &AgentStats) -> Self {
        Self {
            factor: stats.motor_heat_factor,
            cooling_rate: stats.motor_cooling_rate,
            safe: stats.motor_safe_heat,
            critical: stats.motor_critical_heat,
            damage_rate: stats.motor_heat_damage_rate,
        }
    }

    pub fn of_aim(stats: &AgentStats) -> Self {
        Self {
            factor: stats.aim_heat_factor,
            cooling_rate: stats.aim_cooling_rate,
            safe: stats.aim_safe_heat,
            critical: stats.aim_critical_heat,
            damage_rate: stats.aim_heat_damage_rate,
        }
    }

    /// The fraction of its strength that the actuator has left.
    pub fn derate(&self, heat: Heat) -> f64 {
        if self.safe > 0.0 && heat.level > self.safe {
            (self.safe / heat.level).max(WORST_DERATE)
        } else {
            1.0
        }
    }

    /// Heats and cools for one tick, and returns the damage that the heat did.
    pub fn tick(&self, heat: &mut Heat) -> f64 {
        let gained = std::mem::take(&mut heat.energy_used) * self.factor;
        heat.level = (heat.level + gained - self.cooling_rate * TICK_SECONDS).max(0.0);
        let critical = self.critical > 0.0 && heat.level > self.critical;
        if critical { self.damage_rate * TICK_SECONDS } else { 0.0 }
    }
}
