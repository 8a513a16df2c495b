//! Finished matches: making their replays, and deleting them if the host has asked for that.
//!
//! A replay is made soon after its match, and not when it is first asked for, since it is far smaller
//! than the journal that it replaces.

use std::{collections::VecDeque, io, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tickpit_journal::{JournalError, Recording, write_replay};
use tickpit_protocol::UnreadableMatch;
use tickpit_store::{Change, ReplayState, Store, StoreError, StoreResult, now_ms};
use tokio::{
    sync::{Notify, oneshot, watch},
    time::sleep,
};

use crate::{background, unreadable::Unreadable};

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
        let mut wanted = self.wanted.lock();
        if wanted.len() < MAX_WANTED && !wanted.contains(session_id) {
            wanted.push_back(Arc::clone(session_id));
        }
        self.has_work.notify_one();
    }

    fn next_wanted(&self) -> Option<Arc<str>> {
        self.wanted.lock().pop_front()
    }
}

pub(crate) async fn make_replays(
    store: Arc<dyn Store>,
    queue: Arc<ReplayQueue>,
    unreadable: Arc<Unreadable>,
) {
    let mut is_failing = false;
    loop {
        match make_next_replay(&store, &queue, &unreadable).await {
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

/// Why a match has got no replay.
enum Flaw {
    /// No release could make one.
    Broken(String),
    /// Another release may be able to.
    Unreadable(String),
}

/// Returns false if no match waits for a replay.
async fn make_next_replay(
    store: &Arc<dyn Store>,
    queue: &ReplayQueue,
    unreadable: &Unreadable,
) -> StoreResult<bool> {
    let session_id = match queue.next_wanted() {
        Some(wanted)
            if unreadable.get(&wanted).is_none() && store.may_make_replay(&wanted).await? =>
        {
            wanted
        }
        Some(_) => return Ok(true),
        None => match store.next_without_replay(&unreadable.session_ids()).await? {
            Some(oldest) => oldest,
            None => return Ok(false),
        },
    };
    let (arena_id, flaw) = match store.find_match(&session_id).await {
        Ok(Some(found)) if found.replay == ReplayState::Pending => {
            (found.arena_id, make_replay_in_background(store, &session_id).await?)
        }
        Ok(_) => return Ok(true),
        Err(cause @ StoreError::Unreadable(_)) => {
            (Arc::default(), Some(Flaw::Unreadable(cause.to_string())))
        }
        Err(cause) => return Err(cause),
    };
    let set_replay = async |replay| {
        store.commit(&[Change::SetReplay { session_id: Arc::clone(&session_id), replay }]).await
    };
    match flaw {
        None => {
            set_replay(ReplayState::Ready).await?;
            // The host may have deleted the match while its replay was being made.
            if store.find_match(&session_id).await?.is_none() {
                store.delete_match(&session_id).await?;
            }
        }
        Some(Flaw::Broken(cause)) => {
            let session = &*session_id;
            tracing::error!(session, cause, "a match gets no replay; its journal is kept");
            set_replay(ReplayState::Impossible).await?;
        }
        Some(Flaw::Unreadable(cause)) => {
            store.release_replay(&session_id).await?;
            unreadable.add(UnreadableMatch { session_id, arena_id, is_open: false, cause });
        }
    }
    queue.progress.send_replace(());
    Ok(true)
}

async fn make_replay_in_background(
    store: &Arc<dyn Store>,
    session_id: &Arc<str>,
) -> StoreResult<Option<Flaw>> {
    let ((done, outcome), store, id) =
        (oneshot::channel(), Arc::clone(store), Arc::clone(session_id));
    background::spawn("replay", NICENESS, move || _ = done.send(make_replay(&*store, &id)))?;
    let panicked =
        |_| Ok(Some(Flaw::Unreadable("a fault in the server kept it from its replay".into())));
    outcome.await.unwrap_or_else(panicked)
}

/// An error is the store's, and may pass.
fn make_replay(store: &dyn Store, session_id: &str) -> StoreResult<Option<Flaw>> {
    let mut journal = match store.read_journal(session_id) {
        Err(StoreError::Missing) => return Ok(Some(Flaw::Broken("its journal is missing".into()))),
        Err(StoreError::File(cause)) if cause.kind() == io::ErrorKind::PermissionDenied => {
            return Ok(Some(Flaw::Unreadable(format!("its journal cannot be opened ({cause})"))));
        }
        journal => JournalReader { journal: journal?, has_failed: false },
    };
    let mut flaw = None;
    let written = store.write_replay(session_id, &mut |out| {
        flaw = Some(match replay_of(&mut journal, out) {
            Ok(()) => return Ok(()),
            Err(JournalError::Io(cause)) if !journal.has_failed => return Err(cause),
            Err(error @ (JournalError::Foreign | JournalError::Damaged(_))) => {
                Flaw::Broken(format!("its journal {error}"))
            }
            Err(error) => Flaw::Unreadable(format!("its journal {error}")),
        });
        Err(io::ErrorKind::InvalidData.into())
    });
    if flaw.is_some() { Ok(flaw) } else { written.map(|()| None) }
}

fn replay_of(journal: impl io::Read, out: impl io::Write) -> Result<(), JournalError> {
    let mut journal = Recording::open_journal(journal)?;
    journal.require_known()?;
    write_replay(journal, out)
}

/// Notes whether the system has failed to read a file. Trying that again would hold up every later replay.
struct JournalReader {
    journal: Box<dyn io::Read + Send>,
    has_failed: bool,
}

impl io::Read for JournalReader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.journal
            .read(into)
            .inspect_err(|cause| self.has_failed = cause.raw_os_error().is_some())
    }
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
