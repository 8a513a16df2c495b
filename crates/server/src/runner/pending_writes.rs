//! What a runner has yet to store, in the order that keeps a crash harmless: a journal's bytes are
//! always on the disk before the database rows that refer to them.

use std::{collections::VecDeque, sync::Arc};

use tickpit_store::{ArenaStore, Change, Journal, StoreError, StoreResult};

enum JournalOp {
    SetAside { session_id: Arc<str>, length: u64 },
    Open { session_id: Arc<str>, length: u64 },
    Append(Vec<u8>),
}

#[derive(Default)]
pub(super) struct PendingWrites {
    journal: Option<Box<dyn Journal>>,
    journal_ops: VecDeque<JournalOp>,
    changes: Vec<Change>,
    must_save: bool,
    /// Set for the host's changes while the disk is full, until they are stored.
    pub may_use_spare_space: bool,
}

impl PendingWrites {
    pub fn is_empty(&self) -> bool {
        self.journal_ops.is_empty() && self.changes.is_empty() && !self.must_save
    }

    /// Whether every append has to wait for a commit.
    pub fn is_buffered(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| journal.is_buffered())
    }

    /// Makes all that has been appended count as pending until it would outlast a power cut.
    pub fn require_save(&mut self) {
        self.must_save = true;
    }

    /// What is appended from now on goes to this journal, after its first `length` bytes.
    pub fn open_journal(&mut self, session_id: &Arc<str>, length: u64) {
        self.journal_ops.push_back(JournalOp::Open { session_id: Arc::clone(session_id), length });
    }

    pub fn set_journal_aside(&mut self, session_id: &Arc<str>, length: u64) {
        let session_id = Arc::clone(session_id);
        self.journal_ops.push_back(JournalOp::SetAside { session_id, length });
    }

    /// Writes at once if it can, which is nearly always.
    pub fn append(&mut self, bytes: &[u8]) {
        self.must_save |= self.is_buffered();
        let journal = self.journal.as_mut().filter(|_| self.journal_ops.is_empty());
        if journal.is_none_or(|journal| journal.append(bytes).is_err()) {
            self.journal_ops.push_back(JournalOp::Append(bytes.to_vec()));
        }
    }

    pub fn add_change(&mut self, change: Change) {
        self.changes.push(change);
    }

    /// Stores everything, and returns the changes that it committed. After a failure, the next call
    /// goes on from the write that failed.
    pub async fn flush(&mut self, store: &dyn ArenaStore) -> StoreResult<Vec<Change>> {
        while let Some(op) = self.journal_ops.front() {
            match op {
                JournalOp::SetAside { session_id, length } => {
                    store.set_journal_aside(session_id, *length).await?;
                }
                JournalOp::Open { session_id, length } => {
                    save(&mut self.journal).await?;
                    self.journal = Some(store.open_journal(session_id, *length).await?);
                }
                JournalOp::Append(bytes) => {
                    let journal = self.journal.as_mut().ok_or(StoreError::Missing)?;
                    journal.use_spare_space(self.may_use_spare_space);
                    let outcome = journal.append(bytes);
                    journal.use_spare_space(false);
                    outcome?;
                }
            }
            self.journal_ops.pop_front();
        }
        save(&mut self.journal).await?;
        self.must_save = false;
        if !self.changes.is_empty() {
            store.commit(&self.changes).await?;
        }
        self.may_use_spare_space = false;
        Ok(std::mem::take(&mut self.changes))
    }
}

async fn save(journal: &mut Option<Box<dyn Journal>>) -> StoreResult {
    match journal {
        Some(journal) => journal.save().await,
        None => Ok(()),
    }
}
