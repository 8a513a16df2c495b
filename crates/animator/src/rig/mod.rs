//! A skeleton and its clips, as read from a glTF file.

mod accessors;
mod bounds;
mod defects;
mod document;
mod hierarchy;
mod paths;
mod read;

use glam::{DQuat, DVec3};
pub use paths::normalize_path;

use crate::{Forward, Pose, RigError, clip::Clip};

#[derive(Debug, Clone)]
pub struct Rig {
    /// The joints and their ancestors, and then the other nodes that clips move and their
    /// ancestors. A parent comes before its children.
    pub(crate) bones: Vec<Bone>,
    /// The bones that a skin lists, in its order. With no skin, all bones.
    pub(crate) joints: Vec<usize>,
    pub(crate) bind: Pose,
    pub(crate) clips: Vec<Clip>,
    pub(crate) is_skinned: bool,
    pub(crate) forward: Forward,
    /// In the file's space.
    bounds: Option<bounds::Bounds>,
    defects: Vec<RigError>,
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

    /// Says which way the model faces in its file. It is turned to face +Z in the rig's frame.
    #[must_use]
    pub fn facing(self, forward: Forward) -> Self {
        Self { forward, ..self }
    }

    /// The rotation from the file's space to the rig's frame. A renderer turns the whole model by
    /// it, since [`Pose::transforms`] are the file's own and leave out meshes that never move.
    pub fn file_rotation(&self) -> DQuat {
        self.forward.rotation()
    }

    /// What is wrong with the file, though the rig can be posed, such as a missing image.
    pub fn defects(&self) -> &[RigError] {
        &self.defects
    }

    /// The lowest and the highest corner of the meshes at rest, in the rig's frame and the file's
    /// units. Returns `None` if no mesh gives its extent.
    pub fn bounds(&self) -> Option<[DVec3; 2]> {
        let [a, b] = self.bounds?.map(|corner| self.file_rotation() * corner);
        Some([a.min(b), a.max(b)])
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

    /// The position of each joint at a time in a clip, in the rig's frame and the file's units.
    /// Returns `None` for an unknown clip.
    pub fn joints_at(&self, clip: &str, seconds: f64) -> Option<Vec<DVec3>> {
        let positions = self.pose_at(self.clip_named(clip)?, seconds).positions(self);
        Some(self.joints.iter().map(|&bone| positions[bone]).collect())
    }

    /// The rig with only the joints and their ancestors, which keep their indices.
    pub(crate) fn skeleton(&self) -> Self {
        let count = self.joints.iter().max().map_or(0, |last| last + 1);
        let mut skeleton = self.clone();
        skeleton.bones.truncate(count);
        skeleton.bind.0.truncate(count);
        for clip in &mut skeleton.clips {
            clip.channels.retain(|channel| channel.bone < count);
        }
        skeleton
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
