//! What the scoreboard says of the rules that an arena can turn on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickpit_geometry::DVec2;
use utoipa::ToSchema;

use crate::{Point, wire_enum};

/// A circle that closes at a steady rate. A unit outside it loses energy, and gains none from wells or
/// `recover`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ring {
    /// Where its centre is. That never moves.
    pub position: Point,
    /// Its radius now.
    pub radius_meters: f64,
    /// Its radius once it has closed.
    pub end_radius_meters: f64,
    /// How long until it starts to close, or 0.
    pub starts_in_seconds: f64,
    /// How long until it has closed, or 0.
    pub ends_in_seconds: f64,
    /// The energy that a unit outside it loses each second.
    pub drain_per_second: f64,
}

impl Ring {
    /// Its radius after this much more time.
    pub fn radius_after(&self, seconds: f64) -> f64 {
        if seconds >= self.ends_in_seconds {
            return self.end_radius_meters;
        }
        let closing = (seconds - self.starts_in_seconds).max(0.0);
        let share = closing / (self.ends_in_seconds - self.starts_in_seconds).max(1e-9);
        self.radius_meters + share * (self.end_radius_meters - self.radius_meters)
    }

    /// How far inside it a point is after this much more time. It is negative outside.
    pub fn depth_after(&self, seconds: f64, at: DVec2) -> f64 {
        self.radius_after(seconds) - at.distance(self.position.xy())
    }
}

wire_enum! {
    /// Whether a flag is in its place.
    FlagState {
        /// It is on its stand.
        Home = "home",
        /// An enemy is towing it.
        Taken = "taken",
        /// It lies away from its stand, and nobody is towing it.
        Dropped = "dropped",
    }
}

/// What everyone knows of a flag. Where it is stays under the fog.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FlagStatus {
    /// Its id in `visibleObjects`, and the `fromId` of its beacon.
    pub id: Arc<str>,
    /// The team that defends it.
    pub team: Arc<str>,
    /// Whether it is in its place.
    pub state: FlagState,
    /// While it is `dropped`, how long until it goes back by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub returns_in_seconds: Option<f64>,
}
