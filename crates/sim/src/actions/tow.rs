//! `tow`: ropes a corpse or an object. Of several claims on one body, the seeded generator picks.

use rand::RngExt;
use tickpit_protocol::{ActionType, ObjectKind, Outcome, Tether};

use super::attempt::{Attempt, Refusal, refuse};
use crate::{UnitId, World, body::BodyId, prop::PropId, world::RandomUse};

const BUSY: &str = "it is being towed";

impl Attempt<'_> {
    pub(super) fn tow(&mut self, target_id: &str) -> Result<(), Refusal> {
        let params = self.world.arena.tow_params;
        let target = self.find_target(target_id)?;
        let prop = match target {
            BodyId::Prop(prop) if self.world.props[prop].is_towable(&params) => prop,
            _ => {
                return refuse(Outcome::NoTarget, "only a corpse or a towable object can be towed");
            }
        };
        let load = &self.world.props[prop];
        if load.kind == ObjectKind::Flag && load.team == self.world.units[self.actor].team {
            return refuse(Outcome::NotAllowed, "that is your own flag; touch it to send it back");
        }
        self.require_within(target, params.attach_range_meters)?;
        let letting_go = self.claims.releases.contains(&self.actor);
        if self.world.props[prop].towed_by.is_some_and(|unit| unit != self.actor || !letting_go) {
            return refuse(Outcome::TargetBusy, BUSY);
        }
        if self.unit().tow.is_some() && !letting_go {
            return refuse(Outcome::LimitReached, "a unit tows one body; release the other first");
        }
        self.require_power(params.energy_cost_per_second)?;
        self.claims.tows.push((prop, self.actor));
        Ok(())
    }
}

impl World {
    pub(super) fn settle_ropes(&mut self, releases: &[UnitId], mut tows: Vec<(PropId, UnitId)>) {
        for &unit in releases {
            self.drop_tether(unit, Tether::Tow);
        }
        // Rivals are sorted by position, so the same draw picks the same unit whatever its seat.
        tows.sort_by_key(|&(prop, unit)| {
            (prop, self.units[unit].body.position.to_array().map(f64::to_bits))
        });
        for rivals in tows.chunk_by(|a, b| a.0 == b.0) {
            let prop = rivals[0].0;
            let draw = self.rng(RandomUse::TowContest, 0).random_range(0..rivals.len() as u32);
            let winner = rivals[draw as usize].1;
            self.begin_tow(winner, prop);
            for &(_, loser) in rivals.iter().filter(|(_, unit)| *unit != winner) {
                if let Some(result) = self.result_mut(loser, ActionType::Tow) {
                    (result.success, result.outcome) = (false, Outcome::TargetBusy);
                    result.message = Some(BUSY.into());
                }
            }
        }
    }
}
