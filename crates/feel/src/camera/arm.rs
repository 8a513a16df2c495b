//! The spring arm: it gives way to a wall at once, and eases out again.

use glam::DVec3;
use tickpit_animator::{catch_up, round4};

use crate::{CameraArmView, look::file::CameraEntry, solids::Columns};

/// Any shorter, and the eye is in or against the unit.
const LEAST_METERS: f64 = 0.5;

/// From here in, the unit fades away.
const FADE_METERS: f64 = 1.3;

/// Keeps the near plane off the surface that stops the arm.
const SKIN_METERS: f64 = 0.01;

/// A sweep needs room between this and the reach of its distances.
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

    /// Its length for this tick.
    pub fn reach(&mut self, pivot: DVec3, along: DVec3, seconds: f64, columns: &Columns) -> f64 {
        let sweep =
            || columns.alone().sweep(pivot, pivot + along * self.desired, self.probe_radius);
        let stop = self.collides.then(sweep).flatten();
        let room = stop.map_or(self.desired, |(clear, _)| clear);
        self.length =
            room.min(self.length + (room - self.length) * catch_up(seconds, self.recover_seconds));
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
