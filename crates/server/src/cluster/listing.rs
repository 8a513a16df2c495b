//! The list of all nodes' arenas.

use std::{collections::HashMap, time::Duration};

use axum::body::{Body, to_bytes};
use futures_util::future::join_all;
use tickpit_protocol::{ArenaSummary, Omitted, Reply};
use tickpit_store::{ArenaOwner, Node};
use tokio::time::timeout;

use super::{Cluster, WholeRequest};
use crate::arenas::DEMO_ARENA_ID;

/// A node that takes longer is left out.
const TIMEOUT: Duration = Duration::from_secs(2);

impl Cluster {
    /// Adds the other nodes' answers to the same request, puts the oldest first, and returns what the
    /// list lacks.
    pub async fn add_others(
        &self,
        arenas: &mut Vec<ArenaSummary>,
        request: &WholeRequest,
    ) -> Omitted {
        let mut others = self.roster.borrow().nodes.clone();
        others.retain(|node| self.is_other(node));
        let ask = async |node: &Node| {
            let response = self.send(node, request, None).await.ok()?;
            let body = to_bytes(Body::new(response.into_body()), usize::MAX).await.ok()?;
            serde_json::from_slice::<Reply<Vec<ArenaSummary>>>(&body).ok().map(|reply| reply.data)
        };
        let asking: Vec<_> = others.iter().map(|node| timeout(TIMEOUT, ask(node))).collect();
        let mut answered = vec![self.database.epoch()];
        for (node, answer) in others.iter().zip(join_all(asking).await) {
            if let Ok(Some(more)) = answer {
                arenas.extend(more);
                answered.push(node.epoch);
            }
        }
        // Without the database, each node's own order stands.
        let mut owners =
            Vec::from_iter(self.demo_node().map(|node| (DEMO_ARENA_ID.into(), Some(node))));
        owners.extend(self.database.arena_owners().await.unwrap_or_default());
        let mut places: HashMap<_, _> = owners.iter().map(|(id, _)| id.as_str()).zip(1..).collect();
        arenas.sort_by_key(|arena| places.get(&*arena.arena_id).copied().unwrap_or(usize::MAX));
        arenas.dedup_by(|a, b| a.arena_id == b.arena_id);

        arenas.iter().for_each(|arena| _ = places.remove(&*arena.arena_id));
        // An arena that its owner did not list has opened since.
        let is_omitted = |(id, owner): &&ArenaOwner| {
            places.contains_key(&**id) && owner.is_none_or(|owner| !answered.contains(&owner))
        };
        Omitted {
            arena_ids: owners.iter().filter(is_omitted).map(|(id, _)| id.as_str().into()).collect(),
            silent_nodes: (others.len() + 1 - answered.len()) as u32,
        }
    }
}
