//! Paths over drawn maps, and properties of paths over random ones.

use std::collections::BTreeMap;

use proptest::{prelude::*, test_runner::RngSeed};
use tickpit_geometry::{IVec2, SIDES, rectangle};
use tickpit_player::{
    KnownMap, KnownTile, Owner, PathOptions, find_path, find_path_toward, turning_points,
};
use tickpit_protocol::{Ground, Terrain};

const SIDE: i32 = 8;

fn tile(glyph: char) -> Option<KnownTile> {
    Ground::from_glyph(glyph).map(|ground| KnownTile { ground, owner: Owner::Nobody })
}

/// The rows get an unseen outer ring, and `?` is unseen too.
fn drawn(rows: &[impl AsRef<str>]) -> KnownMap {
    let mut map = KnownMap::new(IVec2::new(rows[0].as_ref().len() as i32, rows.len() as i32) + 2);
    for (y, row) in (1..).zip(rows) {
        for (x, glyph) in (1..).zip(row.as_ref().chars()) {
            tile(glyph).into_iter().for_each(|tile| map.set(IVec2::new(x, y), tile));
        }
    }
    map
}

fn options(crosses_unseen: bool) -> PathOptions {
    PathOptions { crosses_unseen, ..PathOptions::default() }
}

/// Where the path from the first tile of the top row to the last one turns.
fn turns(rows: &[&str], options: &PathOptions) -> Option<Vec<[i32; 2]>> {
    let path = find_path(&drawn(rows), IVec2::ONE, IVec2::new(rows[0].len() as i32, 1), options)?;
    Some(turning_points(&path).map(|tile| tile.to_array()).collect())
}

#[test]
fn a_path_goes_round_an_obstacle_and_cuts_no_corner() {
    for row in [".#.", "._.", ".1."] {
        assert_eq!(turns(&[row], &options(true)), None);
        assert_eq!(turns(&[row, "..."], &options(true)).unwrap(), [[1, 2], [3, 2]]);
    }
}

#[test]
fn a_path_takes_a_drop_a_hazard_or_an_occupied_tile_only_if_it_must() {
    let free = options(true);
    assert!(turns(&[".a1."], &free).unwrap().is_empty());
    assert_eq!(turns(&[".a1.", "##a."], &free).unwrap(), [[3, 1], [3, 2], [4, 2]]);
    assert!(turns(&[".!."], &free).unwrap().is_empty());
    assert_eq!(turns(&[".!.", "..."], &free).unwrap(), [[1, 2], [3, 2]]);
    let crowded = PathOptions { occupied: [IVec2::new(2, 1)].into_iter().collect(), ..free };
    assert!(turns(&["..."], &crowded).unwrap().is_empty());
    assert_eq!(turns(&["...", "..."], &crowded).unwrap(), [[1, 2], [3, 2]]);
}

#[test]
fn a_search_at_its_limit_returns_the_start_of_the_path() {
    let limited = PathOptions { max_searched_tiles: Some(3), ..options(true) };
    let path = find_path(&drawn(&["????????"]), IVec2::ONE, IVec2::new(8, 1), &limited);
    assert_eq!(path.unwrap(), [1, 2, 3, 4].map(|x| IVec2::new(x, 1)));
}

#[test]
fn the_outer_ring_is_wall_before_it_is_seen() {
    let (map, ring) = (drawn(&["?"]), IVec2::new(0, 1));
    assert_eq!((map.tile(ring), map.terrain(ring)), (None, Some(Terrain::Wall)));
    assert_eq!(map.terrain(IVec2::ONE), None);
    for far in [IVec2::MIN, IVec2::MAX, IVec2::new(i32::MAX, i32::MIN)] {
        assert_eq!(map.tile(far), tile('#'));
        assert_eq!(find_path(&map, IVec2::ONE, far, &options(true)), None);
    }
}

#[test]
fn tiles_past_the_limit_on_distinct_ones_count_as_unseen() {
    let mut map = KnownMap::new(IVec2::splat(5)).with_max_distinct_tiles(2);
    let seen = ['#', '.', '~', '.'].map(|glyph| {
        map.set(IVec2::ONE, tile(glyph).unwrap());
        map.tile(IVec2::ONE)
    });
    assert_eq!(seen, [tile('#'), tile('.'), None, tile('.')]);
}

fn any_glyph() -> impl Strategy<Value = char> {
    prop::sample::select(Vec::from_iter("..............??###_%~:!+aa1b2".chars()))
}

