use serde_json::json;
use tickpit_protocol::{ActuatorStatus, Obstacle, Outcome, Terrain};

use crate::pit::*;

#[test]
fn rounding_a_position_gives_its_tile() {
    let mut pit = pit("#####\n#.:.#\n#####", &[at(1.6, 1, 0)]);
    let frame = pit.frame(A);
    let (x, y) = (frame.me.position.x.round() as i32, frame.me.position.y.round() as i32);
    let tile = frame.visible_tiles.iter().find(|tile| (tile.x, tile.y) == (x, y)).unwrap();
    assert_eq!(tile.terrain, Terrain::Rubble);
}

#[test]
fn a_move_sets_the_movement_facing_and_leaves_the_torso() {
    let mut pit = pit(&room(9, 9), &[at(5, 2, 180)]);
    pit.act(A, &[go(-270)]);
    let me = pit.wait(0.5).me(A);
    assert_eq!((me.movement_facing_degrees, me.torso_facing_degrees), (90.0, 180.0));
    assert_eq!((me.position.x, me.velocity.x), (5.0, 0.0));
    assert!(me.position.y > 3.0, "90 degrees is down the map");
}

#[test]
fn a_move_lasts_a_second_unless_told_and_then_the_unit_brakes_for_free() {
    let mut pit = pit(&room(20, 1), &[at(1, 1, 0)]);
    pit.act(A, &[plain("move").with("headingDegrees", 0)]);
    assert_eq!(pit.wait(0.95).speed(A), 5.0);
    let energy = pit.energy(A);
    assert_eq!(pit.wait(0.55).speed(A), 0.0);
    assert_eq!(pit.energy(A), energy);
}

#[test]
fn a_new_move_replaces_the_old_and_speed_zero_stops() {
    let mut pit = pit(&room(30, 1), &[at(15, 1, 0)]);
    pit.act(A, &[go(0)]);
    pit.wait(1.0).act(A, &[go_at(180, 2)]);
    assert_eq!(pit.wait(1.0).me(A).velocity.x, -2.0);
    pit.act(A, &[plain("move").with("speedMetersPerSecond", 0)]);
    assert_eq!(pit.wait(0.3).speed(A), 0.0);
}

#[test]
fn a_number_above_its_limit_is_clamped_and_the_result_says_so() {
    let mut pit = pit(&room(30, 9), &[at(1, 5, 0)]);
    let frame = pit.act(A, &[go_at(720, 1e308).with("durationSeconds", 1e308), aim(-1e308)]);
    let message = frame.action_results[0].message.as_deref().unwrap();
    assert_eq!(message, "speedMetersPerSecond clamped to 5; durationSeconds clamped to 30");
    assert!(frame.action_results.iter().all(|result| result.success));
    assert_eq!(pit.wait(1.0).me(A).velocity.x, 5.0);

    let far = plain("move").with("waypoints", json!([{"x": 1e308, "y": -1e308}]));
    assert_eq!(
        pit.act(A, &[far]).action_results[0].message.as_deref(),
        Some("waypoints clamped to the map")
    );
}

#[test]
fn a_unit_cannot_walk_off_the_edge_and_stops_at_the_inner_face() {
    let mut pit = pit(&room(3, 3), &[at(2, 2, 0)]);
    pit.act(A, &[go_at(225, 2)]);
    let me = pit.wait(3.0).me(A);
    assert!(me.alive);
    near(me.position.x, 0.5 + 0.4, 0.005);
    near(me.position.y, 0.5 + 0.4, 0.005);
}

#[test]
fn a_wall_that_the_unit_has_never_seen_blocks_it_and_the_feedback_says_so() {
    let mut pit = pit(&room(5, 1), &[at(1.2, 1, 0)]);
    assert!(pit.act(A, &[go_at(180, 1)]).action_results[0].success);
    let frame = pit.wait(1.0).act(A, &[go_at(180, 1)]);

    assert!(!frame.visible_tiles.iter().any(|tile| tile.x == 0), "the wall is behind it");
    let result = &frame.action_results[0];
    assert_eq!((result.success, result.outcome), (false, Outcome::Blocked));
    let feedback = result.actuator_feedback.unwrap();
    assert_eq!((feedback.blocked, feedback.blocked_by), (true, Some(Obstacle::Wall)));
    assert_eq!((feedback.requested, feedback.achieved), (1.0, 0.0));
}

