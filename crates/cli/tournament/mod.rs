//! `tickpit tournament`: a round robin of programs and house bots, with no server.

mod bout;
mod entrants;
mod folder;
mod page;
mod queue;
mod standings;

use std::{
    io::{self, Write},
    num::{NonZeroU8, NonZeroU16, NonZeroUsize},
    path::PathBuf,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use bout::{Bout, Record, Venue};
use entrants::Competitor;
use folder::Folder;
use tickpit_text::{counted, printable};

use crate::{catalog, failure::Outcome, run::progress_bar, values::seconds};

#[derive(clap::Args)]
#[command(
    after_help = "Entrants run unsandboxed, with all of your rights. Wrap any that you do not trust."
)]
pub struct Args {
    /// An arena file, or the name of a bundled arena.
    arena: PathBuf,
    /// A CSV with the columns `name` and `player`: a shell command, or bot:KIND.
    #[arg(long, value_name = "FILE")]
    entrants: PathBuf,
    /// In each round, every pair plays twice on that round's seed, with seats swapped.
    #[arg(long, value_name = "N", default_value = "1")]
    rounds: NonZeroU16,
    /// The folder for the results. Run again with the same one, it goes on where it stopped.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The first round's seed [default: the folder's, else the arena's, else random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long a program may take over one answer; 0 waits for ever.
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    exec_timeout: Duration,
    /// Matches at one time [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroU8>,
}

pub fn run(args: &Args) -> Outcome {
    let arena = catalog::find(&args.arena)?.arena;
    let venue = Venue::new(&arena, Some(args.exec_timeout).filter(|it| !it.is_zero()))?;
    let field = entrants::read(&args.entrants)?;
    let (folder, earlier) = Folder::open(&args.out, &arena, args.seed, &field)?;
    let bouts = bout::round_robin(field.len(), args.rounds.get(), folder.seed)?;

    let (mut records, to_play) = bout::sort_out(bouts, earlier, &field);
    if !records.is_empty() {
        eprintln!(
            "{} of {} matches are in {} already",
            records.len(),
            records.len() + to_play.len(),
            args.out.display()
        );
    }
    let progress = progress_bar(to_play.len() as u32);
    let cores = args.jobs.map(NonZeroUsize::from).or(std::thread::available_parallelism().ok());
    let played = Mutex::new(Vec::new());
    queue::work_through(to_play, cores.map_or(1, NonZeroUsize::get), |bout| {
        let outcome = venue.play(bout, &field)?;
        let record = folder.keep(bout, &field, &outcome)?;
        played.lock().unwrap_or_else(PoisonError::into_inner).push((bout, record));
        progress.inc(1);
        Ok(outcome.fell_silent)
    })?;
    progress.finish_and_clear();

    records.extend(played.into_inner().unwrap_or_else(PoisonError::into_inner));
    records.sort_by_key(|(bout, _)| *bout);
    report(args, &arena.name, &folder, &field, &records)
}

fn report(
    args: &Args,
    arena: &str,
    folder: &Folder,
    field: &[Competitor],
    records: &[(Bout, Record)],
) -> Outcome {
    let standings = standings::of(field, records);
    let title = format!(
        "{arena}: {}, {}, from seed {}",
        counted(field.len(), "entrant"),
        counted(args.rounds.get().into(), "round"),
        folder.seed
    );
    folder.publish(&standings::csv(&standings)?, &page::of(&title, &standings, records))?;

    let out = &mut io::stdout().lock();
    writeln!(out, "{}\n", printable(&title))?;
    standings::write_text(out, &standings)?;
    for standing in &standings {
        if let Some(reason) = &standing.first_forfeit {
            let (name, count) = (&standing.competitor.name, standing.forfeits);
            writeln!(
                out,
                "\n{}",
                printable(&format!(
                    "{name} forfeited {count} of its matches. In the first, {reason}"
                ))
            )?;
        }
    }
    Ok(writeln!(out, "\nThe cross-table is {}", args.out.join(folder::PAGE).display())?)
}
