//! What each observer calls a shot or a drone.
//!
//! One number for all observers would count the launches that fog hides. So each observer numbers
//! them in the order that it first saw them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use tickpit_protocol::space::DVec2;

use crate::{UnitId, lineup::Found};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Aliases(Vec<(UnitId, u64)>);

impl Aliases {
    pub fn of(&self, observer: UnitId) -> Option<u64> {
        self.0.iter().find(|(unit, _)| *unit == observer).map(|(_, number)| *number)
    }

    /// Gives the thing the observer's next number. `seen` counts the numbers given so far.
    pub fn give(&mut self, observer: UnitId, seen: &mut u64) -> u64 {
        *seen += 1;
        self.0.push((observer, *seen));
        *seen
    }
}

/// Numbers what the observer sees for the first time. Things that appear together go by place,
/// since the order in which they were launched may have been hidden.
pub(super) fn number_newcomers<T>(
    observer: UnitId,
    seen: &mut u64,
    things: &mut [T],
    mut newcomers: Found,
    parts: impl Fn(&mut T) -> (DVec2, &mut Aliases),
) {
    newcomers.sort_by(|&a, &b| {
        let (a, b) = (parts(&mut things[a]).0, parts(&mut things[b]).0);
        a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
    });
    for index in newcomers {
        parts(&mut things[index]).1.give(observer, seen);
    }
}

pub(crate) fn drone_name(number: u64) -> Arc<str> {
    numbered("drone-", number)
}

pub(super) fn shot_name(number: u64) -> Arc<str> {
    numbered("shot-", number)
}

/// Each frame names each shot and drone in sight, so this spares `format!` and its allocation.
fn numbered(prefix: &str, number: u64) -> Arc<str> {
    let mut name = SmallVec::<[u8; 32]>::from_slice(prefix.as_bytes());
    name.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    str::from_utf8(&name).unwrap_or_default().into()
}
