//! When in each 50 ms an arena steps. Arenas take turns in groups, so that they do not all fire at once.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tickpit_session::STEP;
use tokio::time::Instant;

/// The groups' turns, in the order of filling, which keeps the first few far apart.
const OFFSETS_MS: [u64; 10] = [0, 25, 10, 35, 20, 45, 5, 30, 15, 40];

/// A group is filled to this many for each thread before the next is begun. A step on its own costs
/// twice as much, for its wake-up and its cold caches, and this many still fit in one turn.
const GROUP_ARENAS: usize = 10;

pub(super) struct StepSlots {
    began: Instant,
    group_size: usize,
    arenas: Mutex<[usize; OFFSETS_MS.len()]>,
}

/// An arena's place in a group, until it is dropped.
pub(super) struct StepSlot {
    slots: Arc<StepSlots>,
    group: usize,
}

impl StepSlots {
    pub fn new(threads: usize) -> Arc<Self> {
        let group_size = GROUP_ARENAS * threads;
        Arc::new(Self { began: Instant::now(), group_size, arenas: Mutex::default() })
    }

    pub fn join(self: &Arc<Self>) -> StepSlot {
        let mut arenas = self.arenas.lock();
        // All that have room tie, and the first of them wins.
        let fullness = |&group: &usize| arenas[group].max(self.group_size - 1);
        let group = (0..arenas.len()).min_by_key(fullness).unwrap_or(0);
        arenas[group] += 1;
        StepSlot { slots: Arc::clone(self), group }
    }
}

impl StepSlot {
    /// The group's latest turn.
    pub fn latest(&self) -> Instant {
        let (now, offset) = (Instant::now(), Duration::from_millis(OFFSETS_MS[self.group]));
        let since = (now - self.slots.began + STEP - offset).as_nanos() % STEP.as_nanos();
        now.checked_sub(Duration::from_nanos(since as u64)).unwrap_or(now)
    }
}

impl Drop for StepSlot {
    fn drop(&mut self) {
        self.slots.arenas.lock()[self.group] -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_arenas_are_spread_evenly_over_a_step_also_after_some_have_closed() {
        let slots = StepSlots::new(1);
        let mut arenas: Vec<_> = (0..100).map(|_| slots.join()).collect();
        arenas.drain(..30);
        arenas.extend((0..50).map(|_| slots.join()));
        let mut by_millisecond = [0; 50];
        for arena in &arenas {
            by_millisecond[(arena.latest() + STEP - slots.began).as_millis() as usize % 50] += 1;
        }
        assert!(
            by_millisecond.chunks(5).all(|stretch| stretch == [12, 0, 0, 0, 0]),
            "{by_millisecond:?}"
        );
    }
}
