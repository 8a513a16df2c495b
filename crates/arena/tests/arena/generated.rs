//! Generated maps, over seeds, styles and sizes. These tests find the paths through each map from
//! its text, and do not use the generator's own searches.

use std::collections::{BTreeMap, VecDeque};

use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};
use tickpit_arena::{Arena, Document, Layout};
use tickpit_geometry::DVec2;
use tickpit_protocol::{Ground, Terrain};

pub const STYLES: &[&str] = &["open", "rooms", "caves", "maze"];
const FEATURES: [&str; 5] = ["gaps", "platforms", "rifts", "wells", "hazards"];
const MODES: &[&str] =
    &["last-standing", "control", "territory", "salvage", "race", "football", "capture"];

type Tile = (i32, i32);

pub fn generate(file: &Value, seed: u64) -> Layout {
    let arena = Document::parse(file.to_string().as_bytes(), None).unwrap().arena("generated");
    let arena = arena.unwrap_or_else(|problems| panic!("{problems}"));
    let layout = arena.plan.layout(seed);
    // A journal keeps both, so every generated map must come back from that form.
    assert_eq!(Arena::from_resolved(&arena.to_resolved()), Ok(arena.clone()));
    assert_eq!(Layout::from_resolved(&layout.to_resolved(&arena), &arena).as_ref(), Ok(&layout));
    Layout::clone(&layout)
}

pub fn rows(layout: &Layout) -> Vec<String> {
    layout.map.view().rows
}

/// The moves from a point's tile to each tile that a unit can drive to.
pub fn ways(rows: &[String], from: DVec2) -> BTreeMap<Tile, u32> {
    let ground =
        |(x, y): Tile| Ground::from_glyph(rows[y as usize].as_bytes()[x as usize].into()).unwrap();
    let start = (from.x.round() as i32, from.y.round() as i32);
    assert_eq!(ground(start).terrain, Terrain::Floor, "at {start:?}");
    let (mut found, mut frontier) = (BTreeMap::from([(start, 0)]), VecDeque::from([start]));
    while let Some((x, y)) = frontier.pop_front() {
        for next in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
            let can_enter = ground(next).terrain != Terrain::Gap
                && !ground(next).stops_body_at(ground((x, y)).elevation_meters);
            if can_enter && !found.contains_key(&next) {
                found.insert(next, found[&(x, y)] + 1);
                frontier.push_back(next);
            }
        }
    }
    found
}

/// The moves to the nearest tile that touches a point.
pub fn way_to(ways: &BTreeMap<Tile, u32>, at: DVec2) -> Option<u32> {
    let tiles =
        [at.floor(), at.ceil(), at.floor().with_y(at.y.ceil()), at.ceil().with_y(at.y.floor())];
    tiles.iter().filter_map(|tile| ways.get(&(tile.x as i32, tile.y as i32))).min().copied()
}

fn objectives(layout: &Layout) -> Vec<DVec2> {
    layout
        .zones
        .iter()
        .map(|zone| zone.position())
        .chain(layout.objects.iter().map(|object| object.position()))
        .collect()
}

prop_compose! {
    fn files(symmetries: &'static [&'static str])(
        (width, height) in (8..48, 8..48), style in select(STYLES), density in prop::option::of(0.0..0.9),
        is_irregular: bool, symmetry in select(symmetries), features in prop::sample::subsequence(&FEATURES[..], 0..=5),
        mode in select(MODES), has_teams: bool, players in select(&[2, 4][..]),
    ) -> Value {
        let footprint = if is_irregular { "irregular" } else { "square" };
        let recipe = json!({"width": width, "height": height, "style": style, "wallDensity": density, "footprint": footprint, "symmetry": symmetry, "features": features});
        let teams = has_teams.then_some(["red", "blue"]);
        json!({"mode": mode, "teams": teams, "maxPlayers": if has_teams { players } else { 2 }, "map": {"generate": recipe}})
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_map_is_enclosed_and_connected(file in files(&["none", "mirror", "rotate"]), seed: u64) {
        let layout = generate(&file, seed);
        let rows = rows(&layout);
        let is_wall = |glyph: char| glyph == '#';
        prop_assert!(rows.iter().all(|row| row.starts_with(is_wall) && row.ends_with(is_wall)));
        prop_assert!(rows[0].chars().chain(rows[rows.len() - 1].chars()).all(is_wall));

        prop_assert!(layout.spawns.len() >= file["maxPlayers"].as_u64().unwrap() as usize, "{}", rows.join("\n"));
        let floor_tiles = rows.concat().matches('.').count();
        for spawn in &layout.spawns {
            let ways = ways(&rows, spawn.position());
            let floor_reached = ways.keys().filter(|&&(x, y)| rows[y as usize].as_bytes()[x as usize] == b'.').count();
            prop_assert_eq!(floor_reached, floor_tiles, "\n{}", rows.join("\n"));
            prop_assert!(objectives(&layout).into_iter().all(|at| way_to(&ways, at).is_some()));
            prop_assert_eq!(layout.spawns.iter().filter(|other| other.position() == spawn.position()).count(), 1);
        }
    }

    #[test]
    fn under_a_symmetry_the_sides_have_the_same_ways_to_the_objectives(file in files(&["mirror", "rotate"]), seed: u64) {
        let layout = generate(&file, seed);
        let rows = rows(&layout);
        let mut twin: Vec<String> = rows.iter().map(|row| row.chars().rev().collect()).collect();
        if file["map"]["generate"]["symmetry"] == "rotate" {
            twin.reverse();
        }
        prop_assert_eq!(&rows, &twin);

        let (one, other) = layout.spawns.split_at(layout.spawns.len() / 2);
        for (spawn, twin) in one.iter().zip(other) {
            let [own, theirs] = [spawn, twin].map(|spawn| {
                let ways = ways(&rows, spawn.position());
                objectives(&layout).into_iter().map(|at| way_to(&ways, at)).collect::<Vec<_>>()
            });
            // A race is fair if its first leg is, since all sides share the other legs.
            prop_assert!(file["mode"] != "race" || own[0] == theirs[0]);
            let sorted = |mut ways: Vec<_>| { ways.sort_unstable(); ways };
            prop_assert_eq!(sorted(own), sorted(theirs));
        }
    }
}

