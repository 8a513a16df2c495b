//! `aim`: sets the torso turning, and cancels a scan.

use tickpit_geometry::reduce_degrees;

use super::attempt::{Attempt, Refusal};

impl Attempt<'_> {
    pub(super) fn aim(&mut self, heading_degrees: f64) -> Result<(), Refusal> {
        let cost = self.stats().aim_energy_cost;
        self.pay(cost)?;
        // A shot that was waiting for the previous turn to finish is fired now.
        self.world.fire_held_shot(self.actor);
        let unit = self.unit();
        unit.torso.heat.energy_used += cost;
        unit.torso.target_degrees = Some(reduce_degrees(heading_degrees));
        unit.scan = None;
        self.has_aimed = true;
        Ok(())
    }
}