#[test]
fn contacts_and_capabilities_are_fresh_every_frame_with_no_new_command() {
    let mut pit = pit(&room(3, 1), &[at(1, 1, 0)]);
    let first = pit.act(A, &[go_at(0, 2).with("durationSeconds", 2)]);
    assert!(first.action_results[0].success && !first.contacts.touching);

    let pushing = pit.wait(1.5).frame(A);
    assert!(pushing.action_results.is_empty());
    assert_eq!(pushing.capabilities.movement.status, ActuatorStatus::Blocked);
    let point = &pushing.contacts.points[..];
    assert_eq!((point.len(), point[0].kind, point[0].normal_degrees), (1, Obstacle::Wall, 180.0));
    near(pushing.me.last_contact_feedback.unwrap().impact_speed_meters_per_second, 2.0, 0.01);

    let resting = pit.wait(1.0).frame(A);
    assert_eq!(resting.capabilities.movement.status, ActuatorStatus::Idle);
    assert!(resting.contacts.touching, "contacts do not need a move");
}

#[test]
fn a_unit_slides_along_fifty_wall_tiles_with_no_false_hit_or_stun() {
    // A wall made of two terrains and a ledge has the most seams to catch on.
    let mixed = "#%3".repeat(20);
    let map = format!("{0}\n#{mixed}#\n#{1}#\n#{1}#\n{0}", "#".repeat(62), ".".repeat(60));
    for (y, heading) in
        [(1.9, 0.0), (1.9, -2.0), (1.9, -10.0), (1.9, -30.0), (3.1, 5.0), (3.1, 25.0)]
    {
        let mut pit = pit_with(
            &map,
            &[at(1, y, 0)],
            json!({"agentStats": {"motorSafeHeat": 0, "maxEnergy": 500}}),
        );
        pit.act(A, &[go(heading)]);
        let mut speed = 0.0;
        while pit.me(A).position.x < 53.0 {
            let frame = pit.wait(0.05).frame(A);
            assert_eq!(frame.me.stun_executes_remaining, 0);
            assert!(!frame.capabilities.movement.blocked, "blocked at {:?}", frame.me.position);
            assert!(frame.me.velocity.x >= speed - 0.002, "slowed at {:?}", frame.me.position);
            near(frame.me.position.y, y, 0.002);
            assert_eq!(frame.contacts.points.len(), 1);
            speed = frame.me.velocity.x;
        }
    }
}

#[test]
fn sliding_past_the_end_of_a_wall_or_a_doorway_gives_no_kick() {
    let map = "
        ####################
        #..................#
        #######.######.....#
        #..................#
        ####################";
    for start in 0..10 {
        let mut pit = pit(map, &[at(1.0 + f64::from(start) * 0.009, 2.9, 0)]);
        pit.act(A, &[go(0)]);
        let me = pit.wait(3.2).me(A);
        assert!(me.position.x > 15.0);
        near(me.position.y, 2.9, 0.01);
        assert_eq!((me.velocity.x, me.stun_executes_remaining), (5.0, 0));
    }
}

#[test]
fn nothing_passes_a_thin_wall_or_a_diagonal_joint_at_the_top_allowed_speed() {
    let map = "
        ##########
        #.......##
        #......#.#
        #.....#..#
        #....#...#
        #....#...#
        #....#...#
        ##########";
    let stats = json!({"agentStats": {
        "maxSpeedMetersPerSecond": 60, "maxAcceleration": 10000, "motorEnergyCost": 0,
        "bodyRadiusMeters": 0.1, "projectileSpeedMetersPerSecond": 1000, "maxEnergy": 1000}});
    for heading in (-20..=90).step_by(5) {
        let spawns = [at(4, 1, heading), at(7, 4, 0), at(2, 5, 0)];
        let mut pit = pit_with(map, &spawns, stats.clone());
        pit.step(&[(A, &[go(heading), fire(2), drone(8, 5)]), (C, &[go(heading - 45), fire(2)])]);
        for _ in 0..30 {
            let world = pit.wait(0.05).spectate();
            let units = [A, C].map(|unit| world.units[unit].me.position);
            let drones = world.drones.iter().map(|drone| drone.position);
            for at in units.into_iter().chain(drones) {
                assert!(at.x < 4.5 || at.x + at.y < 9.0, "heading {heading} got to {at:?}");
            }
        }
        assert_eq!(pit.energy(B), 1000.0, "a shot got through at heading {heading}");
    }
}

