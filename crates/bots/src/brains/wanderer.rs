//! `wanderer`: goes from one random place to the next, and never fights.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, direction};
use tickpit_protocol::Action;

use super::Brain;
use crate::{SeededRng, orders::Orders, sense::Sense, skills::Navigator};

const STROLL_METERS: std::ops::Range<f64> = 3.0..12.0;
const PATIENCE_SECONDS: f64 = 8.0;

// These are fractions of a full reserve.
const REST_BELOW: f64 = 0.1;
const REST_UNTIL: f64 = 0.5;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Wanderer {
    /// The bot's destination, and when it was chosen.
    goal: Option<(DVec2, f64)>,
}

impl Brain for Wanderer {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        if sense.charge() < if sense.me().recovering { REST_UNTIL } else { REST_BELOW } {
            return orders.add(Action::Recover);
        }
        let (navigator, here) = (Navigator::new(sense), sense.position());
        for _ in 0..4 {
            let (goal, since) = *self.goal.get_or_insert_with(|| {
                let way = direction(rng.random_range(0.0..360.0)) * rng.random_range(STROLL_METERS);
                ((here + way).round(), sense.now_seconds)
            });
            let wanted = goal.distance(here) > 1.0 && sense.now_seconds - since < PATIENCE_SECONDS;
            if wanted && navigator.go_to(goal, orders) {
                return;
            }
            self.goal = None;
        }
    }
}
