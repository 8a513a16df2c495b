//! The bodies of HTTP requests and replies.

use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    AgentStatsPatch, Clock, CommandId, Error, Frame, MapView, MatchResult, ModeName, Point, State,
    TowParamsPatch, WorldView, Zone, wire_enum,
};

/// A reply that went well.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Reply<T> {
    /// Always true.
    pub ok: bool,
    pub data: T,
}

/// The reply to `GET /api/arenas`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ArenaList {
    /// Always true.
    pub ok: bool,
    /// The open arenas, oldest first.
    pub data: Vec<ArenaSummary>,
    /// What the list lacks. It is absent when the list is whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub omitted: Option<Omitted>,
    /// With `limit`: send it as `cursor` for the next page. Absent on the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

/// What a list of arenas lacks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Omitted {
    /// The open arenas whose node is silent, that wait for a node, that are being resumed, or that cannot be read.
    pub arena_ids: Vec<Arc<str>>,
    /// How many of a cluster's nodes did not answer in time.
    pub silent_nodes: u32,
}

/// A stored match that this server cannot resume, or cannot make a replay of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct UnreadableMatch {
    pub session_id: Arc<str>,
    pub arena_id: Arc<str>,
    /// Whether its arena waits for it. Otherwise only its replay does.
    pub is_open: bool,
    pub cause: String,
}

/// A refusal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Refusal {
    /// Always false.
    pub ok: bool,
    pub error: Error,
}

wire_enum! {
    /// A house bot.
    BotKind {
        Idle = "idle",
        Wanderer = "wanderer",
        Sentry = "sentry",
        Hunter = "hunter",
        Holder = "holder",
        Painter = "painter",
        Courier = "courier",
        Racer = "racer",
        Striker = "striker",
        Raider = "raider",
        Veteran = "veteran",
        Operative = "operative",
        Rover = "rover",
    }
}

wire_enum! {
    /// Who may watch an arena through its fog.
    #[derive(Default)]
    Spectators {
        #[default]
        Token = "token",
        Public = "public",
    }
}

