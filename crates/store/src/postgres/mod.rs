//! The store that a cluster's nodes share. Each writes only under its own [lease](lease).

/// Whether a row's rules are for this node to take: it knows them, or no node does.
macro_rules! rules_are_ours {
    () => {
        " (rules_version <= current_setting('tickpit.rules_version')::bigint
           OR rules_version > (SELECT max(rules_version) FROM nodes)) "
    };
}

mod connecting;
mod directory;
mod files;
mod group_commit;
mod import;
mod lease;
mod pools;
#[expect(clippy::duplicate_mod, reason = "it is compiled once for each database")]
#[path = "../statements.rs"]
mod statements;
#[expect(clippy::duplicate_mod, reason = "it is compiled once for each database")]
#[path = "../tables.rs"]
mod tables;

use std::{
    io::{self, Read, Write},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use async_trait::async_trait;
pub use connecting::ConnectError;
pub use directory::{ArenaOwner, Ownership};
use files::{Kind, Reader};
use futures_util::future::BoxFuture;
use group_commit::GroupCommit;
pub use import::{ImportError, Imported};
use lease::{Lease, begin_fenced};
pub use lease::{Node, Roster};
use pools::{Pool, Pools};
use sqlx::{
    Connection as _, PgConnection as Connection, migrate::MigrateError, postgres::PgRow as Record,
    query, query_scalar,
};
use tokio::runtime::Handle;

use crate::{
    ArenaStore, Change, Health, Holder, Journal, LobbyLock, MatchList, MatchQuery, ReadSeek,
    ReplayBacklog, Row, Statement, Store, StoreResult, StoredArena, StoredMatch, TokenHash,
    migration::migrator,
};

/// The matches whose replay the node of epoch `$1` is to make, apart from those in `$2`.
macro_rules! without_replay {
    () => {
        concat!(
            " FROM matches WHERE replay = 'pending'
              AND (epoch = $1 OR NOT EXISTS (SELECT FROM nodes WHERE epoch = matches.epoch))
              AND session_id != ALL($2) AND",
            rules_are_ours!()
        )
    };
}

const MIGRATIONS: [(&str, &str); 5] = [
    ("cluster", include_str!("../../migrations/postgres/0001_cluster.sql")),
    ("newer rules", include_str!("../../migrations/postgres/0002_newer_rules.sql")),
    ("leagues", include_str!("../../migrations/0003_leagues.sql")),
    ("match labels", include_str!("../../migrations/postgres/0004_match_labels.sql")),
    ("arena labels", include_str!("../../migrations/postgres/0005_arena_labels.sql")),
];

pub struct Postgres {
    pools: Pools,
    lease: Arc<Lease>,
    commits: GroupCommit,
    runtime: Handle,
    stored_bytes: AtomicU64,
}

impl Postgres {
    /// Makes or migrates the tables. Nothing of a match can be written before [`Self::join`].
    pub fn open(url: &str, rules_version: u32) -> BoxFuture<'_, Result<Self, ConnectError>> {
        Box::pin(async move {
            let options = connecting::read_url(url)?;
            let (mut first, place) =
                (connecting::connect(&options).await?, connecting::address(&options));
            match migrator(&MIGRATIONS).run_direct(None, &mut first, false).await {
                Ok(()) => _ = first.close().await,
                Err(MigrateError::VersionMissing(_)) => return Err(ConnectError::Newer(place)),
                Err(cause) => return Err(ConnectError::Tables(place, cause.to_string())),
            }
            let (pools, lease) = (Pools::new(options, rules_version), Arc::new(Lease::new()));
            let commits = GroupCommit::start(pools.clone(), Arc::clone(&lease));
            Ok(Self { pools, lease, commits, runtime: Handle::current(), stored_bytes: 0.into() })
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
                 ARRAY['arenas', 'tokens', 'matches', 'journals', 'damaged_journals', 'replays',
                       'match_labels', 'league_matches']
             ) AS name",
            );
            let size: i64 = self.pools.run(Pool::Bulk, async |it| size.fetch_one(it).await).await?;
            self.stored_bytes.store(size as u64, Ordering::Relaxed);
            Ok(())
        })
    }

    /// Does some work in a transaction that commits only under this node's lease.
    async fn fenced<T>(
        &self,
        pool: Pool,
        work: impl AsyncFnOnce(&mut Connection) -> sqlx::Result<T>,
    ) -> StoreResult<T> {
        let epoch = self.epoch();
        let writing = self.pools.run(pool, async move |database| {
            let mut transaction = begin_fenced(database, epoch).await?;
            let outcome = work(&mut transaction).await?;
            transaction.commit().await.map(|()| outcome)
        });
        writing.await
    }
}

#[async_trait]
impl ArenaStore for Postgres {
    async fn commit(&self, changes: &[Change]) -> StoreResult {
        let making = self.fenced(Pool::Write, async |database| {
            let spent = tables::make_all(database, changes).await?;
            for change in changes {
                // The new match has this node's rules.
                if let Change::Rematch { arena_id, .. } = change {
                    let raising = query("UPDATE arenas SET rules_version = DEFAULT WHERE id = $1");
                    raising.bind(&**arena_id).execute(&mut *database).await?;
                }
            }
            files::retire(database, &spent).await
        });
        making.await
    }

