//! Reads a world's snapshot.
//!
//! The reader covers hundreds of rapier's types, and is nearly half of the simulation's machine code.
//! It runs once per resumed or forked match, so it is optimised only lightly. Cargo sets
//! optimisation by crate, which is why this crate exists.

use std::io;

use tickpit_sim::World;

/// Calls [`World::restore`].
pub fn restore_world(world: &mut World, saved: &[u8]) -> io::Result<()> {
    world.restore(saved)
}
