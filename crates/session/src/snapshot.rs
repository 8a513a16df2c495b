//! A whole session as bytes: its world, its seats, and what its house bots remember.
//!
//! These are the structures as they are in memory, so a later release may fail to read them. That
//! costs only time, since the journal's entries lead to the same state.

use std::{
    io::{self, BufReader, BufWriter},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use tickpit_arena::Arena;
use tickpit_sim::World;

use crate::Session;

const COMPRESSION_LEVEL: i32 = 1;

impl Session {
    pub(crate) fn snapshot(&self) -> io::Result<Vec<u8>> {
        let mut packed = BufWriter::new(zstd::Encoder::new(Vec::new(), COMPRESSION_LEVEL)?);
        // Fields go by name, so that a snapshot of other structures is refused and not misread.
        let out = &mut rmp_serde::Serializer::new(&mut packed).with_struct_map();
        let Self { arena, seats, joins, has_seated_own_bots, is_paused, schedule, .. } = self;
        let stats = (arena.agent_stats, arena.tow_params);
        (self.state_hash(), stats, seats, joins, has_seated_own_bots, is_paused, schedule)
            .serialize(&mut *out)
            .and_then(|()| self.world.save(out))
            .map_err(io::Error::other)?;
        packed.into_inner()?.finish()
    }

    /// Puts a session of the same match in the snapshot's state. If that fails, it is of no more use.
    pub(crate) fn restore(&mut self, snapshot: &[u8]) -> io::Result<()> {
        let saved =
            &mut rmp_serde::Deserializer::new(BufReader::new(zstd::Decoder::new(snapshot)?));
        let (state_hash, agent_stats, tow_params): (String, _, _);
        (
            state_hash,
            (agent_stats, tow_params),
            self.seats,
            self.joins,
            self.has_seated_own_bots,
            self.is_paused,
            self.schedule,
        ) = Deserialize::deserialize(&mut *saved).map_err(io::Error::other)?;
        self.world.restore(saved).map_err(io::Error::other)?;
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
        let world = World::laid_out(Arc::clone(&self.arena), layout, self.seed());
        let mut copy = Self::around(world, Arc::clone(&self.session_id));
        copy.restore(&self.snapshot()?)?;
        (copy.generation, copy.result) = (self.generation, self.result.clone());
        Ok(copy)
    }
}
