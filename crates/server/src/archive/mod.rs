//! Finished matches: making their replays, and deleting them if the host has asked for that.
//!
//! A replay is made soon after its match, and not when it is first asked for, since it is far smaller
//! than the journal that it replaces.

mod making;
mod queue;
mod workers;

use std::{io, sync::Arc, time::Duration};

pub(crate) use queue::ReplayQueue;
use tickpit_journal::{JournalError, Recording};
use tickpit_store::{Store, StoreError, now_ms};
use tokio::time::sleep;
pub(crate) use workers::ReplayWorkers;

const DELETION_PERIOD: Duration = Duration::from_secs(60);

/// Opens a finished match: its journal if that is still there, which is quicker, or else its replay.
pub(crate) fn open(
    store: &dyn Store,
    session_id: &str,
) -> Result<Recording<'static>, JournalError> {
    match store.read_journal(session_id) {
        Err(StoreError::Missing) => open_replay(store, session_id),
        journal => Recording::open_journal(journal.map_err(io::Error::from)?),
    }
}

pub(crate) fn open_replay(
    store: &dyn Store,
    session_id: &str,
) -> Result<Recording<'static>, JournalError> {
    Recording::open_own_replay(store.read_replay(session_id).map_err(io::Error::from)?.0)
}

pub(crate) async fn delete_old_matches(store: Arc<dyn Store>, keep: Duration) {
    loop {
        let cut_off_ms = now_ms().saturating_sub(keep.as_millis() as u64);
        match store.delete_matches_before(cut_off_ms).await {
            Ok(0) => {}
            Ok(count) => tracing::info!(count, "deleted matches older than --keep-days"),
            Err(cause) => tracing::error!(%cause, "cannot delete old matches"),
        }
        sleep(DELETION_PERIOD).await;
    }
}
