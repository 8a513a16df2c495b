//! The weapon, and projectiles in flight. A shot is a point that flies level; it pushes nothing.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, direction, first_blocked, heading};
use tickpit_protocol::{AgentStats, SHOT_CLEARANCE_METERS, TICK_SECONDS};

use super::{
    DamageKind, PendingDamage,
    drones::{DRONE_RADIUS_METERS, DRONE_REACH_METERS},
};
use crate::{
    Flash, UnitId, World,
    body::BodyId,
    spatial_index::{Found, SpatialIndex, is_within},
    view::Aliases,
};

/// A margin on the search for what a shot may hit. It is far larger than any rounding error.
const SLACK_METERS: f64 = 0.01;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Weapon {
    pub heat: f64,
    pub overheated: bool,
    pub ready_tick: u64,
    pub siphon_ready_tick: u64,
    /// A shot that is paid for, and waits for the torso's turn to end.
    pub held_damage: Option<f64>,
    /// The `energyAmount` of the last combat action: as asked, and as carried out.
    pub last_amounts: (f64, f64),
}

impl Weapon {
    /// Adds heat. Returns true if the weapon is now overheated.
    pub fn warm(&mut self, amount: f64, stats: &AgentStats) -> bool {
        self.heat += amount;
        let threshold = stats.project_overheat_threshold;
        self.overheated = threshold > 0.0 && self.heat >= threshold - 1e-9;
        self.overheated
    }

