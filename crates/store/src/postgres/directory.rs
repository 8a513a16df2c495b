//! Where things are in a cluster.

use futures_util::future::BoxFuture;
use sqlx::{query, query_as, query_scalar};

use super::{
    Postgres,
    pools::{Pool, store_error},
    tables::{self, searchable},
};
use crate::{LobbyLock, StoreResult};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ownership {
    /// The node of this epoch runs the arena, for as long as it has its lease.
    Owned(i64),
    Unowned,
    NotFound,
}

/// An arena's id, the epoch of its owner if it has one, and a number that is higher for a newer arena.
pub type ArenaOwner = (String, Option<i64>, i64);

impl Postgres {
    pub fn ownership<'a>(&'a self, arena_id: &'a str) -> BoxFuture<'a, StoreResult<Ownership>> {
        Box::pin(async move {
            let owner =
                query_scalar("SELECT epoch FROM arenas WHERE id = $1").bind(searchable(arena_id));
            Ok(
                match self.pools.run(Pool::Read, async |it| owner.fetch_optional(it).await).await? {
                    Some(Some(epoch)) => Ownership::Owned(epoch),
                    Some(None) => Ownership::Unowned,
                    None => Ownership::NotFound,
                },
            )
        })
    }

    /// Returns the open arenas, oldest first.
    pub fn arena_owners(&self) -> BoxFuture<'_, StoreResult<Vec<ArenaOwner>>> {
        Box::pin(async move {
            let owners = query_as("SELECT id, epoch, position FROM arenas ORDER BY position");
            self.pools.run(Pool::Read, async |database| owners.fetch_all(database).await).await
        })
    }

    /// Returns the id of the oldest arena that has an owner.
    pub fn oldest_arena(&self) -> BoxFuture<'_, StoreResult<Option<String>>> {
        Box::pin(async move {
            let id = query_scalar(
                "SELECT id FROM arenas WHERE epoch IS NOT NULL ORDER BY position LIMIT 1",
            );
            self.pools.run(Pool::Read, async |database| id.fetch_optional(database).await).await
        })
    }

    /// Returns those of these matches that still wait for a node, or for their replay.
    pub fn waiting_matches(
        &self,
        session_ids: Vec<String>,
    ) -> BoxFuture<'_, StoreResult<Vec<String>>> {
        Box::pin(async move {
            let ids = query_scalar(
                "SELECT session_id FROM arenas WHERE epoch IS NULL AND session_id = ANY($1)
                 UNION SELECT session_id FROM matches WHERE replay = 'pending' AND session_id = ANY($1)",
            );
            let ids = ids.bind(session_ids);
            self.pools.run(Pool::Write, async |database| ids.fetch_all(database).await).await
        })
    }

    pub(super) async fn take_lobby_lock(&self, template: &str) -> StoreResult<LobbyLock> {
        let mut transaction = self.pools.pool(Pool::Read)?.begin().await.map_err(store_error)?;
        let lock = query("SELECT pg_advisory_xact_lock(hashtext('tickpit lobby'), hashtext($1))");
        lock.bind(template).execute(&mut *transaction).await.map_err(store_error)?;
        let lobby = tables::latest_lobby(&mut transaction, template).await.map_err(store_error)?;
        Ok(LobbyLock { lobby, _guard: Box::new(transaction) })
    }

    /// The secret of this name that all nodes share. The first node to ask sets its value.
    pub fn secret<'a>(
        &'a self,
        name: &'a str,
        proposal: &'a str,
    ) -> BoxFuture<'a, StoreResult<String>> {
        Box::pin(async move {
            let secret = query_scalar(
                "INSERT INTO secrets VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING value",
            );
            let secret = secret.bind(name).bind(proposal);
            self.pools.run(Pool::Write, async |database| secret.fetch_one(database).await).await
        })
    }

    /// The address from which the database sees this node come, unless that is over a Unix socket.
    pub fn own_address(&self) -> BoxFuture<'_, StoreResult<Option<String>>> {
        Box::pin(async move {
            let address = query_scalar("SELECT host(inet_client_addr())");
            self.pools.run(Pool::Read, async |database| address.fetch_one(database).await).await
        })
    }
}
