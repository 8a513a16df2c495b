//! Gaps, platforms, rifts, wells and hazards.
//!
//! Each is a small patch with a ring of floor cleared around it. Any path that the patch blocks can
//! go round it on the ring, so the map stays connected.

use rand::seq::SliceRandom;
use tickpit_geometry::{IVec2, rectangle};

use super::{
    Feature, SeededRng,
    grid::{Claim, FLOOR, Grid},
};

/// Each feature gets about one patch for this many tiles.
const TILES_PER_PATCH: usize = 350;

impl Feature {
    /// The feature's patches as map text, largest first. A small map takes the largest that fits.
    fn patches(self) -> &'static [&'static str] {
        match self {
            Self::Gaps => &[".__ ___ __.", "__ __", "_"],
            Self::Platforms => &["a111 1b21 111a", "a1 11", "a1", "1"],
            Self::Rifts => &["%%% %..", "%%", "%"],
            Self::Wells => &["+"],
            Self::Hazards => &["!!. !!! .!!", "!! !!", "!"],
        }
    }
}

pub(super) fn add(grid: &mut Grid, features: &[Feature], rng: &mut SeededRng) {
    let mut sites: Vec<_> = grid.inside().filter(|&tile| grid.get(tile) == FLOOR).collect();
    sites.shuffle(rng);
    let twins = if grid.is_symmetric() { 2 } else { 1 };
    let rounds = (grid.tile_count() / TILES_PER_PATCH / twins).max(1);
    let largest =
        usize::from(grid.size.min_element() < 20) + usize::from(grid.size.min_element() < 14);
    // Round by round, so that on a crowded map every feature has one patch before any has two.
    for _ in 0..rounds {
        for feature in features {
            let patches = feature.patches();
            for patch in &patches[largest.min(patches.len() - 1)..] {
                if let Some(used) = sites.iter().rposition(|&site| stamp(grid, patch, site)) {
                    sites.swap_remove(used);
                    break;
                }
            }
        }
    }
}

/// Places a patch with its top-left tile at `first`, if that is floor and the patch and its ring
/// fit. Returns whether the patch was placed.
fn stamp(grid: &mut Grid, patch: &str, first: IVec2) -> bool {
    let rows: Vec<_> = patch.split(' ').map(str::as_bytes).collect();
    let last = first + IVec2::new(rows[0].len() as i32, rows.len() as i32) - 1;
    let with_ring = rectangle(first - 1, last + 1);
    let is_within = |tile: IVec2| tile.cmpge(first - 1).all() && tile.cmple(last + 1).all();
    let blocks_ring = |tile: IVec2| grid.is_symmetric() && is_within(grid.twin(tile));
    let fits = grid.get(first) == FLOOR
        && with_ring.clone().all(|tile| match grid.claim_on(tile) {
            Claim::Free => true,
            Claim::Reserved => grid.get(tile) == FLOOR,
            Claim::Outside => false,
        })
        && rectangle(first, last)
            .all(|tile| grid.claim_on(tile) == Claim::Free && !blocks_ring(tile));
    if fits {
        with_ring.for_each(|tile| grid.reserve_floor(tile));
        for tile in rectangle(first, last) {
            let within = tile - first;
            grid.set(tile, rows[within.y as usize][within.x as usize]);
        }
    }
    fits
}
