//! Frames and the spectator's view as JSON, several times faster than by serde and the same to the byte.
//!
//! Serde looks at every key for characters to escape, and searches for the shortest digits of every
//! number. Here a key is copied whole, and a frame's numbers are known to have three decimals.

mod objects;
mod patch;

use std::{borrow::Cow, sync::Arc};

pub use objects::FRAME_END;
pub use patch::Patch;
pub(crate) use patch::patch_by_serde;
use serde::Serialize;

use crate::Few;

pub trait Encode {
    fn encode(&self, out: &mut Vec<u8>);

    /// Whether an object leaves it out, key and all.
    fn is_absent(&self) -> bool {
        false
    }
}

/// Encodes with serde, for values that are too rare to need an encoder of their own.
#[cold]
pub(crate) fn by_serde(value: &(impl Serialize + ?Sized), out: &mut Vec<u8>) {
    serde_json::to_writer(out, value).expect("wire types have only text keys");
}

impl Encode for f64 {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        if self.to_bits() == 0 { out.extend_from_slice(b"0.0") } else { write_number(*self, out) }
    }
}

/// A number with three decimals is put together in one word, after its thousands if it has any. No other branch
/// depends on its digits.
fn write_number(number: f64, out: &mut Vec<u8>) {
    let size = number.abs();
    let thousandths = (size * 1000.0 + 0.5) as u32;
    if thousandths == u32::MAX || f64::from(thousandths) / 1000.0 != size {
        return by_serde(&number, out);
    }
    let (mut whole, part) = (thousandths / 1000, thousandths % 1000);
    let mut leading = usize::from(whole < 100) + usize::from(whole < 10);
    let mut sign = usize::from(number.is_sign_negative());
    if whole >= 1000 {
        out.extend_from_slice(&b"-"[..sign]);
        (whole / 1000).encode(out);
        (whole, leading, sign) = (whole % 1000, 0, 0);
    }
    let digits = |of: u32| u64::from(DIGITS[of as usize]);
    let padded = u64::from_le_bytes(*b"000.000\0") | digits(whole) | digits(part) << 32;
    let trailing = (digits(part) as u32 | 1).leading_zeros() as usize / 8 - 1;
    let bare = padded >> (8 * leading);
    let end = out.len() + sign + 7 - leading - trailing;
    out.extend_from_slice(&(bare << (8 * sign) | (u64::from(b'-') * sign as u64)).to_le_bytes());
    out.truncate(end);
}

/// The three digits of each number under 1,000, with the first in the lowest byte.
static DIGITS: [u32; 1000] = {
    let (mut table, mut number) = ([0; 1000], 0);
    while number < 1000 {
        table[number as usize] = (number / 100) | (number / 10 % 10) << 8 | (number % 10) << 16;
        number += 1;
    }
    table
};

impl Encode for u64 {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        let digit = |place: u64| b'0' + (self / place % 10) as u8;
        match self {
            0..10 => out.push(digit(1)),
            10..100 => out.extend_from_slice(&[digit(10), digit(1)]),
            _ => out.extend_from_slice(itoa::Buffer::new().format(*self).as_bytes()),
        }
    }
}

impl Encode for u32 {
    fn encode(&self, out: &mut Vec<u8>) {
        u64::from(*self).encode(out);
    }
}

impl Encode for i32 {
    fn encode(&self, out: &mut Vec<u8>) {
        if *self < 0 {
            out.push(b'-');
        }
        self.unsigned_abs().encode(out);
    }
}

impl Encode for bool {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        if *self { out.extend_from_slice(b"true") } else { out.extend_from_slice(b"false") }
    }
}

impl Encode for str {
    fn encode(&self, out: &mut Vec<u8>) {
        let is_escaped = |byte: u8| (byte < b' ') | (byte == b'"') | (byte == b'\\');
        if self.bytes().fold(false, |any, byte| any | is_escaped(byte)) {
            return by_serde(self, out);
        }
        out.push(b'"');
        out.extend_from_slice(self.as_bytes());
        out.push(b'"');
    }
}

impl Encode for String {
    fn encode(&self, out: &mut Vec<u8>) {
        self.as_str().encode(out);
    }
}

impl Encode for Arc<str> {
    fn encode(&self, out: &mut Vec<u8>) {
        str::encode(self, out);
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Some(value) => value.encode(out),
            None => out.extend_from_slice(b"null"),
        }
    }

    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

impl<T: Encode + ?Sized> Encode for &T {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        T::encode(self, out);
    }
}

impl<T: Encode + Clone> Encode for Cow<'_, T> {
    fn encode(&self, out: &mut Vec<u8>) {
        T::encode(self, out);
    }
}

impl<T: Encode> Encode for Vec<T> {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        self[..].encode(out);
    }
}

impl<T: Encode> Encode for Few<T> {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        self[..].encode(out);
    }
}

impl<T: Encode> Encode for [T] {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        out.push(b'[');
        for (index, item) in self.iter().enumerate() {
            if index > 0 {
                out.push(b',');
            }
            item.encode(out);
        }
        out.push(b']');
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use tickpit_geometry::round3;

    fn assert_as_by_serde(value: &(impl Encode + Serialize)) {
        let mut text = Vec::new();
        value.encode(&mut text);
        assert_eq!(String::from_utf8(text).unwrap(), serde_json::to_string(value).unwrap());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_number_and_any_text_is_written_as_serde_writes_it(
            any in prop::num::f64::ANY,
            (digits, scale) in (-1.0..1.0, -4..13),
            whole: i32,
            text in "(.|[\\x00-\\x22\\\\])*",
        ) {
            let usual = digits * 10_f64.powi(scale);
            assert_as_by_serde(&vec![any, usual, round3(usual), usual.round(), -0.0]);
            assert_as_by_serde(&vec![whole, whole % 1000, whole % 20]);
            assert_as_by_serde(&text);
        }
    }
}
