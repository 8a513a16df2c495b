//! Seeing more: where to look when there is nothing to aim at, scans, and drones.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, first_blocked, heading, tile_at};
use tickpit_protocol::{
    Action, ActionType, DRONE_COST, DRONE_SIGHT_METERS, Place, SCAN_COST, Terrain,
};

use super::{Mechanic, contacts::Contacts, pilot::Course};
use crate::{SeededRng, orders::Orders, sense::Sense};

// The least charge for each.
const SCAN_CHARGE: f64 = 0.15;
const DRONE_CHARGE: f64 = 0.4;

/// A scan is worth it only if turning about takes longer than this.
const SLOW_TURN_SECONDS: f64 = 0.75;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Scout {
    next_glance_seconds: f64,
    /// Which of its drones is steered next. A command steers one.
    turn: usize,
}

pub(super) fn can_fly(sense: &Sense<'_>, from: DVec2, to: DVec2) -> bool {
    first_blocked(from, to, |tile| sense.map.terrain(tile).is_some_and(Terrain::is_solid)).is_none()
}

impl Scout {
    /// Aims, unless the orders do already.
    pub fn look(
        &mut self,
        sense: &Sense<'_>,
        contacts: &Contacts,
        course: &Course,
        interest: Option<DVec2>,
        rng: &mut SeededRng,
        orders: &mut Orders,
    ) {
        let (here, now) = (sense.position(), sense.now_seconds);
        let is_moving = course.velocity != DVec2::ZERO || course.ahead.distance(here) > 1.5;
        let scans = orders.has(ActionType::Scan);
        let interest = interest.filter(|_| !scans);
        let is_blind = !scans && is_moving && sense.map.ground(tile_at(course.ahead)).is_none();
        let enemy = contacts.nearest(sense, 4.0).map(|it| it.position_at(now));
        let enemy = enemy.filter(|at| sense.may_fight() && !is_blind && at.distance(here) < 14.0);
        if let Some(at) = interest.or(enemy) {
            orders.look_along(at - here);
        } else if !is_moving {
            orders.aim(sense.me().torso_facing_degrees + 120.0);
        } else {
            let glances = sense.may_fight()
                && !is_blind
                && !has_slow_torso(sense)
                && now >= self.next_glance_seconds;
            if glances {
                self.next_glance_seconds = now + rng.random_range(0.4..0.9);
            }
            let side = if rng.random() { 70.0 } else { -70.0 };
            orders.aim(heading(course.ahead - here) + if glances { side } else { 0.0 });
        }
    }

    /// With a slow torso, a scan shows what turning would show too late.
    pub fn scan(sense: &Sense<'_>, orders: &mut Orders) {
        let (me, seconds) = (sense.me(), sense.interval_seconds);
        let range = me.resolved_max_sight_range_meters;
        let is_cheap = range * SCAN_COST * seconds < 0.015 * sense.stats.max_energy
            && sense.charge() > SCAN_CHARGE;
        // A stun would halve its range, and it takes the place of the free cone.
        if sense.may_use(Mechanic::Scan)
            && has_slow_torso(sense)
            && is_cheap
            && me.stun_executes_remaining == 0
        {
            orders.add(Action::Scan {
                arc_degrees: None,
                range_meters: None,
                duration_seconds: Some(seconds),
                heading_degrees: None,
            });
        }
    }

    /// Keeps a drone on each post, the first post first.
    pub fn fly_drones(&mut self, sense: &Sense<'_>, posts: &[DVec2], orders: &mut Orders) {
        let (me, here) = (sense.me(), sense.position());
        let adds_sight = me.resolved_max_sight_range_meters < 2.0 * DRONE_SIGHT_METERS;
        if posts.is_empty()
            || !adds_sight
            || !sense.may_use(Mechanic::Drones)
            || orders.has(ActionType::Drone)
        {
            return;
        }
        let drones =
            sense.observation.visible_drones.iter().filter(|drone| drone.owner_id == me.id);
        let drones: Vec<_> = drones.collect();
        let can_spare = me.energy_reserve > DRONE_COST + DRONE_CHARGE * sense.stats.max_energy;
        let unmanned = posts.get(drones.len()).filter(|&&post| {
            can_spare
                && drones.len() < sense.stats.max_drones as usize
                && post.distance(here) > 4.0
                && can_fly(sense, here, post)
        });
        if let Some(&post) = unmanned {
            return orders.add(Action::Drone { target: Place::rounded(post), drone_id: None });
        }
        self.turn += 1;
        if let Some(index) = self.turn.checked_rem(drones.len()) {
            let (drone, post) = (drones[index], posts[index.min(posts.len() - 1)]);
            // A wall would stop it for good, so it goes round by way of the unit.
            let target = if can_fly(sense, drone.position.xy(), post) { post } else { here };
            orders.add(Action::Drone {
                target: Place::rounded(target),
                drone_id: Some(drone.id.clone()),
            });
        }
    }
}

fn has_slow_torso(sense: &Sense<'_>) -> bool {
    180.0 / sense.stats.max_aim_degrees_per_second > SLOW_TURN_SECONDS
}
