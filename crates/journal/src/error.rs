//! Why a journal or a replay cannot be used. Each message is written to follow the file's name.

use std::io;

use tickpit_protocol::seconds;
use tickpit_sim::RULES_VERSION;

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
    #[error(
        "was played under rules version {0}, and this tickpit has version {RULES_VERSION}; it can be \
         simulated only by a release with the same rules"
    )]
    OtherRules(u32),
    /// The file is intact, but simulating it does not reproduce what it records.
    #[error("differs at step {step} (tick {tick}, {:.2} s): {what}", seconds(*tick))]
    Differs { step: u64, tick: u64, what: String },
}

impl JournalError {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        // A parser may quote the file at any length.
        let cause: String = cause.to_string().chars().take(300).collect();
        Self::Damaged(tickpit_text::printable(&cause))
    }
}
