//! `state()`: a whole match as numbers, with no fog, for a critic that only training uses.

use std::sync::Arc;

use tickpit_arena::Arena;
use tickpit_protocol::{ObjectKind, Position, WorldView, ZoneKind};

use crate::encoder::{MAX_STUN, flag, on_map, put, squash, way_of};

/// The rows of each list but the units.
const ROWS: usize = 16;

/// Every list's columns begin with the same five.
macro_rules! columns {
    ($($name:literal),+) => {
        &["present", "x", "y", "z", "team", $($name),+]
    };
}
const SHARED: usize = 5;

const MATCH_COLUMNS: &[&str] =
    &["time_left", "stage", "stage_time_left", "ring", "ring_x", "ring_y", "ring_radius"];
const UNIT_COLUMNS: &[&str] = columns![
    "alive",
    "velocity_x",
    "velocity_y",
    "torso_x",
    "torso_y",
    "energy",
    "shield",
    "heat",
    "motor_heat",
    "stun",
    "full_stun",
    "towing",
    "respawn_in",
    "side_score"
];
const OBJECT_COLUMNS: &[&str] =
    columns!["velocity_x", "velocity_y", "crate", "energy_cell", "ball", "flag", "corpse", "towed"];
const SHOT_COLUMNS: &[&str] = columns!["velocity_x", "velocity_y", "damage"];
const ZONE_COLUMNS: &[&str] = columns!["radius", "objective", "holder"];

/// The name, the rows and the columns of each part, in order.
pub fn parts(arena: &Arena) -> [(&'static str, usize, &'static [&'static str]); 5] {
    [
        ("match", 1, MATCH_COLUMNS),
        ("units", arena.most_units(), UNIT_COLUMNS),
        ("objects", ROWS, OBJECT_COLUMNS),
        ("shots", ROWS, SHOT_COLUMNS),
        ("zones", ROWS, ZONE_COLUMNS),
    ]
}

pub fn length(arena: &Arena) -> usize {
    parts(arena).iter().map(|(_, rows, columns)| rows * columns.len()).sum()
}

/// Writes into [`length`] zeroes. Things keep the order that they have in `world`.
pub fn write(arena: &Arena, world: &WorldView, mut out: &mut [f32]) {
    let [whole, units, objects, shots, zones] = parts(arena)
        .map(|(_, rows, columns)| out.split_off_mut(..rows * columns.len()).unwrap_or_default());
    let (params, stats) = (&world.mode_params, &arena.agent_stats);
    let (stage, ring) = (params.scenario.as_ref(), params.ring);
    let centre = ring.map(|it| on_map(it.position.xy(), arena.plan.size())).unwrap_or_default();
    put(
        whole,
        [
            params.time_remaining_seconds / params.time_limit_seconds.max(0.001),
            stage.map_or(0.0, |it| f64::from(it.stage - 1) / f64::from(it.stage_count)),
            stage.map_or(0.0, |it| squash(it.seconds_remaining)),
            flag(ring.is_some()),
            centre.x,
            centre.y,
            ring.map_or(0.0, |it| squash(it.radius_meters)),
        ],
    );
    let top_speed = stats.max_speed_meters_per_second.max(0.1);
    let unit_rows = world.units.iter().map(|unit| {
        let me = &unit.me;
        let own = unit.own_stats.as_ref().map_or(*stats, |patch| stats.patched(patch));
        let (pace, torso) = (me.velocity.xy() / top_speed, way_of(me.torso_facing_degrees));
        let side_score = params.side_scores.get(me.side());
        let row = [
            flag(me.alive),
            pace.x,
            pace.y,
            torso.x,
            torso.y,
            me.energy_reserve / own.max_energy,
            squash(me.shield_energy),
            me.project_heat / own.project_overheat_threshold.max(1.0),
            unit.motor_heat / own.motor_critical_heat.max(1.0),
            f64::from(me.stun_executes_remaining) / MAX_STUN,
            f64::from(me.full_stun_executes_remaining) / MAX_STUN,
            flag(me.towing_id.is_some()),
            squash(me.respawn_seconds_remaining.unwrap_or(0.0)),
            squash(side_score.copied().unwrap_or(0.0)),
        ];
        (me.position, &me.team, row)
    });
    write_rows(arena, unit_rows, units);
    let object_rows = world.objects.iter().map(|it| {
        use ObjectKind::{Ball, Crate, EnergyCell, Flag};
        let [heavy, cell, ball, banner] =
            [Crate, EnergyCell, Ball, Flag].map(|kind| flag(kind == it.kind));
        let (pace, towed) = (it.velocity.xy() / top_speed, flag(it.towed_by_id.is_some()));
        (it.position, &it.team, [pace.x, pace.y, heavy, cell, ball, banner, 0.0, towed])
    });
    let corpse_rows = world.corpses.iter().map(|it| {
        (it.position, &it.team, [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, flag(it.towed_by_id.is_some())])
    });
    write_rows(arena, object_rows.chain(corpse_rows), objects);
    let shot_rows = world.projectiles.iter().map(|it| {
        let owner = world.units.iter().find(|unit| unit.me.id == it.owner_id);
        let pace = it.velocity.xy() / stats.projectile_speed_meters_per_second;
        let team = owner.map_or(&None, |unit| &unit.me.team);
        (it.position, team, [pace.x, pace.y, squash(it.damage)])
    });
    write_rows(arena, shot_rows, shots);
    // Stands are many, and would push out the zones that matter.
    let mut by_need = Vec::from_iter(&world.zones);
    by_need.sort_by_key(|zone| zone.kind == ZoneKind::Stand);
    let zone_rows = by_need.into_iter().map(|it| {
        let is_objective = params.objectives.iter().any(|zone| zone.id == it.id);
        let row = [squash(it.radius_meters), flag(is_objective), team_number(arena, &it.holder)];
        (it.position, &it.team, row)
    });
    write_rows(arena, zone_rows, zones);
}

fn write_rows<'a, const N: usize>(
    arena: &Arena,
    things: impl Iterator<Item = (Position, &'a Option<Arc<str>>, [f64; N])>,
    out: &mut [f32],
) {
    for (row, (position, team, rest)) in out.chunks_exact_mut(SHARED + N).zip(things) {
        let at = on_map(position.xy(), arena.plan.size());
        put(row, [1.0, at.x, at.y, squash(position.z), team_number(arena, team)]);
        put(&mut row[SHARED..], rest);
    }
}

/// 1 for the arena's first team, -1 for its second, then a half, minus a half, and so on. 0 for none.
fn team_number(arena: &Arena, team: &Option<Arc<str>>) -> f64 {
    let index = arena.teams.iter().position(|it| Some(it) == team.as_ref());
    index.map_or(0.0, |index| [1.0, -1.0][index % 2] / (index / 2 + 1) as f64)
}
