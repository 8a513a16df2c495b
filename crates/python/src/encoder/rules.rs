//! The `rules` part of an observation: the ring, the stage's limits, respawning, flags and the unit's class.

use tickpit_geometry::DVec2;
use tickpit_protocol::{Condition, FlagState, FlagStatus, Selection};

use super::{Scene, flag, squash};

pub const COLUMNS: [&str; 27] = [
    "ring",
    "ring_x",
    "ring_y",
    "ring_distance",
    "ring_radius",
    "ring_end_radius",
    "ring_depth",
    "ring_starts_in",
    "ring_ends_in",
    "stage_time_left",
    "energy_floor",
    "respawn_in",
    "top_speed",
    "sight",
    "drones",
    "our_flag_taken",
    "our_flag_dropped",
    "our_beacon",
    "our_beacon_x",
    "our_beacon_y",
    "our_beacon_distance",
    "their_flag_taken",
    "their_flag_dropped",
    "their_beacon",
    "their_beacon_x",
    "their_beacon_y",
    "their_beacon_distance",
];

/// Where the latest beacon of the player's own flag came from, and that of another's.
#[derive(Clone, Default)]
pub struct Beacons {
    places: [Option<DVec2>; 2],
    /// All the captures so far. A flag moves when it is captured.
    captures: f64,
}

/// The player's own flag, and another team's.
fn flags<'a>(seen: &Selection<'a>) -> [Option<&'a FlagStatus>; 2] {
    let flags = &seen.arena.mode_params.flags;
    [true, false]
        .map(|is_ours| flags.iter().find(|it| (Some(&it.team) == seen.me.team.as_ref()) == is_ours))
}

impl Beacons {
    pub fn listen(&mut self, seen: &Selection<'_>) {
        if seen.arena.mode_params.flags.is_empty() {
            return;
        }
        let captures = seen.arena.mode_params.side_scores.values().sum();
        if std::mem::replace(&mut self.captures, captures) != captures {
            self.places = [None; 2];
        }
        for (place, status) in self.places.iter_mut().zip(flags(seen)) {
            let signals =
                seen.team_signals.iter().chain(seen.intercepted_signals.unwrap_or_default());
            let mut calls =
                signals.filter(|signal| status.is_some_and(|it| it.id == signal.from_id));
            *place =
                calls.next_back().and_then(|signal| signal.position).map(|at| at.xy()).or(*place);
        }
    }
}

pub fn row(scene: &Scene<'_, '_>, beacons: &Beacons) -> [f64; COLUMNS.len()] {
    let Scene { seen, stats } = *scene;
    let (params, mut row) = (&seen.arena.mode_params, [0.0; COLUMNS.len()]);
    let toward = |at: DVec2| scene.toward(at);
    if let Some(ring) = params.ring {
        let depth = ring.depth_after(0.0, scene.here());
        let sizes = [
            ring.radius_meters,
            ring.end_radius_meters,
            depth,
            ring.starts_in_seconds,
            ring.ends_in_seconds,
        ];
        row[..4].copy_from_slice(&toward(ring.position.xy()));
        row[4..9].copy_from_slice(&sizes.map(squash));
    }
    let losses = params.lose_condition.iter().flat_map(|lose| lose.goals());
    let floors = losses
        .filter_map(|it| if let Condition::EnergyBelow(least) = it { Some(least.0) } else { None });
    row[9..15].copy_from_slice(&[
        squash(params.scenario.as_ref().map_or(0.0, |stage| stage.seconds_remaining)),
        floors.fold(0.0, f64::max) / stats.max_energy,
        squash(seen.me.respawn_seconds_remaining.unwrap_or(0.0)),
        squash(stats.max_speed_meters_per_second),
        squash(seen.me.resolved_max_sight_range_meters),
        squash(stats.max_drones.into()),
    ]);
    for ((columns, status), place) in row[15..].chunks_mut(6).zip(flags(seen)).zip(beacons.places) {
        let is = |state| flag(status.is_some_and(|it| it.state == state));
        columns[..2].copy_from_slice(&[is(FlagState::Taken), is(FlagState::Dropped)]);
        columns[2..].copy_from_slice(&place.map_or([0.0; 4], toward));
    }
    row
}
