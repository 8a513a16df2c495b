//! Connects all the floor: small pockets are filled in, and tunnels are dug to the other areas.

use std::{cmp::Reverse, collections::BinaryHeap};

use tickpit_geometry::{IVec2, SIDES};

use super::grid::{Claim, FLOOR, Grid, WALL};

/// A sealed area smaller than this is filled in, unless something must stand there.
const SMALLEST_ROOM_TILES: usize = 6;

// What a tunnel costs for each tile. Floor costs a little, so that paths stay short.
const THROUGH_FLOOR: u32 = 1;
const THROUGH_WALL: u32 = 20;
const THROUGH_OUTSIDE: u32 = 200;

pub(super) fn join_all_floor(grid: &mut Grid) {
    let mut entrances = Vec::new();
    for area in areas(grid) {
        if area.len() < SMALLEST_ROOM_TILES
            && area.iter().all(|&tile| grid.claim_on(tile) != Claim::Reserved)
        {
            area.into_iter().for_each(|tile| grid.set(tile, WALL));
        } else {
            entrances.push(area);
        }
    }
    let centre = grid.size / 2;
    let paths = paths_to(grid, centre);
    let mut is_joined = vec![false; grid.tile_count()];
    for area in entrances {
        let mut tile =
            area.into_iter().min_by_key(|&tile| paths[grid.index(tile)].0).unwrap_or(centre);
        while tile != centre && !std::mem::replace(&mut is_joined[grid.index(tile)], true) {
            grid.set(tile, FLOOR);
            tile = paths[grid.index(tile)].1;
        }
    }
}

/// The separate pieces of floor.
fn areas(grid: &Grid) -> Vec<Vec<IVec2>> {
    let mut seen = vec![false; grid.tile_count()];
    let mut discover = |tile: IVec2| {
        grid.get(tile) == FLOOR && !std::mem::replace(&mut seen[grid.index(tile)], true)
    };
    let mut areas = Vec::new();
    for start in grid.inside() {
        let mut area = Vec::from_iter(discover(start).then_some(start));
        let mut searched = 0;
        while let Some(&tile) = area.get(searched) {
            area.extend(SIDES.map(|side| tile + side).into_iter().filter(|&next| discover(next)));
            searched += 1;
        }
        areas.extend(Some(area).filter(|area| !area.is_empty()));
    }
    areas
}

/// For each tile, the cost of the cheapest path to the goal, and the next tile on that path.
fn paths_to(grid: &Grid, goal: IVec2) -> Vec<(u32, IVec2)> {
    let mut paths = vec![(u32::MAX, goal); grid.tile_count()];
    paths[grid.index(goal)].0 = 0;
    let mut frontier = BinaryHeap::from([Reverse((0, goal.to_array()))]);
    while let Some(Reverse((cost, tile))) = frontier.pop() {
        let tile = IVec2::from(tile);
        for next in SIDES.map(|side| tile + side).into_iter().filter(|&next| grid.is_inside(next)) {
            let total = cost
                + match (grid.get(next), grid.claim_on(next)) {
                    (FLOOR, _) => THROUGH_FLOOR,
                    (_, Claim::Outside) => THROUGH_OUTSIDE,
                    _ => THROUGH_WALL,
                };
            if total < paths[grid.index(next)].0 {
                paths[grid.index(next)] = (total, tile);
                frontier.push(Reverse((total, next.to_array())));
            }
        }
    }
    paths
}
