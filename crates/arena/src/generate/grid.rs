//! A map under construction. Every change is made to a tile and its twin (its image under the
//! symmetry), so the map stays symmetric. No change reaches the outer ring, so the map stays
//! enclosed.

use rand::RngExt;
use tickpit_geometry::{DVec2, IVec2, rectangle};
use tickpit_protocol::Ground;

use super::{SeededRng, Symmetry};
use crate::Map;

pub(super) const FLOOR: u8 = b'.';
pub(super) const WALL: u8 = b'#';
const LEAST_FLOOR_TILES: usize = 16;
const FLOOR_TILES_PER_UNIT: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    Free,
    /// Something stands here, or must be able to.
    Reserved,
    /// Beyond an irregular footprint.
    Outside,
}

pub(super) struct Grid {
    pub size: IVec2,
    symmetry: Symmetry,
    /// Map characters, row by row.
    glyphs: Vec<u8>,
    claims: Vec<Claim>,
}

impl Grid {
    /// Floor inside a ring of wall.
    pub fn new(size: IVec2, symmetry: Symmetry) -> Self {
        let count = size.element_product() as usize;
        let mut grid =
            Self { size, symmetry, glyphs: vec![WALL; count], claims: vec![Claim::Free; count] };
        grid.inside().for_each(|tile| grid.set(tile, FLOOR));
        grid
    }

    pub fn tile_count(&self) -> usize {
        self.glyphs.len()
    }

    pub fn index(&self, tile: IVec2) -> usize {
        (tile.y * self.size.x + tile.x) as usize
    }

    /// The tiles within the outer ring.
    pub fn inside(&self) -> impl Iterator<Item = IVec2> + Clone + use<> {
        rectangle(IVec2::ONE, self.size - 2)
    }

    pub fn is_inside(&self, tile: IVec2) -> bool {
        tile.min_element() > 0 && (self.size - tile).min_element() > 1
    }

    pub fn random_tile(&self, rng: &mut SeededRng) -> IVec2 {
        IVec2::new(rng.random_range(1..self.size.x - 1), rng.random_range(1..self.size.y - 1))
    }

    pub fn centre(&self) -> DVec2 {
        (self.size - 1).as_dvec2() / 2.0
    }

    pub fn is_symmetric(&self) -> bool {
        self.symmetry != Symmetry::None
    }

    pub fn twin(&self, tile: IVec2) -> IVec2 {
        self.symmetry.twin_tile(tile, self.size)
    }

    pub fn get(&self, tile: IVec2) -> u8 {
        if self.is_inside(tile) { self.glyphs[self.index(tile)] } else { WALL }
    }

    pub fn set(&mut self, tile: IVec2, glyph: u8) {
        if self.is_inside(tile) {
            for index in [tile, self.twin(tile)].map(|tile| self.index(tile)) {
                self.glyphs[index] = glyph;
            }
        }
    }

    pub fn claim_on(&self, tile: IVec2) -> Claim {
        if self.is_inside(tile) { self.claims[self.index(tile)] } else { Claim::Outside }
    }

    pub fn claim(&mut self, tile: IVec2, claim: Claim) {
        if self.is_inside(tile) {
            for index in [tile, self.twin(tile)].map(|tile| self.index(tile)) {
                self.claims[index] = claim;
            }
        }
    }

    /// Sets walls and floor from `is_wall`. The first tile of each pair of twins decides for both.
    pub fn trace(&mut self, is_wall: impl Fn(IVec2) -> bool) {
        for tile in self.inside() {
            if tile.to_array() <= self.twin(tile).to_array() {
                self.set(tile, if is_wall(tile) { WALL } else { FLOOR });
            }
        }
    }

    pub fn reserve_floor(&mut self, tile: IVec2) {
        self.set(tile, FLOOR);
        self.claim(tile, Claim::Reserved);
    }

    /// Clears the centre, which is the only place that is equally near to each side.
    pub fn clear_centre(&mut self) {
        let margin = i32::from(self.size.min_element() >= 12);
        let around = rectangle((self.size - 1) / 2 - margin, self.size / 2 + margin);
        around.for_each(|tile| self.reserve_floor(tile));
    }

    /// On a map with too little floor for this many units, digs outward from the centre.
    pub fn make_room_for(&mut self, units: usize) {
        for margin in 1..self.size.max_element() / 2 {
            if self.inside().filter(|&tile| self.get(tile) == FLOOR).count()
                >= LEAST_FLOOR_TILES + FLOOR_TILES_PER_UNIT * units
            {
                return;
            }
            rectangle((self.size - 1) / 2 - margin, self.size / 2 + margin)
                .for_each(|tile| self.set(tile, FLOOR));
        }
    }

    pub fn to_map(&self) -> Map {
        let mut palette: Vec<(char, Ground)> = Vec::new();
        let mut kind_of = |glyph: char| {
            palette.iter().position(|known| known.0 == glyph).unwrap_or_else(|| {
                palette.extend(Ground::from_glyph(glyph).map(|ground| (glyph, ground)));
                palette.len() - 1
            })
        };
        let cells = self.glyphs.iter().map(|&glyph| kind_of(glyph.into()) as u8).collect();
        Map::new(self.size.x as usize, cells, palette)
    }
}
