//! The `rays` part of an observation: how far the known map is clear along each heading. It tells a small
//! network where the walls are in a seventeenth of the numbers that `tiles` takes.

use std::{array, sync::LazyLock};

use smallvec::SmallVec;
use tickpit_geometry::{DVec2, first_blocked};
use tickpit_player::{KnownMap, KnownTile};
use tickpit_protocol::{Position, Terrain};

use super::{choice::HEADINGS, compass::way_of};

pub const COUNT: usize = HEADINGS;
pub const COLUMNS: [&str; 4] = ["nearness", "blocks", "harms", "unseen"];
const BLOCKS: u8 = 1;
const HARMS: u8 = 2;
const UNSEEN: u8 = 3;

const REACH_METERS: f64 = 8.0;

static RAYS: LazyLock<[DVec2; COUNT]> = LazyLock::new(|| {
    array::from_fn(|index| REACH_METERS * way_of(index as f64 * 360.0 / COUNT as f64))
});

pub fn write(map: &KnownMap, position: Position, out: &mut [f32]) {
    let mut columns = SmallVec::<[u8; 16]>::new();
    map.palette().iter().for_each(|&tile| columns.push(column_of(tile, position.z)));
    let (from, columns) = (position.xy(), &columns[..]);
    for (row, ray) in out.chunks_exact_mut(COLUMNS.len()).zip(&*RAYS) {
        let mut column = 0;
        let stop = first_blocked(from, from + ray, |tile| {
            column = columns[usize::from(map.palette_index(tile))];
            // The map's outer ring is known to be wall.
            if column == UNSEEN && !map.is_interior(tile) {
                column = BLOCKS;
            }
            column != 0
        });
        if let Some(share) = stop {
            (row[0], row[usize::from(column)]) = ((1.0 - share).clamp(0.0, 1.0) as f32, 1.0);
        }
    }
}

/// The column that says why a tile stops a ray, or 0 if it does not.
fn column_of(tile: Option<KnownTile>, z: f64) -> u8 {
    match tile.map(|known| known.ground) {
        Some(ground) if ground.terrain == Terrain::RiftWall => HARMS,
        Some(ground) if ground.stops_body_at(z) => BLOCKS,
        Some(ground) if matches!(ground.terrain, Terrain::Gap | Terrain::Hazard) => HARMS,
        Some(_) => 0,
        None => UNSEEN,
    }
}
