//! Bringing back the arenas that the last server, or another node, left open.
//!
//! No arena can keep the server from starting, or hold up another. A count is stored before each is touched and cleared
//! after. A match that has taken the whole process down three times is aborted where it stands, and
//! one that does so even then is left alone.

use std::{
    io,
    num::NonZero,
    panic::{AssertUnwindSafe, catch_unwind},
    pin::pin,
    sync::Arc,
    time::Duration,
};

use futures_util::{StreamExt, future::join_all, stream};
use serde::Deserialize;
use tickpit_journal::JournalError;
use tickpit_protocol::{Phase, UnreadableMatch};
use tickpit_session::{Resumed, Session};
use tickpit_store::{Change, Holder, Store, StoreError, StoreResult, StoredArena};
use tickpit_text::quote;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep, timeout},
};

use super::Registry;
use crate::runner::{Opener, Recovered, Runner};

const MAX_CRASHED_RESUMES: u32 = 3;

/// Even on fewer cores, since a resume also waits for its store.
const LEAST_RESUMES_AT_ONCE: usize = 4;

/// Nothing waits longer than this for a resume. It goes on beside whatever comes next.
pub(crate) const SLOW_RESUME: Duration = Duration::from_secs(1);
const MAX_SLOW_RESUMES: usize = 12;
/// A request for an arena that is being resumed is held this long.
const HOLD: Duration = Duration::from_secs(25);
const RETRY_PAUSE: Duration = Duration::from_secs(1);

