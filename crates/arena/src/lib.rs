//! Arena files: their schema, how they are read and checked, what the seed draws, and the map generator.
//!
//! An [`Arena`] exists only for a file without mistakes, so the simulation trusts what it holds.

mod arena;
mod catalog;
mod check;
mod document;
mod draw;
mod file;
mod generate;
mod layout;
mod locate;
mod map;
mod modes;
mod outline;
mod picture;
mod places;
mod resolved;
mod rows;
mod rules;
mod schema;
mod secrets;
mod stages;
mod text;

pub use arena::{Arena, DEFAULT_LOOK, MAX_UNITS};
pub use catalog::{Catalog, Template};
pub use check::check_look_name;
pub use document::{Document, Format, Problem, Problems};
pub use draw::Blueprint;
pub use file::{ArenaFile, BotEntry, ObjectEntry, SeatEntry, Spawn, ZoneEntry};
pub use layout::Layout;
pub use map::Map;
pub use modes::{ModeSettings, Needs};
pub use picture::{Picture, unit_mark};
pub use places::{DrawnPlace, PlaceChoice, Site};
pub use rules::{Respawn, RingEntry};
pub use schema::json_schema;
pub use secrets::without_phrases;
pub use stages::{BotSpawn, Effect, ScriptedSignal, Secret, Stage};
pub use tickpit_protocol::Spectators;
