//! The schema of an arena file: one for TOML and JSON, with the protocol's camelCase keys.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, heading};
use tickpit_protocol::{
    AgentStats, AgentStatsPatch, BotKind, Clock, Ground, ModeName, ObjectKind, Spectators,
    TowParamsPatch, ZoneKind,
};
use utoipa::ToSchema;

use crate::{
    DrawnPlace, ModeSettings, Respawn, RingEntry, Site, Stage,
    generate::{Recipe, Symmetry},
};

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
    /// In lockstep, the real time that each player may think for in the whole match. A player whose
    /// bank runs out forfeits. It takes the place of `turnTimeoutSeconds`. Default: no bank.
    #[schema(minimum = 0.1, maximum = 86400)]
    pub time_bank_seconds: Option<f64>,
    /// What each answered turn adds to a player's time bank. Default: 0.
    #[schema(minimum = 0, maximum = 3600)]
    pub time_increment_seconds: Option<f64>,
    /// On a server, a lockstep turn lasts at least its game time, so that people can watch. Default: false.
    pub paced: Option<bool>,
    /// For a lockstep match with a time bank. It starts at once, and ends at a forfeit. A player
    /// forfeits if it leaves, has not shown up after `lobbySeconds`, or thinks too long about one turn.
    /// Default: false.
    pub refereed: Option<bool>,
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
    /// With false, the match waits in its lobby until the host starts it, even when full. Default: true.
    pub auto_start: Option<bool>,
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
    /// Points that the seed draws, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub places: BTreeMap<Arc<str>, DrawnPlace>,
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
    /// By team, the stats that differ from `agentStats`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub team_stats: BTreeMap<Arc<str>, AgentStatsPatch>,
    /// By a name that a spawn gives as its `class`, the stats that differ from the team's.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub classes: BTreeMap<Arc<str>, AgentStatsPatch>,
    pub respawn: Option<Respawn>,
    pub ring: Option<RingEntry>,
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
    /// The symmetry that `rows` have, for twins and for fair starts. Default: `none`.
    pub symmetry: Option<Symmetry>,
    /// The ways in which the seed may flip the map, with all that is on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 2)]
    pub flip: Vec<Flip>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Flip {
    LeftRight,
    TopBottom,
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
    /// The house bot that plays it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotKind>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Spawn {
    #[serde(flatten)]
    pub site: Site,
    pub team: Option<Arc<str>>,
    /// A name from `classes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Arc<str>>,
    /// Default: 0, or with a `place` toward the centre of the map.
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
    #[serde(flatten)]
    pub site: Site,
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
    #[serde(flatten)]
    pub site: Site,
    /// The team of a corpse or a flag.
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
    /// A spawn that faces a point.
    pub fn facing(at: DVec2, toward: DVec2) -> Self {
        let facing_degrees = Some(heading(toward - at).round());
        Self { site: Site::at(at), team: None, class: None, facing_degrees, energy: None }
    }

    pub fn position(&self) -> DVec2 {
        self.site.point().unwrap_or_default()
    }
}

impl ZoneEntry {
    pub fn position(&self) -> DVec2 {
        self.site.point().unwrap_or_default()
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
    pub(crate) fn new(id: Option<Arc<str>>, kind: ObjectKind, at: DVec2) -> Self {
        let site = Site::at(at);
        Self { id, kind, site, team: None, radius_meters: None, mass_kg: None, energy: None }
    }

    pub fn position(&self) -> DVec2 {
        self.site.point().unwrap_or_default()
    }

    /// A corpse is by default as large as a unit.
    pub fn radius_meters(&self, stats: &AgentStats) -> f64 {
        self.radius_meters.unwrap_or(match self.kind {
            ObjectKind::Crate => 0.45,
            ObjectKind::TowTarget => 0.35,
            ObjectKind::EnergyCell => 0.25,
            ObjectKind::Ball | ObjectKind::Flag => 0.3,
            ObjectKind::Corpse => stats.body_radius_meters,
        })
    }

    /// The default id is not a running number, which would reveal objects that a player has not
    /// seen.
    pub fn id(&self) -> Arc<str> {
        let at = self.position();
        self.id.clone().unwrap_or_else(|| format!("{}-{}-{}", self.kind, at.x, at.y).into())
    }
}

impl BotEntry {
    pub fn count(&self) -> u32 {
        self.count.unwrap_or(1)
    }
}
