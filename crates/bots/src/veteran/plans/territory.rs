//! `territory`: drive whichever line gains most for its time. A diagonal crosses more tiles in a metre.

use rand::RngExt;
use tickpit_geometry::{DVec2, IVec2, direction, first_blocked, rectangle, tile_at};
use tickpit_player::Owner;
use tickpit_protocol::Terrain;

use super::{Goal, Situation, Task};
use crate::{sense::Sense, skills::Navigator};

const LINES: u32 = 24;
const LINE_METERS: f64 = 6.0;

/// With less than this to gain in a second nearby, the unit makes for fresh ground.
const POOR_RATE: f64 = 1.5;

const LOOK_TILES: i32 = 12;

fn worth(sense: &Sense<'_>, tile: IVec2) -> f64 {
    match sense.map.owner(tile) {
        _ if !sense.map.may_have_floor(tile)
            || sense.map.terrain(tile) == Some(Terrain::Hazard) =>
        {
            0.0
        }
        Owner::Nobody => 1.0,
        Owner::Ours => 0.0,
        Owner::Theirs => 1.8,
    }
}

pub(super) fn plan(now: &mut Situation<'_>) -> Option<Task> {
    let (sense, navigator) = (now.sense, Navigator::new(now.sense));
    let (here, velocity, stats) = (sense.position(), sense.me().velocity.xy(), sense.stats);
    let (top, first) =
        (stats.max_speed_meters_per_second.max(0.1), now.rng.random_range(0.0..360.0));
    let line = |index: u32| {
        let way = direction(first + 360.0 * f64::from(index) / f64::from(LINES));
        let lengths = [1.0, 0.66, 0.4].map(|share| share * LINE_METERS);
        let meters =
            lengths.into_iter().find(|&meters| navigator.is_clear(here, here + way * meters))?;
        let mut gain = 0.0;
        first_blocked(here + 0.15 * velocity, here + way * meters, |tile| {
            gain += worth(sense, tile);
            false
        });
        let turning = (way * top - velocity).length() / stats.max_acceleration;
        Some((gain / (meters / top + 0.6 * turning + 0.15), here + way * meters))
    };
    let best = (0..LINES).filter_map(line).max_by(|a, b| a.0.total_cmp(&b.0));
    let end = best
        .filter(|&(rate, _)| rate > POOR_RATE)
        .map(|(_, end)| end)
        .or_else(|| fresh_ground(now))?;
    Some(Task { rest: (0.06, 0.15), ..Task::to(Goal::through(end, 0.3)) })
}

fn fresh_ground(now: &mut Situation<'_>) -> Option<DVec2> {
    let (sense, own) = (now.sense, tile_at(now.sense.position()));
    let appeal = |tile: &IVec2| {
        let around: f64 = rectangle(tile - 1, tile + 1).map(|near| worth(sense, near)).sum();
        around / (4.0 + tile.as_dvec2().distance(sense.position()))
    };
    let tiles = rectangle(own - LOOK_TILES, own + LOOK_TILES)
        .filter(|&tile| tile != own && worth(sense, tile) > 0.0);
    let best =
        tiles.map(|tile| (appeal(&tile), tile)).max_by(|a, b| a.0.total_cmp(&b.0))?.1.as_dvec2();
    now.pilot.has_way_to(sense, best).then_some(best)
}
