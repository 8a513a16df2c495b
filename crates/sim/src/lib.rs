//! The rules of the arena, as a deterministic simulation.
//!
//! The same arena, seed and inputs give the same state, bit for bit. So there is no clock, socket,
//! file or thread here, no iteration in hash order, and no trigonometry but `libm`'s.
//!
//! A [`World`] changes only through its `&mut` methods. After each of them, [`World::news`] gives
//! what that change had to tell the players.

mod actions;
mod body;
mod digest;
mod entrants;
mod hundredths;
mod log;
mod mechanics;
mod modes;
mod owners;
mod physics;
mod prop;
mod rules;
mod scenario;
mod snapshot;
mod spatial_index;
mod step;
mod unit;
mod usage;
mod view;
mod world;

pub use entrants::Entrant;
pub use modes::{Tally, Verdict};
pub use rules::Rules;
pub use scenario::SCENARIO_ID;
pub use step::Execute;
pub use unit::UnitId;
pub use view::{Flash, Gauges, Mail, Motion, ObjectState, ProjectileState, TileCursor, UnitState};
pub use world::World;
