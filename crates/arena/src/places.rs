//! The schema of where things go: a fixed point, or a place that the seed draws.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickpit_geometry::DVec2;
use tickpit_protocol::Terrain;
use utoipa::ToSchema;

/// In `from`, the centre of the map.
pub(crate) const CENTER: &str = "center";

/// In `from`, the nearest of the spawns that have been placed.
pub(crate) const SPAWNS: &str = "spawns";

/// Where something is: `x` and `y`, or a `place`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Site {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 511)]
    pub x: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 511)]
    pub y: Option<f64>,
    /// In place of `x` and `y`: a name from `places`, or a place written out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<PlaceChoice>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum PlaceChoice {
    Named(Arc<str>),
    Written(Box<DrawnPlace>),
}

/// A point that the seed draws, from all that meet every key. If none does, it is the nearest miss.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DrawnPlace {
    /// Default: any tile of `terrain`.
    #[schema(min_items = 1, max_items = 256)]
    pub one_of: Option<Vec<Spot>>,
    pub region: Option<Region>,
    /// The places that distances are measured from: names from `places`, `spawns` or `center`.
    pub from: Option<PlaceNames>,
    /// The shortest way from each of `from` is at least this long, counted from tile to tile by their sides.
    #[schema(minimum = 0, maximum = 100000)]
    pub min_meters: Option<f64>,
    #[schema(minimum = 0, maximum = 100000)]
    pub max_meters: Option<f64>,
    /// Whether a wall must hide it from each of `from`. Default: false.
    pub out_of_sight: Option<bool>,
    /// Default: `floor`.
    pub terrain: Option<Terrain>,
    /// This many tiles on every side are like its own. Default: 0.
    #[schema(maximum = 8)]
    pub margin_tiles: Option<u32>,
    /// The image of another place under the map's `symmetry`. It takes no other key.
    pub twin_of: Option<Arc<str>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Spot {
    #[schema(minimum = 0, maximum = 511)]
    pub x: f64,
    #[schema(minimum = 0, maximum = 511)]
    pub y: f64,
}

/// A rectangle, with its edges. An edge that is left out is the map's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Region {
    #[schema(maximum = 511)]
    pub min_x: Option<u32>,
    #[schema(maximum = 511)]
    pub max_x: Option<u32>,
    #[schema(maximum = 511)]
    pub min_y: Option<u32>,
    #[schema(maximum = 511)]
    pub max_y: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum PlaceNames {
    One(Arc<str>),
    Several(Vec<Arc<str>>),
}

impl Site {
    pub fn at(point: DVec2) -> Self {
        Self { x: Some(point.x), y: Some(point.y), place: None }
    }

    /// The point, unless it has yet to be drawn or was left out.
    pub fn point(&self) -> Option<DVec2> {
        Some(DVec2::new(self.x?, self.y?))
    }

    pub(crate) fn is_given(&self) -> bool {
        *self != Self::default()
    }
}

impl Spot {
    pub(crate) fn point(self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}

impl Region {
    /// The first and the last corner.
    pub(crate) fn corners(self) -> (DVec2, DVec2) {
        let corner = |x: Option<u32>, y: Option<u32>, or: u32| {
            DVec2::new(x.unwrap_or(or).into(), y.unwrap_or(or).into())
        };
        (corner(self.min_x, self.min_y, 0), corner(self.max_x, self.max_y, u32::MAX))
    }
}

impl DrawnPlace {
    pub(crate) fn anchors(&self) -> &[Arc<str>] {
        match &self.from {
            None => &[],
            Some(PlaceNames::One(name)) => std::slice::from_ref(name),
            Some(PlaceNames::Several(names)) => names,
        }
    }

    pub(crate) fn spots(&self) -> impl Iterator<Item = DVec2> + '_ {
        self.one_of.iter().flatten().map(|spot| spot.point())
    }
}
