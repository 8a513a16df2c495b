//! The demo: a public match between house bots that starts again whenever it ends.
//!
//! It is an ordinary arena whose store is in memory, and a task here acts as its host.

use std::{sync::Arc, time::Duration};

use tickpit_arena::{Arena, Catalog, Spectators};
use tickpit_protocol::{BotKind, Clock, Error, Phase};
use tickpit_store::MemoryStore;
use tokio::time::sleep;

use super::{Registry, opening::NewArena};
use crate::{
    limits::Limits,
    runner::{ArenaHandle, HostAction, Opener, RunnerContext},
};

pub const DEMO_ARENA_ID: &str = "demo";

const TEMPLATE: &str = "skirmish";

const MAX_JOURNAL_BYTES: u64 = 64 << 20;

/// Spectators have this long to read a result. It also keeps a match that faults at once from spinning.
const PAUSE_BETWEEN_MATCHES: Duration = Duration::from_secs(8);

pub(crate) struct Demo(Arc<Arena>);

impl Demo {
    /// Logs a warning and returns `None` if the catalog lacks the demo's template.
    pub fn from_catalog(catalog: &Catalog) -> Option<Self> {
        catalog.get(TEMPLATE).inspect_err(warn).ok().map(|found| Self(Arc::clone(&found.arena)))
    }

    /// Logs a warning if that fails.
    pub async fn open(&self, registry: &Arc<Registry>) {
        let arena = Arena {
            name: DEMO_ARENA_ID.into(),
            seed: None,
            clock: Clock::Realtime,
            keep: false,
            spectators: Spectators::Public,
            fill_with_bots: self.0.fill_with_bots.or(Some(BotKind::Hunter)),
            ..Arena::clone(&self.0)
        };
        let limits = Limits {
            journal_bytes: MAX_JOURNAL_BYTES,
            idle_finished: Limits::default().idle_finished,
            ..registry.context.limits.clone()
        };
        let context = RunnerContext {
            store: Arc::new(MemoryStore::default()),
            limits,
            is_disposable: true,
            skips_lobby: true,
            ..RunnerContext::clone(&registry.context)
        };
        let demo = NewArena {
            registry: Arc::clone(registry),
            context: Arc::new(context),
            id: DEMO_ARENA_ID.into(),
            opener: Opener::Host,
            permit: registry.permits.take(&Opener::Host),
        };
        let opened = demo.open(arena, |runner| runner.apply(HostAction::Start)).await;
        match opened.and_then(|_| registry.get(DEMO_ARENA_ID)) {
            Ok(arena) => drop(tokio::spawn(keep_playing(arena))),
            Err(error) => warn(&error),
        }
    }
}

fn warn(error: &Error) {
    tracing::warn!(%error, "there is no demo match");
}

/// Returns when the arena has closed, or the server stops.
async fn keep_playing(mut arena: ArenaHandle) {
    while arena.progress.changed().await.is_ok() {
        let progress = *arena.progress.borrow_and_update();
        if progress.phase != Phase::Ended {
            continue;
        }
        sleep(PAUSE_BETWEEN_MATCHES).await;
        let rematch = HostAction::Rematch { after_generation: progress.generation };
        _ = arena.call_urgently(|runner| runner.apply(rematch)).await;
    }
}
