//! Encodes a model as binary glTF 2.0.

use glam::{DAffine3, DMat4, DQuat};
use serde_json::{Value, json};

use crate::mesh::{Material, Part};
use crate::rig::{Clip, Model, bind_pose, placed};

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

/// Faces are darker than their bevels, which picks out the edges under any light.
const FACE_SHADE: u8 = 185;

pub fn encode(model: &Model) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let bind = placed(&model.joints, &bind_pose(&model.joints));
    let (mut materials, mut primitives) = (Vec::new(), Vec::new());
    for material in Material::ALL {
        let parts: Vec<&Part> =
            model.mesh.parts.iter().filter(|part| part.material == material).collect();
        if !parts.is_empty() {
            primitives.push(primitive(&mut buffer, &parts, &bind, materials.len()));
            materials.push(described(material));
        }
    }
    let inverses: Vec<[f64; 16]> =
        bind.iter().map(|joint| DMat4::from(joint.inverse()).to_cols_array()).collect();
    let inverses = buffer.floats(&inverses, None);
    let animations: Vec<Value> =
        model.clips.iter().map(|clip| animation(&mut buffer, model, clip)).collect();
    let joints: Vec<usize> = (0..model.joints.len()).collect();
    let mut nodes: Vec<Value> = joints.iter().map(|&joint| node(model, joint)).collect();
    nodes.push(json!({"name": model.name, "mesh": 0, "skin": 0}));
    let document = json!({
        "asset": {"version": "2.0", "generator": "tickpit-mech"},
        "scene": 0,
        "scenes": [{"nodes": [0, joints.len()]}],
        "nodes": nodes,
        "meshes": [{"name": model.name, "primitives": primitives}],
        "materials": materials,
        "skins": [{"joints": joints, "skeleton": 0, "inverseBindMatrices": inverses}],
        "animations": animations,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": buffer.bytes.len()}],
    });
    container(document.to_string().into_bytes(), &buffer.bytes)
}

