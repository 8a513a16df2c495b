//! What a unit can see: its own cone of vision, and a circle around each of its drones.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickpit_arena::Map;
use tickpit_protocol::space::{DVec2, direction, first_blocked, tile_at};

use super::{aliases::number_newcomers, known_map::KnownMap, shadowcast};
use crate::{UnitId, World, body::BodyId, unit::Unit};

const PASSIVE_ARC_DEGREES: f64 = 180.0;
const DRONE_SIGHT_METERS: f64 = 6.0;

/// What lies on the very edge of a cone is inside it, whatever rapier's `f32` did to it.
const EDGE_METERS: f64 = 1e-5;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Scan {
    pub arc_degrees: f64,
    pub range_meters: f64,
    /// With none, the scan follows the torso.
    pub heading_degrees: Option<f64>,
    /// The last tick that it covers.
    pub until_tick: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Cone {
    pub heading_degrees: f64,
    pub arc_degrees: f64,
    pub range_meters: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Eye {
    pub position: DVec2,
    pub cone: Cone,
    forward: DVec2,
    half_arc_cosine: f64,
}

impl Eye {
    fn new(position: DVec2, cone: Cone) -> Self {
        let half_arc_cosine = direction(cone.arc_degrees / 2.0).x;
        Self { position, cone, forward: direction(cone.heading_degrees), half_arc_cosine }
    }

    /// Whether a point is in range and in the arc, walls aside.
    pub fn covers(&self, point: DVec2) -> bool {
        let offset = point - self.position;
        let distance = offset.length();
        distance <= self.cone.range_meters + EDGE_METERS
            && offset.dot(self.forward) >= distance * self.half_arc_cosine - EDGE_METERS
    }

    fn sees(&self, point: DVec2, map: &Map) -> bool {
        let solid = |tile| map.ground(tile).terrain.is_solid();
        self.covers(point) && first_blocked(self.position, point, solid).is_none()
    }
}

/// A unit's sight as the latest step left it. Actions are checked against it too, so a unit can
/// act on just what its frame showed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sight {
    eyes: Vec<Eye>,
    /// How often the map and its owners had changed when those eyes looked.
    revision: u64,
    pub(super) known: KnownMap,
    pub drones_seen: u64,
    shots_seen: u64,
}

impl Sight {
    pub fn knows(&self, tile: usize) -> bool {
        self.known.has(tile)
    }

    pub fn close(&mut self) {
        self.eyes.clear();
    }
}

impl World {
    pub(crate) fn resolved_sight_range(&self) -> f64 {
        self.arena.agent_stats.max_sight_range_meters.min(self.map.size().as_dvec2().length())
    }

    pub(super) fn cone(&self, unit: &Unit) -> Cone {
        let (torso, full_range) = (unit.torso.facing_degrees, self.resolved_sight_range());
        match unit.scan {
            Some(scan) => Cone {
                heading_degrees: scan.heading_degrees.unwrap_or(torso),
                arc_degrees: scan.arc_degrees,
                range_meters: scan.range_meters.min(full_range),
            },
            None => Cone {
                heading_degrees: torso,
                arc_degrees: PASSIVE_ARC_DEGREES,
                range_meters: full_range,
            },
        }
    }

    pub(crate) fn update_sight(&mut self) {
        for unit in 0..self.units.len() {
            self.update_sight_of(unit);
        }
    }

    pub(crate) fn update_sight_of(&mut self, id: UnitId) {
        if !self.units[id].is_up() {
            return;
        }
        let own = Eye::new(self.units[id].body.position, self.cone(&self.units[id]));
        let all_round =
            Cone { heading_degrees: 0.0, arc_degrees: 360.0, range_meters: DRONE_SIGHT_METERS };
        let drones = self.drones.iter().filter(|drone| drone.owner == id);
        let eyes = [own].into_iter().chain(drones.map(|drone| Eye::new(drone.position, all_round)));

        let (map, sight) = (&self.map, &mut self.units[id].sight);
        let (owners, revision) = (&self.owners, self.map_revision + self.owners.revision);
        if std::mem::replace(&mut sight.revision, revision) != revision {
            sight.eyes.clear();
        }
        let earlier = sight.eyes.len();
        for eye in eyes {
            // An eye that has not moved can discover nothing.
            if !sight.eyes[..earlier].contains(&eye) {
                sight.known.learn(map, owners, tile_at(eye.position), || true);
                shadowcast::sweep(map, &eye, |tile| {
                    sight.known.learn(map, owners, tile, || eye.covers(tile.as_dvec2()))
                });
            }
            sight.eyes.push(eye);
        }
        sight.eyes.drain(..earlier);

        let sees = |point| sight.eyes.iter().any(|eye| eye.sees(point, map));
        let shots = self.shots.iter_mut().map(|shot| (shot.position, &mut shot.aliases));
        number_newcomers(id, &mut sight.shots_seen, shots, sees);
        let drones = self.drones.iter_mut().map(|drone| (drone.position, &mut drone.aliases));
        number_newcomers(id, &mut sight.drones_seen, drones, sees);
    }

    pub(super) fn sees(&self, observer: UnitId, point: DVec2) -> bool {
        self.units[observer].sight.eyes.iter().any(|eye| eye.sees(point, &self.map))
    }

    pub(crate) fn sees_body(&self, observer: UnitId, body: BodyId) -> bool {
        let body = self.body(body);
        body.is_in_play() && self.sees(observer, body.position)
    }

    /// A body's id, if the observer can tell what it is: itself, a living teammate, or in sight.
    pub(super) fn recognise(&self, observer: UnitId, body: BodyId) -> Option<Arc<str>> {
        let is_ally = |unit: &Unit| unit.is_up() && unit.is_ally_of(&self.units[observer]);
        let ally = matches!(body, BodyId::Unit(unit) if is_ally(&self.units[unit]));
        (ally || self.sees_body(observer, body)).then(|| self.id_of(body).clone())
    }

    pub(crate) fn id_of(&self, body: BodyId) -> &Arc<str> {
        match body {
            BodyId::Unit(unit) => &self.units[unit].id,
            BodyId::Prop(prop) => &self.props[prop].id,
        }
    }
}
