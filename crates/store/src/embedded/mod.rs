//! The store that needs no service: a data folder with a SQLite database, journals and replays.

mod backup;
mod database;
mod disk_space;
mod folder;
#[path = "../statements.rs"]
mod statements;
mod syncer;
#[path = "../tables.rs"]
mod tables;

use std::{
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use async_trait::async_trait;
pub use backup::{Backup, BackupError, back_up, new_private_file};
use database::{Database, copy_database};
use folder::Folder;
use futures_util::future::BoxFuture;
use sqlx::{
    Sqlite, SqliteConnection as Connection, pool::PoolConnection, sqlite::SqliteRow as Record,
};
pub use syncer::sync_folder;
use tempfile::TempDir;
use tokio::sync::Semaphore;

use crate::{
    ArenaStore, Change, Health, Holder, Journal, LobbyLock, MatchList, MatchQuery, ReadSeek,
    ReplayBacklog, Row, Statement, Store, StoreError, StoreResult, StoredArena, StoredMatch,
    StoredToken, TokenHash,
};

/// When the disk stalls, each job that waits for it would get a thread, and a thread costs 4 MiB.
const FILE_JOBS_AT_ONCE: usize = 2;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(
        "another server is using the data folder {0:?}; stop it, or give this one another --data"
    )]
    InUse(PathBuf),
    #[error("cannot use the data folder {0:?} ({1}); give --data a folder that you can write to")]
    Unusable(PathBuf, io::Error),
    #[error("{0:?} was last used by a newer tickpit; run that one, or restore a backup")]
    Newer(PathBuf),
    #[error("cannot open the database {0:?} ({1}); if it is damaged, restore it from a backup")]
    Database(PathBuf, String),
    #[error("{0:?} is a backup that was never finished; use another, or make it again")]
    UnfinishedBackup(PathBuf),
}

fn database_error(cause: sqlx::Error) -> StoreError {
    StoreError::of_database(&cause)
}

pub struct Embedded {
    database: Database,
    folder: Arc<Folder>,
    file_jobs: Semaphore,
    /// Holds the database, if that is a copy.
    _scratch: Option<TempDir>,
}

impl Embedded {
    /// Creates the folder if it is missing, and locks it until the store is dropped.
    pub fn open(path: &Path) -> BoxFuture<'_, Result<Self, OpenError>> {
        Box::pin(async move {
            let folder = Arc::new(Folder::open(path)?);
            let database = Database::open(&folder.database_path()).await?;
            Ok(Self::new(database, folder, None))
        })
    }

    /// As `open`, for reading only. It migrates a copy of the database, so the release that wrote the
    /// folder can still open it.
    pub fn open_to_read(path: &Path) -> BoxFuture<'_, Result<Self, OpenError>> {
        Box::pin(async move {
            let folder = Arc::new(Folder::open(path)?);
            let original = folder.database_path();
            let failed = |cause: String| OpenError::Database(original.clone(), cause);
            let scratch = TempDir::new().map_err(|cause| failed(cause.to_string()))?;
            // The copy has join codes.
            let private = scratch.path().join("private");
            folder::make_private_folder(&private).map_err(|cause| failed(cause.to_string()))?;
            let copy = private.join(folder::DATABASE);
            copy_database(&original, &copy).await.map_err(|cause| failed(cause.to_string()))?;
            let database = Database::open(&copy).await.map_err(|error| match error {
                OpenError::Newer(_) => OpenError::Newer(original),
                error => error,
            })?;
            Ok(Self::new(database, folder, Some(scratch)))
        })
    }

    fn new(database: Database, folder: Arc<Folder>, _scratch: Option<TempDir>) -> Self {
        Self { database, folder, file_jobs: Semaphore::new(FILE_JOBS_AT_ONCE), _scratch }
    }

    pub(crate) fn journal_ids(&self) -> StoreResult<Vec<String>> {
        Ok(self.folder.journal_ids()?)
    }

    pub(crate) fn read_damaged_journal(
        &self,
        session_id: &str,
    ) -> StoreResult<Box<dyn Read + Send>> {
        Ok(Box::new(self.folder.read_damaged_journal(session_id)?))
    }

    pub fn exists_in(path: &Path) -> bool {
        path.join(folder::DATABASE).is_file()
    }

    /// The tokens that the store has of an arena, open or closed.
    pub(crate) async fn tokens_of(&self, arena_id: &str) -> StoreResult<Vec<StoredToken>> {
        tables::tokens_of(&mut *self.reader().await?, arena_id).await.map_err(database_error)
    }

    async fn reader(&self) -> StoreResult<PoolConnection<Sqlite>> {
        self.database.reader().await.map_err(database_error)
    }

    /// Runs file work off the threads that step matches.
    async fn in_folder<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Folder) -> io::Result<T> + Send + 'static,
    ) -> StoreResult<T> {
        let (_permit, folder) = (self.file_jobs.acquire().await, Arc::clone(&self.folder));
        Ok(tokio::task::spawn_blocking(move || work(&folder)).await.map_err(io::Error::from)??)
    }
}

