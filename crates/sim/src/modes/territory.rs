//! `territory`: a tile belongs to the side that last drove over it. Most tiles at the end wins.

use tickpit_geometry::tile_at;
use tickpit_protocol::Criterion;

use super::{Mode, Side, TeamEntry};
use crate::World;

pub(super) struct Territory;

impl Mode for Territory {
    fn tick(&self, world: &mut World) {
        let standing = world
            .units
            .iter()
            .enumerate()
            .filter(|(_, unit)| unit.is_up() && unit.body.is_grounded());
        let mut claims: Vec<_> = standing
            .filter_map(|(id, unit)| {
                Some((world.map.index(tile_at(unit.body.position))?, unit.side, id))
            })
            .collect();
        claims.sort_unstable();
        for rivals in claims.chunk_by(|a, b| a.0 == b.0) {
            let (tile, side, unit) = rivals[0];
            let earlier = world.owners.of(tile);
            // Two sides on one tile leave it as it was, and a team does not take its own tiles.
            if rivals.iter().any(|rival| rival.1 != side)
                || earlier.is_some_and(|owner| world.units[owner].side == side)
            {
                continue;
            }
            world.owners.set(tile, unit, &world.map);
            world.note_tile_change(world.map.tile(tile));
            for (owner, change) in
                earlier.map(|owner| (owner, -1.0)).into_iter().chain([(unit, 1.0)])
            {
                world.units[owner].record.points += change;
                world.sides[world.units[owner].side].points += change;
            }
        }
    }

    fn score_counts(&self) -> Criterion {
        Criterion::Tiles
    }

    fn team_entry(&self, _: &World, side: &Side, _: f64) -> TeamEntry {
        TeamEntry { tiles: side.points as u32, ..TeamEntry::default() }
    }
}
