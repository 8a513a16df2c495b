//! Taking over the arenas of nodes that have gone.

use std::{io, sync::Arc, time::Duration};

use tickpit_store::Claimed;
use tokio::time::sleep;

use super::Cluster;
use crate::{app::App, recovery};

/// Few at a time, so that the nodes share the work by how fast each does it.
const ARENAS_A_CLAIM: u32 = 4;

const RETRY_PAUSE: Duration = Duration::from_millis(250);
const LEAST_PAUSE: Duration = Duration::from_millis(50);

pub(crate) async fn take_over_arenas(app: Arc<App>, cluster: Arc<Cluster>) {
    loop {
        cluster.has_arenas_to_take.notified().await;
        while let Err(cause) = cluster.take_over(&app).await {
            tracing::debug!(%cause, "cannot take over arenas");
            sleep(RETRY_PAUSE).await;
        }
        sleep(LEAST_PAUSE).await;
    }
}

impl Cluster {
    /// Ends the leases that have lapsed, and resumes arenas while any has no owner and there is room.
    pub async fn take_over(&self, app: &Arc<App>) -> io::Result<()> {
        if self.roster.borrow().nodes.iter().any(|node| node.lease_spent > 1.0) {
            for url in self.database.evict_lapsed().await? {
                tracing::warn!(url, "a node's lease has lapsed; its arenas are taken over");
                self.wants_roster.notify_one();
                app.replays.note_ended_match();
            }
        }
        while self.take_some(app).await? {}
        Ok(())
    }

    async fn take_some(&self, app: &Arc<App>) -> io::Result<bool> {
        let _taking_over = self.taking_over.lock().await;
        let epoch = self.database.epoch();
        if epoch == 0 || app.is_stopping() {
            return Ok(false);
        }
        let claimed = self.database.claim(app.room().min(ARENAS_A_CLAIM)).await?;
        self.resume(app, &claimed, epoch).await.map(|()| !claimed.is_empty())
    }

    /// Resumes the arenas that are this node's and have had no runner since the last call: a claim
    /// or an opening may be committed after it was given up. `strays` is kept between calls.
    pub(super) async fn adopt_strays(
        &self,
        app: &Arc<App>,
        strays: &mut Vec<String>,
    ) -> io::Result<()> {
        let _taking_over = self.taking_over.lock().await;
        let (epoch, earlier) = (self.database.epoch(), std::mem::take(strays));
        let ids = self.database.own_arena_ids().await?.into_iter().filter(|id| !app.has_arena(id));
        let overdue;
        (overdue, *strays) = ids.partition::<Vec<_>, _>(|id| earlier.contains(id));
        if overdue.is_empty() || app.is_stopping() {
            return Ok(());
        }
        self.resume(app, &self.database.own_arenas(overdue).await?, epoch).await
    }

    async fn resume(&self, app: &Arc<App>, claimed: &[Claimed], epoch: i64) -> io::Result<()> {
        while let Err(cause) = recovery::resume_claimed(app, claimed, epoch).await {
            if self.database.epoch() != epoch || app.is_stopping() {
                return Err(cause);
            }
            sleep(RETRY_PAUSE).await;
        }
        app.metrics.takeovers.inc_by(claimed.len() as u64);
        Ok(())
    }
}
