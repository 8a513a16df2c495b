//! Any messages that the reader takes can be played, and give a frame and a journal that are sound.

#![no_main]

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use tickpit_arena::{Arena, Document};
use tickpit_journal::Recording;
use tickpit_protocol::{
    ClientMessage, Command, EndReason, Frame, FrameOptions, JoinRequest, input::Input,
};
use tickpit_session::{Channel, FrameRequest, Identity, Session};

const NOW: Duration = Duration::ZERO;

const ARENA: &str = r#"
    clock = "manual"
    spawns = [{ x = 1, y = 1 }, { x = 2, y = 2 }]
    objects = [{ id = "a", kind = "corpse", x = 2, y = 1 }, { id = "b", kind = "energy-cell", x = 3, y = 1 }]
    map.rows = ['######', '#...~#', '#..1_#', '######']
"#;

static SHARED: LazyLock<Arc<Arena>> = LazyLock::new(|| {
    Document::parse(ARENA.as_bytes(), None).and_then(|file| file.arena("fuzz")).unwrap().into()
});

libfuzzer_sys::fuzz_target!(|lines: &[u8]| {
    let messages = lines.split(|&byte| byte == b'\n').filter_map(|line| {
        let message = ClientMessage::read(line).ok()?;
        assert_eq!(ClientMessage::from_text(line).as_ref(), Ok(&message), "the short cut is wrong");
        Some(message)
    });
    let messages: Vec<_> = messages.take(8).collect();
    if messages.is_empty() {
        return;
    }
    let identity = Identity::new("fuzz", 1);
    let mut session = Session::recorded(Arc::clone(&SHARED), identity, NOW);
    let [player, _] = ["ada", "bob"].map(|gaii| {
        session.join(&JoinRequest { gaii: gaii.into(), ..Default::default() }, NOW).unwrap().number
    });
    session.start(NOW).unwrap();
    let options = FrameOptions { action_debug: true, ..Default::default() };
    for message in messages {
        let ClientMessage::Command { actions, request_id, turn, debug } = message else { continue };
        _ = session.submit(player, Command { actions, request_id, turn, debug }, NOW);
        session.step(2);
        let mut frame = Vec::new();
        session
            .write_frame(player, &FrameRequest { channel: Channel::Stream, options }, &mut frame)
            .unwrap();
        serde_json::from_slice::<Frame>(&frame).expect("every number in it is finite");
    }
    assert!(session.result().is_none_or(|result| result.reason != EndReason::Aborted));
    session.take_journal(|journal| {
        tickpit_journal::verify(Recording::open(std::io::Cursor::new(journal)).unwrap())
            .expect("it verifies");
    });
});
