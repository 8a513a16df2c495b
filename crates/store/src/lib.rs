//! Where a server keeps its arenas, seats, results, journals and replays.
//!
//! An arena's runner knows only [`ArenaStore`], and the rest of a server [`Store`]. A cluster's node
//! also asks [`Postgres`] who owns what.
//! Journals and replays are bytes here: this crate never looks inside one.
//!
//! Public methods return boxed futures. The body of an `async fn` is compiled in the crate that awaits
//! it, and sqlx's generic code would be compiled again there.

mod embedded;
mod error;
mod memory;
mod migration;
mod postgres;
mod records;
mod sql;

use std::{
    io::{self, Read, Seek, Write},
    sync::Arc,
    time::Duration,
};

use async_trait::async_trait;
pub use embedded::{
    Backup, BackupError, Embedded, OpenError, back_up, new_private_file, sync_folder,
};
pub use error::{StoreError, StoreResult, cannot_read, cannot_write};
pub use memory::MemoryStore;
pub use postgres::{
    ArenaOwner, ConnectError, ImportError, Imported, Node, Ownership, Postgres, Roster,
};
pub use records::*;
pub use sql::{FromValue, ROWS_PER_INSERT, Row, Statement, Value};

/// What one arena needs of a store.
#[async_trait]
pub trait ArenaStore: Send + Sync {
    /// Makes all of the changes or none, so that they outlast a power cut. Making them twice is the same as once.
    async fn commit(&self, changes: &[Change]) -> StoreResult;

    /// Opens a journal to append to, and creates it if it is missing. Only its first `length` bytes are kept.
    async fn open_journal(&self, session_id: &str, length: u64) -> StoreResult<Box<dyn Journal>>;

    /// Keeps a damaged journal as it is, and has a copy of its first `length` bytes take its place.
    async fn set_journal_aside(&self, session_id: &str, length: u64) -> StoreResult;

    /// This call and the reader may block. A reader at the end goes on with what is appended later.
    fn read_journal(&self, session_id: &str) -> StoreResult<Box<dyn Read + Send>>;
}

/// All that a server keeps. The methods that are not `async` may block, apart from `health`.
#[async_trait]
pub trait Store: ArenaStore {
    /// The open arenas, oldest first.
    async fn arenas(&self) -> StoreResult<Vec<StoredArena>>;

    /// The arena that a token was made for, and its holder. One that has closed counts while it has a stored match.
    async fn find_token(&self, hash: &TokenHash) -> StoreResult<Option<(Arc<str>, Holder)>>;

    async fn select(&self, statement: &Statement) -> StoreResult<Vec<Row>>;

    /// Makes all of the changes or none. Returns false, with none made, if a required statement changes nothing.
    async fn execute(&self, statements: &[Statement]) -> StoreResult<bool>;

    async fn find_match(&self, session_id: &str) -> StoreResult<Option<StoredMatch>>;

    async fn matches(&self, query: &MatchQuery) -> StoreResult<MatchList>;

    /// Returns the match that has waited longest for this server to make its replay, apart from `skipped`.
    async fn next_without_replay(&self, skipped: &[String]) -> StoreResult<Option<Arc<str>>>;

    /// Counts the matches that [`Self::next_without_replay`] could return.
    async fn replay_backlog(&self, skipped: &[String]) -> StoreResult<ReplayBacklog>;

    /// Leaves the making of a match's replay to other servers.
    async fn release_replay(&self, _session_id: &str) -> StoreResult {
        Ok(())
    }

    /// Closes the arena that shows this match, and stops waiting for the match's replay. Its journal is kept.
    /// Returns false, and does nothing, if another server runs the arena.
    async fn abandon(&self, session_id: &str) -> StoreResult<bool>;

    /// Whether this server may make a match's replay out of turn.
    async fn may_make_replay(&self, _session_id: &str) -> StoreResult<bool> {
        Ok(true)
    }

    /// Deletes the matches that ended before this time, except those that an arena still shows.
    /// Returns how many it deleted.
    async fn delete_matches_before(&self, time_ms: u64) -> StoreResult<u64>;

    /// Deletes whatever there is of a match. Returns false, and does nothing, if an arena still shows it.
    async fn delete_match(&self, session_id: &str) -> StoreResult<bool>;

    /// Finds the arena that was last opened as this template's lobby.
    async fn lock_lobby(&self, template: &str) -> StoreResult<LobbyLock>;

    /// As `read_journal`, for a match that cannot go on until its journal has been read.
    fn read_journal_to_resume(&self, session_id: &str) -> StoreResult<Box<dyn ReadSeek>>;

    /// Returns the replay and its length in bytes.
    fn read_replay(&self, session_id: &str) -> StoreResult<(Box<dyn Read + Send>, u64)>;

    /// Writes a replay atomically: it is stored whole or not at all.
    fn write_replay(
        &self,
        session_id: &str,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> StoreResult;

    fn health(&self) -> Health;

    /// Makes all that has been written durable.
    async fn close(&self) -> StoreResult;
}

pub trait ReadSeek: Read + Seek + Send {}

impl<T: Read + Seek + Send> ReadSeek for T {}

/// One match's journal, open at its end.
#[async_trait]
pub trait Journal: Send {
    /// It is called on every step, and must not wait for a disk or a network. After a failure, call
    /// it again with the same bytes.
    fn append(&mut self, bytes: &[u8]) -> StoreResult;

    /// Whether appends may take the space that a full disk keeps back for the host.
    fn use_spare_space(&mut self, _may: bool) {}

    /// Whether appended bytes stay in this process, and would die with it, until they are saved.
    fn is_buffered(&self) -> bool {
        false
    }

    /// Makes all that has been appended outlast a power cut. After a failure, call it again.
    async fn save(&mut self) -> StoreResult {
        Ok(())
    }
}

/// While this is held, no other server on the same store seats players in the template's lobby or
/// opens a new one. On PostgreSQL it lapses after two seconds.
pub struct LobbyLock {
    /// The id of the lobby's arena, if one is open.
    pub lobby: Option<Arc<str>>,
    _guard: Box<dyn Send>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ReplayBacklog {
    pub matches: u64,
    pub oldest_end_ms: Option<u64>,
}

impl From<(i64, Option<i64>)> for ReplayBacklog {
    fn from((matches, oldest_end_ms): (i64, Option<i64>)) -> Self {
        Self { matches: matches as u64, oldest_end_ms: oldest_end_ms.map(|ms| ms as u64) }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Health {
    pub stored_bytes: u64,
    /// `None` for a database, whose disk is out of sight.
    pub disk: Option<Disk>,
    /// The longest that any journal's bytes have been waiting for a sync or a commit.
    pub journal_lag: Duration,
    /// Why writes cannot be made durable, if they cannot.
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Disk {
    pub free_bytes: u64,
    pub total_bytes: u64,
}
