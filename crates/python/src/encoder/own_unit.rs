//! The `self` part of an observation: the unit, and where the match stands.

use tickpit_geometry::{DVec2, IVec2, tile_at};
use tickpit_protocol::{IncomingHit, Selection};

use super::{Scene, compass::way_of, flag, is_same, squash};

pub const MAX_STUN: f64 = 6.0;

pub const COLUMNS: [&str; 29] = [
    "alive",
    "x",
    "y",
    "z",
    "tile_x",
    "tile_y",
    "velocity_x",
    "velocity_y",
    "torso_x",
    "torso_y",
    "energy",
    "shield",
    "heat",
    "overheated",
    "stun",
    "full_stun",
    "grounded",
    "blocked",
    "recovering",
    "scanning",
    "towing",
    "hacking",
    "hit_damage",
    "hit_x",
    "hit_y",
    "time_left",
    "stage",
    "score",
    "lead",
];

/// From -1 to 1 across the map.
pub fn on_map(at: DVec2, map_size: IVec2) -> DVec2 {
    2.0 * at / (map_size - 1).max(IVec2::ONE).as_dvec2() - 1.0
}

pub fn row(
    scene: &Scene<'_, '_>,
    map_size: IVec2,
    hits: &[IncomingHit],
    stage_seconds: f64,
) -> [f64; COLUMNS.len()] {
    let Scene { seen, stats } = *scene;
    let (me, params, here) = (&seen.me, &seen.arena.mode_params, scene.here());
    let on_map = on_map(here, map_size);
    let on_tile = 2.0 * (here - tile_at(here).as_dvec2());
    let (velocity, torso) = (scene.pace(me.velocity.xy()), way_of(me.torso_facing_degrees));
    let hit_from = hits.last().map_or(DVec2::ZERO, |hit| way_of(hit.from_bearing_degrees));
    let stages_passed = (params.scenario.as_ref())
        .map_or(0.0, |it| (f64::from(it.stage) - 1.0) / f64::from(it.stage_count.max(1)));
    let (seconds_left, seconds) = match &params.scenario {
        Some(stage) => (stage.seconds_remaining, stage_seconds),
        None => (params.time_remaining_seconds, params.time_limit_seconds),
    };
    [
        flag(me.alive),
        on_map.x,
        on_map.y,
        squash(me.position.z),
        on_tile.x,
        on_tile.y,
        velocity.x,
        velocity.y,
        torso.x,
        torso.y,
        me.energy_reserve / stats.max_energy,
        squash(me.shield_energy),
        me.project_heat / stats.project_overheat_threshold.max(1.0),
        flag(me.overheated),
        f64::from(me.stun_executes_remaining) / MAX_STUN,
        f64::from(me.full_stun_executes_remaining) / MAX_STUN,
        flag(me.grounded),
        flag(seen.capabilities.movement.blocked),
        flag(me.recovering),
        flag(me.scan_seconds_remaining > 0.0),
        flag(me.towing_id.is_some()),
        flag(me.hacking_corpse_id.is_some()),
        hits.iter().fold(0.0, |sum, hit| sum + hit.damage) / stats.max_energy,
        hit_from.x,
        hit_from.y,
        seconds_left / seconds.max(0.001),
        stages_passed,
        squash(own_score(seen)),
        lead(seen),
    ]
}

pub fn own_score(seen: &Selection<'_>) -> f64 {
    seen.arena.mode_params.scores.get(&seen.me.id).copied().unwrap_or(0.0)
}

/// How its side stands against the best other.
fn lead(seen: &Selection<'_>) -> f64 {
    let side = seen.me.side();
    let (mut ours, mut best) = (0.0_f64, 0.0_f64);
    for (name, &score) in seen.arena.mode_params.side_scores.iter() {
        let highest = if is_same(name, side) { &mut ours } else { &mut best };
        *highest = highest.max(score);
    }
    if ours == best { 0.0 } else { (ours - best) / (ours + best) }
}
