//! What units, corpses and objects have in common: a disc that rapier moves, with our own height.

use serde::{Deserialize, Serialize};
use tickpit_geometry::DVec2;
use tickpit_protocol::Position;

use crate::{
    UnitId,
    physics::BodyHandle,
    prop::{Prop, PropId},
    unit::Unit,
};

/// Bodies collide only within this much of each other's height.
const COLLISION_HEIGHT_METERS: f64 = 1.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum BodyId {
    Unit(UnitId),
    Prop(PropId),
}

impl BodyId {
    pub fn among<'a>(self, units: &'a mut [Unit], props: &'a mut [Prop]) -> &'a mut Body {
        match self {
            Self::Unit(unit) => &mut units[unit].body,
            Self::Prop(prop) => &mut props[prop].body,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Body {
    /// None once the body has left play.
    pub handle: Option<BodyHandle>,
    pub radius_meters: f64,
    pub mass_kg: f64,
    pub position: DVec2,
    pub velocity: DVec2,
    /// The position at the start of the tick.
    pub previous_position: DVec2,
    /// The velocity with which the body went into the tick's collisions.
    pub approach: DVec2,
    pub z: f64,
    pub fall: Option<Fall>,
    /// How deep the body still overlaps a ledge that it came down from. That overlap pushes
    /// nothing.
    pub overhang_meters: f64,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Fall {
    pub from_z: f64,
    pub speed: f64,
    /// The height at which its centre came over a gap. From then on it cannot land.
    pub doomed_at_z: Option<f64>,
}

impl Body {
    pub fn at_rest(position: DVec2, z: f64, radius_meters: f64, mass_kg: f64) -> Self {
        Self {
            handle: None,
            radius_meters,
            mass_kg,
            position,
            velocity: DVec2::ZERO,
            previous_position: position,
            approach: DVec2::ZERO,
            z,
            fall: None,
            overhang_meters: 0.0,
        }
    }

    pub fn is_in_play(&self) -> bool {
        self.handle.is_some()
    }

    pub fn is_grounded(&self) -> bool {
        self.fall.is_none()
    }

    /// The height that decides which floors stop it. A body in a gap keeps the height at which it
    /// came in, or the floor that it drops past would bury it.
    pub fn footing_z(&self) -> f64 {
        self.fall.and_then(|fall| fall.doomed_at_z).unwrap_or(self.z)
    }

    /// Moves the body to a new position, at rest.
    pub fn put(&mut self, position: DVec2, z: f64) {
        let handle = self.handle;
        *self = Self { handle, ..Self::at_rest(position, z, self.radius_meters, self.mass_kg) };
    }

    pub fn reported_position(&self) -> Position {
        Position::rounded(self.position, self.z)
    }
}

pub(crate) fn heights_meet(z: f64, other_z: f64) -> bool {
    (z - other_z).abs() <= COLLISION_HEIGHT_METERS + 1e-9
}
