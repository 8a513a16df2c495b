//! `holder`: goes to the nearest control zone that its side needs it in, and fights for it.

use serde::{Deserialize, Serialize};
use tickpit_protocol::{Action, Zone, ZoneKind};

use super::Brain;
use crate::{
    SeededRng,
    orders::Orders,
    sense::Sense,
    skills::{Fighter, Navigator, Patrol},
};

/// An enemy this near to the zone's edge, or to the unit, is driven off.
const GUARD_METERS: f64 = 3.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Holder {
    fighter: Fighter,
    patrol: Patrol,
}

impl Brain for Holder {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        self.patrol.look(sense);
        let here = sense.position();
        let beyond = |zone: &Zone, at| zone.position.xy().distance(at) - zone.radius_meters;
        let is_manned = |zone: &Zone| {
            let is_nearer = |mate: &tickpit_protocol::Teammate| {
                beyond(zone, mate.position.xy()) < beyond(zone, here).min(0.0)
            };
            sense.observation.teammates.iter().any(is_nearer)
        };
        let effort = |zone: &&Zone| beyond(zone, here) + if is_manned(zone) { 100.0 } else { 0.0 };
        let zone =
            sense.memory.zones_of(ZoneKind::Control).min_by(|a, b| effort(a).total_cmp(&effort(b)));

        if let Some(enemy) = sense.nearest_target() {
            let at = enemy.position.xy();
            let is_close =
                at.distance(here) < GUARD_METERS || zone.is_some_and(|zone| beyond(zone, at) < 0.0);
            if is_close && self.fighter.fight(sense, enemy, rng, orders) {
                return;
            }
            self.fighter.attack(sense, enemy, rng, orders);
        }
        orders.face_any_threat(sense);
        match zone {
            Some(zone) if beyond(zone, here) < -0.4 * zone.radius_meters => {
                orders.add(Action::Recover);
                orders.look_round(sense);
            }
            Some(zone) if Navigator::new(sense).go_into(zone, orders) => {}
            _ => self.patrol.search(sense, rng, orders),
        }
    }
}
