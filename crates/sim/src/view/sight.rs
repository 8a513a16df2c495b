//! What a unit can see: its own cone of vision, and a circle around each of its drones.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use tickpit_arena::Map;
use tickpit_geometry::{DVec2, IVec2, direction, rectangle, tile_at};
use tickpit_protocol::DRONE_SIGHT_METERS;

use super::{BitGrid, aliases::number_newcomers, known_map::KnownMap, line_of_sight, shadowcast};
use crate::{
    UnitId, World,
    body::BodyId,
    digest::Digest,
    spatial_index::{Found, SpatialIndex},
    unit::Unit,
};

const PASSIVE_ARC_DEGREES: f64 = 180.0;

/// What lies on the very edge of a cone is inside it, whatever rapier's `f32` did to it.
const EDGE_METERS: f64 = 1e-5;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Scan {
    pub arc_degrees: f64,
    pub range_meters: f64,
    /// If `None`, the scan follows the torso.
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
        let is_passive = cone.arc_degrees == PASSIVE_ARC_DEGREES;
        let half_arc_cosine = if is_passive { 0.0 } else { direction(cone.arc_degrees / 2.0).x };
        Self { position, cone, forward: direction(cone.heading_degrees), half_arc_cosine }
    }

    fn of_drone(position: DVec2) -> Self {
        let cone =
            Cone { heading_degrees: 0.0, arc_degrees: 360.0, range_meters: DRONE_SIGHT_METERS };
        Self { position, cone, forward: DVec2::X, half_arc_cosine: -1.0 }
    }

    /// Whether a point is in range and in the arc, walls aside.
    #[inline]
    pub fn covers(&self, point: DVec2) -> bool {
        let (offset, reach) = (point - self.position, self.cone.range_meters + EDGE_METERS);
        // Most things are well out of range, which can be seen without a square root.
        if offset.length_squared() > 1.01 * reach * reach {
            return false;
        }
        let distance = offset.length();
        distance <= reach
            && offset.dot(self.forward) >= distance * self.half_arc_cosine - EDGE_METERS
    }

    #[inline(always)]
    fn sees(&self, point: DVec2, solid: &BitGrid) -> bool {
        self.covers(point) && line_of_sight::is_clear(solid, self.position, point)
    }
}

/// A unit's sight as the latest step left it. Actions are checked against it too, so a unit can
/// act on just what its frame showed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Sight {
    /// A new eye is added before the old one is dropped, so there is room for two.
    eyes: SmallVec<[Eye; 2]>,
    /// How often the map and its owners had changed when those eyes looked.
    revision: u64,
    pub(super) known: KnownMap,
    /// The tiles whose memory is known to be up to date, which the unit need not look at again.
    #[serde(skip)]
    current: BitGrid,
    pub drones_seen: u64,
    shots_seen: u64,
}

impl Sight {
    pub fn digest(&self, digest: &mut Digest) {
        // `drones_seen` names the next drone, and no command can name a shot. `revision` and `current`
        // are caches.
        let Self { eyes, known, drones_seen, shots_seen: _, revision: _, current: _ } = self;
        digest.list(eyes, |digest, &Eye { position, cone, forward: _, half_arc_cosine: _ }| {
            let Cone { heading_degrees, arc_degrees, range_meters } = cone;
            digest.amounts(&[position.x, position.y, heading_degrees, arc_degrees, range_meters]);
        });
        known.digest(digest);
        digest.counts(&[*drones_seen]);
    }

    pub fn knows(&self, tile: usize) -> bool {
        self.known.has(tile)
    }

    #[inline]
    fn sees(&self, point: DVec2, solid: &BitGrid) -> bool {
        self.eyes.iter().any(|eye| eye.sees(point, solid))
    }

