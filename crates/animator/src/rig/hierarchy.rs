//! Which of a file's nodes become a rig's bones.

use std::collections::BTreeSet;

use gltf::json::{animation::Property, validation::Checked};

use super::{Bone, accessors::damaged, document::Document};
use crate::RigError;

const MAX_BONES: usize = 512;

/// The nodes that the skins list, in their order.
pub(super) fn skin_joints(document: &Document) -> Vec<usize> {
    let mut nodes = Vec::new();
    for joint in document.skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.value()) {
        if !nodes.contains(&joint) && nodes.len() <= MAX_BONES {
            nodes.push(joint);
        }
    }
    nodes
}

/// The nodes whose transforms some clip animates.
pub(super) fn animated_nodes(document: &Document) -> Vec<usize> {
    let channels = document.animations.iter().flat_map(|animation| &animation.channels);
    let targets = channels.map(|channel| &channel.target).filter(
        |it| matches!(it.path, Checked::Valid(path) if path != Property::MorphTargetWeights),
    );
    let nodes = targets.filter_map(|it| it.node).filter(|&node| node < document.nodes.len());
    Vec::from_iter(BTreeSet::from_iter(nodes))
}

/// The nodes that stand for joints in a file with no skin: those that clips animate, and the named
/// nodes that hang from them, such as a foot. Others cannot move, and would only lengthen a pose.
pub(super) fn rigid_joints(document: &Document) -> Vec<usize> {
    let mut joints = BTreeSet::from_iter(animated_nodes(document));
    let (mut seen, mut waiting) = (joints.clone(), Vec::from_iter(joints.clone()));
    while let Some(node) = waiting.pop() {
        for child in document.nodes[node].children.iter().flatten().map(|child| child.value()) {
            let Some(found) = document.nodes.get(child).filter(|_| seen.insert(child)) else {
                continue;
            };
            waiting.push(child);
            joints.extend(found.name.as_ref().map(|_| child));
        }
    }
    Vec::from_iter(joints)
}

/// These nodes and all of their ancestors, parents first, and otherwise in the order given.
pub(super) fn bones(document: &Document, nodes: &[usize]) -> Result<Vec<Bone>, RigError> {
    let parents = parents(document)?;
    let mut bones: Vec<Bone> = Vec::new();
    for &joint in nodes {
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
                let name = document.nodes[node].name.clone();
                let name = name.unwrap_or_else(|| format!("node_{node}"));
                bones.push(Bone { name, parent, node });
                Some(bones.len() - 1)
            });
            if bones.len() > MAX_BONES {
                return Err(RigError::TooLarge("joints and moving nodes", MAX_BONES));
            }
        }
    }
    Ok(bones)
}

fn parents(document: &Document) -> Result<Vec<Option<usize>>, RigError> {
    let mut parents = vec![None; document.nodes.len()];
    for (index, node) in document.nodes.iter().enumerate() {
        for child in node.children.iter().flatten() {
            let parent = parents.get_mut(child.value());
            if parent.is_none_or(|parent| parent.replace(index).is_some()) {
                return Err(damaged(format!("node {child} is missing, or has two parents")));
            }
        }
    }
    Ok(parents)
}
