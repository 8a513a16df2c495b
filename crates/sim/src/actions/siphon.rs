//! `siphon`: draws energy from a unit, which counts as damage, or from an energy cell.

use tickpit_protocol::{MAX_SIPHON_ENERGY, ObjectKind, Outcome, SIPHON_COOLDOWN_SECONDS, ticks};

use super::attempt::{Attempt, Refusal, refuse};
use crate::{
    UnitId, World,
    body::BodyId,
    log::LogEvent,
    mechanics::{DamageKind, PendingDamage},
    prop::PropId,
};

impl Attempt<'_> {
    pub(super) fn siphon(&mut self, target_id: &str, asked: f64) -> Result<(), Refusal> {
        let amount = self.combat_amount(asked, MAX_SIPHON_ENERGY);
        let ready_tick = self.unit().weapon.siphon_ready_tick;
        self.require_cooled(ready_tick)?;
        let target = self.find_target(target_id)?;
        match target {
            BodyId::Unit(victim) if !self.world.can_harm(self.actor, victim) => {
                return refuse(Outcome::NotAllowed, "that is a teammate, and friendly fire is off");
            }
            BodyId::Prop(prop) if self.world.props[prop].kind != ObjectKind::EnergyCell => {
                return refuse(
                    Outcome::NoTarget,
                    "only a living unit or an energy cell holds energy",
                );
            }
            _ => self.require_within(target, self.stats().siphon_range_meters)?,
        }

        let attacker = self.actor;
        match target {
            BodyId::Unit(victim) => {
                self.world.pending_damage.push(PendingDamage {
                    victim,
                    attacker,
                    amount,
                    kind: DamageKind::Siphon,
                });
            }
            BodyId::Prop(cell) => self.claims.cell_draws.push((cell, attacker, amount)),
        }
        let ready_tick = self.world.tick + ticks(SIPHON_COOLDOWN_SECONDS);
        let weapon = &mut self.unit().weapon;
        weapon.siphon_ready_tick = ready_tick;
        weapon.last_amounts.1 = amount;
        Ok(())
    }
}

impl World {
    /// Shares out the energy of cells. A unit takes no more than it has room for. If a cell cannot
    /// serve every draw, all draws on it are reduced in proportion.
    pub(super) fn share_cells(&mut self, mut draws: Vec<(PropId, UnitId, f64)>) {
        for (_, unit, amount) in &mut draws {
            let unit = &self.units[*unit];
            *amount = amount.min(unit.stats.max_energy - unit.energy.reserve()).max(0.0);
        }
        draws.sort_by(|a, b| a.0.cmp(&b.0).then(a.2.total_cmp(&b.2)));
        for draws in draws.chunk_by(|a, b| a.0 == b.0) {
            let cell = &mut self.props[draws[0].0];
            let wanted: f64 = draws.iter().map(|draw| draw.2).sum();
            let served = if wanted > cell.energy { cell.energy / wanted } else { 1.0 };
            cell.energy = (cell.energy - wanted).max(0.0);
            for &(cell, unit, amount) in draws {
                let max_energy = self.units[unit].stats.max_energy;
                let gained = self.units[unit].energy.gain(amount * served, max_energy);
                self.log.events.push(LogEvent::DrewFromCell { unit, cell, gained });
            }
        }
    }
}
