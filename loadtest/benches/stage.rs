//! How fast a stage catches up with a match, compared with real time.

use std::{
    hint::black_box,
    sync::Arc,
    time::{Duration, Instant},
};

use tickpit_feel::{Files, Look, Query, Stage};
use tickpit_journal::Recording;
use tickpit_loadtest::Cores;
use tickpit_protocol::seconds;

use crate::{
    Outcome,
    scene::Scene,
    targets::{Bound, Row},
};

/// A minute of play.
const STEPS: usize = 1200;
const SCENES: u64 = 4;

/// The best round counts, since noise only adds time.
const ROUNDS: usize = 3;

pub fn catch_up(_: &Cores) -> Outcome<Vec<Row>> {
    let own = ("look.toml".into(), include_bytes!("../../arenas/looks/default.toml").into());
    let look = Arc::new(Look::new(
        "default",
        tickpit_mech::files().into_iter().chain([own]).collect::<Files>(),
    )?);
    let scenes =
        (1..=SCENES).map(|seed| Scene::record(8, 64, STEPS, seed)).collect::<Outcome<Vec<_>>>()?;
    let (mut best, mut played) = (Duration::MAX, 0.0);
    for _ in 0..ROUNDS {
        let (began, mut ticks) = (Instant::now(), 0);
        for scene in &scenes {
            let recording = Recording::open_journal(&scene.journal[..])?;
            let mut stage = Stage::new(recording, Arc::clone(&look), "player-1")?;
            stage.advance_to(u64::MAX)?;
            ticks += black_box(stage.feel(&Query::default())).body.frame;
        }
        (best, played) = (best.min(began.elapsed()), seconds(ticks));
    }
    Ok(vec![Row {
        measure: "Speed of a stage that catches up with 8 units",
        measured: format!("{played:.0} s of play in {:.2} s", best.as_secs_f64()),
        figure: played / best.as_secs_f64(),
        unit: " x",
        required: Bound::AtLeast(100.0),
    }])
}
