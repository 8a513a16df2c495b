//! This server as one node of several on a database. Each arena has one owner, and any node takes
//! any request and passes it on.
//!
//! The database holds the truth about who owns what. Nodes never vote.

mod keeper;
mod link;
mod listing;
mod routing;
mod takeover;
mod tunnel;

use std::{
    io,
    sync::{Arc, atomic::AtomicI64},
    time::Duration,
};

use dashmap::DashMap;
pub(crate) use keeper::{keep_house, keep_lease};
use link::Link;
pub(crate) use link::{Lobby, Relayed};
pub(crate) use routing::route;
pub(crate) use takeover::take_over_arenas;
use tickpit_store::{Node, Postgres, Roster, Whereabouts};
use tokio::sync::{Mutex, Notify, watch};

use crate::{DEMO_ARENA_ID, Membership, app::App, random::new_token};

/// A node that has let this share of its lease run is given nothing new.
const FRESH: f64 = 0.35;

/// Closed arenas are never taken out of the cache, so it is emptied at this size.
const MAX_KNOWN_OWNERS: usize = 100_000;

pub(crate) struct Cluster {
    database: Arc<Postgres>,
    url: String,
    pub public_url: Option<String>,
    lease: Duration,
    has_demo: bool,
    /// The epoch under which it last opened the demo.
    demo_epoch: AtomicI64,
    /// Wakes its watchers only when a node comes or goes.
    roster: watch::Sender<Roster>,
    /// Other nodes' arenas. An entry holds while that epoch is on the roster.
    owners: DashMap<String, i64>,
    link: Link,
    wants_roster: Notify,
    has_arenas_to_take: Notify,
    /// Held from a claim until its arenas run.
    taking_over: Mutex<()>,
    /// Keeps all but one of this node's players from waiting on a lobby's lock in the database.
    seating: Mutex<()>,
}

/// Who is to answer a request.
enum Owner {
    /// Also for an arena that is nowhere: the route says so.
    Here,
    There(Node),
    /// Nobody yet.
    Changing,
}

impl Cluster {
    /// Takes a lease. Other nodes send nothing until it says that it has room.
    pub async fn join(membership: Membership, has_demo: bool) -> io::Result<Self> {
        let Membership { database, advertise_url: url, public_url, lease } = membership;
        let link = Link::new(&database.secret("node-key", &new_token()).await?)?;
        database.measure().await?;
        database.succeed(&url).await?;
        database.join(&url, lease, has_demo).await?;
        tracing::info!(url, epoch = database.epoch(), "joined the cluster");
        let roster = watch::Sender::new(database.renew(0).await?.unwrap_or_default());
        let (owners, wants_roster, has_arenas_to_take, taking_over, seating) = Default::default();
        Ok(Self {
            database,
            url,
            public_url,
            lease,
            has_demo,
            demo_epoch: AtomicI64::new(0),
            roster,
            owners,
            link,
            wants_roster,
            has_arenas_to_take,
            taking_over,
            seating,
        })
    }

    pub fn node_count(&self) -> usize {
        self.roster.borrow().nodes.len()
    }

    pub fn unowned_arenas(&self) -> u64 {
        self.roster.borrow().unowned_arenas
    }

    /// Whether other nodes could go on with this many of this one's arenas.
    pub fn has_heirs_for(&self, arenas: usize) -> bool {
        let roster = self.roster.borrow();
        let heirs = roster.nodes.iter().filter(|node| self.can_take(node) && node.has_our_rules);
        heirs.map(|node| node.room as usize).sum::<usize>() >= arenas.max(1)
    }

    /// Waits until the arenas that are being taken over run.
    pub async fn finish_taking_over(&self) {
        drop(self.taking_over.lock().await);
    }

    pub async fn hand_over(&self) -> io::Result<()> {
        self.database.hand_over().await
    }

    /// The demo is not stored, and runs on the oldest node that wants one.
    pub fn demo_host(&self) -> Option<i64> {
        self.roster.borrow().nodes.iter().find(|node| node.has_demo).map(|node| node.epoch)
    }

    fn is_other(&self, node: &Node) -> bool {
        node.epoch != self.database.epoch()
    }

    fn can_take(&self, node: &Node) -> bool {
        node.url != self.url && node.room > 0 && node.lease_spent < FRESH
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

    fn runs(&self, app: &App, arena_id: &str) -> bool {
        self.database.epoch() != 0 && !app.is_stopping() && app.has_arena(arena_id)
    }

    async fn owner_of(&self, app: &App, arena_id: &str) -> io::Result<Owner> {
        if self.runs(app, arena_id) {
            return Ok(Owner::Here);
        }
        if let Some(node) = self.owners.get(arena_id).and_then(|epoch| self.node(*epoch)) {
            return Ok(Owner::There(node));
        }
        let epoch = match arena_id {
            DEMO_ARENA_ID => match self.demo_host() {
                Some(epoch) if epoch != self.database.epoch() || app.is_stopping() => epoch,
                _ => return Ok(Owner::Here),
            },
            _ => match self.database.whereabouts(arena_id).await? {
                Whereabouts::Nowhere => return Ok(Owner::Here),
                Whereabouts::Owned(epoch) => epoch,
                Whereabouts::Unowned => {
                    self.has_arenas_to_take.notify_one();
                    return Ok(Owner::Changing);
                }
            },
        };
        let Some(node) = self.node(epoch) else {
            self.wants_roster.notify_one();
            return Ok(Owner::Changing);
        };
        if !self.is_other(&node) {
            return Ok(Owner::Changing);
        }
        if self.owners.len() >= MAX_KNOWN_OWNERS {
            self.owners.clear();
        }
        if arena_id != DEMO_ARENA_ID {
            self.owners.insert(arena_id.into(), epoch);
        }
        Ok(Owner::There(node))
    }

    /// The node with the most room, unless that is this one. The arena is counted against it at once,
    /// or a burst of them would all go the same way.
    fn place(&self, app: &App) -> Option<Node> {
        let mut chosen = None;
        self.roster.send_if_modified(|roster| {
            let others = roster.nodes.iter_mut().filter(|node| self.can_take(node));
            if let Some(node) =
                others.max_by_key(|node| node.room).filter(|it| it.room > app.room())
            {
                node.room -= 1;
                chosen = Some(node.clone());
            }
            false
        });
        chosen
    }
}
