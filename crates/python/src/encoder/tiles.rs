//! The `tiles` part of an observation: the known map around the unit.

use tickpit_protocol::{
    Position, Terrain,
    space::{IVec2, tile_at},
};

use crate::chart::{Chart, Known};

const REACH: i32 = 5;
pub const SIDE: usize = 2 * REACH as usize + 1;

/// A floor this far above or below the unit's is 1 or -1.
const HEIGHT_RANGE_METERS: f32 = 4.0;

pub const COLUMNS: [&str; 9] =
    ["known", "blocks", "gap", "harms", "well", "slick", "rubble", "height", "owner"];

type Cell = [f32; COLUMNS.len()];

pub fn write(chart: &Chart, position: Position, out: &mut [f32]) {
    let described = |kind: &Option<Known>| kind.map(|known| describe(known, position.z));
    let kinds: Vec<_> = chart.kinds().iter().map(|it| described(it).unwrap_or_default()).collect();
    let centre = tile_at(position.xy()).clamp(IVec2::NEG_ONE, chart.size());
    let (cells, _) = out.as_chunks_mut();
    for (row, y) in cells.chunks_exact_mut(SIDE).zip(centre.y - REACH..) {
        for (cell, x) in row.iter_mut().zip(centre.x - REACH..) {
            *cell = kinds[chart.kind_at(IVec2::new(x, y))];
        }
    }
}

fn describe(Known { ground, owner }: Known, z: f64) -> Cell {
    let mut cell = Cell::default();
    let [known, blocks, gap, harms, well, slick, rubble, height, held] = &mut cell;
    (*known, *held) = (1.0, owner);
    *blocks = u8::from(ground.stops_body_at(z)).into();
    if ground.terrain.has_floor() {
        *height = ((ground.elevation_meters - z) as f32 / HEIGHT_RANGE_METERS).clamp(-1.0, 1.0);
    }
    match ground.terrain {
        Terrain::Gap => *gap = 1.0,
        Terrain::Hazard | Terrain::RiftWall => *harms = 1.0,
        Terrain::EnergyWell => *well = 1.0,
        Terrain::Slick => *slick = 1.0,
        Terrain::Rubble => *rubble = 1.0,
        Terrain::Floor | Terrain::Wall | Terrain::ElevatedPlatform | Terrain::Ramp => {}
    }
    cell
}
