//! Steering through waypoints: straight legs, slowing for corners, stopping at the last.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, IVec2, first_blocked, heading, tile_at};
use tickpit_protocol::TICK_SECONDS;

use crate::{body::Body, digest::Digest};

/// How far a corner may carry the unit off its next leg. A default unit has 0.1 m to spare on each
/// side of a corridor one tile wide.
const OVERSHOOT_METERS: f64 = 0.04;

/// Braking is planned with this fraction of the motor's strength. The rest is kept for steering.
const BRAKING_SHARE: f64 = 0.7;

const ARRIVAL_METERS: f64 = 0.02;
const CORNER_SLACK_METERS: f64 = 0.25;

/// How fast a sideways error is steered out, in m/s per metre of error.
const CORRECTION_RATE: f64 = 6.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Route {
    /// The legs still to drive, the current one last.
    legs: Vec<Leg>,
    /// The current leg's, once a tick has needed it.
    #[serde(skip)]
    heading_degrees: Option<f64>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Leg {
    end: DVec2,
    direction: DVec2,
    /// The lowest grip anywhere on the leg.
    grip: f64,
    /// The speed allowed at the end, as the distance needed to brake from it on good ground. In
    /// that form it holds for any acceleration.
    exit_meters: f64,
}

impl Route {
    /// `grip_at` returns the fraction of normal braking that the ground allows, as far as the unit
    /// knows.
    pub fn new(start: DVec2, waypoints: &[DVec2], grip_at: impl Fn(IVec2) -> f64) -> Self {
        let mut points = vec![start];
        for (index, &point) in waypoints.iter().enumerate() {
            let is_only_stop = points.len() == 1 && index + 1 == waypoints.len();
            if is_only_stop
                || points.last().is_some_and(|last| last.distance(point) > ARRIVAL_METERS)
            {
                points.push(point);
            }
        }
        let mut legs: Vec<Leg> = Vec::new();
        for pair in points.windows(2).rev() {
            let (end, direction) = (pair[1], (pair[1] - pair[0]).normalize_or(DVec2::X));
            let mut grip = grip_at(tile_at(pair[0]));
            first_blocked(pair[0], end, |tile| {
                grip = grip.min(grip_at(tile));
                false
            });
            let exit_meters = legs.last().map_or(0.0, |next| {
                let ahead = direction.dot(next.direction) > 0.0;
                let sideways = if ahead { direction.perp_dot(next.direction) } else { 1.0 };
                let for_the_corner = next.grip * OVERSHOOT_METERS / (sideways * sideways).max(1e-9);
                for_the_corner.min(next.exit_meters + next.grip * end.distance(next.end))
            });
            legs.push(Leg { end, direction, grip, exit_meters });
        }
        Self { legs, heading_degrees: None }
    }

    pub fn digest(&self, digest: &mut Digest) {
        // The heading is a cache.
        let Self { legs, heading_degrees: _ } = self;
        for &Leg { end, direction, grip, exit_meters } in legs.iter().rev() {
            digest.vectors(&[end]);
            digest.since_version(2, |digest| {
                digest.amounts(&[direction.x, direction.y, grip, exit_meters])
            });
        }
    }

    /// The direction of the current leg.
    pub fn leg(&self) -> DVec2 {
        self.legs.last().map_or(DVec2::ZERO, |leg| leg.direction)
    }

    pub fn heading_degrees(&mut self) -> f64 {
        let leg = self.leg();
        *self.heading_degrees.get_or_insert_with(|| heading(leg))
    }

    /// The velocity to try for, or none once the unit rests at the last waypoint. `acceleration` is
    /// what the motor has on good ground.
    pub fn steer(&mut self, body: &Body, speed: f64, acceleration: f64) -> Option<DVec2> {
        loop {
            let (leg, is_last) = (*self.legs.last()?, self.legs.len() == 1);
            let to_end = leg.end - body.position;
            let along = to_end.dot(leg.direction);
            let aside = to_end - leg.direction * along;
            let stoppable = |meters: f64| (2.0 * BRAKING_SHARE * acceleration * meters).sqrt();
            let has_arrived = if is_last {
                to_end.length() <= ARRIVAL_METERS
                    && body.velocity.length() <= stoppable(2.0 * leg.grip * ARRIVAL_METERS)
            } else {
                along <= ARRIVAL_METERS && aside.length() <= CORNER_SLACK_METERS
            };
            if has_arrived {
                self.legs.pop();
                self.heading_degrees = None;
                continue;
            }
            // Asking for full speed at once would leave the motor nothing to finish the corner
            // with.
            let onward = (body.velocity.dot(leg.direction) * along.signum()).max(0.0);
            let within_reach = onward + 2.0 * acceleration * TICK_SECONDS;
            let mut forward =
                stoppable(leg.exit_meters + leg.grip * along.abs()).min(speed).min(within_reach);
            if is_last || along < 0.0 {
                forward = forward.min(along.abs() / TICK_SECONDS).copysign(along);
            }
            let correction =
                (aside * CORRECTION_RATE).clamp_length_max(stoppable(leg.grip * aside.length()));
            return Some((leg.direction * forward + correction).clamp_length_max(speed));
        }
    }
}