#[test]
fn slick_quarters_acceleration_and_braking_and_rubble_halves_top_speed() {
    let lanes = ["#", ".", "~", ":", "#"].map(|tile| format!("#{}#", tile.repeat(30))).join("\n");
    let spawns = [at(1, 1, 0), at(1, 2, 0), at(1, 3, 0)];
    let mut pit = pit_with(&lanes, &spawns, json!({"agentStats": {"drag": 0}}));
    let drive = [go(0).with("durationSeconds", 3)];
    pit.step(&[(A, &drive), (B, &drive), (C, &drive)]);
    pit.wait(0.15);
    assert_eq!([pit.speed(A), pit.speed(B)], [2.0, 0.5]);
    pit.wait(2.8);
    assert_eq!([pit.speed(A), pit.speed(B), pit.speed(C)], [5.0, 5.0, 2.5]);
    pit.wait(0.2);
    assert_eq!([pit.speed(A), pit.speed(B)], [3.0, 4.5]);
}

#[test]
fn waypoints_take_a_unit_round_the_corners_of_a_narrow_maze_and_stop_it_at_the_last() {
    let map = "
        ############
        #..........#
        ##########.#
        #..........#
        #.##########
        #..........#
        ############";
    let mut pit = pit(map, &[at(1, 1, 0)]);
    pit.act(A, &[through(&[(10, 1), (10, 3), (1, 3), (1, 5), (9, 5)])]);
    let me = pit.wait(12.0).me(A);
    near(me.position.x, 9.0, 0.05);
    near(me.position.y, 5.0, 0.05);
    assert_eq!(pit.speed(A), 0.0);
    assert_eq!(me.last_contact_feedback, None, "it never touched a wall");
    assert_eq!(pit.glance(A).capabilities.movement.status, ActuatorStatus::Idle);
}

#[test]
fn waypoints_give_up_after_half_a_second_blocked() {
    let mut pit = pit("#######\n#..#..#\n#######", &[at(2.1, 1, 0)]);
    pit.act(A, &[through(&[(5, 1)])]);
    assert!(pit.wait(0.35).glance(A).capabilities.movement.blocked);
    let energy = pit.wait(0.2).energy(A);
    assert_eq!(pit.glance(A).capabilities.movement.status, ActuatorStatus::Idle);
    assert_eq!(pit.wait(1.0).energy(A), energy);
}

#[test]
fn another_unit_blocks_a_move_and_stuns_nobody() {
    let mut pit = pit(&room(9, 1), &[at(1, 1, 0), at(9, 1, 180)]);
    pit.step(&[(A, &[go(0)]), (B, &[go(180)])]);
    let frame = pit.wait(2.0).frame(A);
    assert_eq!(frame.capabilities.movement.blocked_by, Some(Obstacle::Player));
    assert_eq!(frame.contacts.points[0].id.as_deref(), Some("player-2"));
    assert_eq!(frame.me.stun_executes_remaining, 0);
    near(frame.visible_players[0].distance_meters, 0.8, 0.01);
}

#[test]
fn a_pushed_object_slides_to_a_stop_and_a_ball_rolls_on_and_bounces() {
    let objects =
        json!({"objects": [object("box", "tow-target", 4, 1), object("ball", "ball", 4, 3)]});
    let mut pit = pit_with(&room(10, 3), &[at(1, 1, 0), at(1, 3, 0)], objects);
    let shove = [go(0).with("durationSeconds", 0.8)];
    pit.step(&[(A, &shove), (B, &shove)]);
    let ball_speeds: Vec<_> =
        (0..50).map(|_| pit.wait(0.05).spectate().objects[1].velocity.x).collect();
    assert!(ball_speeds.iter().any(|&speed| speed > 6.0), "{ball_speeds:?}");
    assert!(ball_speeds.iter().any(|&speed| speed < -4.0), "{ball_speeds:?}");
    let slid = &pit.spectate().objects[0];
    assert!(slid.position.x > 4.5 && slid.position.x < 8.0 && slid.velocity.x == 0.0, "{slid:?}");
}

#[test]
fn waypoints_brake_early_for_slick_ground_that_the_unit_has_seen() {
    let mut pit = pit("################\n#..........~~~_#\n################", &[at(1, 1, 0)]);
    pit.act(A, &[through(&[(13, 1)])]);
    let me = pit.wait(8.0).me(A);
    assert!(me.alive);
    near(me.position.x, 13.0, 0.05);
}

#[test]
fn a_unit_that_overshoots_its_last_waypoint_comes_back_and_a_position_will_do_as_one() {
    let mut pit = pit(&room(20, 1), &[at(1, 1, 0)]);
    pit.act(A, &[go(0)]);
    let here = pit.wait(1.0).me(A).position;
    pit.act(A, &[plain("move").with("waypoints", json!([here]))]);
    near(pit.wait(3.0).me(A).position.x, here.x, 0.05);
    assert_eq!(pit.speed(A), 0.0);
}
