//! Building a frame's lists out of those of an earlier frame. Much of what a list costs is its
//! allocation and the counting of its shared ids, and from one frame to the next few ids change.

use std::sync::Arc;

use tickpit_protocol::{ActionType, Drone, Observation, Projectile, Teammate, VisiblePlayer};

/// What can be used again of an observation that has been read. It never shows in the new one.
#[derive(Default)]
pub struct Leftovers {
    pub(super) actions: Vec<ActionType>,
    pub(super) players: Vec<VisiblePlayer>,
    pub(super) shots: Vec<Projectile>,
    pub(super) drones: Vec<Drone>,
    pub(super) teammates: Vec<Teammate>,
}

impl Leftovers {
    pub fn taken_from(seen: &mut Observation) -> Self {
        use std::mem::take;
        Self {
            actions: take(&mut seen.arena.allowed_actions),
            players: take(&mut seen.visible_players),
            shots: take(&mut seen.visible_projectiles),
            drones: take(&mut seen.visible_drones),
            teammates: take(&mut seen.teammates),
        }
    }
}

/// Describes each thing, given what stood in its place in the old list.
#[inline]
pub(super) fn rewrite<T, View>(
    old: Vec<View>,
    mut things: impl Iterator<Item = T>,
    describe: impl Fn(T, Option<View>) -> View,
) -> Vec<View> {
    // This collects into the old list's memory.
    let mut list: Vec<_> =
        old.into_iter().zip(&mut things).map(|(old, thing)| describe(thing, Some(old))).collect();
    list.extend(things.map(|thing| describe(thing, None)));
    list
}

/// The same as a clone of `name`.
#[inline]
pub(super) fn again(old: Option<Arc<str>>, name: &Arc<str>) -> Arc<str> {
    old.filter(|old| Arc::ptr_eq(old, name)).unwrap_or_else(|| Arc::clone(name))
}
