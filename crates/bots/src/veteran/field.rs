//! How far each tile is from a goal, by the way that a unit drives.
//!
//! The distances come from fast marching, so a diagonal is not longer than it looks. A search is kept
//! and taken further only to save time: the answers are those that a new one would give.

use std::{cmp::Reverse, collections::BinaryHeap};

use tickpit_geometry::{DVec2, IVec2, SIDES, rectangle, tile_at};
use tickpit_player::KnownMap;
use tickpit_protocol::{Ground, STEP_HEIGHT_METERS, Terrain};

use crate::sense::Sense;

/// Bounds the work of a search on a large map.
const MAX_SETTLED_TILES: u32 = 6000;

/// The search goes this far past the unit, so that it covers wherever the unit's next move ends.
const MARGIN_METERS: f32 = 6.0;

const DROP_METERS: f32 = 10.0;

/// What a search depends on.
#[derive(Clone, PartialEq)]
struct Key {
    goal: IVec2,
    map_revision: u64,
    is_towing: bool,
    obstacles: Vec<IVec2>,
}

#[derive(Clone, Copy)]
struct Cell {
    meters: f32,
    /// What crossing the tile costs, or 0 until that is needed.
    cost: f32,
    is_settled: bool,
}

const UNREACHED: Cell = Cell { meters: f32::MAX, cost: 0.0, is_settled: false };

#[derive(Clone, Default)]
pub(super) struct Field {
    key: Option<Key>,
    width: i32,
    cells: Vec<Cell>,
    frontier: BinaryHeap<Reverse<(u32, u32)>>,
    settled: u32,
    /// Only distances up to this are given out.
    horizon_meters: f32,
}

/// What a step between two neighbours costs beyond its length, or `None` if it cannot be taken.
fn step(from: Option<Ground>, to: Option<Ground>) -> Option<f32> {
    if [from, to].iter().flatten().any(|ground| !ground.terrain.has_floor()) {
        return None;
    }
    let rise = from.zip(to).map_or(0.0, |(from, to)| to.elevation_meters - from.elevation_meters);
    (rise <= STEP_HEIGHT_METERS + 1e-9).then_some(if rise < -STEP_HEIGHT_METERS {
        DROP_METERS
    } else {
        0.0
    })
}

impl Field {
    /// Searches from the goal until the unit is covered. Returns the unit's distance, if it has a way.
    pub fn reach(&mut self, sense: &Sense<'_>, goal: DVec2) -> Option<f64> {
        let (map, load) = (sense.map, sense.me().towing_id.as_ref());
        let bodies =
            sense.memory.sightings().filter(|body| Some(&body.id) != load && !body.is_taken);
        let key = Key {
            goal: tile_at(goal),
            map_revision: sense.memory.map_revision(),
            is_towing: load.is_some(),
            obstacles: bodies.map(|body| tile_at(body.position)).collect(),
        };
        if self.key.as_ref() != Some(&key) {
            self.begin(map, key);
        }
        let own = self
            .index(tile_at(sense.position()))
            .filter(|_| map.contains(tile_at(sense.position())))?;
        while let Some(&Reverse((bits, index))) = self.frontier.peek() {
            let is_far_enough = self.cells[own].is_settled
                && f32::from_bits(bits) > self.cells[own].meters + MARGIN_METERS;
            if is_far_enough || self.settled >= MAX_SETTLED_TILES {
                break;
            }
            self.frontier.pop();
            self.settle(map, index as usize);
        }
        let own = self.cells[own];
        self.horizon_meters = own.meters + MARGIN_METERS;
        own.is_settled.then_some(own.meters.into())
    }

    /// The distance from a point near the unit.
    pub fn meters_from(&self, map: &KnownMap, at: DVec2) -> f64 {
        let (own, mut least) = (tile_at(at), f64::from(self.horizon_meters) + 1.0);
        let ground = map.ground(own);
        let is_open = |tile: IVec2| step(ground, map.ground(tile)) == Some(0.0);
        let mut consider = |tile: IVec2| {
            if let Some(meters) = self.known(tile) {
                least = least.min(f64::from(meters) + at.distance(tile.as_dvec2()));
            }
        };
        consider(own);
        let open = SIDES.map(|side| is_open(own + side));
        for (index, side) in SIDES.into_iter().enumerate().filter(|&(index, _)| open[index]) {
            consider(own + side);
            let corner = own + side + SIDES[(index + 1) % 4];
            if open[(index + 1) % 4] && is_open(corner) {
                consider(corner);
            }
        }
        least
    }

