//! A journal's bytes: a magic word, and then blocks.
//!
//! A block is its length, a check of that length, its payload, and a checksum of the payload. Both
//! checks are keyed by the block's place in the file, so blocks cannot be moved or dropped unseen.
//! One block holds all the entries of one change, and is taken whole or not at all.
//!
//! The length has a check of its own because a wrong length would look like a torn tail (a write
//! that a crash cut short), and cutting there would silently rewind the match.

use std::io::{self, Read};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    Entry, Header, JournalError,
    entry::{FirstLine, write_line},
};

pub(crate) const MAGIC: &[u8; 8] = b"TICKPITJ";

const HEAD_BYTES: usize = 8;
const CHECKSUM_BYTES: usize = 8;

/// Set in the length of a block that is a snapshot, and not lines of JSON.
const IS_SNAPSHOT: u32 = 1 << 31;

/// A crash tears only the last write or few. Unreadable bytes past this many are damage.
const MAX_TORN_BYTES: u64 = 64 << 20;

/// The buffer shrinks back to this size after a header or a snapshot has grown it.
const KEPT_BUFFER_BYTES: usize = 8 << 10;

fn head(length: u32, offset: u64) -> [u8; HEAD_BYTES] {
    let check = xxh3_64_with_seed(&length.to_le_bytes(), !offset) as u32;
    (u64::from(check) << 32 | u64::from(length)).to_le_bytes()
}

/// The length that these bytes give, if they begin a block at this offset.
fn length_in(bytes: &[u8], offset: u64) -> Option<u32> {
    let length = u32::from_le_bytes(*bytes.first_chunk()?);
    bytes.starts_with(&head(length, offset)).then_some(length)
}

fn checksum(payload: &[u8], offset: u64) -> [u8; CHECKSUM_BYTES] {
    xxh3_64_with_seed(payload, offset).to_le_bytes()
}

/// Whether these bytes are the payload and the checksum of a block at this offset.
fn is_body(bytes: &[u8], offset: u64) -> bool {
    bytes.split_last_chunk().is_some_and(|(payload, sum)| *sum == checksum(payload, offset))
}

/// Where the first whole snapshot begins in these bytes, which begin at `offset` in their journal.
pub(crate) fn find_snapshot(bytes: &[u8], offset: u64) -> Option<usize> {
    let is_snapshot_at = |at: usize| {
        let place = offset + at as u64;
        let body = |length| {
            bytes[at + HEAD_BYTES..].get(..(length & !IS_SNAPSHOT) as usize + CHECKSUM_BYTES)
        };
        length_in(&bytes[at..], place).and_then(body).is_some_and(|body| is_body(body, place))
    };
    // The flag is the top bit of a length, and JSON has few bytes with that bit.
    let has_flag = |bytes: &[u8]| bytes[3] >= (IS_SNAPSHOT >> 24) as u8;
    let flagged = bytes.windows(HEAD_BYTES).enumerate().filter(|(_, head)| has_flag(head));
    flagged.map(|(at, _)| at).find(|&at| is_snapshot_at(at))
}

/// Turns entries into the bytes to append to a journal.
#[derive(Clone)]
pub struct Recorder {
    bytes: Vec<u8>,
    /// Where in `bytes` the open block begins.
    open: Option<usize>,
    /// The length of the journal before `bytes`.
    offset: u64,
}

impl Recorder {
    pub fn begin(header: &Header) -> Self {
        let mut recorder = Self { bytes: MAGIC.to_vec(), open: None, offset: 0 };
        write_line(recorder.payload(), &FirstLine { header });
        recorder
    }

    /// Continues a journal of this length.
    pub fn after(journal_bytes: u64) -> Self {
        Self { bytes: Vec::new(), open: None, offset: journal_bytes }
    }

    pub fn record(&mut self, entry: &Entry) {
        let Entry::Snapshot(snapshot) = entry else { return write_line(self.payload(), entry) };
        if snapshot.len() < IS_SNAPSHOT as usize {
            self.seal(0);
            self.payload().extend_from_slice(snapshot);
            self.seal(IS_SNAPSHOT);
        }
    }

