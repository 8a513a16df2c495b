//! Files in the shapes that exporters and optimisers write.

use serde_json::{Value, json};
use tickpit_animator::{Rig, RigError};

use crate::puppet::*;

fn swaying() -> Model {
    Model::of(&[("base", "", [0.0; 3]), ("tip", "base", [0.0, 1.0, 0.0])]).turning(
        "sway",
        "base",
        1.0,
        &[0.0, 90.0],
    )
}

/// Reads the model with these top-level keys, and with these files beside it.
fn read(keys: Value, files: &[&str]) -> Result<Rig, RigError> {
    let model = swaying();
    let mut json: Value = serde_json::from_slice(&model.file()).unwrap();
    json.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    let beside = |path: &str| files.contains(&path).then(|| model.bytes.clone());
    Rig::read(json.to_string().as_bytes(), &beside)
}

fn defects(keys: Value, files: &[&str]) -> Vec<String> {
    read(keys, files).unwrap().defects().iter().map(ToString::to_string).collect()
}

fn requiring(name: &str) -> Value {
    json!({"extensionsUsed": [name], "extensionsRequired": [name]})
}

#[test]
fn an_extension_that_the_viewer_lacks_is_a_defect_with_its_name_and_its_fix() {
    for (name, fix) in [
        ("KHR_draco_mesh_compression", "@gltf-transform/cli copy"),
        ("EXT_meshopt_compression", "@gltf-transform/cli copy"),
        ("KHR_texture_basisu", "PNG, JPEG or WebP"),
        ("KHR_materials_pbrSpecularGlossiness", "metalrough"),
        ("ACME_holograms", "without that extension"),
    ] {
        let found = defects(requiring(name), &[]);
        assert!(found.len() == 1 && found[0].contains(name) && found[0].contains(fix), "{found:?}");
    }
}

#[test]
fn a_supported_or_an_optional_extension_is_no_defect_unless_it_is_draco() {
    for name in ["KHR_mesh_quantization", "KHR_texture_transform", "EXT_texture_webp"] {
        assert_eq!(defects(requiring(name), &[]), [""; 0]);
    }
    let optional = |name: &str| defects(json!({"extensionsUsed": [name]}), &[]).len();
    let names = ["EXT_meshopt_compression", "KHR_texture_basisu", "KHR_draco_mesh_compression"];
    assert_eq!(names.map(optional), [0, 0, 1]);
}

#[test]
fn compressed_keys_are_refused_by_the_name_of_the_extension() {
    for (name, tool) in
        [("EXT_meshopt_compression", "gltf-transform"), ("KHR_meshopt_compression", "gltfpack")]
    {
        let mut keys = requiring(name);
        keys["buffers"] = json!([{"byteLength": 40, "extensions": {name: {"fallback": true}}}]);
        let refusal = read(keys, &[]).unwrap_err().to_string();
        assert!(refusal.contains(name) && refusal.contains(tool), "{refusal}");
    }
}

#[test]
fn a_uri_names_the_file_that_a_browser_would_ask_for() {
    for (uri, file) in [
        ("./keys.bin", "keys.bin"),
        ("sub/../keys.bin", "keys.bin"),
        ("../../data/./keys.bin", "../../data/keys.bin"),
        ("data\\keys.bin", "data/keys.bin"),
        ("keys%231.bin?v=2", "keys#1.bin"),
    ] {
        let keys = json!({"buffers": [{"byteLength": 40, "uri": uri}], "images": [{"uri": uri}]});
        assert_eq!(defects(keys, &[file]), [""; 0], "{uri}");
    }
    let unescaped = json!({"buffers": [{"byteLength": 40, "uri": "keys#1.bin"}]});
    assert!(defects(unescaped, &["keys#1.bin"])[0].starts_with("needs the file `keys`"));
}

#[test]
fn a_missing_image_or_a_missing_buffer_of_meshes_is_a_defect() {
    let uris = ["there.png", "gone.png", "./gone.png", "data:image/png;base64,", "optional.ktx2"];
    let keys = json!({
        "buffers": [{"byteLength": 40, "uri": "keys.bin"}, {"byteLength": 9, "uri": "mesh.bin"}],
        "images": uris.map(|uri| json!({"uri": uri})),
    });
    assert_eq!(
        read(keys, &["keys.bin", "there.png"]).unwrap().defects(),
        [RigError::MissingBuffer("`mesh.bin`".into()), RigError::MissingImage("`gone.png`".into())]
    );
    let many = Vec::from_iter((0..100).map(|it| json!({"uri": format!("{it}.png")})));
    assert_eq!(defects(json!({"images": many}), &[]).len(), 8);
}

#[test]
fn a_channel_with_no_node_and_a_scene_with_no_nodes_are_passed_over() {
    let mut model = swaying();
    let pointer = json!({"KHR_animation_pointer": {"pointer": "/materials/0/alphaCutoff"}});
    model.json["animations"][0]["channels"].as_array_mut().unwrap().extend([
        json!({"sampler": 0, "target": {"path": "pointer", "extensions": pointer}}),
        json!({"sampler": 0, "target": {"path": "rotation"}}),
    ]);
    model.json["scenes"] = json!([{"name": "Empty"}, {"nodes": [0]}]);
    let rig = model.rig();
    near(rig.joints_at("sway", 1.0).unwrap()[1].z, 1.0, 1e-6);
    assert_eq!(rig.defects(), []);
}
