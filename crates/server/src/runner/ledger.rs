//! What a runner has yet to store, in the order that keeps a crash harmless: a journal's bytes
//! always come before the rows that speak of them.

use std::{collections::VecDeque, io, sync::Arc};

use tickpit_store::{Change, Journal, Store};

use crate::stages::Tape;

enum Chore {
    SetAside { session_id: Arc<str>, length: u64 },
    Open { session_id: Arc<str>, length: u64 },
    Append(Vec<u8>),
}

#[derive(Default)]
pub(super) struct Ledger {
    journal: Option<Box<dyn Journal>>,
    /// The journal, if it is kept in memory.
    pub tape: Option<Tape>,
    chores: VecDeque<Chore>,
    changes: Vec<Change>,
}

impl Ledger {
    pub fn is_clear(&self) -> bool {
        self.chores.is_empty() && self.changes.is_empty()
    }

    /// What is appended from now on goes to this journal, after its first `length` bytes.
    pub fn open_journal(&mut self, session_id: &Arc<str>, length: u64) {
        self.chores.push_back(Chore::Open { session_id: Arc::clone(session_id), length });
    }

    /// What is appended from now on goes to a new journal in memory.
    pub fn open_tape(&mut self) {
        self.journal = Some(Box::new(self.tape.insert(Tape::default()).clone()));
    }

    pub fn set_journal_aside(&mut self, session_id: &Arc<str>, length: u64) {
        self.chores.push_back(Chore::SetAside { session_id: Arc::clone(session_id), length });
    }

    /// Writes at once if it can, as it nearly always can.
    pub fn append(&mut self, bytes: &[u8]) {
        let journal = self.journal.as_mut().filter(|_| self.chores.is_empty());
        if journal.is_none_or(|journal| journal.append(bytes).is_err()) {
            self.chores.push_back(Chore::Append(bytes.to_vec()));
        }
    }

    pub fn note(&mut self, change: Change) {
        self.changes.push(change);
    }

    /// Stores everything, and gives the changes that it made. A call after a failure takes up where
    /// that left off.
    pub async fn flush(&mut self, store: &dyn Store) -> io::Result<Vec<Change>> {
        while let Some(chore) = self.chores.front() {
            match chore {
                Chore::SetAside { session_id, length } => {
                    store.set_journal_aside(session_id, *length).await?;
                }
                Chore::Open { session_id, length } => {
                    self.journal = Some(store.open_journal(session_id, *length).await?);
                }
                Chore::Append(bytes) => {
                    self.journal.as_mut().ok_or(io::ErrorKind::NotConnected)?.append(bytes)?;
                }
            }
            self.chores.pop_front();
        }
        if !self.changes.is_empty() {
            store.commit(&self.changes).await?;
        }
        Ok(std::mem::take(&mut self.changes))
    }
}
