//! What one unit perceives.

mod entities;
mod feedback;
mod notice;
mod rules;
mod selection;

use std::sync::Arc;

pub use entities::*;
pub use feedback::*;
pub use notice::*;
pub use rules::*;
pub use selection::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ActionType, Condition, Point, Position, StageView, Table, Tile, wire_enum};

/// What one unit perceives, and its mail since the previous frame.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    /// The allowed actions, the scoreboard and the zones.
    pub arena: ArenaView,
    /// Your own unit.
    #[serde(rename = "self")]
    pub me: SelfView,
    /// The other living units in sight.
    pub visible_players: Vec<VisiblePlayer>,
    /// The corpses in sight.
    pub visible_corpses: Vec<Corpse>,
    /// The shots in sight.
    pub visible_projectiles: Vec<Projectile>,
    /// The drones in sight, and your own wherever they are.
    pub visible_drones: Vec<Drone>,
    /// The objects in sight.
    pub visible_objects: Vec<ArenaObject>,
    /// One for each action of the last command that ran since the previous frame.
    pub action_results: Vec<ActionResult>,
    /// Results of the commands before it that no frame has carried.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_action_results: Vec<ActionResult>,
    /// What happened since the previous frame, as lines for people. Programs read `notices`.
    pub events: Vec<String>,
    /// The lines of `events` as data, except those that `actionResults` and `incomingHits` cover.
    #[serde(default)]
    #[schema(required = true)]
    pub notices: Vec<Notice>,
    /// The shots that struck your unit since the previous frame.
    pub incoming_hits: Vec<IncomingHit>,
    /// What your unit is touching.
    pub contacts: Contacts,
    /// How each of your unit's actuators is doing.
    pub capabilities: Capabilities,
    /// Your living teammates, wherever they are. Empty while your unit is down.
    pub teammates: Vec<Teammate>,
    /// The signals sent to your team since the previous frame.
    pub team_signals: Vec<Signal>,
    /// Present while `self.hackingCorpseId` is set, or while it holds items.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intercepted_signals: Option<Vec<Signal>>,
    /// With `tiles=ascii`, the known map as text rows; `?` is a tile not yet seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<Vec<String>>,
    // Stays last: the session splices kept tile JSON into the end of an encoded frame.
    /// The tiles that your unit has seen: all, the new and changed ones, or none, as the `tiles`
    /// option asks.
    pub visible_tiles: Vec<Tile>,
}

/// The arena as one unit knows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ArenaView {
    /// The action types that would not get `not-allowed` now.
    pub allowed_actions: Vec<ActionType>,
    /// The public scoreboard, and the mode's settings.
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
        Capture = "capture",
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
    /// What the match is played for.
    pub mode: ModeName,
    /// The game time at which the match ends.
    pub time_limit_seconds: f64,
    /// The game time left until the time limit.
    pub time_remaining_seconds: f64,
    /// How many units are up.
    pub alive_count: u32,
    /// Each player's own points, by player id.
    #[schema(value_type = BTreeMap<String, f64>)]
    pub scores: Table<f64>,
    /// The points that decide the mode, by side: a team's name, or the id of a player with no team.
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, f64>, required = true)]
    pub side_scores: Table<f64>,
    /// The zones that the mode plays for, unless the arena hides them.
    pub objectives: Vec<Zone>,
    /// By team: eliminations in `last-standing`, deliveries in `salvage`, goals in `football`,
    /// flags in `capture`, and otherwise 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, f64>>)]
    pub team_scores: Option<Table<f64>>,
    /// By team, from 0 to 1: the share of the goal reached in `control`, `salvage` and `race`, and
    /// otherwise 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, f64>>)]
    pub team_progress: Option<Table<f64>>,
    /// By team: the tiles held in `territory`, and otherwise 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, u32>>)]
    pub team_tile_counts: Option<Table<u32>>,
    /// In `control`, the seconds of holding zones that win the match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_seconds: Option<f64>,
    /// In `salvage`, `football` and `capture`, the score that wins the match, if the arena sets one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_score: Option<u32>,
    /// In `race`: the `order` of this player's next checkpoint, until it has passed them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_checkpoint_order: Option<u32>,
    /// In `football`, what becomes of a unit that goes down. No other mode has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incapacitation: Option<Incapacitation>,
    /// How long a unit stays down, with `respawn-delay` or in an arena that has `respawn`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub respawn_delay_seconds: Option<f64>,
    /// The closing ring, if the arena has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ring: Option<Ring>,
    /// In `capture`, how often each flag signals its position to its team, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beacon_seconds: Option<f64>,
    /// In `capture`, every flag.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<FlagStatus>,
    /// In a scenario, the stage that is being played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<StageView>,
    /// In a scenario, the stage's `win`, with the text of any `signalContains` left blank, and any id
    /// that is a secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win_condition: Option<Arc<Condition>>,
    /// In a scenario, the stage's `lose` if it has one, with the same blanks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lose_condition: Option<Arc<Condition>>,
}

