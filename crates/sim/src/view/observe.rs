//! A player's observation: select what the unit perceives, and describe just that.

use smallvec::SmallVec;
use tickpit_protocol::{
    ActionType, ArenaView, ContactPoint, Contacts, FrameOptions, Observation, Player, Point,
    Position, Projectile, Teammate, VisiblePlayer, Zone,
    space::{heading, round_degrees, round3},
};

use super::aliases::{drone_name, shot_name};
use crate::{UnitId, World, body::BodyId, lineup::Lineup, prop::Prop, unit::Unit};

impl World {
    /// What the unit perceives now. The lists that are delivered once, and the tiles, are left
    /// empty: what a client has already been sent is for the session to know.
    pub fn observe(&self, id: UnitId, options: FrameOptions) -> Observation {
        let (unit, moment) = (&self.units[id], self.moment());
        let in_sight = |things| unit.sight.among(things, &self.solid, |_| true).into_iter();
        let tower = |prop: &Prop| self.recognise(id, BodyId::Unit(prop.towed_by?));
        let (corpses, objects): (Vec<_>, Vec<_>) = in_sight(&moment.props)
            .map(|prop| &self.props[prop])
            .partition(|prop| prop.is_corpse());
        let mut visible_corpses: Vec<_> =
            corpses.into_iter().map(|prop| prop.as_corpse(tower(prop))).collect();
        // Otherwise they would come in the order of dying, which may have been hidden.
        visible_corpses.sort_by(|a, b| a.id.cmp(&b.id));
        let mut allowed_actions = ActionType::ALL.to_vec();
        allowed_actions.retain(|&action| self.prohibition(id, action).is_none());
        Observation {
            arena: ArenaView {
                allowed_actions,
                mode_params: self.scoreboard(Some(unit)),
                world_zones: self
                    .zones
                    .iter()
                    .filter(|zone| self.notices(id, zone))
                    .cloned()
                    .collect(),
            },
            me: self.own_view(unit, options),
            visible_players: (in_sight(&moment.units).filter(|&other| other != id))
                .map(|other| self.visible_player(id, &self.units[other]))
                .collect(),
            visible_corpses,
            visible_projectiles: self.visible_shots(id, &moment.shots),
            visible_drones: self.visible_drones(id),
            visible_objects: (objects.into_iter())
                .map(|prop| prop.as_object(tower(prop), &self.arena.tow_params))
                .collect(),
            contacts: self.contacts(id),
            capabilities: self.capabilities(unit),
            teammates: (moment.members_of(unit.side).filter(|&other| other != id && unit.is_up()))
                .map(|other| teammate(&self.units[other]))
                .collect(),
            intercepted_signals: unit.hack.map(|_| Vec::new()),
            action_results: Vec::new(),
            earlier_action_results: Vec::new(),
            events: Vec::new(),
            incoming_hits: Vec::new(),
            team_signals: Vec::new(),
            map: None,
            visible_tiles: Vec::new(),
        }
    }

    fn notices(&self, id: UnitId, zone: &Zone) -> bool {
        let (unit, centre) = (&self.units[id], zone.position.xy());
        let stands_in_it =
            unit.is_up() && unit.body.position.distance(centre) <= zone.radius_meters;
        stands_in_it || self.sees(id, centre)
    }

    fn visible_player(&self, observer: UnitId, other: &Unit) -> VisiblePlayer {
        let offset = other.body.position - self.units[observer].body.position;
        VisiblePlayer {
            distance_meters: round3(offset.length()),
            bearing_degrees: round_degrees(heading(offset)),
            player: Player {
                id: other.id.clone(),
                gaii: other.gaii.clone(),
                team: other.team.clone(),
                position: other.body.reported_position(),
                velocity: Point::rounded(other.body.velocity),
                movement_facing_degrees: round_degrees(other.motor.facing_degrees),
                torso_facing_degrees: round_degrees(other.torso.facing_degrees),
                body_radius_meters: round3(other.body.radius_meters),
                shielded: other.shield.is_up(),
                towing_id: other
                    .tow
                    .as_ref()
                    .and_then(|tow| self.recognise(observer, BodyId::Prop(tow.prop))),
            },
        }
    }

    fn visible_shots(&self, id: UnitId, shots: &Lineup) -> Vec<Projectile> {
        let has_seen = |shot: usize| self.shots[shot].aliases.of(id).is_some();
        let in_sight = self.units[id].sight.among(shots, &self.solid, has_seen);
        let shots = in_sight.into_iter().map(|shot| &self.shots[shot]);
        in_order(shots.filter_map(|shot| Some((shot.aliases.of(id)?, shot))), |number, shot| {
            Projectile {
                id: shot_name(number),
                position: Position::rounded(shot.position, shot.z),
                velocity: Point::rounded(shot.velocity),
                own: shot.owner == id,
            }
        })
    }

    fn visible_drones(&self, id: UnitId) -> Vec<tickpit_protocol::Drone> {
        let numbered = self.drones.iter().filter_map(|drone| Some((drone.aliases.of(id)?, drone)));
        let visible =
            numbered.filter(|(_, drone)| drone.owner == id || self.sees(id, drone.position));
        in_order(visible, |number, drone| {
            let name = if drone.owner == id { drone.name.clone() } else { drone_name(number) };
            self.drone_view(drone, name)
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

fn teammate(unit: &Unit) -> Teammate {
    Teammate {
        id: unit.id.clone(),
        gaii: unit.gaii.clone(),
        position: unit.body.reported_position(),
        torso_facing_degrees: round_degrees(unit.torso.facing_degrees),
        energy_reserve: round3(unit.energy.reserve()),
    }
}

/// Describes things in the order of the observer's own numbers for them.
fn in_order<T, View>(
    numbered: impl Iterator<Item = (u64, T)>,
    describe: impl Fn(u64, T) -> View,
) -> Vec<View> {
    let mut numbered: SmallVec<[_; 8]> = numbered.collect();
    numbered.sort_by_key(|(number, _)| *number);
    numbered.into_iter().map(|(number, thing)| describe(number, thing)).collect()
}
