//! `stateHash`: a fingerprint of all the state that can decide a result.
//!
//! Every struct is destructured in full, so a new field does not compile until it is hashed, or is
//! left out here with a reason. A released version's bytes never change: use
//! [`Digest::since_version`] with a new version, or hash a new mechanic's state only where the arena turns it on.
//!
//! Players' names and ids are left out, so that the same play gives the same hash whoever plays it.

use tickpit_arena::Map;
use tickpit_geometry::DVec2;
use tickpit_protocol::{AgentStats, Ground, TowParams, Zone};
use xxhash_rust::xxh3::Xxh3;

use crate::{
    World,
    body::{Body, BodyId, Fall},
    mechanics::{
        Contact, Course, DamageKind, Drive, Drone, Heat, KickState, Motor, PendingDamage, Shield,
        Shot, Stun, Torso, Tow, Weapon,
    },
    modes::Side,
    prop::{FlagAway, Prop},
    unit::{Down, Origin, Record, Unit},
    view::Scan,
    world::MatchPhase,
};

impl World {
    /// Sixteen hex digits.
    pub fn state_hash(&self) -> String {
        let Self {
            rules,
            arena,
            layout,
            scenario,
            seed,
            tick,
            phase,
            map,
            map_revision,
            owners,
            zones,
            sides,
            units,
            props,
            shots,
            drones,
            launches,
            pending_damage,
            // It never changes, and the header has it.
            mode: _,
            // These are worked out from the rest.
            solid: _,
            spawning_ground: _,
            overview: _,
            // This only tells players of the latest change.
            log: _,
            // Its contacts show in the bodies a tick later. Hashing them would tie the hash to
            // rapier's memory layout.
            physics: _,
        } = self;
        let digest = &mut Digest { hash: Xxh3::new(), version: rules.hash_version };
        let phase = match *phase {
            MatchPhase::Lobby => 0,
            MatchPhase::Live => 1,
            MatchPhase::Ended(reason) => 2 + reason as u64,
        };
        digest.counts(&[*seed, *tick, phase, *map_revision, *launches]);
        units.iter().filter(|unit| unit.has_played()).for_each(|unit| digest.unit(unit));
        props.iter().for_each(|prop| digest.prop(prop));
        for Side { points, name, is_team } in sides {
            digest.amounts(&[*points]);
            digest.since_version(2, |digest| {
                digest.optional(is_team.then_some(&**name), Digest::text)
            });
        }
        owners.digest(digest);
        digest.optional(scenario.as_ref(), |digest, scenario| scenario.digest(digest));
        shots.iter().for_each(|shot| digest.shot(shot));
        drones.iter().for_each(|drone| digest.drone(drone));
        digest.since_version(2, |digest| {
            digest.counts(
                &[units.len(), props.len(), shots.len(), drones.len()].map(|count| count as u64),
            );
            // A host's patch and a scenario's effects change the stats and the map.
            digest.stats(&arena.agent_stats, &arena.tow_params);
            if *map_revision > 0 {
                digest.changed_tiles(&layout.map, map);
            }
            zones.iter().for_each(|zone| digest.zone(zone, sides));
            digest.list(pending_damage, Digest::pending_damage);
        });
        format!("{:016x}", digest.hash.digest())
    }
}

pub(crate) struct Digest {
    hash: Xxh3,
    version: u32,
}

impl Digest {
    /// Adds state that only this hash version and later ones cover.
    pub fn since_version(&mut self, version: u32, add: impl FnOnce(&mut Self)) {
        if self.version >= version {
            add(self);
        }
    }

    pub fn counts(&mut self, counts: &[u64]) {
        for count in counts {
            self.hash.update(&count.to_le_bytes());
        }
    }

    /// Adding zero makes `-0.0` and `0.0` one value: `min` and `max` may return either.
    pub fn amounts(&mut self, amounts: &[f64]) {
        for amount in amounts {
            self.counts(&[(amount + 0.0).to_bits()]);
        }
    }

    pub fn vectors(&mut self, vectors: &[DVec2]) {
        for vector in vectors {
            self.amounts(&vector.to_array());
        }
    }

    pub fn text(&mut self, text: &str) {
        self.counts(&[text.len() as u64]);
        self.hash.update(text.as_bytes());
    }

    pub fn optional<T>(&mut self, value: Option<T>, add: impl FnOnce(&mut Self, T)) {
        self.counts(&[value.is_some().into()]);
        if let Some(value) = value {
            add(self, value);
        }
    }

    pub fn list<T>(&mut self, items: &[T], add: impl Fn(&mut Self, &T)) {
        self.counts(&[items.len() as u64]);
        items.iter().for_each(|item| add(self, item));
    }

    fn index(&mut self, index: usize) {
        self.counts(&[index as u64]);
    }

