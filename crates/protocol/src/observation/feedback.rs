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

/// How one action of a command went.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ActionResult {
    /// The command that it was part of.
    pub command_id: CommandId,
    /// The action's type.
    #[serde(rename = "type")]
    pub action_type: ActionType,
    /// Whether `outcome` is `ok`.
    pub success: bool,
    /// `ok`, or what went wrong.
    pub outcome: Outcome,
    /// The energy that it cost at once. Running costs are not included.
    pub energy_cost: f64,
    /// Why it was refused, or what was clamped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// On a move, how the motor carried it out.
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
    /// What the actuator is doing.
    pub status: ActuatorStatus,
    /// The value that was asked for. Its unit depends on the actuator.
    pub requested: f64,
    /// The value that was reached, in the same unit.
    pub achieved: f64,
    /// Whether an obstacle is stopping the move.
    pub blocked: bool,
    /// The kind of that obstacle, whether or not it is in sight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<Obstacle>,
}

/// The state of each of a unit's actuators.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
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

/// What a unit is touching.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Contacts {
    /// Whether `points` has any item.
    pub touching: bool,
    /// False while the unit is falling.
    pub grounded: bool,
    /// One for each obstacle that it touches.
    pub points: Vec<ContactPoint>,
}

/// One obstacle that a unit touches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContactPoint {
    /// What the obstacle is.
    pub kind: Obstacle,
    /// Points from the obstacle to the unit.
    pub normal_degrees: f64,
    /// The other body's id. Present only when that body is in sight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Arc<str>>,
}

/// The unit's latest collision.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContactFeedback {
    /// When it happened.
    pub tick: u64,
    /// What the unit ran into.
    pub kind: Obstacle,
    /// Points from the obstacle to the unit.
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
    /// The command.
    pub command_id: CommandId,
    /// The sum of its actions' costs.
    pub total_cost: f64,
    /// The unit's energy after it paid.
    pub reserve_after: f64,
    /// What each action cost.
    pub actions: Vec<ActionCost>,
}

/// What one action cost.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ActionCost {
    /// The action's type.
    #[serde(rename = "type")]
    pub action_type: ActionType,
    /// The energy paid for it.
    pub cost: f64,
}

/// A projectile that struck the unit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct IncomingHit {
    /// When it struck.
    pub tick: u64,
    /// What the shot carried, before the shield.
    pub damage: f64,
    /// The part of `damage` that the shield took.
    pub absorbed: f64,
    /// The direction that it came from.
    pub from_bearing_degrees: f64,
    /// The player that fired it. Present only when that unit is in sight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attacker_id: Option<Arc<str>>,
}

/// A message to a team.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Signal {
    /// The player that sent it, or `scenario`.
    pub from_id: Arc<str>,
    /// When it was sent.
    pub tick: u64,
    /// The sender's text.
    pub message: Arc<str>,
    /// The point that the sender attached, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Point>,
}
