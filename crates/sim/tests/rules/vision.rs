use proptest::prelude::*;
use serde_json::json;
use tickpit_geometry::{DVec2, IVec2, direction, first_blocked, tile_at};
use tickpit_protocol::{Ground, Outcome};

use crate::{pit::*, random_play::random_map};

#[test]
fn passive_vision_is_free_and_covers_the_half_circle_before_the_torso() {
    let spawns = [at(4, 3, 0), at(4, 1, 0), at(3.9, 5, 0)];
    let mut pit = pit(&room(7, 5), &spawns);
    let me = pit.wait(1.0).me(A);
    assert_eq!((me.vision_arc_degrees, me.energy_reserve), (180.0, 100.0));
    assert!(pit.sees(A, B) && !pit.sees(A, C));
    let known = "
        ????####?
        ????....#
        ????....#
        ????....#
        ????....#
        ????....#
        ????####?";
    assert_eq!(pit.known(A), drawn(known));
}

#[test]
fn aim_turns_the_short_way_at_the_turn_rate_and_recentres_the_arc() {
    let mut pit = pit(&room(9, 9), &[at(5, 5, 10), at(4, 1, 0)]);
    assert_eq!(pit.act(A, &[aim(280)]).me.torso_facing_degrees, 352.0);
    assert!(!pit.sees(A, B));
    assert_eq!(pit.wait(0.2).me(A).torso_facing_degrees, 280.0);
    let seen = &pit.glance(A).visible_players[0];
    assert_eq!((seen.distance_meters, seen.bearing_degrees), (4.123, 255.964));
}

#[test]
fn range_is_the_lesser_of_the_sight_stat_and_the_maps_diagonal() {
    assert_eq!(pit(&room(6, 4), &[at(1, 1, 0)]).me(A).resolved_max_sight_range_meters, 10.0);

    let stats = json!({"agentStats": {"maxSightRangeMeters": 4}});
    let pit = pit_with(&room(9, 3), &[at(1, 1, 0), at(5, 1, 0), at(5, 2, 0)], stats);
    assert_eq!(pit.me(A).vision_range_meters, 4.0);
    assert!(pit.sees(A, B) && !pit.sees(A, C));
}

#[test]
fn nothing_is_visible_through_a_wall_or_a_rift_wall_and_all_else_lets_sight_by() {
    for (tile, opaque) in [("#", true), ("%", true), ("_", false), ("8", false), (":", false)] {
        let pit = pit(&format!("#######\n#..{tile}..#\n#######"), &[at(1, 1, 0), at(5, 1, 180)]);
        assert_eq!(pit.sees(A, B), !opaque, "through {tile}");
        assert_eq!(pit.world.known_rows(A)[1].contains("???"), opaque, "through {tile}");
    }
}

#[test]
fn two_walls_that_touch_at_a_corner_let_nothing_through() {
    let map = "
        ######
        #..#.#
        #..#.#
        ###..#
        #....#
        ######";
    let pit = pit(map, &[at(1, 1, 45), at(4, 4, 225)]);
    assert!(!pit.sees(A, B) && !pit.sees(B, A));
    assert_eq!(pit.world.known_rows(A)[3], "?##???");
}

#[test]
fn tiles_accumulate_as_they_enter_the_arc_and_stay_known() {
    let mut pit = pit(&room(5, 1), &[at(3, 1, 0)]);
    assert_eq!(pit.world.known_rows(A)[1], "???...#");
    let cursor = pit.world.tile_cursor(A);
    pit.act(A, &[aim(180)]);
    assert_eq!(pit.wait(0.5).world.known_rows(A)[1], "#.....#");
    assert!(pit.world.tiles_since(A, cursor).iter().all(|tile| tile.x < 3));
}

#[test]
fn a_units_own_tile_is_known_even_when_it_sees_nothing() {
    let pit =
        pit_with(&room(3, 1), &[at(2.3, 1, 0)], json!({"agentStats": {"maxSightRangeMeters": 0}}));
    assert_eq!(pit.known(A), "?????\n??.??\n?????");
}

