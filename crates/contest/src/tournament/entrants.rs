//! The list of entrants: a CSV, as a spreadsheet saves it.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use csv::{ReaderBuilder, StringRecord};
use tickpit_text::{check_printable, fold, quote};

use crate::{Error, MAX_NAME_CHARACTERS, Player, Result};

pub(super) const DELIMITERS: [u8; 4] = *b",;\t|";
const COLUMNS: [&str; 2] = ["name", "player"];
const FOLDER_COLUMN: &str = "folder";
/// Put after the text. If it does not come out as a row of its own, an open quote has swallowed it.
const LAST_ROW: &str = "end";

const MAX_ENTRANTS: usize = 1000;

/// Two of these, and a little more, make a replay's file name.
const MAX_SLUG_BYTES: usize = 60;

pub struct Entrant {
    pub name: String,
    pub player: Player,
    /// The `player` cell as it was written.
    pub player_text: String,
    /// The `folder` cell, if it has one.
    pub folder: Option<PathBuf>,
    /// The name in a form that is safe in a file name, and unique among the entrants.
    pub slug: String,
}

/// The rows after the header, each with its line.
struct Sheet {
    rows: Vec<(usize, StringRecord)>,
    /// Where `name` and `player` are.
    columns: [usize; 2],
    folder_column: Option<usize>,
    width: usize,
}

/// Parses a CSV file's bytes. `path` is only for the error messages.
pub fn parse_entrants(path: &Path, bytes: &[u8]) -> Result<Vec<Entrant>> {
    let file = path.display();
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(Error::input(format!("{file}: this is a workbook; save the sheet as CSV")));
    }
    let text = tickpit_text::decode(bytes).map_err(|why| Error::input(format!("{file}: {why}")))?;
    let text = format!("{text}\n{LAST_ROW}");
    let no_header =
        "no row has one column `name` and one `player`; begin with the line name,player";
    let sheet = DELIMITERS.into_iter().find_map(|delimiter| Sheet::find(&text, delimiter));
    let mut sheet = sheet.ok_or_else(|| Error::input(format!("{file}: {no_header}")))?;
    if let Some((line, _)) = sheet.rows.pop().filter(|(_, row)| row.iter().ne([LAST_ROW])) {
        return Err(Error::input(format!(
            "{file}:{line}: a double quote is never closed; close it"
        )));
    }

    let (mut entrants, mut problems) = (Vec::<Entrant>::new(), Vec::new());
    let mut slugs = BTreeSet::new();
    for (line, row) in sheet.rows.iter().take(MAX_ENTRANTS + 1) {
        match sheet.entrant(row, &entrants, &mut slugs) {
            Ok(entrant) => entrants.push(entrant),
            Err(why) => problems.push(format!("{file}:{line}: {why}")),
        }
    }
    if problems.is_empty() && !(2..=MAX_ENTRANTS).contains(&entrants.len()) {
        problems.push(format!(
            "{file}: a tournament takes 2 to {MAX_ENTRANTS} entrants; give one on each row"
        ));
    }
    if problems.is_empty() { Ok(entrants) } else { Err(Error::input(problems.join("\n"))) }
}

/// Every row, whatever its width, since a title may stand above the header.
pub(super) fn rows_of(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true);
    reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok)
}

fn columns_of(row: &StringRecord) -> Option<[usize; 2]> {
    Some([only_column(row, COLUMNS[0])?, only_column(row, COLUMNS[1])?])
}

fn only_column(row: &StringRecord, title: &str) -> Option<usize> {
    let mut places = row.iter().enumerate().filter(|(_, cell)| fold(cell.trim()) == title);
    places.next().filter(|_| places.next().is_none()).map(|(place, _)| place)
}

impl Sheet {
    /// Rows above the header are a title, and a second header is that of a second page.
    fn find(text: &str, delimiter: u8) -> Option<Self> {
        let mut rows = rows_of(text, delimiter);
        let (columns, header) = rows.find_map(|row| Some((columns_of(&row)?, row)))?;
        let (folder_column, width) = (only_column(&header, FOLDER_COLUMN), header.len());
        let is_entry = |row: &StringRecord| {
            row.iter().any(|it| !it.trim().is_empty()) && columns_of(row).is_none()
        };
        let with_line = |row: StringRecord| {
            // The reader places a row at the end of the one before it, ahead of any empty lines.
            let (line, byte) =
                row.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
            (line + text.bytes().skip(byte).take_while(|&byte| byte == b'\n').count(), row)
        };
        Some(Self {
            rows: rows.filter(is_entry).map(with_line).collect(),
            columns,
            folder_column,
            width,
        })
    }

    fn entrant(
        &self,
        row: &StringRecord,
        others: &[Entrant],
        slugs: &mut BTreeSet<String>,
    ) -> Result<Entrant, String> {
        if let Some(extra) = row.iter().skip(self.width).find(|cell| !cell.trim().is_empty()) {
            return Err(format!(
                "{} is in no column; put double quotes around a cell that holds the separator",
                quote(extra)
            ));
        }
        let [name, player] = self.columns.map(|column| row.get(column).unwrap_or_default().trim());
        if !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
            return Err(format!(
                "name: give one of 1 to {MAX_NAME_CHARACTERS} characters, or remove the row"
            ));
        }
        check_printable(name).map_err(|why| format!("name: {why}"))?;
        if others.iter().any(|other| other.name.to_lowercase() == name.to_lowercase()) {
            return Err(format!(
                "name: {} is on an earlier row too; give each its own",
                quote(name)
            ));
        }
        let parsed = parse_player(player).map_err(|why| format!("player: {why}"))?;
        let folder = self.folder_column.and_then(|column| row.get(column)).map(str::trim);
        let folder = folder.filter(|it| !it.is_empty() && matches!(parsed, Player::Program(_)));
        if let Some(folder) = folder.filter(|folder| !Path::new(folder).is_dir()) {
            return Err(format!(
                "folder: {} is no folder; give its path from the current folder, or leave the cell empty",
                quote(folder)
            ));
        }
        let stem = slug(name);
        let mut candidates =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let slug = candidates.find(|slug| slugs.insert(slug.clone())).unwrap_or_default();
        Ok(Entrant {
            name: name.into(),
            player: parsed,
            player_text: player.into(),
            folder: folder.map(PathBuf::from),
            slug,
        })
    }
}

fn parse_player(player: &str) -> Result<Player, String> {
    let parsed = Player::parse(player)?;
    match player.chars().find(|it| it.is_control() || "“”‘’\u{a0}\u{200b}".contains(*it)) {
        _ if matches!(parsed, Player::Bot(_)) => Ok(parsed),
        _ if player.is_empty() => Err("is empty; write a command, or bot:KIND".into()),
        Some('\n') => {
            Err("it runs over several lines; close its double quotes, or put it on one".into())
        }
        Some(odd) if odd != '\t' => Err(format!(
            "it holds {}, which a shell does not take for a quote or a space; type a plain one",
            odd.escape_unicode()
        )),
        _ => Ok(parsed),
    }
}

fn slug(name: &str) -> String {
    let lower = name.to_lowercase();
    let words: Vec<_> =
        lower.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let slug = if words.is_empty() { "entrant".into() } else { words.join("-") };
    slug[..slug.floor_char_boundary(MAX_SLUG_BYTES)].into()
}
