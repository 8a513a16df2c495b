//! Reading a journal or a replay, an entry at a time. Memory does not grow with the match's length.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Cursor, Read, Seek},
};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{
    Entry, FORMAT_VERSION, Header, JournalError,
    blocks::{self, Block, Blocks},
    entry::FirstLine,
    replay::{self, ReplayReader},
};

pub struct Recording<'a> {
    pub header: Header,
    source: Source<'a>,
}

enum Source<'a> {
    Journal(Journal<'a>),
    Replay(ReplayReader<'a>),
}

enum Item {
    Line(Vec<u8>),
    Snapshot(Vec<u8>),
}

struct Journal<'a> {
    blocks: Blocks<BufReader<Box<dyn Read + 'a>>>,
    lines: Cursor<Vec<u8>>,
    /// Blocks that have been read ahead, and then what stopped the reading.
    ahead: VecDeque<Result<Option<Block>, JournalError>>,
}

impl<'a> Recording<'a> {
    /// Opens a replay or a journal, whichever the file is.
    pub fn open(mut file: impl Read + Seek + 'a) -> Result<Self, JournalError> {
        let mut start = Vec::new();
        (&mut file).take(replay::MAGIC.len() as u64).read_to_end(&mut start)?;
        file.rewind()?;
        if start == replay::MAGIC {
            return Self::begin(Source::Replay(ReplayReader::open(file)?));
        }
        Self::open_journal(file)
    }

    /// Opens a replay that a server wrote itself, without first reading all of it for its checksum.
    pub fn open_own_replay(file: impl Read + 'a) -> Result<Self, JournalError> {
        Self::begin(Source::Replay(ReplayReader::unchecked(file, u64::MAX)?))
    }

    pub fn open_journal(file: impl Read + 'a) -> Result<Self, JournalError> {
        let mut file = BufReader::new(Box::new(file) as Box<dyn Read + 'a>);
        let mut start = Vec::new();
        (&mut file).take(blocks::MAGIC.len() as u64).read_to_end(&mut start)?;
        if start != blocks::MAGIC {
            return Err(JournalError::Foreign);
        }
        let blocks = Blocks::new(file);
        Self::begin(Source::Journal(Journal {
            blocks,
            lines: Cursor::default(),
            ahead: VecDeque::new(),
        }))
    }

    fn begin(mut source: Source<'a>) -> Result<Self, JournalError> {
        let Some(Item::Line(line)) = source.next()? else {
            return Err(JournalError::damaged("it ends before its header does"));
        };
        // A later format may have another header, so the version is read by itself.
        let FirstLine::<Value> { header } = parse(&line)?;
        if let Some(newer) = header["formatVersion"].as_u64().filter(|&v| v > FORMAT_VERSION.into())
        {
            return Err(JournalError::NewerFormat(newer));
        }
        Ok(Self { header: serde_json::from_value(header).map_err(JournalError::damaged)?, source })
    }

    pub fn is_replay(&self) -> bool {
        matches!(self.source, Source::Replay(_))
    }

    /// Returns `None` at the end. A journal's torn tail counts as its end.
    pub fn next_entry(&mut self) -> Result<Option<Entry>, JournalError> {
        match self.source.next()? {
            Some(Item::Line(line)) => parse(&line).map(Some),
            Some(Item::Snapshot(bytes)) => Ok(Some(Entry::Snapshot(bytes))),
            None => Ok(None),
        }
    }

    /// Moves to just after a journal's last snapshot, and returns that snapshot. If there is no
    /// snapshot, the position does not change.
    pub fn skip_to_last_snapshot(&mut self) -> Option<Vec<u8>> {
        let Source::Journal(journal) = &mut self.source else { return None };
        let mut last = None;
        loop {
            match journal.blocks.next() {
                Ok(Some(Block::Snapshot(bytes))) => {
                    last = Some(bytes);
                    journal.lines = Cursor::default();
                    journal.ahead.clear();
                }
                lines @ Ok(Some(Block::Lines(_))) => journal.ahead.push_back(lines),
                stop => {
                    journal.ahead.push_back(stop);
                    return last;
                }
            }
        }
    }

    /// Once a journal has been read to its end or to its damage, the length of its valid part.
    pub fn valid_bytes(&self) -> u64 {
        match &self.source {
            Source::Journal(journal) => journal.blocks.offset,
            Source::Replay(_) => 0,
        }
    }
}

impl Source<'_> {
    fn next(&mut self) -> Result<Option<Item>, JournalError> {
        let journal = match self {
            Self::Replay(reader) => return Ok(reader.next_line()?.map(Item::Line)),
            Self::Journal(journal) => journal,
        };
        loop {
            let mut line = Vec::new();
            if journal.lines.read_until(b'\n', &mut line)? > 0 {
                return Ok(Some(Item::Line(line)));
            }
            match journal.ahead.pop_front().unwrap_or_else(|| journal.blocks.next())? {
                Some(Block::Lines(lines)) => journal.lines = Cursor::new(lines),
                Some(Block::Snapshot(bytes)) => return Ok(Some(Item::Snapshot(bytes))),
                None => return Ok(None),
            }
        }
    }
}

fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, JournalError> {
    serde_json::from_slice(line)
        .map_err(|cause| JournalError::damaged(format!("a line cannot be read ({cause})")))
}
