//! What a runner has yet to store, in the order that keeps a crash harmless: a journal's bytes are
//! always written before the database rows that refer to them.

use std::{collections::VecDeque, sync::Arc};

use tickpit_session::MAX_LEAD_TICKS;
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
    appended_bytes: u64,
    /// Each tick that is not yet saved, with the value of `appended_bytes` at its end.
    unsaved_ticks: VecDeque<(u64, u64)>,
    saved_tick: u64,
    must_save: bool,
}

impl PendingWrites {
    pub fn is_empty(&self) -> bool {
        self.journal_ops.is_empty() && self.changes.is_empty() && !self.must_save
    }

    /// Notes that all of a tick has been appended. Bytes that the journal has buffered then count as
    /// pending, unless the match `may_lead` and they are at most `MAX_LEAD_TICKS` old.
    pub fn end_tick(&mut self, tick: u64, may_lead: bool) {
        let unsaved = self.journal.as_ref().map_or(0, |journal| journal.unsaved_bytes());
        if unsaved == 0 {
            self.unsaved_ticks.clear();
            self.saved_tick = tick;
            return;
        }
        if self.unsaved_ticks.back().is_none_or(|&(latest, _)| latest != tick) {
            self.unsaved_ticks.push_back((tick, self.appended_bytes));
        }
        let saved = self.appended_bytes - unsaved;
        while let Some((tick, _)) = self.unsaved_ticks.pop_front_if(|(_, bytes)| *bytes <= saved) {
            self.saved_tick = tick;
        }
        self.must_save |= !may_lead || tick > self.saved_tick + MAX_LEAD_TICKS;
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
        self.appended_bytes += bytes.len() as u64;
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
                    self.journal.as_mut().ok_or(StoreError::Missing)?.append(bytes)?;
                }
            }
            self.journal_ops.pop_front();
        }
        save(&mut self.journal).await?;
        self.must_save = false;
        if !self.changes.is_empty() {
            store.commit(&self.changes).await?;
        }
        Ok(std::mem::take(&mut self.changes))
    }
}

async fn save(journal: &mut Option<Box<dyn Journal>>) -> StoreResult {
    match journal {
        Some(journal) if journal.unsaved_bytes() > 0 => journal.save().await,
        _ => Ok(()),
    }
}
