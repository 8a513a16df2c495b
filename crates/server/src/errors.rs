//! The refusals that many parts of the server give.

use std::fmt::Display;

use tickpit_protocol::{Error, ErrorCode};
use tickpit_store::StoreError;

pub(crate) fn stopping() -> Error {
    ErrorCode::Unavailable
        .because("the server is stopping, and keeps every match; try again when it is back")
}

pub(crate) fn cannot_write(cause: impl Display) -> Error {
    ErrorCode::Unavailable.because(format!(
        "the server cannot write to its store ({cause}), and matches wait until it can; try again"
    ))
}

pub(crate) fn cannot_read(cause: StoreError) -> Error {
    tracing::debug!(%cause, "cannot read the store");
    let fix = match cause {
        StoreError::Unreadable(_) => "it needs the release that wrote that, or a later one",
        _ => "try again",
    };
    ErrorCode::Unavailable.because(format!("the server cannot read its store ({cause}); {fix}"))
}

pub(crate) fn moving() -> Error {
    ErrorCode::Unavailable
        .because("the arena is moving to another node, or waits for one with room; try again")
}
