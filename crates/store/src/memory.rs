//! A store for one arena that need not outlive the process.

use std::{
    collections::VecDeque,
    io::{self, Read},
    sync::Arc,
};

use async_trait::async_trait;
use parking_lot::Mutex;

use crate::{ArenaStore, Change, Journal, StoreError, StoreResult};

/// The match in play, and the one before it for a reader that is about to open it.
const KEPT_JOURNALS: usize = 2;

/// Keeps the latest journals in memory, and no rows at all.
#[derive(Default)]
pub struct MemoryStore {
    journals: Mutex<VecDeque<(String, MemoryJournal)>>,
}

#[derive(Clone, Default)]
struct MemoryJournal(Arc<Mutex<Vec<u8>>>);

struct Reader {
    journal: MemoryJournal,
    offset: usize,
}

impl MemoryStore {
    fn find(&self, session_id: &str) -> Option<MemoryJournal> {
        let journals = self.journals.lock();
        journals.iter().find(|(id, _)| id == session_id).map(|(_, journal)| journal.clone())
    }
}

#[async_trait]
impl ArenaStore for MemoryStore {
    async fn commit(&self, _: &[Change]) -> StoreResult {
        Ok(())
    }

    async fn open_journal(&self, session_id: &str, length: u64) -> StoreResult<Box<dyn Journal>> {
        let journal = self.find(session_id).unwrap_or_else(|| {
            let (mut journals, journal) = (self.journals.lock(), MemoryJournal::default());
            journals.push_front((session_id.into(), journal.clone()));
            journals.truncate(KEPT_JOURNALS);
            journal
        });
        journal.0.lock().truncate(length as usize);
        Ok(Box::new(journal))
    }

    async fn set_journal_aside(&self, session_id: &str, length: u64) -> StoreResult {
        self.open_journal(session_id, length).await.map(drop)
    }

    fn read_journal(&self, session_id: &str) -> StoreResult<Box<dyn Read + Send>> {
        let journal = self.find(session_id).ok_or(StoreError::Missing)?;
        Ok(Box::new(Reader { journal, offset: 0 }))
    }
}

impl Journal for MemoryJournal {
    fn append(&mut self, bytes: &[u8]) -> StoreResult {
        self.0.lock().extend_from_slice(bytes);
        Ok(())
    }
}

impl Read for Reader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.journal.0.lock().get(self.offset..).unwrap_or_default().read(into)?;
        self.offset += count;
        Ok(count)
    }
}
