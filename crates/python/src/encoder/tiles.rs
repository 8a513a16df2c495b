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

pub fn write(chart: &Chart, position: Position, out: &mut [f32]) {
    let centre = tile_at(position.xy());
    let (cells, _) = out.as_chunks_mut::<{ COLUMNS.len() }>();
    for (y, row) in (-REACH..=REACH).zip(cells.chunks_exact_mut(SIDE)) {
        for (x, cell) in (-REACH..=REACH).zip(row) {
            if let Some(known) = chart.at(centre.saturating_add(IVec2::new(x, y))) {
                describe(known, position.z, cell);
            }
        }
    }
}

fn describe(Known { ground, owner }: Known, z: f64, cell: &mut [f32; COLUMNS.len()]) {
    let [known, blocks, gap, harms, well, slick, rubble, height, held] = cell;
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
}
