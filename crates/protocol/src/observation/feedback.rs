//! What a unit learns of its own commands, its body, and what is sent or done to it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ActionType, CommandId, Point, wire_enum};

wire_enum! {
    Outcome {
        Ok = "ok",
        Blocked = "blocked",
        FullStunned = "full-stunned",
        NotAllowed = "not-allowed",
        InsufficientEnergy = "insufficient-energy",
        Overheated = "overheated",
        CoolingDown = "cooling-down",
        NoTarget = "no-target",
        OutOfRange = "out-of-range",
        TargetBusy = "target-busy",
        LimitReached = "limit-reached",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ActionResult {
    pub command_id: CommandId,
    #[serde(rename = "type")]
    pub action_type: ActionType,
    /// Whether `outcome` is `ok`.
    pub success: bool,
    pub outcome: Outcome,
    pub energy_cost: f64,
    /// Why it was refused, or what was clamped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// On a move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actuator_feedback: Option<ActuatorFeedback>,
}

wire_enum! {
    #[derive(Default)]
    ActuatorStatus {
        #[default]
        Idle = "idle",
        Active = "active",
        Saturated = "saturated",
        Blocked = "blocked",
        Disabled = "disabled",
    }
}

wire_enum! {
    /// What a unit can touch.
    Obstacle {
        Wall = "wall",
        RiftWall = "rift-wall",
        Ledge = "ledge",
        Player = "player",
        Corpse = "corpse",
        Object = "object",
    }
}

/// How the engine carried out an intent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ActuatorFeedback {
    pub status: ActuatorStatus,
    pub requested: f64,
    pub achieved: f64,
    pub blocked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<Obstacle>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Capabilities {
    /// Speeds, in metres a second.
    pub movement: ActuatorFeedback,
    /// Torso headings, in degrees.
    pub aim: ActuatorFeedback,
    /// Effectiveness of the next command: 1, 0.5 when partly stunned, 0 when fully stunned.
    pub body: ActuatorFeedback,
    /// The `energyAmount` of the last project, defend or siphon.
    pub combat: ActuatorFeedback,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Contacts {
    pub touching: bool,
    pub grounded: bool,
    pub points: Vec<ContactPoint>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContactPoint {
    pub kind: Obstacle,
    /// Points from the obstacle to the unit.
    pub normal_degrees: f64,
    /// Only when the other body is in sight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Arc<str>>,
}

/// The unit's latest collision.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContactFeedback {
    pub tick: u64,
    pub kind: Obstacle,
    pub normal_degrees: f64,
    /// The unit's own speed into the obstacle, along the normal.
    pub impact_speed_meters_per_second: f64,
    /// The partial stun that it gave.
    pub stun_executes: u32,
}

/// What the latest command cost.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ActionDebug {
    pub command_id: CommandId,
    pub total_cost: f64,
    pub reserve_after: f64,
    pub actions: Vec<ActionCost>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ActionCost {
    #[serde(rename = "type")]
    pub action_type: ActionType,
    pub cost: f64,
}

/// A projectile that struck the unit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct IncomingHit {
    pub tick: u64,
    /// What the shot carried, before the shield.
    pub damage: f64,
    /// The part of `damage` that the shield took.
    pub absorbed: f64,
    pub from_bearing_degrees: f64,
    /// Only when the attacker is in sight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attacker_id: Option<Arc<str>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Signal {
    pub from_id: Arc<str>,
    pub tick: u64,
    pub message: Arc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Point>,
}