#[test]
fn a_known_tile_that_changes_out_of_sight_keeps_its_old_value_until_seen_again() {
    let mut pit = pit(&room(5, 1), &[at(2, 1, 0)]);
    pit.act(A, &[aim(180)]);
    pit.wait(0.5);
    let cursor = pit.world.tile_cursor(A);
    assert!(pit.world.set_tile(IVec2::new(4, 1), Ground::from_glyph('#').unwrap()));
    assert_eq!(pit.wait(0.5).world.known_rows(A)[1], "#.....#");
    assert_eq!(pit.world.tiles_since(A, cursor), []);

    pit.act(A, &[aim(0), go_at(0, 2)]);
    assert_eq!(pit.wait(2.0).world.known_rows(A)[1], "#...#.#");
    let changed = pit.world.tiles_since(A, cursor);
    assert_eq!(
        changed.iter().map(|tile| (tile.x, tile.blocks_movement)).collect::<Vec<_>>(),
        [(4, true)]
    );
    near(pit.me(A).position.x, 3.1, 0.005);
}

#[test]
fn a_scan_replaces_the_passive_arc_for_its_duration_and_costs_by_the_formula() {
    let mut pit = pit(&room(19, 9), &[at(10, 5, 0), at(7, 5, 0), at(13, 5, 0)]);
    let scan = json!({"type": "scan", "arcDegrees": 90, "rangeMeters": 10, "durationSeconds": 2, "headingDegrees": 180});
    let frame = pit.act(A, &[scan]);
    assert_eq!(frame.action_results[0].energy_cost, 10.0 * (90.0 / 360.0) * 0.4 * 2.0);
    let me = frame.me;
    assert_eq!(
        (me.vision_arc_degrees, me.vision_range_meters, me.scan_seconds_remaining),
        (90.0, 10.0, 1.95)
    );
    assert!(pit.wait(1.95).sees(A, B) && !pit.sees(A, C));
    assert!(!pit.wait(0.05).sees(A, B) && pit.sees(A, C));
}

#[test]
fn a_scan_has_full_range_when_it_names_none_never_more_and_zero_means_zero() {
    for (range, resolved) in [(json!(null), 10.0), (json!(1e308), 10.0), (json!(0), 0.0)] {
        let mut pit = pit(&room(6, 4), &[at(1, 1, 0), at(2, 1, 0)]);
        let frame = pit.act(A, &[plain("scan").with("rangeMeters", range)]);
        assert_eq!((frame.me.vision_arc_degrees, frame.me.vision_range_meters), (360.0, resolved));
        assert_eq!(frame.action_results[0].energy_cost, resolved * 0.4);
        assert_eq!(pit.sees(A, B), resolved > 0.0);
    }
}

#[test]
fn aim_cancels_a_scan_so_their_order_in_a_command_matters() {
    let mut pit = pit(&room(6, 4), &[at(1, 1, 0)]);
    assert_eq!(pit.act(A, &[aim(90), plain("scan")]).me.vision_arc_degrees, 360.0);
    assert_eq!(pit.act(A, &[aim(90)]).me.vision_arc_degrees, 180.0);
    let me = pit.act(A, &[plain("scan"), aim(0)]).me;
    assert_eq!((me.vision_arc_degrees, me.scan_seconds_remaining), (180.0, 0.0));
}

#[test]
fn a_zone_is_listed_while_its_centre_is_in_sight_or_the_unit_stands_in_it() {
    let zones = json!({"zones": [
        {"id": "underfoot", "x": 2, "y": 1, "radiusMeters": 1.5},
        {"id": "behind", "x": 1, "y": 1, "radiusMeters": 1},
        {"id": "ahead", "x": 4, "y": 1, "radiusMeters": 0.5},
        {"id": "walled-off", "x": 6, "y": 1, "radiusMeters": 2.5}]});
    let pit = pit_with("########\n#....#.#\n########", &[at(3, 1, 0)], zones);
    let listed = pit.glance(A).arena.world_zones;
    assert_eq!(listed.iter().map(|zone| &*zone.id).collect::<Vec<_>>(), ["underfoot", "ahead"]);
}

