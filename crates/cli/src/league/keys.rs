//! `tickpit league keys`: from a class list to a sheet of keys.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tickpit_client::{Client, ClientError};
use tickpit_contest::sheet::{self, Sheet, text_cell};
use tickpit_league::tidied;
use tickpit_protocol::League;
use tickpit_text::{counted, quote};

use crate::{
    catalog::read_bounded,
    failure::{Failure, Outcome},
};

const MAX_NAMES: usize = 10_000;

#[derive(clap::Args)]
pub struct NameColumn {
    /// The class list's column with the accounts' names, which are public.
    #[arg(long, value_name = "TITLE", default_value = "name")]
    column: String,
}

#[derive(clap::Args)]
pub struct Flags {
    /// A CSV file with a column `name`. Its other columns are copied to the sheet.
    list: PathBuf,
    /// The sheet to write. It must be new, since a key is shown only once.
    #[arg(long, value_name = "FILE", default_value = "keys.csv")]
    out: PathBuf,
    /// Adds a column with a command that checks the key in this league.
    #[arg(long, value_name = "NAME")]
    league: Option<String>,
    #[command(flatten)]
    column: NameColumn,
}

pub struct ClassList {
    sheet: Sheet,
    /// One for each of the sheet's rows.
    pub names: Vec<String>,
}

impl ClassList {
    pub fn read(path: &Path, NameColumn { column }: &NameColumn) -> Outcome<Self> {
        let sheet = Sheet::parse(path, &read_bounded(path, "a class list")?, &[column])?;
        let names =
            Vec::from_iter(sheet.rows.iter().map(|(_, row)| tidied(sheet.cell(row, column))));
        let (file, mut first_lines, mut problems) = (path.display(), BTreeMap::new(), Vec::new());
        for ((line, row), name) in sheet.rows.iter().zip(&names) {
            let first = *first_lines.entry(name.to_lowercase()).or_insert(line);
            let why = match sheet.check_width(row) {
                Err(why) => why,
                Ok(()) if name.is_empty() => {
                    format!("its `{column}` is empty; give one, or remove the row")
                }
                Ok(()) if first != line => {
                    format!("{} is on line {first} too; give each its own name", quote(name))
                }
                Ok(()) => continue,
            };
            problems.push(format!("{file}:{line}: {why}"));
        }
        if !(1..=MAX_NAMES).contains(&names.len()) {
            problems =
                vec![format!("{file}: a list takes 1 to {MAX_NAMES} names; give one on each row")];
        }
        if problems.is_empty() {
            Ok(Self { sheet, names })
        } else {
            Err(Failure::input(problems.join("\n")))
        }
    }
}

/// Each key is written as soon as it is made, so none is lost if this stops half-way.
pub async fn make(host: &Client, flags: &Flags) -> Outcome {
    let ClassList { sheet, names } = ClassList::read(&flags.list, &flags.column)?;
    let league = match &flags.league {
        Some(name) => Some(host.league(name).await?),
        None => None,
    };
    let existing = all_accounts(host).await?;
    let (old, new): (Vec<_>, Vec<_>) = sheet
        .rows
        .iter()
        .zip(&names)
        .partition(|(_, name)| existing.contains(&name.to_lowercase()));
    let (stdout, path) = (&mut io::stdout(), flags.out.display());
    if !old.is_empty() {
        writeln!(
            stdout,
            "Passed over {} that the server has already: {}.\nIf one is a different person, give them another name. `tickpit league new-key NAME` replaces a lost key.",
            counted(old.len(), "account"),
            Vec::from_iter(old.iter().map(|(_, name)| quote(name).to_string())).join(", ")
        )?;
    }
    if new.is_empty() {
        return Ok(());
    }
    let cannot_write = |cause: io::Error| Failure::work(format!("cannot write {path} ({cause})"));
    let is_ascii =
        sheet.rows.iter().flat_map(|(_, row)| row).chain(&sheet.header).all(str::is_ascii);
    let mut out = sheet::writer(create_private(&flags.out)?, is_ascii).map_err(cannot_write)?;
    let mut add_row = |row: &sheet::StringRecord, key: &str, command: Option<String>| {
        let cells = (0..sheet.header.len())
            .map(|column| text_cell(row.get(column).unwrap_or_default().trim()));
        out.write_record(cells.chain([key.into()]).chain(command))?;
        out.flush()
    };
    add_row(&sheet.header, "key", league.as_ref().map(|_| "command".into()))
        .map_err(cannot_write)?;
    let (mut made, mut problems) = (0, Vec::new());
    for ((line, row), name) in new {
        match host.create_account(name).await {
            Ok(account) => {
                let (url, key) = (host.url(), &account.key);
                let command = |League { name, .. }: &League| {
                    format!(
                        "tickpit bot hunter --url {url} --league {name} --challenge idle --key {key}"
                    )
                };
                add_row(row, key, league.as_ref().map(command)).map_err(cannot_write)?;
                made += 1;
            }
            Err(ClientError::Refused(error)) if error.field.is_some() => {
                problems.push(format!("{}:{line}: {}", flags.list.display(), error.message));
            }
            Err(error) => {
                problems.push(format!("stopped at {}: {error}", quote(name)));
                break;
            }
        }
    }
    if made == 0 {
        _ = fs::remove_file(&flags.out);
    } else {
        writeln!(
            stdout,
            "Wrote {} to {path}. Send each person only their own row.",
            counted(made, "key")
        )?;
        league.iter().for_each(warn_if_members_only);
    }
    if problems.is_empty() {
        return Ok(());
    }
    problems.push("mend that, and run this again with another --out for the rest".into());
    Err(Failure::input(problems.join("\n")))
}

pub fn warn_if_members_only(League { name, members_only, .. }: &League) {
    if *members_only {
        eprintln!(
            "Only members play in {name}. Add the new accounts to its list, and run `tickpit league update {name} --members FILE`."
        );
    }
}

/// In lower case.
async fn all_accounts(host: &Client) -> Outcome<BTreeSet<String>> {
    let (mut names, mut cursor) = (BTreeSet::new(), Some(String::new()));
    while let Some(after) = cursor {
        let page = host.accounts(&after).await?;
        names.extend(page.accounts.iter().map(|account| account.name.to_lowercase()));
        cursor = page.next_cursor;
    }
    Ok(names)
}

fn create_private(path: &Path) -> Outcome<fs::File> {
    tickpit_store::new_private_file(path).map_err(|cause| {
        Failure::input(format!("cannot make {} ({cause}); give --out a new file", path.display()))
    })
}
