//! The store that a cluster's nodes share. Each writes only under its own [lease](lease).

mod batches;
mod directory;
mod files;
mod import;
mod lease;
mod pools;
#[expect(clippy::duplicate_mod, reason = "it is compiled once for each database")]
#[path = "../tables.rs"]
mod tables;

use std::{
    io::{self, Read, Write},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use async_trait::async_trait;
use batches::Batches;
pub use directory::Ownership;
use files::{Kind, Reader};
use futures_util::future::BoxFuture;
pub use import::{ImportError, Imported};
pub use lease::{Claimed, Node, Roster};
use lease::{Lease, begin_fenced};
use pools::{Pool, Pools};
use sqlx::{
    Connection as _, PgConnection as Connection,
    migrate::MigrateError,
    postgres::{PgConnectOptions, PgRow as Record},
    query, query_scalar,
};
use tokio::{runtime::Handle, time::timeout};

use crate::{
    ArenaStore, Change, Health, Journal, LobbyLock, MatchList, MatchQuery, Store, StoreResult,
    StoredArena, StoredMatch, TokenHash, migration::migrator,
};

const MIGRATIONS: [(&str, &str); 1] =
    [("cluster", include_str!("../../migrations/postgres/0001_cluster.sql"))];

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// No message repeats the URL, which may have a password.
#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error(
        "--database-url is not PostgreSQL's ({0}); write one like postgres://user:password@host/name"
    )]
    BadUrl(String),
    #[error("cannot connect to the database at {0} ({1}); check that it runs, and --database-url")]
    Unreachable(String, String),
    #[error("the database at {0} was last used by a newer tickpit; run that one")]
    Newer(String),
    #[error(
        "cannot make the tables in the database at {0} ({1}); give tickpit a database of its own, and a user who owns it"
    )]
    Tables(String, String),
}

fn in_words(cause: sqlx::Error) -> String {
    match cause {
        sqlx::Error::Database(said) => said.message().into(),
        sqlx::Error::Io(cause) => cause.to_string(),
        cause => cause.to_string(),
    }
}

pub struct Postgres {
    pools: Pools,
    lease: Arc<Lease>,
    batches: Batches,
    runtime: Handle,
    stored_bytes: AtomicU64,
}

impl Postgres {
    /// Makes or migrates the tables. Nothing of a match can be written before [`Self::join`].
    pub fn open(url: &str, rules_version: u32) -> BoxFuture<'_, Result<Self, ConnectError>> {
        Box::pin(async move {
            if !["postgres://", "postgresql://"].iter().any(|scheme| url.starts_with(scheme)) {
                return Err(ConnectError::BadUrl("it has another scheme, or none".into()));
            }
            let options: PgConnectOptions = url
                .parse()
                .map_err(|cause: sqlx::Error| ConnectError::BadUrl(cause.to_string()))?;
            let name = options.get_application_name().unwrap_or("tickpit").to_owned();
            let options = options.application_name(&name);
            let place = format!("{}:{}", options.get_host(), options.get_port());
            let connecting = timeout(CONNECT_TIMEOUT, Connection::connect_with(&options)).await;
            let mut first = (connecting.map_err(|_| "no answer".to_owned()))
                .and_then(|outcome| outcome.map_err(in_words))
                .map_err(|cause| ConnectError::Unreachable(place.clone(), cause))?;
            match migrator(&MIGRATIONS).run_direct(None, &mut first, false).await {
                Ok(()) => _ = first.close().await,
                Err(MigrateError::VersionMissing(_)) => return Err(ConnectError::Newer(place)),
                Err(cause) => return Err(ConnectError::Tables(place, cause.to_string())),
            }
            let (pools, lease) = (Pools::new(&options, rules_version), Arc::new(Lease::new()));
            let batches = Batches::start(pools.clone(), Arc::clone(&lease));
            Ok(Self { pools, lease, batches, runtime: Handle::current(), stored_bytes: 0.into() })
        })
    }

    /// Deletes journals that are no longer needed, and measures the tables. Call it every few seconds.
    pub fn clean_up(&self) -> BoxFuture<'_, StoreResult> {
        Box::pin(async move {
            while self.pools.run(Pool::Bulk, files::sweep).await? > 0 {}
            self.measure().await
        })
    }

    pub fn measure(&self) -> BoxFuture<'_, StoreResult> {
        Box::pin(async move {
            let size = query_scalar(
                "SELECT sum(pg_total_relation_size(name::regclass))::bigint FROM unnest(
                 ARRAY['arenas', 'tokens', 'matches', 'journals', 'damaged_journals', 'replays']
             ) AS name",
            );
            let size: i64 = self.pools.run(Pool::Bulk, async |it| size.fetch_one(it).await).await?;
            self.stored_bytes.store(size as u64, Ordering::Relaxed);
            Ok(())
        })
    }

    /// Does some work in a transaction that commits only under this node's lease.
    async fn fenced(
        &self,
        pool: Pool,
        work: impl AsyncFnOnce(&mut Connection) -> sqlx::Result<()>,
    ) -> StoreResult {
        let epoch = self.epoch();
        let writing = self.pools.run(pool, async move |database| {
            let mut transaction = begin_fenced(database, epoch).await?;
            work(&mut transaction).await?;
            transaction.commit().await
        });
        writing.await
    }
}

