//! What can play a seat.

use std::fmt;

use tickpit_protocol::BotKind;
use tickpit_text::quote;

#[derive(Debug, Clone)]
pub enum Player {
    Bot(BotKind),
    /// A shell command.
    Program(String),
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bot(kind) => kind.fmt(f),
            Self::Program(command) => f.write_str(&quote(command)),
        }
    }
}
