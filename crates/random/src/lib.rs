//! Tokens, ids and seeds, all from the operating system's generator.
//!
//! Every function panics if the operating system has no randomness to give, because no safe token
//! can be made then.

fn bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    bytes
}

/// `N` random bytes, as `2 * N` hexadecimal digits.
pub fn random_hex<const N: usize>() -> String {
    hex::encode(bytes::<N>())
}

pub fn new_token() -> String {
    random_hex::<24>()
}

/// A seed under 2^53, so that it survives a JSON reader whose numbers are all floats.
pub fn new_seed() -> u64 {
    u64::from_le_bytes(bytes()) >> 11
}

/// A seed from which others are hashed. It has all 64 bits, so that trying every one is out of reach.
pub fn new_secret_seed() -> u64 {
    u64::from_le_bytes(bytes())
}
