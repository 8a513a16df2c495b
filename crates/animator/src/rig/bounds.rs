//! The box round a model's meshes at rest. No vertex is read, so compressed meshes have one too.

use std::collections::BTreeSet;

use glam::{BVec3, DMat4, DVec3};
use gltf::json::{Accessor, Index, Node, Skin, Value, validation::Checked};

use super::{
    accessors::{Accessors, normalized},
    document::{Document, Mesh},
};

/// The lowest and the highest corner.
pub(super) type Bounds = [DVec3; 2];

pub(super) fn of_model(document: &Document, accessors: &Accessors<'_>) -> Option<Bounds> {
    let frames = frames(document);
    let meshes: Vec<_> = document.meshes.iter().map(|mesh| of_mesh(document, mesh)).collect();
    // A skin places its mesh, whatever the mesh's node says. At rest each joint places it alike.
    let skin_frame = |skin: &Skin| {
        let joint = (*frames.get(skin.joints.first()?.value())?)?;
        match skin.inverse_bind_matrices {
            Some(matrices) => Some(joint * accessors.first_matrix(matrices)?),
            None => Some(joint),
        }
    };
    let placed = document.nodes.iter().zip(&frames).filter_map(|(node, &frame)| {
        let (frame, mesh) = (frame?, (*meshes.get(node.mesh?.value())?)?);
        let skin = node.skin.and_then(|skin| skin_frame(document.skins.get(skin.value())?));
        Some(corners(mesh).map(|corner| skin.unwrap_or(frame).transform_point3(corner)))
    });
    around(placed.flatten())
}

fn corners([low, high]: Bounds) -> [DVec3; 8] {
    std::array::from_fn(|it| {
        DVec3::select(BVec3::new(it & 1 > 0, it & 2 > 0, it & 4 > 0), high, low)
    })
}

fn around(points: impl Iterator<Item = DVec3>) -> Option<Bounds> {
    let boxes = points.filter(|point| point.is_finite()).map(|point| [point; 2]);
    boxes.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

fn of_mesh(document: &Document, mesh: &Mesh) -> Option<Bounds> {
    let positions = mesh.primitives.iter().filter_map(|it| it.attributes.position);
    let accessors = positions.filter_map(|it| document.accessors.get(it.value()));
    around(accessors.filter_map(of_accessor).flatten())
}

fn of_accessor(accessor: &Accessor) -> Option<Bounds> {
    let Checked::Valid(kind) = accessor.component_type else { return None };
    let corner = |numbers: &Option<Value>| {
        let axis = |axis: usize| numbers.as_ref()?.get(axis)?.as_f64();
        let corner = DVec3::new(axis(0)?, axis(1)?, axis(2)?);
        // `min` and `max` are the stored integers, even where the values are fractions.
        Some(if accessor.normalized { corner.map(|it| normalized(kind.0, it)) } else { corner })
    };
    Some([corner(&accessor.min)?, corner(&accessor.max)?])
}

/// The top nodes of what the viewer shows: the default scene, or else the first that has nodes, or
/// else the whole file.
fn shown_tops(document: &Document) -> Vec<usize> {
    let default = document.scene.and_then(|scene| document.scenes.get(scene));
    if let Some(scene) = default.into_iter().chain(&document.scenes).find(|it| !it.nodes.is_empty())
    {
        return scene.nodes.clone();
    }
    let children = document.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: BTreeSet<_> = children.map(Index::value).collect();
    (0..document.nodes.len()).filter(|node| !children.contains(node)).collect()
}

/// Each node's transform to the file's space, or `None` for a node that is not shown.
fn frames(document: &Document) -> Vec<Option<DMat4>> {
    let mut frames = vec![None; document.nodes.len()];
    let mut waiting: Vec<_> =
        shown_tops(document).into_iter().map(|top| (top, DMat4::IDENTITY)).collect();
    while let Some((index, parent)) = waiting.pop() {
        let Some(unvisited @ None) = frames.get_mut(index) else { continue };
        let node = &document.nodes[index];
        let frame = *unvisited.insert(parent * local(node));
        waiting.extend(node.children.iter().flatten().map(|child| (child.value(), frame)));
    }
    frames
}

fn local(node: &Node) -> DMat4 {
    let (scale, rotation, translation) = super::read::parts(node);
    match node.matrix {
        Some(matrix) => DMat4::from_cols_array(&matrix.map(f64::from)),
        None => DMat4::from_scale_rotation_translation(scale, rotation, translation),
    }
}
