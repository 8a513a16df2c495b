//! Arena files: their schema, how they are read, and what is checked before a match is played.
//!
//! An [`Arena`] exists only for a file without mistakes, so the simulation trusts what it holds.

mod arena;
mod catalog;
mod check;
mod document;
mod file;
mod locate;
mod map;
mod picture;
mod rows;

pub use arena::{Arena, Layout, MAX_UNITS};
pub use catalog::{Catalog, Template};
pub use document::{Document, Format, Problem, Problems};
pub use file::{ArenaFile, BotEntry, ObjectEntry, SeatEntry, Spawn, Spectators, ZoneEntry};
pub use map::Map;
pub use picture::{Picture, unit_mark};
