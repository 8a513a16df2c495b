//! Models that do not face +Z: finding them, and turning them.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use tickpit_animator::{Animator, Controller, Forward, Graph, Placement};

use crate::puppet::*;

const TURNS: [(f64, Forward); 3] =
    [(180.0, Forward::MinusZ), (90.0, Forward::PlusX), (-90.0, Forward::MinusX)];

fn biped() -> Model {
    Model::biped(["foot_l", "foot_r"])
}

/// The model under a top node that turns it about Y.
fn turned(mut model: Model, degrees: f64) -> Model {
    let rotation = DQuat::from_rotation_y(degrees.to_radians()).to_array();
    model.push("nodes", json!({"children": [0], "rotation": rotation}));
    model
}

fn graph(model: &Model, forward: Forward, spec: &Value) -> Graph {
    let spec = serde_json::from_value(spec.clone()).unwrap();
    Graph::new(model.rig().facing(forward), &spec, 1.0).unwrap()
}

fn advice(model: &Model, spec: Value) -> Option<Forward> {
    graph(model, Forward::PlusZ, &spec).wrong_facing().map(|wrong| wrong.forward)
}

fn blend(source: &str, points: Value) -> Value {
    json!({
        "parameters": {"p": {"source": source}},
        "states": {"go": {"blend": {"parameter": "p", "points": points}}},
    })
}

#[test]
fn the_way_that_a_model_faces_is_found_from_its_feet_or_its_root() {
    for model in [biped().walking("Rig|Walk", 1.0, 1.0), biped().travelling("fastRun", 1.0, 2.0)] {
        assert_eq!(advice(&model, json!({})), None);
        for (degrees, forward) in TURNS {
            let model = turned(model.clone(), degrees);
            assert_eq!(advice(&model, json!({})), Some(forward));
            assert_eq!(graph(&model, forward, &json!({})).wrong_facing(), None);
        }
    }
}

#[test]
fn a_wrong_forward_is_found_too() {
    let graph = graph(&biped().walking("walk", 1.0, 1.0), Forward::PlusX, &json!({}));
    assert_eq!(
        graph.wrong_facing().unwrap().to_string(),
        "animator-facing: the clip `walk` goes toward +Z, but the model is taken to face +X, so it \
         walks sideways"
    );
}

#[test]
fn a_clip_whose_name_says_nothing_counts_by_its_use() {
    let model = turned(biped().walking("Take 001", 1.0, 1.0), 180.0);
    let at = |at: f64| json!([{"clip": "Take 001", "at": at}]);
    for (spec, expected) in [
        (json!({}), None),
        (json!({"states": {"run": {"clip": "Take 001"}}}), Some(Forward::MinusZ)),
        (blend("speed", at(1.0)), Some(Forward::MinusZ)),
        (blend("strafeY", at(1.0)), Some(Forward::MinusZ)),
        (blend("strafeY", at(-1.0)), None),
        (blend("strafeX", at(1.0)), None),
    ] {
        assert_eq!(advice(&model, spec.clone()), expected, "{spec}");
    }
}

#[test]
fn backward_and_strafing_clips_raise_no_alarm_and_hide_none() {
    for name in ["Walking Backwards", "walk_bwd", "RunB", "run_180", "strafe", "Walk_L", "drunk"] {
        let model = biped().walking(name, 1.0, -1.0);
        assert_eq!(advice(&model, json!({})), None, "{name}");
        let model = turned(model.walking("walk", 1.0, 1.0), 180.0);
        assert_eq!(advice(&model, json!({})), Some(Forward::MinusZ), "{name}");
    }
    let unclear = biped().walking("walk2", 1.0, -1.0).walking("walk1", 1.0, 1.0);
    assert_eq!(advice(&unclear, json!({})), None);
    let backing = biped().walking("back", 1.0, -1.0);
    assert_eq!(advice(&backing, blend("speed", json!([{"clip": "back", "at": 1}]))), None);
}

#[test]
fn a_sliding_door_raises_no_alarm() {
    let slide = [vec![0.0; 3], vec![1.0, 0.0, 0.0]];
    let mut door = Model::of(&[("leaf", "", [0.0; 3])]);
    door.json["skins"] = json!([]);
    let door = door.channel("move", ("leaf", "translation"), "LINEAR", &[0.0, 1.0], &slide);
    assert_eq!(advice(&door, json!({})), None);
}

/// The joints, the feet and the entity's own position, after it has walked, looked and reached.
fn performance(model: &Model, forward: Forward) -> Vec<f64> {
    let spec = json!({
        "initial": "walk",
        "states": {"walk": {"clip": "walk", "rootMotion": true}},
        "lookAt": {"joints": ["spine", "head"]},
        "ik": {"arm": {"joints": ["arm", "elbow", "hand"], "pole": [0.3, 0, -1]}},
    });
    let mut animator = Animator::new(Arc::new(graph(model, forward, &spec)));
    let mut placement = Placement { rotation: DQuat::from_rotation_y(0.4), ..Placement::default() };
    animator.look_at(Some(&DVec3::new(4.0, 3.0, 5.0))).unwrap();
    animator.ik("arm", Some(&DVec3::new(0.7, 1.3, 0.6)), None).unwrap();
    for frame in 0..40 {
        animator.advance(frame, 1.0 / 60.0, &placement, &Controller::default());
        placement.position += animator.root_delta();
    }
    let report = animator.report("it", &placement);
    let bounds = animator.graph().rig().bounds().unwrap().map(|corner| corner.to_array());
    [report.pose, report.feet, vec![report.position], bounds.into()].concat().concat()
}

#[test]
fn with_its_forward_a_turned_model_does_all_that_the_straight_one_does() {
    let mut model = biped().walking("walk", 1.0, 1.0).travelling("walk", 1.0, 1.0);
    model.json["nodes"][0]["mesh"] = json!(model.mesh([-0.1, 0.0, -0.2], [0.3, 1.0, 0.4]));
    let straight = performance(&model, Forward::PlusZ);
    for (degrees, forward) in TURNS {
        let found = performance(&turned(model.clone(), degrees), forward);
        assert_eq!(found.len(), straight.len());
        found.iter().zip(&straight).for_each(|(&found, &expected)| near(found, expected, 2e-4));
    }
}

#[test]
fn a_top_joint_that_looks_turns_about_the_rigs_own_axes() {
    let model = Model::of(&[("turret", "", [0.0; 3]), ("muzzle", "turret", [1.0, 0.0, 0.0])]);
    let graph = graph(&model, Forward::PlusX, &json!({"lookAt": {"joints": ["turret"]}}));
    let (mut animator, target) = (Animator::new(Arc::new(graph)), DVec3::new(1.0, 2.0, 2.0));
    animator.look_at(Some(&target)).unwrap();
    animator.advance(0, 1.0, &Placement::default(), &Controller::default());
    let turn = animator.graph().rig().file_rotation() * animator.pose().transforms()[0].rotation;
    assert!((turn * DVec3::X).abs_diff_eq(target / 3.0, 1e-9), "{turn}");
}
