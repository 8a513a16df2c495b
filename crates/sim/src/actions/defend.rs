//! `defend`: replaces the shield.

use tickpit_protocol::{MAX_SHIELD_ENERGY, ticks};

use super::attempt::{Attempt, Refusal};
use crate::mechanics::Shield;

const DEFAULT_SECONDS: f64 = 3.0;
const MAX_SECONDS: f64 = 10.0;

impl Attempt<'_> {
    pub(super) fn defend(&mut self, asked: f64, seconds: Option<f64>) -> Result<(), Refusal> {
        let amount = self.combat_amount(asked, MAX_SHIELD_ENERGY);
        let seconds =
            self.clamp("durationSeconds", seconds.unwrap_or(DEFAULT_SECONDS), MAX_SECONDS);
        self.pay(amount)?;
        let energy = amount * self.stats().defend_factor;
        let until_tick = self.world.tick + ticks(seconds);
        let unit = self.unit();
        unit.shield = Shield { energy, until_tick };
        unit.weapon.last_amounts.1 = amount;
        Ok(())
    }
}
