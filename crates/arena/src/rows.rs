//! Turns a map's text into a grid.

use std::collections::BTreeMap;

use tickpit_geometry::IVec2;
use tickpit_protocol::{
    Ground, Terrain,
    input::{Key, Mistake},
};
use tickpit_text::quote;

use crate::{Map, file::Rows};

const SIDE_TILES: std::ops::RangeInclusive<usize> = 3..=512;
const MAX_LEGEND_ENTRIES: usize = 64;
const FLOOR: Ground = Ground { terrain: Terrain::Floor, elevation_meters: 0.0 };

fn in_map(key: &str) -> Vec<Key> {
    vec!["map".into(), key.into()]
}

fn in_row(y: usize, message: String) -> Mistake {
    Mistake::at(["map".into(), "rows".into(), y.into()], message)
}

/// The rows without the indentation and the blank lines around them.
fn tidy<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut rows: Vec<_> = lines.map(str::trim).skip_while(|row| row.is_empty()).collect();
    while rows.last().is_some_and(|row| row.is_empty()) {
        rows.pop();
    }
    rows
}

/// Builds the grid, with floor in place of what is wrong so that the file's other parts can be
/// checked against it. Returns `None` if the text has no usable size.
pub(crate) fn build(
    text: &Rows,
    legend: &BTreeMap<String, Ground>,
    mistakes: &mut Vec<Mistake>,
) -> Option<Map> {
    let legend = read_legend(legend, mistakes);
    let rows = match text {
        Rows::Text(text) => tidy(text.lines()),
        Rows::List(rows) => tidy(rows.iter().map(String::as_str)),
    };
    let width = usual_width(&rows);
    if !SIDE_TILES.contains(&width) || !SIDE_TILES.contains(&rows.len()) {
        let (least, most, height) = (SIDE_TILES.start(), SIDE_TILES.end(), rows.len());
        let message =
            format!("the map is {width} x {height} tiles; make each side {least} to {most}");
        mistakes.push(Mistake::at(in_map("rows"), message));
        return None;
    }

    let mut palette: Vec<(char, Ground)> = Vec::new();
    let mut cells = Vec::with_capacity(width * rows.len());
    let mut faulty_rows = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        let meaning = |glyph| legend.get(&glyph).copied().or_else(|| Ground::from_glyph(glyph));
        let before = mistakes.len();
        let length = row.chars().count();
        if length != width {
            let message =
                format!("this row has {length} tiles and the others {width}; even it out");
            mistakes.push(in_row(y, message));
        }
        if let Some((x, glyph)) = row.chars().enumerate().find(|(_, c)| meaning(*c).is_none()) {
            let message = format!(
                "unknown map character {} at x = {x}; use one of . # % _ ~ : + ! 1-8 a-h, \
                 or add it to `map.legend`",
                quote(&glyph.to_string())
            );
            mistakes.push(in_row(y, message));
        }
        if mistakes.len() > before {
            faulty_rows.push(y);
        }
        for glyph in row.chars().chain(std::iter::repeat('.')).take(width) {
            let entry = meaning(glyph).map_or(('.', FLOOR), |ground| (glyph, ground));
            let kind = palette.iter().position(|known| *known == entry).unwrap_or_else(|| {
                palette.push(entry);
                palette.len() - 1
            });
            cells.push(kind as u8);
        }
    }
    let map = Map::new(width, cells, palette);
    let sound_rows = (0..rows.len()).filter(|y| !faulty_rows.contains(y));
    mistakes.extend(sound_rows.filter_map(|y| hole_in_ring(&map, y)));
    Some(map)
}

/// The commonest row length, so that the odd row is blamed even when it comes first.
fn usual_width(rows: &[&str]) -> usize {
    let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
    for row in rows {
        *counts.entry(row.chars().count()).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map_or(0, |(width, _)| width)
}

fn hole_in_ring(map: &Map, y: usize) -> Option<Mistake> {
    let last = map.size() - 1;
    let on_ring = |tile: &IVec2| tile.x == 0 || tile.y == 0 || tile.x == last.x || tile.y == last.y;
    let row = (0..=last.x).map(|x| IVec2::new(x, y as i32));
    let hole = row.filter(on_ring).find(|&tile| !map.ground(tile).terrain.is_solid())?;
    let message = format!("the outer ring has a hole at ({}, {y}); close it with `#`", hole.x);
    Some(in_row(y, message))
}

fn read_legend(
    entries: &BTreeMap<String, Ground>,
    mistakes: &mut Vec<Mistake>,
) -> BTreeMap<char, Ground> {
    if entries.len() > MAX_LEGEND_ENTRIES {
        let message = format!("has {} entries; use at most {MAX_LEGEND_ENTRIES}", entries.len());
        mistakes.push(Mistake::at(in_map("legend"), message));
    }
    let mut legend = BTreeMap::new();
    for (key, &ground) in entries.iter().take(MAX_LEGEND_ENTRIES) {
        let mut report = |message: &str| {
            let path = in_map("legend").into_iter().chain([key.as_str().into()]);
            mistakes.push(Mistake::at(path, message));
        };
        let Ok(glyph) = key.parse::<char>() else {
            report("a legend key is one character; shorten it");
            continue;
        };
        if glyph.is_whitespace() || glyph.is_control() {
            report("a blank cannot be a map character; choose a visible one");
        } else if Ground::from_glyph(glyph).is_some_and(|standard| standard != ground) {
            report(
                "this character already has a meaning; choose another, such as a capital letter",
            );
        }
        let has_floor = ground.terrain.has_floor();
        if !has_floor && ground.elevation_meters != 0.0 {
            report("walls and gaps have no floor to raise; remove `elevationMeters`");
        }
        legend.insert(glyph, ground);
    }
    legend
}
