//! Who holds each tile, in a mode where tiles are held.

use serde::{Deserialize, Serialize};
use tickpit_arena::Map;

use crate::{UnitId, digest::Digest};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Owners {
    /// For each tile, the unit that took it plus one; 0 for none. Empty until a tile is taken.
    takers: Vec<u16>,
    /// Rises whenever a tile changes hands.
    pub revision: u64,
}

impl Owners {
    #[inline]
    pub fn of(&self, tile: usize) -> Option<UnitId> {
        usize::from(*self.takers.get(tile)?).checked_sub(1)
    }

    pub fn set(&mut self, tile: usize, unit: UnitId, map: &Map) {
        self.takers.resize(map.tile_count(), 0);
        self.takers[tile] = unit as u16 + 1;
        self.revision += 1;
    }

    pub fn digest(&self, digest: &mut Digest) {
        // `held` reads `takers`, and `revision` only tells caches of a change.
        let Self { takers: _, revision: _ } = self;
        self.held().for_each(|(tile, unit)| digest.counts(&[tile as u64, unit as u64]));
    }

    /// Each held tile, with the unit that took it.
    pub fn held(&self) -> impl Iterator<Item = (usize, UnitId)> + '_ {
        (0..self.takers.len()).filter_map(|tile| Some((tile, self.of(tile)?)))
    }
}
