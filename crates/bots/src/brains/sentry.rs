//! `sentry`: holds its ground, sweeps its gaze round, and attacks what it sees.

use serde::{Deserialize, Serialize};
use tickpit_protocol::{Action, ActionType};

use super::Brain;
use crate::{SeededRng, orders::Orders, sense::Sense, skills::Fighter};

/// Slow enough that a unit can slip past behind it.
const SWEEP_DEGREES_PER_SECOND: f64 = 60.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Sentry {
    fighter: Fighter,
}

impl Brain for Sentry {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        if let Some(enemy) = sense.nearest_target() {
            self.fighter.attack(sense, enemy, rng, orders);
        }
        let sweep = (SWEEP_DEGREES_PER_SECOND * sense.interval_seconds).min(170.0);
        orders.aim(sense.threat_degrees().unwrap_or(sense.me().torso_facing_degrees + sweep));
        let attacks = orders.has(ActionType::Project) || orders.has(ActionType::Siphon);
        if !attacks && sense.charge() < 1.0 && !sense.me().recovering {
            orders.add(Action::Recover);
        }
    }
}
