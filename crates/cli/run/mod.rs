//! `tickpit run`: matches with no server, on the lockstep clock, on every core.

mod fork;
#[cfg(unix)]
mod groups;
mod guest;
mod junit;
mod plan;
mod play;
mod program;
mod replay_file;
mod report;
mod stderr;

use std::{
    io::{self, Write},
    num::NonZeroU32,
    path::{Path, PathBuf},
    time::Duration,
};

use clap::ArgMatches;
pub use guest::{Guest, Manners, NOW, play_out};
use indicatif::{ProgressBar, ProgressStyle};
use junit::JunitFile;
use plan::Plan;
pub use plan::{Entrant, headless};
pub use program::Program;
use rayon::prelude::*;
pub use replay_file::save_replay;
use report::Tally;
pub use report::write_match;
pub use stderr::Stderr;
use tickpit_protocol::BotKind;

use crate::{
    catalog,
    failure::Outcome,
    values::{seconds, share},
};

/// Results are printed in order, a batch at a time, so that a long run holds few of them.
const BATCH_MATCHES_PER_THREAD: u32 = 16;

#[derive(clap::Args)]
pub struct Args {
    /// An arena file, or the name of a bundled arena.
    arena: PathBuf,
    #[command(flatten)]
    play: PlayFlags,
}

#[derive(clap::Args)]
pub struct PlayFlags {
    /// Seats a house bot; give it once for each. Empty seats get `fillWithBots`, else hunter.
    #[arg(long = "bot", value_name = "KIND")]
    bots: Vec<BotKind>,
    /// Seats a program: a shell command that reads messages on stdin and writes commands on stdout.
    #[arg(long = "exec", value_name = "CMD")]
    programs: Vec<String>,
    /// Gives a scenario's other seats to its `solution`.
    #[arg(long)]
    solution: bool,
    /// The first match's seed; match i uses seed + i [default: the arena's, else random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many matches to play. The seats rotate from one to the next.
    #[arg(long, value_name = "N", default_value = "1")]
    matches: NonZeroU32,
    /// The share of matches, 0 to 1, that must pass [default: 1 for a scenario]. In any other
    /// arena, a pass is a win for the first player named.
    #[arg(long, value_name = "R", value_parser = share)]
    min_pass_rate: Option<f64>,
    /// How long a program may take over one answer; 0 waits for ever.
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    exec_timeout: Duration,
    /// Writes the match's replay. With several matches, each gets its number before the extension.
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Writes a JUnit report, with a test case for each match.
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Prints each match's result as one line of JSON.
    #[arg(long)]
    json: bool,
}

/// `flags` gives the order in which the players were named.
pub fn run(args: &Args, flags: &ArgMatches) -> Outcome {
    play_all(Plan::new(&catalog::find(&args.arena)?.arena, &args.play, flags)?, &args.play)
}

/// Plays on from a tick of a recording.
pub fn fork(
    file: &Path,
    tick: u64,
    seats: &[String],
    args: &PlayFlags,
    flags: &ArgMatches,
) -> Outcome {
    play_all(fork::plan(file, tick, seats, args, flags)?, args)
}

fn play_all(plan: Plan, args: &PlayFlags) -> Outcome {
    let mut junit = args.junit.as_deref().map(|path| JunitFile::create(path, &plan)).transpose()?;
    let count = args.matches.get();
    let progress = progress_bar(count);
    let mut tally = Tally::new(&plan);
    let out = &mut io::stdout();
    let batch = BATCH_MATCHES_PER_THREAD * rayon::current_num_threads() as u32;
    for first in (0..count).step_by(batch as usize) {
        let indexes = first..first.saturating_add(batch).min(count);
        let played = indexes
            .into_par_iter()
            .map(|index| play::play(&plan, index))
            .inspect(|_| progress.inc(1));
        for played in played.collect::<Outcome<Vec<_>>>()? {
            if args.json {
                let line = serde_json::to_string(&played.result).map_err(io::Error::from)?;
                progress.suspend(|| writeln!(out, "{line}"))?;
            }
            junit.iter_mut().for_each(|junit| junit.add(&played));
            tally.add(played);
        }
    }
    progress.finish_and_clear();
    junit.map(JunitFile::finish).transpose()?;
    if !args.json {
        tally.write(out)?;
    }
    tally.verdict()
}

/// Drawn on stderr, and only when that is a terminal.
pub fn progress_bar(matches: u32) -> ProgressBar {
    if matches <= 1 {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} matches, {eta} left");
    ProgressBar::new(matches.into())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
