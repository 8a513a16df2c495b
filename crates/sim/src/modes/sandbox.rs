//! `sandbox`: nobody wins, players come and go, and only the time limit ends it.

use tickpit_protocol::EndReason;

use super::{Merit, Mode};
use crate::{World, unit::Unit};

pub(super) struct Sandbox;

impl Mode for Sandbox {
    fn judge(&self, _: &mut World) -> Option<EndReason> {
        None
    }

    fn merit(&self, _: &World, _: &[&Unit]) -> Merit {
        Merit::default()
    }

    fn crowns(&self, _: &[&Unit]) -> bool {
        false
    }

    fn admits_latecomers(&self) -> bool {
        true
    }
}