#[test]
fn a_drone_flies_over_gaps_shows_six_metres_around_it_and_is_always_listed_to_its_owner() {
    let map = "
        ###################
        #..___............#
        ########.##########
        ########.##########
        ###################";
    let mut pit = pit(map, &[at(1, 1, 180), at(8, 3, 270), at(15, 1, 0)]);
    let launch = pit.act(A, &[drone(8, 1)]);
    assert_eq!((launch.me.energy_reserve, launch.visible_drones[0].velocity.x), (90.0, 4.0));
    assert!(pit.wait(2.0).sees(A, B) && !pit.sees(A, C));
    assert_eq!(pit.glance(B).visible_drones[0].owner_id.as_ref(), "player-1");
    assert_eq!(pit.glance(C).visible_drones, []);

    let id = launch.visible_drones[0].id.as_ref();
    assert_eq!(pit.act(A, &[drone(30, 1).with("droneId", id)]).me.energy_reserve, 90.0);
    near(pit.wait(5.0).glance(A).visible_drones[0].position.x, 17.25, 0.07);
    assert_eq!(pit.wait(12.85).glance(A).visible_drones.len(), 1);
    assert_eq!(pit.wait(0.05).glance(A).visible_drones, []);
}

#[test]
fn a_drone_that_a_wall_has_stopped_goes_on_when_the_wall_goes_or_it_is_sent_elsewhere() {
    let mut pit = pit("###########\n#...#..#..#\n###########", &[at(1, 1, 0)]);
    let x_after = |pit: &mut Pit, seconds| pit.wait(seconds).glance(A).visible_drones[0].position.x;
    pit.act(A, &[drone(9, 1)]);
    near(x_after(&mut pit, 2.0), 3.25, 0.07);
    assert!(pit.world.set_tile(IVec2::new(4, 1), Ground::from_glyph('.').unwrap()));
    near(x_after(&mut pit, 2.0), 6.25, 0.07);
    pit.act(A, &[drone(2, 1).with("droneId", "drone-1")]);
    assert_eq!(x_after(&mut pit, 2.0), 2.0);
}

#[test]
fn in_a_crowd_each_unit_has_its_own_name_for_a_drone() {
    // The first and the last watch the field, and all between them face the other way.
    let mut spawns: Vec<_> = (0..65).map(|n| at(1 + n % 13, 1 + n / 13, 180)).collect();
    (spawns[0], spawns[64]) = (at(20, 1, 0), at(20, 5, 0));
    let mut pit = pit(&room(30, 5), &spawns);
    pit.step(&[(0, &[drone(25, 1)]), (64, &[drone(25, 5)])]);
    pit.wait(1.0);
    for (unit, owners) in [(0, ["player-1", "player-65"]), (64, ["player-65", "player-1"])] {
        let drones = pit.glance(unit).visible_drones;
        let names: Vec<_> = drones.iter().map(|it| (&*it.id, &*it.owner_id)).collect();
        assert_eq!(names, [("drone-1", owners[0]), ("drone-2", owners[1])]);
    }
    assert_eq!(pit.glance(1).visible_drones, []);
}

#[test]
fn a_unit_flies_at_most_max_drones_and_one_hit_destroys_one() {
    let mut pit = pit(&room(9, 3), &[at(1, 1, 0), at(9, 3, 180)]);
    let outcomes = [drone(5, 3), drone(5, 1), drone(5, 2)].map(|launch| pit.outcome(A, launch));
    assert_eq!(outcomes, [Outcome::Ok, Outcome::Ok, Outcome::LimitReached]);
    assert_eq!(pit.wait(2.0).outcome(B, drone(1, 1).with("droneId", "drone-1")), Outcome::NoTarget);

    pit.step(&[(A, &[fire(2)]), (B, &[fire(2)])]);
    let frame = pit.wait(0.5).frame(A);
    assert_eq!(
        frame.visible_drones.iter().map(|drone| &*drone.id).collect::<Vec<_>>(),
        ["drone-2"]
    );
    assert!(frame.events.contains(&"Your drone-1 was shot down.".into()));
}

