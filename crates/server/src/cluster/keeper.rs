//! Keeping this node's lease, and starting afresh when it is lost.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use futures_util::future::join_all;
use tickpit_store::{Node, Roster};
use tokio::time::{sleep, timeout};

use super::Cluster;
use crate::{app::App, demo, runner::Handle};

const RENEWALS_A_LEASE: u32 = 10;
const LONGEST_RENEWAL_PERIOD: Duration = Duration::from_millis(500);

/// However many requests ask for a fresh roster.
const SHORTEST_RENEWAL_PERIOD: Duration = Duration::from_millis(50);

const HOUSEKEEPING_PERIOD: Duration = Duration::from_secs(5);
const PEER_PATIENCE: Duration = Duration::from_secs(1);

/// How many other nodes one that is cut off from the database asks about its lease.
const PEERS_ASKED: usize = 3;

pub(crate) async fn keep_lease(app: Arc<App>, cluster: Arc<Cluster>) {
    let period = (cluster.lease / RENEWALS_A_LEASE).min(LONGEST_RENEWAL_PERIOD);
    let (mut is_failing, mut has_twin) = (false, false);
    loop {
        match cluster.database.renew(app.room()).await {
            Ok(Some(roster)) => {
                if std::mem::take(&mut is_failing) {
                    tracing::info!("the database answers again");
                }
                let is_twin = |node: &Node| cluster.is_other(node) && node.url == cluster.url;
                if !std::mem::replace(&mut has_twin, roster.nodes.iter().any(is_twin)) && has_twin {
                    tracing::error!(
                        url = cluster.url,
                        "another node has this one's address; give each its own --advertise-url"
                    );
                }
                cluster.take_roster(roster);
                cluster.open_demo_if_ours(&app).await;
            }
            Ok(None) if app.is_stopping() => return,
            Ok(None) => start_afresh(&app, &cluster).await,
            Err(cause) => {
                if !std::mem::replace(&mut is_failing, true) {
                    tracing::error!(%cause, "cannot renew the lease; matches wait until that works");
                }
                if cluster.database.has_lease_lapsed() && cluster.is_written_off().await {
                    cluster.database.forget_lease();
                    start_afresh(&app, &cluster).await;
                }
            }
        }
        sleep(SHORTEST_RENEWAL_PERIOD).await;
        _ = timeout(
            period.saturating_sub(SHORTEST_RENEWAL_PERIOD),
            cluster.wants_roster.notified(),
        )
        .await;
    }
}

impl Cluster {
    /// Once for each epoch, so that a demo which the host has closed stays closed.
    pub async fn open_demo_if_ours(&self, app: &Arc<App>) {
        let epoch = self.database.epoch();
        if self.demo_host() == Some(epoch)
            && self.demo_epoch.swap(epoch, Ordering::Relaxed) != epoch
        {
            demo::open_or_warn(app).await;
        }
    }

    /// Whether a node that reaches the database says that this one's lease has been ended. Its
    /// players must then be sent away, where in an outage of the database itself they stay.
    async fn is_written_off(&self) -> bool {
        let mut peers = self.roster.borrow().nodes.clone();
        peers.retain(|node| self.is_other(node));
        let asking: Vec<_> = (peers.iter().take(PEERS_ASKED))
            .map(|node| timeout(PEER_PATIENCE, self.link.roster_of(node)))
            .collect();
        let mut rosters = join_all(asking).await.into_iter().flatten().flatten();
        rosters.any(|epochs| !epochs.contains(&self.database.epoch()))
    }

    fn take_roster(&self, roster: Roster) {
        if roster.unowned_arenas > 0 || roster.nodes.iter().any(|node| node.lease_spent > 1.0) {
            self.has_arenas_to_take.notify_one();
        }
        self.roster.send_if_modified(|kept| {
            let epochs = |roster: &Roster| Vec::from_iter(roster.nodes.iter().map(|it| it.epoch));
            let earlier = std::mem::replace(kept, roster);
            epochs(&earlier) != epochs(kept)
        });
    }
}

/// Every runner must be gone before the next epoch begins, or it could write under that.
async fn start_afresh(app: &App, cluster: &Cluster) {
    app.metrics.leases_lost.inc();
    tracing::warn!(
        arenas = app.arenas().len(),
        "this node has lost its lease, and its arenas to the others; it joins again"
    );
    cluster.finish_taking_over().await;
    while app.berths_taken() > 0 {
        join_all(app.arenas().iter().map(Handle::evict)).await;
        sleep(SHORTEST_RENEWAL_PERIOD).await;
    }
    while !app.is_stopping()
        && cluster.database.join(&cluster.url, cluster.lease, cluster.has_demo).await.is_err()
    {
        sleep(LONGEST_RENEWAL_PERIOD).await;
    }
}

pub(crate) async fn keep_house(app: Arc<App>, cluster: Arc<Cluster>) {
    let mut strays = Vec::new();
    loop {
        let adoption = cluster.adopt_strays(&app, &mut strays).await;
        if let Err(cause) = adoption.and(cluster.database.keep_house().await) {
            tracing::debug!(%cause, "cannot keep house");
        }
        // A node that has gone may have left replays to make.
        app.replays.note_ended_match();
        sleep(HOUSEKEEPING_PERIOD.min(cluster.lease)).await;
    }
}
