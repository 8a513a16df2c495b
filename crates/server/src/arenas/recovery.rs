//! Bringing back the arenas that the last server, or another node, left open.
//!
//! No arena can keep the server from starting. A count is stored before each is touched and cleared
//! after. A match that has taken the whole process down three times is aborted where it stands, and
//! one that does so even then is left alone.

use std::{
    io,
    num::NonZero,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tickpit_journal::JournalError;
use tickpit_protocol::{Phase, UnreadableMatch};
use tickpit_session::{Resumed, Session};
use tickpit_store::{Change, Holder, Store, StoreError, StoreResult, StoredArena};
use tickpit_text::quote;
use tokio::time::Instant;

use super::Registry;
use crate::runner::{Opener, Recovered, Runner};

const MAX_CRASHED_RESUMES: u32 = 3;

/// Even on fewer cores, since a resume also waits for its store.
const LEAST_RESUMES_AT_ONCE: usize = 4;

enum Outcome {
    Recovered(Box<Recovered>),
    /// The match has a result, and its journal no longer leads to that.
    ResultOnly,
    Unreadable(String),
}

/// Why a match was not read.
enum Failure {
    /// The database may answer next time.
    Transient(StoreError),
    /// No release could read its journal.
    Broken(String),
    Unreadable(String),
}

/// All that is needed of a stored arena. The journal's header has the rest.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Secrets {
    join_code: Option<String>,
}

impl Registry {
    /// Resumes all the arenas that the store holds.
    pub async fn resume_all(self: &Arc<Self>) -> StoreResult {
        let began = Instant::now();
        self.resume(&self.store.arenas().await?).await?;
        if self.count() > 0 {
            let seconds = began.elapsed().as_secs_f32();
            tracing::info!(arenas = self.count(), seconds, "resumed");
        }
        Ok(())
    }

    /// Returns the ids of the arenas that cannot be read. After an error, none of them runs.
    pub async fn resume(self: &Arc<Self>, arenas: &[StoredArena]) -> StoreResult<Vec<Arc<str>>> {
        let mut unreadable = Vec::new();
        for (stored, outcome) in arenas.iter().zip(self.recover_all(arenas).await?) {
            let (arena_id, session_id) =
                (stored.record.id.clone(), stored.record.session_id.clone());
            let (arena, session) = (&*arena_id, &*session_id);
            match outcome {
                Outcome::Recovered(recovered) => {
                    if let Some(cause) = &recovered.abort_cause {
                        self.context.metrics.matches_lost.inc();
                        tracing::error!(
                            arena,
                            session,
                            cause,
                            "a match is aborted; its journal is kept"
                        );
                    }
                    let runner =
                        Runner::resume(Arc::clone(&self.context), stored.clone(), *recovered);
                    self.launch(runner, self.permits.take(&Opener::of(&stored.record)));
                }
                Outcome::ResultOnly => {
                    tracing::warn!(
                        arena,
                        session,
                        "a finished arena is closed; its damaged journal is kept"
                    );
                    // If this fails, the arena is found again later.
                    _ = self.store.abandon(session).await;
                }
                Outcome::Unreadable(cause) => {
                    unreadable.push(Arc::clone(&arena_id));
                    self.unreadable.add(UnreadableMatch {
                        session_id,
                        arena_id,
                        is_open: true,
                        cause,
                    });
                }
            }
        }
        Ok(unreadable)
    }

    /// Returns an item for each arena, in order.
    async fn recover_all(&self, arenas: &[StoredArena]) -> StoreResult<Vec<Outcome>> {
        let (suspects, others): (Vec<_>, Vec<_>) =
            arenas.iter().enumerate().partition(|(_, stored)| stored.resumes > 0);
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let at_once = cores.max(LEAST_RESUMES_AT_ONCE);
        let mut all = Vec::new();
        // An arena that was being resumed during a crash is resumed alone, so that another crash counts
        // only against that arena.
        for group in suspects.chunks(1).chain([&others[..]]) {
            self.count_resumes(group, |resumes| resumes + 1).await;
            let recovering = Vec::from_iter(group.iter().map(|(_, stored)| self.recover(stored)));
            let outcomes: Vec<_> = stream::iter(recovering).buffered(at_once).collect().await;
            self.count_resumes(group, |_| 0).await;
            all.extend(group.iter().map(|(index, _)| *index).zip(outcomes));
        }
        all.sort_by_key(|(index, _)| *index);
        all.into_iter().map(|(_, outcome)| outcome).collect()
    }

