//! Compressing a stream of messages that are each an earlier one with some numbers changed.
//!
//! Any inflater reads the output. A general deflater would do for writing it, but zlib's keeps 300 KB for each
//! stream, and with a thousand streams most of its time goes to cache misses. This one keeps a tenth of that. It
//! follows the earlier message, writes the digits that differ, and searches only when it has lost its place.

use crate::fixed_codes::Block;

/// Six frames of the standard load, so that one with a command's results finds the last such frame.
const WINDOW_BYTES: usize = 16 * 1024;
const TABLE_BITS: u32 = 9;

/// A shorter copy takes more bits than its bytes would.
const MIN_COPY_BYTES: usize = 4;
/// After a copy this long, a search seldom finds a better one.
const GOOD_COPY_BYTES: usize = 24;
const KEY_BYTES: usize = 8;

/// How the distance to the earlier message changes when a number gains or loses digits.
const SHIFTS: [isize; 4] = [1, -1, 2, -2];

pub struct Deflater {
    /// The end of all that has been compressed.
    history: Vec<u8>,
    /// How many bytes have left `history`.
    dropped: usize,
    /// By a hash of eight bytes, the last two places where they were searched for, modulo 65,536.
    places: Box<[[u16; 2]; 1 << TABLE_BITS]>,
    max_distance: usize,
    keeps_context: bool,
}

#[derive(Clone, Copy)]
struct Repeat {
    length: usize,
    distance: usize,
}

impl Deflater {
    /// The reader remembers `2 ^ window_bits` bytes: of earlier messages too, if it `keeps_context`.
    pub fn new(window_bits: u8, keeps_context: bool) -> Self {
        Self {
            history: Vec::new(),
            dropped: 0,
            places: Box::new([[0; 2]; 1 << TABLE_BITS]),
            max_distance: 1 << window_bits,
            keeps_context,
        }
    }

    /// Appends the payload of the message that these parts make up.
    pub fn compress(&mut self, parts: &[&[u8]], out: &mut Vec<u8>) {
        self.make_room(parts.iter().map(|part| part.len()).sum());
        let (mut at, mut distance) = (self.history.len(), 0);
        parts.iter().for_each(|part| self.history.extend_from_slice(part));
        let (mut block, length) = (Block::begin(out), self.history.len() - at);
        while let Some(&byte) = self.history.get(at) {
            let mut best = self.repeat(at, distance);
            // What follows a changed digit is mostly more of them.
            if best.length >= MIN_COPY_BYTES || !byte.is_ascii_digit() {
                best = self.search(at, distance, best);
            }
            if best.length < MIN_COPY_BYTES {
                block.literal(byte);
                at += 1;
            } else {
                block.copy(best.length, best.distance);
                (at, distance) = (at + best.length, best.distance);
            }
        }
        block.end_message();
        if length > WINDOW_BYTES {
            self.forget_all_but(self.max_distance);
            self.history.shrink_to_fit();
        }
    }

    fn make_room(&mut self, length: usize) {
        if !self.keeps_context {
            self.forget_all_but(0);
        } else if length <= WINDOW_BYTES && self.history.len() + length > 2 * WINDOW_BYTES {
            self.forget_all_but(WINDOW_BYTES);
        }
        self.history
            .reserve_exact(length.max((2 * WINDOW_BYTES).saturating_sub(self.history.len())));
    }

    fn forget_all_but(&mut self, kept: usize) {
        let count = self.history.len().saturating_sub(kept);
        self.history.drain(..count);
        self.dropped = self.dropped.wrapping_add(count);
    }

    /// Tries the neighbours of the last distance, and the places that had the same bytes.
    #[inline]
    fn search(&mut self, at: usize, last_distance: usize, mut best: Repeat) -> Repeat {
        for shift in SHIFTS {
            if best.length < MIN_COPY_BYTES {
                best = self.repeat(at, last_distance.wrapping_add_signed(shift));
            }
        }
        let Some(key) = self.history[at..].first_chunk::<KEY_BYTES>() else { return best };
        let hash = u64::from_le_bytes(*key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (slot, here) =
            ((hash >> (64 - TABLE_BITS)) as usize, self.dropped.wrapping_add(at) as u16);
        let earlier = self.places[slot];
        self.places[slot] = [here, earlier[0]];
        for place in earlier {
            if best.length < GOOD_COPY_BYTES {
                let found = self.repeat(at, here.wrapping_sub(place).into());
                best = if found.length > best.length { found } else { best };
            }
        }
        best
    }

    /// How far the text from `at` repeats what is this far before it. Any distance may be asked about.
    #[inline(always)]
    fn repeat(&self, at: usize, distance: usize) -> Repeat {
        if distance.wrapping_sub(1) >= at.min(self.max_distance) {
            return Repeat { length: 0, distance };
        }
        let (then, now) = (&self.history[at - distance..], &self.history[at..]);
        let mut length = 0;
        for (then, now) in then.as_chunks::<8>().0.iter().zip(now.as_chunks().0) {
            let difference = u64::from_le_bytes(*then) ^ u64::from_le_bytes(*now);
            if difference != 0 {
                return Repeat {
                    length: length + difference.trailing_zeros() as usize / 8,
                    distance,
                };
            }
            length += 8;
        }
        length += then[length..].iter().zip(&now[length..]).take_while(|(a, b)| a == b).count();
        Repeat { length, distance }
    }
}
