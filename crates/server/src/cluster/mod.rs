//! This server as one node of several on a database. Each arena has one owner, and any node takes
//! any request and passes it on.
//!
//! The database holds the truth about who owns what. Nodes never vote.

mod directory;
mod forward;
mod lease;
mod link;
mod listing;
mod takeover;
mod tunnel;

use std::{
    io,
    sync::{Arc, atomic::AtomicI64},
    time::Duration,
};

use dashmap::DashMap;
pub(crate) use forward::{Repeatable, WholeRequest};
use link::Link;
pub(crate) use link::{Lobby, Relayed};
use tickpit_random::new_token;
use tickpit_store::{Node, Postgres, Roster, StoreResult};
use tokio::{
    net::TcpListener,
    sync::{Notify, RwLock, watch},
    task::JoinSet,
};

use crate::{
    archive::ReplayQueue,
    arenas::{Demo, Registry},
    lifecycle::Lifecycle,
    metrics::Metrics,
    outages::Outages,
    unreadable::Unreadable,
};

/// A node that has let this share of its lease run out is given nothing new.
const STALE_LEASE: f64 = 0.35;

/// A node that has let this share run out has missed a renewal. It is dead if it also refuses a connection.
const SILENT_LEASE: f64 = 0.2;

/// What makes a server a node of a cluster.
pub struct Membership {
    /// The database that is also the server's store.
    pub database: Arc<Postgres>,
    /// Where other nodes reach this node.
    pub advertise_url: String,
    /// If it is set, other nodes' requests are taken only here, so that a firewall can keep all others out.
    pub listener: Option<TcpListener>,
    pub lease: Duration,
}

/// All that a node needs of its own server.
pub(crate) struct LocalServer {
    pub arenas: Arc<Registry>,
    pub replays: Arc<ReplayQueue>,
    pub unreadable: Arc<Unreadable>,
    pub metrics: Arc<Metrics>,
    pub lifecycle: Lifecycle,
    pub outages: Arc<Outages>,
    pub demo: Option<Demo>,
}

pub(crate) struct Cluster {
    local: LocalServer,
    database: Arc<Postgres>,
    url: String,
    lease: Duration,
    /// The epoch under which this node last opened the demo.
    demo_epoch: AtomicI64,
    /// Wakes its watchers only when a node comes or goes.
    roster: watch::Sender<Roster>,
    /// Other nodes' arenas. An entry holds while that epoch is on the roster.
    owners: DashMap<String, i64>,
    link: Link,
    wants_roster: Notify,
    has_arenas_to_take: Notify,
    /// Each claim has a share of it until its arenas run.
    taking_over: Arc<RwLock<()>>,
}

impl Cluster {
    /// Takes a lease, resumes the arenas that have no owner, and adds a node's tasks to `tasks`.
    pub async fn join(
        membership: Membership,
        local: LocalServer,
        tasks: &mut JoinSet<()>,
    ) -> io::Result<Arc<Self>> {
        let Membership { database, advertise_url: url, lease, .. } = membership;
        let link = Link::new(&database.secret("node-key", &new_token()).await?)?;
        database.measure().await?;
        database.end_earlier_lease(&url).await?;
        database.join(&url, lease, local.demo.is_some()).await?;
        tracing::info!(url, epoch = database.epoch(), "joined the cluster");
        // Other nodes send nothing until a later renewal says that there is room.
        let roster = watch::Sender::new(database.renew(0).await?.unwrap_or_default());
        let (demo_epoch, owners, wants_roster, has_arenas_to_take, taking_over) =
            Default::default();
        let cluster = Arc::new(Self {
            local,
            database,
            url,
            lease,
            demo_epoch,
            roster,
            owners,
            link,
            wants_roster,
            has_arenas_to_take,
            taking_over,
        });
        cluster.open_demo_if_ours().await;
        tasks.spawn(Arc::clone(&cluster).keep_lease());
        cluster.take_over().await?;
        tasks.spawn(Arc::clone(&cluster).keep_taking_over());
        tasks.spawn(Arc::clone(&cluster).keep_cleaning_up());
        Ok(cluster)
    }

    pub fn node_count(&self) -> usize {
        self.roster.borrow().nodes.len()
    }

    pub fn unowned_arenas(&self) -> u64 {
        self.roster.borrow().unowned_arenas
    }

    /// Whether other nodes could go on with all of this node's arenas.
    pub fn can_hand_over(&self) -> bool {
        let roster = self.roster.borrow();
        let others = roster.nodes.iter().filter(|node| self.can_take(node) && node.has_our_rules);
        others.map(|node| node.room as usize).sum::<usize>() >= self.local.arenas.count().max(1)
    }

    /// Waits until the arenas that are being taken over run.
    pub async fn finish_taking_over(&self) {
        drop(self.taking_over.write().await);
    }

    pub async fn hand_over(&self) -> StoreResult {
        self.database.hand_over().await
    }

    fn is_other(&self, node: &Node) -> bool {
        node.epoch != self.database.epoch()
    }

    fn can_take(&self, node: &Node) -> bool {
        node.url != self.url && node.room > 0 && node.lease_spent < STALE_LEASE
    }

    fn node(&self, epoch: i64) -> Option<Node> {
        self.roster.borrow().nodes.iter().find(|node| node.epoch == epoch).cloned()
    }

    /// Ends once the node has left the roster.
    fn departure_of(&self, epoch: i64) -> impl Future<Output = ()> + use<> {
        let mut roster = self.roster.subscribe();
        async move {
            _ = roster.wait_for(|now| now.nodes.iter().all(|node| node.epoch != epoch)).await;
        }
    }
}
