//! Taking over the arenas of nodes that have gone.

use std::{sync::Arc, time::Duration};

use tickpit_store::{StoreResult, StoredArena};
use tokio::time::{sleep, timeout};

use super::{Cluster, SILENT_LEASE, link::Link};
use crate::arenas::{Leftovers, SLOW_RESUME};

/// Few at a time, so that the nodes share the work by how fast each does it.
const ARENAS_PER_CLAIM: u32 = 8;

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

    /// Ends the leases of nodes that have gone, and resumes arenas while any has no owner and there is room.
    pub(super) async fn take_over(self: &Arc<Self>) -> StoreResult {
        let mut silent = self.roster.borrow().nodes.clone();
        silent.retain(|node| self.is_other(node) && node.lease_spent > SILENT_LEASE);
        let mut gone = Vec::new();
        if silent.iter().any(|node| node.lease_spent > 1.0) {
            gone = self.database.evict_lapsed().await?;
        }
        // The fence makes an early takeover safe, so a dead process need not be given its whole lease.
        for node in silent {
            if !gone.contains(&node.url) && Link::is_refused_by(&node).await {
                gone.extend(self.database.evict_early(node.epoch, SILENT_LEASE).await?);
            }
        }
        for url in gone {
            tracing::warn!(url, "a node has gone; its arenas are taken over");
            self.wants_roster.notify_one();
            self.local.replays.wake();
        }
        while self.take_some().await? {}
        Ok(())
    }

    async fn take_some(self: &Arc<Self>) -> StoreResult<bool> {
        let taking_over = Arc::clone(&self.taking_over).read_owned().await;
        let epoch = self.database.epoch();
        if epoch == 0 || self.local.lifecycle.is_stopping() {
            return Ok(false);
        }
        let count = self.local.arenas.room().min(ARENAS_PER_CLAIM);
        let open = self.local.unreadable.all().into_iter().filter(|found| found.is_open);
        let skipped = open.map(|found| found.session_id.to_string()).collect();
        let claimed = self.database.claim(count, skipped).await?;
        let (cluster, has_claimed) = (Arc::clone(self), !claimed.is_empty());
        let resuming = tokio::spawn(async move {
            let _taking_over = taking_over;
            cluster.resume(claimed, epoch).await
        });
        match timeout(SLOW_RESUME, resuming).await {
            Ok(Ok(outcome)) => outcome.map(|()| has_claimed),
            _ => Ok(has_claimed),
        }
    }

    /// Resumes the arenas that are this node's and have had no runner since the last call: a claim
    /// or an opening may be committed after it was given up. `orphans` is kept between calls.
    pub(super) async fn resume_orphans(&self, orphans: &mut Vec<String>) -> StoreResult {
        let Ok(_taking_over) = self.taking_over.try_write() else { return Ok(()) };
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
        self.resume(self.database.own_arenas(overdue).await?, epoch).await
    }

    async fn resume(&self, mut claimed: Vec<StoredArena>, epoch: i64) -> StoreResult {
        let ids = Vec::from_iter(claimed.iter().map(|arena| Arc::clone(&arena.record.id)));
        let mut unreadable = Vec::new();
        loop {
            let Leftovers { unreadable: more, failed, cause } =
                self.local.arenas.resume(claimed).await;
            unreadable.extend(more);
            let Some(cause) = cause else { break };
            if self.database.epoch() != epoch || self.local.lifecycle.is_stopping() {
                failed
                    .iter()
                    .for_each(|arena| self.local.arenas.give_up_resuming(&arena.record.id));
                return Err(cause);
            }
            claimed = failed;
            sleep(RETRY_PAUSE).await;
        }
        for arena in ids.iter().filter(|id| !unreadable.contains(id)) {
            tracing::info!(arena = &**arena, "took over an arena");
            self.local.metrics.takeovers.inc();
        }
        for arena_id in &unreadable {
            self.database.release(arena_id).await?;
        }
        Ok(())
    }
}
