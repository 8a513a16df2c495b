//! What a unit perceives: it is selected here, and lent to whatever encodes it.

use std::borrow::Cow;

use smallvec::SmallVec;
use tickpit_geometry::{heading, round_degrees, round3};
use tickpit_protocol::{
    ContactPoint, Contacts, Few, FrameOptions, ModeParams, Point, Position, SelectedArena,
    SelectedDrone, SelectedPlayer, SelectedShot, Selection, Zone,
};

use super::{
    aliases::{Alias, drone_name, shot_name},
    overview::TickOverview,
};
use crate::{UnitId, World, body::BodyId};

impl World {
    /// What the unit perceives now. The lists that are delivered once, and the tiles, are left
    /// empty: what a client has already been sent is for the session to know.
    pub fn select(&self, id: UnitId, options: FrameOptions) -> Selection<'_> {
        let (unit, overview) = (&self.units[id], self.tick_overview());
        let mut seen = Selection {
            arena: SelectedArena {
                allowed_actions: if unit.is_up() { &overview.allowed_actions } else { &[] },
                mode_params: self.scoreboard_of(id, overview),
                world_zones: Few::new(),
            },
            me: Cow::Owned(self.own_view(unit, options)),
            visible_players: Few::new(),
            visible_corpses: Few::new(),
            visible_projectiles: Few::new(),
            visible_drones: Few::new(),
            visible_objects: Few::new(),
            contacts: Cow::Owned(self.contacts(id)),
            capabilities: self.capabilities(unit),
            teammates: Few::new(),
            intercepted_signals: unit.hack.map(|_| &[][..]),
            action_results: &[],
            earlier_action_results: &[],
            events: &[],
            notices: &[],
            incoming_hits: &[],
            team_signals: &[],
            map: None,
            visible_tiles: &[],
        };
        for zone in self.zones.iter().filter(|zone| self.perceives_zone(id, zone)) {
            seen.arena.world_zones.push(zone);
        }
        for mate in overview.members_of(unit.side).filter(|&other| other != id && unit.is_up()) {
            seen.teammates
                .push(overview.teammates[mate].get_or_init(|| self.units[mate].as_teammate()));
        }
        self.select_players(id, overview, &mut seen);
        if !self.props.is_empty() {
            self.select_props(id, overview, &mut seen);
        }
        if !self.shots.is_empty() {
            self.select_shots(id, overview, &mut seen);
        }
        if !self.drones.is_empty() {
            self.select_drones(id, overview, &mut seen);
        }
        seen
    }

    fn scoreboard_of<'a>(&self, id: UnitId, overview: &'a TickOverview) -> &'a ModeParams {
        match self.mode.next_checkpoint_order(self, &self.units[id]) {
            None => &overview.scoreboard,
            next_checkpoint_order => overview.own_scoreboards[id].get_or_init(|| {
                Box::new(ModeParams { next_checkpoint_order, ..overview.scoreboard.clone() })
            }),
        }
    }

    fn perceives_zone(&self, id: UnitId, zone: &Zone) -> bool {
        let (unit, centre) = (&self.units[id], zone.position.xy());
        let stands_in_it =
            unit.is_up() && unit.body.position.distance(centre) <= zone.radius_meters;
        stands_in_it || self.sees(id, centre)
    }

    fn select_players<'a>(&self, id: UnitId, overview: &'a TickOverview, seen: &mut Selection<'a>) {
        let unit = &self.units[id];
        for &index in &unit.sight.among(&overview.units, &self.solid, |other| other != id) {
            let other = &self.units[index];
            let offset = other.body.position - unit.body.position;
            let load =
                other.tow.as_ref().and_then(|tow| self.recognise(id, BodyId::Prop(tow.prop)));
            seen.visible_players.push(SelectedPlayer {
                distance_meters: round3(offset.length()),
                bearing_degrees: round_degrees(heading(offset)),
                player: overview.players[index].get(load, |load| other.as_player(load)),
            });
        }
    }

    fn select_props<'a>(&self, id: UnitId, overview: &'a TickOverview, seen: &mut Selection<'a>) {
        for &index in &self.units[id].sight.among(&overview.props, &self.solid, |_| true) {
            let prop = &self.props[index];
            let tower = prop.towed_by.and_then(|unit| self.recognise(id, BodyId::Unit(unit)));
            if prop.is_corpse() {
                seen.visible_corpses
                    .push(overview.corpses[index].get(tower, |by| prop.as_corpse(by)));
            } else {
                let describe = |by| prop.as_object(by, &self.arena.tow_params);
                seen.visible_objects.push(overview.objects[index].get(tower, describe));
            }
        }
        // Otherwise they would come in the order of dying, which may have been hidden.
        seen.visible_corpses.sort_by(|a, b| a.id.cmp(&b.id));
    }

    fn select_shots<'a>(
        &'a self,
        id: UnitId,
        overview: &'a TickOverview,
        seen: &mut Selection<'a>,
    ) {
        let has_seen = |shot: usize| self.shots[shot].aliases.of(id).is_some();
        let in_sight = self.units[id].sight.among(&overview.shots, &self.solid, has_seen);
        let named =
            in_sight.iter().filter_map(|&index| Some((self.shots[index].aliases.of(id)?, index)));
        in_order(named, |alias, index| {
            let shot = &self.shots[index];
            let (position, velocity) = overview.shot_flights[index].get_or_init(|| {
                (Position::rounded(shot.position, shot.z), Point::rounded(shot.velocity))
            });
            let own = shot.owner == id;
            seen.visible_projectiles.push(SelectedShot {
                id: alias.name(shot_name),
                position,
                velocity,
                own,
            });
        });
    }

    fn select_drones<'a>(
        &'a self,
        id: UnitId,
        overview: &'a TickOverview,
        seen: &mut Selection<'a>,
    ) {
        let visible = self.drones.iter().enumerate().filter_map(|(index, drone)| {
            let alias = drone.aliases.of(id)?;
            (drone.owner == id || self.sees(id, drone.position)).then_some((alias, index))
        });
        in_order(visible, |alias, index| {
            let drone = &self.drones[index];
            let (position, velocity) =
                overview.drone_flights[index].get_or_init(|| self.flight_of(drone));
            let (id, owner_id) = (alias.name(drone_name), &self.units[drone.owner].id);
            seen.visible_drones.push(SelectedDrone { id, owner_id, position, velocity });
        });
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

/// Visits things in the order of the observer's own numbers for them.
fn in_order<'a>(
    things: impl Iterator<Item = (&'a Alias, usize)>,
    mut visit: impl FnMut(&'a Alias, usize),
) {
    let mut numbered = SmallVec::<[_; 16]>::new();
    things.for_each(|thing| numbered.push(thing));
    numbered.sort_unstable_by_key(|(alias, _)| alias.number());
    numbered.iter().for_each(|&(alias, thing)| visit(alias, thing));
}
