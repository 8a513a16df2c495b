//! Reading a journal or a replay, an entry at a time. Memory does not grow with the match's length.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Cursor, Read, Seek, SeekFrom},
};

use serde::de::DeserializeOwned;
use serde_json::Value;
use tickpit_protocol::{MatchResult, input::lost_key};
use tickpit_text::quote;

use crate::{
    Entry, FORMAT_VERSION, Header, JournalError,
    blocks::{self, Block, Blocks},
    entry::{FirstLine, write_line},
    replay::{self, ReplayReader},
};

/// How much of a journal's end is searched for a snapshot at first. A match of eight players writes
/// about 300 KB between two.
const FIRST_TAIL_BYTES: u64 = 512 << 10;

pub struct Recording<'a> {
    pub header: Header,
    source: Source<'a>,
    is_trusted: bool,
    refuses_unknown_keys: bool,
    items_read: u64,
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
    /// Opens a replay or a journal, whichever the file is. It may come from anyone.
    pub fn open(mut file: impl Read + Seek + 'a) -> Result<Self, JournalError> {
        let mut start = Vec::new();
        (&mut file).take(replay::MAGIC.len() as u64).read_to_end(&mut start)?;
        file.rewind()?;
        let recording = if start == replay::MAGIC {
            Self::begin(Source::Replay(ReplayReader::open(file)?))
        } else {
            Self::open_journal(file)
        };
        Ok(Self { is_trusted: false, ..recording? })
    }

    /// Opens a replay that a server wrote itself, without first reading all of it for its checksum.
    pub fn open_own_replay(file: impl Read + 'a) -> Result<Self, JournalError> {
        Self::begin(Source::Replay(ReplayReader::unchecked(file, u64::MAX)?))
    }

    /// Opens a journal that this program wrote itself, or another release of it on the same store.
    pub fn open_journal(file: impl Read + 'a) -> Result<Self, JournalError> {
        let mut file = BufReader::new(Box::new(file) as Box<dyn Read + 'a>);
        let mut start = Vec::new();
        (&mut file).take(blocks::MAGIC.len() as u64).read_to_end(&mut start)?;
        if start != blocks::MAGIC {
            return Err(JournalError::Foreign);
        }
        Self::begin(Source::journal(file, blocks::MAGIC.len() as u64))
    }

    /// As [`Recording::open_journal`], but a long journal's entries begin at one of its last snapshots.
    /// What comes before that is not read, so the time to resume does not grow with the match.
    pub fn open_journal_near_end(mut file: impl Read + Seek + 'a) -> Result<Self, JournalError> {
        let header = Recording::open_journal(&mut file)?.header;
        let (length, mut tail_bytes) = (file.seek(SeekFrom::End(0))?, FIRST_TAIL_BYTES);
        while tail_bytes < length {
            let (start, mut tail) = (file.seek(SeekFrom::Start(length - tail_bytes))?, Vec::new());
            file.read_to_end(&mut tail)?;
            if let Some(at) = blocks::find_snapshot(&tail, start) {
                let tail =
                    BufReader::new(Box::new(Cursor::new(tail.split_off(at))) as Box<dyn Read>);
                return Ok(Self {
                    header,
                    source: Source::journal(tail, start + at as u64),
                    is_trusted: true,
                    refuses_unknown_keys: false,
                    items_read: 0,
                });
            }
            tail_bytes *= 4;
        }
        file.rewind()?;
        Self::open_journal(file)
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
        let header = serde_json::from_value(header).map_err(JournalError::unreadable)?;
        Ok(Self { header, source, is_trusted: true, refuses_unknown_keys: false, items_read: 0 })
    }

    /// Refuses what a later release wrote: its header now, and each of its entries as that is read.
    ///
    /// Its hashes so far may agree, and yet something that this release ignores may decide what comes
    /// next. So a server calls this before it adds to a journal, or replaces one with a replay.
    pub fn require_known(&mut self) -> Result<(), JournalError> {
        self.refuses_unknown_keys = true;
        let refusal = |part| Err(JournalError::unreadable(format!("it has {part}")));
        self.header.unknown_part().map_or(Ok(()), refusal)
    }

    /// Whether this program wrote it, so that its entries need no checking.
    pub fn is_trusted(&self) -> bool {
        self.is_trusted
    }

    pub fn is_replay(&self) -> bool {
        matches!(self.source, Source::Replay(_))
    }

    /// Returns `None` at the end. A journal's torn tail counts as its end.
    pub fn next_entry(&mut self) -> Result<Option<Entry>, JournalError> {
        match self.next_item()? {
            Some(Item::Line(line)) => self.parse_entry(&line).map(Some),
            Some(Item::Snapshot(bytes)) => Ok(Some(Entry::Snapshot(bytes))),
            None => Ok(None),
        }
    }

    /// The next entry that a simulation needs.
    pub fn next_input(&mut self) -> Result<Option<Entry>, JournalError> {
        Ok(self.next_for_replay()?.map(|(entry, _)| entry))
    }

    /// Reads on to the result, which a match that has not ended lacks.
    pub fn read_result(&mut self) -> Result<Option<MatchResult>, JournalError> {
        while let Some(item) = self.next_item()? {
            if let Item::Line(line) = item
                && line.starts_with(br#"{"end":"#)
                && let Entry::End(result) = self.parse_entry(&line)?
            {
                return Ok(Some(*result));
            }
        }
        Ok(None)
    }

    /// How far it has been read, for [`Recording::skip_to`] in another reading of the same bytes.
    pub fn position(&self) -> u64 {
        self.items_read
    }

    /// It parses nothing on the way.
    pub fn skip_to(&mut self, position: u64) -> Result<(), JournalError> {
        while self.items_read < position && self.next_item()?.is_some() {}
        Ok(())
    }

    fn next_item(&mut self) -> Result<Option<Item>, JournalError> {
        self.items_read += 1;
        self.source.next()
    }

    /// As [`Recording::next_input`], with the entry's line.
    pub(crate) fn next_for_replay(&mut self) -> Result<Option<(Entry, Vec<u8>)>, JournalError> {
        while let Some(item) = self.next_item()? {
            // Queued commands are half of a server's journal, and views are most of a replay.
            if let Item::Line(line) = item
                && !line.starts_with(br#"{"queue":"#)
                && !line.starts_with(br#"{"view":"#)
            {
                let entry = self.parse_entry(&line)?;
                if !entry.is_for_recovery() && !matches!(entry, Entry::View(_)) {
                    return Ok(Some((entry, line)));
                }
            }
        }
        Ok(None)
    }

    fn parse_entry(&self, line: &[u8]) -> Result<Entry, JournalError> {
        if self.refuses_unknown_keys { parse_fully(line) } else { parse(line) }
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

impl<'a> Source<'a> {
    fn journal(file: BufReader<Box<dyn Read + 'a>>, offset: u64) -> Self {
        let blocks = Blocks::new(file, offset);
        Self::Journal(Journal { blocks, lines: Cursor::default(), ahead: VecDeque::new() })
    }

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

/// Refuses a line with a key that its entry does not keep.
fn parse_fully(line: &[u8]) -> Result<Entry, JournalError> {
    let (entry, mut again) = (parse(line)?, Vec::with_capacity(line.len()));
    write_line(&mut again, &entry);
    // The usual line is written again byte for byte, which is much quicker to check.
    if again != line
        && let Some(key) = lost_key(&parse(line)?, &parse(&again)?)
    {
        return Err(JournalError::unreadable(format!("it has the unknown key {}", quote(&key))));
    }
    Ok(entry)
}

pub(crate) fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, JournalError> {
    let refusal =
        |cause: String| JournalError::unreadable(format!("a line cannot be read ({cause})"));
    // One check of the whole line is quicker than one of each string in it.
    let text = str::from_utf8(line).map_err(|cause| refusal(cause.to_string()))?;
    serde_json::from_str(text).map_err(|cause| refusal(cause.to_string()))
}
