//! The motor: from the current move to an acceleration, its cost and its heat.

use serde::{Deserialize, Serialize};
use tickpit_arena::Arena;
use tickpit_geometry::{DVec2, round3, tile_at};
use tickpit_protocol::{
    ActionType, ActuatorFeedback, ActuatorStatus, Obstacle, RUBBLE_SPEED, TICK_SECONDS, Terrain,
};

use super::{
    Route,
    heat::{Heat, HeatSettings},
};
use crate::{World, body::Body, unit::Unit};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Motor {
    pub drive: Option<Drive>,
    pub heat: Heat,
    pub facing_degrees: f64,
    pub status: ActuatorStatus,
    /// The velocity that the motor tried for in the latest tick.
    pub target: DVec2,
    pub blocked_by: Option<Obstacle>,
    /// The obstacle that has blocked the latest move, even if only for a tick.
    pub met: Option<Obstacle>,
}

/// The move that the motor is carrying out.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Drive {
    pub course: Course,
    pub speed: f64,
    pub until_tick: u64,
    pub blocked_ticks: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Course {
    Heading(DVec2),
    Route(Route),
}

impl Motor {
    pub fn facing(facing_degrees: f64) -> Self {
        Self { facing_degrees, ..Self::default() }
    }

    pub fn feedback(&self, velocity: DVec2) -> ActuatorFeedback {
        ActuatorFeedback {
            status: if self.blocked_by.is_some() { ActuatorStatus::Blocked } else { self.status },
            requested: round3(self.drive.as_ref().map_or(0.0, |drive| drive.speed)),
            achieved: round3(velocity.length()),
            blocked: self.blocked_by.is_some(),
            blocked_by: self.blocked_by,
        }
    }

    /// The velocity that the current move asks for, if there is one.
    fn steer(&mut self, body: &Body, top_speed: f64, acceleration: f64) -> Option<DVec2> {
        let drive = self.drive.as_mut()?;
        let speed = drive.speed.min(top_speed);
        match &mut drive.course {
            Course::Heading(direction) => Some(*direction * speed),
            Course::Route(route) => {
                let target = route.steer(body, speed, acceleration);
                match target {
                    Some(_) => self.facing_degrees = route.heading_degrees(),
                    None => self.drive = None,
                }
                target
            }
        }
    }
}

impl Unit {
    pub fn top_speed(&self, terrain: Terrain, arena: &Arena) -> f64 {
        self.stats.max_speed_meters_per_second
            * if terrain == Terrain::Rubble { RUBBLE_SPEED } else { 1.0 }
            * if self.tow.is_some() { arena.tow_params.speed_factor } else { 1.0 }
    }
}

impl World {
    pub(crate) fn drive_motors(&mut self) {
        for unit in self.units.iter_mut().filter(|unit| unit.is_up()) {
            unit.motor.drive.take_if(|drive| self.tick > drive.until_tick);
            let terrain = self.map.ground(tile_at(unit.body.position)).terrain;
            unit.motor.target = DVec2::ZERO;
            unit.motor.status = if unit.body.is_grounded() {
                drive(unit, terrain, &self.arena)
            } else {
                ActuatorStatus::Disabled
            };
        }
    }
}

fn drive(unit: &mut Unit, terrain: Terrain, arena: &Arena) -> ActuatorStatus {
    let top_speed = unit.top_speed(terrain, arena);
    let Unit { body, motor, energy, stats, .. } = unit;
    let braking = stats.max_acceleration * terrain.grip();
    let strength = braking * HeatSettings::of_motor(stats).derate(motor.heat);
    let drag = stats.drag * body.velocity;

    let powered = energy.can_run(stats.motor_energy_cost);
    let Some(target) = motor.steer(body, top_speed, strength / terrain.grip()).filter(|_| powered)
    else {
        let coasting = body.velocity - drag * TICK_SECONDS;
        body.velocity = coasting - coasting.clamp_length_max(braking * TICK_SECONDS);
        return if powered { ActuatorStatus::Idle } else { ActuatorStatus::Disabled };
    };

    let asked = (target - body.velocity) / TICK_SECONDS + drag;
    let mut applied = asked.clamp_length_max(strength);
    let cost = stats.motor_energy_cost * applied.length() / stats.max_acceleration * TICK_SECONDS;
    motor.heat.energy_used = energy.draw(ActionType::Move, cost);
    if cost > 0.0 {
        applied *= motor.heat.energy_used / cost;
    }
    body.velocity += (applied - drag) * TICK_SECONDS;
    motor.target = target;
    if asked.length() > strength { ActuatorStatus::Saturated } else { ActuatorStatus::Active }
}
