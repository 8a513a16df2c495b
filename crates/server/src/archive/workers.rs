//! The tasks that work through the matches with no replay. Large ones have workers of their own, so that a duel's
//! replay never waits for that of a match of hundreds.

use std::{sync::Arc, time::Duration};

use tickpit_protocol::{MatchResult, TICKS_PER_SECOND};
use tickpit_store::{Store, StoreResult};
use tokio::{task::JoinSet, time::sleep};

use super::ReplayQueue;
use crate::{metrics::Metrics, unreadable::Unreadable};

const RETRY_PAUSE: Duration = Duration::from_secs(2);
const BACKLOG_PERIOD: Duration = Duration::from_millis(500);

/// A replay's cost goes by its units times its length. This is 8 units for 10 minutes, or about half a second.
const LARGE_UNIT_SECONDS: u64 = 4800;

/// A replay takes under a third of the time that its match did, so this many workers for each size keep up.
const THREADS_PER_WORKER: usize = 3;

pub(crate) struct ReplayWorkers {
    pub(super) store: Arc<dyn Store>,
    queue: Arc<ReplayQueue>,
    pub(super) unreadable: Arc<Unreadable>,
    pub(super) metrics: Arc<Metrics>,
}

impl ReplayWorkers {
    pub fn new(
        store: Arc<dyn Store>,
        queue: Arc<ReplayQueue>,
        unreadable: Arc<Unreadable>,
        metrics: Arc<Metrics>,
    ) -> Self {
        Self { store, queue, unreadable, metrics }
    }

    /// `threads` is how many the server plays matches on.
    pub fn start(self, threads: usize, tasks: &mut JoinSet<()>) {
        let workers = Arc::new(self);
        for _ in 0..threads.div_ceil(THREADS_PER_WORKER) {
            tasks.spawn(Arc::clone(&workers).make_small_ones());
            tasks.spawn(Arc::clone(&workers).make_large_ones());
        }
        tasks.spawn(workers.measure_backlog());
    }

    async fn make_small_ones(self: Arc<Self>) {
        let mut is_failing = false;
        loop {
            match self.take_next().await {
                Ok(false) => self.queue.has_work.notified().await,
                outcome => pause_after_failure(outcome.map(drop), &mut is_failing).await,
            }
        }
    }

    async fn make_large_ones(self: Arc<Self>) {
        let mut is_failing = false;
        loop {
            let Some(session_id) = self.queue.next_large() else {
                self.queue.has_large_work.notified().await;
                continue;
            };
            let found = self.store.find_match(&session_id).await;
            pause_after_failure(self.give_replay(&session_id, found).await, &mut is_failing).await;
            // After a failure it is still in the store, to be found again.
            self.queue.release(&session_id);
            self.queue.wake();
        }
    }

    /// Makes the next replay, or puts it aside if it is large. Returns false if no match waits for one.
    async fn take_next(&self) -> StoreResult<bool> {
        let Self { store, queue, unreadable, .. } = self;
        let (session_id, is_wanted) = match queue.next_wanted() {
            Some(id) if unreadable.get(&id).is_none() && store.may_make_replay(&id).await? => {
                (id, true)
            }
            Some(_) => return Ok(true),
            None => {
                let skipped = [unreadable.session_ids(), queue.taken()].concat();
                let Some(oldest) = store.next_without_replay(&skipped).await? else {
                    return Ok(false);
                };
                (oldest, false)
            }
        };
        if !queue.take(&session_id) {
            return Ok(true);
        }
        // Another worker may find one more.
        queue.wake();
        let found = store.find_match(&session_id).await;
        if matches!(&found, Ok(Some(found)) if is_large(&found.result))
            && queue.put_aside(&session_id, is_wanted)
        {
            return Ok(true);
        }
        let outcome = self.give_replay(&session_id, found).await;
        queue.release(&session_id);
        outcome.map(|()| true)
    }

    /// Asks the store only while there is a backlog, and never for a request, which anyone can send.
    async fn measure_backlog(self: Arc<Self>) {
        loop {
            if let Ok(backlog) = self.store.replay_backlog(&self.unreadable.session_ids()).await {
                *self.queue.backlog.lock() = backlog;
                if backlog.matches == 0 {
                    self.queue.may_have_backlog.notified().await;
                    continue;
                }
            }
            sleep(BACKLOG_PERIOD).await;
        }
    }
}

async fn pause_after_failure(outcome: StoreResult, is_failing: &mut bool) {
    let was_failing = std::mem::replace(is_failing, outcome.is_err());
    if let Err(cause) = outcome {
        if !was_failing {
            tracing::error!(%cause, "cannot store a replay; trying until it works");
        }
        sleep(RETRY_PAUSE).await;
    }
}

fn is_large(result: &MatchResult) -> bool {
    result.ranking.len() as u64 * (result.ticks / TICKS_PER_SECOND) > LARGE_UNIT_SECONDS
}
