//! A bit for each tile, kept both by rows and by columns, so that sight can scan a part of a row or
//! a column in a few instructions and touches little memory.

use tickpit_geometry::IVec2;

/// How many bits one load of eight bytes gives, wherever in a byte they begin.
const LOAD_BITS: u32 = 56;

#[derive(Debug, Clone, Default)]
pub(crate) struct BitGrid {
    size: IVec2,
    /// The lines that run along x, then those that run along y, and room for a load at the end.
    bytes: Vec<u8>,
}

/// Where one row or one column begins, in any grid of the same size.
#[derive(Clone, Copy)]
pub(super) struct Line(u32);

impl BitGrid {
    pub fn new(size: IVec2) -> Self {
        let bits = 2 * size.element_product() as usize;
        Self { size, bytes: vec![0; bits / 8 + size_of::<u64>()] }
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    #[inline]
    pub(super) fn contains(&self, tile: IVec2) -> bool {
        ((tile.x as u32) < self.size.x as u32) & ((tile.y as u32) < self.size.y as u32)
    }

    /// The line that runs along an axis (0 for x) at this coordinate on the other axis.
    #[inline]
    pub(super) fn line(&self, axis: usize, across: i32) -> Line {
        let (start, length) =
            if axis == 0 { (0, self.size.x) } else { (self.size.element_product(), self.size.y) };
        Line((start + length * across) as u32)
    }

    #[inline(always)]
    fn load(&self, line: Line, place: i32) -> u64 {
        let bit = line.0 + place as u32;
        let (at, mut bytes) = (bit as usize / 8, [0; 8]);
        bytes.copy_from_slice(&self.bytes[at..at + 8]);
        u64::from_le_bytes(bytes) >> (bit % 8)
    }

    /// The first place from `first` to `last` that has this value. `last` must be on the line, and
    /// `first` on it or just past its end.
    #[inline(always)]
    pub(super) fn find(&self, line: Line, value: bool, mut first: i32, last: i32) -> Option<i32> {
        let flip = if value { 0 } else { u64::MAX };
        loop {
            let step = ((self.load(line, first) ^ flip) | 1 << LOAD_BITS).trailing_zeros();
            first += step as i32;
            if first > last {
                return None;
            }
            if step < LOAD_BITS {
                return Some(first);
            }
        }
    }

    /// The place must be on the line.
    #[inline(always)]
    pub(super) fn is_set(&self, line: Line, place: i32) -> bool {
        self.load(line, place) & 1 == 1
    }

    #[inline]
    pub(super) fn get(&self, tile: IVec2) -> Option<bool> {
        self.contains(tile).then(|| self.is_set(self.line(0, tile.y), tile.x))
    }

    /// Does nothing to a tile outside the grid.
    pub fn set(&mut self, tile: IVec2, value: bool) {
        if !self.contains(tile) {
            return;
        }
        for axis in 0..2 {
            let bit = self.line(axis, tile[1 - axis]).0 + tile[axis] as u32;
            let (byte, mask) = (&mut self.bytes[bit as usize / 8], 1 << (bit % 8));
            *byte = if value { *byte | mask } else { *byte & !mask };
        }
    }
}
