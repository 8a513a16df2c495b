//! `tickpit tournament`: a round robin of programs and house bots, with no server.

use std::{
    io::{self, Write},
    num::{NonZeroU8, NonZeroU16, NonZeroUsize},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use tickpit_arena::Arena;
use tickpit_contest::tournament::{
    COLUMNS, Options, Results, Setup, Standing, Tournament, parse_entrants, stored_arena,
};
use tickpit_session::headless;
use tickpit_text::printable;

use crate::{catalog, failure::Outcome, run::progress_bar, table::write_table, values::seconds};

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
    let arena = arena_for(args)?;
    let setup = Setup::new(&arena, Some(args.exec_timeout).filter(|it| !it.is_zero()))?;
    let csv = catalog::read_bounded(&args.entrants, "the list of entrants")?;
    let entrants = parse_entrants(&args.entrants, &csv)?;
    let options = Options { folder: &args.out, rounds: args.rounds, seed: args.seed };
    let tournament = Tournament::open(&arena, &entrants, &options)?;

    let (played, left) = (tournament.matches_played(), tournament.matches_left());
    if played > 0 {
        eprintln!("{played} of {} matches are in {} already", played + left, args.out.display());
    }
    let progress = progress_bar(left as u32);
    let cores = args.jobs.map(NonZeroUsize::from).or(std::thread::available_parallelism().ok());
    let results =
        tournament.play(&setup, cores.unwrap_or(NonZeroUsize::MIN), &|| progress.inc(1))?;
    progress.finish_and_clear();
    Ok(write_results(&mut io::stdout().lock(), &results)?)
}

/// A release may retune a bundled arena. A tournament that was begun in it keeps the one that it stored.
fn arena_for(args: &Args) -> Outcome<Arc<Arena>> {
    let named = catalog::find(&args.arena)?.arena;
    let is_bundled = catalog::bundled()?.get(&named.name).is_ok_and(|it| it.arena == named);
    let is_retuned = |stored: &Arena| {
        stored.name == named.name && stored.to_resolved() != headless::arena(&named).to_resolved()
    };
    let Some(stored) = stored_arena(&args.out).filter(|it| is_bundled && is_retuned(it)) else {
        return Ok(named);
    };
    let (folder, name) = (args.out.display(), &named.name);
    eprintln!("note: {folder} was begun in another version of `{name}`, and goes on in that one");
    Ok(Arc::new(stored))
}

fn write_results(out: &mut impl Write, results: &Results<'_>) -> io::Result<()> {
    writeln!(out, "{}\n", printable(&results.title))?;
    let mut rows = vec![COLUMNS.map(str::to_uppercase).into()];
    rows.extend(results.standings.iter().map(Standing::cells));
    write_table(out, &rows)?;
    for standing in &results.standings {
        if let Some(reason) = &standing.first_forfeit {
            let (name, count) = (&standing.entrant.name, standing.forfeits);
            let line = format!("{name} forfeited {count} of its matches. In the first, {reason}");
            writeln!(out, "\n{}", printable(&line))?;
        }
    }
    writeln!(out, "\nThe cross-table is {}", results.page.display())
}
