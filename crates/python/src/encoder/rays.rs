//! The `rays` part of an observation: how far the known map is clear along each heading. It tells a small
//! network where the walls are in a seventeenth of the numbers that `tiles` takes.

use tickpit_geometry::first_blocked;
use tickpit_player::KnownMap;
use tickpit_protocol::{Position, Terrain};

use super::{choice::HEADINGS, compass::way_of};

pub const COUNT: usize = HEADINGS;
pub const COLUMNS: [&str; 4] = ["nearness", "blocks", "harms", "unseen"];

const REACH_METERS: f64 = 8.0;

pub fn write(map: &KnownMap, position: Position, out: &mut [f32]) {
    let from = position.xy();
    for (index, row) in out.chunks_exact_mut(COLUMNS.len()).enumerate() {
        let to = from + REACH_METERS * way_of(index as f64 * 360.0 / COUNT as f64);
        let mut column = 0;
        let stop = first_blocked(from, to, |tile| {
            column = match map.ground(tile) {
                Some(ground) if ground.terrain == Terrain::RiftWall => 2,
                Some(ground) if ground.stops_body_at(position.z) => 1,
                Some(ground) if matches!(ground.terrain, Terrain::Gap | Terrain::Hazard) => 2,
                Some(_) => return false,
                None => 3,
            };
            true
        });
        if let Some(share) = stop {
            (row[0], row[column]) = ((1.0 - share).clamp(0.0, 1.0) as f32, 1.0);
        }
    }
}
