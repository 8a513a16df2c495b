//! Matches with no server, between house bots and programs: a [`run`] of one arena or of a suite, a
//! [`tournament`], a test to [`compare`] two players, and a [`survey`] of an arena's seeds.
//!
//! This crate starts the programs and writes the replays and reports. It prints nothing.

pub mod compare;
mod error;
mod files;
mod fingerprint;
mod head_to_head;
mod play;
mod player;
mod program;
pub mod run;
pub mod sheet;
pub mod survey;
pub mod tournament;

pub use error::{Error, Result};
pub use files::{check_writable, read_recording};
pub use player::{MAX_NAME_CHARACTERS, NamedPlayer, Player};
pub use program::{ProgramOptions, Relay, SandboxOptions, TimeLimits};
