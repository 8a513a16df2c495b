//! Making one match's replay, and noting in the store how that went.

use std::{io, sync::Arc};

use tickpit_journal::{JournalError, Recording, write_replay};
use tickpit_protocol::UnreadableMatch;
use tickpit_store::{Change, ReplayState, Store, StoreError, StoreResult, StoredMatch};
use tokio::sync::oneshot;

use super::ReplayWorkers;
use crate::background::{self, thread_time};

const NICENESS: i32 = 15;

/// Why a match has got no replay.
enum Flaw {
    /// No release could make one.
    Broken(String),
    /// Another release may be able to.
    Unreadable(String),
}

impl ReplayWorkers {
    /// `found` is what the store has said of the match.
    pub(super) async fn give_replay(
        &self,
        session_id: &Arc<str>,
        found: StoreResult<Option<StoredMatch>>,
    ) -> StoreResult {
        let (arena_id, flaw) = match found {
            Ok(Some(found)) if found.replay == ReplayState::Pending => {
                (found.arena_id, self.make_in_background(session_id).await?)
            }
            Ok(_) => return Ok(()),
            Err(cause @ StoreError::Unreadable(_)) => {
                (Arc::default(), Some(Flaw::Unreadable(cause.to_string())))
            }
            Err(cause) => return Err(cause),
        };
        let store = &self.store;
        let set_replay = async |replay| {
            store.commit(&[Change::SetReplay { session_id: Arc::clone(session_id), replay }]).await
        };
        match flaw {
            None => {
                set_replay(ReplayState::Ready).await?;
                // The host may have deleted the match while its replay was being made.
                if store.find_match(session_id).await?.is_none() {
                    store.delete_match(session_id).await?;
                }
            }
            Some(Flaw::Broken(cause)) => {
                let session = &**session_id;
                tracing::error!(session, cause, "a match gets no replay; its journal is kept");
                set_replay(ReplayState::Impossible).await?;
            }
            Some(Flaw::Unreadable(cause)) => {
                store.release_replay(session_id).await?;
                let session_id = Arc::clone(session_id);
                self.unreadable.add(UnreadableMatch {
                    session_id,
                    arena_id,
                    is_open: false,
                    cause,
                });
            }
        }
        Ok(())
    }

    async fn make_in_background(&self, session_id: &Arc<str>) -> StoreResult<Option<Flaw>> {
        let ((done, outcome), store, id) =
            (oneshot::channel(), Arc::clone(&self.store), Arc::clone(session_id));
        let cpu_seconds = self.metrics.replay_cpu_seconds.clone();
        background::spawn("replay", NICENESS, move || {
            let began = thread_time();
            let made = make_replay(&*store, &id);
            cpu_seconds.inc_by(thread_time().saturating_sub(began).as_secs_f64());
            _ = done.send(made);
        })?;
        let panicked =
            |_| Ok(Some(Flaw::Unreadable("a fault in the server kept it from its replay".into())));
        outcome.await.unwrap_or_else(panicked)
    }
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
