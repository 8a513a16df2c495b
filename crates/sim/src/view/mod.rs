//! Sight, and the one filter that turns a world into what a player is told.
//!
//! Fog lives here and nowhere else. Two worlds that differ only in what a player cannot see must
//! give that player the same frames, down to ids and the order of lists.

mod aliases;
mod bit_grid;
mod entities;
mod events;
mod known_map;
mod line_of_sight;
mod news;
mod overview;
mod own_unit;
mod scene;
mod select;
mod shadowcast;
mod sight;
mod spectator;

pub(crate) use aliases::{Aliases, drone_name};
pub(crate) use bit_grid::BitGrid;
pub use known_map::TileCursor;
pub use news::Mail;
pub(crate) use overview::Overview;
pub use scene::{Flash, Gauges, Motion, ObjectState, ProjectileState, UnitState};
pub(crate) use sight::{ClosedEyes, Scan, Sight, solid_tiles};
