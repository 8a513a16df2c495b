//! The known map as text, with a ruler, so that a model can read coordinates off it.

use std::{collections::BTreeMap, fmt::Write};

use tickpit_geometry::{IVec2, rectangle, tile_at};
use tickpit_player::KnownMap;
use tickpit_protocol::{Position, Terrain, UNKNOWN_GLYPH};

/// At most this many tiles around the unit are drawn.
const WINDOW: IVec2 = IVec2::new(29, 19);

/// `marks` are drawn over the tiles, each over those before it.
pub(crate) fn draw(map: &KnownMap, centre: Position, marks: &[(Position, char)]) -> String {
    let size = map.size();
    let window = WINDOW.min(size);
    let first = (tile_at(centre.xy()) - window / 2).clamp(IVec2::ZERO, size - window);
    let last = first + window - 1;

    let (mut glyphs, mut key) = (BTreeMap::new(), BTreeMap::new());
    for at in rectangle(first, last) {
        if let Some(tile) = map.tile(at) {
            glyphs.insert(at.to_array(), tile.ground.glyph());
            key.insert(tile.ground.terrain, tile.ground.glyph());
        }
    }
    glyphs.extend(marks.iter().map(|&(at, mark)| (tile_at(at.xy()).to_array(), mark)));

    let mut text = format!("Map, {} x {}", size.x, size.y);
    if window != size {
        _ = write!(text, ", shown from ({}, {}) to ({}, {})", first.x, first.y, last.x, last.y);
    }
    text += ". The top row has the last digit of x:\n";
    let margin = last.y.to_string().len() + 1;
    text += &" ".repeat(margin);
    (first.x..=last.x).for_each(|x| _ = write!(text, " {}", x % 10));
    for tile in rectangle(first, last) {
        if tile.x == first.x {
            _ = write!(text, "\n{:>margin$}", format!("{}|", tile.y));
        }
        text.extend([' ', glyphs.get(&tile.to_array()).copied().unwrap_or(UNKNOWN_GLYPH)]);
    }
    let key = key.into_iter().map(|(terrain, glyph)| match terrain {
        Terrain::ElevatedPlatform => "1-8 platform that many metres high".into(),
        Terrain::Ramp => "a-h ramp, from 0.5 m up".into(),
        _ => format!("{glyph} {terrain}"),
    });
    let key: Vec<_> =
        ["@ you".into(), format!("{UNKNOWN_GLYPH} unseen")].into_iter().chain(key).collect();
    format!("{text}\n{}", key.join(", "))
}
