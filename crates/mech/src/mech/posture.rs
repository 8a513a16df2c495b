//! The handful of controls that the clips animate, and the leg IK that turns them into a pose.

use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec3, dvec3};

use super::skeleton::*;
use crate::rig::{Pose, bind_pose, turn};

/// Angles are degrees of pitch, yaw and roll, as [`turn`] takes them. Pairs are left, then right.
#[derive(Clone, Copy)]
pub struct Posture {
    pub hips: DVec3,
    pub pelvis: DVec3,
    pub chest: DVec3,
    pub head: DVec3,
    pub antenna: DVec3,
    /// How far the pack's flaps are open.
    pub fins: f64,
    pub arms: [DVec3; 2],
    /// The forearms' pitch in the model's space, so that the cannon stays level whatever the body
    /// does.
    pub forearms: [f64; 2],
    /// The claw's roll.
    pub claw: f64,
    /// How many metres the barrel has slid back.
    pub recoil: f64,
    /// Where the feet's joints are, and how they are turned, in the model's space.
    pub feet: [DVec3; 2],
    pub soles: [DVec3; 2],
}

/// Where `idle` begins, and where the clips that are played over it begin and end.
pub const STANDING: Posture = Posture {
    hips: dvec3(0.0, 0.72, 0.0),
    pelvis: DVec3::ZERO,
    chest: dvec3(3.0, 0.0, 0.0),
    head: dvec3(-3.0, 0.0, 0.0),
    antenna: DVec3::ZERO,
    fins: 6.0,
    arms: [dvec3(10.0, 0.0, 5.0), dvec3(-2.0, 0.0, 0.0)],
    forearms: [14.0, 0.0],
    claw: 0.0,
    recoil: 0.0,
    feet: [dvec3(0.21, ANKLE_HEIGHT, 0.03), dvec3(-0.21, ANKLE_HEIGHT, -0.03)],
    soles: [dvec3(0.0, 9.0, 0.0), dvec3(0.0, -9.0, 0.0)],
};

impl Posture {
    pub fn pose(&self) -> Pose {
        let mut pose = bind_pose(&joints());
        let turned = |degrees: DVec3| turn(degrees.to_array());
        pose[PELVIS].translation = self.hips;
        pose[PELVIS].rotation = turned(self.pelvis);
        pose[CHEST].rotation = turned(self.chest);
        pose[HEAD].rotation = turned(self.head);
        pose[ANTENNA].rotation = turned(self.antenna);
        pose[CLAW].rotation = turn([0.0, 0.0, self.claw]);
        pose[BARREL].translation.z -= self.recoil;
        for side in 0..2 {
            let inherited = self.pelvis.x + self.chest.x + self.arms[side].x;
            pose[FINS[side]].rotation = turn([self.fins, 0.0, 0.0]);
            pose[ARMS[side]].rotation = turned(self.arms[side]);
            pose[FOREARMS[side]].rotation = turn([self.forearms[side] - inherited, 0.0, 0.0]);
            let pelvis = pose[PELVIS].rotation;
            let hip = self.hips + pelvis * pose[THIGHS[side]].translation;
            let (thigh, knee) = reach(self.feet[side] - hip);
            pose[THIGHS[side]].rotation = pelvis.inverse() * thigh;
            pose[SHINS[side]].rotation = knee;
            pose[FEET[side]].rotation = (thigh * knee).inverse() * turned(self.soles[side]);
        }
        pose
    }
}

/// The thigh's rotation in the model's space, and the knee's bend, that put the foot at `offset`
/// from the hip.
fn reach(offset: DVec3) -> (DQuat, DQuat) {
    let (up, span) = (-offset).normalize_and_length();
    let corner = |near: f64, far: f64| {
        libm::acos((near * near + span * span - far * far) / (2.0 * near * span))
    };
    let (at_hip, at_foot) = (corner(THIGH_LENGTH, SHIN_LENGTH), corner(SHIN_LENGTH, THIGH_LENGTH));
    let hinge = DVec3::X.reject_from_normalized(up).normalize();
    let straight = DQuat::from_mat3(&DMat3::from_cols(hinge, up, hinge.cross(up)));
    (straight * DQuat::from_rotation_x(at_hip), DQuat::from_rotation_x(-at_hip - at_foot))
}

/// A sine whose period is 1.
pub fn wave(phase: f64) -> f64 {
    libm::sin(TAU * phase)
}

/// Eases from 0 at `from` to 1 at `to`.
pub fn ramp(time: f64, from: f64, to: f64) -> f64 {
    let part = ((time - from) / (to - from)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

/// Eases from 0 at `from` up to 1 at `peak`, and back to 0 at `to`.
pub fn pulse(time: f64, from: f64, peak: f64, to: f64) -> f64 {
    ramp(time, from, peak) - ramp(time, peak, to)
}
