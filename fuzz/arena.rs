//! Any arena that the reader takes can be played, recorded, and recovered.

#![no_main]

use std::time::Duration;

use tickpit_arena::Document;
use tickpit_session::{Identity, Session};

/// A larger arena takes so long that few inputs would be tried.
const MAX_TILES: i32 = 64 * 64;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let arena = match Document::parse(file, None).and_then(|document| document.arena("fuzz")) {
        Ok(arena) if arena.plan.size().element_product() <= MAX_TILES => arena,
        Ok(_) => return,
        Err(problems) => return assert!(!problems.to_string().is_empty()),
    };
    let identity = Identity::new("fuzz", 1);
    let mut session = Session::recorded(arena.into(), identity, Duration::ZERO);
    _ = session.join_bot(tickpit_protocol::BotKind::Operative, None, Duration::ZERO);
    _ = session.start(Duration::ZERO);
    session.step(2);
    session.take_journal(|journal| {
        let resumed = Session::recover(|| Ok(std::io::Cursor::new(journal)), None);
        assert!(resumed.expect("its own journal is read").damage.is_none());
    });
});
