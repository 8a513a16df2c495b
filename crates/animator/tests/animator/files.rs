//! Reading glTF, and sampling its three kinds of key.

use glam::DVec3;
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;
use tickpit_animator::{AnimatorSpec, Graph, Rig, RigError};

use crate::puppet::*;

fn stick() -> Model {
    Model::of(&[("base", "", [0.0; 3]), ("tip", "base", [0.0, 1.0, 0.0])])
}

fn tip(model: &Model, seconds: f64) -> DVec3 {
    model.rig().joints_at("clip", seconds).unwrap()[1]
}

fn sliding(how: &str, values: &[f64]) -> Model {
    let values = Vec::from_iter(values.iter().map(|&x| vec![x, 0.0, 0.0]));
    stick().channel("clip", ("base", "translation"), how, &[1.0, 3.0], &values)
}

fn glb(model: &Model) -> Vec<u8> {
    let mut json = model.json.clone();
    json["buffers"] = json!([{"byteLength": model.bytes.len()}]);
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let length = word(28 + text.len() + model.bytes.len());
    let parts: [&[u8]; 9] = [
        b"glTF",
        &word(2),
        &length,
        &word(text.len()),
        b"JSON",
        &text,
        &word(model.bytes.len()),
        b"BIN\0",
        &model.bytes,
    ];
    parts.concat()
}

#[test]
fn step_keys_hold_and_linear_keys_go_straight_and_both_rest_outside_their_times() {
    let along = |model: Model| {
        [0.0, 1.0, 1.5, 2.999, 3.0, 9.0].map(|time| (tip(&model, time).x * 1e3).round() / 1e3)
    };
    assert_eq!(along(sliding("STEP", &[2.0, 6.0])), [2.0, 2.0, 2.0, 2.0, 6.0, 6.0]);
    assert_eq!(along(sliding("LINEAR", &[2.0, 6.0])), [2.0, 2.0, 3.0, 5.998, 6.0, 6.0]);
}

#[test]
fn cubic_keys_follow_their_tangents() {
    // x = t³ has the value 1 and the slope 3 at t = 1, and 27 and 27 at t = 3.
    let model = sliding("CUBICSPLINE", &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0]);
    for time in [1.0, 1.3, 2.0, 2.9, 3.0] {
        near(tip(&model, time).x, time * time * time, 1e-9);
    }
}

#[test]
fn a_rotation_turns_at_an_even_rate_and_the_short_way() {
    let far_side = about_x(120.0).iter().map(|it| -it).collect();
    let model = stick().channel(
        "clip",
        ("base", "rotation"),
        "LINEAR",
        &[0.0, 1.0],
        &[about_x(0.0), far_side],
    );
    near(tip(&model, 0.25).z, 0.5, 1e-6);
}

#[test]
fn scale_keys_and_a_matrix_above_the_joints_both_count() {
    let mut model = stick().channel(
        "clip",
        ("base", "scale"),
        "LINEAR",
        &[0.0, 1.0],
        &[vec![1.0; 3], vec![3.0; 3]],
    );
    model.push(
        "nodes",
        json!({"children": [0], "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1]}),
    );
    assert_eq!(tip(&model, 0.5), DVec3::new(5.0, 4.0, 0.0));
    assert_eq!(Vec::from_iter(model.rig().joint_names()), ["base", "tip"]);
}

#[test]
fn packed_and_sparse_accessors_are_read() {
    let mut model = stick().turning("clip", "base", 1.0, &[0.0, 0.0]);
    let quarter_turn = [-23170_i16, 0, 0, 23170].into_iter().flat_map(i16::to_le_bytes);
    let (plain, changed) =
        (model.view([0, 0, 0, 0, 0, 0, 255, 127].repeat(2)), model.view(quarter_turn));
    let sparse = json!({"count": 1, "indices": {"bufferView": model.view([1]), "componentType": 5121}, "values": {"bufferView": changed}});
    model.json["accessors"][1] = json!({"bufferView": plain, "count": 2, "type": "VEC4", "componentType": 5122, "normalized": true, "sparse": sparse});
    assert!(tip(&model, 0.0).abs_diff_eq(DVec3::Y, 1e-4));
    assert!(tip(&model, 1.0).abs_diff_eq(DVec3::NEG_Z, 1e-4));
}

#[test]
fn a_buffer_may_be_in_the_glb_or_beside_the_file() {
    let model = sliding("LINEAR", &[2.0, 6.0]);
    let mut json = model.json.clone();
    json["buffers"] = json!([{"byteLength": model.bytes.len(), "uri": "my%20keys.bin"}]);
    let beside = |name: &str| (name == "my keys.bin").then(|| model.bytes.clone());
    for file in [glb(&model), json.to_string().into_bytes()] {
        assert_eq!(Rig::read(&file, &beside).unwrap().joints_at("clip", 2.0).unwrap()[1].x, 4.0);
    }
    let missing = Rig::read(json.to_string().as_bytes(), &|_| None).unwrap_err();
    assert_eq!(missing, RigError::MissingBuffer("`my keys.bin`".into()));
}

#[test]
fn each_kind_of_wrong_file_is_named() {
    let refusal = |file: &[u8]| Rig::read(file, &|_| None).unwrap_err().to_string();
    let sound = sliding("LINEAR", &[2.0, 6.0]);
    let changed = |pointer: &str, value| {
        let mut model = sound.clone();
        *model.json.pointer_mut(pointer).unwrap() = value;
        refusal(&model.file())
    };
    for (found, expected) in [
        (refusal(b""), "is not glTF 2.0"),
        (refusal(b"Kaydara FBX Binary"), "is not glTF 2.0"),
        (refusal(&glb(&sound)[..200]), "it is cut short"),
        (changed("/asset/version", json!("1.0")), "its version is `1.0`"),
        (refusal(br#"{"asset": {"version": "2.0"}, "nodes": [{}]}"#), "has no skin, no mesh"),
        (changed("/skins/0/joints/0", json!(7)), "names node 7, which is missing"),
        (changed("/nodes/1/children", json!([0])), "a ring of nodes"),
        (changed("/accessors/1/count", json!(3)), "cut short"),
        (changed("/accessors/1/count", json!(1)), "more keys than values"),
        (changed("/accessors/1/count", json!(1_u64 << 40)), "has over 8000000"),
        (changed("/accessors/1/type", json!("VEC2")), "of the wrong type"),
        (refusal(&sliding("LINEAR", &[f64::NAN, 1.0]).file()), "not finite"),
    ] {
        assert!(found.contains(expected), "{found}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Digits are changed to digits, so that most files still parse and get further in.
    #[test]
    fn a_changed_file_gives_a_rig_that_can_be_measured_or_an_error_with_a_fix(
        changes in prop::collection::vec((any::<prop::sample::Index>(), 0_u8..10), 1..4),
    ) {
        let mut file = glb(&Model::biped(["foot_l", "foot_r"]).walking("walk", 1.0, 1.0).turning("walk", "arm", 1.0, &[0.0, 9.0]));
        let digits: Vec<_> = (0..file.len()).filter(|&at| !(12..file.len() - 200).contains(&at) || file[at].is_ascii_digit()).collect();
        for (place, digit) in changes {
            file[*place.get(&digits)] = b'0' + digit;
        }
        match Rig::read(&file, &|_| None) {
            Ok(rig) => prop_assert!(Graph::new(rig, &AnimatorSpec::default(), 1.0).is_ok()),
            Err(error) => prop_assert!(error.to_string().contains("; ")),
        }
    }
}
