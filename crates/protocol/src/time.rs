//! The length of a tick and of a step.

use tickpit_geometry::nearest_whole;

pub const TICKS_PER_SECOND: u64 = 60;
pub const TICKS_PER_STEP: u64 = 3;
pub const TICK_SECONDS: f64 = 1.0 / TICKS_PER_SECOND as f64;
pub const STEP_SECONDS: f64 = TICKS_PER_STEP as f64 / TICKS_PER_SECOND as f64;

/// The whole number of ticks nearest to a duration.
#[inline]
pub fn ticks(seconds: f64) -> u64 {
    nearest_whole(seconds * TICKS_PER_SECOND as f64) as u64
}

pub fn seconds(ticks: u64) -> f64 {
    ticks as f64 / TICKS_PER_SECOND as f64
}
