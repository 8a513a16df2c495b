//! Which connection gives way when the server has no room for a new one.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};

/// A new connection has this long to send its request, unless there is a crowd of them.
const GRACE: Duration = Duration::from_secs(1);
/// Connections that have sent a valid request give way only if more than this many are in one state.
const CROWD: usize = 32;

/// In the order of giving way. A WebSocket has none of these, and never gives way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// It has sent no valid request.
    Unproven,
    /// It is between requests, or takes a reply.
    Idle,
    /// Its request waits for an answer, as a long poll does.
    Waiting,
}

#[derive(Default)]
pub(super) struct Evictions(Mutex<Queues>);

#[derive(Default)]
struct Queues {
    /// For each standing, those that have had it longest come first.
    by_standing: [BTreeMap<u64, (Instant, Arc<Notify>)>; 3],
    last_number: u64,
}

/// One connection's place in the queues.
pub(super) struct Place {
    evictions: Arc<Evictions>,
    at: Mutex<Option<(Standing, u64)>>,
    evicted: Arc<Notify>,
}

impl Evictions {
    pub fn add(self: &Arc<Self>) -> Place {
        let place =
            Place { evictions: Arc::clone(self), at: Mutex::default(), evicted: Arc::default() };
        place.move_to(Some(Standing::Unproven));
        place
    }

    /// Tells one connection to close. Returns false if none has to.
    pub fn evict_one(&self) -> bool {
        let [unproven, idle, waiting] = &mut self.0.lock().by_standing;
        let has_had_its_time = unproven.len() > CROWD
            || unproven.first_key_value().is_some_and(|(_, (since, _))| since.elapsed() > GRACE);
        let crowd = [idle, waiting].into_iter().find(|queue| queue.len() > CROWD);
        let queue = crowd.filter(|_| !has_had_its_time).unwrap_or(unproven);
        queue.pop_first().map(|(_, (_, evicted))| evicted.notify_one()).is_some()
    }
}

impl Place {
    /// Returns the standing that it had.
    pub fn move_to(&self, standing: Option<Standing>) -> Option<Standing> {
        let (mut at, mut queues) = (self.at.lock(), self.evictions.0.lock());
        queues.last_number += 1;
        let number = queues.last_number;
        if let Some(standing) = standing {
            queues.by_standing[standing as usize]
                .insert(number, (Instant::now(), Arc::clone(&self.evicted)));
        }
        let (earlier, number) = std::mem::replace(&mut *at, standing.map(|it| (it, number)))?;
        queues.by_standing[earlier as usize].remove(&number);
        Some(earlier)
    }

    pub async fn until_evicted(&self) {
        self.evicted.notified().await;
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.move_to(None);
    }
}
