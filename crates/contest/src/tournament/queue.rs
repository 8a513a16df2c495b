//! Handing matches to the cores, so that an entrant which hangs delays no other.
//!
//! An entrant that has slept until its time was up in every match so far goes to the back of the queue. Its matches
//! are likely to be all waiting, so several of them share a core.

use std::{
    collections::{BTreeMap, VecDeque},
    thread,
};

use parking_lot::{Condvar, Mutex};

use super::Pairing;
use crate::{Error, Result};

/// A match takes a whole core's slots, or just one if it is expected to hang.
const SLOTS_PER_CORE: usize = 4;

struct Queue<'a> {
    waiting: VecDeque<Pairing>,
    deferred: VecDeque<Pairing>,
    /// For each entrant that has played, whether it has hung in every match.
    always_hangs: &'a mut BTreeMap<usize, bool>,
    /// The slots that no match is using.
    free_slots: usize,
    failure: Option<Error>,
}

impl Queue<'_> {
    fn slots(&self, pairing: &Pairing) -> usize {
        if pairing.sides.iter().any(|side| self.always_hangs.get(side) == Some(&true)) {
            1
        } else {
            SLOTS_PER_CORE
        }
    }

    fn is_done(&self) -> bool {
        self.failure.is_some() || (self.waiting.is_empty() && self.deferred.is_empty())
    }

    /// The next match and the slots that it takes, if enough are free.
    fn take(&mut self) -> Option<(Pairing, usize)> {
        while self.waiting.front().is_some_and(|pairing| self.slots(pairing) == 1) {
            self.deferred.extend(self.waiting.pop_front());
        }
        let slots = self.slots(self.waiting.front().or(self.deferred.front())?);
        self.free_slots = self.free_slots.checked_sub(slots)?;
        Some((self.waiting.pop_front().or_else(|| self.deferred.pop_front())?, slots))
    }
}

/// `play` says which sides hung. After its first failure, no more matches are begun.
pub fn play_all(
    pairings: Vec<Pairing>,
    cores: usize,
    always_hangs: &mut BTreeMap<usize, bool>,
    play: impl Fn(Pairing) -> Result<[bool; 2]> + Sync,
) -> Result {
    let free_slots = cores * SLOTS_PER_CORE;
    let queue = Mutex::new(Queue {
        waiting: pairings.into(),
        deferred: VecDeque::new(),
        always_hangs,
        free_slots,
        failure: None,
    });
    let (lock, slots_freed) = (|| queue.lock(), Condvar::new());
    let work = || {
        let mut queue = lock();
        while !queue.is_done() {
            let Some((pairing, slots)) = queue.take() else {
                slots_freed.wait(&mut queue);
                continue;
            };
            drop(queue);
            // Without this, a panic would keep its slots, and the other threads would wait for ever.
            let played = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| play(pairing)));
            queue = lock();
            queue.free_slots += slots;
            let panicked = |_| Err(Error::work("a fault stopped a match; run again to go on"));
            match played.unwrap_or_else(panicked) {
                Ok(has_hung) => {
                    for (side, has_hung) in pairing.sides.into_iter().zip(has_hung) {
                        *queue.always_hangs.entry(side).or_insert(true) &= has_hung;
                    }
                }
                Err(failure) => _ = queue.failure.get_or_insert(failure),
            }
            slots_freed.notify_all();
        }
    };
    thread::scope(|scope| (0..free_slots).for_each(|_| _ = scope.spawn(work)));
    lock().failure.take().map_or(Ok(()), Err)
}
