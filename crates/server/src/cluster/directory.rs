//! Which node runs an arena, which should run a new one, and which leads the leagues.
//!
//! The database knows the owner of every arena but the demo, which is not stored. That runs on the
//! oldest node that wants one.

use std::sync::atomic::Ordering;

use tickpit_store::{Node, Ownership, StoreResult};

use super::Cluster;
use crate::arenas::DEMO_ARENA_ID;

/// Closed arenas are never taken out of the cache, so it is emptied at this size.
const MAX_KNOWN_OWNERS: usize = 100_000;

/// Who is to answer a request.
pub(super) enum Owner {
    /// Also for an arena that does not exist, since the route says so.
    Here,
    There(Node),
    /// Nobody yet.
    Changing,
}

impl Cluster {
    /// The epoch of the node that runs the demo.
    pub fn demo_node(&self) -> Option<i64> {
        self.roster.borrow().nodes.iter().find(|node| node.has_demo).map(|node| node.epoch)
    }

    /// The node that has the leagues' queues and fits their ratings: the oldest that runs this release or a later one.
    pub(super) fn leader(&self) -> Owner {
        match self.roster.borrow().nodes.iter().find(|node| node.has_our_rules) {
            Some(node) if self.is_other(node) => Owner::There(node.clone()),
            Some(_) if !self.database.has_lease_lapsed() && !self.local.lifecycle.is_stopping() => {
                Owner::Here
            }
            _ => Owner::Changing,
        }
    }

    pub fn is_leader(&self) -> bool {
        matches!(self.leader(), Owner::Here)
    }

    /// Once for each epoch, so that a demo which the host has closed stays closed.
    pub(super) async fn open_demo_if_ours(&self) {
        let epoch = self.database.epoch();
        if let Some(demo) = &self.local.demo
            && self.demo_node() == Some(epoch)
            && self.demo_epoch.swap(epoch, Ordering::Relaxed) != epoch
        {
            demo.open(&self.local.arenas).await;
        }
    }

    /// The id of the oldest arena that some node runs.
    pub async fn oldest_arena(&self) -> StoreResult<Option<String>> {
        match self.demo_node() {
            Some(_) => Ok(Some(DEMO_ARENA_ID.into())),
            None => self.database.oldest_arena().await,
        }
    }

    async fn ownership(&self, arena_id: &str) -> StoreResult<Ownership> {
        if arena_id != DEMO_ARENA_ID {
            return self.database.ownership(arena_id).await;
        }
        let is_open =
            |&epoch: &i64| epoch != self.database.epoch() || self.local.lifecycle.is_stopping();
        Ok(self.demo_node().filter(is_open).map_or(Ownership::NotFound, Ownership::Owned))
    }

    /// Whether this node runs the arena now. Once its lease has lapsed, another node may have gone
    /// on with the match, and this node's last frame would take play back.
    pub fn runs(&self, arena_id: &str) -> bool {
        !self.database.has_lease_lapsed()
            && !self.local.lifecycle.is_stopping()
            && self.local.arenas.contains(arena_id)
    }

    pub(super) async fn owner_of(&self, arena_id: &str) -> StoreResult<Owner> {
        if self.runs(arena_id) {
            return Ok(Owner::Here);
        }
        if let Some(node) = self.owners.get(arena_id).and_then(|epoch| self.node(*epoch)) {
            return Ok(Owner::There(node));
        }
        let epoch = match self.ownership(arena_id).await? {
            Ownership::NotFound => return Ok(Owner::Here),
            Ownership::Owned(epoch) => epoch,
            Ownership::Unowned => {
                self.has_arenas_to_take.notify_one();
                return Ok(Owner::Changing);
            }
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
        self.owners.insert(arena_id.into(), epoch);
        Ok(Owner::There(node))
    }

    /// The node with the most room, unless that is this one. The arena is counted against it at once,
    /// or a burst of them would all go the same way.
    pub(super) fn pick_node(&self) -> Option<Node> {
        let mut chosen = None;
        self.roster.send_if_modified(|roster| {
            let others = roster.nodes.iter_mut().filter(|node| self.can_take(node));
            if let Some(node) =
                others.max_by_key(|node| node.room).filter(|it| it.room > self.local.arenas.room())
            {
                node.room -= 1;
                chosen = Some(node.clone());
            }
            false
        });
        chosen
    }
}
