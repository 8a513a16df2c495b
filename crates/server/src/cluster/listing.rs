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
    /// Adds the other nodes' arenas, numbers all by their age in the cluster, and returns what the list lacks.
    pub async fn add_others(
        &self,
        arenas: &mut Vec<(i64, ArenaSummary)>,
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
                arenas.extend(more.into_iter().map(|arena| (i64::MAX, arena)));
                answered.push(node.epoch);
            }
        }
        // Without the database, each node's own order stands.
        let mut owners =
            Vec::from_iter(self.demo_node().map(|node| (DEMO_ARENA_ID.into(), Some(node), 0)));
        owners.extend(self.database.arena_owners().await.unwrap_or_default());
        let mut places: HashMap<_, _> =
            owners.iter().map(|(id, _, place)| (id.as_str(), *place)).collect();
        for (place, arena) in arenas.iter_mut() {
            *place =
                places.get(&*arena.arena_id).copied().unwrap_or(place.saturating_add(i64::MAX / 2));
        }
        arenas.sort_by_key(|(place, _)| *place);
        arenas.dedup_by(|(_, a), (_, b)| a.arena_id == b.arena_id);
        arenas.iter().for_each(|(_, arena)| _ = places.remove(&*arena.arena_id));
        // An arena that its owner did not list has opened since.
        let is_omitted = |(id, owner, _): &&ArenaOwner| {
            places.contains_key(&**id) && owner.is_none_or(|owner| !answered.contains(&owner))
        };
        Omitted {
            arena_ids: owners
                .iter()
                .filter(is_omitted)
                .map(|(id, ..)| id.as_str().into())
                .collect(),
            silent_nodes: (others.len() + 1 - answered.len()) as u32,
        }
    }
}
