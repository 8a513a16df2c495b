//! Finished matches: making their replays, and deleting them if the host has asked for that.
//!
//! A replay is made soon after its match, and not when it is first asked for: by then the server may
//! have other rules, and no way to make the view track.

use std::{
    collections::VecDeque,
    io,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, SystemTime},
};

use tickpit_journal::{JournalError, Recording, write_replay};
use tickpit_store::{Change, ReplayState, Store, StoreError, StoreResult};
use tokio::{
    sync::{Notify, oneshot, watch},
    time::sleep,
};

use crate::background;

const RETRY_PAUSE: Duration = Duration::from_secs(2);
const DELETION_PERIOD: Duration = Duration::from_secs(60);
const NICENESS: i32 = 15;
const MAX_WANTED: usize = 256;

#[derive(Default)]
pub(crate) struct ReplayQueue {
    has_work: Notify,
    /// The replays that a request is waiting for. They are made first.
    wanted: Mutex<VecDeque<Arc<str>>>,
    /// Changes whenever a replay is done.
    progress: watch::Sender<()>,
}

impl ReplayQueue {
    /// Call it when the store may have a match with no replay.
    pub fn wake(&self) {
        self.has_work.notify_one();
    }

    pub fn progress(&self) -> watch::Receiver<()> {
        self.progress.subscribe()
    }

    pub fn hurry(&self, session_id: &Arc<str>) {
        let mut wanted = self.wanted.lock().unwrap_or_else(PoisonError::into_inner);
        if wanted.len() < MAX_WANTED && !wanted.contains(session_id) {
            wanted.push_back(Arc::clone(session_id));
        }
        self.has_work.notify_one();
    }

    fn next_wanted(&self) -> Option<Arc<str>> {
        self.wanted.lock().unwrap_or_else(PoisonError::into_inner).pop_front()
    }
}

pub(crate) async fn make_replays(store: Arc<dyn Store>, queue: Arc<ReplayQueue>) {
    let mut is_failing = false;
    loop {
        match make_next_replay(&store, &queue).await {
            Ok(true) => is_failing = false,
            Ok(false) => queue.has_work.notified().await,
            Err(cause) => {
                if !std::mem::replace(&mut is_failing, true) {
                    tracing::error!(%cause, "cannot store a replay; trying until it works");
                }
                sleep(RETRY_PAUSE).await;
            }
        }
    }
}

/// Returns false if no match waits for a replay.
async fn make_next_replay(store: &Arc<dyn Store>, queue: &ReplayQueue) -> StoreResult<bool> {
    let session_id = match queue.next_wanted() {
        Some(wanted) => match store.find_match(&wanted).await? {
            Some(found)
                if found.replay == ReplayState::Pending
                    && store.may_make_replay(&wanted).await? =>
            {
                wanted
            }
            _ => return Ok(true),
        },
        None => match store.next_without_replay().await? {
            Some(oldest) => oldest,
            None => return Ok(false),
        },
    };
    let ((done, outcome), shared, id) =
        (oneshot::channel(), Arc::clone(store), Arc::clone(&session_id));
    background::spawn("replay", NICENESS, move || _ = done.send(make_replay(&*shared, &id)))?;
    let panicked = |_| Ok(Some("a fault in the server".into()));
    let replay = match outcome.await.unwrap_or_else(panicked)? {
        None => ReplayState::Ready,
        Some(cause) => {
            tracing::error!(
                session = &*session_id,
                cause,
                "a match gets no replay; its journal is kept"
            );
            ReplayState::Impossible
        }
    };
    store.commit(&[Change::SetReplay { session_id, replay }]).await?;
    queue.progress.send_replace(());
    Ok(true)
}

/// Returns why the journal is of no use, if it is not. An error is the store's, and may pass.
fn make_replay(store: &dyn Store, session_id: &str) -> StoreResult<Option<String>> {
    let mut flaw = None;
    let written = store.write_replay(session_id, &mut |out| {
        let journal = match store.read_journal(session_id) {
            Err(StoreError::Missing) => {
                return Err(io::Error::other(
                    flaw.insert("its journal is missing".to_owned()).clone(),
                ));
            }
            journal => journal?,
        };
        match Recording::open_journal(journal).and_then(|journal| write_replay(journal, out)) {
            Ok(()) => Ok(()),
            Err(JournalError::Io(cause)) => Err(cause),
            Err(error) => {
                Err(io::Error::other(flaw.insert(format!("its journal {error}")).clone()))
            }
        }
    });
    if flaw.is_some() { Ok(flaw) } else { written.map(|()| None) }
}

/// Opens a finished match: its journal if that is still there, which is quicker, or else its replay.
pub(crate) fn open(
    store: &dyn Store,
    session_id: &str,
) -> Result<Recording<'static>, JournalError> {
    match store.read_journal(session_id) {
        Err(StoreError::Missing) => {
            Recording::open_own_replay(store.read_replay(session_id).map_err(io::Error::from)?.0)
        }
        journal => Recording::open_journal(journal.map_err(io::Error::from)?),
    }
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

pub(crate) fn now_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}