    /// The length of the journal, including the bytes that have not been taken yet.
    pub fn journal_bytes(&self) -> u64 {
        self.offset + self.bytes.len() as u64
    }

    /// Hands over what has been recorded since the last call, if anything has.
    pub fn take(&mut self, append: impl FnOnce(&[u8])) {
        if self.bytes.is_empty() {
            return;
        }
        self.seal(0);
        append(&self.bytes);
        self.offset = self.journal_bytes();
        self.bytes.clear();
        self.bytes.shrink_to(KEPT_BUFFER_BYTES);
    }

    fn payload(&mut self) -> &mut Vec<u8> {
        if self.open.is_none() {
            self.open = Some(self.bytes.len());
            self.bytes.extend([0; HEAD_BYTES]);
        }
        &mut self.bytes
    }

    fn seal(&mut self, kind: u32) {
        let Some(start) = self.open.take() else { return };
        let offset = self.offset + start as u64;
        let (blank, payload) = self.bytes[start..].split_at_mut(HEAD_BYTES);
        blank.copy_from_slice(&head(payload.len() as u32 | kind, offset));
        let sum = checksum(payload, offset);
        self.bytes.extend(sum);
    }
}

pub(crate) enum Block {
    Lines(Vec<u8>),
    Snapshot(Vec<u8>),
}

/// Reads blocks, one after another.
pub(crate) struct Blocks<R> {
    source: R,
    /// Where the last valid block ends.
    pub offset: u64,
}

impl<R: Read> Blocks<R> {
    /// `source` begins with the block at this offset.
    pub fn new(source: R, offset: u64) -> Self {
        Self { source, offset }
    }

    /// Returns `None` at the end, and at a torn tail.
    pub fn next(&mut self) -> Result<Option<Block>, JournalError> {
        let mut bytes = Vec::with_capacity(HEAD_BYTES);
        self.read(HEAD_BYTES as u64, &mut bytes)?;
        let Some(length) = length_in(&bytes, self.offset) else {
            self.read(MAX_TORN_BYTES, &mut bytes)?;
            let was_last_block = is_body(bytes.get(HEAD_BYTES..).unwrap_or_default(), self.offset);
            let is_block_at =
                |at: usize| length_in(&bytes[at..], self.offset + at as u64).is_some();
            let is_too_long = bytes.len() as u64 > MAX_TORN_BYTES;
            return self
                .stop(!(was_last_block || is_too_long || (1..bytes.len()).any(is_block_at)));
        };
        let body_bytes = (length & !IS_SNAPSHOT) as usize + CHECKSUM_BYTES;
        bytes.clear();
        self.read(body_bytes as u64, &mut bytes)?;
        if bytes.len() < body_bytes {
            return self.stop(true);
        }
        if !is_body(&bytes, self.offset) {
            // After a power cut, a file can be longer than what reached the disk, and end in
            // zeroes.
            let mut rest = bytes.split_off(body_bytes - CHECKSUM_BYTES);
            self.read(MAX_TORN_BYTES, &mut rest)?;
            return self.stop(rest.iter().all(|&byte| byte == 0));
        }
        self.offset += (HEAD_BYTES + body_bytes) as u64;
        bytes.truncate(body_bytes - CHECKSUM_BYTES);
        Ok(Some(if length & IS_SNAPSHOT == 0 {
            Block::Lines(bytes)
        } else {
            Block::Snapshot(bytes)
        }))
    }

    /// The buffer grows only as bytes are read, so a forged length cannot reserve memory.
    fn read(&mut self, count: u64, into: &mut Vec<u8>) -> io::Result<usize> {
        (&mut self.source).take(count).read_to_end(into)
    }

    fn stop(&self, is_torn_tail: bool) -> Result<Option<Block>, JournalError> {
        if is_torn_tail {
            return Ok(None);
        }
        Err(JournalError::damaged(format!("the block at byte {} fails its checksum", self.offset)))
    }
}
