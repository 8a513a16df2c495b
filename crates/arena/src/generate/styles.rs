//! The four ways of laying out walls, and the irregular footprint. A style need not leave the floor
//! connected, because `connect` does that afterwards.

use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};
use tickpit_geometry::{IVec2, SIDES, rectangle};

use super::{
    Recipe, SeededRng, Style,
    grid::{Claim, FLOOR, Grid, WALL},
};

pub(super) fn build_walls(grid: &mut Grid, recipe: &Recipe, rng: &mut SeededRng) {
    let density = |usual: f64| recipe.wall_density.unwrap_or(usual);
    match recipe.style {
        Style::Open => scatter(grid, density(0.1), rng),
        Style::Rooms => rooms(grid, density(0.18), rng),
        Style::Caves => caves(grid, density(0.35), rng),
        Style::Maze => maze(grid, density(0.42), rng),
    }
}

fn wall_quota(grid: &Grid, density: f64) -> usize {
    (f64::from((grid.size - 2).element_product()) * density) as usize
}

/// How many tiles change when this tile is set: the tile, and its twin if that is another tile.
fn weight(grid: &Grid, tile: IVec2) -> usize {
    if grid.twin(tile) == tile { 1 } else { 2 }
}

/// Pillars and short walls.
fn scatter(grid: &mut Grid, density: f64, rng: &mut SeededRng) {
    let (quota, mut walls) = (wall_quota(grid, density), 0);
    while walls < quota {
        let start = grid.random_tile(rng);
        let shapes = [(0, 0), (1, 1), (2, 0), (0, 2), (3, 0), (0, 3)];
        let extent = shapes.choose(rng).map_or(IVec2::ZERO, |&shape| shape.into());
        for tile in rectangle(start, start + extent) {
            if grid.get(tile) == FLOOR {
                grid.set(tile, WALL);
                walls += weight(grid, tile);
            }
        }
    }
}

/// Splits the inside again and again, with doors in every wall. More density makes smaller rooms.
fn rooms(grid: &mut Grid, density: f64, rng: &mut SeededRng) {
    let least_side = (0.85 / density.max(1e-3)).clamp(2.0, 1000.0) as i32;
    let mut is_wall = vec![false; grid.tile_count()];
    let mut doors = Vec::new();
    let mut unsplit = vec![(IVec2::ONE, grid.size - 2)];
    while let Some((first, last)) = unsplit.pop() {
        let axis = usize::from((last - first).y > (last - first).x);
        let (across, along) = (IVec2::AXES[axis], IVec2::AXES[1 - axis]);
        if last[axis] - first[axis] < 2 * least_side {
            continue;
        }
        let line = rng.random_range(least_side..=last[axis] - first[axis] - least_side);
        let (start, length) = (first + across * line, (last - first).dot(along) + 1);
        (0..length).for_each(|place| is_wall[grid.index(start + along * place)] = true);
        for _ in 0..1 + length / (3 * least_side) {
            let door = start + along * rng.random_range(0..length - 1);
            // Clearing both sides keeps a later wall from ending in the doorway.
            doors.extend(rectangle(door - across, door + along + across));
        }
        unsplit.push((first, start + along * (length - 1) - across));
        unsplit.push((start + across, last));
    }
    doors.into_iter().for_each(|tile| is_wall[grid.index(tile)] = false);
    let width = grid.size.x;
    grid.trace(|tile| is_wall[(tile.y * width + tile.x) as usize]);
}

/// Smooth noise from 0 to 1, evenly spread, and alike on twin tiles.
fn noise(grid: &Grid, passes: u32, rng: &mut SeededRng) -> Vec<f64> {
    let everywhere = || rectangle(IVec2::ZERO, grid.size - 1);
    let mut field: Vec<u64> = everywhere().map(|_| rng.random_range(0..1 << 20)).collect();
    field =
        everywhere().map(|tile| field[grid.index(tile).min(grid.index(grid.twin(tile)))]).collect();
    for _ in 0..passes {
        let at = |tile: IVec2| field[grid.index(tile.clamp(IVec2::ZERO, grid.size - 1))];
        field = everywhere()
            .map(|tile| rectangle(tile - 1, tile + 1).map(at).sum::<u64>() / 9)
            .collect();
    }
    let mut sorted = field.clone();
    sorted.sort_unstable();
    field
        .iter()
        .map(|value| sorted.partition_point(|other| other < value) as f64 / sorted.len() as f64)
        .collect()
}

fn caves(grid: &mut Grid, density: f64, rng: &mut SeededRng) {
    let (rock, width) = (noise(grid, 2, rng), grid.size.x);
    grid.trace(|tile| rock[(tile.y * width + tile.x) as usize] < density);
}

/// A maze of passages one tile wide, with walls then knocked out until the density is met.
fn maze(grid: &mut Grid, density: f64, rng: &mut SeededRng) {
    let mut is_open = vec![false; grid.tile_count()];
    let mut trail = vec![IVec2::ONE];
    while let Some(&cell) = trail.last() {
        is_open[grid.index(cell)] = true;
        let unvisited = |side: &IVec2| {
            grid.is_inside(cell + 2 * *side) && !is_open[grid.index(cell + 2 * *side)]
        };
        match SIDES.into_iter().filter(unvisited).collect::<Vec<_>>().choose(rng) {
            Some(&side) => {
                is_open[grid.index(cell + side)] = true;
                trail.push(cell + 2 * side);
            }
            None => _ = trail.pop(),
        }
    }
    let width = grid.size.x;
    grid.trace(|tile| !is_open[(tile.y * width + tile.x) as usize]);

    let mut walls: Vec<_> = grid.inside().filter(|&tile| grid.get(tile) == WALL).collect();
    let mut excess = walls.len().saturating_sub(wall_quota(grid, density));
    walls.shuffle(rng);
    // The posts where walls meet go last, so that it still looks like a maze.
    walls.sort_by_key(|tile| tile.x % 2 == 0 && tile.y % 2 == 0);
    for tile in walls {
        if excess > 0 && grid.get(tile) == WALL {
            grid.set(tile, FLOOR);
            excess = excess.saturating_sub(weight(grid, tile));
        }
    }
}

/// Wears the map away from its edges, most at the corners. What is worn away becomes wall.
pub(super) fn erode(grid: &mut Grid, rng: &mut SeededRng) {
    let wear = noise(grid, (grid.size.min_element() as u32 / 3).min(24), rng);
    for tile in grid.inside() {
        let from_centre = (tile.as_dvec2() - grid.centre()) / grid.centre();
        if from_centre.length() > 1.1 - 0.35 * wear[grid.index(tile)] {
            grid.set(tile, WALL);
            grid.claim(tile, Claim::Outside);
        }
    }
}
