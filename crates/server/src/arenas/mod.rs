//! The arenas that this server runs: finding them, opening them, and bringing them back.

mod demo;
mod isolation;
mod opening;
mod permits;
mod recovery;
mod registry;
mod step_slots;

pub use demo::DEMO_ARENA_ID;
pub(crate) use demo::Demo;
pub(crate) use recovery::{Leftovers, SLOW_RESUME};
pub(crate) use registry::Registry;
