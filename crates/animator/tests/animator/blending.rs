//! Parameters, blend trees, stride matching, loop ranges, runs of clips and root motion.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::puppet::*;

fn tree(blend: Value, parameters: Value) -> Value {
    json!({"initial": "go", "parameters": parameters, "states": {"go": {"blend": blend}}})
}

fn walker(blend: Value) -> Puppet {
    let model = bowing_biped().walking("walk", 1.0, 1.0).walking("run", 0.5, 3.0);
    model.puppet(tree(blend, json!({"speed": {"source": "speed"}})))
}

/// The median speed of the left foot through the world while it is planted.
fn slip(puppet: &mut Puppet, speed: f64) -> f64 {
    puppet.controller.velocity = DVec3::Z * speed;
    let path: Vec<_> = (0..240).map(|_| puppet.run(1).place("foot_l")).collect();
    let planted = path.windows(2).filter(|pair| pair[0].y.max(pair[1].y) < 1e-6);
    let mut speeds: Vec<_> = planted.map(|pair| pair[0].distance(pair[1]) * 60.0).collect();
    speeds.sort_by(f64::total_cmp);
    speeds[speeds.len() / 2]
}

#[test]
fn a_line_of_points_mixes_the_two_either_side_and_holds_beyond_its_ends() {
    let points =
        json!([{"clip": "high", "at": 5}, {"clip": "low", "at": 1}, {"clip": "mid", "at": 2}]);
    let mut puppet = bowing_biped()
        .puppet(tree(json!({"parameter": "bow", "points": points}), json!({"bow": {}})));
    for (value, degrees, clip) in [
        (-9.0, 10.0, "low"),
        (1.5, 25.0, "low"),
        (2.0, 40.0, "mid"),
        (4.0, 60.0, "high"),
        (99.0, 70.0, "high"),
    ] {
        puppet.param("bow", value).unwrap();
        near(puppet.run(1).degrees("spine"), degrees, 0.1);
        assert_eq!(
            (puppet.anim().clip.unwrap().as_str(), puppet.anim().parameters["bow"]),
            (clip, value)
        );
    }
    assert_eq!(puppet.param("bow", f64::NAN).unwrap_err().name(), "RangeError");
}

fn plane() -> Puppet {
    let points = json!([{"clip": "low", "at": 0, "atY": 0}, {"clip": "mid", "at": 2, "atY": 0}, {"clip": "high", "at": 0, "atY": 2}]);
    bowing_biped().puppet(tree(
        json!({"parameter": "x", "parameterY": "y", "points": points}),
        json!({"x": {}, "y": {}}),
    ))
}

fn bow_at(puppet: &mut Puppet, x: f64, y: f64) -> f64 {
    puppet.param("x", x).and_then(|()| puppet.param("y", y)).unwrap();
    puppet.run(1).degrees("spine")
}

#[test]
fn a_plane_of_points_gives_each_its_own_clip_and_mixes_between() {
    let mut puppet = plane();
    for (x, y, degrees) in
        [(0.0, 0.0, 10.0), (2.0, 0.0, 40.0), (0.0, 2.0, 70.0), (1.0, 0.0, 25.0), (2.0, 2.0, 55.0)]
    {
        near(bow_at(&mut puppet, x, y), degrees, 0.1);
    }
}

#[test]
fn a_parameter_with_a_source_is_written_each_tick_from_the_controller() {
    let sources = [
        "speed",
        "strafeX",
        "strafeY",
        "inputSpeed",
        "inputStrafeX",
        "inputStrafeY",
        "verticalSpeed",
        "grounded",
    ];
    let parameters: Value = sources.iter().map(|name| (*name, json!({"source": name}))).collect();
    let mut puppet = bowing_biped().puppet(json!({"parameters": parameters}));
    // It faces +X, so its right is +Z.
    puppet.placement.rotation = DQuat::from_rotation_y(FRAC_PI_2);
    (puppet.controller.velocity, puppet.controller.input) =
        (DVec3::new(4.0, -2.0, 3.0), DVec3::new(-5.0, 0.0, -12.0));
    puppet.controller.is_grounded = true;
    puppet.param("speed", 77.0).unwrap();
    let values = puppet.run(1).anim().parameters;
    assert_eq!(sources.map(|name| values[name]), [5.0, 3.0, 4.0, 13.0, -12.0, -5.0, -2.0, 1.0]);
}