    fn body(&mut self, body: &Body) {
        let &Body {
            handle,
            radius_meters,
            mass_kg,
            position,
            velocity,
            previous_position,
            approach,
            z,
            fall,
            overhang_meters,
        } = body;
        self.counts(&[handle.is_some().into()]);
        self.vectors(&[position, velocity]);
        self.amounts(&[radius_meters, mass_kg, z, overhang_meters]);
        self.optional(fall, |digest, Fall { from_z, speed, doomed_at_z }| {
            digest.amounts(&[from_z, speed, doomed_at_z.unwrap_or(-1.0)]);
        });
        self.since_version(2, |digest| digest.vectors(&[previous_position, approach]));
    }

    fn prop(&mut self, prop: &Prop) {
        let Prop { body, energy, handler, kind, towed_by, origin, is_delivered, away, team, id: _ } =
            prop;
        self.body(body);
        self.amounts(&[*energy]);
        self.optional(*handler, Self::index);
        self.since_version(2, |digest| {
            digest.counts(&[*kind as u64, (*is_delivered).into()]);
            digest.optional(*towed_by, Self::index);
            digest.vectors(&[*origin]);
            digest.optional(team.as_deref(), Self::text);
        });
        match *away {
            None => {}
            Some(FlagAway::Taken) => self.counts(&[1]),
            Some(FlagAway::Dropped { tick }) => self.counts(&[2, tick]),
        }
    }

    fn shot(&mut self, shot: &Shot) {
        // Serials and aliases only name the shot.
        let &Shot {
            owner,
            position,
            velocity,
            z,
            damage,
            range_left_meters,
            serial: _,
            aliases: _,
        } = shot;
        self.index(owner);
        self.vectors(&[position, velocity]);
        self.amounts(&[z, damage, range_left_meters]);
    }

    fn drone(&mut self, drone: &Drone) {
        let Drone {
            owner,
            until_tick,
            position,
            target,
            name,
            velocity,
            destroyed,
            aliases,
            // Only spectators see it.
            serial: _,
            // A cache.
            stopped_with: _,
        } = drone;
        self.counts(&[*owner as u64, *until_tick]);
        self.vectors(&[*position, *target]);
        self.since_version(2, |digest| {
            // The rules give it this name, and a command redirects it by that.
            digest.text(name);
            aliases.digest(digest);
            digest.vectors(&[*velocity]);
            digest.counts(&[(*destroyed).into()]);
        });
    }

    fn changed_tiles(&mut self, at_the_start: &Map, map: &Map) {
        let changed = map.tiles().filter(|&tile| map.ground(tile) != at_the_start.ground(tile));
        self.list(&Vec::from_iter(changed), |digest, &tile| {
            let Ground { terrain, elevation_meters } = map.ground(tile);
            digest.counts(&[tile.x as u64, tile.y as u64, terrain as u64]);
            digest.amounts(&[elevation_meters]);
        });
    }

    fn zone(&mut self, zone: &Zone, sides: &[Side]) {
        // The rest never changes.
        let Zone {
            holder,
            contested,
            id: _,
            kind: _,
            position: _,
            radius_meters: _,
            team: _,
            order: _,
        } = zone;
        let holder = sides.iter().position(|side| Some(&side.name) == holder.as_ref());
        self.optional(holder, Self::index);
        self.counts(&[(*contested == Some(true)).into()]);
    }

    fn pending_damage(&mut self, damage: &PendingDamage) {
        let &PendingDamage { victim, attacker, amount, kind } = damage;
        self.counts(&[victim as u64, attacker as u64, matches!(kind, DamageKind::Siphon).into()]);
        self.amounts(&[amount]);
    }

