//! A fight with an enemy in sight: shoot, siphon, shield, and keep moving across its line of fire.

use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tickpit_geometry::DVec2;
use tickpit_protocol::{
    Action, ActionType, MAX_SIPHON_ENERGY, Player, Projectile, SIPHON_COOLDOWN_SECONDS,
};

use super::{Navigator, gunnery::Gunner};
use crate::{SeededRng, orders::Orders, sense::Sense};

const SHIELD_AMOUNT: f64 = 12.0;
const RETALIATION_SECONDS: f64 = 4.0;
const SIDESTEP_METERS: f64 = 2.0;

/// An enemy further away than a shot flies in this time is approached, not circled.
const CIRCLING_SECONDS: f64 = 0.7;

/// A style of fighting, chosen again at random every few seconds. Two bots with one fixed style
/// would mirror each other to the end, and an opponent could learn it.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct FightingStyle {
    /// The range to keep, as the time that a shot takes to cross it.
    range_seconds: f64,
    /// The chance of taking each opening to attack.
    eagerness: f64,
    until_seconds: f64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Fighter {
    gunner: Gunner,
    temper: Option<FightingStyle>,
    siphon_ready_seconds: f64,
    provoked_until_seconds: f64,
    clockwise: bool,
}

impl Fighter {
    /// Attacks from where the unit is. Returns false if it has no line of fire.
    pub fn attack(
        &mut self,
        sense: &Sense<'_>,
        enemy: &Player,
        rng: &mut SeededRng,
        orders: &mut Orders,
    ) -> bool {
        // With long turns there are few openings, and none can be let pass.
        let eagerness =
            if sense.interval_seconds > 0.5 { 1.0 } else { self.temper(sense, rng).eagerness };
        if rng.random_bool(eagerness) {
            self.siphon(sense, enemy, orders);
        }
        self.gunner.engage(sense, enemy, rng.random_bool(eagerness), orders)
    }

    pub fn siphon(&mut self, sense: &Sense<'_>, enemy: &Player, orders: &mut Orders) {
        let in_reach =
            sense.position().distance(enemy.position.xy()) <= sense.stats.siphon_range_meters;
        if in_reach {
            siphon_if_ready(sense, &enemy.id, &mut self.siphon_ready_seconds, orders);
        }
    }

    /// For a bot with other work: fights an enemy that is near or has just hit the unit, and turns
    /// to face an unseen attacker. Returns true if the fight also takes over the unit's movement.
    pub fn guard(
        &mut self,
        sense: &Sense<'_>,
        meters: f64,
        rng: &mut SeededRng,
        orders: &mut Orders,
    ) -> bool {
        if !sense.hits.is_empty() {
            self.provoked_until_seconds = sense.now_seconds + RETALIATION_SECONDS;
        }
        let is_provoked = sense.now_seconds < self.provoked_until_seconds;
        let enemy = sense
            .nearest_target()
            .filter(|enemy| is_provoked || enemy.position.xy().distance(sense.position()) < meters);
        let is_fighting = enemy.is_some_and(|enemy| self.fight(sense, enemy, rng, orders));
        orders.face_any_threat(sense);
        is_fighting
    }

    /// Attacks, and moves on a course that is hard to lead. Returns false if it can do neither.
    pub fn fight(
        &mut self,
        sense: &Sense<'_>,
        enemy: &Player,
        rng: &mut SeededRng,
        orders: &mut Orders,
    ) -> bool {
        let threat = incoming_shot(sense);
        brace(sense, threat, orders);
        let has_line = self.attack(sense, enemy, rng, orders);
        let navigator = Navigator::new(sense);
        let way = enemy.position.xy() - sense.position();
        let shot_speed = sense.stats.projectile_speed_meters_per_second;
        let is_fleeing = enemy.velocity.xy().dot(way.normalize_or_zero()) > 2.0;
        if has_line && way.length() < CIRCLING_SECONDS * shot_speed && !is_fleeing {
            // With little left to fire, the siphon is the weapon: it is free.
            let range = match sense.me().energy_reserve < 2.0 * MAX_SIPHON_ENERGY {
                true => 0.75 * sense.stats.siphon_range_meters,
                false => self.temper(sense, rng).range_seconds * shot_speed,
            };
            self.clockwise ^= threat.is_some() || rng.random_bool(0.25);
            self.circle(sense, &navigator, way, range, orders);
        }
        orders.has(ActionType::Move) || navigator.go_to(enemy.position.xy(), orders) || has_line
    }

