//! Arena files: their schema, how they are read and checked, and the map generator.
//!
//! An [`Arena`] exists only for a file without mistakes, so the simulation trusts what it holds.

mod arena;
mod catalog;
mod check;
mod document;
mod file;
mod generate;
mod locate;
mod map;
mod modes;
mod outline;
mod picture;
mod resolved;
mod rows;
mod schema;
mod secrets;
mod stages;
mod text;

pub use arena::{Arena, DEFAULT_LOOK, Layout, MAX_UNITS, MapSource};
pub use catalog::{Catalog, Template};
pub use check::check_look_name;
pub use document::{Document, Format, Problem, Problems};
pub use file::{ArenaFile, BotEntry, ObjectEntry, SeatEntry, Spawn, ZoneEntry};
pub use generate::Blueprint;
pub use map::Map;
pub use modes::{ModeSettings, Needs};
pub use picture::{Picture, unit_mark};
pub use schema::json_schema;
pub use stages::{BotSpawn, Effect, ScriptedSignal, Stage};
pub use tickpit_protocol::Spectators;
