//! The schema of an arena file: one for TOML and JSON, with the protocol's camelCase keys.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use tickpit_geometry::DVec2;
use tickpit_protocol::{
    AgentStats, AgentStatsPatch, BotKind, Clock, Ground, ModeName, ObjectKind, Spectators,
    TowParamsPatch, ZoneKind,
};
use utoipa::ToSchema;

use crate::{ModeSettings, Stage, generate::Recipe};

/// An arena as its author writes it. Only `map` is required.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ArenaFile {
    /// Default: the file's name.
    #[schema(min_length = 1, max_length = 64)]
    pub name: Option<String>,
    #[schema(max_length = 2000)]
    pub description: Option<String>,
    /// Default: `last-standing`.
    pub mode: Option<ModeName>,
    /// Default: random, and reported in the result.
    pub seed: Option<u64>,
    /// Default: `realtime`.
    pub clock: Option<Clock>,
    /// The length of a lockstep turn, a multiple of 0.05. Default: 0.25.
    #[schema(minimum = 0.05, maximum = 60)]
    pub turn_seconds: Option<f64>,
    /// How long a lockstep turn waits for commands; 0 waits for ever. Default: 30.
    #[schema(minimum = 0, maximum = 86400)]
    pub turn_timeout_seconds: Option<f64>,
    /// Default: 300.
    #[schema(minimum = 0.05, maximum = 86400)]
    pub time_limit_seconds: Option<f64>,
    /// Whether project, defend and siphon are allowed. Default: true.
    pub combat: Option<bool>,
    /// Default: false.
    pub friendly_fire: Option<bool>,
    /// Who may see through fog. Default: `token`.
    pub spectators: Option<Spectators>,
    /// How far behind the match a public spectator with no token is, in game time. Default: 0.
    #[schema(minimum = 0, maximum = 600)]
    pub spectator_delay_seconds: Option<f64>,
    /// Whether results and replays take one of the arena's tokens. Default: true with `joinCode` or
    /// `seats`, unless `spectators` is `public`.
    pub private: Option<bool>,
    /// A player who names no team joins the smallest.
    #[serde(default)]
    #[schema(max_items = 512)]
    pub teams: Vec<Arc<str>>,
    /// Default: 1.
    #[schema(minimum = 0, maximum = 512)]
    pub min_players: Option<u32>,
    /// Default: the number of seats, else of spawns, else 8.
    #[schema(minimum = 0, maximum = 512)]
    pub max_players: Option<u32>,
    /// The match starts when full, or this long after `minPlayers` joined. Default: 10.
    #[schema(minimum = 0, maximum = 86400)]
    pub lobby_seconds: Option<f64>,
    /// Takes the seats still empty at the start.
    pub fill_with_bots: Option<BotKind>,
    /// Keeps the mode's zones off the public scoreboard. Default: false.
    pub hide_objectives: Option<bool>,
    /// Whether a server keeps the result and the replay. Default: true.
    pub keep: Option<bool>,
    /// How the arena is presented, by name. Default: `default`.
    pub look: Option<String>,
    /// A join must carry this code.
    #[schema(min_length = 1, max_length = 128)]
    pub join_code: Option<String>,
    /// Reserves every seat.
    #[serde(default)]
    #[schema(max_items = 512)]
    pub seats: Vec<SeatEntry>,
    pub map: MapEntry,
    /// Handed out in order, within a team; generated when there are none.
    #[serde(default)]
    #[schema(max_items = 512)]
    pub spawns: Vec<Spawn>,
    #[serde(default)]
    #[schema(max_items = 256)]
    pub zones: Vec<ZoneEntry>,
    #[serde(default)]
    #[schema(max_items = 4096)]
    pub objects: Vec<ObjectEntry>,
    /// House bots, seated at the start after the players and beyond `maxPlayers`.
    #[serde(default)]
    #[schema(max_items = 512)]
    pub bots: Vec<BotEntry>,
    #[serde(default)]
    pub agent_stats: AgentStatsPatch,
    #[serde(default)]
    pub tow_params: TowParamsPatch,
    #[serde(default)]
    pub mode_params: ModeSettings,
    /// With stages the arena is a scenario, which passes when the last is won.
    #[serde(default)]
    #[schema(max_items = 256)]
    pub stages: Vec<Stage>,
    /// A house bot that passes the scenario.
    pub solution: Option<BotKind>,
    /// For editors: where this file's JSON Schema is.
    #[serde(rename = "$schema")]
    pub schema: Option<String>,
}

