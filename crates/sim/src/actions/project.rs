//! `project`: fires along the torso, at once or when the command's own turn ends.

use tickpit_protocol::{Outcome, ticks};

use super::attempt::{Attempt, Refusal, refuse};
use crate::log::LogEvent;

impl Attempt<'_> {
    pub(super) fn project(&mut self, asked: f64) -> Result<(), Refusal> {
        let stats = *self.stats();
        let amount = self.combat_amount(asked, stats.project_max_energy);
        let weapon = &self.unit().weapon;
        if weapon.overheated {
            let cool = stats.project_overheat_threshold / 2.0;
            return refuse(Outcome::Overheated, format!("wait for projectHeat to fall to {cool}"));
        }
        let ready_tick = weapon.ready_tick;
        self.require_cooled(ready_tick)?;
        self.pay(amount)?;

        let ready_tick = self.world.tick + ticks(stats.project_cooldown_seconds);
        let weapon = &mut self.unit().weapon;
        weapon.ready_tick = ready_tick;
        weapon.last_amounts.1 = amount;
        if weapon.warm(amount, &stats) {
            self.world.log.events.push(LogEvent::Overheated { unit: self.actor });
        }
        let damage = amount * stats.project_damage_factor;
        if self.has_aimed {
            self.unit().weapon.held_damage = Some(damage);
        } else {
            self.world.fire(self.actor, damage);
        }
        Ok(())
    }
}
