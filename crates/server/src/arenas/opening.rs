//! Opening a new arena.

use std::sync::Arc;

use tickpit_arena::Arena;
use tickpit_protocol::{Error, ErrorCode};

use super::{Registry, permits::Permit};
use crate::{
    addresses::{Client, Held},
    errors::{self, fault_in_opening as fault},
    ids::new_arena_id,
    runner::{Opener, Runner, RunnerContext},
    storage,
};

/// The host's arenas may take all of the limit on load, and strangers' this share of it.
const LOAD_OF_STRANGERS: f64 = 0.8;
/// An address that has a few arenas in play stops sooner, so that room is left for other addresses.
const LOAD_OF_HOLDERS: f64 = 0.4;
const FEW_ARENAS: usize = 4;

/// An arena that there is room for, and that has yet to be built.
pub(crate) struct NewArena {
    pub(super) registry: Arc<Registry>,
    pub(super) context: Arc<RunnerContext>,
    pub(super) id: Arc<str>,
    pub(super) opener: Opener,
    pub(super) permit: Permit,
}

impl Registry {
    /// Refuses if the server is full, busy, stopping or unable to write, or the client has its share.
    pub fn admit(self: &Arc<Self>, opener: Opener, client: &Client) -> Result<NewArena, Error> {
        self.check_ready()?;
        let context = Arc::clone(&self.context);
        storage::check_room(&self.store.health(), &context.limits)?;
        client.check_room_for_a_seat()?;
        self.check_load(match opener {
            Opener::Host => 1.0,
            _ if client.holds(Held::Arenas) >= FEW_ARENAS
                && self.count_unfinished(client) >= FEW_ARENAS =>
            {
                LOAD_OF_HOLDERS
            }
            _ => LOAD_OF_STRANGERS,
        })?;
        let claim = match client.claim_within(Held::Arenas, context.limits.arenas_per_address) {
            Err(_) if self.close_a_finished_arena(client) => client.claim(Held::Arenas),
            claim => claim?,
        };
        let mut permit = self.permits.take_within(&opener, context.limits.arenas)?;
        permit.claim = Some(claim);
        Ok(NewArena { registry: Arc::clone(self), context, id: new_arena_id(), opener, permit })
    }

    /// Refuses once real-time matches take this share of the limit on load.
    pub fn check_load(&self, share: f64) -> Result<(), Error> {
        let (load, limit) = (self.context.load.share(), self.context.limits.load);
        if limit == 0.0 || load < limit * share {
            return Ok(());
        }
        Err(ErrorCode::ServerFull.because(format!(
            "the matches in play take {:.0}% of this server's time, and more would slow them; try again \
             when some have ended",
            100.0 * load
        )))
    }
}

impl NewArena {
    /// Builds the arena, lets `prepare` seat players and make tokens, stores it and starts it. Returns
    /// what `prepare` returned. If any of that fails, nothing of the arena is left.
    pub async fn open<T: Send + 'static>(
        self,
        arena: Arena,
        prepare: impl FnOnce(&mut Runner) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let Self { registry, context, id, opener, permit } = self;
        // A large map takes a while to make, and other matches must keep their pace.
        let building = tokio::task::spawn_blocking(move || {
            let mut runner = Runner::open(context, id, opener, arena);
            runner.bill_to(permit.client());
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
