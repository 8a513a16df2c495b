//! The schema of the rules that an arena can turn on in any mode.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Site;

/// A unit that goes down lies as a corpse for a while, and then restarts at its spawn.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Respawn {
    #[schema(minimum = 0, maximum = 86400)]
    pub delay_seconds: f64,
    /// How many times each unit can come back. Default: any number.
    #[schema(maximum = 100000)]
    pub limit: Option<u32>,
}

/// A circle that closes on a point, by default the map's centre. Outside it a unit loses energy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RingEntry {
    #[serde(flatten)]
    pub site: Site,
    /// When it starts to close.
    #[schema(minimum = 0, maximum = 86400)]
    pub start_seconds: f64,
    /// When it has closed.
    #[schema(minimum = 0, maximum = 86400)]
    pub end_seconds: f64,
    /// Default: as far as the furthest corner of the map.
    #[schema(minimum = 0, maximum = 1000)]
    pub start_radius_meters: Option<f64>,
    #[schema(minimum = 0, maximum = 1000)]
    pub end_radius_meters: f64,
    /// The energy that a unit outside it loses each second.
    #[schema(minimum = 0, maximum = 1000000)]
    pub drain_per_second: f64,
}
