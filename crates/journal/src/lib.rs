//! Journals and replays: a match as its inputs, in order.
//!
//! A journal is appended to while its match is played, and is what a server recovers from. A replay
//! is made from a finished journal: one compressed file, with a view track that needs no
//! simulation. This crate reads and writes streams and opens no file, so all of it can be tested in
//! memory.

mod blocks;
mod drawings;
mod entry;
mod error;
mod header;
mod limits;
mod playback;
mod recording;
mod replay;
mod view;
mod view_track;

pub use blocks::Recorder;
pub use drawings::{copy_without_drawings, seats_with_drawings};
pub use entry::{Entry, Join, Role};
pub use error::JournalError;
pub use header::Header;
pub use playback::{Playback, Verified, result_of, verify};
pub use recording::Recording;
pub use replay::write_replay;
pub use tickpit_sim::Rules;
pub use view::View;

/// The format version of both journals and replays. Every later release reads every earlier
/// version.
pub const FORMAT_VERSION: u32 = 1;

/// The most joins in one match: every unit that ever joined stays in its ranking.
pub const MAX_JOINS: usize = 4096;
