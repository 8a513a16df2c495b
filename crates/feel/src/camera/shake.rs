//! Camera shake: a wobble that dies away.

use std::f64::consts::TAU;

use glam::DVec3;

/// These are below half the rate of the viewer's 20 steps per second, to avoid aliasing.
const HERTZ: DVec3 = DVec3::new(7.3, 8.9, 6.1);

#[derive(Debug, Default)]
pub(super) struct Shake {
    meters: f64,
    seconds: f64,
    age: f64,
}

impl Shake {
    /// Starts a shake, unless a stronger shake is already running.
    pub fn begin(&mut self, meters: f64, seconds: f64) {
        if meters > self.amplitude() {
            *self = Self { meters, seconds, age: 0.0 };
        }
    }

    fn amplitude(&self) -> f64 {
        if self.is_running() { self.meters * (1.0 - self.age / self.seconds) } else { 0.0 }
    }

    pub fn is_running(&self) -> bool {
        self.age + 1e-9 < self.seconds
    }

    /// The eye's offset, which is never longer than the amplitude.
    pub fn advance(&mut self, seconds: f64) -> DVec3 {
        self.age += seconds;
        (HERTZ * self.age * TAU).map(libm::sin).clamp_length_max(1.0) * self.amplitude()
    }
}
