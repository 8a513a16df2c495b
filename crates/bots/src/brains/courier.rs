//! `courier`: tows home whatever makes the shortest trip, and tells teammates of what it cannot
//! take.

use std::{collections::BTreeMap, sync::Arc};

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tickpit_geometry::nearest;
use tickpit_protocol::{Action, Place, ZoneKind};

use super::Brain;
use crate::{
    SeededRng,
    memory::Sighting,
    orders::Orders,
    sense::Sense,
    skills::{Fighter, Hauler, Navigator, Patrol, Rest},
};

const GUARD_METERS: f64 = 4.0;
const LOOT_CALL: &str = "loot";

/// A body that the bot has found no path to is ignored for this long.
const IGNORE_SECONDS: f64 = 15.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Courier {
    fighter: Fighter,
    hauler: Hauler,
    patrol: Patrol,
    rest: Rest,
    /// For each body: a random distance in metres that is added to its trip, and the time until
    /// which the body is ignored.
    leanings: BTreeMap<Arc<str>, (f64, f64)>,
    /// Where a teammate has seen something.
    tip: Option<tickpit_geometry::DVec2>,
    next_call_seconds: f64,
}

impl Brain for Courier {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        self.patrol.look(sense);
        let calls = sense.signals.iter().filter(|signal| &*signal.message == LOOT_CALL);
        self.tip = calls
            .filter_map(|signal| signal.position)
            .next_back()
            .map(|place| place.xy())
            .or(self.tip);
        if self.fighter.guard(sense, GUARD_METERS, rng, orders)
            || self.rest.take(sense, 0.12, 0.3, orders)
        {
            return;
        }
        let (me, here) = (sense.me(), sense.position());
        let depots = sense
            .memory
            .zones_of(ZoneKind::Depot)
            .filter(|depot| depot.team.is_none() || depot.team == me.team);
        let depot = nearest(here, depots, |it| it.position.xy());
        let loot = self.best_loot(sense, depot.map_or(here, |depot| depot.position.xy()), rng);
        if me.towing_id.is_some() {
            self.call_out(sense, loot, orders);
            if depot.is_some_and(|depot| self.hauler.deliver(sense, depot, orders)) {
                return;
            }
        } else if let Some(loot) = loot {
            if self.hauler.fetch(sense, loot, orders) {
                return;
            }
            self.leanings.insert(loot.id.clone(), (0.0, sense.now_seconds + IGNORE_SECONDS));
        }
        self.tip
            .take_if(|tip| tip.distance(here) < 2.0 || !Navigator::new(sense).go_to(*tip, orders));
        if self.tip.is_none() {
            self.patrol.search(sense, rng, orders);
            self.patrol.send_drone(sense, orders);
        }
    }
}

impl Courier {
    fn best_loot<'a>(
        &mut self,
        sense: &Sense<'a>,
        home: tickpit_geometry::DVec2,
        rng: &mut SeededRng,
    ) -> Option<&'a Sighting> {
        let me = sense.me();
        let is_loot = |body: &&Sighting| {
            body.is_towable
                && !body.is_taken
                && Some(&body.id) != me.towing_id.as_ref()
                && me.is_foreign(&body.team)
        };
        let trips = sense.memory.sightings().filter(is_loot).filter_map(|body| {
            let (jitter, ignored_until) = *self
                .leanings
                .entry(body.id.clone())
                .or_insert_with(|| (rng.random_range(0.0..6.0), 0.0));
            let meters = body.position.distance(sense.position())
                + body.position.distance(home) / sense.tow.speed_factor.max(0.1);
            (sense.now_seconds >= ignored_until).then_some((meters + jitter, body))
        });
        trips.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, body)| body)
    }

    fn call_out(&mut self, sense: &Sense<'_>, loot: Option<&Sighting>, orders: &mut Orders) {
        let has_listeners = !sense.observation.teammates.is_empty();
        if let Some(loot) =
            loot.filter(|_| has_listeners && sense.now_seconds >= self.next_call_seconds)
        {
            orders.add(Action::Signal {
                message: LOOT_CALL.into(),
                position: Some(Place::rounded(loot.position)),
            });
            self.next_call_seconds = sense.now_seconds + 5.0;
        }
    }
}
