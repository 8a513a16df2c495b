//! The list of entrants: a CSV, as a spreadsheet saves it.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use tickpit_text::{check_player_name, quote};

use crate::{
    Error, MAX_NAME_CHARACTERS, Player, Result,
    sheet::{Sheet, StringRecord},
};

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

/// Parses a CSV file's bytes. `path` is only for the error messages.
pub fn parse_entrants(path: &Path, bytes: &[u8]) -> Result<Vec<Entrant>> {
    let (file, sheet) = (path.display(), Sheet::parse(path, bytes, &["name", "player"])?);
    let (mut entrants, mut problems) = (Vec::<Entrant>::new(), Vec::new());
    let mut slugs = BTreeSet::new();
    for (line, row) in sheet.rows.iter().take(MAX_ENTRANTS + 1) {
        match entrant(&sheet, row, &entrants, &mut slugs) {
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

fn entrant(
    sheet: &Sheet,
    row: &StringRecord,
    others: &[Entrant],
    slugs: &mut BTreeSet<String>,
) -> Result<Entrant, String> {
    sheet.check_width(row)?;
    let [name, player, folder] = ["name", "player", "folder"].map(|title| sheet.cell(row, title));
    if !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
        return Err(format!(
            "name: give one of 1 to {MAX_NAME_CHARACTERS} characters, or remove the row"
        ));
    }
    check_player_name(name).map_err(|why| format!("name: {why}"))?;
    if others.iter().any(|other| other.name.to_lowercase() == name.to_lowercase()) {
        return Err(format!("name: {} is on an earlier row too; give each its own", quote(name)));
    }
    let parsed = parse_player(player).map_err(|why| format!("player: {why}"))?;
    let folder = Some(folder).filter(|it| !it.is_empty() && matches!(parsed, Player::Program(_)));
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