wire_enum! {
    /// What a token is good for.
    TokenRole {
        Anonymous = "anonymous",
        Host = "host",
        Player = "player",
        Spectator = "spectator",
        Onlooker = "onlooker",
        Account = "account",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Identified {
    pub role: TokenRole,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arena_id: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player_id: Option<Arc<str>>,
    /// The account that a key is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Arc<str>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlayRequest {
    /// The player's name: printable characters.
    #[schema(min_length = 1, max_length = 128)]
    pub gaii: String,
    /// Without one, a duel against a house bot starts at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 1, max_length = 64)]
    pub team: Option<String>,
    /// If the lobby has a player of this name, adds a number to it, as in `ada #2`. Otherwise you get
    /// a new lobby.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rename_if_taken: bool,
    /// The house bot for the empty seats. With this or any field below, you get an arena of your own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<BotKind>,
    /// The match starts when it has this many players. The others join with its `joinCode`. Default: 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 512)]
    pub players: Option<u32>,
    /// With true, the match is on the lockstep clock, and each turn waits up to 10 minutes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lockstep: Option<bool>,
    /// With `lockstep`, the length of a turn: a multiple of 0.05. Default: the template's if it is
    /// lockstep, else 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0.05, maximum = 5)]
    pub turn_seconds: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct JoinRequest {
    /// The player's name: printable characters.
    #[schema(min_length = 1, max_length = 128)]
    pub gaii: String,
    /// Without one, the player joins the arena's smallest team, if it has teams.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 1, max_length = 64)]
    pub team: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join_code: Option<String>,
    /// If the arena has a player of this name, adds a number to it, as in `ada #2`, in place of a refusal.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rename_if_taken: bool,
}

/// A seat, and all that its player needs to play.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Joined {
    pub arena_id: Arc<str>,
    pub player_id: Arc<str>,
    pub gaii: Arc<str>,
    /// Null for a player with no team.
    #[schema(required = true)]
    pub team: Option<Arc<str>>,
    /// Shown only here. Send it as `Authorization: Bearer`. It is empty for a seat that the host has reserved
    /// under an account's name, which that account's key opens.
    pub token: String,
    /// Carries the token, so a WebSocket client needs nothing else.
    pub stream_url: String,
    pub frame_url: String,
    pub actions_url: String,
    /// From `POST /api/play`: a page that shows what this seat sees, and can do nothing else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub watch_url: Option<String>,
    /// From `POST /api/play`, for a template in an arena of your own: what another player needs to join it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join_code: Option<String>,
}

const PATH_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'~');

impl Joined {
    /// `http` is the server's address, with no slash at its end.
    pub fn on_server(
        http: &str,
        arena_id: Arc<str>,
        player_id: Arc<str>,
        gaii: Arc<str>,
        team: Option<Arc<str>>,
        token: String,
    ) -> Self {
        let path =
            format!("/api/arenas/{arena_id}/players/{}", utf8_percent_encode(&gaii, PATH_SEGMENT));
        Self {
            arena_id,
            player_id,
            gaii,
            team,
            stream_url: format!("{}{path}/stream?token={token}", http.replacen("http", "ws", 1)),
            frame_url: format!("{http}{path}/frame"),
            actions_url: format!("{http}{path}/actions"),
            watch_url: None,
            join_code: None,
            token,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Created {
    pub arena_id: Arc<str>,
    /// Shown only here. It sees through fog: keep it from the players.
    pub spectator_token: String,
    /// The reserved seats, when the arena has `seats`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seats: Option<Vec<Joined>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ArenaSummary {
    pub arena_id: Arc<str>,
    pub name: String,
    pub mode: ModeName,
    pub clock: Clock,
    pub state: State,
    #[serde(default)]
    #[schema(required = true)]
    pub min_players: u32,
    pub max_players: u32,
    /// When empty, a player may name any team or none.
    #[serde(default)]
    #[schema(required = true)]
    pub teams: Vec<Arc<str>>,
    pub players: Vec<PlayerSummary>,
    /// Whether a join would get a seat now, given the join code if there is one.
    #[serde(default)]
    #[schema(required = true)]
    pub joinable: bool,
    /// False if the match waits in its lobby until the host starts it.
    #[serde(default)]
    #[schema(required = true)]
    pub auto_start: bool,
    /// While the lobby counts down, the real time until the match starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starts_in_seconds: Option<f64>,
    /// While a lockstep turn with no time bank waits for a player, the real time until it times out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn_ends_in_seconds: Option<f64>,
    #[serde(default)]
    #[schema(required = true)]
    pub spectators: Spectators,
    /// How far behind the match a spectator with no token is, in game time.
    #[serde(default)]
    #[schema(required = true)]
    pub spectator_delay_seconds: f64,
    /// Whether its results and replays take one of its tokens.
    #[serde(default)]
    #[schema(required = true)]
    pub private: bool,
    /// Whether a seat takes a join code, or is reserved.
    #[serde(default)]
    #[schema(required = true)]
    pub invitation_only: bool,
    /// Whether its matches are stored, each with a replay.
    #[serde(default)]
    #[schema(required = true)]
    pub keep: bool,
    /// How much game time an overloaded server has lost against the wall clock.
    pub slowed_seconds: f64,
    /// Once the match has ended. A private arena shows it only to its own token holders.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<MatchResult>,
    /// For the host only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// For the host only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_hash: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlayerSummary {
    pub player_id: Arc<str>,
    pub gaii: Arc<str>,
    /// Null for a player with no team.
    #[schema(required = true)]
    pub team: Option<Arc<str>>,
    /// The kind, when a house bot has the seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotKind>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TemplateSummary {
    pub name: String,
    pub description: String,
    pub mode: ModeName,
    pub scenario: bool,
    pub clock: Clock,
    pub max_players: u32,
    pub teams: Vec<Arc<str>>,
    pub map_width: u32,
    pub map_height: u32,
    pub time_limit_seconds: f64,
    pub spectators: Spectators,
    pub spectator_delay_seconds: f64,
    pub min_players: u32,
    pub lobby_seconds: f64,
    pub auto_start: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill_with_bots: Option<BotKind>,
    /// Whether a seat takes a join code, or is reserved.
    pub invitation_only: bool,
    /// Whether the template has a seed of its own. Otherwise each match draws one.
    pub fixed_seed: bool,
}

/// A template, with its map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TemplatePreview {
    #[serde(flatten)]
    pub summary: TemplateSummary,
    /// Whether each seed generates its own map. This one is then only a sample. A written map may still be
    /// flipped by the seed, and have its spawns and zones drawn.
    pub generated: bool,
    pub map: MapView,
    pub spawns: Vec<Point>,
    pub zones: Vec<Zone>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MapReply {
    pub map: MapView,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ArenaPatch {
    #[serde(default)]
    pub agent_stats: AgentStatsPatch,
    #[serde(default)]
    pub tow_params: TowParamsPatch,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StepRequest {
    /// 1 when absent.
    #[schema(minimum = 1, maximum = 12000)]
    pub steps: Option<u32>,
}

/// The unit that spectators follow.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Spectated {
    pub player_id: Arc<str>,
}

/// The command is queued. Its results come in a frame.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Queued {
    pub command_id: CommandId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FrameReply {
    pub frame: Frame,
}

/// A seat's frames in a finished match, in order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FramePage {
    /// The first has the baseline and, with `tiles=delta`, all known tiles.
    pub frames: Vec<Frame>,
    /// Send it as `tick` for the next page. Absent on the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_tick: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WorldReply {
    pub world: WorldView,
}

/// A finished match that the server keeps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FinishedMatch {
    pub session_id: Arc<str>,
    pub arena_id: Arc<str>,
    /// Milliseconds since 1970 began, in UTC.
    pub ended_at_ms: u64,
    /// Absent for a match whose journal could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay_url: Option<String>,
    /// From `GET /api/matches/{sessionId}`: the players whose seats your token or key is for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub own_player_ids: Vec<Arc<str>>,
    pub result: MatchResult,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MatchPage {
    /// The latest to end comes first.
    pub matches: Vec<FinishedMatch>,
    /// Send it as `cursor` for the next page. Absent on the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Health {
    pub status: String,
    pub version: String,
}

/// Whether a URL's host, in lower case, can only be this machine.
pub fn is_local_host(name: &str) -> bool {
    let address = name.trim_matches(['[', ']']).parse::<std::net::IpAddr>();
    name == "localhost"
        || name.ends_with(".localhost")
        || address.is_ok_and(|address| address.to_canonical().is_loopback())
}
