//! Taking over the arenas of nodes that have gone.

use std::{sync::Arc, time::Duration};

use tickpit_store::{Claimed, StoreResult};
use tokio::time::sleep;

use super::Cluster;

/// Few at a time, so that the nodes share the work by how fast each does it.
const ARENAS_PER_CLAIM: u32 = 4;

const RETRY_PAUSE: Duration = Duration::from_millis(250);
const LEAST_PAUSE: Duration = Duration::from_millis(50);

impl Cluster {
    pub(super) async fn keep_taking_over(self: Arc<Self>) {
        loop {
            self.has_arenas_to_take.notified().await;
            while let Err(cause) = self.take_over().await {
                tracing::debug!(%cause, "cannot take over arenas");
                sleep(RETRY_PAUSE).await;
            }
            sleep(LEAST_PAUSE).await;
        }
    }

    /// Ends the leases that have lapsed, and resumes arenas while any has no owner and there is room.
    pub(super) async fn take_over(&self) -> StoreResult {
        if self.roster.borrow().nodes.iter().any(|node| node.lease_spent > 1.0) {
            for url in self.database.evict_lapsed().await? {
                tracing::warn!(url, "a node's lease has lapsed; its arenas are taken over");
                self.wants_roster.notify_one();
                self.local.replays.wake();
            }
        }
        while self.take_some().await? {}
        Ok(())
    }

    async fn take_some(&self) -> StoreResult<bool> {
        let _taking_over = self.taking_over.lock().await;
        let epoch = self.database.epoch();
        if epoch == 0 || self.local.lifecycle.is_stopping() {
            return Ok(false);
        }
        let claimed = self.database.claim(self.local.arenas.room().min(ARENAS_PER_CLAIM)).await?;
        self.resume(&claimed, epoch).await.map(|()| !claimed.is_empty())
    }

    /// Resumes the arenas that are this node's and have had no runner since the last call: a claim
    /// or an opening may be committed after it was given up. `orphans` is kept between calls.
    pub(super) async fn resume_orphans(&self, orphans: &mut Vec<String>) -> StoreResult {
        let _taking_over = self.taking_over.lock().await;
        let (epoch, earlier) = (self.database.epoch(), std::mem::take(orphans));
        let ids = self
            .database
            .own_arena_ids()
            .await?
            .into_iter()
            .filter(|id| !self.local.arenas.contains(id));
        let overdue;
        (overdue, *orphans) = ids.partition::<Vec<_>, _>(|id| earlier.contains(id));
        if overdue.is_empty() || self.local.lifecycle.is_stopping() {
            return Ok(());
        }
        self.resume(&self.database.own_arenas(overdue).await?, epoch).await
    }

    async fn resume(&self, claimed: &[Claimed], epoch: i64) -> StoreResult {
        while let Err(cause) = self.local.arenas.resume_claimed(claimed, epoch).await {
            if self.database.epoch() != epoch || self.local.lifecycle.is_stopping() {
                return Err(cause);
            }
            sleep(RETRY_PAUSE).await;
        }
        self.local.metrics.takeovers.inc_by(claimed.len() as u64);
        Ok(())
    }
}