    fn temper(&mut self, sense: &Sense<'_>, rng: &mut SeededRng) -> FightingStyle {
        self.temper.take_if(|temper| sense.now_seconds >= temper.until_seconds);
        *self.temper.get_or_insert_with(|| FightingStyle {
            range_seconds: rng.random_range(0.1..0.5),
            eagerness: rng.random_range(0.4..0.9),
            until_seconds: sense.now_seconds + rng.random_range(1.5..4.0),
        })
    }

    fn circle(
        &mut self,
        sense: &Sense<'_>,
        navigator: &Navigator<'_>,
        way: DVec2,
        range: f64,
        orders: &mut Orders,
    ) {
        let closing = ((way.length() - range) / 2.0).clamp(-1.0, 1.0);
        let (here, toward) = (sense.position(), way.normalize_or(DVec2::X));
        for _ in 0..2 {
            let across = if self.clockwise { toward.perp() } else { -toward.perp() };
            let spot = here + (toward * closing + across).normalize() * SIDESTEP_METERS;
            if navigator.has_room(spot) && navigator.is_clear(here, spot) {
                return orders.drive_through(&[spot], navigator.safe_speed());
            }
            self.clockwise = !self.clockwise;
        }
    }
}

/// The seconds until a shot in sight hits the unit, if both keep their course.
fn incoming_shot(sense: &Sense<'_>) -> Option<f64> {
    let arrival = |shot: &Projectile| {
        let apart = sense.position() - shot.position.xy();
        let closing = shot.velocity.xy() - sense.me().velocity.xy();
        let seconds = apart.dot(closing) / closing.length_squared().max(1e-9);
        let miss = (apart - closing * seconds).length();
        (!shot.own && seconds > 0.0 && miss < sense.stats.body_radius_meters + 0.05)
            .then_some(seconds)
    };
    sense.observation.visible_projectiles.iter().filter_map(arrival).min_by(f64::total_cmp)
}

/// Raises a shield against a shot that is too near to dodge. A shield is worth its cost only if it
/// is hit.
fn brace(sense: &Sense<'_>, threat: Option<f64>, orders: &mut Orders) {
    let (me, stats) = (sense.me(), sense.stats);
    let unavoidable = |seconds: f64| {
        0.5 * stats.max_acceleration * seconds * seconds < stats.body_radius_meters / 2.0
    };
    if threat.is_some_and(unavoidable) && me.shield_energy == 0.0 && stats.defend_factor > 1.0 {
        let energy_amount = SHIELD_AMOUNT.min(me.energy_reserve / 2.0);
        orders.add(Action::Defend { energy_amount, duration_seconds: Some(5.0) });
    }
}

/// Siphons all that it may, unless the last siphon's cooldown lasts until `ready_seconds`.
pub(crate) fn siphon_if_ready(
    sense: &Sense<'_>,
    target_id: &Arc<str>,
    ready_seconds: &mut f64,
    orders: &mut Orders,
) {
    if sense.now_seconds >= *ready_seconds {
        orders
            .add(Action::Siphon { target_id: target_id.clone(), energy_amount: MAX_SIPHON_ENERGY });
        *ready_seconds = sense.now_seconds + SIPHON_COOLDOWN_SECONDS - 1e-6;
    }
}
