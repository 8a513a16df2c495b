//! What is measured from poses: deviation, points, feet, clips and pops.

use glam::DVec3;
use serde_json::{Value, json};

use crate::puppet::*;

fn feet(model: &Model, declared: &[&str]) -> Value {
    let feel = model.puppet(json!({"feet": declared})).feel();
    let keys = ["feet_from", "feet_method", "feet_confidence", "foot_joints", "feet_unknown"];
    keys.iter().map(|&key| feel[key].clone()).collect()
}

fn reason(model: &Model) -> Value {
    model.puppet(json!({})).feel()["feet_reason"].take()
}

fn point(value: &Value) -> DVec3 {
    DVec3::from_array(serde_json::from_value(value.clone()).unwrap())
}

#[test]
fn a_joint_that_turns_where_it_stands_shows_in_the_deviation_and_the_points() {
    let model = Model::biped(["foot_l", "foot_r"]).turning("nod", "head", 1.0, &[0.0, 90.0, 180.0]);
    let mut puppet = model.scaled_puppet(
        json!({"initial": "nod", "states": {"nod": {"clip": "nod", "loop": false}}}),
        3.0,
    );
    let (before, after) = (puppet.feel(), puppet.run(60).feel());
    assert_eq!(before["bind_deviation"], 0.0);
    // Half a turn about X takes the point across a circle of radius 0.1 x sqrt(2/3), at any scale.
    near(after["bind_deviation"].as_f64().unwrap(), 0.2 * (2.0_f64 / 3.0).sqrt(), 1e-4);
    near(point(&before["pose"][2]).distance(DVec3::Y * 4.8), 0.1, 1e-4);
    assert_eq!(Vec::from_iter((0..10).filter(|&it| before["pose"][it] != after["pose"][it])), [2]);
}

#[test]
fn a_large_rig_gives_32_points_from_end_to_end() {
    let names: Vec<_> = (0..=100).map(|index| format!("link{index}")).collect();
    let joints: Vec<_> =
        names.windows(2).map(|pair| (&*pair[1], &*pair[0], [0.0, 1.0, 0.0])).collect();
    let feel = Model::of(&joints).puppet(json!({})).feel();
    let heights: Vec<_> =
        feel["pose"].as_array().unwrap().iter().map(|it| point(it).y.floor()).collect();
    assert_eq!(
        (heights.len(), heights[0], heights[31], &feel["joints"]),
        (32, 1.0, 100.0, &json!(100))
    );
    assert!(heights.windows(2).all(|pair| (3.0..=4.0).contains(&(pair[1] - pair[0]))));
}

#[test]
fn feet_are_found_by_the_best_evidence_that_there_is() {
    let (named, nameless) = (Model::biped(["LeftFoot", "ankle.R"]), Model::biped(["a", "b"]));
    let [named_walker, nameless_walker] =
        [&named, &nameless].map(|it| it.clone().walking("stroll", 1.0, 1.0));
    assert_eq!(
        feet(&named_walker, &["hand", "head", "tail"]),
        json!(["animator", "animator", 1.0, ["hand", "head"], ["tail"]])
    );
    assert_eq!(
        feet(&named_walker, &[]),
        json!(["auto", "names", 0.95, ["LeftFoot", "ankle.R"], []])
    );
    assert_eq!(feet(&named, &[]), json!(["auto", "names", 0.7, ["LeftFoot", "ankle.R"], []]));
    assert_eq!(feet(&nameless_walker, &[]), json!(["auto", "motion", 0.8, ["a", "b"], []]));
    assert_eq!(feet(&nameless, &[]), json!(["auto", "bind", 0.4, ["a", "b"], []]));
    assert_eq!(
        reason(&named_walker),
        "LeftFoot and ankle.R are named as feet, and the clip stroll plants them."
    );
    assert_eq!(reason(&nameless_walker), "The clip stroll plants a and b and lifts them in turn.");

    let mast = Model::of(&[("base", "", [0.0; 3]), ("top", "base", [0.0, 1.0, 0.0])]);
    assert_eq!(
        (feet(&mast, &[]), reason(&mast)),
        (json!(["auto", "none", null, [], []]), Value::Null)
    );
}

#[test]
fn with_fewer_than_two_of_the_declared_feet_they_are_chosen_by_height() {
    let model = Model::biped(["foot_l", "foot_r"]);
    assert_eq!(
        feet(&model, &["hand", "fot_r"]),
        json!(["auto", "bind", 0.4, ["foot_l", "foot_r"], ["fot_r"]])
    );
}

