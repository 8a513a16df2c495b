//! What each unit touches after a tick, and what comes of it: a blocked move, or a stun.

use serde::{Deserialize, Serialize};
use tickpit_arena::Map;
use tickpit_geometry::{DVec2, IVec2, heading, rectangle, round_degrees, round3, tile_at};
use tickpit_protocol::{ContactFeedback, Obstacle, Terrain, ticks};

use super::Course;
use crate::{
    UnitId, World,
    body::{Body, BodyId, heights_meet},
    log::LogEvent,
    unit::Unit,
};

/// Bodies this close are touching.
const SKIN_METERS: f64 = 0.01;

/// The sine of 33°. A move that meets an obstacle at a shallower angle glides along it.
const HEAD_ON: f64 = 0.55;

/// A move that still makes this fraction of its speed is not blocked, whatever it pushes.
const GOOD_PROGRESS: f64 = 0.75;

const ROUTE_PATIENCE_SECONDS: f64 = 0.5;

/// Absorbs the rounding of rapier's `f32`, so that 5 m/s counts as 5 and not as 4.9999.
const SPEED_TOLERANCE: f64 = 1e-3;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Contact {
    pub kind: Obstacle,
    /// Points from the obstacle to the unit.
    pub normal: DVec2,
    /// None for terrain.
    pub with: Option<BodyId>,
    /// Whether the obstacle has slowed the unit since the two began to touch.
    pub has_struck: bool,
}

impl World {
    pub(crate) fn resolve_impacts(&mut self) {
        let mut touches = self.touches_between_bodies();
        touches.sort_by_key(|(unit, _)| *unit);
        self.note_handlers(&touches);
        let mut touches = touches.into_iter().peekable();
        let mut contacts = Vec::new();
        for id in 0..self.units.len() {
            let unit = &mut self.units[id];
            if !unit.is_up() {
                continue;
            }
            contacts.clear();
            if !self.physics.is_parked(&unit.body) {
                touch_terrain(&unit.body, &self.map, &mut contacts);
            }
            while let Some((_, contact)) = touches.next_if(|(unit, _)| *unit == id) {
                contacts.push(contact);
            }
            if contacts.is_empty() {
                unit.contacts.clear();
            } else {
                // In the order of rapier's pairs, the list would depend on bodies far away.
                contacts.sort_by(|a, b| heading(a.normal).total_cmp(&heading(b.normal)));
                std::mem::swap(&mut contacts, &mut unit.contacts);
                self.take_impact(id, &contacts);
            }
            let anchor = self.taut_rope(id);
            note_blockage(&mut self.units[id], anchor);
        }
    }

    /// The unit that touches a prop becomes its handler, unless the prop is being towed or several
    /// units touch it.
    fn note_handlers(&mut self, touches: &[(UnitId, Contact)]) {
        for (unit, contact) in touches {
            let Some(BodyId::Prop(prop)) = contact.with else { continue };
            let is_alone =
                touches.iter().all(|other| other.0 == *unit || other.1.with != contact.with);
            let prop = &mut self.props[prop];
            prop.handler = prop.towed_by.or(is_alone.then_some(*unit));
        }
    }

    fn touches_between_bodies(&self) -> Vec<(UnitId, Contact)> {
        let mut touches = Vec::new();
        for (one, other) in self.physics.neighbours() {
            let (a, b) = (self.body(one), self.body(other));
            let apart = a.position - b.position;
            let reach = a.radius_meters + b.radius_meters + SKIN_METERS;
            if apart.length() > reach || !heights_meet(a.z, b.z) {
                continue;
            }
            let normal = apart.normalize_or(DVec2::X);
            for (body, with, normal) in [(one, other, normal), (other, one, -normal)] {
                let BodyId::Unit(unit) = body else { continue };
                let kind = match with {
                    BodyId::Unit(_) => Obstacle::Player,
                    BodyId::Prop(prop) => self.props[prop].obstacle(),
                };
                touches.push((unit, Contact { kind, normal, with: Some(with), has_struck: false }));
            }
        }
        touches
    }

