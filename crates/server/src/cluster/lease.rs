//! Keeping this node's lease, and joining again when it is lost.

use std::{collections::HashSet, sync::Arc, time::Duration};

use futures_util::future::join_all;
use tickpit_store::{Node, Roster, StoreResult};
use tokio::time::{sleep, timeout};

use super::{Cluster, SILENT_LEASE};
use crate::runner::ArenaHandle;

const RENEWALS_PER_LEASE: u32 = 10;
const LONGEST_RENEWAL_PERIOD: Duration = Duration::from_millis(500);

/// However many requests ask for a fresh roster.
const SHORTEST_RENEWAL_PERIOD: Duration = Duration::from_millis(50);

const CLEAN_UP_PERIOD: Duration = Duration::from_secs(5);
const PEER_TIMEOUT: Duration = Duration::from_secs(1);

/// A node that cannot reach the database asks this many other nodes about its lease.
const PEERS_ASKED: usize = 3;

impl Cluster {
    pub(super) async fn keep_lease(self: Arc<Self>) {
        let period = (self.lease / RENEWALS_PER_LEASE).min(LONGEST_RENEWAL_PERIOD);
        let (mut is_failing, mut has_duplicate_url) = (false, false);
        loop {
            match self.database.renew(self.local.arenas.room()).await {
                Ok(Some(roster)) => {
                    if std::mem::take(&mut is_failing) {
                        tracing::info!("the database answers again");
                    }
                    let is_twin = |node: &Node| self.is_other(node) && node.url == self.url;
                    if !std::mem::replace(&mut has_duplicate_url, roster.nodes.iter().any(is_twin))
                        && has_duplicate_url
                    {
                        tracing::error!(
                            url = self.url,
                            "another node has this one's address; give each its own --advertise-url"
                        );
                    }
                    self.take_roster(roster);
                    self.open_demo_if_ours().await;
                }
                Ok(None) if self.local.lifecycle.is_stopping() => return,
                Ok(None) => self.rejoin().await,
                Err(cause) => {
                    if !std::mem::replace(&mut is_failing, true) {
                        tracing::error!(%cause, "cannot renew the lease; matches wait until that works");
                    }
                    if self.database.has_lease_lapsed() && self.has_been_evicted().await {
                        self.database.forget_lease();
                        self.rejoin().await;
                    }
                }
            }
            sleep(SHORTEST_RENEWAL_PERIOD).await;
            _ = timeout(
                period.saturating_sub(SHORTEST_RENEWAL_PERIOD),
                self.wants_roster.notified(),
            )
            .await;
        }
    }

    /// Whether a node that reaches the database says that this one's lease has been ended. Its
    /// players must then be sent away, where in an outage of the database itself they stay.
    async fn has_been_evicted(&self) -> bool {
        let mut peers = self.roster.borrow().nodes.clone();
        peers.retain(|node| self.is_other(node));
        let asking: Vec<_> = (peers.iter().take(PEERS_ASKED))
            .map(|node| timeout(PEER_TIMEOUT, self.link.roster_of(node)))
            .collect();
        let mut rosters = join_all(asking).await.into_iter().flatten().flatten();
        rosters.any(|epochs| !epochs.contains(&self.database.epoch()))
    }

    fn take_roster(&self, roster: Roster) {
        if roster.unowned_arenas > 0
            || roster.nodes.iter().any(|node| node.lease_spent > SILENT_LEASE)
        {
            self.has_arenas_to_take.notify_one();
        }
        self.roster.send_if_modified(|kept| {
            let epochs = |roster: &Roster| Vec::from_iter(roster.nodes.iter().map(|it| it.epoch));
            let earlier = std::mem::replace(kept, roster);
            // A node that goes takes with it the streams that it passed on.
            if epochs(&earlier).iter().any(|epoch| !epochs(kept).contains(epoch)) {
                self.local.outages.note();
            }
            epochs(&earlier) != epochs(kept)
        });
    }

    /// Every runner must be gone before the next epoch begins, or it could write under that.
    async fn rejoin(&self) {
        self.local.metrics.leases_lost.inc();
        tracing::warn!(
            arenas = self.local.arenas.count(),
            "this node has lost its lease, and its arenas to the others; it joins again"
        );
        self.finish_taking_over().await;
        while self.local.arenas.count() > 0 {
            join_all(self.local.arenas.all().iter().map(ArenaHandle::evict)).await;
            sleep(SHORTEST_RENEWAL_PERIOD).await;
        }
        while !self.local.lifecycle.is_stopping()
            && self.database.join(&self.url, self.lease, self.local.demo.is_some()).await.is_err()
        {
            sleep(LONGEST_RENEWAL_PERIOD).await;
        }
    }

    /// Forgets the unreadable matches that another node has taken, or that the host has given up.
    async fn forget_unreadable(&self) -> StoreResult {
        // An arena that this node has claimed, and is about to release, has an owner.
        let Ok(_taking_over) = self.taking_over.try_write() else { return Ok(()) };
        let listed = self.local.unreadable.session_ids();
        if !listed.is_empty() {
            let waiting =
                HashSet::<_>::from_iter(self.database.waiting_matches(listed.clone()).await?);
            listed
                .iter()
                .filter(|id| !waiting.contains(*id))
                .for_each(|id| self.local.unreadable.remove(id));
        }
        Ok(())
    }

    pub(super) async fn keep_cleaning_up(self: Arc<Self>) {
        let mut orphans = Vec::new();
        loop {
            let adoption = self.resume_orphans(&mut orphans).await;
            if let Err(cause) =
                adoption.and(self.forget_unreadable().await).and(self.database.clean_up().await)
            {
                tracing::debug!(%cause, "cannot clean up");
            }
            // A node that has gone may have left replays to make.
            self.local.replays.wake();
            sleep(CLEAN_UP_PERIOD).await;
        }
    }
}
