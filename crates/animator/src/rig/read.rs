//! From a glTF file to a rig. Meshes and materials are left to the viewer.

use glam::{DMat4, DQuat, DVec3, DVec4};
use gltf::json::{Node, animation, validation::Checked};
use tickpit_text::quote;

use super::{
    Rig,
    accessors::{Accessors, damaged},
    bounds, defects,
    document::{Animation, Document},
    hierarchy,
};
use crate::{
    Forward, Pose, RigError, Transform,
    clip::{Channel, Clip, Interpolation, Property},
};

const MAX_CLIPS: usize = 256;

pub(super) fn rig(file: &[u8], beside: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result<Rig, RigError> {
    let (document, blob) = Document::parse(file)?;
    if document.animations.len() > MAX_CLIPS {
        return Err(RigError::TooLarge("clips", MAX_CLIPS));
    }
    let mut accessors = Accessors::new(&document, blob, beside);
    let rig = match &hierarchy::skin_joints(&document)[..] {
        [] => rigid(&document, &mut accessors),
        joints => skinned(&document, joints, &mut accessors),
    };
    let mut rig = rig.map_err(|error| defects::compressed_buffers(&document).unwrap_or(error))?;
    rig.defects.extend(defects::find(&document, beside));
    rig.defects.dedup();
    rig.bounds = bounds::of_model(&document, &accessors);
    Ok(rig)
}

fn rigid(document: &Document, accessors: &mut Accessors<'_>) -> Result<Rig, RigError> {
    let joints = hierarchy::rigid_joints(document);
    if joints.is_empty() && document.meshes.is_empty() {
        return Err(RigError::Empty);
    }
    let rig = assemble(document, &joints, &[], accessors)?;
    Ok(Rig { joints: (0..rig.bones.len()).collect(), is_skinned: false, ..rig })
}

/// A fault in the animated nodes outside the skin leaves those still, and the skeleton plays.
fn skinned(
    document: &Document,
    joints: &[usize],
    accessors: &mut Accessors<'_>,
) -> Result<Rig, RigError> {
    assemble(document, joints, &hierarchy::animated_nodes(document), accessors).or_else(|defect| {
        accessors.reset_limit();
        Ok(Rig { defects: vec![defect], ..assemble(document, joints, &[], accessors)? })
    })
}

/// `others` are nodes that clips move, and that need not be joints.
fn assemble(
    document: &Document,
    joints: &[usize],
    others: &[usize],
    accessors: &mut Accessors<'_>,
) -> Result<Rig, RigError> {
    let bones = hierarchy::bones(document, &[joints, others].concat())?;
    let bone_of = |node: usize| bones.iter().position(|bone| bone.node == node);
    let bind = bones.iter().map(|bone| rest(&document.nodes[bone.node], &bone.name));
    let clips = (document.animations.iter().enumerate())
        .map(|(index, animation)| clip(index, animation, accessors, &bone_of));
    Ok(Rig {
        joints: joints.iter().filter_map(|&node| bone_of(node)).collect(),
        bind: Pose(bind.collect::<Result<_, _>>()?),
        clips: clips.collect::<Result<_, _>>()?,
        bones,
        is_skinned: true,
        forward: Forward::default(),
        bounds: None,
        defects: Vec::new(),
    })
}

/// The scale, rotation and translation of a node that has no matrix.
pub(super) fn parts(node: &Node) -> (DVec3, DQuat, DVec3) {
    let vector = |numbers: [f32; 3]| DVec3::from_array(numbers.map(f64::from));
    (
        node.scale.map_or(DVec3::ONE, vector),
        node.rotation.map_or(DQuat::IDENTITY, |it| DQuat::from_array(it.0.map(f64::from))),
        node.translation.map_or(DVec3::ZERO, vector),
    )
}

fn rest(node: &Node, name: &str) -> Result<Transform, RigError> {
    let (scale, rotation, translation) = match node.matrix {
        Some(matrix) => {
            DMat4::from_cols_array(&matrix.map(f64::from)).to_scale_rotation_translation()
        }
        None => parts(node),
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
        let sampler =
            animation.samplers.get(channel.sampler).ok_or_else(|| fault("lacks a sampler"))?;
        let times: Vec<_> = accessors.read(sampler.input, 1)?.iter().map(|time| time.x).collect();
        let last = times.last().filter(|_| times.is_sorted());
        seconds = seconds.max(*last.ok_or_else(|| fault("has no keys, or keys out of order"))?);
        let (property, width) = match channel.target.path {
            Checked::Valid(animation::Property::Translation) => (Property::Translation, 3),
            Checked::Valid(animation::Property::Rotation) => (Property::Rotation, 4),
            Checked::Valid(animation::Property::Scale) => (Property::Scale, 3),
            _ => continue,
        };
        let Some(bone) = channel.target.node.and_then(bone_of) else { continue };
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
