//! The store that needs no service: a data folder with a SQLite database, journals and replays.

mod database;
mod folder;
mod syncer;
#[path = "../tables.rs"]
mod tables;

use std::{
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use async_trait::async_trait;
use database::Database;
use folder::Folder;
use sqlx::{
    Sqlite, SqliteConnection as Connection, pool::PoolConnection, sqlite::SqliteRow as Record,
};

use crate::{
    Change, Health, Journal, MatchList, MatchQuery, Store, StoredArena, StoredMatch, StoredToken,
    TokenHash,
};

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
}

pub struct Embedded {
    database: Database,
    folder: Arc<Folder>,
}

impl Embedded {
    /// Makes the folder if need be, and has it to itself until the store is dropped.
    pub async fn open(path: &Path) -> Result<Self, OpenError> {
        let folder = Arc::new(Folder::open(path)?);
        Ok(Self { database: Database::open(&folder.database_path()).await?, folder })
    }

    pub fn exists_in(path: &Path) -> bool {
        path.join(folder::DATABASE).is_file()
    }

    /// The tokens that the store has of an arena, open or closed.
    pub(crate) async fn tokens_of(&self, arena_id: &str) -> io::Result<Vec<StoredToken>> {
        tables::tokens_of(&mut *self.reader().await?, arena_id).await.map_err(io::Error::other)
    }

    async fn reader(&self) -> io::Result<PoolConnection<Sqlite>> {
        self.database.reader().await.map_err(io::Error::other)
    }

    /// Runs file work off the threads that step matches.
    async fn in_folder<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Folder) -> io::Result<T> + Send + 'static,
    ) -> io::Result<T> {
        let folder = Arc::clone(&self.folder);
        tokio::task::spawn_blocking(move || work(&folder)).await?
    }
}

#[async_trait]
impl Store for Embedded {
    async fn commit(&self, changes: &[Change]) -> io::Result<()> {
        let spent = self.database.commit(changes).await.map_err(io::Error::other)?;
        self.folder.note_database_write();
        for session_id in spent {
            self.folder.retire_journal(&session_id);
        }
        Ok(())
    }

    async fn arenas(&self) -> io::Result<Vec<StoredArena>> {
        tables::arenas(&mut *self.reader().await?).await.map_err(io::Error::other)
    }

    async fn arena_of_token(&self, hash: &TokenHash) -> io::Result<Option<Arc<str>>> {
        tables::arena_of_token(&mut *self.reader().await?, hash).await.map_err(io::Error::other)
    }

    async fn find_match(&self, session_id: &str) -> io::Result<Option<StoredMatch>> {
        tables::find_match(&mut *self.reader().await?, session_id).await.map_err(io::Error::other)
    }

    async fn matches(&self, query: &MatchQuery) -> io::Result<MatchList> {
        tables::matches(&mut *self.reader().await?, query).await.map_err(io::Error::other)
    }

    async fn next_without_replay(&self) -> io::Result<Option<Arc<str>>> {
        self.database.next_without_replay().await.map_err(io::Error::other)
    }

    async fn delete_matches_before(&self, time_ms: u64) -> io::Result<u64> {
        let mut count = 0;
        loop {
            let batch =
                self.database.delete_some_before(time_ms).await.map_err(io::Error::other)?;
            if batch.is_empty() {
                return Ok(count);
            }
            count += batch.len() as u64;
            self.in_folder(move |folder| batch.iter().try_for_each(|id| folder.delete_match(id)))
                .await?;
        }
    }

    async fn open_journal(&self, session_id: &str, length: u64) -> io::Result<Box<dyn Journal>> {
        let session_id = session_id.to_owned();
        Ok(Box::new(self.in_folder(move |folder| folder.open_journal(&session_id, length)).await?))
    }

    async fn set_journal_aside(&self, session_id: &str, length: u64) -> io::Result<()> {
        let session_id = session_id.to_owned();
        self.in_folder(move |folder| folder.set_journal_aside(&session_id, length)).await
    }

    fn read_journal(&self, session_id: &str) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(self.folder.read_journal(session_id)?))
    }

    fn read_replay(&self, session_id: &str) -> io::Result<(Box<dyn Read + Send>, u64)> {
        let file = self.folder.read_replay(session_id)?;
        let length = file.metadata()?.len();
        Ok((Box::new(file), length))
    }

    fn write_replay(
        &self,
        session_id: &str,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.folder.write_replay(session_id, write)
    }

    fn health(&self) -> Health {
        self.folder.health()
    }

    async fn close(&self) -> io::Result<()> {
        self.database.close().await;
        self.in_folder(Folder::sync).await
    }
}
