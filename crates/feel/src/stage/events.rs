//! What a cue can be `on`, and what a script is told of: each event has a name, and most have an
//! entity and a place.

use std::borrow::Cow;

use glam::DVec3;
use tickpit_animator::AnimationEnd;
use tickpit_geometry::direction;
use tickpit_protocol::MatchEvent;
use tickpit_sim::Flash;

use super::{
    entity::{Entity, EntityKey},
    entity_set::EntitySet,
};
use crate::tick_state::{TickState, y_up};

pub(crate) const EVENTS: &[&str] = &[
    "load",
    "start",
    "end",
    "score",
    "flag",
    "announcement",
    "spawn",
    "shot",
    "shot-impact",
    "hit",
    "shield-hit",
    "wall-impact",
    "bump",
    "landing",
    "footfall",
    "overheat",
    "siphon",
    "kick",
    "checkpoint",
    "signal",
    "tether-end",
    "drone-lost",
    "down",
    "respawn",
    "animation-end",
];

/// What counts as a hit of full force.
const HARDEST_DAMAGE: f64 = 40.0;

/// The fraction of a cue's strength that even the faintest event gets.
const LEAST_FORCE: f64 = 0.25;

/// How far beyond a unit's body its shots appear to start.
const MUZZLE_METERS: f64 = 0.15;

#[derive(Debug, Clone)]
pub(super) struct Event {
    pub name: Cow<'static, str>,
    pub entity: Option<EntityKey>,
    pub place: Option<DVec3>,
    /// How strong the event was, up to 1.
    pub force: f64,
    /// The one-shot whose end this is.
    pub ending: Option<AnimationEnd>,
}

impl Event {
    pub fn of_the_match(name: &'static str) -> Self {
        Self { name: name.into(), entity: None, place: None, force: 1.0, ending: None }
    }

    pub fn of(name: impl Into<Cow<'static, str>>, entity: &Entity) -> Self {
        Self {
            name: name.into(),
            entity: Some(entity.key),
            place: Some(entity.middle()),
            force: 1.0,
            ending: None,
        }
    }

    pub fn of_ending(ending: AnimationEnd, entity: &Entity) -> Self {
        let event = Self::of(ending.event.clone(), entity);
        Self { ending: Some(ending), ..event }
    }

    pub fn at(self, place: DVec3) -> Self {
        Self { place: Some(place), ..self }
    }

    pub fn with_force(self, force: f64) -> Self {
        Self { force: force.clamp(LEAST_FORCE, 1.0), ..self }
    }
}

/// The events that the simulation reports. The other events are found by watching the entities.
pub(super) fn of(state: &TickState, entities: &EntitySet) -> Vec<Event> {
    let flashes = state.flashes.iter().filter_map(|flash| of_flash(flash, entities));
    flashes.chain(state.events.iter().filter_map(|event| of_match_event(event, entities))).collect()
}

fn beside(unit: &Entity, degrees: f64, meters: f64) -> DVec3 {
    unit.middle() + y_up(direction(degrees), 0.0) * (unit.radius + meters)
}

fn of_flash(flash: &Flash, entities: &EntitySet) -> Option<Event> {
    match *flash {
        Flash::Fired { unit } => {
            let unit = entities.get(EntityKey::Unit(unit))?;
            Some(Event::of("shot", unit).at(beside(unit, unit.torso_degrees, MUZZLE_METERS)))
        }
        Flash::Spent { unit, position, z } => Some(Event {
            entity: Some(EntityKey::Unit(unit)),
            ..Event::of_the_match("shot-impact").at(y_up(position, z + entities.shot_height()))
        }),
    }
}

fn of_match_event(event: &MatchEvent, entities: &EntitySet) -> Option<Event> {
    let of = |name: &'static str, id: &str| entities.unit(id).map(|unit| Event::of(name, unit));
    match event {
        MatchEvent::Started => Some(Event::of_the_match("start")),
        MatchEvent::Ended { .. } => Some(Event::of_the_match("end")),
        MatchEvent::Scored { .. } => Some(Event::of_the_match("score")),
        MatchEvent::FlagChanged { .. } => Some(Event::of_the_match("flag")),
        MatchEvent::Announced { .. } => Some(Event::of_the_match("announcement")),
        MatchEvent::Hit { player_id, damage, absorbed, from_bearing_degrees, .. } => {
            let (unit, name) =
                (entities.unit(player_id)?, if absorbed < damage { "hit" } else { "shield-hit" });
            let place = beside(unit, *from_bearing_degrees, 0.0);
            Some(Event::of(name, unit).at(place).with_force(damage / HARDEST_DAMAGE))
        }
        MatchEvent::Siphoned { player_id, .. } => of("siphon", player_id),
        MatchEvent::Overheated { player_id } => of("overheat", player_id),
        MatchEvent::TetherEnded { player_id, .. } => of("tether-end", player_id),
        MatchEvent::DroneLost { player_id, .. } => {
            let is_lost = |it: &&Entity| !it.is_present && it.owner.as_ref() == Some(player_id);
            let drone =
                entities.all().filter(|it| matches!(it.key, EntityKey::Drone(_))).find(is_lost);
            drone
                .map(|drone| Event::of("drone-lost", drone))
                .or_else(|| of("drone-lost", player_id))
        }
        MatchEvent::Signal { from_id, .. } => of("signal", from_id),
        MatchEvent::Down { player_id, position, .. } => {
            let event = of("down", player_id)?;
            let height = event.place?.y;
            Some(event.at(y_up(position.xy(), height)))
        }
        MatchEvent::Respawned { player_id } => of("respawn", player_id),
        MatchEvent::Kicked { player_id, .. } => of("kick", player_id),
        MatchEvent::Checkpoint { player_id, .. } => of("checkpoint", player_id),
        // The simulation reports only the impacts and landings that stun. `EntitySet` detects all
        // of them.
        MatchEvent::HitWall { .. }
        | MatchEvent::Landed { .. }
        | MatchEvent::ActionFailed { .. } => None,
    }
}
