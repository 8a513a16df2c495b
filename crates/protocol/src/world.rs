//! The spectator's view: everything, with no fog. It must never reach a player's route.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    AgentStats, AgentStatsPatch, ArenaObject, Corpse, DownReason, Drone, Ground, ModeParams, Point,
    Position, SelfView, State, TimedEvent, Zone,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct WorldView {
    pub state: State,
    /// The unit last picked with `PUT /api/arenas/{arenaId}/spectate`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spectated_player_id: Option<Arc<str>>,
    /// On the spectator's stream, only when it is new or has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<MapView>,
    /// Comes with the map. A change to it sends both again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_stats: Option<Box<AgentStats>>,
    pub mode_params: ModeParams,
    /// Every unit, down ones too.
    pub units: Vec<UnitView>,
    pub corpses: Vec<Corpse>,
    pub projectiles: Vec<ProjectileView>,
    pub drones: Vec<Drone>,
    pub objects: Vec<ArenaObject>,
    pub zones: Vec<Zone>,
    /// In a mode where tiles are held: each owner's, as `[x, y]`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub owned_tiles: BTreeMap<Arc<str>, Vec<[i32; 2]>>,
    /// On the spectator's stream: what has happened since its last message. Each has a `type` and a
    /// `tick`, as the events of a replay do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<TimedEvent>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MapView {
    pub width: u32,
    pub height: u32,
    pub rows: Vec<String>,
    /// The meaning of each character in `rows`.
    pub legend: BTreeMap<String, Ground>,
}

/// A unit's own view of itself, with what even it is not told.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct UnitView {
    #[serde(flatten)]
    pub me: SelfView,
    pub motor_heat: f64,
    pub aim_heat: f64,
    /// The centre of the arc of vision: the torso's heading, unless a scan names its own.
    pub vision_heading_degrees: f64,
    pub body_radius_meters: f64,
    /// The stats that its team and its class change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_stats: Option<Box<AgentStatsPatch>>,
    pub energy_ledger: EnergyLedger,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub down_reason: Option<DownReason>,
}

/// Where a unit's energy went: its reserve is `initial + gained` less the rest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct EnergyLedger {
    pub initial: f64,
    /// From wells, recovery, siphons and respawning.
    pub gained: f64,
    /// Paid at once by actions.
    pub actions: f64,
    /// Drawn by the motor, tows and hacks.
    pub running: f64,
    /// Lost to shots and siphons.
    pub damage: f64,
    /// Lost to hazards, rift-walls, the ring, heat and a lowered `maxEnergy`.
    pub drained: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProjectileView {
    pub id: Arc<str>,
    pub owner_id: Arc<str>,
    pub position: Position,
    pub velocity: Point,
    pub damage: f64,
}
