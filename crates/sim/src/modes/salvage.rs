//! `salvage`: an object or an enemy's corpse that comes into a side's depot scores once, and is
//! gone. A depot of no team scores for whoever brought the thing there.

use tickpit_protocol::{Criterion, ModeParams, Zone};

use super::{Mode, Side, SideId, TeamEntry, is_in};
use crate::{World, log::LogEvent, prop::Prop};

pub(super) struct Salvage;

impl Mode for Salvage {
    fn tick(&self, world: &mut World) {
        for id in 0..world.props.len() {
            let prop = &world.props[id];
            let depots = world
                .mode_zones()
                .filter(|depot| prop.body.is_in_play() && is_in(depot, &prop.body));
            let Some(side) = depots.filter_map(|depot| scoring_side(world, depot, prop)).next()
            else {
                continue;
            };
            world.credit_delivery(id, side);
            world.remove_prop(id);
            world.props[id].is_delivered = true;
            world.log.events.push(LogEvent::Scored { side });
        }
    }

    fn target(&self, world: &World) -> Option<f64> {
        world.arena.mode_settings.target_score.map(f64::from)
    }

    fn score_counts(&self) -> Criterion {
        Criterion::Deliveries
    }

    fn team_entry(&self, world: &World, side: &Side, _: f64) -> TeamEntry {
        let progress = side.progress(world, world.layout.objects.len() as f64);
        TeamEntry { score: side.points, progress, tiles: 0 }
    }

    fn describe(&self, world: &World, params: &mut ModeParams) {
        params.target_score = world.arena.mode_settings.target_score;
    }
}

/// The side that this prop scores for in this depot, if any.
fn scoring_side(world: &World, depot: &Zone, prop: &Prop) -> Option<SideId> {
    let side = match &depot.team {
        Some(team) => world.sides.iter().position(|side| side.is_team && side.name == *team)?,
        None => world.units[prop.handler?].side,
    };
    let is_own_dead = prop.is_corpse() && prop.team.as_ref() == Some(&world.sides[side].name);
    (!is_own_dead).then_some(side)
}
