//! `capture`: find the enemy's flag by tapping its beacon or by searching its stands, tow it home with an
//! escort, and run down whoever takes ours.

use tickpit_geometry::DVec2;
use tickpit_protocol::{Action, FlagState, FlagStatus, ZoneKind};

use super::{Goal, Situation, Task, nearest, towing::Towing};
use crate::{
    Mechanic,
    memory::Sighting,
    skills::{FlagWatch, own_base},
    veteran::scouting::can_fly,
};

/// A chaser aims this share of its distance ahead of the thief.
const CUT_OFF_SHARE: f64 = 0.4;

/// An escort fights enemies this near, and a searcher those nearer still. The one to take the flag fights none.
const ESCORT_METERS: f64 = 12.0;
const SEARCH_GUARD_METERS: f64 = 8.0;

/// A corpse further away than this is not worth the trip.
const TAP_METERS: f64 = 25.0;

/// This many go after their own flag. The rest do too, once the team has the other flag.
const CHASERS: usize = 2;

/// A hack costs 5, and then needs some left.
const HACK_ENERGY: f64 = 10.0;

pub(super) fn plan(
    now: &mut Situation<'_>,
    flags: &FlagWatch,
    towing: &mut Towing,
) -> Option<Task> {
    let (sense, me, here) = (now.sense, now.sense.me(), now.sense.position());
    let base = own_base(sense);
    if let Some(base) = base.filter(|_| me.towing_id.is_some()) {
        return Some(towing.deliver(now, base));
    }
    let (ours, theirs): (Vec<_>, Vec<_>) =
        sense.params().flags.iter().partition(|it| Some(&it.team) == me.team.as_ref());
    let prize =
        nearest(here, theirs.into_iter(), |it| flags.place_of(it).unwrap_or(DVec2::splat(1e4)))?;
    let loose = sense
        .memory
        .sighting(&prize.id)
        .filter(|it| it.is_in_sight && prize.state != FlagState::Taken);
    let stolen = ours.iter().filter(|it| it.state != FlagState::Home);
    let stolen = stolen.filter_map(|flag| Some((*flag, flags.place_of(flag)?))).next();

    let mut task = match (loose, stolen) {
        (Some(body), _) if now.rank_toward(body.position) == 0 => towing.fetch(now, body, base),
        (_, Some((flag, at)))
            if now.rank_toward(at) < CHASERS || prize.state == FlagState::Taken =>
        {
            recover(now, flag, at)
        }
        _ => match flags.place_of(prize) {
            Some(at) => raid(now, prize, at),
            None if prize.state == FlagState::Taken => {
                Task::to(Goal::within(base?.position.xy(), 10.0))
            }
            None => search(now, flags, prize)?,
        },
    };
    task.rest = (0.3, 0.8);
    Some(task)
}

fn recover(now: &Situation<'_>, flag: &FlagStatus, at: DVec2) -> Task {
    let goal = match flag.state {
        FlagState::Dropped => Goal::through(at, 0.0),
        _ => {
            // The thief has moved on since the flag was placed, and it is heading for its base.
            let bases = now
                .sense
                .memory
                .zones_of(ZoneKind::Base)
                .filter(|it| it.team != now.sense.me().team);
            let onward = nearest(at, bases, |it| it.position.xy())
                .map_or(DVec2::ZERO, |it| it.position.xy() - at);
            let lead = CUT_OFF_SHARE * at.distance(now.sense.position());
            Goal::within(at + onward.clamp_length_max(lead), 2.0)
        }
    };
    Task { is_bold: true, posts: vec![at], ..Task::to(goal) }
}

fn raid(now: &Situation<'_>, flag: &FlagStatus, at: DVec2) -> Task {
    let is_escort = flag.state == FlagState::Taken || now.rank_toward(at) > 0;
    let goal = Goal::within(at, if is_escort { 4.0 } else { 1.0 });
    let engage_meters = if is_escort { ESCORT_METERS } else { 0.0 };
    Task { engage_meters, ..Task::to(goal) }
}

fn search(now: &mut Situation<'_>, flags: &FlagWatch, flag: &FlagStatus) -> Option<Task> {
    let (sense, here) = (now.sense, now.sense.position());
    let mut stands: Vec<_> = flags.unsearched(sense, flag).map(|it| it.position.xy()).collect();
    let effort = |at: &DVec2| at.distance(here) + 12.0 * now.rank_toward(*at) as f64;
    stands.sort_by(|a, b| effort(a).total_cmp(&effort(b)));
    if let Some(task) = tap_beacon(now, flag).filter(|_| stands.len() > 1) {
        return Some(task);
    }
    let goal = Goal::through(*stands.first()?, 1.0);
    let posts = stands.into_iter().skip(1).filter(|&at| can_fly(sense, here, at)).take(2).collect();
    Some(Task { engage_meters: SEARCH_GUARD_METERS, posts, ..Task::to(goal) })
}

/// Hacks one of the flag's team's corpses, if one is near, and stays until the beacon has spoken.
fn tap_beacon(now: &mut Situation<'_>, flag: &FlagStatus) -> Option<Task> {
    let (sense, me, here) = (now.sense, now.sense.me(), now.sense.position());
    if !sense.may_use(Mechanic::Hack)
        || me.energy_reserve < HACK_ENERGY
        || sense.params().beacon_seconds.is_none()
    {
        return None;
    }
    let is_theirs = |body: &&Sighting| body.is_corpse && body.team.as_ref() == Some(&flag.team);
    let corpse = nearest(here, sense.memory.sightings().filter(is_theirs), |it| it.position)?;
    let (away, range) = (corpse.position.distance(here), sense.stats.hack_range_meters);
    // One is enough, if it can tell the others.
    if away > TAP_METERS || sense.may_use(Mechanic::Signals) && now.rank_toward(corpse.position) > 0
    {
        return None;
    }
    let is_tapping = me.hacking_corpse_id.is_some();
    if !is_tapping && corpse.is_in_sight && away <= range {
        now.orders.add(Action::Hack { target_id: corpse.id.clone() });
    }
    let is_near = !is_tapping && away < range + 3.0;
    let slack = if is_tapping || corpse.is_in_sight { 0.8 * range } else { 1.5 };
    Some(Task {
        interest: is_near.then_some(corpse.position),
        ..Task::to(Goal::within(corpse.position, slack))
    })
}
