//! Turning a chain of joints so that its last one faces a point.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec2, DVec3};

use crate::{Graph, Placement, Pose, pose::eased};

#[derive(Debug, Clone)]
pub(crate) struct LookAt {
    /// Never empty.
    pub joints: Vec<usize>,
    /// Yaw and pitch, in radians.
    pub limits: DVec2,
    pub smoothing: f64,
}

/// Where one animator is looking.
#[derive(Debug, Clone, Default)]
pub(crate) struct Gaze {
    pub target: Option<DVec3>,
    /// Yaw and pitch in the world, so that the head holds still while the body turns under it.
    heading: DVec2,
    /// The body's yaw and pitch at the last tick.
    body: DVec2,
    /// What is added to the clips' own yaw and pitch.
    turn: DVec2,
    fade_progress: f64,
}

/// The fraction of the remaining gap to close in `seconds`, for exponential smoothing that closes
/// 99% of a gap in `smoothing` seconds.
pub fn smoothing_factor(seconds: f64, smoothing: f64) -> f64 {
    if smoothing > 0.0 { 1.0 - libm::pow(0.01, seconds / smoothing) } else { 1.0 }
}

fn angles(direction: DVec3) -> DVec2 {
    let level = DVec2::new(direction.x, direction.z).length();
    DVec2::new(libm::atan2(direction.x, direction.z), libm::atan2(direction.y, level))
}

fn short_way(angles: DVec2) -> DVec2 {
    angles.with_x((angles.x + PI).rem_euclid(TAU) - PI)
}

impl Gaze {
    /// A frozen head turns with its body. It goes on from there, or it would jump when it thaws.
    pub fn hold(&mut self, placement: &Placement) {
        let body = angles(placement.rotation * DVec3::Z);
        self.heading += body - std::mem::replace(&mut self.body, body);
    }

    pub fn apply(&mut self, graph: &Graph, pose: &mut Pose, placement: &Placement, seconds: f64) {
        let Some(LookAt { joints, limits, smoothing }) = &graph.look_at else { return };
        if self.target.is_none() && self.fade_progress == 0.0 {
            return;
        }
        let (rig, eye) = (&graph.rig, joints[joints.len() - 1]);
        let posed =
            angles(pose.rotation(rig, eye) * rig.bind.rotation(rig, eye).inverse() * DVec3::Z);
        if let Some(target) = self.target {
            let wanted = angles(target - placement.to_world(pose.position(rig, eye) * graph.scale));
            let share =
                if self.fade_progress == 0.0 { 1.0 } else { smoothing_factor(seconds, *smoothing) };
            self.heading += short_way(wanted - self.heading) * share;
            self.body = angles(placement.rotation * DVec3::Z);
            self.turn = short_way(self.heading - self.body - posed).clamp(-*limits, *limits);
        }
        let change = if *smoothing > 0.0 { seconds / smoothing } else { 1.0 };
        self.fade_progress = (self.fade_progress
            + if self.target.is_some() { change } else { -change })
        .clamp(0.0, 1.0);

        let turn = self.turn * eased(self.fade_progress);
        let right = DQuat::from_rotation_y(posed.x) * DVec3::NEG_X;
        let whole = DQuat::from_rotation_y(turn.x) * DQuat::from_axis_angle(right, turn.y);
        let each = DQuat::IDENTITY.slerp(whole, 1.0 / joints.len() as f64).normalize();
        joints.iter().for_each(|&joint| pose.turn(rig, joint, each));
    }
}
