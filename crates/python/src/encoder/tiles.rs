//! The `tiles` part of an observation: the known map around the unit.

use smallvec::SmallVec;
use tickpit_geometry::{IVec2, rectangle, tile_at};
use tickpit_player::{KnownMap, KnownTile, Owner};
use tickpit_protocol::{Position, Terrain};

const REACH: i32 = 5;
pub const SIDE: usize = 2 * REACH as usize + 1;

/// A floor this far above or below the unit's is 1 or -1.
const HEIGHT_RANGE_METERS: f32 = 4.0;

pub const COLUMNS: [&str; 9] =
    ["known", "blocks", "gap", "harms", "well", "slick", "rubble", "height", "owner"];

type Cell = [f32; COLUMNS.len()];

/// The tiles around a unit, kept until it enters another tile or learns one.
#[derive(Clone)]
pub struct Window {
    centre: IVec2,
    /// Row by row, each tile's index in the map's palette.
    indexes: [u16; SIDE * SIDE],
}

impl Window {
    fn around(centre: IVec2, map: &KnownMap) -> Self {
        let mut indexes = [0; SIDE * SIDE];
        for (index, tile) in indexes.iter_mut().zip(rectangle(centre - REACH, centre + REACH)) {
            *index = map.palette_index(tile);
        }
        Self { centre, indexes }
    }
}

pub fn write(map: &KnownMap, window: &mut Option<Window>, position: Position, out: &mut [f32]) {
    let described = |tile: &Option<KnownTile>| tile.map(|known| describe(known, position.z));
    let mut cells = SmallVec::<[Cell; 16]>::new();
    map.palette().iter().for_each(|it| cells.push(described(it).unwrap_or_default()));
    let cells = &cells[..];
    let centre = tile_at(position.xy()).clamp(IVec2::NEG_ONE, map.size());
    window.take_if(|window| window.centre != centre);
    let window = window.get_or_insert_with(|| Window::around(centre, map));
    for (cell, &index) in out.as_chunks_mut().0.iter_mut().zip(&window.indexes) {
        *cell = cells[usize::from(index)];
    }
}

fn describe(KnownTile { ground, owner }: KnownTile, z: f64) -> Cell {
    let mut cell = Cell::default();
    let [known, blocks, gap, harms, well, slick, rubble, height, held] = &mut cell;
    *known = 1.0;
    *held = match owner {
        Owner::Nobody => 0.0,
        Owner::Ours => 1.0,
        Owner::Theirs => -1.0,
    };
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
