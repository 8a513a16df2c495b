//! A knockout's bracket, as part of the page.

use std::{collections::BTreeMap, fmt::Write};

use html_escape::{encode_double_quoted_attribute as attribute, encode_text as text};

use super::{Pairing, Record, Standing, formats::Series, page::links};

pub fn html(
    bracket: &[Vec<Series>],
    standings: &[Standing<'_>],
    records: &[(Pairing, Record)],
) -> String {
    let names = BTreeMap::from_iter(standings.iter().map(|it| (it.index, &it.entrant.name)));
    let mut games = BTreeMap::<_, Vec<_>>::new();
    for (pairing, record) in records {
        for (side, entrant) in pairing.sides.into_iter().enumerate() {
            games.entry((usize::from(pairing.round), entrant)).or_default().push((record, side));
        }
    }
    let mut html = String::from("<div class=\"wide\"><div class=\"bracket\">");
    for (round, ties) in (1..).zip(bracket) {
        let title = match ties.len() {
            1 => "Final".into(),
            2 => "Semi-finals".into(),
            4 => "Quarter-finals".into(),
            _ => format!("Round {round}"),
        };
        _ = write!(html, "\n<section><h3>{title}</h3><ol>");
        for tie in ties {
            html += "\n<li><table>";
            for (entrant, points) in [Some(tie.higher), tie.lower].into_iter().zip(tie.points) {
                let Some(entrant) = entrant else {
                    html += "<tr><td><td class=\"bye\">bye<td><td>";
                    continue;
                };
                let class = if entrant == tie.winner() { " class=\"ahead\"" } else { "" };
                let (name, played) = (names[&entrant], games.get(&(round, entrant)));
                _ = write!(
                    html,
                    "<tr{class}><td>{}<th scope=\"row\" title=\"{}\">{}<td>{}<td>{}",
                    entrant + 1,
                    attribute(name),
                    text(name),
                    played.map(|games| links(games)).unwrap_or_default(),
                    played.map(|_| points.to_string()).unwrap_or_default()
                );
            }
            html += "</table>";
        }
        html += "</ol></section>";
    }
    html += "\n</div></div>";
    if bracket.iter().flatten().any(|tie| tie.lower.is_some() && tie.points[0] == tie.points[1]) {
        html +=
            "\n<p>A series that stayed level after its extra games went to the better seed.</p>";
    }
    html
}
