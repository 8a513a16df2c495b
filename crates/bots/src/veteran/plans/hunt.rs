//! `last-standing` and `sandbox`: keep the reserve high, stay with the team, and find the enemy.

use super::{Goal, Situation, Task, nearest};
use crate::skills::stays_in_ring;

/// Among several rivals, it fights only one that comes this near.
const CROWD_GUARD_METERS: f64 = 10.0;

/// A teammate further away than this is rejoined.
const TEAM_METERS: f64 = 6.0;

pub(super) fn plan(now: &mut Situation<'_>) -> Task {
    let (sense, here) = (now.sense, now.sense.position());
    let mates = &sense.observation.teammates;
    let lead = now.contacts.nearest(sense, 8.0).map(|it| it.position_at(sense.now_seconds));
    let leader =
        nearest(here, mates.iter().filter(|mate| mate.id < sense.me().id), |it| it.position.xy());
    // With several rivals and no team, each fight is best left to the others.
    let is_crowded =
        mates.is_empty() && sense.params().alive_count > 2 && sense.params().ring.is_some();
    let goal = match (lead.filter(|&at| stays_in_ring(sense, at, 4.0)), leader) {
        _ if is_crowded => Goal::within(here, 1.0),
        (Some(at), _) => Goal::within(at, 1.0),
        (None, Some(leader)) => Goal::within(leader.position.xy(), TEAM_METERS / 2.0),
        (None, None) => now.search(),
    };
    let engage_meters = if is_crowded { CROWD_GUARD_METERS } else { f64::MAX };
    Task { engage_meters, rest: (0.75, 0.97), ..Task::to(goal) }
}
