//! `stateHash`: a fingerprint of the simulation.
//!
//! It leaves out names, command ids and what units remember of the map, since none of them can
//! change what happens next.

use tickpit_geometry::DVec2;
use xxhash_rust::xxh3::Xxh3;

use crate::{World, body::Body, mechanics::Course, unit::Unit, world::MatchPhase};

impl World {
    /// Sixteen hex digits.
    pub fn state_hash(&self) -> String {
        let mut digest = Digest(Xxh3::new());
        let phase = match self.phase {
            MatchPhase::Lobby => 0,
            MatchPhase::Live => 1,
            MatchPhase::Ended(reason) => 2 + reason as u64,
        };
        digest.counts(&[self.seed, self.tick, phase, self.map_revision, self.launches]);
        for unit in self.units.iter().filter(|unit| unit.has_played()) {
            digest.unit(unit);
        }
        for prop in &self.props {
            digest.body(&prop.body);
            digest.amounts(&[prop.energy]);
            digest.optional(prop.handler, |digest, unit| digest.counts(&[unit as u64]));
        }
        self.sides.iter().for_each(|side| digest.amounts(&[side.points]));
        self.owners.held().for_each(|(tile, unit)| digest.counts(&[tile as u64, unit as u64]));
        digest.optional(self.scenario.as_ref(), |digest, scenario| {
            let (stage, phrases) =
                (scenario.results.len() as u64, scenario.phrases_heard.len() as u64);
            digest.counts(&[stage, phrases, scenario.began_tick, scenario.pause_steps]);
        });
        for shot in &self.shots {
            digest.counts(&[shot.owner as u64]);
            digest.vectors(&[shot.position, shot.velocity]);
            digest.amounts(&[shot.z, shot.damage, shot.range_left_meters]);
        }
        for drone in &self.drones {
            digest.counts(&[drone.owner as u64, drone.until_tick]);
            digest.vectors(&[drone.position, drone.target]);
        }
        format!("{:016x}", digest.0.digest())
    }
}

struct Digest(Xxh3);

impl Digest {
    fn counts(&mut self, counts: &[u64]) {
        for count in counts {
            self.0.update(&count.to_le_bytes());
        }
    }

    /// Adding zero makes `-0.0` and `0.0` one value: `min` and `max` may return either.
    fn amounts(&mut self, amounts: &[f64]) {
        for amount in amounts {
            self.counts(&[(amount + 0.0).to_bits()]);
        }
    }

    fn vectors(&mut self, vectors: &[DVec2]) {
        for vector in vectors {
            self.amounts(&vector.to_array());
        }
    }

    fn optional<T>(&mut self, value: Option<T>, add: impl FnOnce(&mut Self, T)) {
        self.counts(&[value.is_some().into()]);
        if let Some(value) = value {
            add(self, value);
        }
    }

    fn body(&mut self, body: &Body) {
        self.counts(&[body.is_in_play().into()]);
        self.vectors(&[body.position, body.velocity]);
        self.amounts(&[body.radius_meters, body.mass_kg, body.z, body.overhang_meters]);
        self.optional(body.fall, |digest, fall| {
            digest.amounts(&[fall.from_z, fall.speed, fall.doomed_at_z.unwrap_or(-1.0)]);
        });
    }

    fn unit(&mut self, unit: &Unit) {
        let Unit { motor, torso, weapon, shield, stun, record, .. } = unit;
        self.body(&unit.body);
        self.amounts(&[unit.energy.reserve(), shield.energy, record.damage_dealt]);
        self.amounts(&[motor.heat.level, torso.heat.level, weapon.heat]);
        self.amounts(&[motor.facing_degrees, torso.facing_degrees]);
        self.counts(&[unit.side as u64, unit.presence as u64, record.eliminations.into()]);
        self.counts(&[stun.full.into(), stun.partial.into(), unit.recovering.into()]);
        self.counts(&[weapon.overheated.into(), weapon.ready_tick, weapon.siphon_ready_tick]);
        self.counts(&[shield.until_tick, unit.foot.ready_tick, record.last_point_tick]);
        self.amounts(&[record.points]);
        self.optional(unit.respawn_tick, |digest, tick| digest.counts(&[tick]));
        self.optional(unit.foot.armed, |digest, (velocity, until)| {
            digest.vectors(&[velocity]);
            digest.counts(&[until]);
        });
        self.optional(unit.down, |digest, down| digest.counts(&[down.reason as u64, down.tick]));
        self.optional(unit.last_hit_tick, |digest, tick| digest.counts(&[tick]));
        self.optional(unit.hack, |digest, prop| digest.counts(&[prop as u64]));
        self.optional(torso.target_degrees, |digest, target| digest.amounts(&[target]));
        self.optional(weapon.held_damage, |digest, damage| digest.amounts(&[damage]));
        self.optional(unit.tow.as_ref(), |digest, tow| {
            digest.counts(&[tow.prop as u64]);
            digest.amounts(&[tow.length_meters]);
        });
        self.optional(unit.scan, |digest, scan| {
            digest.counts(&[scan.until_tick]);
            digest.amounts(&[scan.arc_degrees, scan.range_meters]);
            digest.amounts(&[scan.heading_degrees.unwrap_or(-1.0)]);
        });
        self.optional(motor.drive.as_ref(), |digest, drive| {
            digest.counts(&[drive.until_tick, drive.blocked_ticks]);
            digest.amounts(&[drive.speed]);
            match &drive.course {
                Course::Heading(direction) => digest.vectors(&[*direction]),
                Course::Route(route) => route.ahead().for_each(|point| digest.vectors(&[point])),
            }
        });
    }
}