#[test]
fn a_smoothed_parameter_catches_up_in_its_time() {
    let mut puppet = bowing_biped()
        .puppet(json!({"parameters": {"speed": {"source": "speed", "smoothing": 0.5}}}));
    puppet.controller.velocity = DVec3::X;
    assert_eq!([15, 15].map(|ticks| puppet.run(ticks).anim().parameters["speed"]), [0.9, 0.99]);
}

#[test]
fn stride_matching_keeps_a_planted_foot_still_at_any_speed_and_without_it_the_foot_slides() {
    let points =
        json!([{"clip": "low", "at": 0}, {"clip": "walk", "at": 1}, {"clip": "run", "at": 3}]);
    for speed in [0.4, 1.0, 1.7, 3.0, 4.5] {
        let mut matched =
            walker(json!({"parameter": "speed", "strideMatch": true, "points": points}));
        near(slip(&mut matched, speed), 0.0, 1e-3);
    }
    near(slip(&mut walker(json!({"parameter": "speed", "points": points})), 4.5), 1.5, 1e-3);
}

#[test]
fn a_ref_speed_is_played_against_in_place_of_the_measured_one_and_an_odd_rate_is_warned_of() {
    let points = json!([{"clip": "low", "at": 0}, {"clip": "walk", "at": 1, "refSpeed": 4}, {"clip": "run", "at": 6}]);
    let mut puppet = walker(json!({"parameter": "speed", "strideMatch": true, "points": points}));
    near(slip(&mut puppet, 1.0), 0.75, 1e-3);
    assert_eq!(puppet.anim().speed, 0.25);
    let expected = json!([
        {"state": "go", "clip": "low", "at": 0.0, "measured": 0.0, "rate": 1.0},
        {"state": "go", "clip": "walk", "at": 1.0, "measured": 1.0, "ref_speed": 4.0, "rate": 0.25},
        {"state": "go", "clip": "run", "at": 6.0, "measured": 3.0, "rate": 2.0},
    ]);
    assert_eq!(puppet.feel()["strides"], expected);
    let [warning] = puppet.graph().warnings() else { panic!("not just one warning") };
    assert!(
        warning.to_string().starts_with("states.go.blend.points[1]: animator-stride-rate: "),
        "{warning}"
    );
}

#[test]
fn a_loop_range_plays_from_the_start_once_and_then_goes_round_its_part() {
    let model = bowing_biped().turning("rise", "spine", 1.0, &[0.0, 20.0, 40.0, 20.0, 90.0]);
    let ranged = |end: f64| {
        model.puppet(json!({"initial": "go", "states": {"go": {"clip": "rise", "loopStart": 0.25, "loopEnd": end}}}))
    };
    let mut puppet = ranged(0.75);
    assert_eq!([6, 36, 6, 30].map(|ticks| puppet.run(ticks).anim().playhead), [0.1, 0.7, 0.3, 0.3]);
    let range = &puppet.feel()["loop_ranges"][0];
    assert_eq!(
        (&range["loopable"], &range["seam_deg"], range.get("point")),
        (&json!(true), &json!(0.0), None)
    );
    near(range["max_step_deg"].as_f64().unwrap(), 20.0 / 15.0, 1e-3);
    assert_eq!(puppet.feel().get("loop_seams"), None);

    let seam = json!({"state": "go", "clip": "rise", "next": "rise", "seam_deg": 20.0, "joint": "spine", "loop_range": [0.25, 0.5]});
    assert_eq!(ranged(0.5).feel()["loop_seams"], json!([seam]));
}

