//! Where a server keeps its arenas, seats, results, journals and replays.
//!
//! A match knows only the [`Store`] trait; a cluster's node also asks [`Postgres`] who owns what.
//! Journals and replays are bytes here: this crate never looks inside one.

mod embedded;
mod migration;
mod postgres;
mod records;

use std::{
    io::{self, Read, Write},
    sync::Arc,
    time::Duration,
};

use async_trait::async_trait;
pub use embedded::{Embedded, OpenError};
pub use postgres::{
    Claimed, ConnectError, ImportError, Imported, LobbyLock, Node, Postgres, Roster, Whereabouts,
};
pub use records::*;

#[async_trait]
pub trait Store: Send + Sync {
    /// Makes all of the changes or none. Making them twice is the same as once.
    async fn commit(&self, changes: &[Change]) -> io::Result<()>;

    /// The open arenas, oldest first.
    async fn arenas(&self) -> io::Result<Vec<StoredArena>>;

    /// The arena that a token was made for. One that has closed counts while it has a private match.
    async fn arena_of_token(&self, hash: &TokenHash) -> io::Result<Option<Arc<str>>>;

    async fn find_match(&self, session_id: &str) -> io::Result<Option<StoredMatch>>;

    async fn matches(&self, query: &MatchQuery) -> io::Result<MatchList>;

    /// Of the matches whose replays are this server's to make, the one that has waited longest.
    async fn next_without_replay(&self) -> io::Result<Option<Arc<str>>>;

    /// Whether this server may make a match's replay out of turn.
    async fn may_make_replay(&self, _session_id: &str) -> io::Result<bool> {
        Ok(true)
    }

    /// Deletes the matches that ended before this time, but for those whose arena still shows them.
    /// Gives how many.
    async fn delete_matches_before(&self, time_ms: u64) -> io::Result<u64>;

    /// Opens a journal to add to, making it if need be. All but its first `length` bytes are cut off.
    async fn open_journal(&self, session_id: &str, length: u64) -> io::Result<Box<dyn Journal>>;

    /// Keeps a damaged journal as it is, and has a copy of its first `length` bytes take its place.
    async fn set_journal_aside(&self, session_id: &str, length: u64) -> io::Result<()>;

    /// These four may block, and so may what they give. A journal's reader that has come to the end
    /// goes on to give what is appended later.
    fn read_journal(&self, session_id: &str) -> io::Result<Box<dyn Read + Send>>;

    /// The same, for a match that waits on it.
    fn read_journal_to_resume(&self, session_id: &str) -> io::Result<Box<dyn Read + Send>> {
        self.read_journal(session_id)
    }

    /// With its length.
    fn read_replay(&self, session_id: &str) -> io::Result<(Box<dyn Read + Send>, u64)>;

    /// The replay is there whole once this has returned, or not at all.
    fn write_replay(
        &self,
        session_id: &str,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()>;

    fn health(&self) -> Health;

    /// Makes all that has been written safe from a power cut.
    async fn close(&self) -> io::Result<()>;
}

/// One match's journal, open at its end.
#[async_trait]
pub trait Journal: Send {
    /// It is called on every step, and must not wait for a disk or a network. After a failure, call
    /// it again with the same bytes.
    fn append(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// How many of the latest bytes would not yet outlive the process. It falls by itself.
    fn unsaved_bytes(&self) -> u64 {
        0
    }

    /// Saves them now. After a failure they are still there, to be saved later.
    async fn save(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Debug, Clone, Default)]
pub struct Health {
    pub stored_bytes: u64,
    /// At most this much of the journals could be lost to a power cut now.
    pub journal_lag: Duration,
    /// Why nothing can be made safe, while that is so.
    pub trouble: Option<String>,
}
