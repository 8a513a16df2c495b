//! Choosing a move: try each of a fan of velocities for half a second, and take the one that costs least.
//!
//! A cost is in metres: those still to go, and what a hit, a fall or heat is worth in them.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, direction, heading};
use tickpit_protocol::Action;

use super::{
    Mechanic,
    danger::Danger,
    field::Field,
    motion::{Ghost, Motion},
};
use crate::{
    SeededRng,
    orders::Orders,
    sense::Sense,
    skills::{HeatGauge, Navigator, cruising_speed},
};

/// In danger, up to this much is added to each cost at random, so that the choice cannot be learnt.
const JITTER: f64 = 0.6;

// The cost of each m/s that the motor pushes: at all, once it is getting weak, and once it is about to burn.
const EFFORT: f64 = 0.03;
const WEAKENING: f64 = 0.5;
const BURNING: f64 = 2.0;

const STEP_SECONDS: f64 = 1.0 / 12.0;
const TRIAL_STEPS: usize = 6;

/// Braking is followed for at most this many steps.
const BRAKING_STEPS: usize = 24;

const HEADINGS: usize = 16;

/// With longer turns, or a faster or wider unit, the trials say too little, and waypoints are used.
const MAX_INTERVAL_SECONDS: f64 = 0.5;
const MAX_SPEED: f64 = 9.0;
const MAX_RADIUS_METERS: f64 = 0.5;

/// Somewhere to go.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub at: DVec2,
    /// Anywhere this near will do.
    pub slack_meters: f64,
    /// Whether the unit is to drive through it, and not stop there.
    pub is_passed: bool,
    /// How much a metre of progress counts against danger.
    pub haste: f64,
}

impl Goal {
    pub fn within(at: DVec2, slack_meters: f64) -> Self {
        Self { at, slack_meters, is_passed: false, haste: 1.0 }
    }