    fn unit(&mut self, unit: &Unit) {
        let Unit {
            side,
            is_player,
            origin: Origin { spawn, listed_as },
            down,
            respawn_tick,
            respawns_left,
            // They follow from the arena's stats, its side and its class.
            stats: _,
            presence,
            body,
            contacts,
            energy,
            motor,
            torso:
                Torso {
                    facing_degrees: torso_degrees,
                    target_degrees,
                    heat: torso_heat,
                    turned_this_tick,
                },
            weapon,
            foot: KickState { armed, ready_tick: kick_ready_tick },
            shield: Shield { energy: shield_energy, until_tick: shield_until_tick },
            stun: Stun { full, partial },
            scan,
            sight,
            recovering,
            tow,
            hack,
            last_hit_tick,
            last_attack,
            record: Record { eliminations, damage_dealt, points, last_point_tick },
            id: _,
            gaii: _,
            // Its side has it.
            team: _,
            // Only the result reads this, and it decides nothing there.
            failures: _,
            // Only frames read these.
            last_action: _,
            last_contact: _,
        } = unit;
        // Only frames read `status`, `met` and `last_amounts`.
        let Motor {
            drive,
            heat: motor_heat,
            facing_degrees,
            target,
            blocked_by,
            status: _,
            met: _,
        } = motor;
        let Weapon {
            heat,
            overheated,
            ready_tick,
            siphon_ready_tick,
            held_damage,
            last_amounts: _,
        } = weapon;
        self.body(body);
        energy.digest(self);
        self.amounts(&[*shield_energy, *damage_dealt]);
        self.heat(motor_heat);
        self.heat(torso_heat);
        self.amounts(&[*heat, *facing_degrees, *torso_degrees]);
        self.counts(&[*side as u64, *presence as u64, (*eliminations).into()]);
        self.counts(&[(*full).into(), (*partial).into(), (*recovering).into()]);
        self.counts(&[(*overheated).into(), *ready_tick, *siphon_ready_tick]);
        self.counts(&[*shield_until_tick, *kick_ready_tick, *last_point_tick]);
        self.amounts(&[*points]);
        self.optional(*respawn_tick, |digest, tick| digest.counts(&[tick]));
        self.optional(*armed, |digest, (velocity, until)| {
            digest.vectors(&[velocity]);
            digest.counts(&[until]);
        });
        self.optional(*down, |digest, Down { reason, tick }| digest.counts(&[reason as u64, tick]));
        self.optional(*last_hit_tick, |digest, tick| digest.counts(&[tick]));
        self.optional(*hack, Self::index);
        self.optional(*target_degrees, |digest, target| digest.amounts(&[target]));
        self.optional(*held_damage, |digest, damage| digest.amounts(&[damage]));
        self.optional(tow.as_ref(), |digest, &Tow { prop, length_meters, rope: _ }| {
            digest.index(prop);
            digest.amounts(&[length_meters]);
        });
        self.optional(*scan, Self::scan);
        self.optional(drive.as_ref(), Self::drive);
        self.since_version(2, |digest| {
            digest.counts(&[*is_player, *turned_this_tick, blocked_by.is_some()].map(u64::from));
            digest.vectors(&[*target, spawn.position()]);
            for setting in [spawn.facing_degrees, spawn.energy] {
                digest.optional(setting, |digest, amount| digest.amounts(&[amount]));
            }
            digest.optional(*listed_as, Self::index);
            digest.list(contacts, Self::contact);
            digest.optional(last_attack.as_ref(), |digest, (tick, attackers)| {
                digest.counts(&[*tick]);
                digest.list(attackers, |digest, &unit| digest.index(unit));
            });
            sight.digest(digest);
        });
        respawns_left.iter().for_each(|&left| self.counts(&[left.into()]));
        spawn.class.iter().for_each(|class| self.text(class));
    }

    fn heat(&mut self, &Heat { level, energy_used }: &Heat) {
        self.amounts(&[level]);
        self.since_version(2, |digest| digest.amounts(&[energy_used]));
    }

    fn scan(&mut self, Scan { arc_degrees, range_meters, heading_degrees, until_tick }: Scan) {
        self.counts(&[until_tick]);
        self.amounts(&[arc_degrees, range_meters, heading_degrees.unwrap_or(-1.0)]);
    }

    fn drive(&mut self, Drive { course, speed, until_tick, blocked_ticks }: &Drive) {
        self.counts(&[*until_tick, *blocked_ticks]);
        self.amounts(&[*speed]);
        match course {
            Course::Heading(direction) => self.vectors(&[*direction]),
            Course::Route(route) => route.digest(self),
        }
    }

    fn contact(&mut self, &Contact { kind, normal, with, has_struck }: &Contact) {
        self.counts(&[kind as u64, has_struck.into()]);
        self.vectors(&[normal]);
        self.optional(with, |digest, body| match body {
            BodyId::Unit(unit) => digest.counts(&[0, unit as u64]),
            BodyId::Prop(prop) => digest.counts(&[1, prop as u64]),
        });
    }

    fn stats(&mut self, stats: &AgentStats, tow: &TowParams) {
        macro_rules! add {
            ($value:ident: $table:ident { $($field:ident),+ $(,)? }) => {
                let &$table { $($field),+ } = $value;
                self.amounts(&[$(f64::from($field)),+]);
            };
        }
        add!(stats: AgentStats {
            body_radius_meters, mass_kg, max_energy, max_speed_meters_per_second, max_acceleration,
            drag, motor_energy_cost, motor_heat_factor, motor_cooling_rate, motor_safe_heat,
            motor_critical_heat, motor_heat_damage_rate, max_aim_degrees_per_second,
            aim_energy_cost, aim_heat_factor, aim_cooling_rate, aim_safe_heat, aim_critical_heat,
            aim_heat_damage_rate, max_sight_range_meters, project_max_energy,
            project_damage_factor, projectile_speed_meters_per_second, projectile_range_meters,
            project_cooldown_seconds, project_overheat_threshold, project_cooling_rate,
            wall_stun_speed_meters_per_second, defend_factor, siphon_range_meters, recover_rate,
            hack_range_meters, max_drones,
        });
        add!(tow: TowParams {
            attach_range_meters, rope_length_meters, speed_factor, energy_cost_per_second,
            max_mass_kg,
        });
    }
}