/// A map is written out as `rows`, or made from the seed as `generate` says.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct MapEntry {
    pub rows: Option<Rows>,
    pub generate: Option<Recipe>,
    /// More map characters, one for each key.
    #[serde(default)]
    pub legend: BTreeMap<String, Ground>,
}

/// The map, one character a tile: one string, or a list of strings.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum Rows {
    Text(String),
    List(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SeatEntry {
    #[schema(min_length = 1, max_length = 128)]
    pub gaii: Arc<str>,
    pub team: Option<Arc<str>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Spawn {
    #[schema(minimum = 0, maximum = 511)]
    pub x: f64,
    #[schema(minimum = 0, maximum = 511)]
    pub y: f64,
    pub team: Option<Arc<str>>,
    /// Default: 0.
    pub facing_degrees: Option<f64>,
    /// Default: `maxEnergy`.
    #[schema(minimum = 0.001, maximum = 1000000)]
    pub energy: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ZoneEntry {
    /// Default: `zone-1`, `zone-2` and so on.
    pub id: Option<Arc<str>>,
    #[serde(default)]
    pub kind: ZoneKind,
    #[schema(minimum = 0, maximum = 511)]
    pub x: f64,
    #[schema(minimum = 0, maximum = 511)]
    pub y: f64,
    /// Default: 1.5.
    #[schema(minimum = 0.1, maximum = 512)]
    pub radius_meters: Option<f64>,
    pub team: Option<Arc<str>>,
    /// A checkpoint's place in the course. Default: its place among the file's checkpoints.
    #[schema(maximum = 100000)]
    pub order: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ObjectEntry {
    /// Default: the kind and the tile, such as `crate-4-7`.
    pub id: Option<Arc<str>>,
    pub kind: ObjectKind,
    #[schema(minimum = 0, maximum = 511)]
    pub x: f64,
    #[schema(minimum = 0, maximum = 511)]
    pub y: f64,
    /// A corpse's team.
    pub team: Option<Arc<str>>,
    /// Default: by kind.
    #[schema(minimum = 0.1, maximum = 2)]
    pub radius_meters: Option<f64>,
    /// Default: by kind.
    #[schema(minimum = 1, maximum = 10000)]
    pub mass_kg: Option<f64>,
    /// What an energy cell holds. Default: 50.
    #[schema(minimum = 0, maximum = 1000000)]
    pub energy: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BotEntry {
    pub kind: BotKind,
    pub team: Option<Arc<str>>,
    /// Default: 1.
    #[schema(minimum = 0, maximum = 512)]
    pub count: Option<u32>,
}

impl Spawn {
    pub fn position(&self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}

impl ZoneEntry {
    pub fn position(&self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }

    pub fn radius_meters(&self) -> f64 {
        self.radius_meters.unwrap_or(1.5)
    }

    /// The id, given the zone's index in its file.
    pub fn id(&self, index: usize) -> Arc<str> {
        self.id.clone().unwrap_or_else(|| format!("zone-{}", index + 1).into())
    }
}

impl ObjectEntry {
    pub fn position(&self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }

    /// A corpse is by default as large as a unit.
    pub fn radius_meters(&self, stats: &AgentStats) -> f64 {
        self.radius_meters.unwrap_or(match self.kind {
            ObjectKind::Crate => 0.45,
            ObjectKind::TowTarget => 0.35,
            ObjectKind::EnergyCell => 0.25,
            ObjectKind::Ball => 0.3,
            ObjectKind::Corpse => stats.body_radius_meters,
        })
    }

    /// The default id is not a running number, which would reveal objects that a player has not
    /// seen.
    pub fn id(&self) -> Arc<str> {
        self.id.clone().unwrap_or_else(|| format!("{}-{}-{}", self.kind, self.x, self.y).into())
    }
}

impl BotEntry {
    pub fn count(&self) -> u32 {
        self.count.unwrap_or(1)
    }
}
