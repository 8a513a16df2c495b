//! Times at which players may have been unable to reach their matches, through no fault of their own.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A runner compares the count with the last that it saw, before it charges anyone for waiting.
#[derive(Default)]
pub(crate) struct Outages(AtomicU64);

impl Outages {
    /// Call it again and again while the outage lasts.
    pub fn note(&self) {
        self.0.fetch_add(1, Relaxed);
    }

    pub fn count(&self) -> u64 {
        self.0.load(Relaxed)
    }
}
