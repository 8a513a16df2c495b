//! Saving a world between two steps, and going on from it bit for bit.
//!
//! All of rapier's world is kept: positions and velocities alone lose its warm starts and the order
//! of its contacts, and the match then drifts. What is restored is not checked, so a snapshot must
//! never come from a stranger.
//!
//! Rapier's part is in postcard, whose reader compiles in seconds for rapier's hundreds of types. The
//! rest is JSON: it holds wire types, which need a format that describes itself.

use std::{io, sync::Arc};

use tickpit_arena::Arena;

use crate::{World, view::solid_tiles};

/// Passes `$body` every field that play can change, except `physics`. A new field of the world does
/// not compile until it is named here.
macro_rules! with_state {
    ($world:expr, $body:ident) => {{
        let World {
            rules: _,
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
            phase,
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
            pending_damage,
            physics: _,
        } = $world;
        $body!(
            scenario,
            tick,
            phase,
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
            pending_damage
        )
    }};
}

impl World {
    /// Appends the world's state to `out`.
    pub fn save(&self, out: &mut Vec<u8>) -> io::Result<()> {
        *out = postcard::to_extend(&self.physics, std::mem::take(out)).map_err(io::Error::other)?;
        macro_rules! save {
            ($($field:ident),+) => {
                serde_json::to_writer(out, &(self.arena.agent_stats, self.arena.tow_params, ($($field),+)))
            };
        }
        Ok(with_state!(self, save)?)
    }

    /// Puts a world of the same arena, layout and seed in the state that was saved.
    ///
    /// Call it through `tickpit_restore`. It is `inline` so that it is compiled there, and not here.
    #[inline]
    pub fn restore(&mut self, saved: &[u8]) -> io::Result<()> {
        let (json, agent_stats, tow_params);
        (self.physics, json) = postcard::take_from_bytes(saved).map_err(io::Error::other)?;
        macro_rules! restore {
            ($($field:ident),+) => {
                (agent_stats, tow_params, ($(*$field),+)) = serde_json::from_slice(json)?
            };
        }
        with_state!(&mut *self, restore);
        self.arena = Arc::new(Arena { agent_stats, tow_params, ..Arena::clone(&self.arena) });
        self.refresh_stats();
        self.solid = solid_tiles(&self.map);
        self.spawning_ground.take();
        self.begin_change();
        Ok(())
    }
}

/// A cell that is filled once, saved as an option.
pub(crate) mod cell {
    use std::cell::OnceCell;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
