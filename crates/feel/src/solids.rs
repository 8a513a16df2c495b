//! What is solid, in three dimensions: a column for each tile, a cylinder for each body, and a box
//! for each prop.

use glam::{DVec2, DVec3, Vec3Swizzles};
use tickpit_animator::Placement;
use tickpit_arena::Map;
use tickpit_geometry::{IVec2, rectangle, tile_at};
use tickpit_protocol::Terrain;

/// A wall's height above the highest floor beside it.
const WALL_METERS: f64 = 2.5;

/// Further off than this, a camera would show nothing of the largest map.
pub(crate) const FURTHEST_METERS: f64 = 2000.0;

/// Distances to solids are measured only within this range of a point.
pub(crate) const REACH_METERS: f64 = 1.0;

/// A sweep moves at least this far at a time, and so may stop this much short.
const LEAST_STRIDE_METERS: f64 = 0.005;

pub(crate) struct Columns {
    pub map: Map,
    /// The height of each tile's top, which is minus infinity in a gap.
    tops: Vec<f64>,
}

pub(crate) struct Body<'a> {
    pub id: &'a str,
    pub shape: BodyShape,
}

pub(crate) enum BodyShape {
    /// It stands upright.
    Cylinder { foot: DVec3, radius: f64, height: f64 },
    /// Its lowest and highest corner are in the frame of its placement.
    Box { placement: Placement, corners: [DVec3; 2] },
}

impl Body<'_> {
    /// How far off a point is. Inside, the distance is 0.
    pub fn distance(&self, point: DVec3) -> f64 {
        match self.shape {
            BodyShape::Cylinder { foot, radius, height } => {
                let beside = point.xz().distance(foot.xz()) - radius;
                let over = (point.y - foot.y - height).max(foot.y - point.y);
                DVec2::new(beside, over).max(DVec2::ZERO).length()
            }
            BodyShape::Box { placement, corners: [low, high] } => {
                let point = placement.to_local(point);
                (low - point).max(point - high).max(DVec3::ZERO).length()
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Solid<'a> {
    Tile(Terrain, IVec2),
    Body(&'a str),
}

#[derive(Clone, Copy)]
pub(crate) struct Solids<'a> {
    pub columns: &'a Columns,
    pub bodies: &'a [Body<'a>],
}

impl Solid<'_> {
    /// A tile has no id of its own, so it is named by its terrain and position, as `wall:3,4`.
    pub fn name(self) -> String {
        match self {
            Self::Tile(terrain, tile) => format!("{terrain}:{},{}", tile.x, tile.y),
            Self::Body(id) => id.into(),
        }
    }
}

impl Columns {
    pub fn of(map: Map) -> Self {
        let top = |tile: IVec2| match map.ground(tile) {
            ground if ground.terrain.has_floor() => ground.elevation_meters,
            ground if ground.terrain.is_solid() => {
                let around = rectangle(tile - 1, tile + 1).map(|it| map.ground(it));
                let floors =
                    around.filter(|it| it.terrain.has_floor()).map(|it| it.elevation_meters);
                floors.fold(0.0, f64::max) + WALL_METERS
            }
            _ => f64::NEG_INFINITY,
        };
        Self { tops: map.tiles().map(top).collect(), map }
    }

    /// The height of a tile's top. Returns `None` over a gap and outside the map.
    pub fn top(&self, tile: IVec2) -> Option<f64> {
        Some(self.tops[self.map.index(tile)?]).filter(|top| top.is_finite())
    }

    /// The height of the floor, or of the wall's top, at a point.
    pub fn top_at(&self, point: DVec3) -> Option<f64> {
        self.top(tile_at(point.xz()))
    }
}

impl<'a> Solids<'a> {
    /// The nearest solid within [`REACH_METERS`], and how far off it is. Inside a solid, the
    /// distance is 0.
    pub fn nearest(&self, point: DVec3) -> Option<(f64, Solid<'a>)> {
        let (at, middle) = (point.xz(), tile_at(point.xz()));
        let tiles = rectangle(middle - 1, middle + 1).filter_map(|tile| {
            let beside = ((at - tile.as_dvec2()).abs() - 0.5).max(DVec2::ZERO);
            let distance = beside.extend((point.y - self.columns.top(tile)?).max(0.0)).length();
            Some((distance, Solid::Tile(self.columns.map.ground(tile).terrain, tile)))
        });
        let bodies = self.bodies.iter().map(|body| (body.distance(point), Solid::Body(body.id)));
        tiles
            .chain(bodies)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|found| found.0 < REACH_METERS)
    }

    /// How far a sphere gets from one point toward another, and what stops it. None if nothing
    /// does. A ray is a sphere of radius 0.
    pub fn sweep(&self, from: DVec3, to: DVec3, radius: f64) -> Option<(f64, Solid<'a>)> {
        let (direction, length) = (to - from).normalize_and_length();
        let (mut clear, mut next) = (0.0, 0.0);
        loop {
            let room = match self.nearest(from + direction * next) {
                Some((distance, solid)) if distance <= radius => return Some((clear, solid)),
                nearest => nearest.map_or(REACH_METERS, |found| found.0) - radius,
            };
            if next >= length {
                return None;
            }
            // Stopping just short of touching keeps `clear` close behind the first point that
            // touches.
            (clear, next) =
                (next, (next + (room - LEAST_STRIDE_METERS).max(LEAST_STRIDE_METERS)).min(length));
        }
    }
}
