//! The map as one player's frames have shown it.

use tickpit_geometry::{IVec2, Sparse};
use tickpit_protocol::{Ground, Terrain};

/// More than any arena has, and few enough for `Sparse`.
const MAX_SIDE: u32 = 4096;

#[derive(Clone, Copy, PartialEq)]
pub struct Known {
    pub ground: Ground,
    /// 1 if the player's side holds the tile, -1 if another does.
    pub owner: f32,
}

const OUTSIDE: Known =
    Known { ground: Ground { terrain: Terrain::Wall, elevation_meters: 0.0 }, owner: 0.0 };

const UNSEEN_KIND: u16 = 0;
const OUTSIDE_KIND: u16 = 1;

pub struct Chart {
    size: IVec2,
    /// Each different thing that a tile has been. A map has few.
    kinds: Vec<Option<Known>>,
    /// For each tile, its place in `kinds`.
    tiles: Sparse<u16>,
}

impl Chart {
    pub fn new(width: u32, height: u32) -> Result<Self, String> {
        if width.max(height) > MAX_SIDE {
            return Err(format!("no map is {width} by {height}; use the baseline's size"));
        }
        let size = IVec2::new(width as i32, height as i32);
        Ok(Self { size, kinds: vec![None, Some(OUTSIDE)], tiles: Sparse::default() })
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    fn index(&self, tile: IVec2) -> Option<usize> {
        let is_inside = tile.cmpge(IVec2::ZERO).all() && tile.cmplt(self.size).all();
        is_inside.then(|| (tile.y * self.size.x + tile.x) as usize)
    }

    pub fn learn(&mut self, tile: IVec2, known: Known) {
        let Some(index) = self.index(tile) else { return };
        let kind = self.kinds.iter().position(|kind| *kind == Some(known)).unwrap_or_else(|| {
            self.kinds.push(Some(known));
            self.kinds.len() - 1
        });
        self.tiles.set(index, u16::try_from(kind).unwrap_or(UNSEEN_KIND));
    }

    pub fn kinds(&self) -> &[Option<Known>] {
        &self.kinds
    }

    pub fn kind_at(&self, tile: IVec2) -> u16 {
        self.index(tile).map_or(OUTSIDE_KIND, |index| self.tiles.get(index))
    }

    /// None for a tile never seen. All that is off the map is wall.
    pub fn at(&self, tile: IVec2) -> Option<Known> {
        self.kinds[usize::from(self.kind_at(tile))]
    }

    /// Whether it is in the outer ring, which is solid in every map, or beyond.
    pub fn is_rim(&self, tile: IVec2) -> bool {
        tile.min_element() <= 0 || tile.cmpge(self.size - 1).any()
    }
}
