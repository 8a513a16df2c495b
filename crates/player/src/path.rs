//! Paths over a known map, for a body that fits through one tile.
//!
//! A path never enters a wall or a gap, and never climbs a ledge. It avoids hazards, drops, slow
//! ground and other bodies if the detour is short enough.

use pathfinding::prelude::{astar, build_path, dijkstra_partial};
use tickpit_geometry::{DIAGONALS, IVec2, SIDES};
use tickpit_protocol::{STEP_HEIGHT_METERS, Terrain};

use crate::KnownMap;

// Costs, in tenths of a metre of plain floor.
const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;
const UNSEEN: u32 = 2;
/// It is more than `UNSEEN`, so that no diagonal step changes height.
const SLOPE: u32 = 3;
const SLOW_GROUND: u32 = 10;
const BESIDE_DANGER: u32 = 12;
const OCCUPIED: u32 = 50;
const HAZARD: u32 = 60;
const DROP: u32 = 200;

/// A small set of tiles.
#[derive(Debug, Clone, Default)]
pub struct TileSet(Vec<[i32; 2]>);

impl TileSet {
    #[inline]
    pub fn contains(&self, tile: IVec2) -> bool {
        self.0.binary_search(&tile.to_array()).is_ok()
    }
}

impl FromIterator<IVec2> for TileSet {
    fn from_iter<I: IntoIterator<Item = IVec2>>(tiles: I) -> Self {
        let mut tiles: Vec<_> = tiles.into_iter().map(|tile| tile.to_array()).collect();
        tiles.sort_unstable();
        Self(tiles)
    }
}

#[derive(Debug, Clone, Default)]
pub struct PathOptions {
    /// If true, an unseen tile counts as level floor. If false, a path stays on seen tiles.
    pub crosses_unseen: bool,
    /// Tiles with a body on them, which cost more to enter.
    pub occupied: TileSet,
    /// Bounds the work of a search. At this limit, the path ends at the most promising tile so far.
    pub max_searched_tiles: Option<u32>,
}

/// The cheapest path from `start` to `goal`, with both included, or `None` if there is none.
pub fn find_path(
    map: &KnownMap,
    start: IVec2,
    goal: IVec2,
    options: &PathOptions,
) -> Option<Vec<IVec2>> {
    if !map.terrain(goal).map_or(options.crosses_unseen, Terrain::has_floor) {
        return None;
    }
    let estimate = |tile: &IVec2| {
        let apart = (tile.x.abs_diff(goal.x), tile.y.abs_diff(goal.y));
        STRAIGHT * apart.0.max(apart.1) + (DIAGONAL - STRAIGHT) * apart.0.min(apart.1)
    };
    astar(&start, |&tile| steps(map, tile, options), estimate, stop_at(goal, options))
        .map(|(path, _)| path)
}

/// The cheapest path to `goal`, or else to the reachable tile that is nearest to it. If no tile is
/// nearer than `start`, the path holds only `start`.
pub fn find_path_toward(
    map: &KnownMap,
    start: IVec2,
    goal: IVec2,
    options: &PathOptions,
) -> Vec<IVec2> {
    let (reached, _) =
        dijkstra_partial(&start, |&tile| steps(map, tile, options), stop_at(goal, options));
    let ends = reached.iter().map(|(&tile, &(_, cost))| (tile, cost)).chain([(start, 0)]);
    let nearest =
        ends.min_by_key(|&(tile, cost)| (goal.distance_squared(tile), cost, tile.to_array()));
    build_path(&nearest.map_or(start, |(tile, _)| tile), &reached)
}

/// The tiles at which a path changes direction.
pub fn turning_points(path: &[IVec2]) -> impl Iterator<Item = IVec2> {
    path.windows(3).filter(|run| run[1] - run[0] != run[2] - run[1]).map(|run| run[1])
}

/// Tells a search to stop at the goal, or when it has used up its tiles.
fn stop_at(goal: IVec2, options: &PathOptions) -> impl FnMut(&IVec2) -> bool {
    let (mut searched, limit) = (0, options.max_searched_tiles.unwrap_or(u32::MAX));
    move |tile| {
        searched += 1;
        *tile == goal || searched > limit
    }
}

/// Each neighbour that can be entered from a tile, with the cost of that step.
fn steps(
    map: &KnownMap,
    from: IVec2,
    options: &PathOptions,
) -> impl Iterator<Item = (IVec2, u32)> + use<> {
    let penalty = |offset: IVec2| penalty(map, from, from + offset, options);
    let straight = SIDES.map(|side| Some((from + side, STRAIGHT + penalty(side)?)));
    let diagonal = DIAGONALS.map(|corner| {
        // A body is nearly a tile wide, so it also passes over the two tiles beside a diagonal.
        // All three must be level and harmless.
        let easy = |offset: IVec2| penalty(offset).filter(|&penalty| penalty <= UNSEEN);
        let penalty = easy(corner.with_x(0)).and(easy(corner.with_y(0))).and(easy(corner))?;
        Some((from + corner, DIAGONAL + penalty))
    });
    straight.into_iter().chain(diagonal).flatten()
}

/// What entering a tile costs on top of the distance, or `None` if it cannot be entered.
fn penalty(map: &KnownMap, from: IVec2, to: IVec2, options: &PathOptions) -> Option<u32> {
    let Some(ground) = map.ground(to) else { return options.crosses_unseen.then_some(UNSEEN) };
    let z = map.ground(from).unwrap_or(ground).elevation_meters;
    if ground.terrain == Terrain::Gap || ground.stops_body_at(z) {
        return None;
    }
    let terrain = match ground.terrain {
        Terrain::Hazard => HAZARD,
        Terrain::Rubble | Terrain::Slick => SLOW_GROUND,
        _ => 0,
    };
    let height = match z - ground.elevation_meters {
        drop if drop > STEP_HEIGHT_METERS => DROP,
        0.0 => 0,
        _ => SLOPE,
    };
    let is_dangerous =
        |side: &IVec2| matches!(map.terrain(to + *side), Some(Terrain::Gap | Terrain::RiftWall));
    let danger = if SIDES.iter().any(is_dangerous) { BESIDE_DANGER } else { 0 };
    let occupied = if options.occupied.contains(to) { OCCUPIED } else { 0 };
    Some(terrain + height + danger + occupied)
}
