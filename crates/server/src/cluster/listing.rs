//! The list of all nodes' arenas.

use std::{collections::HashMap, time::Duration};

use axum::body::{Body, to_bytes};
use futures_util::future::join_all;
use tickpit_protocol::{ArenaSummary, Reply};
use tickpit_store::Node;
use tokio::time::timeout;

use super::{Cluster, WholeRequest};

/// A node that takes longer is left out.
const TIMEOUT: Duration = Duration::from_secs(2);

impl Cluster {
    /// Adds the other nodes' answers to the same request, and puts the oldest first.
    pub async fn add_others(&self, arenas: &mut Vec<ArenaSummary>, request: &WholeRequest) {
        let mut others = self.roster.borrow().nodes.clone();
        others.retain(|node| self.is_other(node));
        let ask = async |node: &Node| {
            let response = self.send(node, request, None).await.ok()?;
            let body = to_bytes(Body::new(response.into_body()), usize::MAX).await.ok()?;
            serde_json::from_slice::<Reply<Vec<ArenaSummary>>>(&body).ok().map(|reply| reply.data)
        };
        let asking: Vec<_> = others.iter().map(|node| timeout(TIMEOUT, ask(node))).collect();
        arenas.extend(join_all(asking).await.into_iter().flatten().flatten().flatten());
        // Without the database, each node's own order stands.
        let ids = self.oldest_arenas(u32::MAX).await.unwrap_or_default();
        let places: HashMap<_, _> = ids.iter().map(String::as_str).zip(1..).collect();
        arenas.sort_by_key(|arena| places.get(&*arena.arena_id).copied().unwrap_or(usize::MAX));
        arenas.dedup_by(|a, b| a.arena_id == b.arena_id);
    }
}
