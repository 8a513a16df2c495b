//! Where a move would take the unit: a coarse copy of the motor, and of what walls and floors do.

use tickpit_geometry::{DVec2, IVec2, tile_at};
use tickpit_protocol::{RUBBLE_SPEED, STEP_HEIGHT_METERS, Terrain};

use crate::{sense::Sense, skills::HeatGauge};

// What mishaps cost, in metres of progress.
const FALL: f64 = 1000.0;
const UNSEEN_GROUND: f64 = 6.0;
const DROP: f64 = 8.0;
const WALL_STUN: f64 = 4.0;
const DRAIN_PER_SECOND: f64 = 4.0;

/// The model is coarse, so the unit's centre keeps this far from a gap.
const BRINK_METERS: f64 = 0.22;

/// The unit, at some moment of a move that is being tried.
#[derive(Clone, Copy)]
pub(super) struct Ghost {
    pub position: DVec2,
    pub velocity: DVec2,
    pub z: f64,
    /// The heat that the motor has made, before cooling.
    pub heat: f64,
    /// The cost of its mishaps so far.
    pub trouble: f64,
}

pub(super) struct Motion<'a> {
    sense: &'a Sense<'a>,
    derate: f64,
    pub top_speed: f64,
    /// The centres of the bodies nearby.
    bodies: Vec<DVec2>,
}

impl<'a> Motion<'a> {
    pub fn new(sense: &'a Sense<'a>, derate: f64) -> Self {
        let (me, seen, stats) = (sense.me(), sense.observation, sense.stats);
        let towing = if me.towing_id.is_some() { sense.tow.speed_factor } else { 1.0 };
        let stun = if me.stun_executes_remaining > 0 { 0.5 } else { 1.0 };
        let things =
            sense.memory.sightings().filter(|body| Some(&body.id) != me.towing_id.as_ref());
        let units = seen
            .visible_players
            .iter()
            .map(|it| it.player.position.xy() + 0.25 * it.player.velocity.xy());
        let bodies = things.map(|body| body.position).chain(units);
        let bodies = bodies.filter(|at| at.distance(sense.position()) < 4.0);
        Self {
            sense,
            derate,
            top_speed: stats.max_speed_meters_per_second * f64::min(towing, stun),
            bodies: bodies.collect(),
        }
    }

    pub fn start(&self) -> Ghost {
        let me = self.sense.me();
        Ghost {
            position: me.position.xy(),
            velocity: me.velocity.xy(),
            z: me.position.z,
            heat: 0.0,
            trouble: 0.0,
        }
    }

    /// Moves the ghost on under a move at this velocity. With a zero one it brakes, which is free.
    pub fn advance(&self, ghost: &mut Ghost, wanted: DVec2, seconds: f64) {
        let (stats, map, tile) = (self.sense.stats, self.sense.map, tile_at(ghost.position));
        let terrain = map.terrain(tile).unwrap_or(Terrain::Floor);
        let braking = stats.max_acceleration * terrain.grip();
        let (before, drag) = (ghost.velocity, stats.drag * ghost.velocity * seconds);
        if wanted == DVec2::ZERO {
            let coasting = before - drag.clamp_length_max(before.length());
            ghost.velocity = coasting - coasting.clamp_length_max(braking * seconds);
        } else {
            let wanted = match terrain {
                Terrain::Rubble => {
                    wanted.clamp_length_max(RUBBLE_SPEED * stats.max_speed_meters_per_second)
                }
                _ => wanted,
            };
            let push = (wanted - before + drag).clamp_length_max(braking * self.derate * seconds);
            ghost.heat += push.length() * HeatGauge::per_push(stats);
            ghost.velocity += push - drag;
        }
        ghost.position += 0.5 * (before + ghost.velocity) * seconds;
        self.collide(ghost, tile, seconds);
        self.land(ghost, seconds);
    }

    fn collide(&self, ghost: &mut Ghost, from: IVec2, seconds: f64) {
        let (stats, radius) = (self.sense.stats, self.sense.stats.body_radius_meters);
        let lean = (ghost.position - from.as_dvec2()).signum().as_ivec2();
        for tile in [from + lean.with_y(0), from + lean.with_x(0), from + lean] {
            let Some(ground) = self.sense.map.ground(tile).filter(|it| it.stops_body_at(ghost.z))
            else {
                continue;
            };
            let nearest = ghost.position.clamp(tile.as_dvec2() - 0.5, tile.as_dvec2() + 0.5);
            if ghost.position.distance_squared(nearest) < radius * radius {
                let normal =
                    (ghost.position - nearest).normalize_or((from - tile).as_dvec2().normalize());
                let impact = push_out(ghost, nearest + normal * radius, normal);
                ghost.trouble += 0.1 * impact
                    + if impact > 0.8 * stats.wall_stun_speed_meters_per_second {
                        WALL_STUN
                    } else {
                        0.0
                    }
                    + if ground.terrain == Terrain::RiftWall {
                        2.0 * DRAIN_PER_SECOND * seconds
                    } else {
                        0.0
                    };
            }
        }
        for &at in &self.bodies {
            if ghost.position.distance_squared(at) < 4.0 * radius * radius {
                // A body gives way, so it only costs. Otherwise one in a doorway would stop the unit for good.
                ghost.trouble += 4.0 * seconds;
            }
        }
    }

    fn land(&self, ghost: &mut Ghost, seconds: f64) {
        let map = self.sense.map;
        let Some(ground) = map.ground(tile_at(ghost.position)) else {
            ghost.trouble += UNSEEN_GROUND * ghost.velocity.length() * seconds;
            return;
        };
        match ground.terrain {
            Terrain::Gap => ghost.trouble += FALL,
            Terrain::Hazard => ghost.trouble += DRAIN_PER_SECOND * seconds,
            _ => {}
        }
        let off_centre = ghost.position - tile_at(ghost.position).as_dvec2();
        if off_centre.abs().max_element() > 0.5 - BRINK_METERS {
            let brink = ghost.position + BRINK_METERS * off_centre.signum();
            let beside = [brink, brink.with_x(ghost.position.x), brink.with_y(ghost.position.y)];
            if beside.iter().any(|&at| map.terrain(tile_at(at)) == Some(Terrain::Gap)) {
                ghost.trouble += 0.1 * FALL * seconds;
            }
        }
        if ground.terrain.has_floor() {
            ghost.trouble +=
                if ghost.z - ground.elevation_meters > STEP_HEIGHT_METERS { DROP } else { 0.0 };
            ghost.z = ground.elevation_meters;
        }
    }
}

/// Puts the ghost against a surface, and returns the speed at which it struck.
fn push_out(ghost: &mut Ghost, to: DVec2, normal: DVec2) -> f64 {
    let impact = (-ghost.velocity.dot(normal)).max(0.0);
    (ghost.position, ghost.velocity) = (to, ghost.velocity + impact * normal);
    impact
}
