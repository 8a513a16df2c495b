//! Leagues: their settings, the queue, standings and finals.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{BotKind, Joined, wire_enum};

/// A new league needs `name`, and `template` or `templates`. A `PATCH` changes the keys that it has.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LeagueRequest {
    /// Letters, digits, `-`, `_` and `.`. It cannot be changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 1, max_length = 64)]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    /// Each match draws one of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(min_items = 1, max_items = 32)]
    pub templates: Option<Vec<String>>,
    /// When the season's rated play begins: a date in UTC, or a time such as `2027-01-11T09:00+01:00`. Empty for none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 64)]
    pub starts_at: Option<String>,
    /// When the season closes by itself. A date includes its whole day. Empty for none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 64)]
    pub ends_at: Option<String>,
    /// When the final begins. Empty for as soon as the season has closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 64)]
    pub final_at: Option<String>,
    /// House bots that are rated like anyone else, and are always there to play.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_items = 16)]
    pub anchors: Option<Vec<BotKind>>,
    /// The accounts that may play. With none, every account may.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_items = 10000)]
    pub members: Option<Vec<String>>,
    /// For each account. 500 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 1000000)]
    pub matches_per_day: Option<u32>,
    /// For the whole league. 500 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 100000)]
    pub matches_at_once: Option<u32>,
    /// For a template with no time bank of its own. 60 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0.1, maximum = 86400)]
    pub time_bank_seconds: Option<f64>,
    /// What that bank gains in each turn. 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 3600)]
    pub time_increment_seconds: Option<f64>,
    /// How long a bot has to show up at its seat. 30 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0.1, maximum = 60)]
    pub no_show_seconds: Option<f64>,
    /// How many of the best play the final. 8 by default, and 0 for no final.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 64)]
    pub finalists: Option<u32>,
    /// The games in each of the final's series. 3 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 15)]
    pub best_of: Option<u32>,
    /// How far behind the final its spectators are. 30 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 600)]
    pub final_delay_seconds: Option<f64>,
    /// How long a series waits for each finalist's bot to come. 600 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 604800)]
    pub final_wait_seconds: Option<f64>,
}

// These names are also a stored format.
/// A league's settings. `LeagueRequest` says what each is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LeagueSettings {
    pub templates: Vec<String>,
    pub anchors: Vec<BotKind>,
    pub matches_per_day: u32,
    pub matches_at_once: u32,
    pub time_bank_seconds: f64,
    pub time_increment_seconds: f64,
    pub no_show_seconds: f64,
    pub finalists: u32,
    pub best_of: u32,
    pub final_delay_seconds: f64,
    pub final_wait_seconds: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct League {
    pub name: String,
    #[serde(flatten)]
    pub settings: LeagueSettings,
    /// Whether only its members may play.
    pub members_only: bool,
    /// For the host only, and not in a list of leagues.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub members: Option<Vec<String>>,
    /// Whether anyone may make an account on this server.
    pub open_registration: bool,
    /// The latest season.
    pub season: Season,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Season {
    /// From 1.
    pub number: u32,
    pub phase: SeasonPhase,
    /// Milliseconds since 1970 began, in UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starts_at_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends_at_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closed_at_ms: Option<u64>,
    /// When its final begins, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub final_at_ms: Option<u64>,
    /// How many rated matches it has had.
    pub matches: u64,
    /// The winner of its final.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub champion: Option<String>,
}

wire_enum! {
    SeasonPhase {
        /// Its start has not come. Challenges can be played.
        Upcoming = "upcoming",
        Open = "open",
        /// Its table is frozen, and the final is being played.
        Final = "final",
        Closed = "closed",
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SeasonRequest {
    /// As in `LeagueRequest`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 64)]
    pub starts_at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 64)]
    pub ends_at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 64)]
    pub final_at: Option<String>,
}

/// What it leaves out is as the league has it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct CloseRequest {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 64)]
    pub finalists: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 15)]
    pub best_of: Option<u32>,
    /// When the final begins: a time as in `LeagueRequest`. Empty for at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 64)]
    pub final_at: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct QueueRequest {
    /// Each version of a bot has its own rating. `default` when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 1, max_length = 64)]
    pub version: Option<String>,
    /// A random text that a program keeps while it runs. A request with another takes its place in the queue.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 64)]
    pub instance: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ChallengeRequest {
    /// A house bot, or an account whose bot is in the queue or challenges you back.
    #[schema(min_length = 1, max_length = 64)]
    pub opponent: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 1, max_length = 64)]
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 64)]
    pub instance: Option<String>,
}

