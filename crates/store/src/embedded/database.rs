//! The embedded store's SQLite database.

use std::{path::Path, sync::Arc};

use sqlx::{
    Result, Sqlite, SqlitePool,
    migrate::MigrateError,
    pool::PoolConnection,
    query_scalar,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::{OpenError, tables};
use crate::{Change, migration::migrator};

const MIGRATIONS: [(&str, &str); 1] =
    [("arenas and matches", include_str!("../../migrations/0001_arenas_and_matches.sql"))];

pub(super) struct Database {
    /// One connection, since SQLite takes one writer at a time.
    writer: SqlitePool,
    readers: SqlitePool,
}

impl Database {
    pub async fn open(path: &Path) -> Result<Self, OpenError> {
        // A commit is handed to the OS, as a journal's bytes are, and synced with them.
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Normal);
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

    pub async fn next_without_replay(&self) -> Result<Option<Arc<str>>> {
        let next = query_scalar(
            "SELECT session_id FROM matches WHERE replay = 'pending' ORDER BY position LIMIT 1",
        );
        Ok(next.fetch_optional(&self.readers).await?.map(String::into))
    }

    pub async fn delete_some_before(&self, time_ms: u64) -> Result<Vec<String>> {
        let mut transaction = self.writer.begin().await?;
        let deleted = tables::delete_some_before(&mut transaction, time_ms).await?;
        transaction.commit().await.map(|()| deleted)
    }
}
