//! A map as text, with marks on it.

use std::fmt;

use tickpit_geometry::{DVec2, tile_at};

pub struct Picture(Vec<Vec<char>>);

impl Picture {
    pub const OBJECT: char = 'o';
    pub const CORPSE: char = 'x';
    pub const ZONE: char = 'z';

    pub fn new(rows: &[String]) -> Self {
        Self(rows.iter().map(|row| row.chars().collect()).collect())
    }

    /// Puts a mark on the tile under a point, over any earlier one.
    pub fn mark(&mut self, at: DVec2, mark: char) {
        let tile = tile_at(at);
        let row = usize::try_from(tile.y).ok().and_then(|y| self.0.get_mut(y));
        if let Some(cell) = row.and_then(|row| row.get_mut(usize::try_from(tile.x).ok()?)) {
            *cell = mark;
        }
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|row| writeln!(f, "{}", String::from_iter(row)))
    }
}

/// The capital letter that marks the unit or spawn with this index. They repeat after Z.
pub fn unit_mark(index: usize) -> char {
    char::from(b'A' + (index % 26) as u8)
}