/// The arenas that were not resumed.
#[derive(Default)]
pub(crate) struct Leftovers {
    pub unreadable: Vec<Arc<str>>,
    /// The store failed for these, and may answer next time.
    pub failed: Vec<StoredArena>,
    pub cause: Option<StoreError>,
}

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
    /// Resumes all the arenas that the store holds. It returns early if that is slow.
    pub async fn resume_all(self: &Arc<Self>) -> StoreResult {
        let (began, registry, mut arenas) =
            (Instant::now(), Arc::clone(self), self.store.arenas().await?);
        let count = arenas.len();
        let resuming = tokio::spawn(async move {
            while let Leftovers { failed, cause: Some(cause), .. } = registry.resume(arenas).await {
                tracing::error!(%cause, "cannot read the store to resume an arena; trying until it works");
                arenas = failed;
                sleep(RETRY_PAUSE).await;
            }
            if count > 0 {
                tracing::info!(
                    arenas = registry.count(),
                    seconds = began.elapsed().as_secs_f32(),
                    "resumed"
                );
            }
        });
        _ = timeout(2 * SLOW_RESUME, resuming).await;
        Ok(())
    }

    /// Each arena runs as soon as it has been read.
    pub async fn resume(self: &Arc<Self>, arenas: Vec<StoredArena>) -> Leftovers {
        self.resuming.send_modify(|resuming| {
            for stored in &arenas {
                resuming.entry(Arc::clone(&stored.record.id)).or_insert_with(|| self.next_number());
            }
        });
        // An arena that was being resumed during a crash is resumed alone, so that another crash counts
        // only against that arena.
        let (suspects, others): (Vec<_>, Vec<_>) =
            arenas.into_iter().partition(|stored| stored.resumes > 0);
        let (mut slow_groups, mut done) = (Vec::new(), Vec::new());
        for group in suspects.into_iter().map(|suspect| vec![suspect]).chain([others]) {
            let mut resuming = tokio::spawn(Arc::clone(self).resume_group(group));
            match timeout(SLOW_RESUME, &mut resuming).await {
                Ok(leftovers) => done.push(leftovers),
                Err(_) => slow_groups.push(resuming),
            }
        }
        let mut all = Leftovers::default();
        for Leftovers { unreadable, failed, cause } in
            done.into_iter().chain(join_all(slow_groups).await).flatten()
        {
            all.unreadable.extend(unreadable);
            all.failed.extend(failed);
            all.cause = all.cause.or(cause);
        }
        all
    }

    async fn resume_group(self: Arc<Self>, group: Vec<StoredArena>) -> Leftovers {
        self.commit_counts(counts(group.iter(), |resumes| resumes + 1)).await;
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let at_once = cores.max(LEAST_RESUMES_AT_ONCE);
        let (turns, mut leftovers) = (Semaphore::new(at_once), Leftovers::default());
        let recovering =
            Vec::from_iter(group.into_iter().map(|stored| self.recover_in_turn(stored, &turns)));
        let mut batches = stream::iter(recovering)
            .buffer_unordered(at_once + MAX_SLOW_RESUMES)
            .ready_chunks(at_once + MAX_SLOW_RESUMES);
        while let Some(batch) = batches.next().await {
            self.commit_counts(counts(batch.iter().map(|(stored, _)| stored), |_| 0)).await;
            for (stored, outcome) in batch {
                match outcome {
                    Ok(outcome) => leftovers.unreadable.extend(self.settle(stored, outcome).await),
                    Err(cause) => {
                        leftovers.cause = Some(cause);
                        leftovers.failed.push(stored);
                    }
                }
            }
        }
        leftovers
    }

    async fn recover_in_turn(
        &self,
        stored: StoredArena,
        turns: &Semaphore,
    ) -> (StoredArena, StoreResult<Outcome>) {
        let outcome = {
            let (turn, mut recovering) = (turns.acquire().await, pin!(self.recover(&stored)));
            let quick = timeout(SLOW_RESUME, &mut recovering).await;
            drop(turn);
            match quick {
                Ok(outcome) => outcome,
                Err(_) => recovering.await,
            }
        };
        (stored, outcome)
    }

    /// Returns the arena's id if it cannot be read.
    async fn settle(self: &Arc<Self>, stored: StoredArena, outcome: Outcome) -> Option<Arc<str>> {
        let (arena_id, session_id) = (stored.record.id.clone(), stored.record.session_id.clone());
        let (arena, session, mut unreadable) = (&*arena_id, &*session_id, None);
        match outcome {
            _ if self.lifecycle.is_stopping() => return None,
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
                let permit = self.permits.take(&Opener::of(&stored.record));
                self.launch(Runner::resume(Arc::clone(&self.context), stored, *recovered), permit);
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
                unreadable = Some(Arc::clone(&arena_id));
                let arena_id = Arc::clone(&arena_id);
                self.unreadable.add(UnreadableMatch { session_id, arena_id, is_open: true, cause });
            }
        }
        self.give_up_resuming(&arena_id);
        unreadable
    }

    pub fn give_up_resuming(&self, arena_id: &str) {
        self.resuming.send_modify(|resuming| _ = resuming.remove(arena_id));
    }

    pub fn resuming_ids(&self) -> Vec<Arc<str>> {
        self.resuming.borrow().keys().cloned().collect()
    }

    /// Waits a while, if the arena is being resumed.
    pub async fn until_resumed(&self, arena_id: &str) {
        if self.resuming.borrow().contains_key(arena_id) {
            let mut resuming = self.resuming.subscribe();
            _ = timeout(HOLD, resuming.wait_for(|ids| !ids.contains_key(arena_id))).await;
        }
    }

    /// A stop is no crash, and must not count against the arenas that it finds being resumed.
    pub async fn forgive_unfinished_resumes(&self) {
        let forgiven = |arena_id| Change::SetResumes { arena_id, resumes: 0 };
        self.commit_counts(self.resuming_ids().into_iter().map(forgiven).collect()).await;
    }

    async fn commit_counts(&self, changes: Vec<Change>) {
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

fn counts<'a>(arenas: impl Iterator<Item = &'a StoredArena>, count: fn(u32) -> u32) -> Vec<Change> {
    let change = |stored: &StoredArena| Change::SetResumes {
        arena_id: Arc::clone(&stored.record.id),
        resumes: count(stored.resumes),
    };
    arenas.filter(|stored| stored.resumes <= MAX_CRASHED_RESUMES).map(change).collect()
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
