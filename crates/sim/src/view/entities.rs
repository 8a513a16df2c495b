//! How units, props and drones look, whoever sees them. The caller settles the ids.

use std::sync::Arc;

use tickpit_geometry::{round_degrees, round3};
use tickpit_protocol::{ArenaObject, Corpse, ObjectKind, Point, Position, TowParams};

use crate::{World, mechanics::Drone, prop::Prop, unit::Unit};

/// The numbers of a unit that more frames than its own may carry.
pub(super) struct Pose {
    pub position: Position,
    pub velocity: Point,
    pub movement_facing_degrees: f64,
    pub torso_facing_degrees: f64,
    pub radius_meters: f64,
    /// Shown only to the unit's own side.
    pub energy_reserve: f64,
}

impl Pose {
    pub fn of(unit: &Unit) -> Self {
        Self {
            position: unit.body.reported_position(),
            velocity: Point::rounded(unit.body.velocity),
            movement_facing_degrees: round_degrees(unit.motor.facing_degrees),
            torso_facing_degrees: round_degrees(unit.torso.facing_degrees),
            radius_meters: round3(unit.body.radius_meters),
            energy_reserve: round3(unit.energy.reserve()),
        }
    }
}

impl Prop {
    pub(super) fn as_corpse(&self, towed_by_id: Option<Arc<str>>) -> Corpse {
        Corpse {
            id: self.id.clone(),
            team: self.team.clone(),
            position: self.body.reported_position(),
            body_radius_meters: round3(self.body.radius_meters),
            towed_by_id,
        }
    }

    pub(super) fn as_object(&self, towed_by_id: Option<Arc<str>>, tow: &TowParams) -> ArenaObject {
        ArenaObject {
            id: self.id.clone(),
            kind: self.kind,
            team: self.team.as_ref().filter(|_| self.kind == ObjectKind::Flag).cloned(),
            position: self.body.reported_position(),
            velocity: Point::rounded(self.body.velocity),
            radius_meters: round3(self.body.radius_meters),
            mass_kg: round3(self.body.mass_kg),
            towable: self.is_towable(tow),
            towed_by_id,
            energy: (self.kind == ObjectKind::EnergyCell).then(|| round3(self.energy)),
        }
    }
}

impl World {
    /// A drone's place and velocity.
    pub(super) fn flight_of(&self, drone: &Drone) -> (Position, Point) {
        (self.drone_position(drone), Point::rounded(drone.velocity))
    }
}
