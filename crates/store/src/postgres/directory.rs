//! Where things are in a cluster.

use std::{io, sync::Arc};

use sqlx::{PgTransaction, query, query_scalar};

use super::{
    Postgres,
    pools::{Lane, fault},
    tables::sought,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Whereabouts {
    /// With the node of this epoch, for as long as that has its lease.
    Owned(i64),
    Unowned,
    Nowhere,
}

/// Lets one node at a time seat players in a template's lobby, or open one. It lasts until it is
/// dropped, and at most two seconds.
pub struct LobbyLock {
    /// The arena that was last opened as that lobby.
    pub lobby: Option<Arc<str>>,
    _transaction: PgTransaction<'static>,
}

impl Postgres {
    pub async fn whereabouts(&self, arena_id: &str) -> io::Result<Whereabouts> {
        let owner = query_scalar("SELECT epoch FROM arenas WHERE id = $1").bind(sought(arena_id));
        Ok(match self.pools.run(Lane::Read, async |it| owner.fetch_optional(it).await).await? {
            Some(Some(epoch)) => Whereabouts::Owned(epoch),
            Some(None) => Whereabouts::Unowned,
            None => Whereabouts::Nowhere,
        })
    }

    /// Oldest first.
    pub async fn arena_ids(&self, most: u32) -> io::Result<Vec<String>> {
        let ids = query_scalar("SELECT id FROM arenas ORDER BY position LIMIT $1");
        let ids = ids.bind(i64::from(most));
        self.pools.run(Lane::Read, async |database| ids.fetch_all(database).await).await
    }

    pub async fn lock_lobby(&self, template: &str) -> io::Result<LobbyLock> {
        let mut transaction = self.pools.pool(Lane::Read)?.begin().await.map_err(fault)?;
        let lock = query("SELECT pg_advisory_xact_lock(hashtext('tickpit lobby'), hashtext($1))");
        lock.bind(template).execute(&mut *transaction).await.map_err(fault)?;
        let latest = query_scalar(
            "SELECT id FROM arenas WHERE template = $1 ORDER BY position DESC LIMIT 1",
        );
        let lobby = latest.bind(template).fetch_optional(&mut *transaction).await.map_err(fault)?;
        Ok(LobbyLock { lobby: lobby.map(String::into), _transaction: transaction })
    }

    /// The secret of this name that all nodes share. The first to ask gives its value.
    pub async fn secret(&self, name: &str, proposal: &str) -> io::Result<String> {
        let secret = query_scalar(
            "INSERT INTO secrets VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING value",
        );
        let secret = secret.bind(name).bind(proposal);
        self.pools.run(Lane::Write, async |database| secret.fetch_one(database).await).await
    }

    /// The address from which the database sees this node come, unless that is over a Unix socket.
    pub async fn own_address(&self) -> io::Result<Option<String>> {
        let address = query_scalar("SELECT host(inet_client_addr())");
        self.pools.run(Lane::Read, async |database| address.fetch_one(database).await).await
    }
}
