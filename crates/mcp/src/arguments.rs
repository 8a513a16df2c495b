//! The arguments of the tools that only a server has. These names are a contract.

use serde::Deserialize;
use tickpit_protocol::BotKind;
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Join {
    /// Your name.
    #[schema(min_length = 1, max_length = 128)]
    pub gaii: String,
    /// The kind of match, from `templates`. You get an arena of your own, which waits for each of your
    /// turns. Default: `llm-duel`.
    pub template: Option<String>,
    /// The house bot for the other seats. Default: the template's.
    pub opponent: Option<BotKind>,
    /// How many players the match waits for. The others join with its `arena` and `joinCode`. Default: 1, or all
    /// that a scenario needs.
    #[schema(minimum = 1, maximum = 512)]
    pub players: Option<u32>,
    /// The game time that a turn lasts, a multiple of 0.05. Default: 1, or a lockstep template's own.
    #[schema(minimum = 0.05, maximum = 5)]
    pub turn_seconds: Option<f64>,
    /// The id of an arena that a host or another player has opened, in place of `template`.
    pub arena: Option<String>,
    /// The code of that arena, if it has one.
    pub join_code: Option<String>,
    /// The team to play for. Default: the smallest.
    pub team: Option<String>,
}

#[derive(Deserialize, ToSchema)]
pub(crate) struct Feel {
    /// With commas: player, camera, unit, animators, clips, audio, particles, haptics,
    /// animator_misses. Default: player, camera, unit and animator_misses.
    pub section: Option<String>,
    /// Only these fields of each animator, with commas; or the groups `gait` and `rig`.
    pub fields: Option<String>,
    /// Only these entities' animators and records, such as `player-*`.
    pub id: Option<String>,
    /// An open arena's id. Default: your own match, or with none the server's choice.
    pub arena: Option<String>,
    /// A finished match's `sessionId`.
    pub r#match: Option<String>,
    /// A tick of a finished match, at 60 a second. Default: its last.
    pub frame: Option<u32>,
    /// A player's id or name.
    pub unit: Option<String>,
}