fn any_map() -> impl Strategy<Value = KnownMap> {
    let row = prop::collection::vec(any_glyph(), SIDE as usize).prop_map(String::from_iter);
    prop::collection::vec(row, SIDE as usize).prop_map(|rows| drawn(&rows))
}

fn any_place() -> impl Strategy<Value = IVec2> {
    (1..=SIDE, 1..=SIDE).prop_map(IVec2::from)
}

/// The game's rule for a body that moves to a neighbouring tile.
fn can_enter(map: &KnownMap, from: IVec2, to: IVec2, crosses_unseen: bool) -> bool {
    map.ground(to).map_or(crosses_unseen, |ground| {
        let z = map.ground(from).unwrap_or(ground).elevation_meters;
        ground.terrain.has_floor() && !ground.stops_body_at(z)
    })
}

/// The tiles that a flood fill reaches in straight steps.
fn reachable(map: &KnownMap, start: IVec2) -> Vec<IVec2> {
    let (mut reached, mut next) = (vec![start], 0);
    while let Some(&from) = reached.get(next) {
        for to in SIDES.map(|side| from + side) {
            if can_enter(map, from, to, false) && !reached.contains(&to) {
                reached.push(to);
            }
        }
        next += 1;
    }
    reached
}

fn assert_drivable(map: &KnownMap, path: &[IVec2], crosses_unseen: bool) {
    for (from, to) in path.windows(2).map(|pair| (pair[0], pair[1])) {
        assert_eq!((to - from).abs().max_element(), 1, "{path:?}");
        assert!(map.is_interior(to) && can_enter(map, from, to, crosses_unseen), "{path:?}");
        if from.x != to.x && from.y != to.y {
            for swept in [to, to.with_x(from.x), to.with_y(from.y)] {
                assert!(can_enter(map, from, swept, crosses_unseen), "{path:?}");
                assert_ne!(map.terrain(swept), Some(Terrain::Hazard), "{path:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_map_holds_what_was_last_seen_of_each_tile(
        sightings in prop::collection::vec((-2..40, -2..40, any_glyph(), 0..3_usize), 0..300),
    ) {
        let (mut map, mut expected) = (KnownMap::new(IVec2::new(37, 31)), BTreeMap::new());
        for (x, y, glyph, owner) in sightings {
            let Some(ground) = Ground::from_glyph(glyph) else { continue };
            let owner = [Owner::Nobody, Owner::Ours, Owner::Theirs][owner];
            map.set(IVec2::new(x, y), KnownTile { ground, owner });
            expected.insert([x, y], KnownTile { ground, owner });
        }
        for at in rectangle(IVec2::splat(-2), IVec2::splat(40)) {
            let is_on_map = (0..37).contains(&at.x) && (0..31).contains(&at.y);
            let last = if is_on_map { expected.get(&at.to_array()).copied() } else { tile('#') };
            prop_assert_eq!(map.tile(at), last);
        }
    }

    #[test]
    fn a_path_joins_its_ends_by_steps_that_a_body_can_take(
        map in any_map(), start in any_place(), goal in any_place(), crosses_unseen: bool,
    ) {
        if let Some(path) = find_path(&map, start, goal, &options(crosses_unseen)) {
            prop_assert_eq!((path[0], path[path.len() - 1]), (start, goal));
            assert_drivable(&map, &path, crosses_unseen);
        }
    }

    #[test]
    fn a_path_is_found_exactly_when_a_flood_fill_reaches_the_goal(
        mut map in any_map(), start in any_place(), goal in any_place(),
    ) {
        map.set(start, tile('.').unwrap());
        let path = find_path(&map, start, goal, &options(false));
        prop_assert_eq!(path.is_some(), reachable(&map, start).contains(&goal));
    }

    #[test]
    fn a_path_toward_a_goal_ends_as_near_to_it_as_any_can(
        mut map in any_map(), start in any_place(), goal in any_place(),
    ) {
        map.set(start, tile('.').unwrap());
        let path = find_path_toward(&map, start, goal, &options(false));
        let nearest = reachable(&map, start).into_iter().map(|at| goal.distance_squared(at)).min();
        prop_assert_eq!(path[0], start);
        prop_assert_eq!(path.last().map(|&end| goal.distance_squared(end)), nearest);
        assert_drivable(&map, &path, false);
    }
}
