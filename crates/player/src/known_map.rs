//! The map as one player's frames have shown it.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, IVec2, Sparse, first_blocked};
use tickpit_protocol::{Baseline, Ground, SelfView, Terrain, Tile};

const WALL: Ground = Ground { terrain: Terrain::Wall, elevation_meters: 0.0 };

/// The first two entries of every palette.
const UNSEEN_INDEX: u16 = 0;
const OFF_MAP_INDEX: u16 = 1;

/// Which side holds a tile, from the player's point of view.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Owner {
    Nobody,
    Ours,
    Theirs,
}

/// A tile as it was last seen.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct KnownTile {
    pub ground: Ground,
    pub owner: Owner,
}

/// The tiles that a player has seen. A map has few distinct tiles, so each is stored as an index
/// into a palette.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct KnownMap {
    size: IVec2,
    palette: Vec<Option<KnownTile>>,
    /// A tile whose palette index would be higher is stored as unseen.
    max_index: u16,
    indexes: Sparse<u16>,
}

impl Default for KnownMap {
    fn default() -> Self {
        Self::new(IVec2::ZERO)
    }
}

impl KnownMap {
    /// The longest side that a map may have. No arena is this large, and `Sparse` can hold it.
    pub const MAX_SIDE: u32 = 4096;

    /// A map of this size with nothing seen.
    pub fn new(size: IVec2) -> Self {
        let palette = vec![None, Some(KnownTile { ground: WALL, owner: Owner::Nobody })];
        Self { size, palette, max_index: u16::MAX, indexes: Sparse::default() }
    }

    /// A map of the arena's size with nothing seen.
    pub fn for_arena(baseline: &Baseline) -> Self {
        Self::new(IVec2::new(baseline.map_width as i32, baseline.map_height as i32))
    }

    /// Remembers only the first `count` distinct tiles. Any other tile counts as unseen.
    #[must_use]
    pub fn with_max_distinct_tiles(self, count: u16) -> Self {
        Self { max_index: OFF_MAP_INDEX.saturating_add(count), ..self }
    }

    #[inline]
    pub fn size(&self) -> IVec2 {
        self.size
    }

    #[inline]
    pub fn contains(&self, at: IVec2) -> bool {
        at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all()
    }

    /// Whether a tile is on the map and not in its outer ring, which is solid in every map.
    #[inline]
    pub fn is_interior(&self, at: IVec2) -> bool {
        at.cmpgt(IVec2::ZERO).all() && at.cmplt(self.size - 1).all()
    }

    #[inline]
    fn offset(&self, at: IVec2) -> Option<usize> {
        self.contains(at).then(|| (at.y * self.size.x + at.x) as usize)
    }

    /// Records the tiles that a frame shows.
    pub fn learn(&mut self, me: &SelfView, tiles: &[Tile]) {
        let side = me.side();
        for tile in tiles {
            let owner = match &tile.owner_id {
                None => Owner::Nobody,
                Some(owner) if owner == side => Owner::Ours,
                Some(_) => Owner::Theirs,
            };
            self.set(IVec2::new(tile.x, tile.y), KnownTile { ground: tile.ground(), owner });
        }
    }

    /// Records one tile. A tile off the map is ignored.
    #[inline]
    pub fn set(&mut self, at: IVec2, tile: KnownTile) {
        const FIRST_SEEN: usize = OFF_MAP_INDEX as usize + 1;
        let Some(offset) = self.offset(at) else { return };
        let found = self.palette[FIRST_SEEN..].iter().position(|known| *known == Some(tile));
        let index = found.map(|place| FIRST_SEEN + place).unwrap_or_else(|| {
            self.palette.push(Some(tile));
            self.palette.len() - 1
        });
        let index = u16::try_from(index).ok().filter(|&index| index <= self.max_index);
        self.indexes.set(offset, index.unwrap_or(UNSEEN_INDEX));
    }

    /// Each distinct tile, so that a caller can compute something once for all the tiles that are
    /// alike. `None` stands for an unseen tile. Entries are only ever added.
    #[inline]
    pub fn palette(&self) -> &[Option<KnownTile>] {
        &self.palette
    }

    /// A tile's index in the [palette](Self::palette).
    #[inline]
    pub fn palette_index(&self, at: IVec2) -> u16 {
        self.offset(at).map_or(OFF_MAP_INDEX, |offset| self.indexes.get(offset))
    }

    /// A tile as it was last seen, or `None` if it never was. Everything off the map is wall.
    #[inline]
    pub fn tile(&self, at: IVec2) -> Option<KnownTile> {
        self.palette[usize::from(self.palette_index(at))]
    }

    /// A tile's ground, or `None` if it is unknown. An unseen tile of the outer ring is wall.
    #[inline]
    pub fn ground(&self, at: IVec2) -> Option<Ground> {
        self.tile(at).map(|tile| tile.ground).or_else(|| (!self.is_interior(at)).then_some(WALL))
    }

    #[inline]
    pub fn terrain(&self, at: IVec2) -> Option<Terrain> {
        self.ground(at).map(|ground| ground.terrain)
    }

    #[inline]
    pub fn owner(&self, at: IVec2) -> Owner {
        self.tile(at).map_or(Owner::Nobody, |tile| tile.owner)
    }

    /// Whether a body could rest on a tile. An unseen tile counts as floor.
    #[inline]
    pub fn may_have_floor(&self, at: IVec2) -> bool {
        self.terrain(at).is_none_or(Terrain::has_floor)
    }

    /// Whether every tile between two points has been seen and is not solid.
    pub fn has_line(&self, from: DVec2, to: DVec2) -> bool {
        first_blocked(from, to, |tile| self.terrain(tile).is_none_or(Terrain::is_solid)).is_none()
    }
}
