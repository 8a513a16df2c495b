//! The open arenas, by id.

use std::{
    cmp::Reverse,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use dashmap::DashMap;
use tickpit_protocol::{Error, ErrorCode};
use tickpit_store::Store;
use tickpit_text::quote;

use super::{
    permits::{Permit, Permits},
    step_slots::StepSlots,
};
use crate::{
    errors,
    lifecycle::Lifecycle,
    runner::{ArenaHandle, Runner, RunnerContext},
    unreadable::{self, Unreadable},
};

pub(crate) struct Registry {
    pub(super) context: Arc<RunnerContext>,
    pub(super) store: Arc<dyn Store>,
    pub(super) permits: Arc<Permits>,
    pub(super) unreadable: Arc<Unreadable>,
    lifecycle: Lifecycle,
    step_slots: Arc<StepSlots>,
    arenas: DashMap<Arc<str>, Entry>,
    /// Numbers the openings and the picks, so that they can be put in order.
    sequence: AtomicU64,
}

#[derive(Clone)]
struct Entry {
    handle: ArenaHandle,
    opened: u64,
    /// When a spectator last picked a unit to follow.
    picked: Option<u64>,
}

impl Registry {
    pub fn new(
        context: RunnerContext,
        store: Arc<dyn Store>,
        unreadable: Arc<Unreadable>,
        lifecycle: Lifecycle,
    ) -> Self {
        let (permits, arenas, sequence) = Default::default();
        let (step_slots, context) = (StepSlots::new(context.threads), Arc::new(context));
        Self { context, store, permits, unreadable, lifecycle, step_slots, arenas, sequence }
    }

    /// Starts a runner, and lists its arena until it leaves.
    pub(super) fn launch(self: &Arc<Self>, runner: Runner, permit: Permit) {
        let (registry, id, slot) =
            (Arc::clone(self), Arc::clone(runner.id()), self.step_slots.join());
        let time_zero = slot.latest();
        let unlist = move || {
            registry.arenas.remove(&id);
            registry.context.metrics.arenas.dec();
            drop((permit, slot));
        };
        let (handle, task) = runner.start(time_zero, Box::new(unlist));
        let opened = self.sequence.fetch_add(1, Ordering::Relaxed);
        self.arenas.insert(Arc::clone(&handle.id), Entry { handle, opened, picked: None });
        self.context.metrics.arenas.inc();
        tokio::spawn(task);
    }

    pub fn contains(&self, id: &str) -> bool {
        self.arenas.contains_key(id)
    }

    pub fn get(&self, id: &str) -> Result<ArenaHandle, Error> {
        self.arenas.get(id).map(|entry| entry.handle.clone()).ok_or_else(|| {
            if self.unreadable.has_arena(id) {
                return unreadable::refusal();
            }
            ErrorCode::NotFound.because(format!(
                "there is no arena {}; GET /api/arenas lists them, and /api/matches has the results \
                 of closed ones",
                quote(id)
            ))
        })
    }

    /// Oldest first.
    pub fn all(&self) -> Vec<ArenaHandle> {
        self.sorted_by(|entry| (Reverse(None), entry.opened))
    }

    /// Those in which a spectator has picked a unit, the latest pick first, and then the rest.
    pub fn all_by_latest_pick(&self) -> Vec<ArenaHandle> {
        self.sorted_by(|entry| (Reverse(entry.picked), entry.opened))
    }

    fn sorted_by(&self, key: fn(&Entry) -> (Reverse<Option<u64>>, u64)) -> Vec<ArenaHandle> {
        let mut entries: Vec<_> = self.arenas.iter().map(|entry| entry.clone()).collect();
        entries.sort_by_key(key);
        entries.into_iter().map(|entry| entry.handle).collect()
    }

    pub fn note_pick(&self, id: &str) {
        if let Some(mut entry) = self.arenas.get_mut(id) {
            entry.picked = Some(self.sequence.fetch_add(1, Ordering::Relaxed));
        }
    }

    /// Includes the arenas that are still being built.
    pub fn count(&self) -> usize {
        self.permits.taken()
    }

    /// How many more arenas the server would take now.
    pub fn room(&self) -> u32 {
        let free = self.context.limits.arenas.saturating_sub(self.count());
        if self.lifecycle.is_serving() { u32::try_from(free).unwrap_or(u32::MAX) } else { 0 }
    }

    /// Refuses, with the cause, unless new matches can be played and stored.
    pub fn check_ready(&self) -> Result<(), Error> {
        if !self.lifecycle.is_serving() {
            return Err(errors::stopping());
        }
        let is_stalled = self.context.metrics.stalled_arenas.get() > 0;
        match self.store.health().error.or(is_stalled.then(|| "its log has the cause".into())) {
            Some(cause) => Err(errors::cannot_write(cause)),
            None => Ok(()),
        }
    }

    pub async fn has_match_in_play(&self) -> bool {
        for arena in self.all() {
            if arena.call_urgently(|runner| Ok(runner.is_in_play())).await == Ok(true) {
                return true;
            }
        }
        false
    }
}
