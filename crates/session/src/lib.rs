//! One match: its lobby, seats, queues, clock, house bots, mailboxes and recording.
//!
//! A [`Session`] owns its world, so nothing needs a lock. It does no I/O and reads no clock: time
//! is an argument, counted from any moment that its driver likes. The server and `tickpit run` are
//! thin drivers of the same session.

mod audience;
mod baseline;
mod clock;
mod commands;
mod delay;
mod encode;
mod frame_ids;
mod frames;
pub mod headless;
mod lobby;
mod mail_log;
mod mailbox;
mod record;
mod referee;
mod rerun;
mod resume;
mod seat;
mod session;
mod snapshot;
mod storage_budget;
mod teams;
mod time_bank;

pub use clock::STEP;
pub use frames::{Channel, FrameRequest};
pub use rerun::{Moment, OpenRecording, Rerun, RerunCursor};
pub use resume::Resumed;
pub use seat::{PlayerNumber, SeatInfo};
pub use session::{Identity, Session};
pub use storage_budget::Allowance;
pub use tickpit_sim::{Rules, Tally};
pub use time_bank::STARTUP_ALLOWANCE;
