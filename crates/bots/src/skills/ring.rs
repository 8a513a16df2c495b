//! Keeping inside a closing ring.

use tickpit_geometry::DVec2;

use super::Navigator;
use crate::{orders::Orders, sense::Sense};

const MARGIN_METERS: f64 = 0.75;

/// A unit sets off this long before the ring would reach it, since its way in may be no straight line.
const WARNING_SECONDS: f64 = 4.0;

/// Whether a point will still be well inside the ring after this long. With no ring, it will.
pub(crate) fn stays_in_ring(sense: &Sense<'_>, at: DVec2, seconds: f64) -> bool {
    sense.params().ring.is_none_or(|ring| {
        ring.depth_after(seconds, at) > MARGIN_METERS.min(ring.radius_after(seconds) / 2.0)
    })
}

/// If the ring is near, drives toward its centre in place of whatever move the orders have.
pub(crate) fn flee_ring(sense: &Sense<'_>, orders: &mut Orders) {
    let seconds = WARNING_SECONDS + sense.interval_seconds;
    let Some(ring) =
        sense.params().ring.filter(|_| !stays_in_ring(sense, sense.position(), seconds))
    else {
        return;
    };
    let mut inward = Orders::default();
    if Navigator::new(sense).go_near(
        ring.position.xy(),
        ring.end_radius_meters.max(1.5),
        &mut inward,
    ) {
        // The unit drives only where it has seen, so it looks that way unless it has an enemy to face.
        orders.drive_as(inward, sense.nearest_target().is_none());
    }
}
