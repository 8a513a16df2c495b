//! A unit's memory of the map: each tile as it last saw it.

use serde::{Deserialize, Serialize, Serializer};
use tickpit_arena::Map;
use tickpit_geometry::{IVec2, Sparse};
use tickpit_protocol::{Tile, UNKNOWN_GLYPH};
use xxhash_rust::xxh3::xxh3_64;

use crate::{UnitId, World, digest::Digest, owners::Owners};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "Packed")]
pub(super) struct KnownMap {
    /// For each tile, its kind plus one; 0 for a tile never seen.
    kinds: Sparse<u8>,
    /// For each tile, the unit that held it plus one; 0 for none.
    owners: Sparse<u16>,
    /// Tile indexes, in the order of discovery.
    discovered: Vec<u32>,
    /// The exclusive or of those tiles' hashes. It is kept up to date, since a map can be large.
    discovered_hash: u64,
    /// The latest tiles that were seen to have changed.
    revised: Vec<u32>,
    /// How many earlier revisions were dropped to bound that list.
    revisions_dropped: usize,
}

/// A unit's memory in a snapshot: only the tiles that it knows.
#[derive(Clone, Serialize, Deserialize)]
struct Packed {
    discovered: Vec<u32>,
    /// `kinds` and `owners` are parallel to `discovered`.
    kinds: Vec<u8>,
    owners: Vec<u16>,
    revised: Vec<u32>,
    revisions_dropped: usize,
}

impl Serialize for KnownMap {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        fn pack<T: Copy + Default>(all: &Sparse<T>, tiles: &[u32]) -> Vec<T> {
            let tiles = if all.is_empty() { &[] } else { tiles };
            tiles.iter().map(|&tile| all.get(tile as usize)).collect()
        }
        let packed = Packed {
            discovered: self.discovered.clone(),
            kinds: pack(&self.kinds, &self.discovered),
            owners: pack(&self.owners, &self.discovered),
            revised: self.revised.clone(),
            revisions_dropped: self.revisions_dropped,
        };
        packed.serialize(out)
    }
}

impl From<Packed> for KnownMap {
    fn from(packed: Packed) -> Self {
        fn unpack<T: Copy + Default>(values: &[T], packed: &Packed) -> Sparse<T> {
            let mut all = Sparse::default();
            for (&tile, &value) in packed.discovered.iter().zip(values) {
                all.set(tile as usize, value);
            }
            all
        }
        Self {
            kinds: unpack(&packed.kinds, &packed),
            owners: unpack(&packed.owners, &packed),
            discovered_hash: packed.discovered.iter().fold(0, |all, &tile| all ^ tile_hash(tile)),
            discovered: packed.discovered,
            revised: packed.revised,
            revisions_dropped: packed.revisions_dropped,
        }
    }
}

/// How much of a unit's memory a client has been sent. The default is nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TileCursor {
    discovered: usize,
    revisions: usize,
}

impl TileCursor {
    /// Whether all that happened since `earlier` is that more tiles were discovered.
    pub fn only_adds_to(self, earlier: Self) -> bool {
        self.revisions == earlier.revisions || earlier.discovered == 0
    }
}

fn tile_hash(tile: u32) -> u64 {
    xxh3_64(&tile.to_le_bytes())
}

impl KnownMap {
    pub fn digest(&self, digest: &mut Digest) {
        // Routes and `exploredFraction` go by which tiles are known. Only frames read the rest.
        let Self {
            discovered,
            discovered_hash,
            kinds: _,
            owners: _,
            revised: _,
            revisions_dropped: _,
        } = self;
        digest.counts(&[discovered.len() as u64, *discovered_hash]);
    }

