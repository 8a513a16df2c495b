//! Two-bone inverse kinematics.

use glam::{DQuat, DVec3};

use crate::{Pose, Rig};

#[derive(Debug, Clone)]
pub(crate) struct Chain {
    pub name: String,
    pub joints: [usize; 3],
    pub pole: Option<DVec3>,
}

impl Chain {
    /// Bends the chain so that its end is at a point of the rig's frame, or as near as it reaches.
    /// The end keeps the direction that the clips gave it.
    pub fn solve(&self, rig: &Rig, pose: &mut Pose, target: DVec3, weight: f64) {
        let [hip, knee, foot] = self.joints;
        let [start, middle, end] = self.joints.map(|joint| pose.position(rig, joint));
        let (upper, lower) = (start.distance(middle), middle.distance(end));
        let Some(along) = (target - start).try_normalize().filter(|_| upper * lower > 0.0) else {
            return;
        };
        let reach = start.distance(target).clamp((upper - lower).abs(), upper + lower);
        let sideways = |hint: DVec3| {
            Some(hint.normalize_or_zero().reject_from_normalized(along))
                .filter(|it| it.length() > 1e-4)
        };
        let as_posed = (middle - start).reject_from_normalized((end - start).normalize_or_zero());
        let hints = [self.pole.unwrap_or_default(), as_posed, DVec3::Z, DVec3::Y];
        let bend = hints.into_iter().find_map(sideways).unwrap_or(DVec3::X).normalize();
        let forward = (upper * upper - lower * lower + reach * reach) / (2.0 * reach);
        let bent = along * forward + bend * (upper * upper - forward * forward).max(0.0).sqrt();

        let arc =
            |from: DVec3, to: DVec3| DQuat::from_rotation_arc(from.normalize(), to.normalize());
        let hip_turn = arc(middle - start, bent);
        let knee_turn = arc(hip_turn * (end - middle), along * reach - bent);
        let posed = self.joints.map(|joint| pose.0[joint].rotation);
        pose.turn(rig, hip, hip_turn);
        pose.turn(rig, knee, knee_turn);
        pose.turn(rig, foot, (knee_turn * hip_turn).inverse());
        for (joint, posed) in self.joints.into_iter().zip(posed) {
            let solved = &mut pose.0[joint].rotation;
            *solved = posed.slerp(*solved, weight).normalize();
        }
    }
}