    pub fn through(at: DVec2, slack_meters: f64) -> Self {
        Self { is_passed: true, ..Self::within(at, slack_meters) }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Pilot {
    heat: HeatGauge,
    /// The heat that the last move was expected to make.
    expected_heat: f64,
    #[serde(skip)]
    field: Field,
}

/// What came of steering.
pub(super) struct Course {
    /// The velocity that the unit was told to drive at.
    pub velocity: DVec2,
    /// A point some way along the route, to look at.
    pub ahead: DVec2,
    /// The furthest point of the route that a drone could fly straight to.
    pub far_ahead: DVec2,
    /// Whether a shot in flight will hit the unit all the same.
    pub will_be_hit: bool,
}

impl Pilot {
    /// Call it at every decision.
    pub fn read_heat(&mut self, sense: &Sense<'_>) {
        if sense.may_use(Mechanic::Heat) {
            self.heat.read(sense, std::mem::take(&mut self.expected_heat));
        }
    }

    pub fn has_way_to(&mut self, sense: &Sense<'_>, goal: DVec2) -> bool {
        self.field.reach(sense, goal).is_some() || Navigator::new(sense).way_to(goal).is_some()
    }

    pub fn can_dodge(sense: &Sense<'_>) -> bool {
        sense.interval_seconds <= MAX_INTERVAL_SECONDS
            && sense.stats.max_speed_meters_per_second <= MAX_SPEED
            && sense.stats.body_radius_meters <= MAX_RADIUS_METERS
    }

    pub fn steer(
        &mut self,
        sense: &Sense<'_>,
        goal: Goal,
        danger: &Danger,
        rng: &mut SeededRng,
        orders: &mut Orders,
    ) -> Course {
        let (here, navigator) = (sense.position(), Navigator::new(sense));
        let is_direct = here.distance(goal.at) < 0.7 || navigator.is_clear(here, goal.at);
        let has_field = !is_direct && self.field.reach(sense, goal.at).is_some();
        let mut course = Course {
            velocity: DVec2::ZERO,
            ahead: goal.at,
            far_ahead: goal.at,
            will_be_hit: false,
        };
        if has_field {
            let way: Vec<_> = self.field.way(sense).take(24).collect();
            course.ahead = way[..way.len().min(5)].last().copied().unwrap_or(goal.at);
            let is_open = |at: &&DVec2| super::scouting::can_fly(sense, here, **at);
            course.far_ahead = way.iter().rfind(is_open).copied().unwrap_or(here);
        }
        if !Self::can_dodge(sense) || !is_direct && !has_field {
            if here.distance(goal.at) > goal.slack_meters {
                let mut by_waypoints = Orders::default();
                navigator.go_near(goal.at, goal.slack_meters.max(1.5), &mut by_waypoints);
                orders.drive_as(by_waypoints, false);
                course.velocity = course.ahead - here;
            }
            return course;
        }

        let to_go = |at: DVec2| {
            let meters = if is_direct {
                at.distance(goal.at)
            } else {
                self.field.meters_from(sense.map, at)
            };
            (meters - goal.slack_meters).max(0.0)
        };
        let motion = Motion::new(sense, self.heat.derate(sense.stats));
        let trial =
            Trial { sense, motion: &motion, goal, danger, heat: self.heat.level(), to_go: &to_go };
        let jitter = if danger.is_present() { JITTER } else { 0.0 };
        let rated = velocities(sense, &motion, goal, course.ahead, danger.is_present(), rng)
            .into_iter()
            .map(|velocity| {
                let outcome = trial.run(velocity);
                (outcome.cost + jitter * rng.random::<f64>(), velocity, outcome)
            });
        if let Some((_, velocity, outcome)) = rated.min_by(|a, b| a.0.total_cmp(&b.0)) {
            (course.velocity, course.will_be_hit) = (velocity, outcome.is_hit);
            self.expected_heat = outcome.first_heat;
        }
        let stun = if sense.me().stun_executes_remaining > 0 { 2.0 } else { 1.0 };
        if course.velocity != DVec2::ZERO {
            orders.add(Action::Move {
                heading_degrees: Some(heading(course.velocity)),
                waypoints: None,
                speed_meters_per_second: Some(
                    (course.velocity.length() * stun).min(sense.stats.max_speed_meters_per_second),
                ),
                duration_seconds: Some(2.0 * sense.interval_seconds),
            });
        }
        course
    }
}

fn velocities(
    sense: &Sense<'_>,
    motion: &Motion<'_>,
    goal: Goal,
    ahead: DVec2,
    is_in_danger: bool,
    rng: &mut SeededRng,
) -> Vec<DVec2> {
    let (top, here) = (motion.top_speed, sense.position());
    let cruise = 0.97 * cruising_speed(sense.stats);
    let easy = if sense.may_use(Mechanic::Heat) && cruise < top {
        cruise.max(0.3 * top)
    } else {
        0.7 * top
    };
    let onward = heading(ahead - here);
    let mut velocities = vec![DVec2::ZERO, sense.me().velocity.xy().clamp_length_max(top)];
    // In danger the fan is turned at random, so that no move can be learnt.
    let first = if is_in_danger { rng.random_range(0.0..360.0) } else { onward };
    for index in 0..HEADINGS {
        let way = direction(first + 360.0 * index as f64 / HEADINGS as f64);
        let is_forward = way.dot(ahead - here) > 0.0;
        velocities.extend((is_in_danger || is_forward).then_some(way * top));
        velocities.extend((is_forward && !is_in_danger).then_some(way * easy));
        velocities.extend((index % 2 == 0).then_some(way * 0.35 * top));
    }
    for turn in [0.0, 10.0, -10.0] {
        velocities.extend([top, easy].map(|speed| direction(onward + turn) * speed));
    }
    velocities.push(((goal.at - here) * 2.0).clamp_length_max(top));
    velocities.retain(|velocity| *velocity == DVec2::ZERO || velocity.length() > 0.2);
    velocities
}

struct Trial<'a> {
    sense: &'a Sense<'a>,
    motion: &'a Motion<'a>,
    goal: Goal,
    danger: &'a Danger,
    heat: f64,
    to_go: &'a dyn Fn(DVec2) -> f64,
}

struct Outcome {
    cost: f64,
    is_hit: bool,
    /// The heat made until the next decision.
    first_heat: f64,
}

impl Trial<'_> {
    fn run(&self, velocity: DVec2) -> Outcome {
        let mut ghost = self.motion.start();
        let mut track = [ghost.position; TRIAL_STEPS + 1];
        let (mut first_heat, mut at_next_decision) = (0.0, ghost);
        for (step, place) in track.iter_mut().enumerate().skip(1) {
            self.motion.advance(&mut ghost, velocity, STEP_SECONDS);
            *place = ghost.position;
            if step as f64 * STEP_SECONDS <= self.sense.interval_seconds + 1e-9 {
                (first_heat, at_next_decision) = (ghost.heat, ghost);
            }
        }
        let (risk, is_hit) = self.danger.along(&track, STEP_SECONDS, ghost.velocity, ghost.z);
        let (midway, end) = ((self.to_go)(track[TRIAL_STEPS / 2]), (self.to_go)(ghost.position));
        let mut left = 0.3 * midway + 0.7 * end;
        if self.goal.is_passed {
            left = if midway.min(end) == 0.0 {
                -ghost.position.distance(track[0]) / 4.0
            } else {
                left
            };
        } else if end < ghost.velocity.length() {
            // Near the goal, what counts is where the unit would come to rest.
            let braking = ghost.velocity.length() / (2.0 * self.sense.stats.max_acceleration);
            left = 0.5 * (left + (self.to_go)(ghost.position + ghost.velocity * braking));
        }
        let cost = self.goal.haste * left
            + risk
            + ghost.trouble
            + self.stopping(at_next_decision)
            + self.heat_cost(&ghost);
        Outcome { cost, is_hit, first_heat }
    }

    /// The trouble that the unit would meet even if it braked at its next decision.
    fn stopping(&self, mut ghost: Ghost) -> f64 {
        ghost.trouble = 0.0;
        for _ in 0..BRAKING_STEPS {
            if ghost.velocity.length_squared() < 0.01 {
                break;
            }
            self.motion.advance(&mut ghost, DVec2::ZERO, 1.5 * STEP_SECONDS);
        }
        ghost.trouble
    }

    fn heat_cost(&self, ghost: &Ghost) -> f64 {
        let stats = self.sense.stats;
        let effort = EFFORT * ghost.heat / HeatGauge::per_push(stats).max(1e-9);
        if !self.sense.may_use(Mechanic::Heat) {
            return effort;
        }
        let level =
            self.heat + ghost.heat - stats.motor_cooling_rate * STEP_SECONDS * TRIAL_STEPS as f64;
        // In metres per second of push, so that the weights suit any motor.
        let over = |limit: f64| {
            let excess = if limit > 0.0 { level - limit } else { 0.0 };
            excess.max(0.0) / HeatGauge::per_push(stats).max(1e-9)
        };
        effort
            + WEAKENING * over(1.2 * stats.motor_safe_heat)
            + BURNING * over(0.92 * stats.motor_critical_heat)
    }
}
