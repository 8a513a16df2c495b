//! The frame's envelope: whose it is, where the match stands, and the match's constants.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{AgentStats, Observation, TowParams, wire_enum};

/// All that one player is told at one moment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    pub gaii: Arc<str>,
    pub player_id: Arc<str>,
    /// Present in a stream's first frame and whenever its revision changes. Keep it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arena_baseline: Option<Box<Baseline>>,
    pub arena_baseline_revision: Arc<str>,
    pub state: State,
    pub observation: Observation,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub phase: Phase,
    /// 1 for an arena's first match; each rematch adds one.
    pub generation: u32,
    pub session_id: Arc<str>,
    pub tick: u64,
    pub time_seconds: f64,
    /// On the lockstep clock, the turn that runs next. The first is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u64>,
    /// On the lockstep clock, whether the turn waits for this player's command.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub awaiting_you: Option<bool>,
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
    pub map_width: u32,
    pub map_height: u32,
    pub clock: Clock,
    /// Physics ticks a second. A step is three ticks.
    pub tick_rate: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn_seconds: Option<f64>,
    pub agent_stats: AgentStats,
    pub tow_params: TowParams,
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
    pub min_x: f64,
    pub max_x: f64,
    pub min_y: f64,
    pub max_y: f64,
    pub safe_min_x: f64,
    pub safe_max_x: f64,
    pub safe_min_y: f64,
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
