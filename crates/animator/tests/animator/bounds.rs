//! The box round a model's meshes.

use glam::{DMat4, DVec3};
use serde_json::json;

use crate::puppet::*;

#[track_caller]
fn assert_bounds(model: &Model, expected: [[f64; 3]; 2]) {
    let found = model.rig().bounds().unwrap();
    let agree = |end: usize| found[end].abs_diff_eq(expected[end].into(), 1e-4);
    assert!(agree(0) && agree(1), "{found:?}");
}

fn post() -> Model {
    Model::of(&[("base", "", [0.0, 1.0, 0.0])])
}

#[test]
fn a_model_with_no_mesh_has_no_bounds() {
    assert_eq!(post().rig().bounds(), None);
}

#[test]
fn each_mesh_of_the_shown_scene_is_placed_by_its_node_and_those_above() {
    let mut model = post();
    let mesh = model.mesh([0.0; 3], [1.0, 2.0, 3.0]);
    let lying = model.push("nodes", json!({"mesh": mesh, "rotation": about_x(90.0)}));
    model.json["nodes"][0]["children"] = json!([lying]);
    let small = json!({"mesh": mesh, "scale": [0.5, 0.5, 0.5], "translation": [-4, 0, 0]});
    let small = model.push("nodes", small);
    assert_bounds(&model, [[-4.0, -2.0, 0.0], [1.0, 1.0, 2.0]]);

    model.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [small]}]);
    model.json["scene"] = json!(1);
    assert_bounds(&model, [[-4.0, 0.0, 0.0], [-3.5, 1.0, 1.5]]);
}

/// gltfpack stores whole numbers and gltf-transform fractions. Both scale them in the skin.
#[test]
fn a_quantized_skinned_mesh_is_placed_by_its_skin_and_not_by_its_node() {
    for (is_normalized, scale) in [(false, 2.0 / 32767.0), (true, 2.0)] {
        let mut model = post();
        let mesh = model.mesh([-32767.0, 0.0, 0.0], [32767.0; 3]);
        model.json["accessors"][0]["componentType"] = json!(5122);
        model.json["accessors"][0]["normalized"] = json!(is_normalized);
        model.push("nodes", json!({"mesh": mesh, "skin": 0, "translation": [9, 9, 9]}));
        let inverse_bind =
            DMat4::from_translation(DVec3::NEG_Y) * DMat4::from_scale(DVec3::splat(scale));
        let numbers = inverse_bind.to_cols_array().into_iter();
        let view = model.view(numbers.flat_map(|it| (it as f32).to_le_bytes()));
        let matrices =
            json!({"bufferView": view, "count": 1, "type": "MAT4", "componentType": 5126});
        model.json["skins"][0]["inverseBindMatrices"] = json!(model.push("accessors", matrices));
        assert_bounds(&model, [[-2.0, 0.0, 0.0], [2.0; 3]]);
    }
}
