//! CSV files, as spreadsheets save them and as they open them.

use std::{io, path::Path};

pub use csv::StringRecord;
use csv::{ReaderBuilder, Writer};
use tickpit_text::{fold, printable, quote};

use crate::{Error, Result};

pub(crate) const DELIMITERS: [u8; 4] = *b",;\t|";
/// Put after the text. If it does not come out as a row of its own, an open quote has swallowed it.
const LAST_ROW: &str = "end";

pub struct Sheet {
    pub header: StringRecord,
    /// The rows after the header that have anything in them, each with its line.
    pub rows: Vec<(usize, StringRecord)>,
}

impl Sheet {
    /// The header is the first row that has each of the titles once. `path` is only for the error messages.
    pub fn parse(path: &Path, bytes: &[u8], titles: &[&str]) -> Result<Self> {
        let file = path.display();
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::input(format!("{file}: this is a workbook; save the sheet as CSV")));
        }
        let text =
            tickpit_text::decode(bytes).map_err(|why| Error::input(format!("{file}: {why}")))?;
        let text = format!("{text}\n{LAST_ROW}");
        let sheet =
            DELIMITERS.into_iter().find_map(|delimiter| Self::find(&text, delimiter, titles));
        let mut sheet = sheet.ok_or_else(|| {
            Error::input(format!(
                "{file}: no row has one column `{}`; begin with the line {}",
                titles.join("` and one `"),
                titles.join(",")
            ))
        })?;
        match sheet.rows.pop().filter(|(_, row)| row.iter().ne([LAST_ROW])) {
            Some((line, _)) => Err(Error::input(format!(
                "{file}:{line}: a double quote is never closed; close it"
            ))),
            None => Ok(sheet),
        }
    }

    /// Rows above the header are a title, and a second header is that of a second page.
    fn find(text: &str, delimiter: u8, titles: &[&str]) -> Option<Self> {
        let is_header =
            |row: &StringRecord| titles.iter().all(|title| only_column(row, title).is_some());
        let mut rows = rows_of(text, delimiter);
        let header = rows.find(is_header)?;
        let is_entry =
            |row: &StringRecord| row.iter().any(|it| !it.trim().is_empty()) && !is_header(row);
        let with_line = |row: StringRecord| {
            // The reader places a row at the end of the one before it, ahead of any empty lines.
            let (line, byte) =
                row.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
            (line + text.bytes().skip(byte).take_while(|&byte| byte == b'\n').count(), row)
        };
        Some(Self { header, rows: rows.filter(is_entry).map(with_line).collect() })
    }

    /// It is empty if the row or the sheet has no such column.
    pub fn cell<'a>(&self, row: &'a StringRecord, title: &str) -> &'a str {
        only_column(&self.header, title)
            .and_then(|column| row.get(column))
            .unwrap_or_default()
            .trim()
    }

    pub fn check_width(&self, row: &StringRecord) -> Result<(), String> {
        match row.iter().skip(self.header.len()).find(|cell| !cell.trim().is_empty()) {
            Some(extra) => Err(format!(
                "{} is in no column; put double quotes around a cell that holds the separator",
                quote(extra)
            )),
            None => Ok(()),
        }
    }
}

/// Every row, whatever its width, since a title may stand above the header.
pub(crate) fn rows_of(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true);
    reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok)
}

fn only_column(row: &StringRecord, title: &str) -> Option<usize> {
    let title = fold(title);
    let mut places = row.iter().enumerate().filter(|(_, cell)| fold(cell.trim()) == title);
    places.next().filter(|_| places.next().is_none()).map(|(place, _)| place)
}

/// Users' text as a cell. A spreadsheet would run one that opens like a formula, and some also begin a
/// cell at a semicolon.
pub fn text_cell(text: &str) -> String {
    let escaped = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    Vec::from_iter(printable(text).split(';').map(escaped)).join(";")
}

/// Excel needs a byte-order mark to read UTF-8, and some other readers trip on one.
pub fn writer<W: io::Write>(mut out: W, is_ascii: bool) -> io::Result<Writer<W>> {
    out.write_all(if is_ascii { "" } else { "\u{feff}" }.as_bytes())?;
    Ok(Writer::from_writer(out))
}