/// The player's own unit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SelfView {
    /// The player id, such as `player-2`.
    pub id: Arc<str>,
    /// The name that its player chose.
    pub gaii: Arc<str>,
    /// Its team. Absent for a player with no team.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Arc<str>>,
    /// Its class, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Arc<str>>,
    /// False while the unit is down.
    pub alive: bool,
    /// Where its centre is.
    pub position: Position,
    /// Its velocity, in metres per second.
    pub velocity: Point,
    /// False while it is falling.
    pub grounded: bool,
    /// The heading of its legs: 0 is +x and 90 is +y.
    pub movement_facing_degrees: f64,
    /// The heading of its torso, along which it looks and shoots.
    pub torso_facing_degrees: f64,
    /// The width of its cone of vision, which a scan changes. 0 while it is down.
    pub vision_arc_degrees: f64,
    /// The reach of its cone of vision, which a scan changes. 0 while it is down.
    pub vision_range_meters: f64,
    /// The lesser of `maxSightRangeMeters` and the map's diagonal.
    pub resolved_max_sight_range_meters: f64,
    /// How long its scan still lasts, or 0.
    pub scan_seconds_remaining: f64,
    /// Its fuel, ammunition and health. At 0 the unit is down.
    pub energy_reserve: f64,
    /// The damage that its shield can still absorb.
    pub shield_energy: f64,
    /// The weapon's heat. Each shot adds its energy.
    pub project_heat: f64,
    /// Whether the weapon is too hot to fire.
    pub overheated: bool,
    /// How many of its next commands will be discarded.
    pub full_stun_executes_remaining: u32,
    /// How many of its next commands will have half their effect.
    pub stun_executes_remaining: u32,
    /// Whether a `recover` action is in force.
    pub recovering: bool,
    /// The object or the corpse that it is towing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub towing_id: Option<Arc<str>>,
    /// The corpse that it is hacking.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hacking_corpse_id: Option<Arc<str>>,
    /// Present while the unit waits to come back, where units come back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub respawn_seconds_remaining: Option<f64>,
    /// How many more times it can come back, in an arena that limits that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub respawns_remaining: Option<u32>,
    /// With `actionDebug=1`, once a command has run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_action_debug: Option<ActionDebug>,
    /// With `contactFeedback=1`, once the unit has touched something.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_contact_feedback: Option<ContactFeedback>,
}

impl SelfView {
    /// The name of its side: its team, else its own id.
    pub fn side(&self) -> &Arc<str> {
        self.team.as_ref().unwrap_or(&self.id)
    }

    /// Whether another body of this team is not on its side. A body with no team is on nobody's.
    pub fn is_foreign(&self, team: &Option<Arc<str>>) -> bool {
        team.is_none() || *team != self.team
    }
}
