//! What a runner has yet to store, in the order that keeps a crash harmless: a journal's bytes
//! always come before the rows that speak of them.

use std::{collections::VecDeque, io, sync::Arc};

use tickpit_protocol::TICKS_PER_SECOND;
use tickpit_store::{Change, Journal, Store};

use crate::stages::Tape;

/// How far a match may be shown ahead of what would outlive this process.
const MAX_LEAD_TICKS: u64 = TICKS_PER_SECOND / 2;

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
    appended_bytes: u64,
    /// How many bytes had been appended by each of the ticks that are not yet saved.
    unsaved_ticks: VecDeque<(u64, u64)>,
    saved_tick: u64,
    must_save: bool,
}

impl Ledger {
    pub fn is_clear(&self) -> bool {
        self.chores.is_empty() && self.changes.is_empty() && !self.must_save
    }

    /// Notes that all of a tick has been appended. The ledger is then not clear while too much of the
    /// journal is unsaved: any of it, unless the match may lead.
    pub fn reach(&mut self, tick: u64, may_lead: bool) {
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
        self.appended_bytes += bytes.len() as u64;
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
                    save(&mut self.journal).await?;
                    self.journal = Some(store.open_journal(session_id, *length).await?);
                }
                Chore::Append(bytes) => {
                    self.journal.as_mut().ok_or(io::ErrorKind::NotConnected)?.append(bytes)?;
                }
            }
            self.chores.pop_front();
        }
        save(&mut self.journal).await?;
        self.must_save = false;
        if !self.changes.is_empty() {
            store.commit(&self.changes).await?;
        }
        Ok(std::mem::take(&mut self.changes))
    }
}

async fn save(journal: &mut Option<Box<dyn Journal>>) -> io::Result<()> {
    match journal {
        Some(journal) if journal.unsaved_bytes() > 0 => journal.save().await,
        _ => Ok(()),
    }
}