fn container(mut document: Vec<u8>, binary: &[u8]) -> Vec<u8> {
    document.resize(document.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [
        *b"glTF",
        word(2),
        word(28 + document.len() + binary.len()),
        word(document.len()),
        *b"JSON",
    ];
    [header.as_flattened(), &document, &word(binary.len()), b"BIN\0", binary].concat()
}

fn node(model: &Model, index: usize) -> Value {
    let joint = &model.joints[index];
    let mut node = json!({
        "name": joint.name,
        "translation": joint.bind.translation.to_array(),
        "rotation": joint.bind.rotation.to_array(),
    });
    let children: Vec<usize> =
        (0..model.joints.len()).filter(|&i| model.joints[i].parent == Some(index)).collect();
    if !children.is_empty() {
        node["children"] = json!(children);
    }
    node
}

fn described(material: Material) -> Value {
    let finish = material.finish();
    let [red, green, blue] = finish.color;
    json!({
        "name": finish.name,
        "emissiveFactor": finish.emissive,
        "pbrMetallicRoughness": {
            "baseColorFactor": [red, green, blue, 1.0],
            "metallicFactor": finish.metallic,
            "roughnessFactor": finish.roughness,
        },
    })
}

fn primitive(buffer: &mut Buffer, parts: &[&Part], bind: &[DAffine3], material: usize) -> Value {
    let (mut positions, mut normals, mut colors, mut joints) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut indices = Vec::new();
    for part in parts {
        for face in part.solid.faces() {
            let first = positions.len();
            let fan = (2..face.corners.len())
                .flat_map(|corner| [first, first + corner - 1, first + corner]);
            indices.extend(fan.flat_map(|index| {
                u16::try_from(index).expect("under 65,536 vertices").to_le_bytes()
            }));
            let shade = if face.is_bevel { u8::MAX } else { FACE_SHADE };
            for corner in face.corners {
                positions.push(bind[part.joint].transform_point3(corner).to_array());
                normals.push(bind[part.joint].transform_vector3(face.normal).to_array());
                colors.push([shade, shade, shade, u8::MAX]);
                joints.push([part.joint as u8, 0, 0, 0]);
            }
        }
    }
    let layout =
        json!({"componentType": UNSIGNED_SHORT, "type": "SCALAR", "count": indices.len() / 2});
    json!({
        "material": material,
        "indices": buffer.push(&indices, layout, Some(INDICES)),
        "attributes": {
            "POSITION": buffer.bounded(&positions, Some(VERTICES)),
            "NORMAL": buffer.floats(&normals, Some(VERTICES)),
            "COLOR_0": buffer.quads(&colors, true),
            "JOINTS_0": buffer.quads(&joints, false),
            "WEIGHTS_0": buffer.quads(&vec![[u8::MAX, 0, 0, 0]; joints.len()], true),
        },
    })
}

/// Whatever any clip of the model moves is keyed in all of them, so that a blend never falls back
/// on the bind pose.
fn animation(buffer: &mut Buffer, model: &Model, clip: &Clip) -> Value {
    let times: Vec<[f64; 1]> =
        (0..clip.keys.len()).map(|key| [key as f64 / f64::from(clip.keys_per_second)]).collect();
    let input = buffer.bounded(&times, None);
    let (mut samplers, mut channels) = (Vec::new(), Vec::new());
    for (index, joint) in model.joints.iter().enumerate() {
        let mut channel = |path: &str, output: usize| {
            channels
                .push(json!({"sampler": samplers.len(), "target": {"node": index, "path": path}}));
            samplers.push(json!({"input": input, "output": output, "interpolation": "LINEAR"}));
        };
        let everywhere = || model.clips.iter().flat_map(|clip| &clip.keys).map(|pose| pose[index]);
        if everywhere().any(|local| local.translation != joint.bind.translation) {
            let keys: Vec<[f64; 3]> =
                clip.keys.iter().map(|pose| pose[index].translation.to_array()).collect();
            channel("translation", buffer.floats(&keys, None));
        }
        if everywhere().any(|local| local.rotation != joint.bind.rotation) {
            channel(
                "rotation",
                buffer.floats(&unbroken(clip.keys.iter().map(|pose| pose[index].rotation)), None),
            );
        }
    }
    json!({"name": clip.name, "samplers": samplers, "channels": channels})
}

/// Keeps each quaternion in the same hemisphere as the previous key, for glTF players that do not
/// interpolate along the shortest path.
fn unbroken(rotations: impl Iterator<Item = DQuat>) -> Vec<[f64; 4]> {
    let follow = |before: &mut DQuat, rotation: DQuat| {
        *before = if before.dot(rotation) < 0.0 { -rotation } else { rotation };
        Some(before.to_array())
    };
    rotations.scan(DQuat::IDENTITY, follow).collect()
}

/// The binary chunk. Each method appends an accessor, and returns its index.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn push(&mut self, bytes: &[u8], mut accessor: Value, target: Option<u32>) -> usize {
        let mut view =
            json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        if let Some(target) = target {
            view["target"] = json!(target);
        }
        accessor["bufferView"] = json!(self.views.len());
        self.views.push(view);
        self.accessors.push(accessor);
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.accessors.len() - 1
    }

    fn quads(&mut self, rows: &[[u8; 4]], normalized: bool) -> usize {
        let layout = json!({"componentType": UNSIGNED_BYTE, "type": "VEC4", "count": rows.len(), "normalized": normalized});
        self.push(rows.as_flattened(), layout, Some(VERTICES))
    }

    fn floats<const N: usize>(&mut self, rows: &[[f64; N]], target: Option<u32>) -> usize {
        let kind = match N {
            1 => "SCALAR".to_string(),
            16 => "MAT4".to_string(),
            _ => format!("VEC{N}"),
        };
        let bytes: Vec<u8> =
            rows.as_flattened().iter().flat_map(|&value| (value as f32).to_le_bytes()).collect();
        self.push(
            &bytes,
            json!({"componentType": FLOAT, "type": kind, "count": rows.len()}),
            target,
        )
    }

    /// Like `floats`, with the bounds that glTF requires of positions and of times.
    fn bounded<const N: usize>(&mut self, rows: &[[f64; N]], target: Option<u32>) -> usize {
        let index = self.floats(rows, target);
        let bound = |pick: fn(f32, f32) -> f32| -> Value {
            (0..N).map(|column| rows.iter().map(|row| row[column] as f32).reduce(pick)).collect()
        };
        self.accessors[index]["min"] = bound(f32::min);
        self.accessors[index]["max"] = bound(f32::max);
        index
    }
}
