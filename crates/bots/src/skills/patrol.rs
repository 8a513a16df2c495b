//! Searching the map: go to look at whatever part has gone unseen the longest.

use std::collections::BTreeMap;

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, IVec2, first_blocked, rectangle, tile_at};
use tickpit_protocol::{Action, Place, Terrain};

use super::{Navigator, stays_in_ring};
use crate::{SeededRng, orders::Orders, sense::Sense};

/// The map is searched in squares of this many tiles a side.
const SECTOR_TILES: i32 = 3;

/// Only sectors this near are considered, which bounds the work on a large map.
const HORIZON_SECTORS: i32 = 10;

/// A sector never seen counts as last seen this long before the match began.
const NEVER_SECONDS: f64 = 20.0;

/// How much staleness a metre of travel is worth.
const SECONDS_PER_METER: f64 = 0.4;

/// Up to this much staleness is added at random, so that no two searches go alike.
const JITTER_SECONDS: f64 = 15.0;

/// The bot gives up on a goal that takes longer than this.
const PATIENCE_SECONDS: f64 = 15.0;

const SCAN_INTERVAL_SECONDS: f64 = 2.5;
const DRONE_INTERVAL_SECONDS: f64 = 20.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Patrol {
    /// By the `key` of each sector.
    last_seen_seconds: BTreeMap<i64, f64>,
    /// The sector that the bot is heading for, and when it was chosen.
    goal: Option<(IVec2, f64)>,
    next_scan_seconds: f64,
    next_drone_seconds: f64,
}

/// A sector as one number, since a snapshot is JSON and its keys cannot be pairs.
fn key(sector: IVec2) -> i64 {
    (i64::from(sector.x) << 32) + i64::from(sector.y)
}

impl Patrol {
    /// Notes which sectors are in view. Call it at every decision.
    pub fn look(&mut self, sense: &Sense<'_>) {
        for sector in sectors_near(sense) {
            if lookout(sense, sector).is_some_and(|lookout| {
                lookout.distance(sense.position()) < 1.0 || sense.has_in_view(lookout)
            }) {
                self.last_seen_seconds.insert(key(sector), sense.now_seconds);
                self.goal.take_if(|(goal, _)| *goal == sector);
            }
        }
    }

    pub fn search(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        let navigator = Navigator::new(sense);
        if self.next_lookout(sense, rng, |lookout| navigator.go_to(lookout, orders)).is_none() {
            orders.look_round(sense);
        }
    }

    /// The place to go and look from next, among those that `can_go` accepts.
    pub fn next_lookout(
        &mut self,
        sense: &Sense<'_>,
        rng: &mut SeededRng,
        mut can_go: impl FnMut(DVec2) -> bool,
    ) -> Option<DVec2> {
        for _ in 0..3 {
            let Some((sector, since)) =
                self.goal.or_else(|| Some((self.stalest(sense, rng)?, sense.now_seconds)))
            else {
                break;
            };
            let in_time = sense.now_seconds - since < PATIENCE_SECONDS;
            if let Some(lookout) = lookout(sense, sector).filter(|&at| in_time && can_go(at)) {
                self.goal = Some((sector, since));
                return Some(lookout);
            }
            // The sector is out of reach, so it counts as seen for a long while.
            self.last_seen_seconds.insert(key(sector), sense.now_seconds + 3.0 * PATIENCE_SECONDS);
            self.goal = None;
        }
        None
    }

    /// Scans all round, every few seconds and while it can spare the energy.
    pub fn scan_now_and_then(&mut self, sense: &Sense<'_>, range_meters: f64, orders: &mut Orders) {
        if sense.now_seconds >= self.next_scan_seconds && sense.charge() > 0.2 {
            self.next_scan_seconds = sense.now_seconds + SCAN_INTERVAL_SECONDS;
            // The scan lasts just long enough to be in the next frame that the bot reads.
            let duration_seconds = Some(sense.interval_seconds.min(0.5));
            orders.add(Action::Scan {
                arc_degrees: None,
                range_meters: Some(range_meters),
                duration_seconds,
                heading_degrees: None,
            });
        }
    }

    /// Sends a drone to an unseen part that the unit is not heading for, if one lies in a clear
    /// line.
    pub fn send_drone(&mut self, sense: &Sense<'_>, orders: &mut Orders) {
        if sense.now_seconds < self.next_drone_seconds
            || sense.charge() < 0.8
            || sense.stats.max_drones == 0
        {
            return;
        }
        let here = sense.position();
        let own_way = self
            .goal
            .and_then(|(sector, _)| lookout(sense, sector))
            .map_or(DVec2::ZERO, |lookout| lookout - here);
        let is_walled = |lookout: DVec2| {
            first_blocked(here, lookout, |tile| {
                sense.map.terrain(tile).is_some_and(Terrain::is_solid)
            })
            .is_some()
        };
        let unseen =
            sectors_near(sense).filter_map(|sector| lookout(sense, sector)).filter(|&lookout| {
                sense.map.ground(tile_at(lookout)).is_none()
                    && (lookout - here).dot(own_way) < 0.0
                    && lookout.distance(here) > 12.0
                    && !is_walled(lookout)
            });
        if let Some(target) = unseen.max_by(|a, b| a.distance(here).total_cmp(&b.distance(here))) {
            self.next_drone_seconds = sense.now_seconds + DRONE_INTERVAL_SECONDS;
            orders.add(Action::Drone { target: Place::rounded(target), drone_id: None });
        }
    }

    fn stalest(&self, sense: &Sense<'_>, rng: &mut SeededRng) -> Option<IVec2> {
        let appeals = sectors_near(sense).filter_map(|sector| {
            let seen = self.last_seen_seconds.get(&key(sector)).copied().unwrap_or(-NEVER_SECONDS);
            let at = lookout(sense, sector)
                .filter(|&at| stays_in_ring(sense, at, PATIENCE_SECONDS / 2.0))?;
            let travel = at.distance(sense.position()) * SECONDS_PER_METER;
            Some((sector, rng.random_range(0.0..JITTER_SECONDS) - seen - travel))
        });
        appeals.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(sector, _)| sector)
    }
}

fn sectors_near(sense: &Sense<'_>) -> impl Iterator<Item = IVec2> + use<> {
    let own = (tile_at(sense.position()) - 1) / SECTOR_TILES;
    let first = (own - HORIZON_SECTORS).max(IVec2::ZERO);
    let last = (own + HORIZON_SECTORS).min((sense.map.size() - 3) / SECTOR_TILES);
    rectangle(first, last)
}

/// The tile to visit in a sector: its centre, or a neighbour if the centre is a hazard or has no
/// floor.
fn lookout(sense: &Sense<'_>, sector: IVec2) -> Option<DVec2> {
    let centre = sector * SECTOR_TILES + 1 + SECTOR_TILES / 2;
    let offsets = [0, -1, 1].into_iter().flat_map(|y| [0, -1, 1].map(|x| IVec2::new(x, y)));
    let inviting = |terrain: Terrain| terrain.has_floor() && terrain != Terrain::Hazard;
    offsets
        .map(|offset| centre + offset)
        .find(|&tile| sense.map.terrain(tile).is_none_or(inviting))
        .map(|tile| tile.as_dvec2())
}
