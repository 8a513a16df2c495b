//! A skeleton and its clips, as read from a glTF file.

mod accessors;
mod bounds;
mod read;

use glam::DVec3;

use crate::{Pose, RigError, clip::Clip};

#[derive(Debug, Clone)]
pub struct Rig {
    /// The joints, and their ancestor nodes. A parent comes before its children.
    pub(crate) bones: Vec<Bone>,
    /// The bones that a skin lists, in its order.
    pub(crate) joints: Vec<usize>,
    pub(crate) bind: Pose,
    pub(crate) clips: Vec<Clip>,
    bounds: Option<bounds::Bounds>,
}

#[derive(Debug, Clone)]
pub(crate) struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub node: usize,
}

impl Rig {
    /// Reads a `.glb` or a `.gltf`. `beside` loads another file, by its path relative to this file.
    pub fn read(file: &[u8], beside: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result<Self, RigError> {
        read::rig(file, beside)
    }

    /// The lowest and the highest corner of the meshes at rest, in the rig's frame and the file's
    /// units. Returns `None` if no mesh gives its extent.
    pub fn bounds(&self) -> Option<[DVec3; 2]> {
        self.bounds
    }

    /// The file's index of each node that a pose moves.
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.bones.iter().map(|bone| bone.node)
    }

    pub fn joint_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.joints.iter().map(|&bone| self.name(bone))
    }

    pub fn clip_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.clips.iter().map(|clip| clip.name.as_str())
    }

    /// The position of each joint at a time in a clip, in the file's own space. Returns `None` for
    /// an unknown clip.
    pub fn joints_at(&self, clip: &str, seconds: f64) -> Option<Vec<DVec3>> {
        let positions = self.pose_at(self.clip_named(clip)?, seconds).positions(self);
        Some(self.joints.iter().map(|&bone| positions[bone]).collect())
    }

    pub(crate) fn pose_at(&self, clip: usize, seconds: f64) -> Pose {
        let mut pose = self.bind.clone();
        self.clips[clip].sample(seconds, &mut pose);
        pose
    }

    pub(crate) fn name(&self, bone: usize) -> &str {
        &self.bones[bone].name
    }

    pub(crate) fn joint_named(&self, name: &str) -> Option<usize> {
        self.joints.iter().copied().find(|&bone| self.name(bone) == name)
    }

    pub(crate) fn clip_named(&self, name: &str) -> Option<usize> {
        self.clip_names().position(|known| known == name)
    }

    /// A bone, its parent, and so on up.
    pub(crate) fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(bone), |&bone| self.bones[bone].parent)
    }

    /// Whether `bone` is `ancestor` itself or one of its descendants.
    pub(crate) fn is_under(&self, bone: usize, ancestor: usize) -> bool {
        self.lineage(bone).any(|it| it == ancestor)
    }
}
