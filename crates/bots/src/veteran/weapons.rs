//! When to fire, to raise the shield and to siphon. Energy is health, so each must be worth what it costs.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{heading, turn_between};
use tickpit_protocol::{Action, MAX_SHIELD_ENERGY, MIN_SHOT_ENERGY};

use super::{
    Mechanic,
    aiming::{Solution, has_line_of_fire, solve},
    contacts::{Contact, Contacts},
    pilot::{Course, Pilot},
};
use crate::{
    orders::Orders,
    sense::Sense,
    skills::{passes_bodies, siphon_if_ready},
};

// A shot that flies for less than this cannot be dodged: with short turns, and with long ones.
const POINT_BLANK_SECONDS: f64 = 0.28;
const SLOW_POINT_BLANK_SECONDS: f64 = 0.5;

// The damage that a shot must be expected to deal for each unit of its energy: at the least, and more for a
// hot weapon and for an empty reserve.
const LEAST_RETURN: f64 = 0.8;
const HOT_RETURN: f64 = 0.6;
const EMPTY_RETURN: f64 = 0.5;

/// The unit waits for its weapon to cool rather than fire less than this share of a full shot.
const LEAST_SHARE: f64 = 0.3;

const SHIELD_SECONDS: f64 = 4.0;

/// This much energy is never spent, so that the motor keeps working.
const KEPT_ENERGY: f64 = 4.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Weapons {
    siphon_ready_seconds: f64,
    shot_ready_seconds: f64,
    /// The damage of the enemies' latest hits, on average.
    usual_hit: Option<f64>,
}

impl Weapons {
    /// Aims at the best target, if there is one, and uses whatever is worth its cost.
    pub fn wield(
        &mut self,
        sense: &Sense<'_>,
        contacts: &mut Contacts,
        course: &Course,
        kept_charge: f64,
        orders: &mut Orders,
    ) {
        if !sense.may_fight() {
            return;
        }
        for hit in sense.hits {
            self.usual_hit =
                Some(self.usual_hit.map_or(hit.damage, |usual| 0.5 * (usual + hit.damage)));
        }
        self.siphon(sense, contacts, orders);
        let mut spare = sense.me().energy_reserve - KEPT_ENERGY;
        spare -= self.shield(sense, contacts, course, spare, orders)
            + kept_charge * sense.stats.max_energy;
        let (here, reach) = (sense.position(), sense.stats.projectile_range_meters);
        let z = sense.me().position.z;
        let in_line = contacts.current(sense).filter(|it| {
            it.position.distance(here) < reach && has_line_of_fire(sense, here, z, it.position)
        });
        let solved = in_line.map(|it| (it, solve(sense, contacts, it, course.velocity)));
        let appeal = |(target, solution): &(&Contact, Solution)| {
            solution.hit_chance * if target.is_towing { 2.0 } else { 1.0 }
                - 0.3 * solution.turn_seconds
        };
        let Some((target, solution)) = solved.max_by(|a, b| appeal(a).total_cmp(&appeal(b))) else {
            return;
        };
        orders.aim(solution.heading_degrees);
        if let Some(energy_amount) = self.shot_size(sense, target, &solution, spare) {
            orders.add(Action::Project { energy_amount });
            self.shot_ready_seconds =
                sense.now_seconds + sense.stats.project_cooldown_seconds - 1e-6;
            contacts.note_shot_at(&target.id.clone());
        }
    }

    fn siphon(&mut self, sense: &Sense<'_>, contacts: &Contacts, orders: &mut Orders) {
        let in_reach = |it: &&Contact| {
            it.is_in_sight(sense)
                && it.position.distance(sense.position()) <= sense.stats.siphon_range_meters
        };
        if let Some(enemy) = contacts.placed().find(in_reach) {
            siphon_if_ready(sense, &enemy.id, &mut self.siphon_ready_seconds, orders);
        }
    }

    /// A shield is worth its cost only if it is hit. Returns what it costs.
    fn shield(
        &self,
        sense: &Sense<'_>,
        contacts: &Contacts,
        course: &Course,
        spare: f64,
        orders: &mut Orders,
    ) -> f64 {
        let (me, stats, here) = (sense.me(), sense.stats, sense.position());
        let is_point_blank = |it: &Contact| {
            let faces = it
                .torso_degrees
                .is_some_and(|torso| turn_between(torso, heading(here - it.position)).abs() < 60.0);
            let seconds = if Pilot::can_dodge(sense) {
                POINT_BLANK_SECONDS
            } else {
                SLOW_POINT_BLANK_SECONDS
            };
            faces && it.position.distance(here) < seconds * it.shot_speed
        };
        let blow = self.usual_hit.unwrap_or(stats.project_max_energy * stats.project_damage_factor);
        let is_threatened = course.will_be_hit || contacts.current(sense).any(is_point_blank);
        let stun = if me.stun_executes_remaining > 0 { 0.5 } else { 1.0 };
        let amount = (blow / stats.defend_factor.max(0.1)).min(MAX_SHIELD_ENERGY * stun).min(spare);
        // What is left of the old shield is lost.
        let gain = amount * (stats.defend_factor - 1.0) - me.shield_energy;
        if !is_threatened || gain < 1.0 || amount < 1.0 {
            return 0.0;
        }
        let duration_seconds = Some(SHIELD_SECONDS.max(3.0 * sense.interval_seconds).min(10.0));
        orders.add(Action::Defend { energy_amount: amount / stun, duration_seconds });
        amount
    }

    fn shot_size(
        &self,
        sense: &Sense<'_>,
        target: &Contact,
        solution: &Solution,
        spare: f64,
    ) -> Option<f64> {
        let (me, stats) = (sense.me(), sense.stats);
        // The next aim would loose the shot before the torso was round.
        let is_ready = sense.now_seconds >= self.shot_ready_seconds
            && !me.overheated
            && solution.turn_seconds <= sense.interval_seconds;
        if !is_ready || !is_clear(sense, solution) {
            return None;
        }
        let threshold = stats.project_overheat_threshold;
        let minds_heat = threshold > 0.0 && sense.may_use(Mechanic::Heat);
        let warmth = if minds_heat { me.project_heat / threshold } else { 0.0 };
        let shield = if target.is_shielded { stats.defend_factor.max(1.0).sqrt() } else { 1.0 };
        let worth = solution.hit_chance * stats.project_damage_factor / shield
            * if target.is_towing { 2.0 } else { 1.0 };
        // A hot weapon and a low reserve are kept for better chances.
        let price = LEAST_RETURN + HOT_RETURN * warmth + EMPTY_RETURN * (1.0 - sense.charge());
        if worth < price {
            return None;
        }
        let heat_room = if minds_heat { threshold - me.project_heat - 0.1 } else { f64::MAX };
        let spare = 0.5 * spare;
        let stun = if me.stun_executes_remaining > 0 { 0.5 } else { 1.0 };
        let most = stats.project_max_energy * stun;
        let amount = most.min(heat_room).min(spare);
        (amount / stun >= MIN_SHOT_ENERGY && (amount >= LEAST_SHARE * most || spare < most))
            .then_some(amount / stun)
    }
}

fn is_clear(sense: &Sense<'_>, &Solution { muzzle, impact, .. }: &Solution) -> bool {
    has_line_of_fire(sense, muzzle, sense.me().position.z, impact)
        && passes_bodies(sense, muzzle, impact)
}
