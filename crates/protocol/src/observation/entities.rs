//! The things that a unit can see.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Point, Position, wire_enum};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct VisiblePlayer {
    pub distance_meters: f64,
    /// Absolute, like every heading.
    pub bearing_degrees: f64,
    pub player: Player,
}

/// Another unit, as it looks from outside.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Player {
    pub id: Arc<str>,
    pub gaii: Arc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Arc<str>>,
    pub position: Position,
    pub velocity: Point,
    pub movement_facing_degrees: f64,
    pub torso_facing_degrees: f64,
    pub body_radius_meters: f64,
    pub shielded: bool,
    /// Only when the towed body is in sight too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub towing_id: Option<Arc<str>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Teammate {
    pub id: Arc<str>,
    pub gaii: Arc<str>,
    pub position: Position,
    pub torso_facing_degrees: f64,
    pub energy_reserve: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Corpse {
    /// The id of the player whose unit it was.
    pub id: Arc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Arc<str>>,
    pub position: Position,
    pub body_radius_meters: f64,
    /// Only when the towing unit is known to the observer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub towed_by_id: Option<Arc<str>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Projectile {
    /// Numbered in the order that this observer first saw them.
    pub id: Arc<str>,
    pub position: Position,
    pub velocity: Point,
    pub own: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Drone {
    /// Numbered in the order that this observer first saw them.
    pub id: Arc<str>,
    pub owner_id: Arc<str>,
    pub position: Position,
    pub velocity: Point,
}

wire_enum! {
    ObjectKind {
        Crate = "crate",
        TowTarget = "tow-target",
        EnergyCell = "energy-cell",
        Ball = "ball",
        /// In arena files only: frames list it under `visibleCorpses`.
        Corpse = "corpse",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Object {
    pub id: Arc<str>,
    pub kind: ObjectKind,
    pub position: Position,
    pub velocity: Point,
    pub radius_meters: f64,
    pub mass_kg: f64,
    pub towable: bool,
    /// Only when the towing unit is known to the observer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub towed_by_id: Option<Arc<str>>,
    /// What an energy cell still holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub energy: Option<f64>,
}

wire_enum! {
    #[derive(Default)]
    ZoneKind {
        #[default]
        Marker = "marker",
        Control = "control",
        Depot = "depot",
        Checkpoint = "checkpoint",
        Goal = "goal",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Zone {
    pub id: Arc<str>,
    pub kind: ZoneKind,
    pub position: Position,
    pub radius_meters: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<u32>,
    /// Who holds the zone, in a mode where zones are held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holder: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contested: Option<bool>,
}