#[async_trait]
impl ArenaStore for Postgres {
    async fn commit(&self, changes: &[Change]) -> StoreResult {
        let making = self.fenced(Pool::Write, async |database| {
            let spent = tables::make_all(database, changes).await?;
            files::retire(database, &spent).await
        });
        making.await
    }

    async fn open_journal(&self, session_id: &str, length: u64) -> StoreResult<Box<dyn Journal>> {
        let epoch = self.epoch();
        self.fenced(Pool::Write, async |it| files::cut(it, session_id, length).await).await?;
        Ok(Box::new(self.batches.open(session_id, epoch, length)))
    }

    async fn set_journal_aside(&self, session_id: &str, length: u64) -> StoreResult {
        let copying = self.fenced(Pool::Bulk, async |database| {
            files::keep_damaged(database, session_id).await?;
            files::cut(database, session_id, length).await
        });
        copying.await
    }

    fn read_journal(&self, session_id: &str) -> StoreResult<Box<dyn Read + Send>> {
        Ok(Box::new(
            Reader::open(&self.pools, &self.runtime, Pool::Bulk, Kind::Journal, session_id)?.0,
        ))
    }
}

#[async_trait]
impl Store for Postgres {
    async fn arenas(&self) -> StoreResult<Vec<StoredArena>> {
        self.pools.run(Pool::Bulk, tables::arenas).await
    }

    async fn arena_of_token(&self, hash: &TokenHash) -> StoreResult<Option<Arc<str>>> {
        self.pools.run(Pool::Read, async |it| tables::arena_of_token(it, hash).await).await
    }

    async fn find_match(&self, session_id: &str) -> StoreResult<Option<StoredMatch>> {
        self.pools.run(Pool::Read, async |it| tables::find_match(it, session_id).await).await
    }

    async fn matches(&self, query: &MatchQuery) -> StoreResult<MatchList> {
        self.pools.run(Pool::Read, async |it| tables::matches(it, query).await).await
    }

    /// The node that played a match makes its replay. If that node has gone, the first node to ask does.
    async fn next_without_replay(&self) -> StoreResult<Option<Arc<str>>> {
        let next = query_scalar(
            "UPDATE matches SET epoch = $1 WHERE position = (
                 SELECT position FROM matches WHERE replay = 'pending'
                 AND (epoch = $1 OR NOT EXISTS (SELECT FROM nodes WHERE epoch = matches.epoch))
                 AND ($2 OR rules_version = current_setting('tickpit.rules_version')::bigint)
                 ORDER BY position LIMIT 1 FOR UPDATE SKIP LOCKED
             ) AND EXISTS (SELECT FROM nodes WHERE epoch = $1) RETURNING session_id",
        );
        let next = next.bind(self.epoch()).bind(self.lease.takes_any_rules());
        let next = self.pools.run(Pool::Write, async |it| next.fetch_optional(it).await).await?;
        Ok(next.map(String::into))
    }

    async fn may_make_replay(&self, session_id: &str) -> StoreResult<bool> {
        let found = query(
            "SELECT FROM matches WHERE session_id = $1
             AND rules_version = current_setting('tickpit.rules_version')::bigint",
        );
        let found = found.bind(session_id);
        Ok(self.pools.run(Pool::Read, async |it| found.fetch_optional(it).await).await?.is_some())
    }

    async fn delete_matches_before(&self, time_ms: u64) -> StoreResult<u64> {
        let mut count = 0;
        loop {
            let deleting = self.pools.run(Pool::Bulk, async |database| {
                let mut transaction = database.begin().await?;
                let deleted = tables::delete_some_before(&mut transaction, time_ms).await?;
                files::delete(&mut transaction, &deleted).await?;
                transaction.commit().await.map(|()| deleted.len() as u64)
            });
            match deleting.await? {
                0 => return Ok(count),
                more => count += more,
            }
        }
    }

    async fn lock_lobby(&self, template: &str) -> StoreResult<LobbyLock> {
        self.take_lobby_lock(template).await
    }

    /// Avoids the connections that a stranger's download can keep busy.
    fn read_journal_to_resume(&self, session_id: &str) -> StoreResult<Box<dyn Read + Send>> {
        Ok(Box::new(
            Reader::open(&self.pools, &self.runtime, Pool::Write, Kind::Journal, session_id)?.0,
        ))
    }

    fn read_replay(&self, session_id: &str) -> StoreResult<(Box<dyn Read + Send>, u64)> {
        let (reader, length) =
            Reader::open(&self.pools, &self.runtime, Pool::Bulk, Kind::Replay, session_id)?;
        Ok((Box::new(reader), length))
    }

    /// It is made in memory first, so that no transaction stays open while a match is simulated.
    fn write_replay(
        &self,
        session_id: &str,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> StoreResult {
        let mut replay = Vec::new();
        write(&mut replay)?;
        let adding =
            self.fenced(Pool::Bulk, async |it| files::add_replay(it, session_id, &replay).await);
        self.runtime.block_on(adding)
    }

    fn health(&self) -> Health {
        let (journal_lag, error) = self.batches.status();
        let is_down = self.pools.is_down.load(Ordering::Relaxed);
        let cause = is_down.then(pools::no_answer).or(self.lease.check().err());
        let error = cause.map(|cause| cause.to_string()).or(error);
        Health { stored_bytes: self.stored_bytes.load(Ordering::Relaxed), journal_lag, error }
    }

    async fn close(&self) -> StoreResult {
        let outcome = self.hand_over().await;
        self.pools.close().await;
        outcome
    }
}
