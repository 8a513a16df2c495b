//! A whole session as bytes: its world, its seats, and what its house bots remember.
//!
//! These are the structures as they are in memory, so a later release may fail to read them. That
//! costs only time, since the journal's entries lead to the same state.

use std::{io, sync::Arc};

use tickpit_arena::Arena;
use tickpit_restore::restore_world;
use tickpit_sim::World;

use crate::Session;

const COMPRESSION_LEVEL: i32 = 1;

/// Begins a snapshot. Raise the number after an upgrade of rapier or a change to the simulation's
/// `Physics`: those are saved without field names, so another layout could be misread.
const LAYOUT: &[u8] = b"tickpit snapshot 3\n";

impl Session {
    pub(crate) fn snapshot(&self) -> io::Result<Vec<u8>> {
        let Self {
            arena, seats, joins, has_seated_own_bots, is_paused, schedule, id_ranges, ..
        } = self;
        let stats = (arena.agent_stats, arena.tow_params);
        let own = (
            self.state_hash(),
            stats,
            seats,
            joins,
            has_seated_own_bots,
            is_paused,
            schedule,
            id_ranges,
        );
        let mut saved = LAYOUT.to_vec();
        serde_json::to_writer(&mut saved, &own)?;
        self.world.save(&mut saved)?;
        zstd::encode_all(&saved[..], COMPRESSION_LEVEL)
    }

    /// Puts a session of the same match in the snapshot's state. If that fails, it is of no more use.
    pub(crate) fn restore(&mut self, snapshot: &[u8]) -> io::Result<()> {
        let saved = zstd::decode_all(snapshot)?;
        let saved =
            saved.strip_prefix(LAYOUT).ok_or(io::Error::other("another release saved it"))?;
        let mut json = serde_json::Deserializer::from_slice(saved).into_iter();
        let (state_hash, agent_stats, tow_params): (String, _, _);
        (
            state_hash,
            (agent_stats, tow_params),
            self.seats,
            self.joins,
            self.has_seated_own_bots,
            self.is_paused,
            self.schedule,
            self.id_ranges,
        ) = json.next().ok_or(io::ErrorKind::UnexpectedEof)??;
        restore_world(&mut self.world, &saved[json.byte_offset()..])?;
        self.arena = Arc::new(Arena { agent_stats, tow_params, ..Arena::clone(&self.arena) });
        self.revise_baseline();
        if state_hash != self.state_hash() {
            return Err(io::Error::other("it does not give the state that was saved"));
        }
        Ok(())
    }

    /// A copy that records nothing, and would play on exactly as this one will.
    pub fn duplicate(&self) -> io::Result<Self> {
        let layout = Arc::clone(self.world.layout());
        let world =
            World::laid_out(Arc::clone(&self.arena), layout, self.seed(), self.world.rules());
        let mut copy = Self::around(world, Arc::clone(&self.session_id));
        copy.restore(&self.snapshot()?)?;
        (copy.generation, copy.result) = (self.generation, self.result.clone());
        Ok(copy)
    }
}