    /// The indexes of the things that the unit sees, in order. Things that `is_wanted` rejects are
    /// skipped without a line-of-sight test.
    pub(super) fn among(
        &self,
        things: &SpatialIndex,
        solid: &BitGrid,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Found {
        let mut found = Found::new();
        if let Some(few) = things.if_few() {
            for &(at, index) in few {
                if is_wanted(index) && self.sees(at, solid) {
                    found.push(index);
                }
            }
            return found;
        }
        for eye in &self.eyes {
            things.near(eye.position, eye.cone.range_meters + 2.0 * EDGE_METERS, |at, index| {
                if is_wanted(index) && eye.sees(at, solid) {
                    found.push(index);
                }
            });
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    pub fn close(&mut self) -> ClosedEyes {
        ClosedEyes(std::mem::take(&mut self.eyes))
    }
}

#[derive(Clone)]
pub(crate) struct ClosedEyes(SmallVec<[Eye; 2]>);

impl World {
    pub(crate) fn resolved_sight_range(&self, unit: &Unit) -> f64 {
        unit.stats.max_sight_range_meters.min(self.map.size().as_dvec2().length())
    }

    pub(super) fn cone(&self, unit: &Unit) -> Cone {
        let (torso, full_range) = (unit.torso.facing_degrees, self.resolved_sight_range(unit));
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

    /// Makes every unit look at a tile again, once it comes into view.
    pub(crate) fn note_tile_change(&mut self, tile: IVec2) {
        self.solid.set(tile, self.map.ground(tile).terrain.is_solid());
        self.units.iter_mut().for_each(|unit| unit.sight.current.set(tile, false));
    }

    pub(crate) fn update_sight(&mut self) {
        self.update_sight_of(0..self.units.len());
    }

    pub(crate) fn update_sight_of(&mut self, units: std::ops::Range<UnitId>) {
        let mut shots = SpatialIndex::default();
        self.index_shots(&mut shots);
        let mut drones = SpatialIndex::default();
        drones.fill(self.drones.iter().map(|drone| drone.position).zip(0..));
        for id in units {
            self.place_eyes(id);
            let sight = &mut self.units[id].sight;
            let shots =
                sight.among(&shots, &self.solid, |it| self.shots[it].aliases.of(id).is_none());
            let drones =
                sight.among(&drones, &self.solid, |it| self.drones[it].aliases.of(id).is_none());
            let seen = &mut sight.shots_seen;
            number_newcomers(id, seen, &mut self.shots, shots, |it| (it.position, &mut it.aliases));
            let seen = &mut sight.drones_seen;
            number_newcomers(id, seen, &mut self.drones, drones, |it| {
                (it.position, &mut it.aliases)
            });
        }
    }

    pub(super) fn index_shots(&self, index: &mut SpatialIndex) {
        index.fill(self.shots.iter().map(|shot| shot.position).zip(0..));
    }

    fn place_eyes(&mut self, id: UnitId) {
        if !self.units[id].is_up() {
            return;
        }
        let own = Eye::new(self.units[id].body.position, self.cone(&self.units[id]));
        let drones = self.drones.iter().filter(|drone| drone.owner == id);
        let eyes = [own].into_iter().chain(drones.map(|drone| Eye::of_drone(drone.position)));

        let (map, sight) = (&self.map, &mut self.units[id].sight);
        let (owners, revision) = (&self.owners, self.map_revision + self.owners.revision);
        if std::mem::replace(&mut sight.revision, revision) != revision {
            sight.eyes.clear();
        }
        if sight.current.size() != map.size() {
            sight.current = BitGrid::new(map.size());
        }
        let earlier = sight.eyes.len();
        for eye in eyes {
            // An eye that has not moved can discover nothing.
            if !sight.eyes[..earlier].contains(&eye) {
                let home = tile_at(eye.position);
                shadowcast::sweep(&self.solid, &mut sight.current, &eye, &mut |tile| {
                    let is_in_view = || tile == home || eye.covers(tile.as_dvec2());
                    sight.known.learn(map, owners, tile, is_in_view)
                });
            }
            sight.eyes.push(eye);
        }
        sight.eyes.drain(..earlier);
    }

    pub(super) fn sees(&self, observer: UnitId, point: DVec2) -> bool {
        self.units[observer].sight.sees(point, &self.solid)
    }

    /// Whether a unit can be told of what has just happened at a point. One that has just gone down
    /// still saw its last step.
    pub(super) fn witnessed(&self, observer: UnitId, point: DVec2) -> bool {
        let closed = self.log.closed_eyes.iter().filter(|(unit, _)| *unit == observer);
        self.sees(observer, point)
            || closed.flat_map(|(_, eyes)| &eyes.0).any(|eye| eye.sees(point, &self.solid))
    }

    /// The id of a unit that has just harmed the victim, if the victim saw it.
    pub(super) fn witnessed_attacker(&self, victim: UnitId, attacker: UnitId) -> Option<Arc<str>> {
        let Unit { id, body, .. } = &self.units[attacker];
        let was_there =
            body.is_in_play() || self.log.closed_eyes.iter().any(|(unit, _)| *unit == attacker);
        (was_there && self.witnessed(victim, body.position)).then(|| id.clone())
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

pub(crate) fn solid_tiles(map: &Map) -> BitGrid {
    let mut solid = BitGrid::new(map.size());
    let tiles = rectangle(IVec2::ZERO, map.size() - 1);
    tiles
        .filter(|&tile| map.ground(tile).terrain.is_solid())
        .for_each(|tile| solid.set(tile, true));
    solid
}
