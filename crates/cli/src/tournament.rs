//! `tickpit tournament`: programs and house bots ranked, with no server.

use std::{
    io::{self, Write},
    num::{NonZeroU8, NonZeroU16, NonZeroUsize},
    path::PathBuf,
    sync::Arc,
};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use parking_lot::Mutex;
use tickpit_arena::Arena;
use tickpit_contest::tournament::{
    COLUMNS, Format, Options, Progress, Results, Standing, Tournament, parse_entrants,
    seed_by_standings, stored_arena,
};
use tickpit_session::headless;
use tickpit_text::printable;

use crate::{
    catalog,
    failure::Outcome,
    programs::ProgramFlags,
    run::{print_note, progress_bar},
    table::write_table,
};

#[derive(clap::Args)]
pub struct Args {
    /// An arena file, or the name of a bundled arena.
    arena: PathBuf,
    /// A CSV with the columns `name`, `player` (a shell command, or bot:KIND) and, if you like, `folder`.
    #[arg(long, value_name = "FILE")]
    entrants: PathBuf,
    /// The folder for the results. Run again with the same one, it goes on where it stopped.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Who plays whom [default: the folder's, else round-robin]
    #[arg(long, value_parser = format())]
    format: Option<Format>,
    /// In each round, two entrants that meet play twice on its seed, with seats swapped [default: the
    /// folder's, else 1, or in a Swiss enough to find a winner]
    #[arg(long, value_name = "N")]
    rounds: Option<NonZeroU16>,
    /// The games in each series of a knockout, up to 255 [default: the folder's, else 3]
    #[arg(long, value_name = "N")]
    best_of: Option<NonZeroU8>,
    /// Seeds a Swiss or a knockout by an earlier standings.csv, and not by the order of the list.
    #[arg(long, value_name = "FILE")]
    seeding: Option<PathBuf>,
    /// What the rounds' seeds are made from. Whoever can guess it knows them all [default: the folder's,
    /// else the arena's, else random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Plays every match with a forfeit again, such as after installing a package that was missing.
    #[arg(long)]
    retry_forfeits: bool,
    /// Matches at one time [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroU8>,
    #[command(flatten)]
    programs: ProgramFlags,
}

fn format() -> impl TypedValueParser<Value = Format> {
    let named =
        |name: String| Format::ALL.into_iter().find(|it| it.name() == name).unwrap_or_default();
    PossibleValuesParser::new(Format::ALL.map(Format::name)).map(named)
}

pub fn run(args: &Args) -> Outcome {
    let arena = arena_for(args)?;
    let csv = catalog::read_bounded(&args.entrants, "the list of entrants")?;
    let mut entrants = parse_entrants(&args.entrants, &csv)?;
    if let Some(file) = &args.seeding {
        for name in
            seed_by_standings(&mut entrants, file, &catalog::read_bounded(file, "the standings")?)?
        {
            print_note(&format!(
                "{} is not in {}, so it is seeded last",
                printable(&name),
                file.display()
            ));
        }
    }
    let cores = args.jobs.map(NonZeroUsize::from).or(std::thread::available_parallelism().ok());
    let options = Options {
        folder: &args.out,
        format: args.format,
        rounds: args.rounds,
        best_of: args.best_of,
        seed: args.seed,
        programs: args.programs.options(true, &[&args.arena, &args.entrants])?,
        retries_forfeits: args.retry_forfeits,
        cores: cores.unwrap_or(NonZeroUsize::MIN),
    };
    let (tournament, stored) = Tournament::open(&arena, entrants, &options)?;
    for name in tournament.changed(&stored) {
        print_note(&format!(
            "the files of {} have changed, so it plays its matches again",
            printable(name)
        ));
    }

    let progress = progress_bar(0);
    // Until the first match that must be played. A later round's depend on how that goes.
    let stored_so_far = Mutex::new(Some(0));
    let tell_of_stored = |more: usize, to_play: usize, is_last: bool| {
        let mut so_far = stored_so_far.lock();
        so_far.iter_mut().for_each(|count| *count += more);
        if let Some(count @ 1..) = so_far.take_if(|_| to_play > 0 || is_last) {
            let (known, folder) = (count + to_play, args.out.display());
            progress.suspend(|| eprintln!("{count} of {known} matches are in {folder} already"));
        }
    };
    let results = tournament.play(stored, &|event| match event {
        Progress::Scheduled { stored, to_play } => {
            tell_of_stored(stored, to_play, false);
            progress.inc_length(to_play as u64);
        }
        Progress::Played => progress.inc(1),
    });
    progress.finish_and_clear();
    let results = results?;
    tell_of_stored(0, 0, true);
    Ok(write_results(&mut io::stdout().lock(), &results, args)?)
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

fn write_results(out: &mut impl Write, results: &Results<'_>, args: &Args) -> io::Result<()> {
    writeln!(out, "{}\n", printable(results.title))?;
    let mut rows = vec![COLUMNS.map(str::to_uppercase).into()];
    rows.extend(results.standings.iter().map(Standing::cells));
    write_table(out, &rows)?;
    results.notes.iter().try_for_each(|note| writeln!(out, "\n{note}"))?;
    for standing in &results.standings {
        if let Some(reason) = &standing.first_forfeit {
            let (name, count) = (&standing.entrant.name, standing.forfeits);
            let line = format!("{name} forfeited {count} of its matches. In the first, {reason}");
            writeln!(out, "\n{}", printable(&line))?;
        }
    }
    if results.standings.iter().any(|standing| standing.forfeits > 0) {
        writeln!(
            out,
            "\nIf you fix a cause outside an entrant's files, run again with --retry-forfeits."
        )?;
    }
    let (page, folder) = (results.page.display(), args.out.display());
    writeln!(out, "\nThe page is {page}. To watch its matches: tickpit replay view {folder}")
}
