//! `racer`: takes the shortest path that it knows to each checkpoint, and stops for nothing but
//! energy.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tickpit_geometry::nearest;
use tickpit_protocol::ZoneKind;

use super::Brain;
use crate::{
    SeededRng,
    orders::Orders,
    sense::Sense,
    skills::{Navigator, Patrol, Rest},
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Racer {
    patrol: Patrol,
    rest: Rest,
}

impl Brain for Racer {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        self.patrol.look(sense);
        if self.rest.take(sense, 0.04, 0.15, orders) {
            return;
        }
        let (order, here) =
            (sense.observation.arena.mode_params.next_checkpoint_order, sense.position());
        let next = sense.memory.zones_of(ZoneKind::Checkpoint).filter(|zone| zone.order == order);
        let next = nearest(here, next, |it| it.position.xy());
        // The speed is slightly and randomly below the maximum, or two racers on a fair course
        // would always tie.
        let pace = sense.stats.max_speed_meters_per_second * rng.random_range(0.9..1.0);
        if !next.is_some_and(|zone| Navigator::new(sense).at_most(pace).go_into(zone, orders)) {
            self.patrol.search(sense, rng, orders);
        }
    }
}