#[test]
fn in_a_crowd_a_unit_sees_just_those_in_its_cone_and_shots_and_bodies_still_meet() {
    let places: Vec<_> = (0..60).map(|n| (1 + n * 37 % 140, 1 + n % 6, n * 90 % 360)).collect();
    let spawns: Vec<_> = places.iter().map(|&(x, y, facing)| at(x, y, facing)).collect();
    let spawns = [&[at(3, 8, 0), at(20, 8, 0), at(100, 8, 0), at(102, 8, 0)], &spawns[..]].concat();
    let mut pit = pit(&room(140, 8), &spawns);
    for unit in 0..spawns.len() {
        let me = pit.me(unit);
        let in_cone = |other: &tickpit_protocol::SelfView| {
            let way = other.position.xy() - me.position.xy();
            other.id != me.id
                && way.length() <= 50.0
                && way.dot(direction(me.torso_facing_degrees)) >= 0.0
        };
        let expected: Vec<_> =
            (0..spawns.len()).map(|it| pit.me(it)).filter(in_cone).map(|it| it.id).collect();
        let seen = pit.glance(unit).visible_players.into_iter().map(|seen| seen.player.id);
        assert_eq!(seen.collect::<Vec<_>>(), expected);
    }
    pit.step(&[(A, &[fire(10)]), (C, &[go(0)])]);
    pit.wait(1.5);
    assert_eq!(pit.energy(B), 80.0);
    assert!(pit.me(3).position.x > 102.1, "it was pushed");
}

#[test]
fn sight_runs_the_length_of_a_wide_map_and_a_tall_one() {
    let far_sight = json!({"agentStats": {"maxSightRangeMeters": 1000}});
    for (map, spawn) in [(room(200, 3), at(200, 2, 180)), (room(3, 200), at(2, 1, 90))] {
        let tiles = pit_with(&map, &[spawn], far_sight.clone()).frame(A).visible_tiles;
        assert_eq!(tiles.iter().filter(|tile| !tile.blocks_movement).count(), 600);
    }
}

proptest! {
    #![proptest_config(crate::random_play::cases(60))]

    /// Brute force agrees: a tile is discovered just when its centre is in the cone and a straight
    /// line reaches some part of it.
    #[test]
    fn discovered_tiles_are_those_that_a_line_from_the_eye_reaches(
        seed: u64, dx in -0.45..0.45, dy in -0.45..0.45, facing in 0.0..360.0,
    ) {
        let (map, floor) = random_map(seed, "......##");
        let eye = floor[0].as_dvec2() + DVec2::new(dx, dy);
        let mut pit = pit(&map, &[at(eye.x, eye.y, facing)]);
        let known: Vec<_> = pit.frame(A).visible_tiles.iter().map(|tile| IVec2::new(tile.x, tile.y)).collect();
        let map = pit.world.map();
        for tile in map.tiles().filter(|&tile| tile != tile_at(eye)) {
            let ahead = |point: DVec2| (point - eye).dot(direction(facing)) >= 0.0;
            let lit = |samples: i32| (0..=samples).any(|sample| {
                let along = f64::from(sample) / f64::from(samples) - 0.5;
                [(along, 0.5), (along, -0.5), (0.5, along), (-0.5, along)].iter().any(|&edge| {
                    let point = tile.as_dvec2() + DVec2::from(edge) * 0.999_999;
                    let solid = |other| other != tile && map.ground(other).terrain.is_solid();
                    ahead(point) && first_blocked(eye, point, solid).is_none()
                })
            });
            let in_view = ahead(tile.as_dvec2()) && (lit(8) || (known.contains(&tile) && lit(20_000)));
            prop_assert_eq!(known.contains(&tile), in_view, "tile {}", tile);
        }
    }
}
