//! Nodes that move with no skin: a door, a part beside a skeleton, and a model that never moves.

use serde_json::{Value, json};
use tickpit_animator::RigError;

use crate::puppet::*;

fn door() -> Model {
    let mut model = Model::of(&[
        ("frame", "", [0.0; 3]),
        ("hinge", "frame", [0.5, 0.0, 0.0]),
        ("handle", "hinge", [0.0, 1.0, 0.0]),
        ("sign", "frame", [0.0, 2.0, 0.0]),
    ]);
    model.json["skins"] = json!([]);
    model.turning("open", "hinge", 1.0, &[0.0, 90.0])
}

#[test]
fn the_joints_of_a_door_are_what_moves_and_what_that_hangs_from() {
    let mut model = door();
    // gltfpack puts a quantized mesh on a node of its own, with no name.
    let mesh = model.mesh([0.0; 3], [16383.0; 3]);
    let leaf = model.push("nodes", json!({"mesh": mesh, "scale": [6e-5, 6e-5, 6e-5]}));
    model.json["nodes"][1]["children"] = json!([2, leaf]);
    let rig = model.rig();
    assert_eq!(Vec::from_iter(rig.joint_names()), ["frame", "hinge", "handle"]);
    assert_eq!(Vec::from_iter(rig.nodes()), [0, 1, 2]);
    near(rig.joints_at("open", 1.0).unwrap()[2].z, 1.0, 1e-6);
}

#[test]
fn a_door_swings_once_and_rests() {
    let posed = door().channel("ajar", ("hinge", "rotation"), "STEP", &[0.0], &[about_x(90.0)]);
    for opened in [json!({"clip": "ajar"}), json!({"clip": "open", "loop": false})] {
        let mut door = posed.puppet(json!({"states": {"opened": opened}}));
        door.run(1).play("open", &options(json!({"then": "opened"}))).unwrap();
        let angles = Vec::from_iter((0..180).map(|_| door.run(1).degrees("hinge")));
        assert!(angles.is_sorted_by(|a, b| *a <= b + 1e-6), "{angles:?}");
        near(angles[29], 45.0, 1e-3);
        near(angles[179], 90.0, 1e-3);
        assert_eq!(door.state(), Some("opened"));
        assert_eq!(door.endings(), json!([["animation-end", "open", false]]));
    }
}

#[test]
fn a_state_that_is_frozen_at_the_start_of_a_clip_is_still_there_after_that_clip() {
    let closed = json!({"clip": "open", "loop": false, "speed": 0});
    let mut door = door().puppet(json!({"initial": "closed", "states": {"closed": closed}}));
    door.run(1).play("open", &options(json!({}))).unwrap();
    near(door.run(120).degrees("hinge"), 0.0, 1e-6);
}

#[test]
fn the_hinges_of_a_double_door_are_not_feet() {
    let mut model = Model::of(&[("left", "", [1.0, 0.0, 0.0]), ("right", "", [-1.0, 0.0, 0.0])])
        .turning("open", "left", 1.0, &[0.0, 90.0])
        .turning("open", "right", 1.0, &[0.0, 90.0]);
    model.json["skins"] = json!([]);
    assert_eq!(model.puppet(json!({})).feel()["feet_method"], "none");
}

#[test]
fn a_model_with_no_animation_is_a_rig_with_no_joints() {
    let mut model = Model::of(&[("crate", "", [0.0; 3])]);
    model.json["skins"] = json!([]);
    model.json["nodes"][0]["mesh"] = json!(model.mesh([0.0; 3], [1.0; 3]));
    let summary = |model: &Model| {
        let feel = model.puppet(json!({})).run(3).feel();
        json!([feel["joints"], feel["pose"], feel["clips"][0]["duration"]])
    };
    assert_eq!(summary(&model), json!([0, [], null]));
    let weights = [vec![0.0], vec![1.0]];
    let morphing = model.channel("swell", ("crate", "weights"), "LINEAR", &[0.0, 2.0], &weights);
    assert_eq!(summary(&morphing), json!([0, [], 2.0]));
}

/// A walker with nodes that its skin does not list: a spur on a foot, and a chain that floats by.
fn walker_with_parts(links: usize) -> Model {
    let mut model = Model::biped(["tip_l", "tip_r"]).walking("walk", 1.0, 1.0);
    let spur = model.push("nodes", json!({"name": "spur", "children": []}));
    model.json["nodes"][7]["children"] = json!([spur]);
    for link in 0..links {
        let children = Vec::from_iter((link > 0).then_some(spur + link));
        model.push("nodes", json!({"name": format!("link{link}"), "children": children}));
    }
    let drift = [vec![0.0; 3], vec![5.0, 0.0, 0.0]];
    let top = format!("link{}", links - 1);
    model
        .turning("walk", "spur", 1.0, &[0.0, 60.0])
        .turning("walk", "link0", 1.0, &[0.0, 60.0])
        .channel("walk", (&top, "translation"), "LINEAR", &[0.0, 1.0], &drift)
}

fn walk() -> Value {
    json!({"initial": "walk", "states": {"walk": {"clip": "walk"}}})
}

fn plain_walk() -> Value {
    Model::biped(["tip_l", "tip_r"]).walking("walk", 1.0, 1.0).puppet(walk()).run(30).feel()
}

#[test]
fn animated_nodes_beside_a_skeleton_move_and_change_none_of_its_measures() {
    let mut walker = walker_with_parts(20).puppet(walk());
    near(walker.run(30).degrees("spur"), 30.0, 1e-3);
    near(walker.place("link0").x, 2.5, 1e-6);
    assert_eq!(walker.feel(), plain_walk());
}

#[test]
fn too_many_such_nodes_are_a_defect_and_the_skeleton_still_plays() {
    let model = walker_with_parts(600);
    assert_eq!(model.rig().defects(), [RigError::TooLarge("joints and moving nodes", 512)]);
    assert_eq!(model.puppet(walk()).run(30).feel(), plain_walk());
}
