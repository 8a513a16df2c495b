//! The things that a unit can see.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Point, Position, wire_enum};

/// Another unit in sight, and where it is from the observer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct VisiblePlayer {
    /// The distance between the two centres, ignoring height.
    pub distance_meters: f64,
    /// The direction from the observer to it. It is absolute, like every heading.
    pub bearing_degrees: f64,
    /// The unit.
    pub player: Player,
}

/// Another unit, as it looks from outside.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Player {
    /// The player id, such as `player-2`.
    pub id: Arc<str>,
    /// The name that its player chose.
    pub gaii: Arc<str>,
    /// Its team. Absent for a player with no team.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Arc<str>>,
    /// Its class, if it has one: a key of `arenaBaseline.classes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Arc<str>>,
    /// Where its centre is.
    pub position: Position,
    /// Its velocity, in metres per second.
    pub velocity: Point,
    /// The heading of its legs: 0 is +x and 90 is +y.
    pub movement_facing_degrees: f64,
    /// The heading of its torso, along which it looks and shoots.
    pub torso_facing_degrees: f64,
    /// The radius of its body.
    pub body_radius_meters: f64,
    /// Whether its shield is up.
    pub shielded: bool,
    /// The body that it is towing. Present only when that is in sight too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub towing_id: Option<Arc<str>>,
}

/// A living unit of the observer's team.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Teammate {
    /// The player id, such as `player-2`.
    pub id: Arc<str>,
    /// The name that its player chose.
    pub gaii: Arc<str>,
    /// Its class, if it has one: a key of `arenaBaseline.classes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Arc<str>>,
    /// Where its centre is.
    pub position: Position,
    /// The heading of its torso, along which it looks and shoots.
    pub torso_facing_degrees: f64,
    /// The energy that it has left.
    pub energy_reserve: f64,
}

/// What is left of a unit that is down.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Corpse {
    /// The id of the player whose unit it was.
    pub id: Arc<str>,
    /// The team that it belonged to, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Arc<str>>,
    /// Where its centre is.
    pub position: Position,
    /// The radius of its body.
    pub body_radius_meters: f64,
    /// The player that is towing it. Present only when the observer knows of that unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub towed_by_id: Option<Arc<str>>,
}

/// A shot in flight.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Projectile {
    /// Numbered in the order that this observer first saw them.
    pub id: Arc<str>,
    /// Where its centre is.
    pub position: Position,
    /// Its velocity, in metres per second.
    pub velocity: Point,
    /// Whether the observer fired it.
    pub own: bool,
}

/// A drone in flight.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Drone {
    /// Numbered in the order that this observer first saw them.
    pub id: Arc<str>,
    /// The player that launched it.
    pub owner_id: Arc<str>,
    /// Where its centre is.
    pub position: Position,
    /// Its velocity, in metres per second.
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
        Flag = "flag",
    }
}

/// A loose body that is neither a unit nor a corpse.
// Not named `Object`: utoipa takes a type of that name for any JSON object.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ArenaObject {
    /// The id to give as an action's `targetId`.
    pub id: Arc<str>,
    /// What it is.
    pub kind: ObjectKind,
    /// The team that defends a flag.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Arc<str>>,
    /// Where its centre is.
    pub position: Position,
    /// Its velocity, in metres per second.
    pub velocity: Point,
    /// The radius of its body.
    pub radius_meters: f64,
    /// Its mass.
    pub mass_kg: f64,
    /// Whether a unit can tow it.
    pub towable: bool,
    /// The player that is towing it. Present only when the observer knows of that unit.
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
        /// Where a team brings the others' flags.
        Base = "base",
        /// A place where a team's flag may be.
        Stand = "stand",
    }
}

/// A circle on the map that a mode or a scenario gives a meaning to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Zone {
    /// Its name in this arena.
    pub id: Arc<str>,
    /// What it is for.
    pub kind: ZoneKind,
    /// Where its centre is.
    pub position: Position,
    /// A body is in the zone when its centre is within this distance.
    pub radius_meters: f64,
    /// The team that owns a depot, a base or a stand, or defends a goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Arc<str>>,
    /// A checkpoint's place in the course. Lower comes first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<u32>,
    /// Who holds the zone, in a mode where zones are held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holder: Option<Arc<str>>,
    /// In a mode where zones are held, whether more than one side is in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contested: Option<bool>,
}
