//! What the sandbox adds to a match between two programs.

use std::{process::Stdio, time::Instant};

use tickpit_loadtest::Cores;

use crate::{
    Outcome,
    sockets::product,
    targets::{Bound, Row},
};

const MATCHES: u32 = 40;

/// The two cases are timed in turn this many times, and the best time of each counts.
const ROUNDS: usize = 10;

/// A whole duel is 240 turns of this.
const ARENA: &str = "timeLimitSeconds = 60\nmaxPlayers = 2\nmap.generate = {}";

/// `grep` reads the frames, since the shell's `read` makes a system call for each byte.
const PROGRAM: &str = r#"grep --line-buffered -o '"awaitingYou":true' |
    while read -r _; do echo '{"actions": [{"type": "wait"}]}'; done"#;

pub fn overhead(_: &Cores) -> Outcome<Vec<Row>> {
    let folder = tempfile::TempDir::new()?;
    std::fs::write(folder.path().join("arena.toml"), ARENA)?;
    for name in ["owl", "fox"] {
        std::fs::create_dir(folder.path().join(name))?;
        std::fs::write(folder.path().join(name).join("bot.sh"), PROGRAM)?;
    }
    let millis_per_match = |flag: &str| -> Outcome<f64> {
        let (mut run, began) = (product(), Instant::now());
        run.args(["run", "arena.toml", "--seed", "1", "--matches", &MATCHES.to_string(), flag]);
        run.args(["--exec", "sh owl/bot.sh", "--exec", "sh fox/bot.sh"]).current_dir(&folder);
        if !run.env("RAYON_NUM_THREADS", "1").stdout(Stdio::null()).status()?.success() {
            return Err(format!("a run with {flag} failed").into());
        }
        Ok(began.elapsed().as_secs_f64() * 1e3 / f64::from(MATCHES))
    };
    let (mut free, mut confined) = (f64::MAX, f64::MAX);
    for _ in 0..ROUNDS {
        free = free.min(millis_per_match("--no-sandbox")?);
        confined = confined.min(millis_per_match("--sandbox")?);
    }
    Ok(vec![Row {
        measure: "Time that the sandbox adds to a match of two programs",
        measured: format!("{confined:.1} ms; with no sandbox, {free:.1} ms"),
        figure: confined - free,
        unit: " ms",
        required: Bound::AtMost(20.0),
    }])
}
