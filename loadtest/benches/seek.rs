//! How long a seek in a finished match takes, compared with simulating the match from its start.

use std::{hint::black_box, io::Cursor, sync::Arc, time::Instant};

use tickpit_arena::Arena;
use tickpit_journal::{Recording, write_replay};
use tickpit_loadtest::Cores;
use tickpit_protocol::{BotKind, FrameOptions, ticks};
use tickpit_session::{Identity, Rerun, RerunCursor, Session, headless::NOW};

use crate::{
    Outcome,
    scene::Scene,
    targets::{Bound, Row},
};

const SECONDS: f64 = 600.0;
const SEEKS: u64 = 50;

fn ten_minutes() -> Outcome<Arc<[u8]>> {
    let arena = Arena {
        time_limit_seconds: SECONDS,
        fill_with_bots: Some(BotKind::Rover),
        ..Arena::clone(&Scene::record(8, 64, 0, 1)?.arena)
    };
    let mut session = Session::recorded(Arc::new(arena), Identity::new("seek", 1), NOW);
    session.start(NOW)?;
    session.step(ticks(SECONDS) as u32);
    if session.tick() < ticks(SECONDS) {
        return Err("the match ended early".into());
    }
    let (mut journal, mut replay) = (Vec::new(), Vec::new());
    session.take_journal(|bytes| journal.extend_from_slice(bytes));
    write_replay(Recording::open_journal(&journal[..])?, &mut replay)?;
    Ok(replay.into())
}

pub fn backwards(_: &Cores) -> Outcome<Vec<Row>> {
    let (replay, began) = (ten_minutes()?, Instant::now());
    let open = move || Recording::open_own_replay(Cursor::new(Arc::clone(&replay)));
    let mut rerun = Rerun::new(Box::new(open))?;
    rerun.seek(u64::MAX)?;
    let (loading, mut slowest) = (began.elapsed().as_secs_f64(), 0.0_f64);
    // Going back is the hard way, and these ticks fall at all distances from a checkpoint.
    for tick in (0..SEEKS).rev().map(|seek| seek * ticks(SECONDS) / SEEKS) {
        let (began, cursor) = (Instant::now(), &mut RerunCursor::default());
        black_box(rerun.seek(tick)?.frame("player-1", FrameOptions::default(), cursor)?);
        slowest = slowest.max(began.elapsed().as_secs_f64());
    }
    Ok(vec![Row {
        measure: "Slowest seek to a frame in a 10-minute match of 8 units",
        measured: format!("{:.0} ms; loading the match, {:.0} ms", 1e3 * slowest, 1e3 * loading),
        figure: slowest / loading,
        unit: " x",
        required: Bound::AtMost(0.25),
    }])
}