#[async_trait]
impl ArenaStore for Embedded {
    async fn commit(&self, changes: &[Change]) -> StoreResult {
        let spent = self.database.commit(changes).await.map_err(database_error)?;
        if spent.is_empty() {
            return Ok(());
        }
        let retiring = self.in_folder(move |folder| {
            spent.iter().for_each(|session_id| folder.retire_journal(session_id));
            Ok(())
        });
        retiring.await
    }

    async fn open_journal(&self, session_id: &str, length: u64) -> StoreResult<Box<dyn Journal>> {
        let session_id = session_id.to_owned();
        Ok(Box::new(self.in_folder(move |folder| folder.open_journal(&session_id, length)).await?))
    }

    async fn set_journal_aside(&self, session_id: &str, length: u64) -> StoreResult {
        let session_id = session_id.to_owned();
        self.in_folder(move |folder| folder.set_journal_aside(&session_id, length)).await
    }

    fn read_journal(&self, session_id: &str) -> StoreResult<Box<dyn Read + Send>> {
        Ok(Box::new(self.folder.read_journal(session_id)?))
    }
}

#[async_trait]
impl Store for Embedded {
    async fn arenas(&self) -> StoreResult<Vec<StoredArena>> {
        tables::arenas(&mut *self.reader().await?).await.map_err(database_error)
    }

    async fn find_token(&self, hash: &TokenHash) -> StoreResult<Option<(Arc<str>, Holder)>> {
        tables::find_token(&mut *self.reader().await?, hash).await.map_err(database_error)
    }

    async fn select(&self, statement: &Statement) -> StoreResult<Vec<Row>> {
        statements::select(&mut *self.reader().await?, statement).await.map_err(database_error)
    }

    async fn execute(&self, statements: &[Statement]) -> StoreResult<bool> {
        self.database.execute(statements).await.map_err(database_error)
    }

    async fn find_match(&self, session_id: &str) -> StoreResult<Option<StoredMatch>> {
        tables::find_match(&mut *self.reader().await?, session_id).await.map_err(database_error)
    }

    async fn matches(&self, query: &MatchQuery) -> StoreResult<MatchList> {
        tables::matches(&mut *self.reader().await?, query).await.map_err(database_error)
    }

    async fn next_without_replay(&self, skipped: &[String]) -> StoreResult<Option<Arc<str>>> {
        self.database.next_without_replay(skipped).await.map_err(database_error)
    }

    async fn replay_backlog(&self, skipped: &[String]) -> StoreResult<ReplayBacklog> {
        self.database.replay_backlog(skipped).await.map(Into::into).map_err(database_error)
    }

    async fn abandon(&self, session_id: &str) -> StoreResult<bool> {
        self.database.abandon(session_id).await.map(|()| true).map_err(database_error)
    }

    async fn delete_matches_before(&self, time_ms: u64) -> StoreResult<u64> {
        let mut count = 0;
        loop {
            let batch = self.database.delete_some_before(time_ms).await.map_err(database_error)?;
            if batch.is_empty() {
                return Ok(count);
            }
            count += batch.len() as u64;
            self.in_folder(move |folder| batch.iter().try_for_each(|id| folder.delete_match(id)))
                .await?;
        }
    }

    async fn delete_match(&self, session_id: &str) -> StoreResult<bool> {
        let is_deleted = self.database.delete_match(session_id).await.map_err(database_error)?;
        if is_deleted {
            let session_id = session_id.to_owned();
            self.in_folder(move |folder| folder.delete_match(&session_id)).await?;
        }
        Ok(is_deleted)
    }

    /// Only one server uses a data folder, so there is nobody to lock out.
    async fn lock_lobby(&self, template: &str) -> StoreResult<LobbyLock> {
        let lobby = tables::latest_lobby(&mut *self.reader().await?, template).await;
        Ok(LobbyLock { lobby: lobby.map_err(database_error)?, _guard: Box::new(()) })
    }

    fn read_journal_to_resume(&self, session_id: &str) -> StoreResult<Box<dyn ReadSeek>> {
        let file = self.folder.read_journal(session_id)?;
        // After a failed sync, Linux goes on serving the lost bytes from its cache. This drops them, and
        // keeps those that it has yet to write.
        #[cfg(target_os = "linux")]
        let _ = rustix::fs::fadvise(&file, 0, None, rustix::fs::Advice::DontNeed);
        Ok(Box::new(file))
    }

    fn read_replay(&self, session_id: &str) -> StoreResult<(Box<dyn Read + Send>, u64)> {
        let file = self.folder.read_replay(session_id)?;
        let length = file.metadata()?.len();
        Ok((Box::new(file), length))
    }

    fn write_replay(
        &self,
        session_id: &str,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> StoreResult {
        Ok(self.folder.write_replay(session_id, write)?)
    }

    fn health(&self) -> Health {
        self.folder.health()
    }

    async fn close(&self) -> StoreResult {
        self.database.close().await;
        Ok(self.folder.sync().await?)
    }
}
