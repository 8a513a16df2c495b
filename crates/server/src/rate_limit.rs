//! A rate limit that may be overdrawn: a frame's size is known only once it has been built.

use std::time::Duration;

/// Time is counted from any moment that the caller picks.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct RateLimit {
    /// When all that has been spent will have been earned.
    paid_at: Duration,
}

impl RateLimit {
    pub fn spend(&mut self, amount: u64, per_second: u64, now: Duration) {
        self.paid_at = self.paid_at.max(now) + Self::cost(amount, per_second);
    }

    pub fn refund(&mut self, amount: u64, per_second: u64) {
        self.paid_at = self.paid_at.saturating_sub(Self::cost(amount, per_second));
    }

    /// The time to wait for, if spending has run ahead by `burst` or more.
    pub fn held_until(&self, burst: Duration, now: Duration) -> Option<Duration> {
        self.paid_at.checked_sub(burst).filter(|&free_at| free_at >= now)
    }

    /// How long it will take to earn what has been spent.
    pub fn debt(&self, now: Duration) -> Duration {
        self.paid_at.saturating_sub(now)
    }

    fn cost(amount: u64, per_second: u64) -> Duration {
        Duration::from_nanos(amount.saturating_mul(1_000_000_000) / per_second.max(1))
    }
}
