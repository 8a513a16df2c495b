//! Matches with no server, between house bots and programs: a [`run`] of one arena, a
//! round-robin [`tournament`], and a [`survey`] of an arena's seeds.
//!
//! This crate starts the programs and writes the replays and reports. It prints nothing.

mod error;
mod files;
mod fingerprint;
mod play;
mod player;
mod program;
pub mod run;
pub mod survey;
pub mod tournament;

pub use error::{Error, Result};
pub use files::{check_writable, read_recording};
pub use player::Player;
