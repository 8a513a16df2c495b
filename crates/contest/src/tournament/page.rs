//! The tournament as one page, which needs no script and nothing from elsewhere.

use std::{collections::BTreeMap, fmt::Write};

use html_escape::{encode_double_quoted_attribute as attribute, encode_text as text};

use super::{
    Pairing,
    folder::stderr_path,
    record::{Record, Verdict},
    standings::{COLUMNS, Standing},
};

const STYLE: &str = include_str!("page.css");

pub fn of(title: &str, standings: &[Standing<'_>], records: &[(Pairing, Record)]) -> String {
    let title = text(title);
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n\
         <h2>Standings</h2>\n<p>A win is 1 point and a draw a half. The rating is Glicko's, and its \
         uncertainty one standard deviation.</p>\n{}\n\
         <h2>Cross-table</h2>\n<p>Each cell has the points of its row against its column, and a link to each \
         replay: Win, Draw, Loss or Forfeit. Open one with <code>tickpit replay view</code>.</p>\n{}\n{}",
        table(standings),
        cross_table(standings, records),
        forfeits(standings, records)
    )
}

fn table(standings: &[Standing<'_>]) -> String {
    let mut rows =
        format!("<tr>{}", COLUMNS.map(|column| format!("<th scope=\"col\">{column}")).concat());
    for standing in standings {
        rows += "\n<tr>";
        standing.cells().iter().for_each(|cell| _ = write!(rows, "<td>{}", text(cell)));
    }
    format!("<div class=\"wide\"><table class=\"standings\">\n{rows}\n</table></div>")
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
            rows += &meetings
                .get(&[row.index, column.index])
                .map_or_else(|| "<td class=\"self\">".into(), |it| cell(it));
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
    format!("<td class=\"{class}\"><b>{points}</b>{}", Vec::from_iter(links).join(" "))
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
