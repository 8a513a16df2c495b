//! Tokens, ids and seeds, all from the operating system's generator.

use std::sync::Arc;

use tickpit_session::Identity;

/// # Panics
///
/// If the operating system has no randomness to give: no safe token can be made then.
fn bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    bytes
}

pub fn new_token() -> String {
    hex::encode(bytes::<24>())
}

/// Under 2^53, so that it survives a JSON reader whose numbers are all floats.
pub fn new_seed() -> u64 {
    u64::from_le_bytes(bytes()) >> 11
}

pub(crate) fn new_arena_id() -> Arc<str> {
    hex::encode(bytes::<6>()).into()
}

pub(crate) fn new_identity() -> Identity {
    Identity { session_id: hex::encode(bytes::<12>()).into(), seed: new_seed() }
}
