//! The replay file: lines of JSON under zstd, so that `zstd -dc` shows them.
//!
//! The data is between two skippable zstd frames. The first names the format, and the last ends in
//! a checksum of every byte before it.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

use serde::Serialize;
use xxhash_rust::xxh3::Xxh3;

use crate::{
    Entry, JournalError, Playback, Recording,
    entry::{FirstLine, write_line},
    view_track::ViewTrack,
};

pub(crate) const MAGIC: &[u8; 16] = b"\x50\x2a\x4d\x18\x08\0\0\0TICKPITR";
const LAST_FRAME_MAGIC: [u8; 4] = *b"\x5f\x2a\x4d\x18";
const CHECKSUM_BYTES: u64 = 8;

/// On a view track, level 3 takes longer and gives no smaller a file.
const COMPRESSION_LEVEL: i32 = 1;
const MAX_WINDOW_LOG: u32 = 23;

/// A replay may unpack to at most `FREE_BYTES` plus `MAX_RATIO` times its own size. A replay that
/// would compress better is padded, so only a forged file is ever refused.
const FREE_BYTES: u64 = 16 << 20;
const MAX_RATIO: u64 = 100;

/// Twice the whole state of an arena that is at every limit.
const MAX_LINE_BYTES: u64 = 16 << 20;

/// Simulates a finished journal and writes its replay.
pub fn write_replay(mut journal: Recording<'_>, out: impl Write) -> Result<(), JournalError> {
    let mut playback = Playback::new(&journal)?;
    let mut writer = ReplayWriter::new(out)?;
    let mut track = ViewTrack::default();
    writer.add(&FirstLine { header: &journal.header })?;
    while let Some((entry, line)) = journal.next_for_replay()? {
        writer.copy(&line)?;
        if playback.apply(&entry)?
            && let Some(view) = track.follow(playback.world())
        {
            writer.copy(view)?;
        }
        if matches!(entry, Entry::End(_)) {
            return Ok(writer.finish()?);
        }
    }
    Err(JournalError::damaged("it ends before its match does"))
}

/// Counts and hashes what passes through it.
struct HashingWriter<W> {
    out: W,
    hash: Xxh3,
    bytes: u64,
}

impl<W> HashingWriter<W> {
    fn new(out: W) -> Self {
        Self { out, hash: Xxh3::new(), bytes: 0 }
    }
}

impl<W: Write> Write for HashingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.out.write(bytes)?;
        self.hash.update(&bytes[..count]);
        self.bytes += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

pub(crate) struct ReplayWriter<W: Write> {
    encoder: zstd::Encoder<'static, HashingWriter<W>>,
    line: Vec<u8>,
    unpacked_bytes: u64,
}

impl<W: Write> ReplayWriter<W> {
    pub fn new(out: W) -> io::Result<Self> {
        let mut out = HashingWriter::new(out);
        out.write_all(MAGIC)?;
        let encoder = zstd::Encoder::new(out, COMPRESSION_LEVEL)?;
        Ok(Self { encoder, line: Vec::new(), unpacked_bytes: 0 })
    }

    pub fn add(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.line.clear();
        write_line(&mut self.line, value);
        self.unpacked_bytes += self.line.len() as u64;
        self.encoder.write_all(&self.line)
    }

    /// Adds a line as it is, with its end.
    pub fn copy(&mut self, line: &[u8]) -> io::Result<()> {
        self.unpacked_bytes += line.len() as u64;
        self.encoder.write_all(line)
    }

    pub fn finish(self) -> io::Result<()> {
        let mut out = self.encoder.finish()?;
        let least_bytes = self.unpacked_bytes.saturating_sub(FREE_BYTES).div_ceil(MAX_RATIO);
        let padding = least_bytes.saturating_sub(out.bytes);
        out.write_all(&LAST_FRAME_MAGIC)?;
        out.write_all(&((padding + CHECKSUM_BYTES) as u32).to_le_bytes())?;
        io::copy(&mut io::repeat(0).take(padding), &mut out)?;
        out.write_all(&out.hash.digest().to_le_bytes())?;
        out.flush()
    }
}

pub(crate) struct ReplayReader<'a> {
    lines: BufReader<Box<dyn Read + 'a>>,
    bytes_left: u64,
}

impl<'a> ReplayReader<'a> {
    /// Checks the whole file before any of it is unpacked.
    pub fn open(mut file: impl Read + Seek + 'a) -> Result<Self, JournalError> {
        let size = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        let (mut hashing, mut checksum) =
            (HashingWriter::new(io::sink()), [0; CHECKSUM_BYTES as usize]);
        io::copy(&mut (&mut file).take(size.saturating_sub(CHECKSUM_BYTES)), &mut hashing)?;
        file.read_exact(&mut checksum)?;
        if u64::from_le_bytes(checksum) != hashing.hash.digest() {
            return Err(JournalError::damaged(
                "its checksum is wrong, as if it was cut or changed",
            ));
        }
        file.rewind()?;
        Self::unchecked(file, FREE_BYTES + size.saturating_mul(MAX_RATIO))
    }

    pub fn unchecked(file: impl Read + 'a, most_bytes: u64) -> Result<Self, JournalError> {
        let mut decoder = zstd::Decoder::new(file)?;
        decoder.window_log_max(MAX_WINDOW_LOG)?;
        Ok(Self { lines: BufReader::new(Box::new(decoder)), bytes_left: most_bytes })
    }

    pub fn next_line(&mut self) -> Result<Option<Vec<u8>>, JournalError> {
        let (mut line, most) = (Vec::new(), self.bytes_left.min(MAX_LINE_BYTES));
        let count = (&mut self.lines).take(most + 1).read_until(b'\n', &mut line);
        let count = count.map_err(JournalError::damaged)? as u64;
        if count > most {
            return Err(JournalError::Inflated);
        }
        self.bytes_left -= count;
        Ok((count > 0).then_some(line))
    }
}
