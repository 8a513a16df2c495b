//! `rover`: keeps every part of a server busy, and thinks little enough for one core to run
//! thousands. Each command has a move and an aim, and some have a scan or a shot.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, direction};
use tickpit_protocol::Action;

use super::Brain;
use crate::{SeededRng, orders::Orders, sense::Sense, skills::Navigator};

const TRIP_METERS: std::ops::Range<f64> = 8.0..24.0;
const PATIENCE_SECONDS: f64 = 12.0;
const REACHED_METERS: f64 = 0.6;
const GLANCE_DEGREES: std::ops::Range<f64> = -60.0..60.0;

/// This is below the speed at which hitting a wall stuns.
const SPEED: f64 = 2.9;

const SHOT_PERIOD_SECONDS: f64 = 1.0;
const SHOT_ENERGY: f64 = 2.0;
const SCAN_PERIOD_SECONDS: f64 = 2.0;
const SCAN_METERS: f64 = 20.0;
const SCAN_SECONDS: f64 = 0.25;

// These are fractions of a full reserve.
const REST_BELOW: f64 = 0.1;
const REST_UNTIL: f64 = 0.3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Rover {
    /// The bot's destination, and when it was chosen.
    goal: Option<(DVec2, f64)>,
    /// The part of the path that the bot has seen. It plans again only when these are used up.
    waypoints: Vec<DVec2>,
    shot_due_seconds: f64,
    scan_due_seconds: f64,
}

impl Brain for Rover {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        if sense.charge() < if sense.me().recovering { REST_UNTIL } else { REST_BELOW } {
            return orders.add(Action::Recover);
        }
        self.roam(sense, rng, orders);
        match sense.nearest_target() {
            Some(enemy) => orders.look_along(enemy.position.xy() - sense.position()),
            None => {
                orders.aim(sense.me().movement_facing_degrees + rng.random_range(GLANCE_DEGREES));
            }
        }
        let mut is_due = |due: &mut f64, period: f64| {
            let is_due = *due <= sense.now_seconds;
            if is_due {
                *due = sense.now_seconds + period * rng.random_range(0.5..1.3);
            }
            is_due
        };
        if is_due(&mut self.shot_due_seconds, SHOT_PERIOD_SECONDS) {
            orders.add(Action::Project { energy_amount: SHOT_ENERGY });
        }
        if is_due(&mut self.scan_due_seconds, SCAN_PERIOD_SECONDS) {
            orders.add(Action::Scan {
                arc_degrees: None,
                range_meters: Some(SCAN_METERS.min(sense.me().resolved_max_sight_range_meters)),
                duration_seconds: Some(SCAN_SECONDS),
                heading_degrees: None,
            });
        }
    }
}

impl Rover {
    fn roam(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        let (here, is_blocked) =
            (sense.position(), sense.observation.capabilities.movement.blocked);
        let is_over = |(goal, since): &mut (DVec2, f64)| {
            is_blocked || goal.distance(here) < 1.0 || sense.now_seconds - *since > PATIENCE_SECONDS
        };
        if self.goal.take_if(is_over).is_some() {
            self.waypoints.clear();
        }
        // When commands are far apart in time, the unit passes several waypoints between them.
        let reach = REACHED_METERS.max(0.5 * SPEED * sense.interval_seconds);
        let reached = self.waypoints.iter().rposition(|point| point.distance(here) < reach);
        self.waypoints.drain(..reached.map_or(0, |last| last + 1));
        if self.waypoints.is_empty() {
            let (goal, _) = *self.goal.get_or_insert_with(|| {
                let way = direction(rng.random_range(0.0..360.0)) * rng.random_range(TRIP_METERS);
                let last = (sense.map.size() - 2).as_dvec2();
                ((here + way).round().clamp(DVec2::ONE, last), sense.now_seconds)
            });
            match Navigator::new(sense).way_to(goal) {
                // If its frames have no tiles, the bot knows no path, and drives straight at the
                // goal.
                Some((way, _)) => self.waypoints = if way.is_empty() { vec![goal] } else { way },
                None => self.goal = None,
            }
        }
        match self.waypoints.len() {
            0 => orders.halt(),
            count => orders.drive_through(&self.waypoints[..count.min(2)], SPEED),
        }
    }
}
