//! What each observer calls a shot or a drone.
//!
//! One number for all observers would count the launches that fog hides. So each observer numbers
//! them in the order that it first saw them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickpit_protocol::space::DVec2;

use crate::UnitId;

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
pub(super) fn number_newcomers<'a>(
    observer: UnitId,
    seen: &mut u64,
    things: impl Iterator<Item = (DVec2, &'a mut Aliases)>,
    sees: impl Fn(DVec2) -> bool,
) {
    let mut new: Vec<_> =
        things.filter(|(at, aliases)| aliases.of(observer).is_none() && sees(*at)).collect();
    new.sort_by(|(a, _), (b, _)| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    for (_, aliases) in new {
        aliases.give(observer, seen);
    }
}

pub(crate) fn drone_name(number: u64) -> Arc<str> {
    format!("drone-{number}").into()
}

pub(super) fn shot_name(number: u64) -> Arc<str> {
    format!("shot-{number}").into()
}
