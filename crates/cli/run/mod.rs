//! `tickpit run`: matches with no server, on the lockstep clock, on every core.

mod report;

use std::{
    io::{self, Write},
    num::NonZeroU32,
    path::{Path, PathBuf},
    time::Duration,
};

use clap::ArgMatches;
use indicatif::{ProgressBar, ProgressStyle};
pub use report::write_match;
use tickpit_contest::{
    Player,
    run::{Options, Plan, Run},
};
use tickpit_protocol::BotKind;

use crate::{
    catalog,
    failure::Outcome,
    values::{seconds, share},
};

#[derive(clap::Args)]
pub struct Args {
    /// An arena file, or the name of a bundled arena.
    arena: PathBuf,
    #[command(flatten)]
    play: PlayFlags,
}

#[derive(clap::Args)]
pub struct PlayFlags {
    /// Seats a house bot; give it once for each. Empty seats get `fillWithBots`, else hunter; in a
    /// scenario, copies of the players named.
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

impl PlayFlags {
    /// `flags` gives the order in which `--bot` and `--exec` were written.
    fn options(&self, flags: &ArgMatches) -> Options {
        let places = |id| flags.indices_of(id).into_iter().flatten();
        let bots = places("bots").zip(self.bots.iter().copied().map(Player::Bot));
        let programs = places("programs").zip(self.programs.iter().cloned().map(Player::Program));
        let mut players: Vec<_> = bots.chain(programs).collect();
        players.sort_by_key(|(place, _)| *place);
        Options {
            players: players.into_iter().map(|(_, player)| player).collect(),
            uses_solution: self.solution,
            seed: self.seed,
            matches: self.matches,
            min_pass_rate: self.min_pass_rate,
            answer_timeout: Some(self.exec_timeout).filter(|timeout| !timeout.is_zero()),
            replay: self.replay.clone(),
            junit: self.junit.clone(),
        }
    }
}

pub fn run(args: &Args, flags: &ArgMatches) -> Outcome {
    let arena = catalog::find(&args.arena)?.arena;
    play_all(&Plan::new(&arena, &args.play.options(flags), &print_note)?, args.play.json)
}

/// Plays on from a tick of a recording.
pub fn fork(
    file: &Path,
    tick: u64,
    seats: &[String],
    args: &PlayFlags,
    flags: &ArgMatches,
) -> Outcome {
    play_all(
        &Plan::from_recording(file, tick, seats, &args.options(flags), &print_note)?,
        args.json,
    )
}

fn print_note(note: &str) {
    eprintln!("note: {note}");
}

fn play_all(plan: &Plan, is_json: bool) -> Outcome {
    let mut run = Run::new(plan)?;
    let (progress, out) = (progress_bar(plan.matches), &mut io::stdout());
    while let Some(results) = run.play_batch(&|| progress.inc(1))? {
        for result in results.iter().filter(|_| is_json) {
            let line = serde_json::to_string(result).map_err(io::Error::from)?;
            progress.suspend(|| writeln!(out, "{line}"))?;
        }
    }
    progress.finish_and_clear();
    let summary = run.finish()?;
    if !is_json {
        report::write_summary(out, &summary)?;
    }
    Ok(summary.verdict()?)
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
