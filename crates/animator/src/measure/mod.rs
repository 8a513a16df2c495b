//! Measurements taken from poses. Nothing here relies on a name or a number that the author
//! declared.

mod feet;
mod pops;
mod sampled_clip;

pub(crate) use feet::Feet;
use glam::DVec3;
pub(crate) use pops::Pops;
pub(crate) use sampled_clip::{Gait, RootPath, SampledClip, Seam};

use crate::{Pose, Rig};

const MAX_POSE_POINTS: usize = 32;
const POINT_OFFSET_METERS: f64 = 0.1;

/// A rig's joint positions and size in its bind pose. Every threshold is a fraction of that size,
/// so that a fox in centimetres is judged like a mech in metres.
pub(crate) struct BindMetrics {
    pub positions: Vec<DVec3>,
    pub ground: f64,
    pub size: f64,
}

impl BindMetrics {
    pub fn of(rig: &Rig) -> Self {
        let positions = rig.bind.positions(rig);
        let joints = rig.joints.iter().map(|&bone| positions[bone]);
        // A door's one hinge says nothing of the door's size.
        let joints = joints.chain(rig.bounds().filter(|_| !rig.is_skinned).into_iter().flatten());
        let (low, high) =
            joints.fold((DVec3::MAX, DVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let extent = high - low;
        Self { positions, ground: low.y, size: extent.y.max(extent.max_element() / 4.0).max(1e-6) }
    }

    /// How far up the rig a height is, from 0 to 1.
    pub fn height_fraction(&self, height: f64) -> f64 {
        (height - self.ground) / self.size
    }
}

/// For each joint, its origin and a nearby point that moves and turns with it, in metres.
fn markers<'a>(rig: &'a Rig, pose: &'a Pose, scale: f64) -> impl Iterator<Item = [DVec3; 2]> {
    let (positions, offset) = (pose.positions(rig), DVec3::ONE.normalize() * POINT_OFFSET_METERS);
    rig.joints.iter().map(move |&bone| {
        let origin = positions[bone] * scale;
        [origin, origin + pose.rotation(rig, bone) * offset]
    })
}

pub(crate) fn bind_deviation(rig: &Rig, pose: &Pose, scale: f64) -> f64 {
    let pairs = markers(rig, pose, scale).flatten().zip(markers(rig, &rig.bind, scale).flatten());
    pairs.map(|(posed, bound)| posed.distance(bound)).fold(0.0, f64::max)
}

pub(crate) fn pose_points(rig: &Rig, pose: &Pose, scale: f64) -> Vec<DVec3> {
    let all: Vec<_> = markers(rig, pose, scale).map(|[_, rider]| rider).collect();
    let count = all.len().min(MAX_POSE_POINTS);
    (0..count).map(|index| all[index * (all.len() - 1) / (count - 1).max(1)]).collect()
}
