//! The refusals that many parts of the server give.

use tickpit_journal::JournalError;
use tickpit_protocol::{Error, ErrorCode};
pub(crate) use tickpit_store::{cannot_read, cannot_write};
use tokio::task::JoinError;

pub(crate) fn stopping() -> Error {
    ErrorCode::Unavailable
        .because("the server is stopping, and keeps every match; try again when it is back")
}

pub(crate) fn moving() -> Error {
    ErrorCode::Unavailable
        .because("the arena is moving to another node, or waits for one with room; try again")
}

pub(crate) fn fault_in_opening(_: JoinError) -> Error {
    ErrorCode::Internal.because("a fault in the server kept the arena from opening")
}

pub(crate) fn cannot_rerun(error: JournalError) -> Error {
    match error {
        JournalError::Io(cause) => {
            ErrorCode::Unavailable.because(format!("the match cannot be read ({cause}); try again"))
        }
        error => ErrorCode::NotFound
            .because(format!("this match cannot be simulated: its record {error}")),
    }
}
