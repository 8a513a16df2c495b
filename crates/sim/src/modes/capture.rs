//! `capture`: tow another team's flag into your own base. A flag that is captured, lost or left goes back.

use rand::RngExt;
use tickpit_geometry::{DVec2, round3};
use tickpit_protocol::{
    Criterion, FlagStatus, ModeParams, ObjectKind, Point, Signal, ZoneKind, seconds, ticks,
};

use super::{Mode, RankKey, Side, SideId, TeamEntry, is_in};
use crate::{
    World,
    log::LogEvent,
    prop::{FlagAway, Prop, PropId},
    unit::Unit,
    world::RandomUse,
};

const RETURN_SECONDS: f64 = 10.0;

/// A flag that is pushed further than this from its stand counts as dropped.
const STAND_METERS: f64 = 1.0;

/// A unit sends its own dropped flag back by coming this near to touching it.
const TOUCH_METERS: f64 = 0.5;

pub(super) struct Capture;

fn return_ticks(world: &World) -> u64 {
    ticks(world.arena.mode_settings.return_seconds.unwrap_or(RETURN_SECONDS))
}

impl Mode for Capture {
    fn tick(&self, world: &mut World) {
        for id in 0..world.props.len() {
            if world.props[id].kind != ObjectKind::Flag {
                continue;
            }
            let before = world.props[id].flag_state();
            if let Some(side) = capturing_side(world, &world.props[id]) {
                capture(world, id, side);
            } else if must_return(world, &world.props[id]) {
                world.return_prop(id);
            } else {
                follow(world, id);
            }
            let state = world.props[id].flag_state();
            if state != before {
                world.log.events.push(LogEvent::FlagChanged { flag: id, state });
            }
            call_team(world, id);
        }
    }

    fn target(&self, world: &World) -> Option<f64> {
        world.arena.mode_settings.target_score.map(f64::from)
    }

    /// Eliminations break a tie.
    fn rank_key(&self, side: &Side, members: &[&Unit]) -> RankKey {
        [side.points, members.iter().map(|unit| f64::from(unit.record.eliminations)).sum(), 0.0]
    }

    fn has_won(&self, world: &World, side: &Side, _: &[&Unit]) -> bool {
        side.has_rivals(world) || side.has_reached(self.target(world))
    }

    fn score_counts(&self) -> Criterion {
        Criterion::Captures
    }

    fn ranks_by(&self) -> Vec<Criterion> {
        vec![Criterion::Captures, Criterion::Eliminations]
    }

    fn team_entry(&self, _: &World, side: &Side, _: f64) -> TeamEntry {
        TeamEntry { score: side.points, ..TeamEntry::default() }
    }

    fn describe(&self, world: &World, params: &mut ModeParams) {
        params.target_score = world.arena.mode_settings.target_score;
        params.beacon_seconds = world.arena.mode_settings.beacon_seconds;
        let flags = world.props.iter().filter(|prop| prop.kind == ObjectKind::Flag);
        let status = |flag: &Prop| FlagStatus {
            id: flag.id.clone(),
            team: flag.team.clone().unwrap_or_default(),
            state: flag.flag_state(),
            returns_in_seconds: match flag.away {
                Some(FlagAway::Dropped { tick }) => {
                    Some(round3(seconds((tick + return_ticks(world)).saturating_sub(world.tick))))
                }
                _ => None,
            },
        };
        params.flags = flags.map(status).collect();
    }
}

fn capturing_side(world: &World, flag: &Prop) -> Option<SideId> {
    let mut bases = world.mode_zones().filter(|base| base.team != flag.team);
    let base = bases.find(|base| flag.body.is_in_play() && is_in(base, &flag.body))?;
    world.sides.iter().position(|side| side.is_team && Some(&side.name) == base.team.as_ref())
}

fn capture(world: &mut World, id: PropId, side: SideId) {
    world.credit_delivery(id, side);
    world.log.events.push(LogEvent::Scored { side });
    world.props[id].origin = next_stand(world, id);
    world.return_prop(id);
}

/// Another of its team's stands, so that it has to be found again.
fn next_stand(world: &World, id: PropId) -> DVec2 {
    let flag = &world.props[id];
    let stands = world.zones.iter().filter(|it| it.kind == ZoneKind::Stand && it.team == flag.team);
    let others: Vec<_> =
        stands.map(|it| it.position.xy()).filter(|&at| at != flag.origin).collect();
    let draw = world.rng(RandomUse::FlagStand, id).random_range(0..others.len().max(1) as u32);
    others.get(draw as usize).copied().unwrap_or(flag.origin)
}

fn must_return(world: &World, flag: &Prop) -> bool {
    let touches = |unit: &Unit| {
        let reach = unit.body.radius_meters + flag.body.radius_meters + TOUCH_METERS;
        let apart = (unit.body.position - flag.body.position).extend(unit.body.z - flag.body.z);
        unit.is_up() && unit.team == flag.team && apart.length() <= reach
    };
    let is_recovered =
        |tick: u64| world.tick - tick >= return_ticks(world) || world.units.iter().any(touches);
    !flag.body.is_in_play()
        || flag.towed_by.is_none()
            && matches!(flag.away, Some(FlagAway::Dropped { tick }) if is_recovered(tick))
}

fn follow(world: &mut World, id: PropId) {
    let (tick, flag) = (world.tick, &mut world.props[id]);
    flag.away = match flag.away {
        _ if flag.towed_by.is_some() => Some(FlagAway::Taken),
        None if flag.body.position.distance(flag.origin) <= STAND_METERS => None,
        None | Some(FlagAway::Taken) => Some(FlagAway::Dropped { tick }),
        dropped => dropped,
    };
}

/// The beacon. Whoever hacks one of the team's corpses hears it too.
fn call_team(world: &mut World, id: PropId) {
    let period = world.arena.mode_settings.beacon_seconds.map(ticks);
    if period.is_some_and(|period| world.tick.is_multiple_of(period)) {
        let flag = &world.props[id];
        let signal = Signal {
            from_id: flag.id.clone(),
            tick: world.tick,
            message: "beacon".into(),
            position: Some(Point::rounded(flag.body.position)),
        };
        world.broadcast(None, flag.team.clone(), signal);
    }
}
