//! `tickpit run`: matches with no server, on the lockstep clock, on every core.

mod play;
mod report;

use std::{
    io::{self, Write},
    num::NonZeroU32,
    path::PathBuf,
};

use indicatif::{ProgressBar, ProgressStyle};
use play::Plan;
use rayon::prelude::*;
use report::Tally;
use tickpit_protocol::BotKind;

use crate::{catalog, failure::Outcome};

/// Results are printed in order, a batch at a time, so that a long run holds few of them.
const BATCH_MATCHES_PER_THREAD: usize = 16;

#[derive(clap::Args)]
pub struct Args {
    /// An arena file, or the name of a bundled arena.
    arena: PathBuf,
    /// The first match's seed; match i uses seed + i [default: the arena's, else random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many matches to play. The seats rotate from one to the next.
    #[arg(long, value_name = "N", default_value = "1")]
    matches: NonZeroU32,
    /// Seats a house bot; give it once for each. Empty seats get `fillWithBots`, else hunter.
    #[arg(long = "bot", value_name = "KIND")]
    bots: Vec<BotKind>,
    /// Prints each match's result as one line of JSON.
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Outcome {
    let plan = Plan::new(&catalog::find(&args.arena)?.arena, args)?;
    let matches: Vec<u32> = (0..args.matches.get()).collect();
    let progress = progress_bar(matches.len());
    let mut tally = Tally::new(&plan);
    let out = &mut io::stdout();
    for batch in matches.chunks(BATCH_MATCHES_PER_THREAD * rayon::current_num_threads()) {
        let played = batch.par_iter().map(|&index| plan.play(index)).inspect(|_| progress.inc(1));
        for played in played.collect::<Outcome<Vec<_>>>()? {
            if args.json {
                let line = serde_json::to_string(&played.result).map_err(io::Error::from)?;
                progress.suspend(|| writeln!(out, "{line}"))?;
            }
            tally.add(played);
        }
    }
    progress.finish_and_clear();
    if !args.json {
        tally.write(out)?;
    }
    Ok(())
}

/// Drawn on stderr, and only when that is a terminal.
fn progress_bar(matches: usize) -> ProgressBar {
    if matches == 1 {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} matches, {eta} left");
    ProgressBar::new(matches as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
