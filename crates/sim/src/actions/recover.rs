//! `recover`: stops the unit, which then regains energy until it is full or acts.

use super::attempt::{Attempt, Refusal};

impl Attempt<'_> {
    pub(super) fn recover(&mut self) -> Result<(), Refusal> {
        let unit = self.unit();
        unit.motor.drive = None;
        unit.recovering = true;
        Ok(())
    }
}
