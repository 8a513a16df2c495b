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
use tickpit_store::{Change, ReplayState, Store};
use tokio::{
    sync::{Notify, oneshot, watch},
    time::sleep,
};

use crate::{app::App, background};

const RETRY_PAUSE: Duration = Duration::from_secs(2);
const DELETION_PERIOD: Duration = Duration::from_secs(60);
const NICENESS: i32 = 15;
const MAX_WANTED: usize = 256;

#[derive(Default)]
pub(crate) struct Replays {
    has_work: Notify,
    /// Those that a request is waiting for. They are made first.
    wanted: Mutex<VecDeque<Arc<str>>>,
    /// Changes whenever one is done.
    progress: watch::Sender<()>,
}

impl Replays {
    pub fn note_ended_match(&self) {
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

pub(crate) async fn make_replays(app: Arc<App>) {
    let mut is_failing = false;
    loop {
        match make_next_replay(&app).await {
            Ok(true) => is_failing = false,
            Ok(false) => app.replays.has_work.notified().await,
            Err(cause) => {
                if !std::mem::replace(&mut is_failing, true) {
                    tracing::error!(%cause, "cannot store a replay; trying until it works");
                }
                sleep(RETRY_PAUSE).await;
            }
        }
    }
}

/// Gives false if none is waiting.
async fn make_next_replay(app: &App) -> io::Result<bool> {
    let session_id = match app.replays.next_wanted() {
        Some(wanted) => match app.store.find_match(&wanted).await? {
            Some(found)
                if found.replay == ReplayState::Pending
                    && app.store.may_make_replay(&wanted).await? =>
            {
                wanted
            }
            _ => return Ok(true),
        },
        None => match app.store.next_without_replay().await? {
            Some(oldest) => oldest,
            None => return Ok(false),
        },
    };
    let ((done, outcome), store, id) =
        (oneshot::channel(), Arc::clone(&app.store), Arc::clone(&session_id));
    background::spawn("replay", NICENESS, move || _ = done.send(make_replay(&*store, &id)))?;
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
    app.store.commit(&[Change::SetReplay { session_id, replay }]).await?;
    app.replays.progress.send_replace(());
    Ok(true)
}

/// Gives why the journal is of no use, if it is not. An error is the store's, and may pass.
fn make_replay(store: &dyn Store, session_id: &str) -> io::Result<Option<String>> {
    let mut flaw = None;
    let written = store.write_replay(session_id, &mut |out| {
        let journal = store.read_journal(session_id).map_err(JournalError::from);
        match journal.and_then(Recording::open_journal).and_then(|it| write_replay(it, out)) {
            Ok(()) => Ok(()),
            Err(JournalError::Io(cause)) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
            Err(error) => {
                Err(io::Error::other(flaw.insert(format!("its journal {error}")).clone()))
            }
        }
    });
    if flaw.is_some() { Ok(flaw) } else { written.map(|()| None) }
}

/// A finished match from its journal while that is there, which is the quicker, else from its replay.
pub(crate) fn open(
    store: &dyn Store,
    session_id: &str,
) -> Result<Recording<'static>, JournalError> {
    match store.read_journal(session_id) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            Recording::open_own_replay(store.read_replay(session_id)?.0)
        }
        journal => Recording::open_journal(journal?),
    }
}

pub(crate) async fn delete_old_matches(app: Arc<App>) {
    let Some(keep) = app.limits.keep else { return };
    loop {
        let cut_off_ms = now_ms().saturating_sub(keep.as_millis() as u64);
        match app.store.delete_matches_before(cut_off_ms).await {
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
