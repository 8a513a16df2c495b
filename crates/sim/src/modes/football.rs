//! `football`: a ball in a goal zone scores against the team that defends it, and everything goes
//! back to where it began.

use tickpit_protocol::{Criterion, Incapacitation, ModeParams, ObjectKind, ticks};

use super::{Mode, RespawnRule, Side, TeamEntry, is_in};
use crate::{World, log::LogEvent, prop::PropId};

const RESPAWN_DELAY_SECONDS: f64 = 5.0;

pub(super) struct Football;

fn incapacitation(world: &World) -> (Incapacitation, f64) {
    let settings = &world.arena.mode_settings;
    let delay = world.arena.respawn.map(|it| it.delay_seconds).or(settings.respawn_delay_seconds);
    (
        settings.incapacitation.unwrap_or(Incapacitation::RespawnDelay),
        delay.unwrap_or(RESPAWN_DELAY_SECONDS),
    )
}

impl Mode for Football {
    fn tick(&self, world: &mut World) {
        let balls: Vec<_> =
            (0..world.props.len()).filter(|&id| world.props[id].kind == ObjectKind::Ball).collect();
        let goals = balls.iter().filter(|&&ball| score(world, ball)).count();
        if goals > 0 {
            world.shots.clear();
            balls.iter().for_each(|&ball| world.return_prop(ball));
            world.return_units();
        }
        for ball in balls {
            if !world.props[ball].body.is_in_play() {
                world.return_prop(ball);
            }
        }
    }

    fn target(&self, world: &World) -> Option<f64> {
        world.arena.mode_settings.target_score.map(f64::from)
    }

    fn score_counts(&self) -> Criterion {
        Criterion::Goals
    }

    fn team_entry(&self, _: &World, side: &Side, _: f64) -> TeamEntry {
        TeamEntry { score: side.points, ..TeamEntry::default() }
    }

    fn describe(&self, world: &World, params: &mut ModeParams) {
        let (rule, delay) = incapacitation(world);
        params.target_score = world.arena.mode_settings.target_score;
        params.incapacitation = Some(rule);
        params.respawn_delay_seconds = (rule == Incapacitation::RespawnDelay).then_some(delay);
    }

    fn respawn_rule(&self, world: &World) -> Option<RespawnRule> {
        match incapacitation(world) {
            (Incapacitation::Permanent, _) => None,
            (Incapacitation::RespawnDelay, delay) => {
                Some(RespawnRule { after_ticks: ticks(delay), leaves_corpse: true })
            }
            (Incapacitation::None, _) => Some(RespawnRule { after_ticks: 0, leaves_corpse: false }),
        }
    }

    fn allows_kicks(&self) -> bool {
        true
    }
}

/// Counts a goal if the ball is in one: for the side that last played it, or after an own goal for
/// every other side.
fn score(world: &mut World, ball: PropId) -> bool {
    let ball = &world.props[ball];
    let Some(goal) =
        world.mode_zones().find(|goal| ball.body.is_in_play() && is_in(goal, &ball.body))
    else {
        return false;
    };
    let attacks = |side: &usize| Some(&world.sides[*side].name) != goal.team.as_ref();
    let scorer = ball.handler.filter(|&unit| attacks(&world.units[unit].side));
    let sides: Vec<_> = match scorer {
        Some(unit) => vec![world.units[unit].side],
        None => (0..world.sides.len()).filter(attacks).collect(),
    };
    if let Some(unit) = scorer {
        world.units[unit].record.points += 1.0;
    }
    for side in sides {
        world.sides[side].points += 1.0;
        world.log.events.push(LogEvent::Scored { side });
    }
    true
}
