//! Text in aligned columns.

use std::io::{self, Write};

/// Writes the rows with two spaces between columns.
pub fn write_table(out: &mut impl Write, rows: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<_> = (0..).map_while(width).collect();
    for row in rows {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

/// A row of cells, from values of any printable types.
macro_rules! row {
    ($($cell:expr),+ $(,)?) => { vec![$(tickpit_text::printable(&$cell.to_string())),+] };
}
pub(crate) use row;
