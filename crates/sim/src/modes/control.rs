//! `control`: a side alone in a control zone holds it, and gains a second each second for each zone
//! that it holds. The first to `targetSeconds` wins.

use tickpit_protocol::{Criterion, ModeParams, TICK_SECONDS, ZoneKind};

use super::{Mode, Side, TeamEntry, is_in};
use crate::World;

const TARGET_SECONDS: f64 = 30.0;

pub(super) struct Control;

impl Mode for Control {
    fn tick(&self, world: &mut World) {
        for zone in world.zones.iter_mut().filter(|zone| zone.kind == ZoneKind::Control) {
            let mut inside: Vec<_> = world
                .units
                .iter_mut()
                .filter(|unit| unit.is_up() && is_in(zone, &unit.body))
                .collect();
            let is_contested = inside.iter().any(|unit| !unit.is_ally_of(inside[0]));
            let holder = inside.first().map(|unit| unit.side).filter(|_| !is_contested);
            zone.contested = Some(is_contested);
            zone.holder = holder.map(|side| world.sides[side].name.clone());
            if let Some(side) = holder {
                world.sides[side].points += TICK_SECONDS;
                let share = TICK_SECONDS / inside.len() as f64;
                inside.iter_mut().for_each(|unit| unit.record.points += share);
            }
        }
    }

    fn target(&self, world: &World) -> Option<f64> {
        Some(world.arena.mode_settings.target_seconds.unwrap_or(TARGET_SECONDS))
    }

    fn score_counts(&self) -> Criterion {
        Criterion::SecondsHeld
    }

    fn team_entry(&self, world: &World, side: &Side, _: f64) -> TeamEntry {
        TeamEntry { progress: side.progress(world, TARGET_SECONDS), ..TeamEntry::default() }
    }

    fn describe(&self, world: &World, params: &mut ModeParams) {
        params.target_seconds = self.target(world);
    }
}
