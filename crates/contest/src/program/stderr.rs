//! What programs write on stderr: keeping it or passing it on, up to a limit.

use std::{
    io::{self, Read, Write},
    sync::Arc,
};

use parking_lot::Mutex;
use tickpit_text::printable;

/// This much of the start is kept, and as much of the end, where a crash is reported.
const KEPT_BYTES: usize = 32 * 1024;

/// Of a sandboxed program's stderr in one match, this much is passed on.
const PASSED_ON_BYTES: usize = 1 << 20;

const MAX_QUOTED_CHARACTERS: usize = 200;

/// Clones share their contents.
#[derive(Clone, Default)]
pub struct StderrLog {
    kept: Arc<Mutex<KeptOutput>>,
    /// Whether it is also written to our own stderr.
    is_passed_on: bool,
}

#[derive(Default)]
struct KeptOutput {
    bytes: Vec<u8>,
    dropped: usize,
}

impl StderrLog {
    pub(super) fn passing_on() -> Self {
        Self { is_passed_on: true, ..Self::default() }
    }

    /// Returns when the pipe closes.
    pub(super) fn follow(&self, mut pipe: impl Read) {
        let (mut chunk, mut room) =
            ([0; 8192], if self.is_passed_on { PASSED_ON_BYTES } else { 0 });
        while let Ok(count @ 1..) = pipe.read(&mut chunk) {
            if room > 0 {
                _ = io::stderr().write_all(&chunk[..count]);
                room = room.saturating_sub(count);
                if room == 0 {
                    _ = writeln!(io::stderr(), "\n[the rest of this program's stderr is left out]");
                }
            }
            self.keep(&chunk[..count]);
        }
    }

    /// Takes a line from elsewhere as if the program had written it to stderr.
    pub(super) fn add(log: Option<&Self>, line: &[u8]) {
        let line = format!("{}\n", printable(&String::from_utf8_lossy(line)));
        match log.filter(|log| !log.is_passed_on) {
            Some(log) => log.keep(line.as_bytes()),
            None => _ = io::stderr().write_all(line.as_bytes()),
        }
    }

    fn keep(&self, text: &[u8]) {
        let KeptOutput { bytes, dropped } = &mut *self.kept.lock();
        bytes.extend_from_slice(text);
        if bytes.len() > 2 * KEPT_BYTES {
            *dropped += bytes.drain(KEPT_BYTES..bytes.len() - KEPT_BYTES).len();
        }
    }

    /// The line near the end that most looks like the cause of a crash.
    pub(super) fn last_error(&self) -> Option<String> {
        let text = String::from_utf8_lossy(&self.kept.lock().bytes).into_owned();
        let is_telling =
            |line: &&str| !line.is_empty() && !line.starts_with("Picked up JAVA_TOOL_OPTIONS");
        let mut last = text.lines().rev().map(str::trim).filter(is_telling).take(30);
        let is_error = |line: &&str| {
            let line = line.to_lowercase();
            ["error", "exception", "panicked", "denied"].iter().any(|word| line.contains(word))
                && !line.starts_with("at ")
        };
        let line = last.clone().find(is_error).or(last.next())?;
        Some(printable(&String::from_iter(line.chars().take(MAX_QUOTED_CHARACTERS))))
    }

    /// Call it once the programs have been dropped.
    pub fn take(self) -> Vec<u8> {
        let KeptOutput { mut bytes, dropped } = std::mem::take(&mut *self.kept.lock());
        if dropped > 0 {
            bytes.splice(
                KEPT_BYTES..KEPT_BYTES,
                format!("\n[{dropped} bytes left out]\n").into_bytes(),
            );
        }
        bytes
    }
}
