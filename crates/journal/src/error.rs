//! Why a journal or a replay cannot be used. Each message is written to follow the file's name.

use std::io;

use tickpit_protocol::seconds;
use tickpit_text::printable;

use crate::FORMAT_VERSION;

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("cannot be read or written ({0})")]
    Io(#[from] io::Error),
    #[error(
        "is not a tickpit replay or journal; get one with `tickpit run --replay`, or from a server's \
         /api/matches"
    )]
    Foreign,
    #[error("is damaged: {0}; get another copy")]
    Damaged(String),
    #[error("unpacks to more than a replay of its size can; it was not made by tickpit")]
    Inflated,
    #[error(
        "is in format version {0}, and this tickpit reads up to {FORMAT_VERSION}; upgrade tickpit"
    )]
    NewerFormat(u64),
    /// The checksums are right, and the contents are not what this release writes.
    #[error("cannot be read by this tickpit: {0}; use the release that wrote it, or a later one")]
    Unreadable(String),
    /// Simulating it under the nearest rules does not reproduce what it records.
    #[error(
        "was played with {unsupported}, which this tickpit lacks, and differs without it by tick {tick}; use \
         the release that wrote it"
    )]
    OtherRules { unsupported: String, tick: u64 },
    /// The file is intact, but simulating it does not reproduce what it records.
    #[error("differs at step {step} (tick {tick}, {:.2} s): {what}", seconds(*tick))]
    Differs { step: u64, tick: u64, what: String },
}

impl JournalError {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(shortened(&cause.to_string()))
    }

    pub(crate) fn unreadable(cause: impl ToString) -> Self {
        Self::Unreadable(shortened(&cause.to_string()))
    }

    /// A simulation has not reproduced the recording. `unsupported` is from [`crate::Header::unsupported`].
    pub fn mismatch(unsupported: Option<String>, step: u64, tick: u64, what: &str) -> Self {
        match unsupported {
            Some(unsupported) => Self::OtherRules { unsupported, tick },
            None => Self::Differs { step, tick, what: printable(what) },
        }
    }
}

/// A parser may quote the file at any length.
fn shortened(cause: &str) -> String {
    printable(&cause.chars().take(300).collect::<String>())
}
