//! Roping a body on the way past, and bringing it into a zone.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, direction, heading};
use tickpit_protocol::{Action, Tether, Zone};

use super::{Goal, Situation, Task};
use crate::{Mechanic, memory::Sighting, skills::spot_beyond};

/// After this long with no progress, the load is taken to be caught on a corner.
const SNAG_SECONDS: f64 = 0.9;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Towing {
    /// Where the unit last made progress with its load, and when.
    headway: Option<(DVec2, f64)>,
    /// Where it is going back to, to free the load, and until when.
    freeing: Option<(DVec2, f64)>,
    last_snag: Option<(DVec2, f64)>,
    /// Its heading when it came to the zone.
    approach_degrees: f64,
}

impl Towing {
    pub fn fetch(&mut self, now: &mut Situation<'_>, body: &Sighting, zone: Option<&Zone>) -> Task {
        let (sense, range) = (now.sense, now.sense.tow.attach_range_meters);
        let away = body.position.distance(sense.position());
        self.headway = None;
        let mut goal = Goal::within(body.position, 0.7 * range);
        if !sense.may_use(Mechanic::Tow) {
            // All that is left is to push it.
            let onward = zone
                .map_or(DVec2::ZERO, |it| (it.position.xy() - body.position).normalize_or_zero());
            let is_behind =
                (body.position - sense.position()).normalize_or_zero().dot(onward) > 0.9;
            goal = Goal {
                haste: 3.0,
                ..Goal::through(body.position + onward * if is_behind { 1.0 } else { -1.0 }, 0.1)
            };
        } else if away <= range && body.is_in_sight {
            now.orders.add(Action::Tow { target_id: body.id.clone() });
        }
        let is_near = away < 4.0 && sense.has_line_to(body.position);
        Task {
            interest: is_near.then_some(body.position),
            needs_eyes: is_near && !body.is_in_sight,
            is_bold: true,
            ..Task::to(goal)
        }
    }

    pub fn deliver(&mut self, now: &mut Situation<'_>, zone: &Zone) -> Task {
        let (sense, rope) = (now.sense, now.sense.tow.rope_length_meters);
        let (here, seconds, centre) = (sense.position(), sense.now_seconds, zone.position.xy());
        let (_, since) = *self.headway.insert(
            self.headway.filter(|(at, _)| at.distance(here) < 0.5).unwrap_or((here, seconds)),
        );
        if seconds - since > SNAG_SECONDS.max(sense.interval_seconds) {
            let load = sense.me().towing_id.as_ref().and_then(|id| sense.memory.sighting(id));
            let trailing = here - direction(sense.me().movement_facing_degrees) * rope;
            self.freeing = Some((load.map_or(trailing, |load| load.position), seconds + 1.0));
            // A load that is still caught is roped again from beside it.
            if self
                .last_snag
                .replace((here, seconds))
                .is_some_and(|(at, then)| at.distance(here) < 1.5 && seconds - then < 4.0)
            {
                now.orders.add(Action::Release { what: Some(Tether::Tow) });
            }
            self.headway = None;
            self.approach_degrees += 100.0;
        }
        self.freeing.take_if(|(at, until)| seconds >= *until || at.distance(here) < 0.8);
        let at = if let Some((load, _)) = self.freeing {
            load
        } else if here.distance(centre) > zone.radius_meters + rope {
            self.approach_degrees = heading(centre - here);
            centre
        } else {
            let turns = [0.0, 45.0, -45.0, 90.0, -90.0, 135.0, -135.0];
            spot_beyond(sense, centre, self.approach_degrees, &turns)
        };
        Task {
            is_bold: true,
            rest: (0.02, 0.1),
            ..Task::to(Goal { haste: 1.5, ..Goal::through(at, 0.1) })
        }
    }
}
