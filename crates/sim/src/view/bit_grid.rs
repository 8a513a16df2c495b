//! A bit for each tile, kept both by rows and by columns, so that sight can take a stretch of either
//! in a few instructions and touches little memory.

use tickpit_protocol::space::IVec2;

const WORD_BITS: i32 = u64::BITS as i32;

#[derive(Debug, Default)]
pub(crate) struct BitGrid {
    size: IVec2,
    /// The lines that run along x, and then those that run along y.
    words: Vec<u64>,
}

/// Where one row or one column is, in any grid of the same size.
#[derive(Clone, Copy)]
pub(super) struct Line(usize);

impl BitGrid {
    pub fn new(size: IVec2) -> Self {
        let words = words_in(size.x) * size.y as usize + words_in(size.y) * size.x as usize;
        Self { size, words: vec![0; words] }
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The line that runs along an axis (0 for x) at this place on the other one.
    #[inline]
    pub(super) fn line(&self, axis: usize, across: i32) -> Line {
        let rows = words_in(self.size.x) * self.size.y as usize;
        Line(if axis == 0 {
            words_in(self.size.x) * across as usize
        } else {
            rows + words_in(self.size.y) * across as usize
        })
    }

    /// The first place from `first` to `last` that has this value. Both must be on the line.
    #[inline(always)]
    pub(super) fn find(&self, line: Line, value: bool, mut first: i32, last: i32) -> Option<i32> {
        let flip = if value { 0 } else { u64::MAX };
        while first <= last {
            let (word, bit) = (first as usize / WORD_BITS as usize, first as u32 % u64::BITS);
            // With none in this word, it gives the start of the next.
            let step = ((self.words[line.0 + word] ^ flip) >> bit).trailing_zeros();
            first += step.min(u64::BITS - bit) as i32;
            if step < u64::BITS && first <= last {
                return Some(first);
            }
        }
        None
    }

    #[inline]
    pub(super) fn get(&self, tile: IVec2) -> Option<bool> {
        let (x, y) = (tile.x as u32, tile.y as u32);
        let word = || self.words[self.line(0, tile.y).0 + (x / u64::BITS) as usize];
        (x < self.size.x as u32 && y < self.size.y as u32)
            .then(|| word() >> (x % u64::BITS) & 1 == 1)
    }

    /// Does nothing to a tile outside the grid.
    pub fn set(&mut self, tile: IVec2, value: bool) {
        if tile.cmplt(IVec2::ZERO).any() || tile.cmpge(self.size).any() {
            return;
        }
        for axis in 0..2 {
            let index = self.line(axis, tile[1 - axis]).0 + (tile[axis] / WORD_BITS) as usize;
            let bit = 1 << (tile[axis] % WORD_BITS);
            self.words[index] =
                if value { self.words[index] | bit } else { self.words[index] & !bit };
        }
    }
}

fn words_in(tiles: i32) -> usize {
    (tiles as usize).div_ceil(WORD_BITS as usize)
}
