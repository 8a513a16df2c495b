//! Where a stage reads its match from.

use std::{
    cell::Cell,
    io::{self, Read},
    rc::Rc,
    sync::{Arc, PoisonError, RwLock},
};

use tickpit_journal::{JournalError, Recording};
use tickpit_store::{Journal, Store};

use crate::archive;

#[derive(Clone)]
pub(crate) enum Source {
    /// The journal of an open arena's match, of which this many bytes are whole and stored.
    Journal(u64),
    /// As that, for a match that is not stored.
    Tape(Tape, u64),
    Archive,
}

/// A journal in memory.
#[derive(Clone, Default)]
pub(crate) struct Tape(Arc<RwLock<Vec<u8>>>);

impl Journal for Tape {
    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write().unwrap_or_else(PoisonError::into_inner).extend_from_slice(bytes);
        Ok(())
    }
}

struct TapeReader(Tape, usize);

impl Read for TapeReader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let Self(tape, place) = self;
        let count =
            (&tape.0.read().unwrap_or_else(PoisonError::into_inner)[*place..]).read(into)?;
        *place += count;
        Ok(count)
    }
}

/// Reads no further than it is told is there, since a block that is half written would look torn.
struct Follower {
    journal: Box<dyn Read>,
    place: u64,
    length: Rc<Cell<u64>>,
}

impl Read for Follower {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = (&mut self.journal).take(self.length.get() - self.place).read(into)?;
        self.place += count as u64;
        Ok(count)
    }
}

impl Source {
    pub(super) fn length(&self) -> u64 {
        match *self {
            Self::Journal(length) | Self::Tape(_, length) => length,
            Self::Archive => u64::MAX,
        }
    }

    /// The recording goes as far as `length` says, which may rise.
    pub(super) fn open(
        self,
        store: &dyn Store,
        session_id: &str,
        length: Rc<Cell<u64>>,
    ) -> Result<Recording<'static>, JournalError> {
        let journal: Box<dyn Read> = match self {
            Self::Archive => return archive::open(store, session_id),
            Self::Journal(_) => store.read_journal(session_id)?,
            Self::Tape(tape, _) => Box::new(TapeReader(tape, 0)),
        };
        Recording::open_journal(Follower { journal, place: 0, length })
    }
}
