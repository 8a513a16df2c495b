//! The `goal` part of an observation: the object that the stage or the mode is about, and where it must go.

use std::sync::Arc;

use tickpit_geometry::DVec2;
use tickpit_protocol::{Condition, HackTarget, ObjectKind, Selection, Zone, ZoneKind};

use super::{Scene, flag, squash};

pub const COLUMNS: [&str; 10] = [
    "present",
    "direction_x",
    "direction_y",
    "distance",
    "in_sight",
    "towing",
    "zone",
    "zone_x",
    "zone_y",
    "zone_distance",
];

/// A unit that gets this near to where it last saw a body would have run into it.
const GONE_METERS: f64 = 0.6;

#[derive(Clone)]
pub struct Goal {
    pub id: Arc<str>,
    /// Where it was last seen. A load trails out of sight, so it counts as being where its unit is.
    pub position: DVec2,
    /// The centre of the zone that it must reach, if it has one and that is known.
    pub destination: Option<DVec2>,
    /// The stage, and the points of all sides, when it was seen.
    pub round: (u32, f64),
    is_in_sight: bool,
}

/// A body in sight. A corpse has the kind `Corpse`.
struct Body<'a> {
    id: &'a Arc<str>,
    kind: ObjectKind,
    team: &'a Option<Arc<str>>,
    position: DVec2,
}

/// The goal after this frame: the load on the rope, else the nearest in sight, else the one remembered.
pub fn follow(earlier: Option<Goal>, seen: &Selection<'_>) -> Option<Goal> {
    let params = &seen.arena.mode_params;
    if params.win_condition.is_none() && params.objectives.is_empty() {
        return None;
    }
    let (here, stage) = (seen.me.position.xy(), params.scenario.as_ref().map_or(0, |it| it.stage));
    // A point scored or a stage passed may have moved or removed it.
    let round = (stage, params.side_scores.values().sum());
    let objects = seen.visible_objects.iter().map(|it| Body {
        id: &it.id,
        kind: it.kind,
        team: &it.team,
        position: it.position.xy(),
    });
    let bodies = objects.chain(seen.visible_corpses.iter().map(|it| Body {
        id: &it.id,
        kind: ObjectKind::Corpse,
        team: &it.team,
        position: it.position.xy(),
    }));
    let remembered = earlier
        .filter(|goal| goal.round == round && bodies.clone().all(|body| *body.id != goal.id))
        .filter(|goal| is_towing(seen, goal) || goal.position.distance(here) > GONE_METERS)
        .map(|goal| Goal { is_in_sight: false, ..goal });
    let wanted = params.win_condition.as_deref().map(Condition::goals).unwrap_or_default();
    let in_sight = bodies.filter_map(|body| {
        let destination = task_of(&body, &wanted, seen)?.map(|zone| zone.position.xy());
        let (id, position) = (Arc::clone(body.id), body.position);
        Some(Goal { id, position, destination, round, is_in_sight: true })
    });
    let goals = in_sight.chain(remembered).map(|goal| match is_towing(seen, &goal) {
        true => Goal { position: here, ..goal },
        false => goal,
    });
    let is_doubtful = |goal: &Goal| !goal.is_in_sight && !is_towing(seen, goal);
    let away = |goal: &Goal| goal.position.distance(here);
    goals.min_by(|a, b| is_doubtful(a).cmp(&is_doubtful(b)).then(away(a).total_cmp(&away(b))))
}

/// `None` for a body that is no goal. Otherwise the zone that it must reach, if any.
fn task_of<'a>(
    body: &Body<'_>,
    wanted: &[&Condition],
    seen: &Selection<'a>,
) -> Option<Option<&'a Zone>> {
    let zones =
        seen.arena.mode_params.objectives.iter().chain(seen.arena.world_zones.iter().copied());
    let is_hackable = body.kind == ObjectKind::Corpse && seen.me.is_foreign(body.team);
    for condition in wanted {
        match condition {
            Condition::Hacked(HackTarget::Any(true)) if is_hackable => return Some(None),
            named if named.body() == Some(body.id) => {
                let zone = zones.clone().find(|zone| named.zone() == Some(&zone.id));
                let has_arrived =
                    |zone: &Zone| zone.position.xy().distance(body.position) <= zone.radius_meters;
                // Another goal of the stage is then the one that is left.
                return (wanted.len() == 1 || !zone.is_some_and(has_arrived)).then_some(zone);
            }
            _ => {}
        }
    }
    if wanted.iter().any(|condition| condition.body().is_some()) {
        return None;
    }
    let is_ours = |zone: &Zone| zone.team.is_none() || zone.team == seen.me.team;
    let scores_in = |zone: &&Zone| match zone.kind {
        ZoneKind::Goal => body.kind == ObjectKind::Ball && seen.me.is_foreign(&zone.team),
        ZoneKind::Base => {
            body.kind == ObjectKind::Flag && seen.me.is_foreign(body.team) && is_ours(zone)
        }
        ZoneKind::Depot => (body.kind != ObjectKind::Corpse || is_hackable) && is_ours(zone),
        _ => false,
    };
    let away = |zone: &Zone| zone.position.xy().distance(body.position);
    zones.filter(scores_in).min_by(|a, b| away(a).total_cmp(&away(b))).map(Some)
}

fn is_towing(seen: &Selection<'_>, goal: &Goal) -> bool {
    seen.me.towing_id.as_ref() == Some(&goal.id)
}

pub(super) fn row(scene: &Scene<'_, '_>, goal: &Goal) -> [f64; COLUMNS.len()] {
    let mut row = [0.0; COLUMNS.len()];
    row[..4].copy_from_slice(&scene.toward(goal.position));
    row[4..6].copy_from_slice(&[goal.is_in_sight, is_towing(scene.seen, goal)].map(flag));
    if let Some(destination) = goal.destination {
        let (way, meters) = (destination - goal.position, destination.distance(goal.position));
        let way = way.normalize_or_zero();
        row[6..].copy_from_slice(&[1.0, way.x, way.y, squash(meters)]);
    }
    row
}
