//! What a replay adds to a match with no server.

use std::{
    process::Stdio,
    time::{Duration, Instant},
};

use tempfile::TempDir;
use tickpit_loadtest::Cores;

use crate::{
    Outcome,
    sockets::product,
    targets::{Bound, Row},
};

const MATCHES: u32 = 8;

/// The two cases are timed in turn this many times. The best time of each counts, since noise only adds time.
const ROUNDS: usize = 5;

pub fn beside_a_run(cores: &Cores) -> Outcome<Vec<Row>> {
    let (folder, mut best) = (TempDir::new()?, [Duration::MAX; 2]);
    for _ in 0..ROUNDS {
        for (best, flags) in best.iter_mut().zip([&[][..], &["--replay", "match.replay"]]) {
            let mut run = product();
            run.args(["run", "loadtest", "--seed=1", &format!("--matches={MATCHES}")]).args(flags);
            let began = Instant::now();
            if !cores
                .on_server_cores(|| run.current_dir(&folder).stdout(Stdio::null()).status())?
                .success()
            {
                return Err("`tickpit run loadtest` failed".into());
            }
            *best = began.elapsed().min(*best);
        }
    }
    let [bare, with_replay] = best.map(|time| 1000.0 * (time / MATCHES).as_secs_f64());
    Ok(vec![Row {
        measure: "`run loadtest --replay`",
        measured: format!("{with_replay:.0} ms for a match; with no replay, {bare:.0} ms"),
        figure: with_replay / bare,
        unit: " x",
        required: Bound::AtMost(2.5),
    }])
}
