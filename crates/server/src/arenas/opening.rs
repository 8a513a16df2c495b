//! Opening a new arena.

use std::sync::Arc;

use tickpit_arena::Arena;
use tickpit_protocol::{Error, ErrorCode};
use tokio::task::JoinError;

use super::{Registry, permits::Permit};
use crate::{
    errors,
    ids::new_arena_id,
    runner::{Opener, Runner, RunnerContext},
};

/// An arena that there is room for, and that has yet to be built.
pub(crate) struct NewArena {
    pub(super) registry: Arc<Registry>,
    pub(super) context: Arc<RunnerContext>,
    pub(super) id: Arc<str>,
    pub(super) opener: Opener,
    pub(super) permit: Permit,
}

impl Registry {
    /// Refuses if the server is full, stopping or unable to write.
    pub fn admit(self: &Arc<Self>, opener: Opener) -> Result<NewArena, Error> {
        self.check_ready()?;
        let (context, stored_bytes) = (Arc::clone(&self.context), self.store.health().stored_bytes);
        if let Some(limit) = context.limits.data_bytes.filter(|&limit| stored_bytes >= limit) {
            return Err(ErrorCode::StorageFull.because(format!(
                "the stored matches have reached {limit} bytes; the host can raise --max-data-bytes \
                 or set --keep-days"
            )));
        }
        let permit = self.permits.take_within(&opener, context.limits.arenas)?;
        Ok(NewArena { registry: Arc::clone(self), context, id: new_arena_id(), opener, permit })
    }
}

impl NewArena {
    /// Builds the arena, lets `prepare` seat players and make tokens, stores it and starts it. Returns
    /// what `prepare` returned. If any of that fails, nothing of the arena is left.
    pub async fn open<T: Send + 'static>(
        self,
        build: impl FnOnce() -> Result<Arena, Error> + Send + 'static,
        prepare: impl FnOnce(&mut Runner) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let Self { registry, context, id, opener, permit } = self;
        // A large map takes a while to check and to make, and other matches must keep their pace.
        let building = tokio::task::spawn_blocking(move || {
            let mut runner = Runner::open(context, id, opener, build()?);
            prepare(&mut runner).map(|prepared| (runner, permit, prepared))
        });
        let (runner, permit, prepared) = building.await.map_err(fault)??;
        // In a task of its own, so that a client that hangs up cannot leave it half stored.
        tokio::spawn(store_and_launch(registry, runner, permit)).await.map_err(fault)??;
        Ok(prepared)
    }
}

async fn store_and_launch(
    registry: Arc<Registry>,
    mut runner: Runner,
    permit: Permit,
) -> Result<(), Error> {
    if let Err(cause) = runner.flush().await {
        tracing::error!(%cause, "cannot store a new arena");
        return Err(errors::cannot_write(cause));
    }
    registry.launch(runner, permit);
    Ok(())
}

fn fault(_: JoinError) -> Error {
    ErrorCode::Internal.because("a fault in the server kept the arena from opening")
}
