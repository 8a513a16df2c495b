//! From a glTF file to a rig. Meshes and materials are left to the viewer.

use glam::{DMat4, DQuat, DVec3, DVec4};
use gltf::json::{Animation, Node, Root, animation, validation::Checked};
use tickpit_text::quote;

use super::{
    Bone, Rig,
    accessors::{Accessors, damaged},
    bounds,
};
use crate::{
    Pose, RigError, Transform,
    clip::{Channel, Clip, Interpolation, Property},
};

const MAX_BONES: usize = 512;
const MAX_CLIPS: usize = 256;
const GLB_HEADER_BYTES: u32 = 12;

pub(super) fn rig(file: &[u8], beside: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result<Rig, RigError> {
    let (root, blob) = parse(file)?;
    let mut nodes = Vec::new();
    for joint in root.skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.value()) {
        if !nodes.contains(&joint) && nodes.len() <= MAX_BONES {
            nodes.push(joint);
        }
    }
    if nodes.is_empty() {
        return Err(RigError::Unrigged);
    }
    if root.animations.len() > MAX_CLIPS {
        return Err(RigError::TooLarge("clips", MAX_CLIPS));
    }
    let bones = bones(&root, &nodes)?;
    let bone_of = |node: usize| bones.iter().position(|bone| bone.node == node);
    let bind = bones.iter().map(|bone| rest(&root.nodes[bone.node], &bone.name));
    let mut accessors = Accessors::new(&root, blob, beside);
    let bounds = bounds::of_model(&root, &accessors);
    let clips = (root.animations.iter().enumerate())
        .map(|(index, animation)| clip(index, animation, &mut accessors, &bone_of));
    Ok(Rig {
        joints: nodes.iter().filter_map(|&node| bone_of(node)).collect(),
        bind: Pose(bind.collect::<Result<_, _>>()?),
        clips: clips.collect::<Result<_, _>>()?,
        bones,
        bounds,
    })
}

fn parse(file: &[u8]) -> Result<(Root, Option<Vec<u8>>), RigError> {
    let file = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
    let is_binary = file.starts_with(b"glTF");
    if is_binary {
        let length = file.get(8..).and_then(<[u8]>::first_chunk).map(|it| u32::from_le_bytes(*it));
        if length.is_none_or(|length| length < GLB_HEADER_BYTES || length as usize > file.len()) {
            return Err(damaged("it is cut short"));
        }
    } else if !file.trim_ascii_start().starts_with(b"{") {
        return Err(RigError::Foreign("it is neither binary glTF nor JSON".into()));
    }
    let gltf = gltf::Gltf::from_slice_without_validation(file).map_err(|cause| {
        if is_binary { damaged(cause.to_string()) } else { RigError::Foreign(cause.to_string()) }
    })?;
    let root = gltf.document.into_json();
    if !root.asset.version.starts_with("2.") {
        return Err(RigError::Foreign(format!("its version is {}", quote(&root.asset.version))));
    }
    Ok((root, gltf.blob))
}

/// The joints and all of their ancestors, parents first.
fn bones(root: &Root, joints: &[usize]) -> Result<Vec<Bone>, RigError> {
    let mut parents = vec![None; root.nodes.len()];
    for (index, node) in root.nodes.iter().enumerate() {
        for child in node.children.iter().flatten() {
            let parent = parents.get_mut(child.value());
            if parent.is_none_or(|parent| parent.replace(index).is_some()) {
                return Err(damaged(format!("node {child} is missing, or has two parents")));
            }
        }
    }
    let mut bones: Vec<Bone> = Vec::new();
    for &joint in joints {
        if joint >= parents.len() {
            return Err(damaged(format!("a skin names node {joint}, which is missing")));
        }
        let lineage = std::iter::successors(Some(joint), |&node| parents[node]);
        let lineage: Vec<_> = lineage.take(parents.len() + 1).collect();
        if lineage.len() > parents.len() {
            return Err(damaged(format!("node {joint} hangs from a ring of nodes")));
        }
        let mut parent = None;
        for node in lineage.into_iter().rev() {
            parent = bones.iter().position(|bone| bone.node == node).or_else(|| {
                let name = root.nodes[node].name.clone().unwrap_or_else(|| format!("node_{node}"));
                bones.push(Bone { name, parent, node });
                Some(bones.len() - 1)
            });
            if bones.len() > MAX_BONES {
                return Err(RigError::TooLarge("joints", MAX_BONES));
            }
        }
    }
    Ok(bones)
}

fn rest(node: &Node, name: &str) -> Result<Transform, RigError> {
    let vector = |numbers: [f32; 3]| DVec3::from_array(numbers.map(f64::from));
    let (scale, rotation, translation) = match node.matrix {
        Some(matrix) => {
            DMat4::from_cols_array(&matrix.map(f64::from)).to_scale_rotation_translation()
        }
        None => (
            node.scale.map_or(DVec3::ONE, vector),
            node.rotation.map_or(DQuat::IDENTITY, |it| DQuat::from_array(it.0.map(f64::from))),
            node.translation.map_or(DVec3::ZERO, vector),
        ),
    };
    let rotation = rotation.normalize();
    if !(scale.is_finite() && rotation.is_finite() && translation.is_finite()) {
        return Err(damaged(format!("the transform of {} makes no sense", quote(name))));
    }
    Ok(Transform { translation, rotation, scale })
}

fn clip(
    index: usize,
    animation: &Animation,
    accessors: &mut Accessors<'_>,
    bone_of: &dyn Fn(usize) -> Option<usize>,
) -> Result<Clip, RigError> {
    let name = animation.name.clone().unwrap_or_else(|| format!("animation_{index}"));
    let fault = |what: &str| damaged(format!("clip {} {what}", quote(&name)));
    let (mut channels, mut seconds) = (Vec::new(), 0.0_f64);
    for channel in &animation.channels {
        let sampler = animation
            .samplers
            .get(channel.sampler.value())
            .ok_or_else(|| fault("lacks a sampler"))?;
        let times: Vec<_> = accessors.read(sampler.input, 1)?.iter().map(|time| time.x).collect();
        let last = times.last().filter(|_| times.is_sorted());
        seconds = seconds.max(*last.ok_or_else(|| fault("has no keys, or keys out of order"))?);
        let (property, width) = match channel.target.path {
            Checked::Valid(animation::Property::Translation) => (Property::Translation, 3),
            Checked::Valid(animation::Property::Rotation) => (Property::Rotation, 4),
            Checked::Valid(animation::Property::Scale) => (Property::Scale, 3),
            _ => continue,
        };
        let Some(bone) = bone_of(channel.target.node.value()) else { continue };
        let (interpolation, per_key) = match sampler.interpolation {
            Checked::Valid(animation::Interpolation::Step) => (Interpolation::Step, 1),
            Checked::Valid(animation::Interpolation::Linear) => (Interpolation::Linear, 1),
            Checked::Valid(animation::Interpolation::CubicSpline) => (Interpolation::Cubic, 3),
            Checked::Invalid => return Err(fault("has an unknown interpolation")),
        };
        let mut values = accessors.read(sampler.output, width)?;
        if values.len() != times.len() * per_key {
            return Err(fault("has more keys than values, or fewer"));
        }
        if property == Property::Rotation && interpolation != Interpolation::Cubic {
            values.iter_mut().for_each(|value| *value = value.normalize_or(DVec4::W));
        }
        channels.push(Channel { bone, property, interpolation, times, values });
    }
    Ok(Clip { name, seconds, channels })
}
