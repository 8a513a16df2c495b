//! The closing ring. It has no state: the tick says how far it has closed.

use tickpit_geometry::{DVec2, round3};
use tickpit_protocol::{Point, Ring, seconds};

use crate::World;

impl World {
    /// The ring as it is now, unrounded.
    pub(crate) fn ring(&self) -> Option<Ring> {
        let (entry, now) = (self.layout.ring.as_ref()?, seconds(self.tick));
        let centre = entry.site.point().unwrap_or(self.map.centre());
        let furthest_corner = centre.max(2.0 * self.map.centre() - centre).length();
        let whole = Ring {
            position: Point { x: centre.x, y: centre.y },
            radius_meters: (entry.start_radius_meters)
                .unwrap_or(furthest_corner.max(entry.end_radius_meters)),
            end_radius_meters: entry.end_radius_meters,
            starts_in_seconds: entry.start_seconds,
            ends_in_seconds: entry.end_seconds,
            drain_per_second: entry.drain_per_second,
        };
        Some(Ring {
            radius_meters: whole.radius_after(now),
            starts_in_seconds: (entry.start_seconds - now).max(0.0),
            ends_in_seconds: (entry.end_seconds - now).max(0.0),
            ..whole
        })
    }

    /// The ring as frames give it.
    pub fn reported_ring(&self) -> Option<Ring> {
        self.ring().map(|ring| Ring {
            position: Point::rounded(ring.position.xy()),
            radius_meters: round3(ring.radius_meters),
            starts_in_seconds: round3(ring.starts_in_seconds),
            ends_in_seconds: round3(ring.ends_in_seconds),
            ..ring
        })
    }
}

pub(super) fn is_outside(ring: &Ring, at: DVec2) -> bool {
    at.distance(ring.position.xy()) > ring.radius_meters
}
