//! Fetching a body and towing it into a zone.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, direction, heading};
use tickpit_protocol::{Action, Zone};

use super::Navigator;
use crate::{memory::Sighting, orders::Orders, sense::Sense};

/// After this long with no progress, the load is assumed to be caught on a corner.
const SNAG_SECONDS: f64 = 0.75;

/// After a snag the unit drives this slowly for a while, so that the load follows its track
/// closely.
const CAREFUL_SPEED: f64 = 1.5;
const CAREFUL_SECONDS: f64 = 3.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Hauler {
    /// Where the unit last made progress with its load, and when.
    headway: Option<(DVec2, f64)>,
    /// While this is set, the unit is going back to a caught load. It gives up at this time.
    freeing_until_seconds: Option<f64>,
    careful_until_seconds: f64,
    /// The unit's heading when it came to the zone.
    approach_degrees: f64,
}

impl Hauler {
    /// Goes to the body and starts to tow it. Returns false if there is no path to the body.
    pub fn fetch(&mut self, sense: &Sense<'_>, body: &Sighting, orders: &mut Orders) -> bool {
        self.headway = None;
        let way = body.position - sense.position();
        if way.length() <= sense.tow.attach_range_meters - 0.1 && body.is_in_sight {
            orders.add(Action::Tow { target_id: body.id.clone() });
            orders.look_along(way);
            orders.halt();
            return true;
        }
        let has_line = sense.has_line_to(body.position);
        if way.length() < 4.0 && has_line {
            orders.look_along(way);
        }
        // The unit stops short, or it would shove the body away.
        let beside =
            body.position - way.normalize_or_zero() * sense.tow.attach_range_meters.min(1.2);
        let navigator = Navigator::new(sense);
        (has_line
            && navigator.is_clear(sense.position(), beside)
            && navigator.go_to(beside, orders))
            || navigator.go_to(body.position, orders)
    }

    /// Tows the current load into the zone. Returns false if there is no path there.
    pub fn deliver(&mut self, sense: &Sense<'_>, zone: &Zone, orders: &mut Orders) -> bool {
        let (here, now, centre) = (sense.position(), sense.now_seconds, zone.position.xy());
        let load = sense.me().towing_id.as_ref().and_then(|id| sense.memory.sighting(id));
        let speed = if now < self.careful_until_seconds { CAREFUL_SPEED } else { f64::MAX };
        let navigator = Navigator::new(sense).at_most(speed);

        let (_, since) = *self
            .headway
            .insert(self.headway.filter(|(at, _)| at.distance(here) < 0.4).unwrap_or((here, now)));
        if now - since > SNAG_SECONDS.max(sense.interval_seconds)
            && self.freeing_until_seconds.is_none()
        {
            self.freeing_until_seconds = Some(now + 3.0);
            self.approach_degrees += 100.0;
        }
        if let Some(until) = self.freeing_until_seconds {
            let trailing =
                here - direction(sense.me().movement_facing_degrees) * sense.tow.rope_length_meters;
            let place = load
                .filter(|load| load.position.distance(here) < 1.5 * sense.tow.rope_length_meters)
                .map_or(trailing, |load| load.position);
            let is_there =
                load.is_some_and(|load| load.is_in_sight && load.position.distance(here) < 1.0);
            orders.look_along(place - here);
            if now < until && !is_there && navigator.go_to(place, orders) {
                return true;
            }
            (self.freeing_until_seconds, self.headway) = (None, None);
            self.careful_until_seconds = now + CAREFUL_SECONDS;
        }

        if here.distance(centre) > zone.radius_meters + sense.tow.rope_length_meters {
            self.approach_degrees = heading(centre - here);
            return navigator.go_to(centre, orders);
        }
        let turns = [0.0, 45.0, -45.0, 90.0, -90.0, 135.0, -135.0, 180.0];
        navigator.go_to(spot_beyond(sense, centre, self.approach_degrees, &turns), orders)
    }
}

/// A load trails a rope's length behind, so the unit must drive on past a zone's centre. This is the
/// first spot with room, of those at these turns from its approach.
pub(crate) fn spot_beyond(
    sense: &Sense<'_>,
    centre: DVec2,
    approach_degrees: f64,
    turns: &[f64],
) -> DVec2 {
    let (navigator, rope) = (Navigator::new(sense), sense.tow.rope_length_meters);
    let mut spots =
        turns.iter().map(|turn| centre + direction(approach_degrees + turn) * 0.8 * rope);
    spots.find(|&spot| navigator.has_room(spot)).unwrap_or(centre)
}