    async fn count_resumes(&self, group: &[(usize, &StoredArena)], count: fn(u32) -> u32) {
        let mut changes = Vec::new();
        for (_, stored) in group.iter().filter(|(_, stored)| stored.resumes <= MAX_CRASHED_RESUMES)
        {
            let arena_id = Arc::clone(&stored.record.id);
            changes.push(Change::SetResumes { arena_id, resumes: count(stored.resumes) });
        }
        if !changes.is_empty() {
            // A full disk must not keep the server from starting either.
            _ = self.store.commit(&changes).await;
        }
    }

    async fn recover(&self, stored: &StoredArena) -> StoreResult<Outcome> {
        if stored.resumes > MAX_CRASHED_RESUMES {
            let cause = format!("the server crashed {} times in reading it", stored.resumes);
            return Ok(Outcome::Unreadable(cause));
        }
        let has_result = match self.store.find_match(&stored.record.session_id).await {
            Err(cause @ StoreError::Unreadable(_)) => {
                return Ok(Outcome::Unreadable(cause.to_string()));
            }
            found => found?.is_some(),
        };
        let (store, copy) = (Arc::clone(&self.store), stored.clone());
        let reading = tokio::task::spawn_blocking(move || read_session(&*store, &copy)).await;
        let panicked =
            |_| Err(Failure::Unreadable("a fault in the server kept it from resuming".into()));
        let Resumed { session, damage } = match reading.unwrap_or_else(panicked) {
            Ok(resumed) if !has_result || resumed.session.result().is_some() => resumed,
            Ok(_) => return Ok(Outcome::ResultOnly),
            Err(Failure::Broken(_)) if has_result => return Ok(Outcome::ResultOnly),
            Err(Failure::Broken(cause) | Failure::Unreadable(cause)) => {
                return Ok(Outcome::Unreadable(cause));
            }
            Err(Failure::Transient(cause)) => return Err(cause),
        };
        let crashes = (stored.resumes == MAX_CRASHED_RESUMES)
            .then(|| format!("the server crashed {MAX_CRASHED_RESUMES} times in resuming it"));
        let abort_cause = (damage.as_ref().map(|damage| format!("its journal {damage}")))
            .or(crashes)
            .filter(|_| session.result().is_none());
        let is_damaged = damage.is_some();
        Ok(Outcome::Recovered(Box::new(Recovered { session, has_result, is_damaged, abort_cause })))
    }
}

fn read_session(store: &dyn Store, stored: &StoredArena) -> Result<Resumed, Failure> {
    let record = &stored.record;
    // Without its join code, a private arena would be open to all.
    let Secrets { join_code } = serde_json::from_str(&record.definition)
        .map_err(|cause| Failure::Unreadable(format!("its arena cannot be read ({cause})")))?;
    for token in &stored.tokens {
        if let Holder::Unknown { kind } = &token.holder {
            return Err(Failure::Unreadable(format!(
                "its token of the kind {} cannot be read",
                quote(kind)
            )));
        }
    }
    let open = || store.read_journal_to_resume(&record.session_id).map_err(io::Error::from);
    let resumed = Session::recover(open, join_code.as_deref())?;
    if *resumed.session.session_id() != record.session_id {
        return Err(Failure::Broken("its journal is of another match".into()));
    }
    // If the last server died of this match's next turn, this one dies of it here, where that is
    // counted. A mere panic is left for the runner to catch.
    let is_playing = matches!(resumed.session.phase(), Phase::Live | Phase::Paused);
    if is_playing && stored.resumes < MAX_CRASHED_RESUMES {
        let rehearse = || resumed.session.duplicate().map(|mut copy| copy.play_turn());
        _ = catch_unwind(AssertUnwindSafe(rehearse));
    }
    Ok(resumed)
}

impl From<JournalError> for Failure {
    fn from(error: JournalError) -> Self {
        let cause = format!("its journal {error}");
        match error {
            JournalError::Io(error) => match error.into() {
                StoreError::Missing => Self::Broken("its journal is missing".into()),
                StoreError::File(_) | StoreError::Unreadable(_) => Self::Unreadable(cause),
                error => Self::Transient(error),
            },
            JournalError::Foreign | JournalError::Damaged(_) => Self::Broken(cause),
            _ => Self::Unreadable(cause),
        }
    }
}
