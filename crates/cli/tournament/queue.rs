//! Handing matches to the cores, so that an entrant which hangs holds nobody up.
//!
//! One that has fallen silent in every match so far goes to the back of the queue. Its matches are
//! likely to be all waiting, so several of them share a core.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Condvar, Mutex, PoisonError},
    thread,
};

use super::Bout;
use crate::failure::{Failure, Outcome};

const WAITS_TO_A_CORE: usize = 4;

struct Queue {
    ahead: VecDeque<Bout>,
    put_back: VecDeque<Bout>,
    /// For each entrant that has played, whether it has always fallen silent.
    is_mute: BTreeMap<usize, bool>,
    /// In parts of a core.
    room: usize,
    failure: Option<Failure>,
}

impl Queue {
    fn weight(&self, bout: &Bout) -> usize {
        if bout.sides.iter().any(|side| self.is_mute.get(side) == Some(&true)) {
            1
        } else {
            WAITS_TO_A_CORE
        }
    }

    fn is_done(&self) -> bool {
        self.failure.is_some() || (self.ahead.is_empty() && self.put_back.is_empty())
    }

    /// The next match with its weight, if there is room for it.
    fn take(&mut self) -> Option<(Bout, usize)> {
        while self.ahead.front().is_some_and(|bout| self.weight(bout) == 1) {
            self.put_back.extend(self.ahead.pop_front());
        }
        let weight = self.weight(self.ahead.front().or(self.put_back.front())?);
        self.room = self.room.checked_sub(weight)?;
        Some((self.ahead.pop_front().or_else(|| self.put_back.pop_front())?, weight))
    }
}

/// `play` says which sides fell silent. After its first failure, no more matches are begun.
pub fn work_through(
    bouts: Vec<Bout>,
    cores: usize,
    play: impl Fn(Bout) -> Outcome<[bool; 2]> + Sync,
) -> Outcome {
    let room = cores * WAITS_TO_A_CORE;
    let queue = Mutex::new(Queue {
        ahead: bouts.into(),
        put_back: VecDeque::new(),
        is_mute: BTreeMap::new(),
        room,
        failure: None,
    });
    let (lock, has_room) =
        (|| queue.lock().unwrap_or_else(PoisonError::into_inner), Condvar::new());
    let work = || {
        let mut queue = lock();
        while !queue.is_done() {
            let Some((bout, weight)) = queue.take() else {
                queue = has_room.wait(queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            drop(queue);
            // The others would wait for ever on the room that a panic took with it.
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| play(bout)));
            queue = lock();
            queue.room += weight;
            match outcome.unwrap_or_else(|_| {
                Err(Failure::work("a fault stopped a match; run again to go on"))
            }) {
                Ok(fell_silent) => {
                    for (side, fell_silent) in bout.sides.into_iter().zip(fell_silent) {
                        *queue.is_mute.entry(side).or_insert(true) &= fell_silent;
                    }
                }
                Err(failure) => _ = queue.failure.get_or_insert(failure),
            }
            has_room.notify_all();
        }
    };
    thread::scope(|scope| (0..room).for_each(|_| _ = scope.spawn(work)));
    lock().failure.take().map_or(Ok(()), Err)
}
