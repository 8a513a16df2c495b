//! Seeding entrants by the standings of an earlier tournament.

use std::path::Path;

use tickpit_text::fold;

use super::Entrant;
use crate::{
    Error, Result,
    sheet::{DELIMITERS, rows_of, text_cell},
};

/// Sorts the entrants as a `standings.csv` has them. Those that it lacks come last, in their own order.
/// Returns their names.
pub fn seed_by_standings(
    entrants: &mut [Entrant],
    path: &Path,
    bytes: &[u8],
) -> Result<Vec<String>> {
    let refuse = |why: &str| Error::input(format!("{}: {why}", path.display()));
    let text = tickpit_text::decode(bytes).map_err(refuse)?;
    let names_by = |delimiter: u8| {
        let mut rows = rows_of(&text, delimiter);
        let column =
            rows.find_map(|row| row.iter().position(|cell| fold(cell.trim()) == "name"))?;
        Some(Vec::from_iter(rows.filter_map(|row| Some(row.get(column)?.trim().to_lowercase()))))
    };
    let names = DELIMITERS.into_iter().find_map(names_by);
    let names =
        names.ok_or_else(|| refuse("it has no column `name`; give --seeding a standings.csv"))?;
    let place = |entrant: &Entrant| {
        let forms = [entrant.name.to_lowercase(), text_cell(&entrant.name).to_lowercase()];
        names.iter().position(|name| forms.contains(name))
    };
    if entrants.iter().all(|entrant| place(entrant).is_none()) {
        return Err(refuse(
            "it names none of the entrants; give --seeding these entrants' standings",
        ));
    }
    entrants.sort_by_cached_key(|entrant| place(entrant).unwrap_or(usize::MAX));
    Ok(entrants.iter().filter(|it| place(it).is_none()).map(|it| it.name.clone()).collect())
}
