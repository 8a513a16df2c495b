//! `painter`: drives whichever straight run gains most for its time, and attacks on the way.

use pathfinding::prelude::bfs;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, IVec2, SIDES, tile_at};
use tickpit_player::Owner;
use tickpit_protocol::Terrain;

use super::Brain;
use crate::{
    SeededRng,
    orders::Orders,
    sense::Sense,
    skills::{Fighter, Navigator, Patrol, Rest},
};

const LONGEST_RUN_TILES: i32 = 12;

/// What stopping and turning costs, as tiles not driven.
const TURN_TILES: f64 = 2.5;

/// An enemy this near is fought, since the match goes to whoever is left to paint.
const GUARD_METERS: f64 = 4.0;

const MAX_SEARCHED_TILES: u32 = 3000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Painter {
    fighter: Fighter,
    patrol: Patrol,
    rest: Rest,
}

impl Brain for Painter {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        self.patrol.look(sense);
        if self.fighter.guard(sense, GUARD_METERS, rng, orders)
            || self.rest.take(sense, 0.08, 0.2, orders)
        {
            return;
        }
        let navigator = Navigator::new(sense);
        if let Some(end) = best_run(sense, &navigator, rng) {
            orders.look_along(end - sense.position());
            orders.drive_through(&[end], navigator.safe_speed());
        } else if !nearest_to_take(sense)
            .is_some_and(|tile| navigator.go_to(tile.as_dvec2(), orders))
        {
            self.patrol.search(sense, rng, orders);
        }
    }
}

/// What driving over a tile adds to its side's lead.
fn worth(sense: &Sense<'_>, tile: IVec2) -> f64 {
    match sense.map.owner(tile) {
        Owner::Nobody => 1.0,
        Owner::Ours => 0.0,
        Owner::Theirs => 1.8,
    }
}

fn best_run(sense: &Sense<'_>, navigator: &Navigator<'_>, rng: &mut SeededRng) -> Option<DVec2> {
    let (here, velocity) = (sense.position(), sense.me().velocity.xy());
    let mut best: Option<(f64, DVec2)> = None;
    for way in SIDES {
        let keeps_course = velocity.dot(way.as_dvec2()) > 1.0;
        let delay = if keeps_course { 0.0 } else { TURN_TILES * velocity.length() / 5.0 + 1.0 };
        let (mut gain, mut rate, mut end) = (0.0, 0.0, None);
        for length in 1..=LONGEST_RUN_TILES {
            let tile = tile_at(here) + way * length;
            if !navigator.is_clear((tile - way).as_dvec2(), tile.as_dvec2()) {
                break;
            }
            gain += worth(sense, tile);
            rate = f64::max(rate, gain / (f64::from(length) + delay));
            end = Some(tile.as_dvec2()).filter(|_| worth(sense, tile) > 0.0).or(end);
        }
        let rate = rate * rng.random_range(0.6..1.0);
        if best.is_none_or(|(most, _)| rate > most) {
            best = end.map(|end| (rate, end)).or(best);
        }
    }
    best.filter(|&(rate, _)| rate > 0.2).map(|(_, end)| end)
}

/// The nearest tile that is not its side's, or has not been seen.
fn nearest_to_take(sense: &Sense<'_>) -> Option<IVec2> {
    let map = sense.map;
    let onward = |&tile: &IVec2| {
        let z = map.ground(tile).map_or(0.0, |ground| ground.elevation_meters);
        let is_open = move |next: &IVec2| {
            map.ground(*next).is_none_or(|ground| {
                !ground.stops_body_at(z)
                    && !matches!(ground.terrain, Terrain::Gap | Terrain::Hazard)
            })
        };
        SIDES.map(|way| tile + way).into_iter().filter(is_open)
    };
    let (start, mut searched) = (tile_at(sense.position()), 0);
    let is_wanted = |tile: &IVec2| {
        searched += 1;
        (*tile != start && worth(sense, *tile) > 0.0) || searched > MAX_SEARCHED_TILES
    };
    bfs(&start, onward, is_wanted)?.pop()
}