    pub fn cool(&mut self, stats: &AgentStats) {
        self.heat = (self.heat - stats.project_cooling_rate * TICK_SECONDS).max(0.0);
        let threshold = stats.project_overheat_threshold;
        self.overheated &= threshold > 0.0 && self.heat > threshold / 2.0 + 1e-9;
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Shot {
    pub serial: u64,
    pub owner: UnitId,
    pub position: DVec2,
    pub velocity: DVec2,
    pub z: f64,
    pub damage: f64,
    pub range_left_meters: f64,
    pub aliases: Aliases,
}

/// The bodies in play: units by their ids, and after them props.
#[derive(Default)]
struct Targets {
    bodies: SpatialIndex,
    /// During this tick, no part of any body has been further than this from its current position.
    reach_meters: f64,
}

enum Stop {
    Terrain,
    Body(BodyId),
    Drone(usize),
}

impl World {
    pub(crate) fn fire(&mut self, owner: UnitId, damage: f64) {
        let unit = &self.units[owner];
        let stats = &unit.stats;
        self.launches += 1;
        self.log.flashes.push(Flash::Fired { unit: owner });
        self.shots.push(Shot {
            serial: self.launches,
            owner,
            position: unit.body.position,
            velocity: direction(unit.torso.facing_degrees)
                * stats.projectile_speed_meters_per_second,
            z: unit.body.z,
            damage,
            range_left_meters: stats.projectile_range_meters,
            aliases: Aliases::default(),
        });
    }

    pub(crate) fn fire_held_shot(&mut self, unit: UnitId) {
        if let Some(damage) = self.units[unit].weapon.held_damage.take() {
            self.fire(unit, damage);
        }
    }

    pub(crate) fn fly_shots(&mut self) {
        let mut shots = std::mem::take(&mut self.shots);
        let mut targets = Targets::default();
        if !shots.is_empty() {
            self.collect_targets(&mut targets);
        }
        shots.retain_mut(|shot| {
            let travel = (shot.velocity * TICK_SECONDS).clamp_length_max(shot.range_left_meters);
            let Some((fraction, stop)) = self.first_stop(shot, travel, &targets) else {
                shot.position += travel;
                shot.range_left_meters -= travel.length();
                return shot.range_left_meters > 1e-9;
            };
            match stop {
                Stop::Body(BodyId::Unit(victim)) if self.can_harm(shot.owner, victim) => {
                    let kind = DamageKind::Shot { from_degrees: heading(-shot.velocity) };
                    self.pending_damage.push(PendingDamage {
                        victim,
                        attacker: shot.owner,
                        amount: shot.damage,
                        kind,
                    });
                }
                Stop::Drone(drone) => self.drones[drone].destroyed = true,
                Stop::Terrain | Stop::Body(_) => self.log.flashes.push(Flash::Spent {
                    unit: shot.owner,
                    position: shot.position + travel * fraction,
                    z: shot.z,
                }),
            }
            false
        });
        self.shots = shots;
        self.apply_damage();
        self.clear_lost_drones();
    }

    fn collect_targets(&self, Targets { bodies, reach_meters }: &mut Targets) {
        bodies.fill(self.bodies().map(|(id, body)| {
            let moved = (body.position - body.previous_position).abs().max_element();
            *reach_meters = reach_meters.max(body.radius_meters + moved);
            (
                body.position,
                match id {
                    BodyId::Unit(unit) => unit,
                    BodyId::Prop(prop) => self.units.len() + prop,
                },
            )
        }));
    }

    /// The first thing that stops a shot, and the fraction of `travel` at which that happens.
    fn first_stop(&self, shot: &Shot, travel: DVec2, targets: &Targets) -> Option<(f64, Stop)> {
        let within = targets.reach_meters + travel.abs().max_element() + SLACK_METERS;
        let mut near = Found::new();
        targets.bodies.near(shot.position, within, |_, index| near.push(index));
        near.sort_unstable();
        let stops = |tile| self.map.ground(tile).stops_shot_from(shot.z);
        let terrain = first_blocked(shot.position, shot.position + travel, stops);
        let meets = |from: DVec2, to: DVec2, radius_meters| {
            entry_fraction(shot.position - from, travel - (to - from), radius_meters)
        };
        let bodies = (near.into_iter())
            .map(|index| {
                index.checked_sub(self.units.len()).map_or(BodyId::Unit(index), BodyId::Prop)
            })
            .map(|id| (id, self.body(id)))
            .filter(|(id, _)| *id != BodyId::Unit(shot.owner))
            .filter(|(_, body)| body.z <= shot.z + SHOT_CLEARANCE_METERS + 1e-9)
            .filter_map(|(id, body)| {
                Some((
                    meets(body.previous_position, body.position, body.radius_meters)?,
                    Stop::Body(id),
                ))
            });
        let within = DRONE_REACH_METERS + travel.abs().max_element() + SLACK_METERS;
        let drones = (self.drones.iter().enumerate())
            .filter(|(_, drone)| is_within(drone.position, shot.position, within));
        let drones = drones.filter_map(|(index, drone)| {
            let from = drone.position - drone.velocity * TICK_SECONDS;
            let fraction = meets(from, drone.position, DRONE_RADIUS_METERS)?;
            self.can_harm(shot.owner, drone.owner).then_some((fraction, Stop::Drone(index)))
        });
        // If two bodies are hit at the same instant, their positions break the tie, never their
        // seats.
        let place = |stop: &Stop| match stop {
            Stop::Body(id) => self.body(*id).position.to_array().map(f64::to_bits),
            Stop::Drone(index) => self.drones[*index].position.to_array().map(f64::to_bits),
            Stop::Terrain => [0; 2],
        };
        (terrain.map(|fraction| (fraction, Stop::Terrain)).into_iter().chain(bodies).chain(drones))
            .min_by(|a, b| a.0.total_cmp(&b.0).then_with(|| place(&a.1).cmp(&place(&b.1))))
    }
}

/// How far along `travel` a point at `start` first comes within `radius` of the origin.
fn entry_fraction(start: DVec2, travel: DVec2, radius: f64) -> Option<f64> {
    let outside = start.length_squared() - radius * radius;
    if outside <= 0.0 {
        return Some(0.0);
    }
    let closing = -start.dot(travel);
    let discriminant = closing * closing - travel.length_squared() * outside;
    if closing <= 0.0 || discriminant < 0.0 {
        return None;
    }
    Some(outside / (closing + discriminant.sqrt())).filter(|&fraction| fraction <= 1.0)
}
