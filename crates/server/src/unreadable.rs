//! The stored matches that this server cannot read. Each is left exactly as it is, since another
//! release may be able to: a later one wrote it, say, or this one has a fault.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use tickpit_protocol::{Error, ErrorCode, UnreadableMatch};

use crate::metrics::Metrics;

pub(crate) struct Unreadable {
    by_session: Mutex<BTreeMap<Arc<str>, UnreadableMatch>>,
    metrics: Arc<Metrics>,
}

impl Unreadable {
    pub fn new(metrics: Arc<Metrics>) -> Self {
        Self { by_session: Mutex::default(), metrics }
    }

    /// Counts and logs a match, once. It is not tried again while it is listed.
    pub fn add(&self, found: UnreadableMatch) {
        let mut matches = self.by_session.lock();
        if let Some(known) = matches.get_mut(&found.session_id) {
            known.is_open |= found.is_open;
            return;
        }
        tracing::error!(
            arena = &*found.arena_id,
            session = &*found.session_id,
            cause = found.cause,
            "a match cannot be read, and is left as it is; GET /api/unreadable lists such matches"
        );
        self.metrics.matches_lost.inc();
        matches.insert(Arc::clone(&found.session_id), found);
    }

    pub fn remove(&self, session_id: &str) {
        self.by_session.lock().remove(session_id);
    }

    pub fn get(&self, session_id: &str) -> Option<UnreadableMatch> {
        self.by_session.lock().get(session_id).cloned()
    }

    pub fn all(&self) -> Vec<UnreadableMatch> {
        self.by_session.lock().values().cloned().collect()
    }

    pub fn session_ids(&self) -> Vec<String> {
        self.by_session.lock().keys().map(|id| id.to_string()).collect()
    }

    pub fn has_arena(&self, arena_id: &str) -> bool {
        self.by_session.lock().values().any(|found| found.is_open && *found.arena_id == *arena_id)
    }
}

/// What a request for such a match gets. The cause may quote the journal, so it is for the host alone.
pub(crate) fn refusal() -> Error {
    ErrorCode::Unavailable.because(
        "this server cannot read the match, and keeps it for a release that can; the host can see why at \
         GET /api/unreadable",
    )
}
