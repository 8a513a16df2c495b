//! `salvage`: tow home whatever makes the shortest trip, and rob an enemy that is towing.

use tickpit_protocol::ZoneKind;

use super::{Goal, Situation, Task, nearest, towing::Towing};
use crate::memory::Sighting;

/// A hit cuts the rope of an enemy this near, and its load is then the nearest there is.
const ROB_METERS: f64 = 10.0;

pub(super) fn plan(now: &mut Situation<'_>, towing: &mut Towing) -> Option<Task> {
    let (sense, me, here) = (now.sense, now.sense.me(), now.sense.position());
    let depots =
        sense.memory.zones_of(ZoneKind::Depot).filter(|it| it.team.is_none() || it.team == me.team);
    let depot = nearest(here, depots, |it| it.position.xy())?;
    if me.towing_id.is_some() {
        return Some(towing.deliver(now, depot));
    }
    let trip = |body: &&Sighting| {
        let haul = body.position.distance(depot.position.xy()) / sense.tow.speed_factor.max(0.1);
        body.position.distance(here) + 0.5 * haul + 15.0 * now.rank_toward(body.position) as f64
    };
    let is_loot = |body: &&Sighting| body.is_towable && !body.is_taken && me.is_foreign(&body.team);
    let mut loot: Vec<_> = sense.memory.sightings().filter(is_loot).collect();
    loot.sort_by(|a, b| trip(a).total_cmp(&trip(b)));
    let thief = now
        .contacts
        .current(sense)
        .find(|it| it.is_towing && it.position.distance(here) < ROB_METERS);
    match loot.into_iter().take(3).find(|body| now.pilot.has_way_to(sense, body.position)) {
        Some(body) => Some(towing.fetch(now, body, Some(depot))),
        None => thief.map(|it| Task::to(Goal::within(it.position, 4.0))),
    }
}
