//! `tickpit league standings`

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tickpit_client::Client;
use tickpit_contest::sheet::{self, Sheet, text_cell};
use tickpit_protocol::LeagueStanding;
use tickpit_text::{counted, printable};

use crate::{
    catalog::read_bounded,
    failure::{Failure, Outcome},
    table::write_table,
};

const COLUMNS: [&str; 12] = [
    "rank", "name", "version", "rating", "low", "high", "played", "wins", "draws", "losses",
    "forfeits", "note",
];

#[derive(clap::Args)]
pub struct Flags {
    /// The league's name.
    league: String,
    /// [default: the latest]
    #[arg(long, value_name = "N")]
    season: Option<u32>,
    /// Writes them to this CSV file. It replaces earlier standings, and nothing else.
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Prints them as JSON.
    #[arg(long, conflicts_with = "out")]
    json: bool,
}

pub async fn print(client: &Client, flags: &Flags) -> Outcome {
    let (table, stdout) = (client.standings(&flags.league, flags.season).await?, &mut io::stdout());
    if flags.json {
        return Ok(writeln!(stdout, "{}", serde_json::json!(table))?);
    }
    let as_text = if flags.out.is_some() { text_cell } else { printable };
    let mut rows = vec![Vec::from(COLUMNS.map(String::from))];
    rows.extend(table.standings.iter().map(|standing| cells(standing, as_text)));
    let (state, players) =
        (if table.frozen { "frozen" } else { "so far" }, counted(rows.len() - 1, "player"));
    let summary = format!("Season {} of {}, {state}: {players}", table.season, table.league);
    let Some(path) = &flags.out else {
        writeln!(stdout, "{summary}\n")?;
        return Ok(write_table(stdout, &rows)?);
    };
    if !may_replace(path) {
        let why = "holds something other than standings; give --out another file";
        return Err(Failure::input(format!("{} {why}", path.display())));
    }
    let write = || {
        let mut out =
            sheet::writer(fs::File::create(path)?, rows.iter().flatten().all(|it| it.is_ascii()))?;
        rows.iter().try_for_each(|row| out.write_record(row))?;
        out.flush()
    };
    write().map_err(|cause| {
        Failure::input(format!("cannot write {} ({cause}); check --out", path.display()))
    })?;
    Ok(writeln!(stdout, "{summary}, written to {}.", path.display())?)
}

/// A slip must not cost the only sheet of keys, or the class list.
fn may_replace(path: &Path) -> bool {
    let has_contents = path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    !has_contents
        || read_bounded(path, "standings")
            .is_ok_and(|bytes| Sheet::parse(path, &bytes, &["rank", "name", "rating"]).is_ok())
}

fn cells(row: &LeagueStanding, as_text: fn(&str) -> String) -> Vec<String> {
    let notes = [(row.anchor, "anchor"), (row.provisional, "provisional")];
    let mut cells = vec![row.rank.to_string(), as_text(&row.name), as_text(&row.version)];
    cells.extend([row.rating, row.low, row.high].map(|it| format!("{it:.0}")));
    cells.extend(
        [row.played, row.wins, row.draws, row.losses, row.forfeits].map(|it| it.to_string()),
    );
    cells.push(Vec::from_iter(notes.into_iter().filter(|it| it.0).map(|it| it.1)).join(" "));
    cells
}
