//! `hunter`: fights what it sees, follows enemies that it lost sight of, rests when its energy is
//! low, and otherwise searches.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, direction};
use tickpit_protocol::{Action, Place, Point};

use super::Brain;
use crate::{
    SeededRng,
    orders::Orders,
    sense::Sense,
    skills::{Fighter, Navigator, Patrol, Rest},
};

// These are fractions of a full reserve.
const REST_BELOW: f64 = 0.35;
const REST_UNTIL: f64 = 0.7;

const LEAD_LIFETIME_SECONDS: f64 = 8.0;
const REPORT_INTERVAL_SECONDS: f64 = 2.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Hunter {
    fighter: Fighter,
    patrol: Patrol,
    /// Where an enemy probably is, and when that was learned.
    lead: Option<(DVec2, f64)>,
    rest: Rest,
    next_report_seconds: f64,
}

impl Brain for Hunter {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        self.patrol.look(sense);
        self.gather_leads(sense, orders);
        if sense.nearest_target().is_some_and(|enemy| self.fighter.fight(sense, enemy, rng, orders))
        {
            return;
        }
        orders.face_any_threat(sense);
        if self.rest.take(sense, REST_BELOW, REST_UNTIL, orders) {
            eavesdrop(sense, orders);
        } else if !self.follow_lead(sense, orders) {
            self.patrol.search(sense, rng, orders);
        }
    }
}

impl Hunter {
    fn gather_leads(&mut self, sense: &Sense<'_>, orders: &mut Orders) {
        let seen = sense.nearest_target().map(|enemy| enemy.position.xy());
        let felt =
            sense.threat_degrees().map(|degrees| sense.position() + 3.0 * direction(degrees));
        let told = sense.signals.iter().rev().find_map(|signal| signal.position).map(Point::xy);
        if let Some(place) = seen.or(felt).or(told) {
            self.lead = Some((place, sense.now_seconds));
        }
        let has_listeners = !sense.observation.teammates.is_empty();
        if let Some(place) =
            seen.filter(|_| has_listeners && sense.now_seconds >= self.next_report_seconds)
        {
            orders.add(Action::Signal {
                message: "enemy".into(),
                position: Some(Place::rounded(place)),
            });
            self.next_report_seconds = sense.now_seconds + REPORT_INTERVAL_SECONDS;
        }
    }

    fn follow_lead(&mut self, sense: &Sense<'_>, orders: &mut Orders) -> bool {
        self.lead.take_if(|&mut (place, since)| {
            place.distance(sense.position()) < 1.0
                || sense.now_seconds - since > LEAD_LIFETIME_SECONDS
                || !Navigator::new(sense).go_to(place, orders)
        });
        self.lead.is_some()
    }
}

/// Hacks a nearby enemy corpse while the bot rests. The enemy's signals say where the bot's team is
/// being hunted.
fn eavesdrop(sense: &Sense<'_>, orders: &mut Orders) {
    let me = sense.me();
    let is_worth_it = !sense.observation.teammates.is_empty()
        && me.hacking_corpse_id.is_none()
        && me.energy_reserve > 50.0;
    let mut corpses = sense
        .observation
        .visible_corpses
        .iter()
        .filter(|corpse| is_worth_it && corpse.team != me.team);
    if let Some(corpse) = corpses.find(|corpse| {
        corpse.position.xy().distance(sense.position()) < sense.stats.hack_range_meters
    }) {
        orders.add(Action::Hack { target_id: corpse.id.clone() });
    }
}