wire_enum! {
    // These names are also a stored format.
    /// Why a league's match was played.
    LeagueMatchKind {
        Rated = "rated",
        Challenge = "challenge",
        Final = "final",
    }
}

/// A match to play, or why there is none yet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct QueueReply {
    /// Play all of them: a team arena has several. With none, ask again at once.
    pub seats: Vec<Joined>,
    /// With no seats: what is being waited for, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waiting: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arena_id: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<LeagueMatchKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    /// The version that the match counts for: the one that was waiting when it was paired.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Standings {
    pub league: String,
    pub season: u32,
    /// Whether the season is closed, and this table will not change.
    pub frozen: bool,
    /// How many results the table was fitted to.
    pub matches: u64,
    /// How many rows there are on all pages.
    pub total: u32,
    /// Best first. Each player has one row, for the version that it played last.
    pub standings: Vec<LeagueStanding>,
}

// These names are also a stored format.
/// One version of one player.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LeagueStanding {
    /// From 1. It is 0 for a version that a later one has replaced.
    pub rank: u32,
    pub name: String,
    pub version: String,
    /// On the Elo scale.
    pub rating: f64,
    /// The ends of the rating's 95% interval.
    pub low: f64,
    pub high: f64,
    pub played: u32,
    pub wins: u32,
    pub draws: u32,
    /// Forfeits included.
    pub losses: u32,
    pub forfeits: u32,
    /// It has met too few opponents too few times. It ranks by `low`, or at first below all others.
    pub provisional: bool,
    /// It is a house bot.
    pub anchor: bool,
}

/// One player's season.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LeaguePlayer {
    pub league: String,
    pub season: u32,
    pub name: String,
    /// The latest to have played comes first, and is the one in the standings.
    pub versions: Vec<LeagueStanding>,
    /// The latest 1,000 points, oldest first.
    pub history: Vec<RatingPoint>,
    /// Its rated record against the 100 opponents that it has met most.
    pub head_to_head: Vec<Rivalry>,
    /// Its latest 20 finished matches of any kind, the latest first.
    pub matches: Vec<LeagueMatch>,
}

/// A rating as it was fitted at one time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RatingPoint {
    pub at_ms: u64,
    pub version: String,
    pub played: u32,
    pub rating: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Rivalry {
    pub opponent: String,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

/// Its replay is at `/api/matches/{sessionId}/replay`, for as long as the server keeps it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LeagueMatch {
    pub session_id: String,
    pub arena_id: String,
    pub kind: LeagueMatchKind,
    pub template: String,
    pub started_at_ms: u64,
    /// Absent while it is in play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended_at_ms: Option<u64>,
    /// Whether it is in the ratings.
    pub rated: bool,
    /// Two, in the order of their seats.
    pub sides: Vec<LeagueSide>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LeagueSide {
    pub name: String,
    pub version: String,
    /// Absent while the match is in play, and if it was aborted through nobody's fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// Why it forfeited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
}

wire_enum! {
    // These names are also a stored format.
    /// How a match went for one of two sides.
    Verdict {
        Win = "win",
        Draw = "draw",
        Loss = "loss",
    }
}

impl Verdict {
    pub fn points(self) -> f64 {
        match self {
            Self::Win => 1.0,
            Self::Draw => 0.5,
            Self::Loss => 0.0,
        }
    }

    /// As evidence of which side is the stronger. If both have forfeited, that is a draw.
    pub fn score_against(self, other: Self) -> f64 {
        (1.0 + self.points() - other.points()) / 2.0
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LeagueMatchPage {
    /// The latest to begin comes first. Those in play are included.
    pub matches: Vec<LeagueMatch>,
    /// Send it as `cursor` for the next page. Absent on the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

/// A season's knockout.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Bracket {
    pub league: String,
    pub season: u32,
    pub best_of: u32,
    pub starts_at_ms: u64,
    /// The best seed first.
    pub finalists: Vec<String>,
    /// The rounds that have begun. Each has half as many series as the one before.
    pub rounds: Vec<Vec<BracketSeries>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub champion: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BracketSeries {
    /// The better seed first. A bye has one.
    pub players: Vec<String>,
    /// Each player's.
    pub points: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<String>,
    /// Oldest first. One with no `endedAtMs` can be watched at `/watch/{arenaId}`.
    pub games: Vec<LeagueMatch>,
}
