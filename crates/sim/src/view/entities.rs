//! How props and drones look, to a player and to a spectator alike. The caller settles the ids.

use std::sync::Arc;

use tickpit_protocol::{Corpse, Object, ObjectKind, Point, TowParams, space::round3};

use crate::{World, mechanics::Drone, prop::Prop};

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

    pub(super) fn as_object(&self, towed_by_id: Option<Arc<str>>, tow: &TowParams) -> Object {
        Object {
            id: self.id.clone(),
            kind: self.kind,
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
    pub(super) fn drone_view(&self, drone: &Drone, id: Arc<str>) -> tickpit_protocol::Drone {
        tickpit_protocol::Drone {
            id,
            owner_id: self.units[drone.owner].id.clone(),
            position: self.drone_position(drone),
            velocity: Point::rounded(drone.velocity),
        }
    }
}
