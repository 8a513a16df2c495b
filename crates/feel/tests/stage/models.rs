//! A look's models: their paths, their defects, the way they face, and models with no skin.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use tickpit_arena::Problems;
use tickpit_feel::{Files, Look, StageCursor};

use crate::show::*;

/// The bundled mech's JSON, and its buffer.
fn mech() -> (Value, Vec<u8>) {
    let glb = &assets()["mech.glb"];
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&glb[20..20 + length]).unwrap(), glb[28 + length..].into())
}

/// The bundled files, and the mech again as `models/mech.gltf` with its buffer in `data/`.
fn with_mech(change: impl Fn(&mut Value)) -> Files {
    let ((mut json, buffer), mut files) = (mech(), assets());
    json["buffers"][0]["uri"] = json!("../data/mech.bin");
    change(&mut json);
    files.insert("models/mech.gltf".into(), json.to_string().into());
    files.insert("data/mech.bin".into(), buffer);
    files
}

fn default_with(model_keys: &str, files: Files) -> Result<Look, Problems> {
    read_look(&edited(&[("model = \"mech.glb\"", model_keys)]), files)
}

const MODEL: &str = "model = 'models/mech.gltf'";

#[test]
fn a_path_may_have_dots_in_it_while_it_stays_inside_the_look() {
    for model in ["./mech.glb", "models/../mech.glb", "./models/mech.gltf"] {
        let look = default_with(&format!("model = '{model}'"), with_mech(|_| {})).unwrap();
        assert!(look.defects().is_empty() && look.warnings().is_empty(), "{model}");
    }
    let sound = read_look(&edited(&[("sounds/shot.wav", "./sounds/shot.wav")]), assets()).unwrap();
    assert!(sound.warnings().is_empty());

    assert!(default_with("model = '../mech.glb'", assets()).is_err());
    for uri in ["../../data/mech.bin", "/data/mech.bin"] {
        let files = with_mech(|json| json["buffers"][0]["uri"] = json!(uri));
        let refusal = default_with(MODEL, files).unwrap_err().to_string();
        assert!(refusal.contains(&format!("needs the file `{uri}`")), "{refusal}");
    }
}

#[test]
fn a_model_that_the_viewer_cannot_draw_has_defects_and_still_plays() {
    let files = with_mech(|json| {
        json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
        json["images"] = json!([{"uri": "paint.png"}]);
    });
    let look = Arc::new(default_with(MODEL, files).unwrap());
    let defects = Problems(look.defects().to_vec()).in_file("look.toml");
    let [draco, image] = defects.lines().collect::<Vec<_>>()[..] else { panic!("{defects}") };
    let start = "look.toml:18: rigs.mech.model: `models/mech.gltf` needs the";
    assert!(draco.starts_with(&format!("{start} extension `KHR_draco_mesh")), "{draco}");
    assert!(image.starts_with(&format!("{start} image `paint.png`")), "{image}");
    let mut show = hall(json!({}));
    assert_eq!(show.step(5).feel(&look), show.feel(&default_look()));
}

#[test]
fn a_mech_that_faces_minus_z_gets_a_warning_whose_fix_makes_it_walk_as_the_default_does() {
    let files = with_mech(|json| {
        let top = json!({"rotation": [0, 1, 0, 0], "children": json["scenes"][0]["nodes"]});
        let nodes = json["nodes"].as_array_mut().unwrap();
        nodes.push(top);
        json["scenes"][0]["nodes"] = json!([nodes.len() - 1]);
    });
    let backwards = default_with(MODEL, files.clone()).unwrap();
    let warning = Problems(backwards.warnings().to_vec()).in_file("look.toml");
    assert!(
        warning.contains("rigs.mech.forward: animator-facing: the clip `walk` goes toward -Z")
            && warning.trim_end().ends_with("walks backwards; set `forward = \"-Z\"`"),
        "{warning}"
    );

    let turned = Arc::new(default_with(&format!("{MODEL}\nforward = '-Z'"), files).unwrap());
    assert!(turned.warnings().is_empty() && default_look().warnings().is_empty());
    let mut show = hall(json!({}));
    show.go(1, 70.0, 1.5).step(20);
    assert_eq!(show.feel(&turned), show.feel(&default_look()));
}

#[test]
fn rigs_that_share_a_model_with_no_animation_are_each_drawn_with_their_own_forward() {
    let files = with_mech(|json| {
        (json["skins"], json["animations"]) = (json!([]), json!([]));
        json["nodes"][20].as_object_mut().unwrap().remove("skin");
    });
    let text = format!(
        "rigs = {{ a = {{ {MODEL} }}, b = {{ {MODEL}, forward = '-X' }} }}\n\
         props = [{{ id = 'a', rig = 'a', x = 2, y = 2 }}, {{ id = 'b', rig = 'b', x = 3, y = 2 }}]"
    );
    let stage = hall(json!({})).step(1).stage(&Arc::new(read_look(&text, files).unwrap()));
    let step = stage.step(&mut StageCursor::default());
    for (id, ahead) in [("a", DVec3::Z), ("b", DVec3::NEG_X)] {
        let prop = step.entities.iter().find(|it| &*it.id == id).unwrap();
        assert!((DQuat::from_array(prop.rotation) * ahead).abs_diff_eq(DVec3::X, 1e-3), "{id}");
    }
    assert_eq!(each(&feel(&stage, "")["animators"], "joints"), json!([0, 0]));
}
