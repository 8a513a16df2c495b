//! `race`: through the checkpoints in order. A team is as far along as its leader.

use tickpit_protocol::{Criterion, seconds};

use super::{Mode, RankKey, Side, TeamEntry, is_in};
use crate::{World, log::LogEvent, unit::Unit};

pub(super) struct Race;

/// The orders of the course, lowest first. Checkpoints that share one are alternatives.
fn course(world: &World) -> Vec<u32> {
    let mut orders: Vec<_> = world.mode_zones().filter_map(|zone| zone.order).collect();
    orders.sort_unstable();
    orders.dedup();
    orders
}

fn next_order(course: &[u32], unit: &Unit) -> Option<u32> {
    course.get(unit.record.points as usize).copied()
}

impl Mode for Race {
    fn tick(&self, world: &mut World) {
        let course = course(world);
        for id in 0..world.units.len() {
            let unit = &world.units[id];
            let Some(order) = next_order(&course, unit).filter(|_| unit.is_up()) else { continue };
            if world.mode_zones().any(|zone| zone.order == Some(order) && is_in(zone, &unit.body)) {
                let unit = &mut world.units[id];
                unit.record.points += 1.0;
                unit.record.last_point_tick = world.tick;
                let side = &mut world.sides[unit.side];
                side.points = side.points.max(unit.record.points);
                world.log.events.push(LogEvent::PassedCheckpoint { unit: id, order });
            }
        }
    }

    fn target(&self, world: &World) -> Option<f64> {
        Some(course(world).len() as f64).filter(|&count| count > 0.0)
    }

    /// Of sides that are equally far along, the side that got there first ranks higher.
    fn rank_key(&self, side: &Side, members: &[&Unit]) -> RankKey {
        let leaders = members.iter().filter(|unit| unit.record.points == side.points);
        [
            side.points,
            -seconds(leaders.map(|unit| unit.record.last_point_tick).min().unwrap_or(0)),
            0.0,
        ]
    }

    fn score_counts(&self) -> Criterion {
        Criterion::Checkpoints
    }

    fn ranks_by(&self) -> Vec<Criterion> {
        vec![Criterion::Checkpoints, Criterion::SecondsTaken]
    }

    fn team_entry(&self, world: &World, side: &Side, _: f64) -> TeamEntry {
        TeamEntry { progress: side.progress(world, 1.0), ..TeamEntry::default() }
    }

    fn next_checkpoint_order(&self, world: &World, unit: &Unit) -> Option<u32> {
        next_order(&course(world), unit)
    }
}