fn recipe(keys: Value) -> Value {
    json!({"map": {"generate": keys}})
}

#[test]
fn a_seed_gives_one_map_and_another_seed_another() {
    for style in STYLES {
        let file = recipe(json!({"style": style}));
        assert_eq!(generate(&file, 1), generate(&file, 1));
        assert_ne!(rows(&generate(&file, 1)), rows(&generate(&file, 2)));
    }
}

#[test]
fn wall_density_sets_about_how_much_of_the_inside_is_wall() {
    for (style, density) in STYLES
        .iter()
        .flat_map(|style| [(style, 0.1), (style, if *style == "rooms" { 0.2 } else { 0.35 })])
    {
        let text = rows(&generate(
            &recipe(json!({"style": style, "width": 63, "wallDensity": density})),
            1,
        ))
        .concat();
        let share = (text.matches('#').count() - 4 * 62) as f64 / (61.0 * 61.0);
        assert!((share - density).abs() < 0.07, "{style} at {density} gave {share}");
    }
}

#[test]
fn a_map_has_the_features_that_it_asks_for_and_no_others() {
    for (style, seed) in STYLES.iter().flat_map(|style| (0..5).map(move |seed| (style, seed))) {
        for features in [&FEATURES[..], &FEATURES[1..3], &[]] {
            let keys = json!({"style": style, "width": 24, "features": features, "symmetry": "mirror", "footprint": "irregular"});
            let text = rows(&generate(&recipe(keys), seed)).concat();
            for (feature, glyph) in FEATURES.iter().zip(['_', '1', '%', '+', '!']) {
                assert_eq!(
                    text.contains(glyph),
                    features.contains(feature),
                    "{feature} in {style}, seed {seed}"
                );
            }
        }
    }
}

#[test]
fn an_irregular_footprint_has_lost_its_corners_and_is_walled_again() {
    let rows = rows(&generate(
        &recipe(json!({"style": "open", "wallDensity": 0, "footprint": "irregular"})),
        1,
    ));
    assert!([1, 30].iter().all(|&y| rows[y].starts_with("####") && rows[y].ends_with("####")));
    assert!(rows[16].contains(&".".repeat(20)));
}

#[test]
fn each_mode_gets_its_objectives_unless_the_file_lists_them() {
    let placed = |mode: &str, zones: Value| {
        let file = json!({"mode": mode, "teams": ["red", "blue"], "zones": zones, "map": {"generate": {"style": "caves"}}});
        let layout = generate(&file, 1);
        let ids: Vec<_> = layout
            .zones
            .iter()
            .enumerate()
            .map(|(index, zone)| zone.id(index).to_string())
            .collect();
        (ids.join(" "), layout.objects.len(), layout)
    };
    let summary = |mode| {
        let (zones, objects, _) = placed(mode, json!([]));
        (zones, objects)
    };
    assert_eq!(summary("control"), ("control".into(), 0));
    assert_eq!(summary("race"), ("checkpoint-1 checkpoint-2 checkpoint-3".into(), 0));
    assert_eq!(summary("salvage"), ("depot-red depot-blue".into(), 5));
    assert_eq!(summary("football"), ("goal-red goal-blue".into(), 1));

    let red_goal = json!([{"id": "net", "kind": "goal", "team": "red", "x": 2, "y": 2}]);
    assert_eq!(placed("football", red_goal).0, "net goal-blue");
    assert_eq!(
        placed("control", json!([{"id": "control", "x": 2, "y": 2}])).0,
        "control control-placed"
    );

    let (ids, _, layout) =
        placed("control", json!([{"id": "corner", "kind": "control", "x": 1, "y": 1}]));
    assert_eq!(ids, "corner");
    assert!(way_to(&ways(&rows(&layout), layout.spawns[0].position()), DVec2::ONE).is_some());
}

#[test]
fn the_largest_map_gets_a_spawn_for_each_of_the_most_players() {
    let file = json!({"maxPlayers": 512, "map": {"generate": {"width": 512, "style": "maze", "features": FEATURES}}});
    assert_eq!(generate(&file, 1).spawns.len(), 512);
}