    /// Finds the hardest new collision. A collision with terrain may stun.
    fn take_impact(&mut self, id: UnitId, earlier: &[Contact]) {
        let unit = &mut self.units[id];
        let mut hardest: Option<(f64, Contact)> = None;
        for contact in &mut unit.contacts {
            let same =
                |old: &&Contact| old.with == contact.with && old.normal.dot(contact.normal) > 0.9;
            let known = earlier.iter().find(same).is_some_and(|old| old.has_struck);
            let kick = (unit.body.velocity - unit.body.approach).dot(contact.normal);
            contact.has_struck = known || kick > SPEED_TOLERANCE;
            let speed = (-unit.body.approach.dot(contact.normal)).max(0.0);
            let harder = hardest.is_none_or(|(best, other)| {
                (contact.with.is_none(), speed) > (other.with.is_none(), best)
            });
            if contact.has_struck && !known && harder {
                hardest = Some((speed, *contact));
            }
        }
        let Some((speed, contact)) = hardest else { return };
        let excess = speed + SPEED_TOLERANCE - unit.stats.wall_stun_speed_meters_per_second;
        let mut stun = 0;
        if contact.with.is_none() && excess >= 0.0 && !unit.stun.is_stunned() {
            unit.stun.raise_partial(1 + excess as u32);
            stun = unit.stun.partial;
            self.log.events.push(LogEvent::HitWall { unit: id, speed, stun });
        }
        unit.last_contact = Some(ContactFeedback {
            tick: self.tick,
            kind: contact.kind,
            normal_degrees: round_degrees(heading(contact.normal)),
            impact_speed_meters_per_second: round3(speed),
            stun_executes: stun,
        });
    }

    /// A load that is stuck holds its unit back as an obstacle would.
    fn taut_rope(&self, id: UnitId) -> Option<(Obstacle, DVec2)> {
        let unit = &self.units[id];
        let tow = unit.tow.as_ref()?;
        let load = &self.props[tow.prop];
        let pull = load.body.position - unit.body.position;
        let taut = pull.length() >= tow.length_meters - SKIN_METERS;
        let stuck = load.body.position.distance(load.body.previous_position) < 2e-4;
        (taut && stuck).then(|| (load.obstacle(), pull.normalize_or_zero()))
    }
}

fn note_blockage(unit: &mut Unit, anchor: Option<(Obstacle, DVec2)>) {
    let motor = &mut unit.motor;
    let way = || motor.target.normalize_or_zero();
    let is_slowed = || unit.body.velocity.dot(way()) < GOOD_PROGRESS * motor.target.length();
    let obstacles =
        unit.contacts.iter().map(|contact| (contact.kind, contact.normal)).chain(anchor);
    motor.blocked_by = obstacles
        .map(|(kind, normal)| (kind, -normal.dot(way())))
        .filter(|&(_, opposition)| opposition > HEAD_ON && is_slowed())
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(kind, _)| kind);
    motor.met = motor.blocked_by.or(motor.met);
    if let Some(drive) = &mut motor.drive {
        drive.blocked_ticks = if motor.blocked_by.is_some() { drive.blocked_ticks + 1 } else { 0 };
        let gives_up = matches!(drive.course, Course::Route(_))
            && drive.blocked_ticks >= ticks(ROUTE_PATIENCE_SECONDS);
        if gives_up {
            motor.drive = None;
        }
    }
}

fn touch_terrain(body: &Body, map: &Map, contacts: &mut Vec<Contact>) {
    for (kind, away) in terrain_within_reach(body, map) {
        let normal = away.normalize();
        if contacts.iter().all(|contact| contact.normal != normal) {
            contacts.push(Contact { kind, normal, with: None, has_struck: false });
        }
    }
}

/// Each wall or ledge that the body touches, with the vector from its nearest point to the body's
/// centre.
pub(super) fn terrain_within_reach<'a>(
    body: &'a Body,
    map: &'a Map,
) -> impl Iterator<Item = (Obstacle, DVec2)> + 'a {
    let reach = body.radius_meters + SKIN_METERS;
    let (first, last) = (tile_at(body.position - reach), tile_at(body.position + reach));
    let stops = move |tile: IVec2| map.ground(tile).stops_body_at(body.footing_z());
    rectangle(first, last).filter(move |&tile| stops(tile)).filter_map(move |tile| {
        let centre = tile.as_dvec2();
        let away = body.position - body.position.clamp(centre - 0.5, centre + 0.5);
        let side = |offset: f64| i32::from(offset > 0.0) - i32::from(offset < 0.0);
        // A tile's corner counts only where it sticks out, or a flat wall would feel bumpy.
        let shielded = (away.x != 0.0 && stops(tile + IVec2::X * side(away.x)))
            || (away.y != 0.0 && stops(tile + IVec2::Y * side(away.y)));
        let kind = match map.ground(tile).terrain {
            Terrain::Wall => Obstacle::Wall,
            Terrain::RiftWall => Obstacle::RiftWall,
            _ => Obstacle::Ledge,
        };
        (!shielded && away != DVec2::ZERO && away.length() <= reach).then_some((kind, away))
    })
}
