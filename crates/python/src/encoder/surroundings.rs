//! The parts of an observation that list things: players, objects, shots and zones.

use smallvec::SmallVec;
use tickpit_geometry::DVec2;
use tickpit_protocol::{
    Baseline, ObjectKind, Position, SelectedPlayer, Selection, Teammate, Zone, ZoneKind,
};

use super::{ROWS, Scene, allegiance, compass::way_of, flag, is_same, put, squash};

/// Every list's columns begin with the same five.
macro_rules! columns {
    ($($name:literal),+) => {
        ["present", "direction_x", "direction_y", "distance", "height", $($name),+]
    };
}
const SHARED: usize = 5;

pub const PLAYER_COLUMNS: [&str; SHARED + 9] = columns![
    "teammate",
    "in_sight",
    "velocity_x",
    "velocity_y",
    "torso_x",
    "torso_y",
    "shielded",
    "towing",
    "energy"
];
pub const OBJECT_COLUMNS: [&str; SHARED + 10] = columns![
    "velocity_x",
    "velocity_y",
    "crate",
    "tow_target",
    "energy_cell",
    "ball",
    "corpse",
    "side",
    "towed",
    "energy"
];
pub const SHOT_COLUMNS: [&str; SHARED + 4] = columns!["velocity_x", "velocity_y", "own", "drone"];
pub const ZONE_COLUMNS: [&str; SHARED + 11] = columns![
    "radius",
    "inside",
    "objective",
    "next",
    "side",
    "holder",
    "contested",
    "control",
    "depot",
    "checkpoint",
    "goal"
];

/// Fills the rows with the nearest things, and of two as near the earlier first. `columns` gives
/// those after the shared ones, for a thing's index among the places.
fn write_nearest<const N: usize>(
    scene: &Scene<'_, '_>,
    places: impl Iterator<Item = Position>,
    columns: impl Fn(usize) -> (Position, [f64; N]),
    out: &mut [f32],
) {
    // One more than the rows, for the thing that falls off the end.
    let (mut nearest, mut count) = ([(0.0, 0); ROWS + 1], 0);
    places.enumerate().for_each(|(index, place)| {
        let (away, mut row) = (place.xy().distance_squared(scene.here()), count);
        while row > 0 && nearest[row - 1].0 > away {
            nearest[row] = nearest[row - 1];
            row -= 1;
        }
        (nearest[row], count) = ((away, index), ROWS.min(count + 1));
    });
    write_rows(scene, nearest[..count].iter().map(|&(_, index)| columns(index)), out);
}

/// Each thing is its place, and its columns after the shared ones.
fn write_rows<const N: usize>(
    scene: &Scene<'_, '_>,
    things: impl Iterator<Item = (Position, [f64; N])>,
    out: &mut [f32],
) {
    for (row, (position, rest)) in out.chunks_exact_mut(SHARED + N).zip(things) {
        let (way, distance) = (position.xy() - scene.here()).normalize_and_length();
        let way = if distance > 0.0 { way } else { DVec2::ZERO };
        let height = position.z - scene.seen.me.position.z;
        put(row, [1.0, way.x, way.y, squash(distance), squash(height)]);
        put(&mut row[SHARED..], rest);
    }
}

pub fn write_players(scene: &Scene<'_, '_>, baseline: &Baseline, out: &mut [f32]) {
    let seen = scene.seen;
    let charge = |mate: &Teammate| {
        mate.energy_reserve
            / baseline.stats_of(seen.me.team.as_ref(), mate.class.as_ref()).max_energy
    };
    let (in_sight, mates) = (&seen.visible_players, &seen.teammates);
    let is_in_sight = |id| in_sight.iter().any(|visible| is_same(&visible.player.id, id));
    let unseen: SmallVec<[_; ROWS]> =
        mates.iter().copied().filter(|mate| !is_in_sight(&mate.id)).collect();
    let columns = |index: usize| {
        let Some(SelectedPlayer { player, .. }) = in_sight.get(index) else {
            let mate = unseen[index - in_sight.len()];
            let torso = way_of(mate.torso_facing_degrees);
            let energy = charge(mate);
            return (mate.position, [1.0, 0.0, 0.0, 0.0, torso.x, torso.y, 0.0, 0.0, energy]);
        };
        let mate = mates.iter().copied().find(|mate| is_same(&mate.id, &player.id));
        let (pace, torso) = (scene.pace(player.velocity.xy()), way_of(player.torso_facing_degrees));
        let (shielded, towing) = (flag(player.shielded), flag(player.towing_id.is_some()));
        let energy = mate.map_or(0.0, charge);
        let teammate = flag(mate.is_some());
        (
            player.position,
            [teammate, 1.0, pace.x, pace.y, torso.x, torso.y, shielded, towing, energy],
        )
    };
    let places = in_sight.iter().map(|it| it.player.position);
    write_nearest(scene, places.chain(unseen.iter().map(|it| it.position)), columns, out);
}