    async fn open_journal(&self, session_id: &str, length: u64) -> StoreResult<Box<dyn Journal>> {
        let epoch = self.epoch();
        self.fenced(Pool::Write, async |it| files::cut(it, session_id, length).await).await?;
        Ok(Box::new(self.commits.open(session_id, epoch, length)))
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

    async fn find_token(&self, hash: &TokenHash) -> StoreResult<Option<(Arc<str>, Holder)>> {
        self.pools.run(Pool::Read, async |it| tables::find_token(it, hash).await).await
    }

    async fn select(&self, statement: &Statement) -> StoreResult<Vec<Row>> {
        self.pools.run(Pool::Read, async |it| statements::select(it, statement).await).await
    }

    async fn execute(&self, all: &[Statement]) -> StoreResult<bool> {
        let epoch = self.epoch();
        let writing = self.pools.run(Pool::Write, async move |database| {
            let mut transaction = begin_fenced(database, epoch).await?;
            match statements::execute(&mut transaction, all).await? {
                true => transaction.commit().await.map(|()| true),
                false => transaction.rollback().await.map(|()| false),
            }
        });
        writing.await
    }

    async fn find_match(&self, session_id: &str) -> StoreResult<Option<StoredMatch>> {
        self.pools.run(Pool::Read, async |it| tables::find_match(it, session_id).await).await
    }

    async fn matches(&self, query: &MatchQuery) -> StoreResult<MatchList> {
        self.pools.run(Pool::Read, async |it| tables::matches(it, query).await).await
    }

    /// The node that played a match makes its replay. If that node has gone, the first node to ask does.
    /// A match of later rules is left to a node that has them, while there is one.
    async fn next_without_replay(&self, skipped: &[String]) -> StoreResult<Option<Arc<str>>> {
        let next = query_scalar(concat!(
            "UPDATE matches SET epoch = $1 WHERE position = (SELECT position",
            without_replay!(),
            "ORDER BY position LIMIT 1 FOR UPDATE SKIP LOCKED)
             AND EXISTS (SELECT FROM nodes WHERE epoch = $1) RETURNING session_id",
        ));
        let next = next.bind(self.epoch()).bind(skipped);
        let next = self.pools.run(Pool::Write, async |it| next.fetch_optional(it).await).await?;
        Ok(next.map(String::into))
    }

    async fn replay_backlog(&self, skipped: &[String]) -> StoreResult<ReplayBacklog> {
        let backlog =
            sqlx::query_as(concat!("SELECT count(*), min(ended_at_ms)", without_replay!()));
        let backlog = backlog.bind(self.epoch()).bind(skipped);
        let counting = self.pools.run(Pool::Read, async |it| backlog.fetch_one(it).await);
        counting.await.map(|row: (i64, Option<i64>)| row.into())
    }

    async fn release_replay(&self, session_id: &str) -> StoreResult {
        let release = query("UPDATE matches SET epoch = NULL WHERE session_id = $1 AND epoch = $2");
        let release = release.bind(session_id).bind(self.epoch());
        self.pools.run(Pool::Write, async |it| release.execute(it).await).await.map(drop)
    }

    async fn abandon(&self, session_id: &str) -> StoreResult<bool> {
        let epoch = self.epoch();
        let abandoning = self.fenced(Pool::Write, async |database| {
            let owner = query_scalar("SELECT epoch FROM arenas WHERE session_id = $1 FOR UPDATE");
            let owner: Option<Option<i64>> =
                owner.bind(session_id).fetch_optional(&mut *database).await?;
            if owner.flatten().is_some_and(|owner| owner != epoch) {
                return Ok(false);
            }
            tables::abandon(database, session_id).await.map(|()| true)
        });
        abandoning.await
    }

    async fn may_make_replay(&self, session_id: &str) -> StoreResult<bool> {
        let found = query(
            "SELECT FROM matches WHERE session_id = $1
             AND rules_version <= current_setting('tickpit.rules_version')::bigint",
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

    async fn delete_match(&self, session_id: &str) -> StoreResult<bool> {
        let deleting = self.pools.run(Pool::Bulk, async |database| {
            let mut transaction = database.begin().await?;
            let is_deleted = tables::delete_match(&mut transaction, session_id).await?;
            if is_deleted {
                files::delete(&mut transaction, &[session_id.into()]).await?;
            }
            transaction.commit().await.map(|()| is_deleted)
        });
        deleting.await
    }

    async fn lock_lobby(&self, template: &str) -> StoreResult<LobbyLock> {
        self.take_lobby_lock(template).await
    }

    /// Avoids the connections that a stranger's download can keep busy.
    fn read_journal_to_resume(&self, session_id: &str) -> StoreResult<Box<dyn ReadSeek>> {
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
        let (journal_lag, error) = self.commits.status();
        let cause = self.pools.outage().or(self.lease.check().err()).or(error);
        let error = cause.map(|cause| cause.to_string());
        Health {
            stored_bytes: self.stored_bytes.load(Ordering::Relaxed),
            disk: None,
            journal_lag,
            error,
        }
    }

    async fn close(&self) -> StoreResult {
        let outcome = self.hand_over().await;
        self.pools.close().await;
        outcome
    }
}
