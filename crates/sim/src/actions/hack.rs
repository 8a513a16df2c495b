//! `hack`: taps another team's corpse for that team's signals.

use tickpit_protocol::Outcome;

use super::attempt::{Attempt, Refusal, refuse};
use crate::body::BodyId;

const COST: f64 = 5.0;

impl Attempt<'_> {
    pub(super) fn hack(&mut self, target_id: &str) -> Result<(), Refusal> {
        let target = self.find_target(target_id)?;
        let corpse = match target {
            BodyId::Prop(prop) if self.world.props[prop].is_corpse() => prop,
            _ => return refuse(Outcome::NoTarget, "only a corpse can be hacked"),
        };
        let team = &self.world.props[corpse].team;
        if team.is_some() && *team == self.world.units[self.actor].team {
            return refuse(
                Outcome::NoTarget,
                "that corpse is of your own team; hack another team's",
            );
        }
        self.require_within(target, self.stats().hack_range_meters)?;
        if self.unit().hack != Some(corpse) {
            if self.unit().energy.reserve() <= COST + 1.0 {
                return refuse(
                    Outcome::InsufficientEnergy,
                    "it costs 5, and then needs a reserve above 1; recover first",
                );
            }
            self.pay(COST)?;
            self.unit().hack = Some(corpse);
        }
        Ok(())
    }
}
