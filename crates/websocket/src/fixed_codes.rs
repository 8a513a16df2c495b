//! The bits of a deflate block with the fixed codes (RFC 1951, section 3.2.6). A frame compresses to about 200
//! bytes, so codes of its own would take more room to describe than they save.

const END_OF_BLOCK: usize = 256;
const FIRST_LENGTH_SYMBOL: usize = 257;
const LONGEST_LENGTH_SYMBOL: usize = 285;

const SHORTEST_COPY: usize = 3;
const LONGEST_COPY: usize = 258;

/// Each symbol's code in the order of writing, and its count of bits.
static CODES: [(u16, u8); 288] = {
    let (mut codes, mut symbol) = ([(0, 0); 288], 0);
    while symbol < 288 {
        let (code, bits): (u16, u8) = match symbol {
            0..144 => (0x30 + symbol, 8),
            144..256 => (0x190 + symbol - 144, 9),
            256..280 => (symbol - 256, 7),
            _ => (0xc0 + symbol - 280, 8),
        };
        codes[symbol as usize] = (code.reverse_bits() >> (16 - bits), bits);
        symbol += 1;
    }
    codes
};

pub(crate) struct Block<'a> {
    out: &'a mut Vec<u8>,
    /// Fewer than 32 bits that have yet to be appended.
    waiting: u64,
    waiting_bits: u32,
}

impl<'a> Block<'a> {
    pub fn begin(out: &'a mut Vec<u8>) -> Self {
        // It is not the last block, and has the fixed codes.
        Self { out, waiting: 0b010, waiting_bits: 3 }
    }

    #[inline]
    pub fn literal(&mut self, byte: u8) {
        self.symbol(byte.into());
    }

    /// A copy of at least three bytes, from at most 32,768 bytes back.
    #[inline]
    pub fn copy(&mut self, mut length: usize, distance: usize) {
        let (distance_symbol, extra, extra_bits) = split(distance - 1, 1);
        let distance_code = u32::from((distance_symbol as u8).reverse_bits() >> 3) | extra << 5;
        while length > 0 {
            let part = if length <= LONGEST_COPY {
                length
            } else {
                LONGEST_COPY.min(length - SHORTEST_COPY)
            };
            if part == LONGEST_COPY {
                self.symbol(LONGEST_LENGTH_SYMBOL);
            } else {
                let (symbol, extra, extra_bits) = split(part - SHORTEST_COPY, 2);
                self.symbol(FIRST_LENGTH_SYMBOL + symbol);
                self.put(extra, extra_bits);
            }
            self.put(distance_code, 5 + extra_bits);
            length -= part;
        }
    }

    /// Ends the block, and begins the empty one whose last four bytes the reader adds (RFC 7692, section 7.2.1).
    pub fn end_message(mut self) {
        self.symbol(END_OF_BLOCK);
        self.put(0, 3);
        let bytes = self.waiting_bits.div_ceil(8) as usize;
        self.out.extend_from_slice(&self.waiting.to_le_bytes()[..bytes]);
    }

    #[inline(always)]
    fn symbol(&mut self, symbol: usize) {
        let (code, bits) = CODES[symbol];
        self.put(code.into(), bits.into());
    }

    #[inline(always)]
    fn put(&mut self, value: u32, bits: u32) {
        self.waiting |= u64::from(value) << self.waiting_bits;
        self.waiting_bits += bits;
        if self.waiting_bits >= 32 {
            self.out.extend_from_slice(&(self.waiting as u32).to_le_bytes());
            (self.waiting, self.waiting_bits) = (self.waiting >> 32, self.waiting_bits - 32);
        }
    }
}

/// A number's symbol, its extra bits, and their count. The symbol gives the highest set bit and `precision` more.
#[inline(always)]
fn split(number: usize, precision: u32) -> (usize, u32, u32) {
    let extra_bits = (number | 1 << precision).ilog2() - precision;
    let symbol = ((extra_bits as usize) << precision) + (number >> extra_bits);
    (symbol, number as u32 & ((1 << extra_bits) - 1), extra_bits)
}
