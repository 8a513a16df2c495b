//! A way over the tiles that a unit knows, as waypoints.

use std::collections::BTreeMap;

use pathfinding::prelude::{build_path, dijkstra_partial};
use tickpit_geometry::{DVec2, IVec2, rectangle, tile_at};
use tickpit_protocol::{Baseline, Ground, Observation, STEP_HEIGHT_METERS, Terrain};

const MAX_WAYPOINTS: usize = 32;

// In tenths of a metre of plain floor.
const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;
const SLOW_GROUND: u32 = 10;
const BESIDE_DANGER: u32 = 5;
const BODY_IN_THE_WAY: u32 = 60;
const HARMFUL: u32 = 200;

type Tile = [i32; 2];

pub(crate) struct Plan {
    pub waypoints: Vec<DVec2>,
    pub summary: String,
}

struct Known {
    grounds: BTreeMap<Tile, Ground>,
    bodies: Vec<IVec2>,
}

impl Known {
    fn ground(&self, tile: IVec2) -> Option<Ground> {
        self.grounds.get(&tile.to_array()).copied()
    }

    /// What it costs to drive onto a tile from this height, beyond the distance.
    fn toll(&self, z: f64, tile: IVec2) -> Option<u32> {
        let ground =
            self.ground(tile).filter(|it| it.terrain.has_floor() && !it.stops_body_at(z))?;
        let is_danger = |it: IVec2| {
            self.ground(it).is_some_and(|it| matches!(it.terrain, Terrain::Gap | Terrain::RiftWall))
        };
        let tolls = [
            (matches!(ground.terrain, Terrain::Rubble | Terrain::Slick), SLOW_GROUND),
            (rectangle(tile - 1, tile + 1).any(is_danger), BESIDE_DANGER),
            (self.bodies.contains(&tile), BODY_IN_THE_WAY),
            (ground.terrain == Terrain::Hazard, HARMFUL),
            (z - ground.elevation_meters > STEP_HEIGHT_METERS, HARMFUL),
        ];
        Some(tolls.iter().filter(|toll| toll.0).map(|toll| toll.1).sum())
    }

    fn exits(&self, from: IVec2, z: f64) -> Vec<(Tile, u32)> {
        let exit = |to: IVec2| {
            if (to - from).abs().element_sum() == 1 {
                return Some((to.to_array(), STRAIGHT + self.toll(z, to)?));
            }
            // A body is nearly a tile wide, so it cuts a corner only over three plain, level tiles.
            let is_plain = |tile| {
                self.toll(z, tile).is_some_and(|toll| toll < BODY_IN_THE_WAY)
                    && self.ground(tile).is_some_and(|ground| ground.elevation_meters == z)
            };
            let is_clear = [to, to.with_x(from.x), to.with_y(from.y)].into_iter().all(is_plain);
            Some((to.to_array(), DIAGONAL + self.toll(z, to).filter(|_| is_clear)?))
        };
        rectangle(from - 1, from + 1).filter(|&to| to != from).filter_map(exit).collect()
    }
}

/// To the goal's tile, or else to the reachable tile nearest to it.
pub(crate) fn plan(
    observation: &Observation,
    baseline: &Baseline,
    goal: DVec2,
) -> Result<Plan, String> {
    let (me, size) =
        (&observation.me, IVec2::new(baseline.map_width as i32, baseline.map_height as i32));
    let (start, target) = (tile_at(me.position.xy()), tile_at(goal));
    if target.min_element() < 0 || (size - target).min_element() < 1 {
        return Err(format!(
            "That is off the map. Give x from 0 to {} and y from 0 to {}.",
            size.x - 1,
            size.y - 1
        ));
    }
    let bodies = (observation.visible_players.iter().map(|it| it.player.position))
        .chain(observation.visible_corpses.iter().map(|it| it.position))
        .chain(observation.visible_objects.iter().map(|it| it.position));
    let known = Known {
        grounds: observation
            .visible_tiles
            .iter()
            .map(|tile| ([tile.x, tile.y], tile.ground()))
            .collect(),
        bodies: bodies.map(|at| tile_at(at.xy())).collect(),
    };
    let exits = |&from: &Tile| {
        known.exits(
            from.into(),
            known.ground(from.into()).map_or(me.position.z, |it| it.elevation_meters),
        )
    };
    let (reached, _) =
        dijkstra_partial(&start.to_array(), exits, |tile| *tile == target.to_array());
    let ends =
        reached.iter().map(|(&tile, &(_, cost))| (tile, cost)).chain([(start.to_array(), 0)]);
    let nearest =
        ends.min_by_key(|&(tile, cost)| (target.distance_squared(tile.into()), cost, tile));
    let end = IVec2::from(nearest.map_or(start.to_array(), |(tile, _)| tile));
    let why_not = match known.ground(target) {
        None => "you have not seen that tile".into(),
        Some(ground) if !ground.terrain.has_floor() => format!("that tile is {}", ground.terrain),
        Some(_) => "no way there is known".to_owned(),
    };
    if end == start && end != target {
        return Err(format!(
            "Nothing was sent: {why_not}, and you can get no nearer over known tiles. `act` with `aim` or \
             `scan` to see more, or `travel` to a tile beside a `?`."
        ));
    }

    let path: Vec<_> = build_path(&end.to_array(), &reached).into_iter().map(IVec2::from).collect();
    let corners =
        path.windows(3).filter(|run| run[1] - run[0] != run[2] - run[1]).map(|run| run[1]);
    // From the middle of its own tile, no leg clips a corner.
    let is_off_centre = me.position.xy().distance(start.as_dvec2()) > 0.1 && end != start;
    let mut waypoints: Vec<_> = is_off_centre
        .then_some(start)
        .into_iter()
        .chain(corners)
        .chain([end])
        .map(|it| it.as_dvec2())
        .collect();
    let meters: f64 = path.windows(2).map(|pair| (pair[1] - pair[0]).as_dvec2().length()).sum();
    let mut summary = format!("Route: {meters:.0} m to ({}, {}).", end.x, end.y);
    if end != target {
        summary += &format!(" That is as near as you can plan, since {why_not}.");
    }
    if waypoints.len() > MAX_WAYPOINTS {
        waypoints.truncate(MAX_WAYPOINTS);
        let last = waypoints[MAX_WAYPOINTS - 1];
        summary +=
            &format!(" You will stop at ({}, {}); call `travel` again from there.", last.x, last.y);
    }
    Ok(Plan { waypoints, summary })
}
