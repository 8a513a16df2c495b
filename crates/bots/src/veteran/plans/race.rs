//! `race`: drive through the nearest next checkpoint, without slowing for it.

use tickpit_protocol::{Zone, ZoneKind};

use super::{Goal, Situation, Task, nearest};

pub(super) fn plan(now: &mut Situation<'_>) -> Option<Task> {
    let (sense, order) = (now.sense, now.sense.params().next_checkpoint_order);
    let place = |zone: &&Zone| zone.position.xy();
    let next = sense.memory.zones_of(ZoneKind::Checkpoint).filter(|zone| zone.order == order);
    let next = nearest(sense.position(), next, place)?;
    let goal = Goal::through(next.position.xy(), (next.radius_meters - 0.4).max(0.0));
    Some(Task { is_bold: true, rest: (0.03, 0.12), ..Task::to(goal) })
}
