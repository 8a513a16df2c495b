//! The session on a virtual clock, seen through its frames as JSON.

mod bots;
mod classes;
mod clocks;
mod delivery;
mod host;
mod last_frame;
mod lobby;
mod recovery;
mod referee;
mod replays;
mod skill;
mod table;
mod time_bank;
