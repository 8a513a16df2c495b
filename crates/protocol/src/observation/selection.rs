//! A frame that borrows its parts. The JSON encoder and the array encoder both read this.
//!
//! The simulation lends what a unit perceives, so most of it is made once for all who see it and is never copied. A
//! frame that has come over the wire lends the same, so a reader cannot treat the two differently.

use std::{borrow::Cow, sync::Arc};

use smallvec::SmallVec;

use crate::{
    ActionResult, ActionType, ArenaObject, ArenaView, Baseline, Capabilities, Contacts, Corpse,
    Drone, Frame, IncomingHit, ModeParams, Notice, Observation, Player, Point, Position,
    Projectile, SelfView, Signal, State, Teammate, Tile, VisiblePlayer, Zone,
};

/// A list that allocates nothing in a match of eight.
pub type Few<T> = SmallVec<[T; 8]>;

/// The fields of a [`Frame`].
pub struct SelectedFrame<'a, 'parts> {
    pub gaii: &'a Arc<str>,
    pub player_id: &'a Arc<str>,
    pub arena_baseline: Option<&'a Baseline>,
    pub arena_baseline_revision: &'a Arc<str>,
    pub state: &'a State,
    pub observation: &'a Selection<'parts>,
}

/// The fields of an [`Observation`].
pub struct Selection<'a> {
    pub arena: SelectedArena<'a>,
    pub me: Cow<'a, SelfView>,
    pub visible_players: Few<SelectedPlayer<'a>>,
    pub visible_corpses: Few<&'a Corpse>,
    pub visible_projectiles: Few<SelectedShot<'a>>,
    pub visible_drones: Few<SelectedDrone<'a>>,
    pub visible_objects: Few<&'a ArenaObject>,
    pub action_results: &'a [ActionResult],
    pub earlier_action_results: &'a [ActionResult],
    pub events: &'a [String],
    pub notices: &'a [Notice],
    pub incoming_hits: &'a [IncomingHit],
    pub contacts: Cow<'a, Contacts>,
    pub capabilities: Capabilities,
    pub teammates: Few<&'a Teammate>,
    pub team_signals: &'a [Signal],
    pub intercepted_signals: Option<&'a [Signal]>,
    pub map: Option<&'a [String]>,
    pub visible_tiles: &'a [Tile],
}

pub struct SelectedArena<'a> {
    pub allowed_actions: &'a [ActionType],
    pub mode_params: &'a ModeParams,
    pub world_zones: Few<&'a Zone>,
}

pub struct SelectedPlayer<'a> {
    pub distance_meters: f64,
    pub bearing_degrees: f64,
    pub player: &'a Player,
}

pub struct SelectedShot<'a> {
    pub id: &'a Arc<str>,
    pub position: &'a Position,
    pub velocity: &'a Point,
    pub own: bool,
}

pub struct SelectedDrone<'a> {
    pub id: &'a Arc<str>,
    pub owner_id: &'a Arc<str>,
    pub position: &'a Position,
    pub velocity: &'a Point,
}

impl SelectedFrame<'_, '_> {
    pub fn to_frame(&self) -> Frame {
        Frame {
            gaii: self.gaii.clone(),
            player_id: self.player_id.clone(),
            arena_baseline: self.arena_baseline.cloned().map(Box::new),
            arena_baseline_revision: self.arena_baseline_revision.clone(),
            state: self.state.clone(),
            observation: self.observation.to_observation(),
        }
    }
}

impl Selection<'_> {
    pub fn to_observation(&self) -> Observation {
        fn cloned<T: Clone>(list: &[&T]) -> Vec<T> {
            list.iter().copied().cloned().collect()
        }
        let player = |&SelectedPlayer { distance_meters, bearing_degrees, player }| VisiblePlayer {
            distance_meters,
            bearing_degrees,
            player: player.clone(),
        };
        let shot = |&SelectedShot { id, position: &position, velocity: &velocity, own }| {
            Projectile { id: id.clone(), position, velocity, own }
        };
        let drone = |&SelectedDrone { id, owner_id, position: &position, velocity: &velocity }| {
            Drone { id: id.clone(), owner_id: owner_id.clone(), position, velocity }
        };
        Observation {
            arena: ArenaView {
                allowed_actions: self.arena.allowed_actions.to_vec(),
                mode_params: self.arena.mode_params.clone(),
                world_zones: cloned(&self.arena.world_zones),
            },
            me: SelfView::clone(&self.me),
            visible_players: self.visible_players.iter().map(player).collect(),
            visible_corpses: cloned(&self.visible_corpses),
            visible_projectiles: self.visible_projectiles.iter().map(shot).collect(),
            visible_drones: self.visible_drones.iter().map(drone).collect(),
            visible_objects: cloned(&self.visible_objects),
            action_results: self.action_results.to_vec(),
            earlier_action_results: self.earlier_action_results.to_vec(),
            events: self.events.to_vec(),
            notices: self.notices.to_vec(),
            incoming_hits: self.incoming_hits.to_vec(),
            contacts: Contacts::clone(&self.contacts),
            capabilities: self.capabilities,
            teammates: cloned(&self.teammates),
            team_signals: self.team_signals.to_vec(),
            intercepted_signals: self.intercepted_signals.map(<[_]>::to_vec),
            map: self.map.map(<[_]>::to_vec),
            visible_tiles: self.visible_tiles.to_vec(),
        }
    }
}

impl Frame {
    pub fn lend<T>(&self, read: impl FnOnce(&SelectedFrame<'_, '_>) -> T) -> T {
        let observation = self.observation.selection();
        read(&SelectedFrame {
            gaii: &self.gaii,
            player_id: &self.player_id,
            arena_baseline: self.arena_baseline.as_deref(),
            arena_baseline_revision: &self.arena_baseline_revision,
            state: &self.state,
            observation: &observation,
        })
    }
}

impl Observation {
    pub fn selection(&self) -> Selection<'_> {
        let players = self.visible_players.iter().map(|it| SelectedPlayer {
            distance_meters: it.distance_meters,
            bearing_degrees: it.bearing_degrees,
            player: &it.player,
        });
        let shots =
            (self.visible_projectiles.iter()).map(|Projectile { id, position, velocity, own }| {
                SelectedShot { id, position, velocity, own: *own }
            });
        let drones =
            (self.visible_drones.iter()).map(|Drone { id, owner_id, position, velocity }| {
                SelectedDrone { id, owner_id, position, velocity }
            });
        Selection {
            arena: SelectedArena {
                allowed_actions: &self.arena.allowed_actions,
                mode_params: &self.arena.mode_params,
                world_zones: self.arena.world_zones.iter().collect(),
            },
            me: Cow::Borrowed(&self.me),
            visible_players: players.collect(),
            visible_corpses: self.visible_corpses.iter().collect(),
            visible_projectiles: shots.collect(),
            visible_drones: drones.collect(),
            visible_objects: self.visible_objects.iter().collect(),
            action_results: &self.action_results,
            earlier_action_results: &self.earlier_action_results,
            events: &self.events,
            notices: &self.notices,
            incoming_hits: &self.incoming_hits,
            contacts: Cow::Borrowed(&self.contacts),
            capabilities: self.capabilities,
            teammates: self.teammates.iter().collect(),
            team_signals: &self.team_signals,
            intercepted_signals: self.intercepted_signals.as_deref(),
            map: self.map.as_deref(),
            visible_tiles: &self.visible_tiles,
        }
    }
}
