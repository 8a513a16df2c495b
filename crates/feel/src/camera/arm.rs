//! The camera's spring arm. It shortens at once when a wall is in the way, and extends again
//! gradually.

use glam::DVec3;
use tickpit_animator::{round4, smoothing_factor};

use crate::{
    CameraArmView,
    look::file::CameraEntry,
    solids::{REACH_METERS, Solids},
};

/// With a shorter arm than this, the eye is inside the unit or touching it.
const LEAST_METERS: f64 = 0.5;

/// With a shorter arm than this, the unit starts to fade away.
const FADE_METERS: f64 = 1.3;

/// Keeps the near plane off the surface that stops the arm.
const SKIN_METERS: f64 = 0.01;

/// The largest probe radius. A sweep needs it to be less than `REACH_METERS`, the range
/// within which distances are measured.
pub(super) const WIDEST_PROBE: f64 = 0.9;

pub(super) struct Arm {
    desired: f64,
    collides: bool,
    probe_radius: f64,
    recover_seconds: f64,
    length: f64,
    blocker: Option<String>,
}

impl Arm {
    pub fn new(spec: &CameraEntry) -> Self {
        let desired = spec.distance.unwrap_or(3.6);
        let probe_radius = spec.probe_radius.unwrap_or(0.2).max(spec.near_radius() + SKIN_METERS);
        Self {
            desired,
            collides: spec.collide != Some(false),
            probe_radius: probe_radius.min(WIDEST_PROBE),
            recover_seconds: spec.recover_seconds.unwrap_or(1.0),
            length: desired,
            blocker: None,
        }
    }

    /// Takes other settings, and goes on from the length that it has.
    pub fn refit(&mut self, spec: &CameraEntry) {
        *self = Self { length: self.length, blocker: self.blocker.take(), ..Self::new(spec) };
    }

    /// Whether a prop that is this far from the pivot can be in the way. Units walk through props,
    /// and a prop that touches the pivot would leave the arm no length at all.
    pub fn can_meet(&self, meters: f64) -> bool {
        meters > self.probe_radius && meters < self.desired + REACH_METERS
    }

    /// Updates and returns the arm's length for this tick.
    pub fn reach(&mut self, pivot: DVec3, along: DVec3, seconds: f64, solids: Solids<'_>) -> f64 {
        let sweep = || solids.sweep(pivot, pivot + along * self.desired, self.probe_radius);
        let stop = self.collides.then(sweep).flatten();
        let room = stop.map_or(self.desired, |(clear, _)| clear);
        self.length = room.min(
            self.length + (room - self.length) * smoothing_factor(seconds, self.recover_seconds),
        );
        self.blocker = stop.map(|(_, solid)| solid.name());
        self.length
    }

    pub fn fade(&self) -> f64 {
        ((FADE_METERS - self.length) / (FADE_METERS - LEAST_METERS)).clamp(0.0, 1.0)
    }

    pub fn report(&self) -> CameraArmView {
        CameraArmView {
            desired: self.desired,
            length: round4(self.length),
            collapsed: self.length < LEAST_METERS,
            blocked: self.blocker.is_some(),
            blocker: self.blocker.clone(),
            fade: round4(self.fade()),
            probe_radius: round4(self.probe_radius),
        }
    }
}
