//! `tickpit arenas`

use std::io::{self, Write};

use serde_json::json;
use tickpit_protocol::BotKind;

use crate::{
    catalog,
    failure::Outcome,
    table::{row, write_table},
};

#[derive(clap::Args)]
pub struct Args {
    /// Prints one JSON object.
    #[arg(long)]
    json: bool,
}

pub fn list(args: &Args) -> Outcome {
    let arenas: Vec<_> = catalog::bundled()?.arenas().map(|arena| arena.summary()).collect();
    let out = &mut io::stdout().lock();
    if args.json {
        return Ok(writeln!(out, "{}", json!({"arenas": arenas, "bots": BotKind::ALL}))?);
    }
    for (title, scenario) in [("ARENA", false), ("SCENARIO", true)] {
        let mut listed: Vec<_> = arenas.iter().filter(|arena| arena.scenario == scenario).collect();
        // A scenario's description opens with its place in the course.
        listed.sort_by_key(|arena| if scenario { &arena.description } else { &arena.name });
        let mut rows = vec![row![title, "MODE", "SEATS", "ABOUT"]];
        rows.extend(
            listed
                .iter()
                .map(|arena| row![arena.name, arena.mode, arena.max_players, arena.description]),
        );
        write_table(out, &rows)?;
        writeln!(out)?;
    }
    let mut rows = vec![row!["BOT", "ABOUT"]];
    rows.extend(BotKind::ALL.iter().map(|&kind| row![kind, tickpit_bots::describe(kind)]));
    Ok(write_table(out, &rows)?)
}
