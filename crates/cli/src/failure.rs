//! How a command fails, and the exit code that says so.

use std::{fmt::Display, io};

use tickpit_client::ClientError;
use tickpit_text::printable;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// What the user gave is wrong. Exit 2.
    Input(String),
    /// What was asked could not be done, or did not pass. Exit 1.
    Work(String),
    /// The reader of the output has had enough, as `head` does. Exit 0.
    OutputClosed,
}

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    pub fn work(message: impl Display) -> Self {
        Self::Work(message.to_string())
    }

    /// Prints it, and returns the exit code.
    pub fn report(self) -> u8 {
        let (message, code) = match self {
            Self::Input(message) => (message, 2),
            Self::Work(message) => (message, 1),
            Self::OutputClosed => return 0,
        };
        message.lines().for_each(|line| eprintln!("error: {}", printable(line)));
        code
    }
}

impl From<tickpit_contest::Error> for Failure {
    fn from(error: tickpit_contest::Error) -> Self {
        match error {
            tickpit_contest::Error::Input(message) => Self::Input(message),
            tickpit_contest::Error::Work(message) => Self::Work(message),
        }
    }
}

impl From<ClientError> for Failure {
    fn from(error: ClientError) -> Self {
        match error {
            ClientError::BadUrl(_) | ClientError::BadToken | ClientError::Refused(_) => {
                Self::input(error)
            }
            _ => Self::work(error),
        }
    }
}

/// For errors in writing the output. Any other I/O names its own file.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::OutputClosed,
            _ => Self::work(format!("cannot write the output: {error}")),
        }
    }
}

/// A flag's value that the code behind a route has refused.
pub fn bad_flag(error: tickpit_protocol::Error) -> Failure {
    Failure::input(error.message)
}
