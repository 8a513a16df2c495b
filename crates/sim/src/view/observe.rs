//! A player's observation: select what the unit perceives, and describe just that.

use std::sync::Arc;

use smallvec::SmallVec;
use tickpit_geometry::{heading, round_degrees, round3};
use tickpit_protocol::{
    ArenaView, ContactPoint, Contacts, Drone, FrameOptions, Observation, Player, Point, Position,
    Projectile, Teammate, VisiblePlayer, Zone,
};

use super::{
    aliases::{Alias, drone_name, shot_name},
    entities::Pose,
    overview::TickOverview,
};
use crate::{UnitId, World, body::BodyId, prop::Prop, spatial_index::SpatialIndex, unit::Unit};

impl World {
    /// What the unit perceives now. The lists that are delivered once, and the tiles, are left
    /// empty: what a client has already been sent is for the session to know.
    pub fn observe(&self, id: UnitId, options: FrameOptions) -> Observation {
        let (unit, overview) = (&self.units[id], self.tick_overview());
        let tower = |prop: &Prop| self.recognise(id, BodyId::Unit(prop.towed_by?));
        let (mut visible_corpses, mut visible_objects) = (Vec::new(), Vec::new());
        for &prop in &unit.sight.among(&overview.props, &self.solid, |_| true) {
            let prop = &self.props[prop];
            match prop.is_corpse() {
                true => visible_corpses.push(prop.as_corpse(tower(prop))),
                false => visible_objects.push(prop.as_object(tower(prop), &self.arena.tow_params)),
            }
        }
        // Otherwise they would come in the order of dying, which may have been hidden.
        visible_corpses.sort_by(|a, b| a.id.cmp(&b.id));
        let others = unit.sight.among(&overview.units, &self.solid, |other| other != id);
        let mates = overview.members_of(unit.side).filter(|&other| other != id && unit.is_up());
        let allowed_actions =
            if unit.is_up() { overview.allowed_actions.to_vec() } else { Vec::new() };
        Observation {
            arena: ArenaView {
                allowed_actions,
                mode_params: self.scoreboard(Some(unit)),
                world_zones: self
                    .zones
                    .iter()
                    .filter(|zone| self.perceives_zone(id, zone))
                    .cloned()
                    .collect(),
            },
            me: self.own_view(unit, overview.pose(self, id), options),
            visible_players: others
                .iter()
                .map(|&other| {
                    self.visible_player(id, &self.units[other], overview.pose(self, other))
                })
                .collect(),
            visible_corpses,
            visible_projectiles: self.visible_shots(id, &overview.shots),
            visible_drones: self.visible_drones(id, &overview),
            visible_objects,
            contacts: self.contacts(id),
            capabilities: self.capabilities(unit),
            teammates: mates
                .map(|mate| teammate(&self.units[mate], overview.pose(self, mate)))
                .collect(),
            intercepted_signals: unit.hack.map(|_| Vec::new()),
            action_results: Vec::new(),
            earlier_action_results: Vec::new(),
            events: Vec::new(),
            notices: Vec::new(),
            incoming_hits: Vec::new(),
            team_signals: Vec::new(),
            map: None,
            visible_tiles: Vec::new(),
        }
    }

    fn perceives_zone(&self, id: UnitId, zone: &Zone) -> bool {
        let (unit, centre) = (&self.units[id], zone.position.xy());
        let stands_in_it =
            unit.is_up() && unit.body.position.distance(centre) <= zone.radius_meters;
        stands_in_it || self.sees(id, centre)
    }

    fn visible_player(&self, observer: UnitId, other: &Unit, pose: &Pose) -> VisiblePlayer {
        let offset = other.body.position - self.units[observer].body.position;
        VisiblePlayer {
            distance_meters: round3(offset.length()),
            bearing_degrees: round_degrees(heading(offset)),
            player: Player {
                id: Arc::clone(&other.id),
                gaii: Arc::clone(&other.gaii),
                team: other.team.clone(),
                class: other.class().cloned(),
                position: pose.position,
                velocity: pose.velocity,
                movement_facing_degrees: pose.movement_facing_degrees,
                torso_facing_degrees: pose.torso_facing_degrees,
                body_radius_meters: pose.radius_meters,
                shielded: other.shield.is_up(),
                towing_id: other
                    .tow
                    .as_ref()
                    .and_then(|tow| self.recognise(observer, BodyId::Prop(tow.prop))),
            },
        }
    }

    fn visible_shots(&self, id: UnitId, shots: &SpatialIndex) -> Vec<Projectile> {
        let has_seen = |shot: usize| self.shots[shot].aliases.of(id).is_some();
        let in_sight = self.units[id].sight.among(shots, &self.solid, has_seen);
        let shots = in_sight.iter().map(|&shot| &self.shots[shot]);
        let named = shots.filter_map(|shot| Some((shot.aliases.of(id)?, shot)));
        in_order(named, |alias, shot| Projectile {
            id: Arc::clone(alias.name(shot_name)),
            position: Position::rounded(shot.position, shot.z),
            velocity: Point::rounded(shot.velocity),
            own: shot.owner == id,
        })
    }

    fn visible_drones(&self, id: UnitId, overview: &TickOverview) -> Vec<Drone> {
        let visible = self.drones.iter().enumerate().filter_map(|(index, drone)| {
            let alias = drone.aliases.of(id)?;
            (drone.owner == id || self.sees(id, drone.position)).then_some((alias, index))
        });
        in_order(visible, |alias, drone| {
            let (position, velocity) = overview.flight(self, drone);
            Drone {
                id: Arc::clone(alias.name(drone_name)),
                owner_id: Arc::clone(&self.units[self.drones[drone].owner].id),
                position,
                velocity,
            }
        })
    }

    fn contacts(&self, id: UnitId) -> Contacts {
        let unit = &self.units[id];
        let points = unit.contacts.iter().map(|contact| ContactPoint {
            kind: contact.kind,
            normal_degrees: round_degrees(heading(contact.normal)),
            id: contact.with.and_then(|body| self.recognise(id, body)),
        });
        Contacts {
            touching: !unit.contacts.is_empty(),
            grounded: unit.body.is_grounded(),
            points: points.collect(),
        }
    }
}

#[inline]
fn teammate(unit: &Unit, pose: &Pose) -> Teammate {
    Teammate {
        id: Arc::clone(&unit.id),
        gaii: Arc::clone(&unit.gaii),
        class: unit.class().cloned(),
        position: pose.position,
        torso_facing_degrees: pose.torso_facing_degrees,
        energy_reserve: pose.energy_reserve,
    }
}

/// Describes things in the order of the observer's own numbers for them.
fn in_order<'a, T: Copy, View>(
    things: impl Iterator<Item = (&'a Alias, T)>,
    describe: impl Fn(&Alias, T) -> View,
) -> Vec<View> {
    let mut numbered = SmallVec::<[_; 16]>::new();
    things.for_each(|thing| numbered.push(thing));
    numbered.sort_unstable_by_key(|(alias, _)| alias.number());
    numbered.iter().map(|&(alias, thing)| describe(alias, thing)).collect()
}
