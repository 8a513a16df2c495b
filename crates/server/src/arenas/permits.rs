//! Counting arenas against the limits.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use tickpit_protocol::{Error, ErrorCode};

use crate::{
    addresses::{Claim, Client},
    runner::Opener,
};

#[derive(Default)]
pub(super) struct Permits {
    taken: AtomicUsize,
    taken_anonymously: AtomicUsize,
}

/// An arena's share of the limits, from before it is built until it has left.
pub(super) struct Permit {
    permits: Arc<Permits>,
    is_anonymous: bool,
    /// Its place among the arenas of the address that opened it.
    pub claim: Option<Claim>,
}

impl Permits {
    pub fn taken(&self) -> usize {
        self.taken.load(Relaxed)
    }

    /// Takes a permit even if that passes a limit.
    pub fn take(self: &Arc<Self>, opener: &Opener) -> Permit {
        let is_anonymous = *opener != Opener::Host;
        self.taken.fetch_add(1, Relaxed);
        self.taken_anonymously.fetch_add(is_anonymous.into(), Relaxed);
        Permit { permits: Arc::clone(self), is_anonymous, claim: None }
    }

    /// Strangers may take half of `limit`.
    pub fn take_within(self: &Arc<Self>, opener: &Opener, limit: usize) -> Result<Permit, Error> {
        let (permit, half) = (self.take(opener), limit.div_ceil(2));
        let what = if self.taken() > limit {
            format!("{limit} arenas")
        } else if permit.is_anonymous && self.taken_anonymously.load(Relaxed) > half {
            format!("{half} arenas that strangers opened")
        } else {
            return Ok(permit);
        };
        Err(ErrorCode::ServerFull
            .because(format!("this server holds {what}; try again when one has closed")))
    }
}

impl Permit {
    pub fn client(&self) -> Client {
        self.claim.as_ref().map(Claim::client).cloned().unwrap_or_default()
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.permits.taken.fetch_sub(1, Relaxed);
        self.permits.taken_anonymously.fetch_sub(self.is_anonymous.into(), Relaxed);
    }
}
