//! How a run or a tournament fails.

use std::fmt::Display;

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Each message is for the user, and may have several lines.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What the user gave is wrong.
    #[error("{0}")]
    Input(String),
    /// What was asked could not be done, or did not pass.
    #[error("{0}")]
    Work(String),
}

impl Error {
    pub(crate) fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    pub(crate) fn work(message: impl Display) -> Self {
        Self::Work(message.to_string())
    }
}
