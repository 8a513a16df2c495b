//! `control`: stand in a zone that no teammate holds, and dodge within it.

use tickpit_protocol::{Zone, ZoneKind};

use super::{Goal, Situation, Task};

/// Every second in the zone counts, so the unit takes some hits to stay in it.
const HASTE: f64 = 2.0;

pub(super) fn plan(now: &mut Situation<'_>) -> Option<Task> {
    let (sense, here) = (now.sense, now.sense.position());
    let effort = |zone: &&Zone| {
        let at = zone.position.xy();
        at.distance(here) + 100.0 * now.rank_toward(at).min(1) as f64
    };
    let zone =
        sense.memory.zones_of(ZoneKind::Control).min_by(|a, b| effort(a).total_cmp(&effort(b)))?;
    let goal = Goal { haste: HASTE, ..Goal::within(zone.position.xy(), 0.7 * zone.radius_meters) };
    // One unit holds a zone as well as two, so the second is free to fight.
    let engage_meters = if now.rank_toward(zone.position.xy()) > 0 { 12.0 } else { 0.0 };
    Some(Task { is_bold: true, engage_meters, rest: (0.0, 0.0), ..Task::to(goal) })
}
