//! The world as the `/feel` stage reads it each tick: unrounded, with no fog. No player's route may
//! call this.

use std::sync::Arc;

use tickpit_geometry::{DVec2, tile_at};
use tickpit_protocol::{ContactFeedback, ObjectKind, Zone};

use super::aliases::{drone_name, shot_name};
use crate::{
    UnitId, World,
    body::Body,
    mechanics::{DRONE_RADIUS_METERS, HeatSettings},
};

/// The firing of a shot, or the end of a shot that hurt nobody. Both can happen in one tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flash {
    Fired { unit: UnitId },
    Spent { unit: UnitId, position: DVec2, z: f64 },
}

/// Where something is, and how it moves.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Motion {
    pub position: DVec2,
    pub z: f64,
    pub velocity: DVec2,
    /// None on the ground.
    pub falling_speed: Option<f64>,
    pub radius_meters: f64,
}

/// A unit that is up.
#[derive(Debug, Clone, PartialEq)]
pub struct UnitState {
    pub unit: UnitId,
    pub id: Arc<str>,
    pub gaii: Arc<str>,
    pub team: Option<Arc<str>>,
    pub motion: Motion,
    /// The velocity that its motor tried for.
    pub wanted_velocity: DVec2,
    pub legs_degrees: f64,
    pub torso_degrees: f64,
    pub is_blocked: bool,
    pub is_stunned: bool,
    pub is_overheated: bool,
    pub is_recovering: bool,
    pub shield: f64,
    pub tow: Option<Arc<str>>,
    pub hack: Option<Arc<str>>,
    /// Its latest collision, however long ago.
    pub contact: Option<ContactFeedback>,
}

/// A corpse or an object.
#[derive(Debug, Clone, PartialEq)]
pub struct ObjectState {
    /// This stays the same for the whole match.
    pub index: usize,
    pub id: Arc<str>,
    pub kind: ObjectKind,
    pub team: Option<Arc<str>>,
    pub motion: Motion,
}

/// A shot or a drone.
#[derive(Debug, Clone, PartialEq)]
pub struct ProjectileState {
    pub serial: u64,
    pub owner: UnitId,
    pub motion: Motion,
}

/// What limits a unit. A derate is the fraction of its strength that an actuator has left.
#[derive(Debug, Clone, PartialEq)]
pub struct Gauges {
    pub id: Arc<str>,
    pub is_up: bool,
    pub energy: f64,
    pub max_energy: f64,
    pub shield: f64,
    pub motor_heat: f64,
    pub motor_derate: f64,
    pub aim_heat: f64,
    pub aim_derate: f64,
    pub weapon_heat: f64,
    pub is_overheated: bool,
    pub full_stun: u32,
    pub partial_stun: u32,
    pub vision_heading_degrees: f64,
    pub vision_arc_degrees: f64,
    pub vision_range_meters: f64,
    pub is_scanning: bool,
    pub tow: Option<Arc<str>>,
    pub hack: Option<Arc<str>>,
    pub top_speed: f64,
}

impl ProjectileState {
    pub fn shot_id(&self) -> Arc<str> {
        shot_name(self.serial)
    }

    pub fn drone_id(&self) -> Arc<str> {
        drone_name(self.serial)
    }
}

impl Body {
    fn motion(&self) -> Motion {
        Motion {
            position: self.position,
            z: self.z,
            velocity: self.velocity,
            falling_speed: self.fall.map(|fall| fall.speed),
            radius_meters: self.radius_meters,
        }
    }
}

impl World {
    /// The flashes of the latest change. During a step the list only grows.
    pub fn flashes(&self) -> &[Flash] {
        &self.log.flashes
    }

    pub fn unit_states(&self) -> impl Iterator<Item = UnitState> {
        let units = self.units.iter().enumerate().filter(|(_, unit)| unit.is_up());
        units.map(|(index, unit)| UnitState {
            unit: index,
            id: unit.id.clone(),
            gaii: unit.gaii.clone(),
            team: unit.team.clone(),
            motion: unit.body.motion(),
            wanted_velocity: unit.motor.target,
            legs_degrees: unit.motor.facing_degrees,
            torso_degrees: unit.torso.facing_degrees,
            is_blocked: unit.motor.blocked_by.is_some(),
            is_stunned: unit.stun.is_stunned(),
            is_overheated: unit.weapon.overheated,
            is_recovering: unit.recovering,
            shield: unit.shield.energy,
            tow: unit.tow.as_ref().map(|tow| self.props[tow.prop].id.clone()),
            hack: unit.hack.map(|prop| self.props[prop].id.clone()),
            contact: unit.last_contact,
        })
    }

    pub fn object_states(&self) -> impl Iterator<Item = ObjectState> {
        let props = self.props.iter().enumerate().filter(|(_, prop)| prop.body.is_in_play());
        props.map(|(index, prop)| ObjectState {
            index,
            id: prop.id.clone(),
            kind: prop.kind,
            team: prop.team.clone(),
            motion: prop.body.motion(),
        })
    }

    pub fn flying_shots(&self) -> impl Iterator<Item = ProjectileState> {
        self.shots.iter().map(|shot| {
            let (position, z, velocity) = (shot.position, shot.z, shot.velocity);
            let motion = Motion { position, z, velocity, ..Motion::default() };
            ProjectileState { serial: shot.serial, owner: shot.owner, motion }
        })
    }

    pub fn flying_drones(&self) -> impl Iterator<Item = ProjectileState> {
        self.drones.iter().map(|drone| {
            let motion = Motion {
                position: drone.position,
                z: self.drone_position(drone).z,
                velocity: drone.velocity,
                falling_speed: None,
                radius_meters: DRONE_RADIUS_METERS,
            };
            ProjectileState { serial: drone.serial, owner: drone.owner, motion }
        })
    }

    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    /// None until a unit of that id has joined.
    pub fn gauges(&self, player_id: &str) -> Option<Gauges> {
        let unit = self.units.iter().find(|unit| &*unit.id == player_id)?;
        let (stats, cone) = (&*unit.stats, self.cone(unit));
        let while_up = |value: f64| if unit.is_up() { value } else { 0.0 };
        let terrain = self.map.ground(tile_at(unit.body.position)).terrain;
        Some(Gauges {
            id: unit.id.clone(),
            is_up: unit.is_up(),
            energy: unit.energy.reserve(),
            max_energy: stats.max_energy,
            shield: unit.shield.energy,
            motor_heat: unit.motor.heat.level,
            motor_derate: HeatSettings::of_motor(stats).derate(unit.motor.heat),
            aim_heat: unit.torso.heat.level,
            aim_derate: HeatSettings::of_aim(stats).derate(unit.torso.heat),
            weapon_heat: unit.weapon.heat,
            is_overheated: unit.weapon.overheated,
            full_stun: unit.stun.full,
            partial_stun: unit.stun.partial,
            vision_heading_degrees: cone.heading_degrees,
            vision_arc_degrees: while_up(cone.arc_degrees),
            vision_range_meters: while_up(cone.range_meters),
            is_scanning: unit.scan.is_some(),
            tow: unit.tow.as_ref().map(|tow| self.props[tow.prop].id.clone()),
            hack: unit.hack.map(|prop| self.props[prop].id.clone()),
            top_speed: while_up(unit.top_speed(terrain, &self.arena)),
        })
    }
}