#[test]
fn a_ranged_blend_point_is_measured_and_matched_over_its_range() {
    let points = json!([{"clip": "low", "at": 0}, {"clip": "start", "at": 2, "loopStart": 0.5}]);
    let keys = [0.0, 0.0, 2.0].map(|z| vec![0.0, 1.0, z]);
    let model =
        bowing_biped().channel("start", ("hips", "translation"), "LINEAR", &[0.0, 1.0, 2.0], &keys);
    let feel = model
        .puppet(tree(
            json!({"parameter": "speed", "strideMatch": true, "points": points}),
            json!({"speed": {}}),
        ))
        .feel();
    let found = [
        &feel["clips"][5]["ground_speed"],
        &feel["loop_ranges"][0]["ground_speed"],
        &feel["strides"][1]["rate"],
        &feel["loop_ranges"][0]["point"],
    ];
    assert_eq!(json!(found), json!([1.0, 2.0, 1.0, 1]));
}

#[test]
fn a_state_plays_its_clips_in_turn_and_each_hand_over_that_jumps_is_a_seam() {
    let model = bowing_biped().turning("back", "spine", 0.5, &[60.0, 40.0]);
    let mut puppet = model
        .puppet(json!({"initial": "go", "states": {"go": {"clips": ["swing", "back", "mid"]}}}));
    let heads = [30, 45, 30, 60]
        .map(|ticks| puppet.run(ticks).anim())
        .map(|anim| json!([anim.clip, anim.playhead]));
    assert_eq!(
        json!(heads),
        json!([["swing", 0.5], ["back", 0.25], ["mid", 0.25], ["swing", 0.25]])
    );
    let seam =
        json!({"state": "go", "clip": "mid", "next": "swing", "seam_deg": 40.0, "joint": "spine"});
    assert_eq!(puppet.feel()["loop_seams"], json!([seam]));
    assert!(puppet.graph().warnings()[0].message.starts_with("animator-loop-seam: "));
}

#[test]
fn root_motion_leaves_the_pose_and_comes_out_in_world_metres_through_every_lap() {
    let model = bowing_biped().travelling("march", 1.0, 3.0);
    let states =
        json!({"go": {"clip": "march", "rootMotion": true}, "drift": {"clip": "march", "fade": 0}});
    let mut puppet = model.scaled_puppet(json!({"initial": "go", "states": states}), 2.0);
    puppet.placement.rotation = DQuat::from_rotation_y(FRAC_PI_2);
    assert_eq!(puppet.root_delta(), DVec3::ZERO);
    for _ in 0..150 {
        assert!(
            puppet.run(1).root_delta().abs_diff_eq(DVec3::X * 0.1, 1e-6),
            "{}",
            puppet.root_delta()
        );
        assert!(puppet.place("hips").abs_diff_eq(DVec3::Y * 2.0, 1e-6));
    }
    puppet.set("drift").unwrap();
    assert_eq!(puppet.run(30).root_delta(), DVec3::ZERO);
    near(puppet.place("hips").x, 3.0, 1e-6);
}

#[test]
fn a_state_with_root_motion_may_read_the_input_and_not_the_velocity() {
    let with = |source: &str| {
        let state = json!({"rootMotion": true, "blend": {"parameter": "pace", "points": [{"clip": "low", "at": 0}]}});
        bowing_biped()
            .graph(
                json!({"parameters": {"pace": {"source": source}}, "states": {"go": state}}),
                1.0,
            )
            .err()
    };
    for source in ["speed", "strafeX", "strafeY"] {
        assert!(
            with(source).unwrap()[0]
                .starts_with("states.go.blend.parameter: animator-root-motion-source: ")
        );
    }
    assert_eq!(["inputSpeed", "inputStrafeX", "inputStrafeY"].map(with), [None, None, None]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_blend_stays_among_its_clips_and_has_no_cliff(x in -5.0..5.0_f64, y in -5.0..5.0_f64) {
        let mut puppet = plane();
        let here = bow_at(&mut puppet, x, y);
        prop_assert!((9.999..70.001).contains(&here));
        prop_assert!((bow_at(&mut puppet, x + 0.01, y - 0.01) - here).abs() < 1.0);
    }
}
