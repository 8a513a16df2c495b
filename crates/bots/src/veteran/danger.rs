//! What threatens the unit in the next moments: shots in flight, shots that enemies may be firing just
//! now, enemies that are too near, and the ring.

use tickpit_geometry::{DVec2, first_blocked, heading, turn_between};
use tickpit_protocol::{Ring, SHOT_CLEARANCE_METERS};

use super::{aiming::has_line_of_fire, contacts::Contacts};
use crate::sense::Sense;

// In metres of progress.
const HIT: f64 = 10.0;
const OUTSIDE_RING: f64 = 3.0;

/// A shot that flies for longer than this can be dodged once it is seen.
const FEAR_SECONDS: f64 = 0.65;

// How likely an enemy is to be firing just now: with a lead, and straight at the unit.
const LED_LIKELIHOOD: f64 = 0.45;
const STRAIGHT_LIKELIHOOD: f64 = 0.12;

/// A miss by less than this still counts for something, since the trial of a move is not exact.
const GRAZE_METERS: f64 = 0.2;

struct Shot {
    position: DVec2,
    velocity: DVec2,
    z: f64,
    lifetime_seconds: f64,
    /// 1 for a shot in sight, and less for one that is only feared.
    likelihood: f64,
}

#[derive(Default)]
pub(super) struct Danger {
    shots: Vec<Shot>,
    /// Each enemy that could fire on the unit, as its position and its velocity.
    enemies: Vec<(DVec2, DVec2)>,
    /// An enemy nearer than this cannot be dodged.
    keep_meters: f64,
    radius_meters: f64,
    ring: Option<Ring>,
}

impl Danger {
    pub fn of(sense: &Sense<'_>, contacts: &Contacts, keep_meters: f64) -> Self {
        let (me, here, stats) = (sense.me(), sense.position(), sense.stats);
        let mut danger = Self {
            keep_meters,
            radius_meters: stats.body_radius_meters,
            ring: sense.params().ring,
            ..Self::default()
        };
        for shot in sense.observation.visible_projectiles.iter().filter(|shot| !shot.own) {
            danger.add(sense, shot.position.xy(), shot.velocity.xy(), shot.position.z, 1.0);
        }
        for enemy in contacts.current(sense).filter(|_| sense.may_fight()) {
            let at = enemy.position_at(sense.now_seconds);
            let speed = enemy.shot_speed;
            let seconds = at.distance(here) / speed;
            if seconds > FEAR_SECONDS || !has_line_of_fire(sense, at, enemy.z, here) {
                continue;
            }
            danger.enemies.push((at, enemy.velocity));
            let turn = enemy
                .torso_degrees
                .map_or(0.0, |torso| turn_between(torso, heading(here - at)).abs());
            if turn > stats.max_aim_degrees_per_second * sense.interval_seconds {
                continue;
            }
            // Most players lead their target as if it kept its course. Some fire straight at it.
            let led =
                (0..2).fold(here, |aim, _| here + me.velocity.xy() * at.distance(aim) / speed);
            for (aim, likelihood) in [(led, LED_LIKELIHOOD), (here, STRAIGHT_LIKELIHOOD)] {
                danger.add(sense, at, (aim - at).normalize_or_zero() * speed, enemy.z, likelihood);
            }
        }
        danger
    }

    fn add(
        &mut self,
        sense: &Sense<'_>,
        position: DVec2,
        velocity: DVec2,
        z: f64,
        likelihood: f64,
    ) {
        let apart = sense.position() - position;
        let way = velocity.normalize_or_zero();
        if apart.dot(way) < -self.radius_meters || apart.perp_dot(way).abs() > 4.0 {
            return;
        }
        let stops = |tile| sense.map.ground(tile).is_some_and(|ground| ground.stops_shot_from(z));
        let lifetime_seconds = first_blocked(position, position + velocity, stops).unwrap_or(1.0);
        self.shots.push(Shot { position, velocity, z, lifetime_seconds, likelihood });
    }

    pub fn is_present(&self) -> bool {
        !self.shots.is_empty() || !self.enemies.is_empty()
    }

    /// The cost of driving through these points and then on at this velocity, and whether a shot in
    /// flight would hit.
    pub fn along(
        &self,
        track: &[DVec2],
        step_seconds: f64,
        velocity: DVec2,
        z: f64,
    ) -> (f64, bool) {
        let (mut cost, mut is_hit) = (0.0, false);
        let (end, seconds) = (track[track.len() - 1], step_seconds * (track.len() - 1) as f64);
        for shot in self.shots.iter().filter(|shot| z <= shot.z + SHOT_CLEARANCE_METERS) {
            let legs = track.windows(2).zip(0..).map(|(leg, index)| {
                (
                    leg[0],
                    (leg[1] - leg[0]) / step_seconds,
                    step_seconds * f64::from(index),
                    step_seconds,
                )
            });
            let misses = legs.chain([(end, velocity, seconds, 0.3)]).filter_map(
                |(from, own, start, length)| {
                    let length = length.min(shot.lifetime_seconds - start);
                    let (apart, closing) =
                        (from - shot.position - shot.velocity * start, shot.velocity - own);
                    let when = apart.dot(closing) / closing.length_squared().max(1e-9);
                    (length > 0.0)
                        .then(|| (apart - closing * when.clamp(0.0, length)).length_squared())
                },
            );
            let miss = misses.fold(f64::MAX, f64::min).sqrt() - self.radius_meters;
            let nearness = (1.0 - miss / GRAZE_METERS).clamp(0.0, 1.0 + GRAZE_METERS);
            cost += HIT * shot.likelihood * if miss > 0.0 { 0.5 * nearness } else { nearness };
            is_hit |= shot.likelihood == 1.0 && miss < 0.0;
        }
        for &(at, own) in &self.enemies {
            let apart = (end + 0.2 * velocity).distance(at + own * (seconds + 0.2));
            cost += (self.keep_meters - apart).max(0.0);
        }
        let depth = self.ring.map_or(f64::MAX, |ring| ring.depth_after(1.0, end + 0.2 * velocity));
        (cost + OUTSIDE_RING * (0.3 - depth).clamp(0.0, 1.0), is_hit)
    }
}
