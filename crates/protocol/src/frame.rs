//! The frame's envelope: whose it is, where the match stands, and the match's constants.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{AgentStats, AgentStatsPatch, Observation, TowParams, wire_enum};

/// All that one player is told at one moment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    /// The name that you chose.
    pub gaii: Arc<str>,
    /// Your id in this arena, such as `player-1`.
    pub player_id: Arc<str>,
    /// Present in a stream's first frame and whenever its revision changes. Keep it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arena_baseline: Option<Box<Baseline>>,
    /// Changes whenever the baseline does.
    pub arena_baseline_revision: Arc<str>,
    /// Where the match stands.
    pub state: State,
    /// What your unit perceives.
    pub observation: Observation,
}

/// Where a match stands.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct State {
    /// Whether the match is waiting, running, paused or over.
    pub phase: Phase,
    /// 1 for an arena's first match; each rematch adds one.
    pub generation: u32,
    /// The id of this match. A rematch has a new one.
    pub session_id: Arc<str>,
    /// Physics ticks since the start, at 60 per second of game time.
    pub tick: u64,
    /// Game time since the start.
    pub time_seconds: f64,
    /// On the lockstep clock, the turn that runs next. The first is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u64>,
    /// On the lockstep clock, whether the turn waits for this player's command.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub awaiting_you: Option<bool>,
    /// With a time bank, the real time that this player has left to think.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_bank_seconds: Option<f64>,
    /// In a player's frame: a number that rises with each of the seat's frames, with gaps. Send the last
    /// one that you read as `lastFrameId`, and no mail is lost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame_id: Option<u64>,
}

wire_enum! {
    Phase {
        Lobby = "lobby",
        Live = "live",
        Paused = "paused",
        Ended = "ended",
    }
}

wire_enum! {
    #[derive(Default)]
    Clock {
        #[default]
        Realtime = "realtime",
        Lockstep = "lockstep",
        Manual = "manual",
    }
}

/// The constants of a match.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Baseline {
    /// Always `scifi`.
    pub ruleset: String,
    /// The map's width in tiles. A tile is 1 m square.
    pub map_width: u32,
    /// The map's height in tiles.
    pub map_height: u32,
    /// What makes a step run.
    pub clock: Clock,
    /// Physics ticks a second. A step is three ticks.
    pub tick_rate: u64,
    /// On the lockstep clock, the game time that one turn lasts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn_seconds: Option<f64>,
    /// With a time bank, the real time that each player begins with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_bank_seconds: Option<f64>,
    /// With a time bank, what each answered turn adds to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_increment_seconds: Option<f64>,
    /// What your unit can do. So can every other, unless there are `teamStats` or `classes`.
    pub agent_stats: AgentStats,
    /// With `teamStats` or `classes`, the arena's stats before those change them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared_stats: Option<AgentStats>,
    /// By team, the stats in which its units differ from `sharedStats`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub team_stats: BTreeMap<Arc<str>, AgentStatsPatch>,
    /// By class, the stats in which its units differ from their team's.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub classes: BTreeMap<Arc<str>, AgentStatsPatch>,
    /// How towing works.
    pub tow_params: TowParams,
    /// The edges of the map.
    pub boundary: Boundary,
}

/// The outer ring of wall: `min` and `max` are its outer edge, `safe` its inner face.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Boundary {
    /// Always `walled`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Always `none`.
    pub penalty: String,
    /// The left edge of the map.
    pub min_x: f64,
    /// The right edge of the map.
    pub max_x: f64,
    /// The top edge of the map.
    pub min_y: f64,
    /// The bottom edge of the map.
    pub max_y: f64,
    /// The inner face of the left wall.
    pub safe_min_x: f64,
    /// The inner face of the right wall.
    pub safe_max_x: f64,
    /// The inner face of the top wall.
    pub safe_min_y: f64,
    /// The inner face of the bottom wall.
    pub safe_max_y: f64,
}

wire_enum! {
    /// Which of the known tiles a frame carries.
    #[derive(Default)]
    TilesMode {
        #[default]
        All = "all",
        Delta = "delta",
        None = "none",
        Ascii = "ascii",
    }
}

/// What a client asks to have in its frames.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct FrameOptions {
    pub tiles: TilesMode,
    pub action_debug: bool,
    pub contact_feedback: bool,
}

impl Baseline {
    /// The stats of any unit, from its team and its class.
    pub fn stats_of(&self, team: Option<&Arc<str>>, class: Option<&Arc<str>>) -> AgentStats {
        let (team, class) = (team.map(AsRef::as_ref), class.map(AsRef::as_ref));
        let own = AgentStatsPatch::of_unit((&self.team_stats, team), (&self.classes, class));
        self.shared_stats.unwrap_or(self.agent_stats).patched(&own.unwrap_or_default())
    }
}
