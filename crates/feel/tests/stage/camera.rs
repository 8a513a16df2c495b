//! The camera rigs, the spring arm and shake.

use glam::DVec3;
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::show::*;

fn film(show: &mut Show, camera: &str) -> Vec<Value> {
    show.film(&look(camera), |stage| feel(stage, "section=camera")["camera"].take())
}

fn last(show: &mut Show, camera: &str) -> Value {
    show.feel(&look(camera))["camera"].take()
}

#[test]
fn the_third_person_rig_is_behind_the_torso_with_yaw_0_looking_north() {
    for (heading, forward, yaw) in [
        (270.0, [0.0, -0.5, -0.866], 0.0),
        (180.0, [-0.866, -0.5, 0.0], 90.0),
        (0.0, [0.866, -0.5, 0.0], -90.0),
    ] {
        let mut show = hall(json!({"spawns": [{"x": 10, "y": 4}]}));
        show.act(1, json!({"type": "aim", "headingDegrees": heading})).step(60);
        let camera = last(&mut show, "camera = { distance = 2, height = 1.5, pitchDegrees = -30 }");
        assert!(point(&camera["forward"]).abs_diff_eq(forward.into(), 1e-3));
        assert!(
            point(&camera["position"])
                .abs_diff_eq(DVec3::new(10.0, 1.5, 4.0) - DVec3::from(forward) * 2.0, 1e-3)
        );
        near(number(&camera["yaw"]).to_degrees(), yaw, 0.01);
        near(number(&camera["pitch"]).to_degrees(), -30.0, 0.01);
        near(
            number(&camera["to_player"]),
            point(&camera["position"]).distance(DVec3::new(10.0, 1.015, 4.0)),
            1e-3,
        );
    }
}

#[test]
fn the_arm_gives_way_at_once_and_eases_out_again() {
    let rows = [
        "############",
        "#..........#",
        "#...#......#",
        "#..........#",
        "#..........#",
        "############",
    ];
    let mut show = hall(json!({"map": {"rows": rows}, "spawns": [{"x": 6, "y": 1}]}));
    let arms: Vec<_> = film(show.go(1, 90.0, 2.0).step(45), "camera.pitchDegrees = 0")
        .iter()
        .map(|it| it["arm"].clone())
        .collect();
    let blocked = arms.iter().position(|arm| arm["blocked"] == true).unwrap();
    let freed = arms.iter().rposition(|arm| arm["blocked"] == true).unwrap() + 1;
    let length = |frame: usize| number(&arms[frame]["length"]);
    assert_eq!((length(blocked - 1), &arms[blocked]["blocker"]), (3.6, &json!("wall:4,2")));
    assert!(length(blocked) < 1.6 && length(freed) < 1.8);
    near(length((blocked + freed) / 2), 1.5 - 0.2, 0.011);
    assert!(
        (freed..freed + 60).all(|frame| length(frame + 1) > length(frame))
            && length(freed + 60) > 3.55
    );
}

#[test]
fn against_a_wall_the_arm_collapses_and_the_unit_fades_and_over_one_it_is_free() {
    let mut show = hall(json!({"spawns": [{"x": 1, "y": 4}]}));
    let arm = last(&mut show, "camera = {}")["arm"].take();
    assert_eq!(json!([arm["collapsed"], arm["fade"], arm["desired"]]), json!([true, 1.0, 3.6]));
    let arm = last(&mut show, "camera.height = 2.8")["arm"].take();
    assert_eq!(json!([arm["collapsed"], arm["blocked"], arm["fade"]]), json!([false, false, 0.0]));
}

#[test]
fn floors_stop_the_arm_too_and_its_probe_is_widened_to_hold_the_near_plane() {
    let camera = last(
        &mut hall(json!({})),
        "camera = { pitchDegrees = 45, near = 0.2, fovY = 90, probeRadius = 0.1 }",
    );
    near(number(&camera["near_radius"]), 0.2 * (1.0 + 1.0 + 2.4 * 2.4_f64).sqrt(), 1e-4);
    near(number(&camera["arm"]["probeRadius"]), number(&camera["near_radius"]) + 0.01, 1e-4);
    assert_eq!(
        (&camera["arm"]["blocker"], &camera["near_clear"]),
        (&json!("floor:9,4"), &json!(true))
    );
    assert_eq!(camera["clearance"], camera["position"][1]);
}

