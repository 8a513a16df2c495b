//! A store whose writes fail at seeded moments, and which can say what a crash would leave.

use std::{
    io::{Cursor, Read},
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use async_trait::async_trait;
use tickpit_session::Session;
use tickpit_store::{ArenaStore, Change, Journal, StoreError, StoreResult};

#[derive(Default)]
pub struct State {
    pub rng: fastrand::Rng,
    /// The chance that a write fails.
    pub fault_percent: u32,
    pub faults: u32,
    /// Whether appends wait in a buffer until they are saved, as on PostgreSQL.
    pub is_buffered: bool,
    /// Whether appends are dropped without an error, as no store may do.
    pub loses_appends: bool,
    /// How long a save takes.
    pub latency: Duration,
    pub saves: u32,
    pub changes: Vec<Change>,
    /// That of the latest match.
    pub journal: Vec<u8>,
    pub unsaved: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct FaultyStore(Arc<Mutex<State>>);

impl FaultyStore {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    /// The match as a restart would find it now.
    pub fn after_a_crash(&self) -> Session {
        let journal = self.state().journal.clone();
        let resumed = Session::recover(|| Ok(Cursor::new(&journal)), None).unwrap();
        assert!(resumed.damage.is_none());
        resumed.session
    }

    pub fn has(&self, wanted: impl Fn(&Change) -> bool) -> bool {
        self.state().changes.iter().any(wanted)
    }

    fn writable(&self) -> StoreResult<MutexGuard<'_, State>> {
        let mut state = self.state();
        if state.rng.u32(0..100) >= state.fault_percent {
            return Ok(state);
        }
        state.faults += 1;
        Err(StoreError::Database("a seeded fault".into()))
    }
}

#[async_trait]
impl ArenaStore for FaultyStore {
    async fn commit(&self, changes: &[Change]) -> StoreResult {
        self.writable()?.changes.extend_from_slice(changes);
        // A commit can also take effect and lose its answer.
        self.writable().map(drop)
    }

    async fn open_journal(&self, _: &str, length: u64) -> StoreResult<Box<dyn Journal>> {
        self.writable()?.journal.truncate(length as usize);
        Ok(Box::new(self.clone()))
    }

    async fn set_journal_aside(&self, session_id: &str, length: u64) -> StoreResult {
        self.open_journal(session_id, length).await.map(drop)
    }

    fn read_journal(&self, _: &str) -> StoreResult<Box<dyn Read + Send>> {
        Ok(Box::new(Cursor::new(self.state().journal.clone())))
    }
}

#[async_trait]
impl Journal for FaultyStore {
    fn append(&mut self, bytes: &[u8]) -> StoreResult {
        let mut state = self.writable()?;
        match (state.loses_appends, state.is_buffered) {
            (true, _) => {}
            (false, true) => state.unsaved.extend_from_slice(bytes),
            (false, false) => state.journal.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn is_buffered(&self) -> bool {
        self.state().is_buffered
    }

    async fn save(&mut self) -> StoreResult {
        let latency = self.state().latency;
        if !latency.is_zero() {
            tokio::time::sleep(latency).await;
        }
        let state = &mut *self.writable()?;
        state.saves += 1;
        state.journal.append(&mut state.unsaved);
        Ok(())
    }
}
