//! The two stun counters. They count executes: time does not clear them.

use serde::{Deserialize, Serialize};

const MAX_EXECUTES: u32 = 6;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Stun {
    pub full: u32,
    pub partial: u32,
}

/// What stun does to one execute, with the count that is left afterwards.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StunEffect {
    None,
    Halved { remaining: u32 },
    Discarded { remaining: u32 },
}

impl Stun {
    pub fn is_stunned(self) -> bool {
        self.full > 0 || self.partial > 0
    }

    /// Stuns do not add up: the counter becomes the greater of its value and `executes`. Returns
    /// the new count.
    pub fn raise_full(&mut self, executes: u32) -> u32 {
        self.full = self.full.max(executes.min(MAX_EXECUTES));
        self.full
    }

    pub fn raise_partial(&mut self, executes: u32) {
        self.partial = self.partial.max(executes.min(MAX_EXECUTES));
    }

    pub fn take_execute(&mut self) -> StunEffect {
        if self.full > 0 {
            self.full -= 1;
            StunEffect::Discarded { remaining: self.full }
        } else if self.partial > 0 {
            self.partial -= 1;
            StunEffect::Halved { remaining: self.partial }
        } else {
            StunEffect::None
        }
    }
}

impl StunEffect {
    pub fn effectiveness(self) -> f64 {
        match self {
            Self::None => 1.0,
            Self::Halved { .. } => 0.5,
            Self::Discarded { .. } => 0.0,
        }
    }
}
