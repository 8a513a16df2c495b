//! `kick`: arms the unit's foot for a moment. `mechanics/kicks.rs` has what a ball then does.

use tickpit_geometry::direction;
use tickpit_protocol::{KICK_ARMED_SECONDS, KICK_COOLDOWN_SECONDS, KICK_METERS_PER_SECOND, ticks};

use super::attempt::{Attempt, Refusal};

const FULL_POWER_COST: f64 = 2.0;

impl Attempt<'_> {
    pub(super) fn kick(&mut self, heading_degrees: f64, power: Option<f64>) -> Result<(), Refusal> {
        let power = self.clamp("power", power.unwrap_or(1.0), 1.0);
        let ready_tick = self.unit().foot.ready_tick;
        self.require_cooled(ready_tick)?;
        self.pay(FULL_POWER_COST * power)?;
        let now = self.world.tick;
        let foot = &mut self.unit().foot;
        foot.ready_tick = now + ticks(KICK_COOLDOWN_SECONDS);
        foot.armed = Some((
            direction(heading_degrees) * KICK_METERS_PER_SECOND * power,
            now + ticks(KICK_ARMED_SECONDS),
        ));
        Ok(())
    }
}
