//! Compares the product with its baselines, measured in one run: `cargo bench --bench targets`.
//!
//! Add `-- WORD...` to run only some of `sockets`, `compact`, `replay`, `tiles`, `headless`,
//! `stage`, `seek`, `sandbox`, `matches`, `neighbours`, `league` and `database`. The last needs PostgreSQL installed.

mod bare_rapier;
mod database;
mod floor;
mod headless;
mod league;
mod many_matches;
mod neighbours;
mod nodes;
#[path = "../../tests/postgres.rs"]
mod postgres;
mod replay;
mod sandbox;
mod scene;
mod seek;
mod sizing;
mod sockets;
mod stage;
mod targets;

use std::process::ExitCode;

use targets::Row;

/// This is the product's allocator, so that the baselines use it too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;
type Group = (&'static str, fn(&tickpit_loadtest::Cores) -> Outcome<Vec<Row>>);

const GROUPS: [Group; 12] = [
    ("sockets", sockets::standard_load),
    ("compact", sockets::compact),
    ("replay", replay::beside_a_run),
    ("tiles", sockets::all_tiles),
    ("headless", headless::steps),
    ("stage", stage::catch_up),
    ("seek", seek::backwards),
    ("sandbox", sandbox::overhead),
    ("matches", many_matches::memory),
    ("neighbours", neighbours::worst_client),
    ("league", league::at_scale),
    ("database", database::beside_embedded),
];

fn main() -> Outcome<ExitCode> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    // The floor needs a process of its own, and is started as the product is.
    if words.first().is_some_and(|word| word == "serve") {
        return floor::serve().map(|()| ExitCode::SUCCESS);
    }
    let names = GROUPS.map(|(name, _)| name);
    if let Some(word) = words.iter().find(|word| !names.contains(&word.as_str())) {
        return Err(tickpit_text::unknown("benchmark", word, names.into_iter()).into());
    }
    let (cores, mut rows) = (tickpit_loadtest::Cores::split(1), Vec::new());
    for (name, measure) in GROUPS {
        if words.is_empty() || words.iter().any(|word| word == name) {
            eprintln!("measuring {name}");
            rows.extend(measure(&cores)?);
        }
    }
    targets::print(&rows);
    Ok(if rows.iter().all(Row::holds) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
