//! How units, props and drones look, whoever sees them. The caller settles the ids.

use std::sync::Arc;

use tickpit_geometry::{round_degrees, round3};
use tickpit_protocol::{
    ArenaObject, Corpse, ObjectKind, Player, Point, Position, Teammate, TowParams,
};

use crate::{World, mechanics::Drone, prop::Prop, unit::Unit};

impl Unit {
    pub(super) fn as_player(&self, towing_id: Option<Arc<str>>) -> Player {
        Player {
            id: self.id.clone(),
            gaii: self.gaii.clone(),
            team: self.team.clone(),
            class: self.class().cloned(),
            position: self.body.reported_position(),
            velocity: Point::rounded(self.body.velocity),
            movement_facing_degrees: round_degrees(self.motor.facing_degrees),
            torso_facing_degrees: round_degrees(self.torso.facing_degrees),
            body_radius_meters: round3(self.body.radius_meters),
            shielded: self.shield.is_up(),
            towing_id,
        }
    }

    pub(super) fn as_teammate(&self) -> Teammate {
        Teammate {
            id: self.id.clone(),
            gaii: self.gaii.clone(),
            class: self.class().cloned(),
            position: self.body.reported_position(),
            torso_facing_degrees: round_degrees(self.torso.facing_degrees),
            energy_reserve: round3(self.energy.reserve()),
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
