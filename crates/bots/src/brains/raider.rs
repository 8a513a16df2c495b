//! `raider`: looks for an enemy flag stand by stand and tows it home, and goes after its own when that
//! is taken.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, rectangle, tile_at};
use tickpit_protocol::{FlagState, Terrain};

use super::Brain;
use crate::{
    SeededRng,
    orders::Orders,
    sense::Sense,
    skills::{Fighter, FlagWatch, Hauler, HeatGauge, Navigator, Patrol, Rest, own_base},
};

const GUARD_METERS: f64 = 5.0;

/// A thief further away than this is left to the others.
const CHASE_METERS: f64 = 18.0;

/// A flag cuts the corners that its tower takes, so that keeps this much further from the gaps nearby.
const GAP_BERTH_METERS: f64 = 1.0;
const GAP_LOOKOUT_TILES: i32 = 6;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Raider {
    fighter: Fighter,
    flags: FlagWatch,
    hauler: Hauler,
    heat: HeatGauge,
    patrol: Patrol,
    rest: Rest,
}

impl Brain for Raider {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        self.patrol.look(sense);
        self.flags.look(sense);
        self.heat.read_by_reserve(sense);
        let keep_out = &if sense.me().towing_id.is_some() { gaps_near(sense) } else { Vec::new() };
        self.raid(&Sense { keep_out, pace: self.heat.pace(sense), ..*sense }, rng, orders);
    }
}

fn gaps_near(sense: &Sense<'_>) -> Vec<(DVec2, f64)> {
    let here = tile_at(sense.position());
    rectangle(here - GAP_LOOKOUT_TILES, here + GAP_LOOKOUT_TILES)
        .filter(|&tile| sense.map.terrain(tile) == Some(Terrain::Gap))
        .map(|tile| (tile.as_dvec2(), GAP_BERTH_METERS))
        .collect()
}

impl Raider {
    fn raid(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        if let Some(base) = own_base(sense).filter(|_| sense.me().towing_id.is_some()) {
            if let Some(enemy) = sense.nearest_target() {
                self.fighter.attack(sense, enemy, rng, orders);
            }
            self.hauler.deliver(sense, base, orders);
            return;
        }
        if self.fighter.guard(sense, GUARD_METERS, rng, orders)
            || self.rest.take(sense, 0.25, 0.7, orders)
        {
            return;
        }
        let (navigator, here) = (Navigator::new(sense), sense.position());
        let flags = &sense.params().flags;
        let (own, theirs): (Vec<_>, Vec<_>) =
            flags.iter().partition(|flag| Some(&flag.team) == sense.me().team.as_ref());
        let stolen = own.iter().filter(|flag| flag.state != FlagState::Home);
        let mut stolen = stolen.filter_map(|flag| self.flags.place_of(flag));
        if stolen.any(|at| at.distance(here) < CHASE_METERS && navigator.go_to(at, orders)) {
            return;
        }
        for flag in theirs {
            let body =
                sense.memory.sighting(&flag.id).filter(|body| body.is_in_sight && !body.is_taken);
            let nearest = |a: &DVec2, b: &DVec2| a.distance(here).total_cmp(&b.distance(here));
            let stand =
                || self.flags.unsearched(sense, flag).map(|it| it.position.xy()).min_by(nearest);
            if body.is_some_and(|body| self.hauler.fetch(sense, body, orders))
                || self
                    .flags
                    .place_of(flag)
                    .or_else(stand)
                    .is_some_and(|at| navigator.go_to(at, orders))
            {
                return;
            }
        }
        self.patrol.search(sense, rng, orders);
    }
}