    /// The tiles of the way from the unit to the goal.
    pub fn way<'a>(&'a self, sense: &'a Sense<'_>) -> impl Iterator<Item = DVec2> + 'a {
        let downhill = |&tile: &IVec2| {
            let (here, ground) = (self.known(tile)?, sense.map.ground(tile));
            let exits = SIDES.into_iter().map(|side| tile + side);
            let exits = exits.filter_map(|next| {
                Some((self.known(next)? + step(ground, sense.map.ground(next))?, next))
            });
            let (_, next) = exits.min_by(|a, b| a.0.total_cmp(&b.0))?;
            self.known(next).filter(|&meters| meters < here).map(|_| next)
        };
        std::iter::successors(Some(tile_at(sense.position())), downhill).map(|tile| tile.as_dvec2())
    }

    fn index(&self, tile: IVec2) -> Option<usize> {
        let index = usize::try_from(tile.y * self.width + tile.x).ok()?;
        ((0..self.width).contains(&tile.x) && index < self.cells.len()).then_some(index)
    }

    fn settled(&self, tile: IVec2) -> Option<f32> {
        self.index(tile)
            .map(|index| self.cells[index])
            .filter(|cell| cell.is_settled)
            .map(|cell| cell.meters)
    }

    fn known(&self, tile: IVec2) -> Option<f32> {
        self.settled(tile).filter(|&meters| meters <= self.horizon_meters)
    }

    fn begin(&mut self, map: &KnownMap, key: Key) {
        self.width = map.size().x;
        self.cells.clear();
        self.cells.resize(map.size().element_product() as usize, UNREACHED);
        self.frontier.clear();
        self.settled = 0;
        // A goal in a wall or over a gap is reached from beside it.
        let spread = if map.may_have_floor(key.goal) { 0 } else { 2 };
        for tile in
            rectangle(key.goal - spread, key.goal + spread).filter(|&it| map.may_have_floor(it))
        {
            self.offer(tile, tile.as_dvec2().distance(key.goal.as_dvec2()) as f32);
        }
        self.key = Some(key);
    }

    fn offer(&mut self, tile: IVec2, meters: f32) {
        if let Some(index) = self.index(tile).filter(|&index| meters < self.cells[index].meters) {
            self.cells[index].meters = meters;
            self.frontier.push(Reverse((meters.to_bits(), index as u32)));
        }
    }

    fn settle(&mut self, map: &KnownMap, index: usize) {
        if std::mem::replace(&mut self.cells[index].is_settled, true) {
            return;
        }
        self.settled += 1;
        let tile = IVec2::new(index as i32 % self.width, index as i32 / self.width);
        let (meters, ground) = (self.cells[index].meters, map.ground(tile));
        for side in SIDES {
            let (from, from_ground) = (tile + side, map.ground(tile + side));
            let Some(at) = self.index(from).filter(|&at| !self.cells[at].is_settled) else {
                continue;
            };
            let Some(extra) = step(from_ground, ground) else { continue };
            if self.cells[at].cost == 0.0 {
                self.cells[at].cost = self.cost(map, from);
            }
            let cost = self.cells[at].cost;
            let across = [side.perp(), -side.perp()].into_iter().filter_map(|across| {
                let other = self.settled(from + across).filter(|other| meters - other < cost)?;
                let is_level = |tile| step(from_ground, map.ground(tile)) == Some(0.0);
                (extra == 0.0 && is_level(from + across) && is_level(tile + across))
                    .then_some(other)
            });
            let offered = match across.min_by(f32::total_cmp) {
                Some(other) => {
                    0.5 * (meters
                        + other
                        + (2.0 * cost * cost - (meters - other) * (meters - other)).sqrt())
                }
                None => meters + cost + extra,
            };
            self.offer(from, offered);
        }
    }

    fn cost(&self, map: &KnownMap, tile: IVec2) -> f32 {
        let Some(key) = &self.key else { return 1.0 };
        let own = match map.terrain(tile) {
            None => 1.15,
            Some(Terrain::Rubble) => 2.0,
            Some(Terrain::Slick) => 1.3,
            Some(Terrain::Hazard) => 4.0,
            Some(_) => 1.0,
        };
        // A load cuts corners, so a unit that tows keeps further from everything.
        let wariness = |near: IVec2| match map.terrain(near) {
            Some(Terrain::Gap) if key.is_towing => 3.0,
            Some(Terrain::Gap | Terrain::RiftWall) => 0.5,
            Some(Terrain::Wall) if key.is_towing => 0.8,
            _ => 0.0,
        };
        let beside = match key.is_towing {
            true => rectangle(tile - 1, tile + 1).map(wariness).fold(0.0, f32::max),
            false => SIDES.map(|side| wariness(tile + side)).into_iter().fold(0.0, f32::max),
        };
        // It would also catch on the edge of a stair.
        let is_raised =
            key.is_towing && map.ground(tile).is_some_and(|it| it.elevation_meters > 0.0);
        own + beside
            + if is_raised { 3.0 } else { 0.0 }
            + if key.obstacles.contains(&tile) && tile != key.goal { 3.0 } else { 0.0 }
    }
}