#[test]
fn a_foot_with_toes_counts_once_and_a_helper_joint_not_at_all() {
    for [heel_l, heel_r, method] in [["foot_l", "foot_r", "names"], ["end_l", "end_r", "bind"]] {
        let toe = |name: &'static str| {
            if method == "names" { format!("toe_{name}") } else { name.into() }
        };
        let toes = ["l1", "l2", "r1", "r2"].map(toe);
        let model = Model::of(&[
            ("hips", "", [0.0, 1.0, 0.0]),
            (heel_l, "hips", [0.2, -0.9, 0.0]),
            (heel_r, "hips", [-0.2, -0.9, 0.0]),
            (&toes[0], heel_l, [0.0, -0.1, 0.1]),
            (&toes[1], heel_l, [0.05, -0.09, 0.1]),
            (&toes[2], heel_r, [0.0, -0.1, 0.1]),
            (&toes[3], heel_r, [0.05, -0.09, 0.1]),
            ("ik_foot_target", "hips", [0.0, -0.5, 0.0]),
        ]);
        assert_eq!(
            feet(&model, &[]).as_array().unwrap()[1..4].iter().step_by(2).collect::<Vec<_>>(),
            [&json!(method), &json!([toes[0], toes[2]])]
        );
    }
}

#[test]
fn feet_are_given_in_the_world() {
    let mut puppet = Model::biped(["foot_l", "foot_r"]).scaled_puppet(json!({}), 2.0);
    puppet.placement.position = DVec3::new(5.0, 1.0, 7.0);
    puppet.placement.rotation = glam::DQuat::from_rotation_y(std::f64::consts::FRAC_PI_2);
    assert_eq!(puppet.feel()["feet"], json!([[5.0, 1.0, 6.6], [5.0, 1.0, 7.4]]));
}

#[test]
fn a_clips_speed_is_read_from_its_root_or_else_its_feet_at_the_entitys_scale() {
    let model = bowing_biped()
        .walking("walk", 1.0, 1.5)
        .walking("march", 2.0, 0.5)
        .travelling("march", 2.0, 1.0);
    let clips = model.scaled_puppet(json!({}), 2.0).feel()["clips"].take();
    let facts = |clip: usize| {
        ["ground_speed", "speed_from", "in_place", "root_travel", "loopable"]
            .map(|key| clips[clip][key].clone())
    };
    assert_eq!(
        json!([0, 5, 6].map(facts)),
        json!([
            [0.0, "none", null, 0.0, true],
            [3.0, "feet", true, 0.0, true],
            [1.0, "root", null, 2.0, true]
        ])
    );
}

#[test]
fn legs_that_pedal_in_the_air_cover_no_ground() {
    let lifted = [vec![0.0, 1.15, 0.0], vec![0.0, 1.15, 0.0]];
    let model = bowing_biped().walking("flail", 1.0, 1.0).channel(
        "flail",
        ("hips", "translation"),
        "LINEAR",
        &[0.0, 1.0],
        &lifted,
    );
    assert_eq!(model.puppet(json!({})).feel()["clips"][5]["speed_from"], "none");
}

#[test]
fn a_seam_is_a_jump_only_if_it_is_far_more_than_the_motion_beside_it() {
    let rising = [vec![0.0, 1.0, 0.0], vec![0.0, 1.5, 0.0]];
    let model = bowing_biped().turning("spin", "head", 0.5, &[0.0, 116.0, 232.0, 348.0]).channel(
        "rise",
        ("hips", "translation"),
        "LINEAR",
        &[0.0, 1.0],
        &rising,
    );
    let feel = model
        .puppet(json!({"states": {"a": {"clip": "rise"}, "b": {"clip": "swing", "loop": false}}}))
        .feel();
    let facts = |clip: usize| {
        ["loopable", "seam_deg", "seam_joint", "max_step_deg"]
            .map(|key| feel["clips"][clip][key].clone())
    };
    let expected = json!([
        [true, 0.0, null, 0.0],
        [false, 60.0, "spine", 1.0],
        [true, 12.0, "head", 11.6],
        [false, 0.0, "hips", 0.0]
    ]);
    assert_eq!(json!([0, 3, 5, 6].map(facts)), expected);
    assert_eq!(
        feel["loop_seams"],
        json!([{"state": "a", "clip": "rise", "next": "rise", "seam_deg": 0.0, "joint": "hips"}])
    );
}

#[test]
fn a_jump_is_a_pop_and_a_fast_steady_turn_or_a_fade_is_not() {
    let model = bowing_biped().turning("whirl", "head", 0.2, &[0.0, 120.0, 240.0, 360.0]);
    let states = json!({"whirl": {"clip": "whirl"}, "mid": {"clip": "mid", "fade": 0}, "low": {"clip": "low", "fade": 0}, "high": {"clip": "high"}});
    let mut whirler = model.puppet(json!({"initial": "whirl", "states": states}));
    assert_eq!(whirler.run(60).feel().get("pops"), None);

    let mut puppet = model.puppet(json!({"initial": "low", "states": states}));
    puppet.run(5).set("high").unwrap();
    assert_eq!(puppet.run(25).feel().get("pops"), None);
    for state in ["low", "mid"].repeat(5) {
        puppet.set(state).unwrap();
        puppet.run(10);
    }
    let pops = puppet.feel()["pops"].take();
    assert_eq!((&pops["count"], pops["recent"].as_array().unwrap().len()), (&json!(10), 8));
    assert_eq!(
        pops["worst"],
        json!({"frame": 31, "joint": "spine", "degrees": 60.0, "state": "low"})
    );
    assert_eq!(
        pops["recent"][7],
        json!({"frame": 121, "joint": "spine", "degrees": 30.0, "state": "mid"})
    );
}
