//! Which replay is made next. The store has the list of those that wait, so this holds only what is out of turn.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

use parking_lot::Mutex;
use tickpit_store::{ReplayBacklog, now_ms};
use tokio::sync::{Notify, watch};

const MAX_WANTED: usize = 256;
/// Each search of the store names all of these. Past this many, small replays wait for large ones.
const MAX_LARGE: usize = 1024;

#[derive(Default)]
pub(crate) struct ReplayQueue {
    lists: Mutex<Lists>,
    pub(super) has_work: Notify,
    pub(super) has_large_work: Notify,
    pub(super) may_have_backlog: Notify,
    pub(super) backlog: Mutex<ReplayBacklog>,
    /// Changes whenever a replay is done.
    progress: watch::Sender<()>,
}

#[derive(Default)]
struct Lists {
    /// The replays that a request is waiting for. They are made first.
    wanted: VecDeque<Arc<str>>,
    /// Those that have been put aside for the workers that make large ones.
    large: VecDeque<Arc<str>>,
    /// Those that are being made, or are in `large`.
    taken: BTreeSet<Arc<str>>,
}

impl ReplayQueue {
    /// Call it when the store may have a match with no replay.
    pub fn wake(&self) {
        self.has_work.notify_one();
        self.may_have_backlog.notify_one();
    }

    pub fn progress(&self) -> watch::Receiver<()> {
        self.progress.subscribe()
    }

    /// How many matches wait for this server to make their replay, and the longest wait in seconds.
    pub fn backlog(&self) -> (u64, f64) {
        let ReplayBacklog { matches, oldest_end_ms } = *self.backlog.lock();
        (matches, oldest_end_ms.map_or(0, |end| now_ms().saturating_sub(end)) as f64 / 1000.0)
    }

    pub fn hurry(&self, session_id: &Arc<str>) {
        let Lists { wanted, large, taken } = &mut *self.lists.lock();
        if let Some(place) = large.iter().position(|id| id == session_id) {
            large.make_contiguous()[..=place].rotate_right(1);
        } else if wanted.len() < MAX_WANTED
            && !wanted.contains(session_id)
            && !taken.contains(session_id)
        {
            wanted.push_back(Arc::clone(session_id));
            self.has_work.notify_one();
        }
    }

    pub(super) fn next_wanted(&self) -> Option<Arc<str>> {
        self.lists.lock().wanted.pop_front()
    }

    pub(super) fn taken(&self) -> Vec<String> {
        self.lists.lock().taken.iter().map(ToString::to_string).collect()
    }

    /// Returns false if another worker has it.
    pub(super) fn take(&self, session_id: &Arc<str>) -> bool {
        self.lists.lock().taken.insert(Arc::clone(session_id))
    }

    /// Leaves a replay that has been taken to the workers for large ones. Returns false if they have too many.
    pub(super) fn put_aside(&self, session_id: &Arc<str>, is_wanted: bool) -> bool {
        let large = &mut self.lists.lock().large;
        let has_room = large.len() < MAX_LARGE;
        if has_room {
            large.insert(if is_wanted { 0 } else { large.len() }, Arc::clone(session_id));
            self.has_large_work.notify_one();
        }
        has_room
    }

    pub(super) fn next_large(&self) -> Option<Arc<str>> {
        self.lists.lock().large.pop_front()
    }

    /// Call it whether or not the replay was made.
    pub(super) fn release(&self, session_id: &str) {
        self.lists.lock().taken.remove(session_id);
        self.progress.send_replace(());
    }
}
