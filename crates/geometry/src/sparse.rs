//! A number for each tile, for one unit's memory of a map. A unit sees little of a large map, and
//! with a whole array each, 512 of them would take hundreds of megabytes.

use serde::{Deserialize, Serialize};

const PAGE_TILES: usize = 512;

/// By each tile's place in row order. All are zero at first, and take no room until one near is set.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Sparse<T> {
    /// For each page's worth of tiles, its page in `values` plus one; 0 for none.
    pages: Vec<u16>,
    values: Vec<T>,
}

impl<T: Copy + Default> Sparse<T> {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    #[inline]
    pub fn get(&self, tile: usize) -> T {
        match self.pages.get(tile / PAGE_TILES) {
            None | Some(0) => T::default(),
            Some(&page) => self.values[usize::from(page - 1) * PAGE_TILES + tile % PAGE_TILES],
        }
    }

    /// Returns the value that it had.
    pub fn set(&mut self, tile: usize, value: T) -> T {
        self.pages.resize(self.pages.len().max(tile / PAGE_TILES + 1), 0);
        let page = &mut self.pages[tile / PAGE_TILES];
        if *page == 0 {
            self.values.resize(self.values.len() + PAGE_TILES, T::default());
            *page = (self.values.len() / PAGE_TILES) as u16;
        }
        std::mem::replace(
            &mut self.values[usize::from(*page - 1) * PAGE_TILES + tile % PAGE_TILES],
            value,
        )
    }
}
