//! Poses, and where they put a rig's bones.

use glam::{DAffine3, DQuat, DVec3};

use crate::Rig;

/// A bone's transform relative to its parent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

/// Where an entity stands in the world.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Placement {
    pub position: DVec3,
    pub rotation: DQuat,
}

/// A transform for each of a rig's bones.
#[derive(Debug, Clone, PartialEq)]
pub struct Pose(pub(crate) Vec<Transform>);

impl Transform {
    fn affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    pub(crate) fn move_toward(&mut self, other: &Self, share: f64) {
        if self != other {
            self.translation = self.translation.lerp(other.translation, share);
            self.rotation = self.rotation.lerp(other.rotation, share);
            self.scale = self.scale.lerp(other.scale, share);
        }
    }
}

impl Placement {
    pub fn to_world(&self, point: DVec3) -> DVec3 {
        self.position + self.rotation * point
    }

    pub fn to_local(&self, point: DVec3) -> DVec3 {
        self.rotation.inverse() * (point - self.position)
    }
}

impl Pose {
    /// In the order of [`Rig::nodes`].
    pub fn transforms(&self) -> &[Transform] {
        &self.0
    }

    pub(crate) fn move_toward(&mut self, other: &Self, share: f64) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| own.move_toward(other, share));
    }

    /// A bone's origin in the rig's own frame.
    pub(crate) fn position(&self, rig: &Rig, bone: usize) -> DVec3 {
        let in_file = rig.lineage(bone).fold(DVec3::ZERO, |point, bone| {
            let Transform { translation, rotation, scale } = self.0[bone];
            translation + rotation * (scale * point)
        });
        rig.file_rotation() * in_file
    }

    /// A bone's rotation in the rig's own frame.
    pub(crate) fn rotation(&self, rig: &Rig, bone: usize) -> DQuat {
        rig.file_rotation()
            * rig.lineage(bone).fold(DQuat::IDENTITY, |turn, bone| self.0[bone].rotation * turn)
    }

    /// Every bone's origin. This costs less than calling `position` for each bone.
    pub(crate) fn positions(&self, rig: &Rig) -> Vec<DVec3> {
        let file = DAffine3::from_quat(rig.file_rotation());
        let mut frames: Vec<DAffine3> = Vec::with_capacity(self.0.len());
        for (bone, local) in rig.bones.iter().zip(&self.0) {
            frames.push(bone.parent.map_or(file, |it| frames[it]) * local.affine());
        }
        frames.iter().map(|frame| frame.translation).collect()
    }

    /// Turns a bone about its origin, by a rotation that is given in the rig's frame.
    pub(crate) fn turn(&mut self, rig: &Rig, bone: usize, turn: DQuat) {
        let parent =
            rig.bones[bone].parent.map_or(rig.file_rotation(), |it| self.rotation(rig, it));
        let local = &mut self.0[bone].rotation;
        *local = (parent.inverse() * turn * parent * *local).normalize();
    }
}

/// The angle of the shortest turn from one rotation to another.
pub(crate) fn degrees_between(a: DQuat, b: DQuat) -> f64 {
    let turn = a.inverse() * b;
    (2.0 * libm::atan2(turn.xyz().length(), turn.w.abs())).to_degrees()
}

/// Eases from 0 to 1 as its argument goes from 0 to 1.
pub(crate) fn eased(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}
