//! Steps with every unit's observation, its mail and its new tiles, and no JSON.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use tickpit_loadtest::Cores;
use tickpit_protocol::FrameOptions;
use tickpit_sim::TileCursor;

use crate::{
    Outcome,
    bare_rapier::BareRapier,
    scene::Scene,
    targets::{Bound, Row},
};

/// Half a minute of play.
const STEPS: usize = 600;
const SMALL_SCENES: u64 = 8;

/// The three cases are timed in turn this many times. The best time of each counts, since noise
/// only adds time.
const ROUNDS: usize = 5;

pub fn steps(_: &Cores) -> Outcome<Vec<Row>> {
    let small = (1..=SMALL_SCENES).map(|seed| Scene::record(8, 64, STEPS, seed));
    let (small, large) = (small.collect::<Outcome<Vec<_>>>()?, Scene::record(512, 512, STEPS, 1)?);
    let bare: Vec<_> = small.iter().map(BareRapier::new).collect();
    let mut best = [Duration::MAX; 3];
    for _ in 0..ROUNDS {
        let times = [
            bare.iter().map(BareRapier::time).sum::<Duration>() / SMALL_SCENES as u32,
            small.iter().map(time).sum::<Duration>() / SMALL_SCENES as u32,
            time(&large),
        ];
        best = std::array::from_fn(|index| best[index].min(times[index]));
    }
    let [bare, small, large] = best.map(|time| time.as_secs_f64() * 1e6 / STEPS as f64);
    Ok(vec![
        Row {
            measure: "Headless step with 8 units and their observations",
            measured: format!("{small:.1} µs; three bare rapier ticks take {bare:.1} µs"),
            figure: small / bare,
            unit: " x",
            required: Bound::AtMost(4.0),
        },
        Row {
            measure: "Headless cost per unit, with 512 units on 512 x 512 tiles",
            measured: format!("{:.1} µs; with 8 on 64 x 64, {:.1} µs", large / 512.0, small / 8.0),
            figure: (large / 512.0) / (small / 8.0),
            unit: " x",
            required: Bound::AtMost(3.0),
        },
    ])
}

fn time(scene: &Scene) -> Duration {
    let mut world = scene.world();
    let mut cursors = vec![TileCursor::default(); world.unit_count()];
    let began = Instant::now();
    for inputs in &scene.steps {
        world.step(inputs);
        world.news(|unit, notice| _ = black_box((unit, notice)));
        for (unit, cursor) in cursors.iter_mut().enumerate() {
            black_box(&world.select(unit, FrameOptions::default()));
            black_box(world.tiles_since(unit, std::mem::replace(cursor, world.tile_cursor(unit))));
        }
    }
    began.elapsed()
}
