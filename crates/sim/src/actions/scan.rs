//! `scan`: replaces the passive arc of vision for a while.

use tickpit_geometry::reduce_degrees;
use tickpit_protocol::{SCAN_COST, ticks};

use super::attempt::{Attempt, Refusal};
use crate::view::Scan;

const DEFAULT_SECONDS: f64 = 1.0;
const MAX_SECONDS: f64 = 30.0;

impl Attempt<'_> {
    pub(super) fn scan(
        &mut self,
        arc_degrees: Option<f64>,
        range_meters: Option<f64>,
        seconds: Option<f64>,
        heading_degrees: Option<f64>,
    ) -> Result<(), Refusal> {
        let full_range = self.world.resolved_sight_range(&self.world.units[self.actor]);
        let arc_degrees = self.clamp("arcDegrees", arc_degrees.unwrap_or(360.0), 360.0);
        let range_meters =
            self.clamp("rangeMeters", range_meters.unwrap_or(full_range), full_range);
        let range_meters = range_meters * self.effectiveness;
        let seconds =
            self.clamp("durationSeconds", seconds.unwrap_or(DEFAULT_SECONDS), MAX_SECONDS);
        self.pay(range_meters * (arc_degrees / 360.0) * SCAN_COST * seconds)?;
        let until_tick = self.world.tick + ticks(seconds);
        let heading_degrees = heading_degrees.map(reduce_degrees);
        self.unit().scan = Some(Scan { arc_degrees, range_meters, heading_degrees, until_tick });
        Ok(())
    }
}
