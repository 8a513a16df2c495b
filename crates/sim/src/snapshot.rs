//! Saving a world between two steps, and going on from it bit for bit.
//!
//! All of rapier's world is kept: positions and velocities alone lose its warm starts and the order
//! of its contacts, and the match then drifts. What is restored is not checked, so a snapshot must
//! never come from a stranger.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tickpit_arena::Arena;

use crate::{World, view::solid_tiles};

/// Gives every field that play can change to `$body`. A new field of the world does not compile
/// until it is named here.
macro_rules! with_state {
    ($world:expr, $body:ident) => {{
        let World {
            arena: _,
            mode: _,
            layout: _,
            seed: _,
            spawning_ground: _,
            log: _,
            solid: _,
            overview: _,
            scenario,
            tick,
            stage,
            map,
            map_revision,
            owners,
            zones,
            sides,
            units,
            props,
            shots,
            drones,
            launches,
            blows,
            physics,
        } = $world;
        $body!(
            scenario,
            tick,
            stage,
            map,
            map_revision,
            owners,
            zones,
            sides,
            units,
            props,
            shots,
            drones,
            launches,
            blows,
            physics
        )
    }};
}

impl World {
    /// Needs a format that describes itself, since the wire types leave out what is unset.
    pub fn save<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        macro_rules! save {
            ($($field:ident),+) => {
                (self.arena.agent_stats, self.arena.tow_params, ($($field),+)).serialize(out)
            };
        }
        with_state!(self, save)
    }

    /// Puts a world of the same arena, layout and seed in the state that was saved.
    pub fn restore<'de, D: Deserializer<'de>>(&mut self, saved: D) -> Result<(), D::Error> {
        let (agent_stats, tow_params);
        macro_rules! restore {
            ($($field:ident),+) => {
                (agent_stats, tow_params, ($(*$field),+)) = Deserialize::deserialize(saved)?
            };
        }
        with_state!(&mut *self, restore);
        self.arena = Arc::new(Arena { agent_stats, tow_params, ..Arena::clone(&self.arena) });
        self.solid = solid_tiles(&self.map);
        self.spawning_ground.take();
        self.begin_change();
        Ok(())
    }
}

/// A cell that is filled once, saved as an option.
pub(crate) mod cell {
    use std::cell::OnceCell;

    use super::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Serialize, S: Serializer>(
        cell: &OnceCell<T>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        cell.get().serialize(out)
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        saved: D,
    ) -> Result<OnceCell<T>, D::Error> {
        Ok(Option::<T>::deserialize(saved)?.map_or_else(OnceCell::new, OnceCell::from))
    }
}
