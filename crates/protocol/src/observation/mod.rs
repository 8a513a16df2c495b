//! What one unit perceives.

mod entities;
mod feedback;
mod notice;

use std::sync::Arc;

pub use entities::*;
pub use feedback::*;
pub use notice::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ActionType, Condition, Point, Position, StageView, Table, Tile, wire_enum};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    pub arena: ArenaView,
    #[serde(rename = "self")]
    pub me: SelfView,
    pub visible_players: Vec<VisiblePlayer>,
    pub visible_corpses: Vec<Corpse>,
    pub visible_projectiles: Vec<Projectile>,
    pub visible_drones: Vec<Drone>,
    pub visible_objects: Vec<Object>,
    /// One for each action of the last command that ran since the previous frame.
    pub action_results: Vec<ActionResult>,
    /// Results of the commands before it that no frame has carried.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_action_results: Vec<ActionResult>,
    pub events: Vec<String>,
    /// The lines of `events` as data, except those that `actionResults` and `incomingHits` cover.
    #[serde(default)]
    #[schema(required = true)]
    pub notices: Vec<Notice>,
    pub incoming_hits: Vec<IncomingHit>,
    pub contacts: Contacts,
    pub capabilities: Capabilities,
    pub teammates: Vec<Teammate>,
    pub team_signals: Vec<Signal>,
    /// Present while `self.hackingCorpseId` is set, or while it holds items.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intercepted_signals: Option<Vec<Signal>>,
    /// With `tiles=ascii`, the known map as text rows; `?` is a tile not yet seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<Vec<String>>,
    // Stays last: the session splices kept tile JSON into the end of an encoded frame.
    pub visible_tiles: Vec<Tile>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ArenaView {
    pub allowed_actions: Vec<ActionType>,
    pub mode_params: ModeParams,
    /// The zones in sight, and those that the unit stands in.
    pub world_zones: Vec<Zone>,
}

wire_enum! {
    #[derive(Default)]
    ModeName {
        Sandbox = "sandbox",
        #[default]
        LastStanding = "last-standing",
        Control = "control",
        Territory = "territory",
        Salvage = "salvage",
        Race = "race",
        Football = "football",
    }
}

wire_enum! {
    /// What becomes of a unit that goes down.
    Incapacitation {
        Permanent = "permanent",
        /// It lies as a corpse for a while, and then comes back at its spawn.
        RespawnDelay = "respawn-delay",
        /// It comes back at once, and leaves no corpse.
        None = "none",
    }
}

/// The public scoreboard. The three team tables appear once any player has a team.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ModeParams {
    pub mode: ModeName,
    pub time_limit_seconds: f64,
    pub time_remaining_seconds: f64,
    pub alive_count: u32,
    #[schema(value_type = BTreeMap<String, f64>)]
    pub scores: Table<f64>,
    /// The zones that the mode plays for, unless the arena hides them.
    pub objectives: Vec<Zone>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, f64>>)]
    pub team_scores: Option<Table<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, f64>>)]
    pub team_progress: Option<Table<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, u32>>)]
    pub team_tile_counts: Option<Table<u32>>,
    /// In `control`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_seconds: Option<f64>,
    /// In `salvage` and `football`, if the arena sets one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_score: Option<u32>,
    /// In `race`: the `order` of this player's next checkpoint, until it has passed them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_checkpoint_order: Option<u32>,
    /// In `football`. In every other mode, down is for good.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incapacitation: Option<Incapacitation>,
    /// With `respawn-delay`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub respawn_delay_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<StageView>,
    /// In a scenario, the stage's `win`, with the text of any `signalContains` left blank.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win_condition: Option<Arc<Condition>>,
}

/// The player's own unit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SelfView {
    pub id: Arc<str>,
    pub gaii: Arc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Arc<str>>,
    pub alive: bool,
    pub position: Position,
    pub velocity: Point,
    pub grounded: bool,
    pub movement_facing_degrees: f64,
    pub torso_facing_degrees: f64,
    pub vision_arc_degrees: f64,
    pub vision_range_meters: f64,
    pub resolved_max_sight_range_meters: f64,
    pub scan_seconds_remaining: f64,
    pub energy_reserve: f64,
    pub shield_energy: f64,
    pub project_heat: f64,
    pub overheated: bool,
    pub full_stun_executes_remaining: u32,
    pub stun_executes_remaining: u32,
    pub recovering: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub towing_id: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hacking_corpse_id: Option<Arc<str>>,
    /// Present while the unit waits to come back, in a mode that brings units back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub respawn_seconds_remaining: Option<f64>,
    /// With `actionDebug=1`, once a command has run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_action_debug: Option<ActionDebug>,
    /// With `contactFeedback=1`, once the unit has touched something.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_contact_feedback: Option<ContactFeedback>,
}
