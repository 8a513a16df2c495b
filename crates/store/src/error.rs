//! Why a store could not do what was asked.

use std::{fmt::Display, io, sync::Arc};

use tickpit_protocol::{Error, ErrorCode};

pub type StoreResult<T = ()> = Result<T, StoreError>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum StoreError {
    /// The journal or the replay is not in the store.
    #[error("there is no such file")]
    Missing,
    /// A file of the data folder cannot be read or written.
    #[error("{0}")]
    File(Arc<io::Error>),
    /// The database does not answer, or has refused. The same call may work later.
    #[error("{0}")]
    Database(String),
    /// A row is not as this release writes it. The same call will fail again.
    #[error("a row of the database cannot be read: {0}")]
    Unreadable(String),
    /// Other nodes may have taken this node's arenas.
    #[error("this node's lease has lapsed")]
    LeaseLapsed,
    /// Other nodes have taken this node's arenas, and it needs a new lease.
    #[error("this node has lost its lease")]
    LeaseLost,
}

impl StoreError {
    pub(crate) fn of_database(cause: &sqlx::Error) -> Self {
        match cause {
            sqlx::Error::Decode(cause) => Self::Unreadable(cause.to_string()),
            cause => Self::Database(cause.to_string()),
        }
    }
}

pub fn cannot_write(cause: impl Display) -> Error {
    ErrorCode::Unavailable.because(format!(
        "the server cannot write to its store ({cause}), and matches wait until it can; try again"
    ))
}

pub fn cannot_read(cause: StoreError) -> Error {
    tracing::debug!(%cause, "cannot read the store");
    let fix = match cause {
        StoreError::Unreadable(_) => "it needs the release that wrote that, or a later one",
        _ => "try again",
    };
    ErrorCode::Unavailable.because(format!("the server cannot read its store ({cause}); {fix}"))
}

/// Readers and writers can fail only with an `io::Error`, so a store's error travels inside one.
impl From<StoreError> for io::Error {
    fn from(error: StoreError) -> Self {
        Self::other(error)
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            _ => Self::File(Arc::new(error)),
        })
    }
}