pub fn write_objects(scene: &Scene<'_, '_>, out: &mut [f32]) {
    let seen = scene.seen;
    let (objects, corpses) = (&seen.visible_objects, &seen.visible_corpses);
    let row = |pace: DVec2, kind: ObjectKind, side: f64, is_towed: bool, energy: f64| {
        use ObjectKind::{Ball, Corpse, Crate, EnergyCell, TowTarget};
        let [heavy, target, cell, ball, corpse] =
            [Crate, TowTarget, EnergyCell, Ball, Corpse].map(|each| flag(each == kind));
        [pace.x, pace.y, heavy, target, cell, ball, corpse, side, flag(is_towed), energy]
    };
    let columns = |index: usize| match objects.get(index) {
        Some(it) => {
            let energy = it.energy.unwrap_or(0.0) / scene.stats.max_energy;
            let pace = scene.pace(it.velocity.xy());
            // A flag is a tow target that has a side.
            let kind = if it.kind == ObjectKind::Flag { ObjectKind::TowTarget } else { it.kind };
            (
                it.position,
                row(
                    pace,
                    kind,
                    allegiance(seen, it.team.as_deref()),
                    it.towed_by_id.is_some(),
                    energy,
                ),
            )
        }
        None => {
            let it = &corpses[index - objects.len()];
            let (side, is_towed) = (allegiance(seen, it.team.as_deref()), it.towed_by_id.is_some());
            (it.position, row(DVec2::ZERO, ObjectKind::Corpse, side, is_towed, 0.0))
        }
    };
    let places = objects.iter().map(|it| it.position).chain(corpses.iter().map(|it| it.position));
    write_nearest(scene, places, columns, out);
}

pub fn write_shots(scene: &Scene<'_, '_>, out: &mut [f32]) {
    let Scene { seen, stats } = *scene;
    let (shots, drones) = (&seen.visible_projectiles, &seen.visible_drones);
    let row = |velocity: DVec2, is_own, is_drone| {
        let pace = velocity / stats.projectile_speed_meters_per_second;
        [pace.x, pace.y, flag(is_own), flag(is_drone)]
    };
    let columns = |index: usize| match shots.get(index) {
        Some(it) => (*it.position, row(it.velocity.xy(), it.own, false)),
        None => {
            let it = &drones[index - shots.len()];
            (*it.position, row(it.velocity.xy(), is_same(it.owner_id, &seen.me.id), true))
        }
    };
    let places = shots.iter().map(|it| *it.position).chain(drones.iter().map(|it| *it.position));
    write_nearest(scene, places, columns, out);
}

fn is_next(seen: &Selection<'_>, zone: &Zone) -> bool {
    zone.order.is_some() && zone.order == seen.arena.mode_params.next_checkpoint_order
}

/// A race's next checkpoint first, then bases, which many stands would push out, and then the nearest first.
fn urgency(seen: &Selection<'_>, a: &Zone, b: &Zone) -> std::cmp::Ordering {
    let away = |zone: &Zone| zone.position.xy().distance_squared(seen.me.position.xy());
    let rank = |zone: &Zone| (is_next(seen, zone), zone.kind == ZoneKind::Base);
    rank(b).cmp(&rank(a)).then(away(a).total_cmp(&away(b)))
}

/// The zone in the first row, if it is an objective.
pub fn first_objective<'a>(seen: &Selection<'a>) -> Option<&'a Zone> {
    seen.arena.mode_params.objectives.iter().min_by(|a, b| urgency(seen, a, b))
}

pub fn write_zones(scene: &Scene<'_, '_>, out: &mut [f32]) {
    let seen = scene.seen;
    let (objectives, in_sight) = (&seen.arena.mode_params.objectives, &seen.arena.world_zones);
    // Only a zone in sight says who holds it.
    let wanted = (objectives.iter())
        .map(|zone| (in_sight.iter().copied().find(|it| it.id == zone.id).unwrap_or(zone), true));
    let others =
        in_sight.iter().copied().filter(|zone| objectives.iter().all(|it| it.id != zone.id));
    let mut zones: Vec<_> = wanted.chain(others.map(|zone| (zone, false))).collect();
    zones.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| urgency(seen, a.0, b.0)));
    let rows = zones.into_iter().map(|(zone, is_objective)| {
        let row = [
            squash(zone.radius_meters),
            flag(zone.position.xy().distance(scene.here()) <= zone.radius_meters),
            flag(is_objective),
            flag(is_next(seen, zone)),
            allegiance(seen, zone.team.as_deref()),
            allegiance(seen, zone.holder.as_deref()),
            flag(zone.contested == Some(true)),
            flag(zone.kind == ZoneKind::Control),
            flag(matches!(zone.kind, ZoneKind::Depot | ZoneKind::Base)),
            flag(zone.kind == ZoneKind::Checkpoint),
            flag(zone.kind == ZoneKind::Goal),
        ];
        (zone.position, row)
    });
    write_rows(scene, rows, out);
}
