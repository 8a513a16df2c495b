//! No file makes `replay verify` or `replay fork` panic.
//!
//! An input is tried as a file, and then as the text inside a replay with a sound checksum, which is
//! how a forger would get past the first check.

#![no_main]

use std::io::Cursor;

use tickpit_journal::{Recording, verify};
use tickpit_session::Session;
use xxhash_rust::xxh3::xxh3_64;

const FIRST_FRAME: &[u8] = b"\x50\x2a\x4d\x18\x08\0\0\0TICKPITR";
const LAST_FRAME: &[u8] = b"\x5f\x2a\x4d\x18\x08\0\0\0";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut forged = [FIRST_FRAME, &zstd::bulk::compress(input, -5).unwrap(), LAST_FRAME].concat();
    forged.extend(xxh3_64(&forged).to_le_bytes());
    for file in [input, &forged] {
        let open = || Recording::open(Cursor::new(file));
        _ = open().and_then(verify);
        if let Ok(mut fork) =
            open().and_then(|recording| Session::fork(recording, 3, "fork".into(), false))
        {
            _ = fork.start(std::time::Duration::ZERO);
            fork.step(1);
        }
    }
});
