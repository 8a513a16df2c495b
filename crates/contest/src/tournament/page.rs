//! The tournament as one page, which needs no script and nothing from elsewhere.

use std::{collections::BTreeMap, fmt::Write};

use html_escape::{encode_double_quoted_attribute as attribute, encode_text as text};
use tickpit_protocol::Verdict;

use super::{
    Format, Outcome, Pairing, Record, bracket,
    folder::stderr_path,
    standings::{COLUMNS, Standing},
};

const STYLE: &str = include_str!("page.css");

const LINKS: &str = "Each letter links to a replay: Win, Draw, Loss or Forfeit. To make the links play, \
    open this folder with <code>tickpit replay view</code>.";

/// After the rating's uncertainty.
const INTERVAL_COLUMN: usize = 5;

pub struct Page<'a> {
    pub title: &'a str,
    pub format: Format,
    pub standings: &'a [Standing<'a>],
    pub notes: &'a [String],
    pub outcome: &'a Outcome,
    pub records: &'a [(Pairing, Record)],
}

impl Page<'_> {
    pub fn html(&self) -> String {
        let Self { format, standings, outcome, records, .. } = *self;
        let title = text(self.title);
        let ranking = match format {
            Format::RoundRobin => "",
            Format::Swiss => {
                " A bye is 2 points. Entrants with equal points are ranked by their opponents' points."
            }
            Format::Knockout => " Entrants are ranked by the round that they reached.",
        };
        let notes =
            String::from_iter(self.notes.iter().map(|note| format!("<p>{}</p>\n", text(note))));
        let table = format!(
            "<h2>Standings</h2>\n<p>A win is 1 point and a draw a half.{ranking} Ratings are on the Elo scale, \
             from a Bradley-Terry fit. The uncertainty is one standard deviation.</p>\n{}\n{notes}",
            table(standings)
        );
        let body = if format == Format::Knockout {
            let bracket = bracket::html(&outcome.bracket, standings, records);
            format!(
                "<h2>Bracket</h2>\n<p>The number before a name is its seeding. {LINKS}</p>\n{bracket}\n{table}"
            )
        } else {
            format!(
                "{table}<h2>Cross-table</h2>\n<p>Each cell has the points of its row against its column. {LINKS}</p>\n{}\n{}",
                cross_table(standings, records),
                byes(standings, &outcome.byes)
            )
        };
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n{body}{}",
            forfeits(standings, records)
        )
    }
}

fn table(standings: &[Standing<'_>]) -> String {
    let mut titles = Vec::from(COLUMNS);
    titles.insert(INTERVAL_COLUMN, "95% interval");
    let mut rows = String::from("<tr>");
    titles.iter().for_each(|title| _ = write!(rows, "<th scope=\"col\">{title}"));
    for standing in standings {
        let (mut cells, interval) = (standing.cells(), standing.rating.interval());
        cells.insert(INTERVAL_COLUMN, format!("{:.0} to {:.0}", interval.low, interval.high));
        rows += "\n<tr>";
        cells.iter().for_each(|cell| _ = write!(rows, "<td>{}", text(cell)));
    }
    format!("<div class=\"wide\"><table class=\"standings\">\n{rows}\n</table></div>")
}

fn byes(standings: &[Standing<'_>], byes: &[(u16, usize)]) -> String {
    let name =
        |index| standings.iter().find(|it| it.index == index).map_or("", |it| &it.entrant.name);
    let byes = Vec::from_iter(
        byes.iter().map(|&(round, index)| format!("{} in round {round}", text(name(index)))),
    );
    if byes.is_empty() { String::new() } else { format!("<p>Byes: {}.</p>\n", byes.join(", ")) }
}

fn cross_table(standings: &[Standing<'_>], records: &[(Pairing, Record)]) -> String {
    let mut meetings = BTreeMap::<_, Vec<_>>::new();
    for (pairing, record) in records {
        for side in [0, 1] {
            meetings
                .entry([pairing.sides[side], pairing.sides[1 - side]])
                .or_default()
                .push((record, side));
        }
    }
    let mut rows = String::from("<tr><td>");
    for (place, column) in (1..).zip(standings) {
        _ = write!(rows, "<th scope=\"col\" title=\"{}\">{place}", attribute(&column.entrant.name));
    }
    for (place, row) in (1..).zip(standings) {
        _ = write!(rows, "\n<tr><th scope=\"row\">{place}. {}", text(&row.entrant.name));
        for column in standings {
            rows += &match meetings.get(&[row.index, column.index]) {
                Some(matches) => cell(matches),
                None if row.index == column.index => "<td class=\"self\">".into(),
                None => "<td>".into(),
            };
        }
    }
    format!("<div class=\"wide\"><table class=\"cross\">\n{rows}\n</table></div>")
}

/// The matches of one pair, each with the row's side in it.
fn cell(matches: &[(&Record, usize)]) -> String {
    let points =
        matches.iter().fold(0.0, |sum, (record, side)| sum + record.sides[*side].outcome.points());
    let class = match (2.0 * points).total_cmp(&(matches.len() as f64)) {
        std::cmp::Ordering::Greater => "ahead",
        std::cmp::Ordering::Equal => "level",
        std::cmp::Ordering::Less => "behind",
    };
    format!("<td class=\"{class}\"><b>{points}</b>{}", links(matches))
}

/// A letter for each match, as the given side had it, that links to its replay.
pub fn links(matches: &[(&Record, usize)]) -> String {
    let links = matches.iter().map(|(record, side)| {
        let letter = match record.sides[*side].outcome {
            _ if record.sides[*side].forfeit.is_some() => 'F',
            Verdict::Win => 'W',
            Verdict::Draw => 'D',
            Verdict::Loss => 'L',
        };
        format!(
            "<a href=\"{}\" title=\"{}\">{letter}</a>",
            attribute(&record.replay),
            attribute(&caption(record))
        )
    });
    Vec::from_iter(links).join(" ")
}

fn caption(record: &Record) -> String {
    format!("round {}, {} against {}", record.round, record.sides[0].name, record.sides[1].name)
}

fn forfeits(standings: &[Standing<'_>], records: &[(Pairing, Record)]) -> String {
    let mut part = String::new();
    for standing in standings.iter().filter(|standing| standing.forfeits > 0) {
        let (name, log) = (text(&standing.entrant.name), stderr_path(standing.entrant));
        _ = writeln!(part, "<details><summary>{name}: {}</summary>", standing.forfeits);
        _ = writeln!(part, "<p><a href=\"{}\">Its stderr</a><ul>", attribute(&log));
        for (pairing, record) in records {
            let own = pairing.sides.iter().position(|&index| index == standing.index);
            if let Some(reason) = own.and_then(|side| record.sides[side].forfeit.as_ref()) {
                _ = writeln!(part, "<li>{}: {}", text(&caption(record)), text(reason));
            }
        }
        part += "</ul></details>\n";
    }
    if part.is_empty() { part } else { format!("<h2>Forfeits</h2>\n{part}") }
}
