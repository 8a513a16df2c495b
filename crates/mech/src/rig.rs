//! A skinned model: its joints, its mesh and its clips.

use glam::{DAffine3, DQuat, DVec3};

use crate::mesh::Mesh;

pub struct Model {
    pub name: &'static str,
    /// Parents come before their children.
    pub joints: Vec<Joint>,
    pub mesh: Mesh,
    pub clips: Vec<Clip>,
}

pub struct Joint {
    pub name: &'static str,
    pub parent: Option<usize>,
    pub bind: Local,
}

/// Where a joint is in its parent's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Local {
    pub translation: DVec3,
    pub rotation: DQuat,
}

/// One [`Local`] for each joint.
pub type Pose = Vec<Local>;

pub struct Clip {
    pub name: &'static str,
    pub keys_per_second: u32,
    pub keys: Vec<Pose>,
}

impl Joint {
    pub fn new(name: &'static str, parent: Option<usize>, at: [f64; 3]) -> Self {
        Self { name, parent, bind: Local { translation: at.into(), rotation: DQuat::IDENTITY } }
    }
}

impl Clip {
    /// Samples `pose` from 0 to 1 in `steps` equal steps.
    pub fn sampled(
        name: &'static str,
        keys_per_second: u32,
        steps: u32,
        pose: impl Fn(f64) -> Pose,
    ) -> Self {
        let keys = (0..=steps).map(|step| pose(f64::from(step) / f64::from(steps))).collect();
        Self { name, keys_per_second, keys }
    }
}

pub fn bind_pose(joints: &[Joint]) -> Pose {
    joints.iter().map(|joint| joint.bind).collect()
}

/// Each joint's transform in the model's space.
pub fn placed(joints: &[Joint], pose: &Pose) -> Vec<DAffine3> {
    let mut placed: Vec<DAffine3> = Vec::with_capacity(joints.len());
    for (joint, local) in joints.iter().zip(pose) {
        let local = DAffine3::from_rotation_translation(local.rotation, local.translation);
        placed.push(joint.parent.map_or(local, |parent| placed[parent] * local));
    }
    placed
}

/// A rotation from degrees about X, Y and Z. Positive pitch tips the front down, and positive yaw
/// turns it left.
pub fn turn([pitch, yaw, roll]: [f64; 3]) -> DQuat {
    DQuat::from_rotation_y(yaw.to_radians())
        * DQuat::from_rotation_x(pitch.to_radians())
        * DQuat::from_rotation_z(roll.to_radians())
}
