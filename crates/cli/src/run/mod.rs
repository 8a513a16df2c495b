//! `tickpit run`: matches with no server, on the lockstep clock, on every core.

mod report;
mod suite;

use std::{
    io::{self, Write},
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use clap::ArgMatches;
use indicatif::{ProgressBar, ProgressStyle};
pub use report::{interval, write_match};
use tickpit_contest::run::{JunitFile, Options, Plan, Run};

use crate::{
    catalog,
    failure::Outcome,
    programs::{PlayerFlags, ProgramFlags},
    values::share,
};

#[derive(clap::Args)]
#[command(
    after_help = "Seats that you leave empty get the arena's `fillWithBots`, else hunter; in a scenario, \
    copies of the players named."
)]
pub struct Args {
    /// An arena file, or the name of a bundled arena. Several scenarios make a suite, with one score.
    #[arg(value_name = "ARENA", required_unless_present = "tiers")]
    arenas: Vec<PathBuf>,
    /// Plays the bundled scenarios of these tiers as a suite: 1, 2 or 3, such as `1` or `1,2,3`.
    #[arg(long = "tier", value_name = "N", value_delimiter = ',')]
    tiers: Vec<u8>,
    #[command(flatten)]
    play: PlayFlags,
}

#[derive(clap::Args)]
pub struct PlayFlags {
    #[command(flatten)]
    players: PlayerFlags,
    /// Gives each player all the seats of one team, with a copy of it in each.
    #[arg(long)]
    whole_team: bool,
    /// Gives a scenario's other seats to its `solution`.
    #[arg(long)]
    solution: bool,
    /// The first match's seed; match i uses seed + i [default: the arena's, else random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many matches to play [default: 1, or 10 of each task in a suite]. The seats rotate from one
    /// to the next.
    #[arg(long, value_name = "N")]
    matches: Option<NonZeroU32>,
    /// The share of matches, 0 to 1, that must pass [default: 1 for a scenario]. In any other
    /// arena, a pass is a win for the first player named.
    #[arg(long, value_name = "R", value_parser = share)]
    min_pass_rate: Option<f64>,
    /// Writes the match's replay. With several matches, each gets its number before the extension.
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Writes only the replays of the matches that the first player lost or failed.
    #[arg(long, requires = "replay")]
    losses_only: bool,
    /// Writes a JUnit report, with a test case for each match.
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Prints each match's result as one line of JSON, or a suite's score as one object.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    programs: ProgramFlags,
}

impl PlayFlags {
    /// `files` are those that the matches come from.
    fn options(
        &self,
        flags: &ArgMatches,
        files: &[&Path],
        usual_matches: NonZeroU32,
    ) -> Outcome<Options> {
        let secrets = [files, self.junit.as_deref().as_slice()].concat();
        Ok(Options {
            players: self.players.players(flags)?,
            fills_teams: self.whole_team,
            uses_solution: self.solution,
            seed: self.seed,
            matches: self.matches.unwrap_or(usual_matches),
            min_pass_rate: self.min_pass_rate,
            programs: self.programs.options(false, &secrets)?,
            replay: self.replay.clone(),
            keeps_only_losses: self.losses_only,
        })
    }

    fn junit_file(&self) -> Outcome<Option<JunitFile>> {
        Ok(self.junit.as_deref().map(JunitFile::create).transpose()?)
    }
}

pub fn run(args: &Args, flags: &ArgMatches) -> Outcome {
    let ([name], []) = (&args.arenas[..], &args.tiers[..]) else { return suite::run(args, flags) };
    let (arena, options) =
        (catalog::find(name)?.arena, args.play.options(flags, &[name], NonZeroU32::MIN)?);
    play_all(&Plan::new(&arena, &options, &print_note)?, &args.play)
}

/// Plays on from a tick of a recording.
pub fn fork(
    file: &Path,
    tick: u64,
    seats: &[String],
    args: &PlayFlags,
    flags: &ArgMatches,
) -> Outcome {
    let options = args.options(flags, &[file], NonZeroU32::MIN)?;
    play_all(&Plan::from_recording(file, tick, seats, &options, &print_note)?, args)
}

pub fn print_note(note: &str) {
    eprintln!("note: {note}");
}

fn play_all(plan: &Plan, args: &PlayFlags) -> Outcome {
    let (mut run, mut junit) = (Run::new(plan), args.junit_file()?);
    let (progress, out) = (progress_bar(plan.matches.into()), &mut io::stdout());
    while let Some(results) = run.play_batch(&mut junit, &|| progress.inc(1))? {
        for result in results.iter().filter(|_| args.json) {
            let line = serde_json::to_string(result).map_err(io::Error::from)?;
            progress.suspend(|| writeln!(out, "{line}"))?;
        }
    }
    progress.finish_and_clear();
    junit.map(JunitFile::finish).transpose()?;
    if !args.json {
        report::write_summary(out, &run.summary)?;
        report::write_kept_replays(out, args, std::slice::from_ref(&run.summary))?;
    }
    Ok(run.summary.verdict()?)
}

/// Drawn on stderr, and only when that is a terminal.
pub fn progress_bar(matches: u64) -> ProgressBar {
    if matches == 1 {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} matches, {eta} left");
    ProgressBar::new(matches).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