    /// Remembers a tile, and returns true if the memory of that tile is now up to date.
    /// `is_in_view` is called only when the tile is new or has changed.
    pub fn learn(
        &mut self,
        map: &Map,
        owners: &Owners,
        tile: IVec2,
        is_in_view: impl FnOnce() -> bool,
    ) -> bool {
        let Some(index) = map.index(tile) else { return false };
        let (kind, owner) = (map.kind(index) + 1, owners.of(index).map(|unit| unit as u16));
        if self.kinds.get(index) == kind && self.owner(index) == owner {
            return true;
        }
        is_in_view().then(|| self.record(map, index, kind, owner)).is_some()
    }

    pub fn has(&self, index: usize) -> bool {
        self.kinds.get(index) != 0
    }

    fn owner(&self, index: usize) -> Option<u16> {
        self.owners.get(index).checked_sub(1)
    }

    fn record(&mut self, map: &Map, index: usize, kind: u8, owner: Option<u16>) {
        if let Some(owner) = owner {
            self.owners.set(index, owner + 1);
        }
        if self.kinds.set(index, kind) == 0 {
            self.discovered.push(index as u32);
            self.discovered_hash ^= tile_hash(index as u32);
            return;
        }
        if self.revised.len() >= map.tile_count() {
            self.revisions_dropped += std::mem::take(&mut self.revised).len();
        }
        self.revised.push(index as u32);
    }
}

impl World {
    pub fn tile_cursor(&self, unit: UnitId) -> TileCursor {
        let known = &self.units[unit].sight.known;
        TileCursor {
            discovered: known.discovered.len(),
            revisions: known.revisions_dropped + known.revised.len(),
        }
    }

    /// The tiles that the unit has discovered or seen change since the cursor, each once, by row.
    pub fn tiles_since(&self, unit: UnitId, cursor: TileCursor) -> Vec<Tile> {
        let known = &self.units[unit].sight.known;
        if cursor == self.tile_cursor(unit) {
            return Vec::new();
        }
        let mut indexes = match cursor.revisions.checked_sub(known.revisions_dropped) {
            Some(seen) => [&known.discovered[cursor.discovered..], &known.revised[seen..]].concat(),
            None => known.discovered.clone(),
        };
        indexes.sort_unstable();
        indexes.dedup();
        self.known_tiles(unit, &indexes)
    }

    /// The tiles that the unit has discovered since the cursor, in the order of discovery. So a list
    /// that grows by these is the same however often it was brought up to date.
    pub fn tiles_discovered_since(&self, unit: UnitId, cursor: TileCursor) -> Vec<Tile> {
        self.known_tiles(unit, &self.units[unit].sight.known.discovered[cursor.discovered..])
    }

    fn known_tiles(&self, unit: UnitId, indexes: &[u32]) -> Vec<Tile> {
        let known = &self.units[unit].sight.known;
        let tile = |&index: &u32| {
            let at = self.map.tile(index as usize);
            let ground = self.map.ground_of_kind(known.kinds.get(index as usize) - 1);
            Tile {
                x: at.x,
                y: at.y,
                terrain: ground.terrain,
                blocks_movement: ground.terrain.is_solid(),
                elevation_meters: Some(ground.elevation_meters).filter(|&meters| meters != 0.0),
                owner_id: (known.owner(index as usize))
                    .map(|unit| self.sides[self.units[usize::from(unit)].side].name.clone()),
            }
        };
        indexes.iter().map(tile).collect()
    }

    /// The unit's known map in the standard map characters.
    pub fn known_rows(&self, unit: UnitId) -> Vec<String> {
        let glyphs: Vec<_> = [UNKNOWN_GLYPH]
            .into_iter()
            .chain(self.map.grounds().map(|ground| ground.glyph()))
            .collect();
        let (kinds, width) = (&self.units[unit].sight.known.kinds, self.map.width() as usize);
        let glyph = |tile| glyphs[usize::from(kinds.get(tile))];
        let starts = (0..self.map.tile_count()).step_by(width);
        starts.map(|start| (start..start + width).map(glyph).collect()).collect()
    }
}
