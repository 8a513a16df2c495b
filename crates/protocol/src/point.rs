//! Points as frames carry them, rounded to three decimals.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, round3};
use utoipa::ToSchema;

/// A point on the map, or a velocity. `x` grows to the right and `y` downward.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Point {
    /// Grows to the right.
    pub x: f64,
    /// Grows downward.
    pub y: f64,
}

/// A point on the map with its height, in metres.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Position {
    /// Grows to the right. A tile's centre is at a whole number.
    pub x: f64,
    /// Grows downward. A tile's centre is at a whole number.
    pub y: f64,
    /// The height.
    pub z: f64,
}

impl Point {
    #[inline]
    pub fn rounded(at: DVec2) -> Self {
        Self { x: round3(at.x), y: round3(at.y) }
    }

    pub fn xy(self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}

impl Position {
    #[inline]
    pub fn rounded(at: DVec2, z: f64) -> Self {
        Self { x: round3(at.x), y: round3(at.y), z: round3(z) }
    }

    pub fn xy(self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}
