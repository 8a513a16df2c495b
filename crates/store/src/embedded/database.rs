//! The embedded store's SQLite database.

use std::{path::Path, sync::Arc};

use sqlx::{
    ConnectOptions, Connection, Result, Sqlite, SqliteConnection, SqlitePool,
    migrate::MigrateError,
    pool::PoolConnection,
    query, query_scalar,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::{OpenError, statements, tables};
use crate::{Change, Statement, migration::migrator};

/// The matches that wait for a replay, apart from those in `$1`.
macro_rules! without_replay {
    () => {
        " FROM matches WHERE replay = 'pending' AND session_id NOT IN (SELECT value FROM json_each($1)) "
    };
}

const MIGRATIONS: [(&str, &str); 5] = [
    ("arenas and matches", include_str!("../../migrations/0001_arenas_and_matches.sql")),
    ("newer rules", include_str!("../../migrations/0002_newer_rules.sql")),
    ("leagues", include_str!("../../migrations/0003_leagues.sql")),
    ("match labels", include_str!("../../migrations/0004_match_labels.sql")),
    ("arena labels", include_str!("../../migrations/0005_arena_labels.sql")),
];

/// Opens a database that a server may be using, and does not migrate it.
pub(super) async fn open_to_read(path: &Path) -> Result<SqliteConnection> {
    SqliteConnectOptions::new().filename(path).read_only(true).connect().await
}

/// Copies a database as it is at one instant. `to` must be missing or empty.
pub(super) async fn copy_database(from: &Path, to: &Path) -> Result<()> {
    // A relative path could be taken for a URI.
    let (mut database, to) = (open_to_read(from).await?, std::path::absolute(to)?);
    let to = to.to_str().ok_or(sqlx::Error::InvalidArgument("the path is not Unicode".into()))?;
    query("VACUUM INTO $1").bind(to).execute(&mut database).await?;
    database.close().await
}

pub(super) struct Database {
    /// One connection, since SQLite takes one writer at a time.
    writer: SqlitePool,
    readers: SqlitePool,
}

impl Database {
    pub async fn open(path: &Path) -> Result<Self, OpenError> {
        // A commit is on the disk before any reader sees it. If that sync fails, so does the commit.
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .pragma("fullfsync", "on");
        let pool = |size| {
            let pool = SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
            pool.idle_timeout(None).max_lifetime(None).connect_lazy_with(options.clone())
        };
        let database = Self { writer: pool(1), readers: pool(2) };
        match migrator(&MIGRATIONS).run(&database.writer).await {
            Ok(()) => Ok(database),
            Err(MigrateError::VersionMissing(_)) => Err(OpenError::Newer(path.into())),
            Err(cause) => Err(OpenError::Database(path.into(), cause.to_string())),
        }
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }

    pub async fn reader(&self) -> Result<PoolConnection<Sqlite>> {
        self.readers.acquire().await
    }

    /// Returns the matches whose journals nothing needs any longer.
    pub async fn commit(&self, changes: &[Change]) -> Result<Vec<String>> {
        let mut transaction = self.writer.begin().await?;
        let spent = tables::make_all(&mut transaction, changes).await?;
        transaction.commit().await.map(|()| spent)
    }

    pub async fn execute(&self, all: &[Statement]) -> Result<bool> {
        let mut transaction = self.writer.begin().await?;
        match statements::execute(&mut transaction, all).await? {
            true => transaction.commit().await.map(|()| true),
            false => transaction.rollback().await.map(|()| false),
        }
    }

    pub async fn abandon(&self, session_id: &str) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        tables::abandon(&mut transaction, session_id).await?;
        transaction.commit().await
    }

    pub async fn next_without_replay(&self, skipped: &[String]) -> Result<Option<Arc<str>>> {
        let next = query_scalar(concat!(
            "SELECT session_id",
            without_replay!(),
            "ORDER BY position LIMIT 1"
        ));
        let next = next.bind(serde_json::json!(skipped).to_string());
        Ok(next.fetch_optional(&self.readers).await?.map(String::into))
    }

    pub async fn replay_backlog(&self, skipped: &[String]) -> Result<(i64, Option<i64>)> {
        let backlog =
            sqlx::query_as(concat!("SELECT count(*), min(ended_at_ms)", without_replay!()));
        backlog.bind(serde_json::json!(skipped).to_string()).fetch_one(&self.readers).await
    }

    pub async fn delete_match(&self, session_id: &str) -> Result<bool> {
        let mut transaction = self.writer.begin().await?;
        let is_deleted = tables::delete_match(&mut transaction, session_id).await?;
        transaction.commit().await.map(|()| is_deleted)
    }

    pub async fn delete_some_before(&self, time_ms: u64) -> Result<Vec<String>> {
        let mut transaction = self.writer.begin().await?;
        let deleted = tables::delete_some_before(&mut transaction, time_ms).await?;
        transaction.commit().await.map(|()| deleted)
    }
}