#[test]
fn the_other_rigs() {
    let mut show = hall(json!({}));
    show.step(20);
    let keys =
        ["kind", "source", "entity", "position", "look_at", "follow", "player_visible", "occluder"];
    let mut shown = |camera: &str| {
        keys.iter().map(|key| last(&mut show, camera)[key].take()).collect::<Value>()
    };
    assert_eq!(
        shown("camera.kind = 'first-person'"),
        json!(["first-person", "rig", null, [10.0, 1.45, 4.0], null, "player-1", true, null])
    );
    assert_eq!(
        shown(
            "camera = { kind = 'orbit', orbitDegreesPerSecond = 90, pitchDegrees = 0, distance = 2 }"
        ),
        json!(["orbit", "rig", null, [10.0, 1.45, 2.0], null, "player-1", true, null])
    );
    assert_eq!(
        shown("camera = { kind = 'fixed', position = [20, 1, 4] }"),
        json!([
            "fixed",
            "rig",
            null,
            [20.0, 1.0, 4.0],
            [10.0, 1.015, 4.0],
            "player-1",
            false,
            "player-2"
        ])
    );
    assert_eq!(
        shown("camera = { kind = 'fixed', position = [20, 9, 4], lookAt = [1, 2, 3] }"),
        json!(["fixed", "rig", null, [20.0, 9.0, 4.0], [1.0, 2.0, 3.0], null, true, null])
    );
    assert_eq!(
        shown(
            "camera = { kind = 'scene', entity = 'mast' }\nprops = [{ id = 'mast', x = -1, y = 4, height = 3 }]"
        ),
        json!(["scene", "entity", "mast", [29.0, 5.5, 4.0], null, null, true, null])
    );
}

#[test]
fn root_motion_moves_a_prop_and_the_camera_on_it() {
    // The mech's hips end 4 cm from where they began when it collapses.
    let look = look(
        "camera = { kind = 'scene', entity = 'dolly' }\nprops = [{ id = 'dolly', rig = 'r', x = 5, y = 4 }]\n\
         rigs.r = { model = 'mech.glb', scale = 10, animator = { initial = 'go', states.go = { clip = 'down', rootMotion = true } } }",
    );
    let feel = hall(json!({})).step(180).feel(&look);
    let clip = feel["animators"][0]["clips"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == "down")
        .unwrap();
    let (moved, laps) = (
        point(&feel["camera"]["position"]) - DVec3::new(5.0, 0.0, 4.0),
        9.0 / number(&clip["duration"]),
    );
    assert!(moved.length() > 1.0);
    near(moved.length(), laps * number(&clip["root_travel"]), 0.01);
}

#[test]
fn a_shake_moves_the_eye_by_what_it_says_and_dies_away() {
    let mut show = hall(json!({}));
    let cameras = film(
        show.step(1).shoot(1, 2.0).step(20),
        "[[cues]]\non = 'shot'\nshake = { meters = 0.1, seconds = 0.5 }",
    );
    let shaken: Vec<_> =
        (0..cameras.len()).filter(|&frame| cameras[frame].get("shake").is_some()).collect();
    assert_eq!(shaken, Vec::from_iter(4..33));
    for frame in shaken {
        let offset = point(&cameras[frame]["position"]).distance(point(&cameras[0]["position"]));
        near(number(&cameras[frame]["shake"]), offset, 2e-4);
        assert!(offset > 0.0 && offset <= 0.1 * (33 - frame) as f64 / 30.0 + 2e-4);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_swept_camera_never_enters_the_terrain_however_its_unit_blunders_about(
        moves in prop::collection::vec((0.0..360.0_f64, 0.0..360.0_f64), 8),
        (pitch, distance) in (-60..30, 1..8),
    ) {
        let rows = ["#########", "#.a1b2..#", "#.#...#.#", "#...3...#", "#########"];
        let mut show = hall(json!({"map": {"rows": rows}, "spawns": [{"x": 5, "y": 1}], "agentStats": {"wallStunSpeedMetersPerSecond": 99}}));
        for (course, aim) in moves {
            show.go(1, course, 4.0).act(1, json!({"type": "aim", "headingDegrees": aim})).step(8);
        }
        let text = format!("camera = {{ pitchDegrees = {pitch}, distance = {distance} }}\n[[cues]]\non = 'wall-impact'\nshake = {{ meters = 0.5, seconds = 1 }}");
        for camera in film(&mut show, &text) {
            prop_assert!(camera["near_clear"] == true, "{camera}");
        }
    }
}

#[test]
fn a_prop_shortens_the_arm_and_hides_the_unit_unless_it_is_not_solid() {
    let camera = |camera: &str, prop: &str| {
        let text = format!(
            "camera = {{ {camera} }}\nrigs.big = {{ model = 'mech.glb', scale = 2 }}\n\
             props = [{{ id = 'statue', rig = 'big', x = 7.5, y = 4{prop} }}]"
        );
        hall(json!({})).step(10).feel(&look(&text))["camera"].take()
    };
    let [stopped, through] = ["", "collide = false, distance = 6"].map(|keys| camera(keys, ""));
    assert_eq!(
        json!([stopped["arm"]["blocker"], stopped["player_visible"]]),
        json!(["statue", true])
    );
    assert_eq!(through["occluder"], "statue");
    let ghost = camera("", ", solid = false");
    assert_eq!(json!([ghost["arm"]["blocked"], ghost["player_visible"]]), json!([false, true]));
}
