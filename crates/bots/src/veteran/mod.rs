//! `veteran`: the house bot to beat, in every mode.
//!
//! At each decision the mode's plan gives a task. A fight or a rest may take its place. The pilot then
//! picks the move that does most for it at the least risk, and the weapons and the eyes work on the way.

mod aiming;
mod contacts;
mod danger;
mod field;
mod motion;
mod pilot;
mod plans;
mod radio;
mod scouting;
mod stance;
mod weapons;

use contacts::Contacts;
use danger::Danger;
use pilot::{Goal, Pilot};
use plans::{Planner, Task};
use scouting::Scout;
use serde::{Deserialize, Serialize};
use tickpit_geometry::DVec2;
use tickpit_protocol::{Action, ActionType};
use weapons::Weapons;

use crate::{SeededRng, brains::Brain, orders::Orders, sense::Sense, skills::stays_in_ring};

/// The unit goes on fighting an enemy for this long after it has lost sight of it.
const LOST_SECONDS: f64 = 1.0;

/// With an enemy near, it breaks off only below this charge.
const FLEE_CHARGE: f64 = 0.25;

/// In a fight, a good spot counts for less than dodging.
const FIGHT_HASTE: f64 = 0.6;

/// Something that a veteran can be made to do without.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mechanic {
    Scan,
    Tow,
    Hack,
    Drones,
    Signals,
    /// Minding the heat of the motor and of the weapon.
    Heat,
}

const WELL_DETOUR_METERS: f64 = 6.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Veteran {
    contacts: Contacts,
    pilot: Pilot,
    planner: Planner,
    scout: Scout,
    weapons: Weapons,
    is_resting: bool,
    last_hit_seconds: Option<f64>,
}

impl Brain for Veteran {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        self.pilot.read_heat(sense);
        self.planner.look(sense);
        radio::listen(sense, &mut self.contacts, &mut self.planner.flags);
        self.contacts.look(sense);
        self.last_hit_seconds =
            (!sense.hits.is_empty()).then_some(sense.now_seconds).or(self.last_hit_seconds);

        let task = self.planner.plan(sense, &self.contacts, &mut self.pilot, rng, orders);
        let (goal, keep_meters) = self.weigh(sense, &task);
        let danger = Danger::of(sense, &self.contacts, keep_meters);
        let course = self.pilot.steer(sense, goal, &danger, rng, orders);
        Scout::scan(sense, orders);
        if task.needs_eyes && !orders.has(ActionType::Scan) {
            task.interest.into_iter().for_each(|at| orders.look_along(at - sense.position()));
        }
        self.weapons.wield(sense, &mut self.contacts, &course, task.kept_charge, orders);
        if course.velocity == DVec2::ZERO {
            // It also stops the last move.
            match orders.has(ActionType::Project) || orders.has(ActionType::Kick) {
                true => orders.halt(),
                false => orders.add(Action::Recover),
            }
        }
        self.scout.look(sense, &self.contacts, &course, task.interest, rng, orders);
        let enemy =
            self.contacts.nearest(sense, 3.0).map(|it| it.position_at(sense.now_seconds + 1.0));
        let posts: Vec<_> = enemy.into_iter().chain(task.posts).chain([course.far_ahead]).collect();
        self.scout.fly_drones(sense, &posts, orders);
        radio::report(sense, &self.contacts, &self.planner.flags, orders);
    }
}

impl Veteran {
    /// The task's goal, or that of a fight or a rest; and how far to keep from enemies.
    fn weigh(&mut self, sense: &Sense<'_>, task: &Task) -> (Goal, f64) {
        let (here, now) = (sense.position(), sense.now_seconds);
        let range = stance::fighting_range(sense);
        let enemy = self.contacts.nearest(sense, LOST_SECONDS).filter(|_| sense.may_fight());
        let away = enemy.map_or(f64::MAX, |it| it.position_at(now).distance(here));
        let (below, until) = task.rest;
        let is_engaged = away < 1.5 * range;
        let below = if is_engaged { below.min(FLEE_CHARGE) } else { below };
        let can_rest = sense.stats.recover_rate > 0.0 || self.well(sense, f64::MAX).is_some();
        self.is_resting =
            can_rest && sense.charge() < if self.is_resting && !is_engaged { until } else { below };

        if self.is_resting {
            let is_calm = away > 2.0 * range && stays_in_ring(sense, here, 3.0);
            let detour = if sense.stats.recover_rate > 0.0 { WELL_DETOUR_METERS } else { f64::MAX };
            let spot = match self.well(sense, detour) {
                Some(well) if !is_engaged => well,
                _ if is_calm => here,
                _ => stance::hiding_spot(sense, &self.contacts),
            };
            return (Goal::within(spot, 0.3), range);
        }
        match enemy.filter(|_| away < task.engage_meters) {
            Some(enemy) if away > range + 5.0 => {
                (Goal::within(enemy.position_at(now), range), range)
            }
            Some(enemy) => {
                let spot = stance::firing_spot(sense, &self.contacts, enemy, range);
                (Goal { haste: FIGHT_HASTE, ..Goal::within(spot, 0.6) }, range)
            }
            None => (task.goal, if task.is_bold { 0.0 } else { 0.5 * range }),
        }
    }

    fn well(&self, sense: &Sense<'_>, within_meters: f64) -> Option<DVec2> {
        let away = |at: &DVec2| at.distance(sense.position());
        let wells = sense.memory.wells().iter().map(|well| well.as_dvec2());
        let wells = wells.filter(|at| away(at) < within_meters && stays_in_ring(sense, *at, 6.0));
        wells.min_by(|a, b| away(a).total_cmp(&away(b)))
    }
}
