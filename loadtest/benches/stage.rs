//! How fast a stage catches up with a match, compared with real time.

use std::{
    hint::black_box,
    sync::Arc,
    time::{Duration, Instant},
};

use tickpit_feel::{Looks, Query, Stage};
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
    let scenes =
        (1..=SCENES).map(|seed| Scene::record(8, 64, STEPS, seed)).collect::<Outcome<Vec<_>>>()?;
    let plain = ("default", "Speed of a stage that catches up with 8 units", 100.0);
    let scripted = ("scripted", "The same, with the example script on each unit", 30.0);
    [plain, scripted].into_iter().map(|look| row(&scenes, look)).collect()
}

fn row(scenes: &[Scene], (look, measure, least): (&str, &'static str, f64)) -> Outcome<Row> {
    let look = Looks::default().get(look)?;
    let (mut best, mut played) = (Duration::MAX, 0.0);
    for _ in 0..ROUNDS {
        let (began, mut ticks) = (Instant::now(), 0);
        for scene in scenes {
            let recording = Recording::open_journal(&scene.journal[..])?;
            let mut stage = Stage::new(recording, Arc::clone(&look), "player-1")?;
            stage.advance_to(u64::MAX)?;
            let feel = black_box(stage.feel(&Query::default())).body;
            // A script that has stopped costs nothing.
            if let Some(error) = feel.behavior_errors.first() {
                return Err(error.to_string().into());
            }
            ticks += feel.frame;
        }
        (best, played) = (best.min(began.elapsed()), seconds(ticks));
    }
    Ok(Row {
        measure,
        measured: format!("{played:.0} s of play in {:.2} s", best.as_secs_f64()),
        figure: played / best.as_secs_f64(),
        unit: " x",
        required: Bound::AtLeast(least),
    })
}
