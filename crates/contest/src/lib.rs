//! Matches with no server, between house bots and programs: a [`run`] of one arena, and a
//! round-robin [`tournament`].
//!
//! This crate starts the programs and writes the replays and reports. It prints nothing.

mod error;
mod files;
mod play;
mod player;
mod program;
pub mod run;
pub mod tournament;

pub use error::{Error, Result};
pub use files::{check_writable, read_recording};
pub use player::Player;
