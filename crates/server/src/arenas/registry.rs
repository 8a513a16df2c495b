//! The open arenas, by id.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use dashmap::DashMap;
use tickpit_protocol::{ArenaSummary, Error, ErrorCode, Phase};
use tickpit_store::Store;
use tickpit_text::quote;
use tokio::sync::watch;

use super::{
    isolation::IsolatedTask,
    permits::{Permit, Permits},
    step_slots::StepSlots,
};
use crate::{
    addresses::Client,
    auth::Caller,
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
    pub(super) lifecycle: Lifecycle,
    /// The arenas that are being resumed, each with its place in the order of opening.
    pub(super) resuming: watch::Sender<BTreeMap<Arc<str>, u64>>,
    step_slots: Arc<StepSlots>,
    arenas: DashMap<Arc<str>, Entry>,
    /// Numbers the openings and the picks, so that they can be put in order.
    sequence: AtomicU64,
}

#[derive(Clone)]
struct Entry {
    handle: ArenaHandle,
    opened: u64,
    opener: Client,
    /// When a spectator last picked a unit to follow.
    picked: Option<u64>,
}

impl Entry {
    fn has_ended(&self) -> bool {
        self.handle.progress.borrow().phase == Phase::Ended
    }
}

impl Registry {
    pub fn new(
        context: RunnerContext,
        store: Arc<dyn Store>,
        unreadable: Arc<Unreadable>,
        lifecycle: Lifecycle,
    ) -> Self {
        let (permits, arenas, sequence, resuming) = Default::default();
        let (step_slots, context) = (StepSlots::new(context.threads), Arc::new(context));
        Self {
            context,
            store,
            permits,
            unreadable,
            lifecycle,
            resuming,
            step_slots,
            arenas,
            sequence,
        }
    }

    /// Starts a runner, and lists its arena until it leaves.
    pub(super) fn launch(self: &Arc<Self>, runner: Runner, permit: Permit) {
        let (registry, id, slot) =
            (Arc::clone(self), Arc::clone(runner.id()), self.step_slots.join());
        let (time_zero, opener, arena) =
            (slot.latest(), permit.client(), Arc::clone(runner.arena()));
        let unlist = move || {
            registry.arenas.remove(&id);
            registry.context.metrics.arenas.dec();
            drop((permit, slot));
        };
        let (handle, task) = runner.start(time_zero, Box::new(unlist));
        let opened = self.resuming.borrow().get(&handle.id).copied();
        let opened = opened.unwrap_or_else(|| self.next_number());
        self.arenas.insert(Arc::clone(&handle.id), Entry { handle, opened, opener, picked: None });
        self.context.metrics.arenas.inc();
        tokio::spawn(IsolatedTask::new(&arena, Arc::clone(&self.context), Box::pin(task)).run());
    }

    pub(super) fn next_number(&self) -> u64 {
        self.sequence.fetch_add(1, Ordering::Relaxed)
    }

    pub(super) fn count_unfinished(&self, client: &Client) -> usize {
        self.arenas.iter().filter(|entry| entry.opener.is(client) && !entry.has_ended()).count()
    }

    /// Closes the client's oldest finished arena. Returns false if it has none.
    pub(super) fn close_a_finished_arena(&self, client: &Client) -> bool {
        let finished =
            self.arenas.iter().filter(|entry| entry.opener.is(client) && entry.has_ended());
        let oldest = finished.map(|entry| (entry.opened, Arc::clone(entry.key()))).min();
        let Some(mut entry) = oldest.and_then(|(_, id)| self.arenas.get_mut(&id)) else {
            return false;
        };
        // So that it is not picked again while it closes.
        entry.opener = Client::default();
        let arena = entry.handle.clone();
        tokio::spawn(async move { arena.tell(Runner::close_if_finished).await });
        true
    }

    /// Each arena's summary, with a number that is higher for a newer arena. It waits for no runner.
    pub fn summaries(&self, caller: &Caller) -> Vec<(i64, ArenaSummary)> {
        let summary =
            |entry: &Entry| Some((entry.opened as i64, entry.handle.kept_summary.get(caller)?));
        self.arenas.iter().filter_map(|entry| summary(&entry)).collect()
    }

    pub fn contains(&self, id: &str) -> bool {
        self.arenas.contains_key(id)
    }

    pub fn get(&self, id: &str) -> Result<ArenaHandle, Error> {
        self.arenas.get(id).map(|entry| entry.handle.clone()).ok_or_else(|| {
            if self.unreadable.has_arena(id) {
                return unreadable::refusal();
            }
            if self.resuming.borrow().contains_key(id) {
                return ErrorCode::Unavailable.because("the arena is still being resumed; try again");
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
            entry.picked = Some(self.next_number());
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
