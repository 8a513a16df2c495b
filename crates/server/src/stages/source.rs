//! Where a stage reads its match from.

use std::{
    cell::Cell,
    io::{self, Read},
    rc::Rc,
    sync::Arc,
};

use tickpit_journal::{JournalError, Recording};
use tickpit_store::{ArenaStore, Store};

use crate::archive;

#[derive(Clone)]
pub(crate) enum Source {
    /// The journal of an open arena's match, of which `length` bytes are whole and stored.
    Journal { store: Arc<dyn ArenaStore>, length: u64 },
    /// A finished match.
    Archive(Arc<dyn Store>),
}

/// Reads no further than `length`, since a block that is half written would look torn.
struct Follower {
    journal: Box<dyn Read>,
    offset: u64,
    length: Rc<Cell<u64>>,
}

impl Read for Follower {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = (&mut self.journal).take(self.length.get() - self.offset).read(into)?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Source {
    pub(super) fn length(&self) -> u64 {
        match *self {
            Self::Journal { length, .. } => length,
            Self::Archive(_) => u64::MAX,
        }
    }

    /// The recording goes as far as `length` says, which may rise.
    pub(super) fn open(
        &self,
        session_id: &str,
        length: Rc<Cell<u64>>,
    ) -> Result<Recording<'static>, JournalError> {
        let journal: Box<dyn Read> = match self {
            Self::Archive(store) => return archive::open(&**store, session_id),
            Self::Journal { store, .. } => {
                store.read_journal(session_id).map_err(io::Error::from)?
            }
        };
        Recording::open_journal(Follower { journal, offset: 0, length })
    }
}
