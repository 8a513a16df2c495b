//! `hunter`: fights what it sees, follows what it lost, rests when it is low, and else searches.

use tickpit_protocol::{
    Action, ActionType, Point,
    space::{DVec2, direction, tile_at},
};

use crate::{
    Brain, Dice, fighting::Fighter, navigation::Navigator, orders::Orders, patrol::Patrol,
    sense::Sense,
};

// Shares of a full reserve.
const REST_BELOW: f64 = 0.35;
const REST_UNTIL: f64 = 0.7;

const WELL_DETOUR_METERS: f64 = 12.0;
const LEAD_LIFETIME_SECONDS: f64 = 8.0;
const REPORT_INTERVAL_SECONDS: f64 = 2.0;

#[derive(Default)]
pub(crate) struct Hunter {
    fighter: Fighter,
    patrol: Patrol,
    /// Where an enemy probably is, and when that was learned.
    lead: Option<(DVec2, f64)>,
    resting: bool,
    next_report_seconds: f64,
}

impl Brain for Hunter {
    fn decide(&mut self, sense: &Sense<'_>, dice: &mut Dice, orders: &mut Orders) {
        self.patrol.look(sense);
        self.gather_leads(sense, orders);
        let armed = sense.observation.arena.allowed_actions.contains(&ActionType::Project);
        if let Some(enemy) = sense.nearest_enemy().filter(|_| armed)
            && self.fighter.fight(sense, enemy, dice, orders)
        {
            return;
        }
        if let Some(degrees) = sense.threat_degrees() {
            orders.aim(degrees);
        }
        self.resting = sense.charge() < if self.resting { REST_UNTIL } else { REST_BELOW };
        if self.resting {
            rest(sense, orders);
        } else if !self.follow_lead(sense, orders) {
            self.patrol.search(sense, dice, orders);
        }
    }
}

impl Hunter {
    fn gather_leads(&mut self, sense: &Sense<'_>, orders: &mut Orders) {
        let seen = sense.nearest_enemy().map(|enemy| enemy.position.xy());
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
                position: Some(Point::rounded(place)),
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

/// Recovers, on a well if one is near, and keeps looking round.
fn rest(sense: &Sense<'_>, orders: &mut Orders) {
    let here = sense.position();
    let wells = sense.atlas.wells().iter().map(|well| well.as_dvec2());
    let well = wells.min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)));
    let can_drive = sense.me().energy_reserve > 4.0;
    let detour = well.filter(|&well| {
        can_drive && tile_at(well) != tile_at(here) && well.distance(here) < WELL_DETOUR_METERS
    });
    if detour.is_some_and(|well| Navigator::new(sense).go_to(well, orders)) {
        return;
    }
    orders.add(Action::Recover);
    orders.aim(sense.me().torso_facing_degrees + 90.0);
}
