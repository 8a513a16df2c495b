//! `release`: ends a tow, a hack, or both. With nothing to let go of, it still succeeds.

use tickpit_protocol::Tether;

use super::attempt::{Attempt, Refusal};

impl Attempt<'_> {
    pub(super) fn release(&mut self, what: Option<Tether>) -> Result<(), Refusal> {
        if what != Some(Tether::Tow) {
            self.world.drop_tether(self.actor, Tether::Hack);
        }
        if what != Some(Tether::Hack) {
            // The load stays busy until all commands are in, or a later seat could take it in this
            // step.
            self.claims.tows.retain(|&(_, unit)| unit != self.actor);
            self.claims.releases.push(self.actor);
        }
        Ok(())
    }
}
