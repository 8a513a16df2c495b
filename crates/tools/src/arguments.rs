//! The arguments of the tools that play. These names are a contract.

use serde::Deserialize;
use tickpit_protocol::Action;
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
pub struct Nothing {}

#[derive(Deserialize, ToSchema)]
pub(crate) struct Rules {
    /// One heading of the manual, such as `Actions` or `Scenarios`. Default: all of the rules.
    pub section: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Act {
    /// In order, at most one of each type. `[{"type": "wait"}]` passes the turn.
    #[schema(min_items = 1, max_items = 8)]
    pub actions: Vec<Action>,
    /// After this command, waits for up to this many turns in all. It stops early when something
    /// happens, or when a `move` of this command is over. Default: 1.
    #[schema(minimum = 1, maximum = 100)]
    pub max_turns: Option<u32>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Travel {
    /// The tile's column.
    pub x: f64,
    /// The tile's row.
    pub y: f64,
    /// Default: top speed.
    #[schema(minimum = 0)]
    pub speed_meters_per_second: Option<f64>,
    /// Where to turn the torso, which is where you look. Default: toward the destination, or into
    /// what is unexplored.
    pub aim_degrees: Option<f64>,
    /// Goes on for up to this many turns, and plans again in each. It stops early when you arrive,
    /// are hit, get a signal, see something new or get no further. Default: 1.
    #[schema(minimum = 1, maximum = 100)]
    pub max_turns: Option<u32>,
}
