//! Paths over a chart, for a body that fits through one tile.

use pathfinding::prelude::astar;
use tickpit_geometry::{IVec2, SIDES, rectangle};
use tickpit_protocol::{Ground, STEP_HEIGHT_METERS, Terrain};

use crate::chart::Chart;

// Costs, in tenths of a metre of plain floor.
const STRAIGHT: u64 = 10;
const DIAGONAL: u64 = 14;
const UNSEEN: u64 = 2;
const BESIDE_DANGER: u64 = 12;
const HAZARD: u64 = 60;
const DROP: u64 = 200;

pub struct Search<'a> {
    pub chart: &'a Chart,
    pub crosses_unseen: bool,
}

impl Search<'_> {
    /// The first tile to go to, each at which the way turns, and the goal.
    pub fn corners(&self, start: IVec2, goal: IVec2) -> Option<Vec<IVec2>> {
        if self.chart.is_rim(start) || !self.can_stand_on(goal) {
            return None;
        }
        let estimate = |tile: &IVec2| {
            let way = (goal - *tile).abs();
            STRAIGHT * way.max_element() as u64 + (DIAGONAL - STRAIGHT) * way.min_element() as u64
        };
        let moves = |&from: &IVec2| {
            let around = rectangle(from - 1, from + 1).filter(move |&to| to != from);
            around.filter_map(move |to| Some((to, self.cost(from, to)?)))
        };
        let (tiles, _) = astar(&start, moves, estimate, |&tile| tile == goal)?;
        // The unit is seldom on its tile's centre, so a long first leg could clip a corner.
        let turns = (tiles.windows(3).enumerate())
            .filter(|(index, leg)| *index == 0 || leg[1] - leg[0] != leg[2] - leg[1]);
        Some(turns.map(|(_, leg)| leg[1]).chain([goal]).collect())
    }

    fn ground(&self, tile: IVec2) -> Option<Ground> {
        self.chart.at(tile).map(|known| known.ground)
    }

    fn can_stand_on(&self, tile: IVec2) -> bool {
        !self.chart.is_rim(tile)
            && self.ground(tile).map_or(self.crosses_unseen, |ground| ground.terrain.has_floor())
    }

    /// An unseen tile is taken to be level with its neighbour.
    fn rise(&self, from: IVec2, to: IVec2) -> f64 {
        let grounds = self.ground(from).zip(self.ground(to));
        grounds.map_or(0.0, |(from, to)| to.elevation_meters - from.elevation_meters)
    }

    fn cost(&self, from: IVec2, to: IVec2) -> Option<u64> {
        let (rise, step) = (self.rise(from, to), STEP_HEIGHT_METERS + 1e-9);
        if !self.can_stand_on(to) || rise > step {
            return None;
        }
        let is_diagonal = from.x != to.x && from.y != to.y;
        let is_level = |tile| self.can_stand_on(tile) && self.rise(from, tile).abs() <= step;
        if is_diagonal && !(is_level(from.with_x(to.x)) && is_level(from.with_y(to.y))) {
            return None;
        }
        let length = if is_diagonal { DIAGONAL } else { STRAIGHT };
        let terrain = |tile| self.ground(tile).map(|ground| ground.terrain);
        let footing = match terrain(to) {
            None => UNSEEN,
            Some(Terrain::Hazard) => HAZARD,
            Some(Terrain::Rubble | Terrain::Slick) => length,
            Some(_) => 0,
        };
        let is_beside_danger = (SIDES.iter())
            .any(|&side| matches!(terrain(to + side), Some(Terrain::Gap | Terrain::RiftWall)));
        let risk = BESIDE_DANGER * u64::from(is_beside_danger) + DROP * u64::from(rise < -step);
        Some(length + footing + risk)
    }
}
