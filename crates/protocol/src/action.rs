//! Commands: what a player sends.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, RefOr, Schema, Type},
};

use crate::{
    DebugDrawing,
    input::{Key, Mistake},
    wire_enum,
};
use tickpit_geometry::{DVec2, round3};

/// In one command.
pub const MAX_ACTIONS: usize = 8;

/// One thing that a unit does. A number above its limit is clamped, and the result says so.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Action {
    /// Drives along a heading or through waypoints: give one of the two.
    #[serde(rename_all = "camelCase")]
    Move {
        #[serde(skip_serializing_if = "Option::is_none")]
        heading_degrees: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(min_items = 1, max_items = 32)]
        waypoints: Option<Vec<Place>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(minimum = 0)]
        speed_meters_per_second: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(minimum = 0)]
        duration_seconds: Option<f64>,
    },
    /// Turns the torso the short way, and cancels a scan.
    #[serde(rename_all = "camelCase")]
    Aim { heading_degrees: f64 },
    /// Replaces the passive arc of vision for a while.
    #[serde(rename_all = "camelCase")]
    Scan {
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(minimum = 0)]
        arc_degrees: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(minimum = 0)]
        range_meters: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(minimum = 0)]
        duration_seconds: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        heading_degrees: Option<f64>,
    },
    /// Fires along the torso.
    #[serde(rename_all = "camelCase")]
    Project {
        #[schema(minimum = 2)]
        energy_amount: f64,
    },
    /// Raises a shield.
    #[serde(rename_all = "camelCase")]
    Defend {
        #[schema(minimum = 0)]
        energy_amount: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(minimum = 0)]
        duration_seconds: Option<f64>,
    },
    /// Draws energy from a unit or an energy cell nearby.
    #[serde(rename_all = "camelCase")]
    Siphon {
        #[schema(max_length = 128)]
        target_id: Arc<str>,
        #[schema(minimum = 0)]
        energy_amount: f64,
    },
    /// Stops, and regains energy.
    Recover,
    /// Ropes a corpse or an object.
    #[serde(rename_all = "camelCase")]
    Tow {
        #[schema(max_length = 128)]
        target_id: Arc<str>,
    },
    /// Taps a corpse for its team's signals.
    #[serde(rename_all = "camelCase")]
    Hack {
        #[schema(max_length = 128)]
        target_id: Arc<str>,
    },
    /// Ends a tow, a hack, or both.
    Release {
        #[serde(skip_serializing_if = "Option::is_none")]
        what: Option<Tether>,
    },
    /// Sends a message to each living teammate.
    Signal {
        #[schema(max_length = 256)]
        message: Arc<str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        position: Option<Place>,
    },
    /// Launches a drone, or redirects the one named.
    #[serde(rename_all = "camelCase")]
    Drone {
        target: Place,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(max_length = 128)]
        drone_id: Option<Arc<str>>,
    },
    /// Kicks a ball, in a mode that allows it.
    #[serde(rename_all = "camelCase")]
    Kick {
        heading_degrees: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(minimum = 0)]
        power: Option<f64>,
    },
    /// Does nothing, but counts as an execute.
    Wait,
    /// Leaves the match for good.
    Withdraw,
}

/// A point on the map. It may have a `z`, which is ignored, so that a frame's `position` will do.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Place {
    pub x: f64,
    pub y: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub z: Option<f64>,
}

impl Place {
    pub fn rounded(at: DVec2) -> Self {
        Self { x: round3(at.x), y: round3(at.y), z: None }
    }

    pub fn xy(self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}

wire_enum! {
    ActionType {
        Move = "move",
        Aim = "aim",
        Scan = "scan",
        Project = "project",
        Defend = "defend",
        Siphon = "siphon",
        Recover = "recover",
        Tow = "tow",
        Hack = "hack",
        Release = "release",
        Signal = "signal",
        Drone = "drone",
        Kick = "kick",
        Wait = "wait",
        Withdraw = "withdraw",
    }
}

wire_enum! {
    /// What ties a unit to another body.
    Tether {
        Tow = "tow",
        Hack = "hack",
    }
}

impl Action {
    pub fn action_type(&self) -> ActionType {
        match self {
            Self::Move { .. } => ActionType::Move,
            Self::Aim { .. } => ActionType::Aim,
            Self::Scan { .. } => ActionType::Scan,
            Self::Project { .. } => ActionType::Project,
            Self::Defend { .. } => ActionType::Defend,
            Self::Siphon { .. } => ActionType::Siphon,
            Self::Recover => ActionType::Recover,
            Self::Tow { .. } => ActionType::Tow,
            Self::Hack { .. } => ActionType::Hack,
            Self::Release { .. } => ActionType::Release,
            Self::Signal { .. } => ActionType::Signal,
            Self::Drone { .. } => ActionType::Drone,
            Self::Kick { .. } => ActionType::Kick,
            Self::Wait => ActionType::Wait,
            Self::Withdraw => ActionType::Withdraw,
        }
    }
}

/// What one execute runs: up to eight actions, at most one of each type, in written order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    #[schema(min_items = 1, max_items = 8)]
    pub actions: Vec<Action>,
    /// Makes resending safe: a repeated id gets the same `commandId` and runs once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_id: Option<RequestId>,
    /// On the lockstep clock, the turn that this command answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u64>,
    /// For the viewer to draw. It is recorded, and has no effect on the match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub debug: Option<Box<DebugDrawing>>,
}

impl Command {
    pub fn new(actions: Vec<Action>) -> Self {
        Self { actions, request_id: None, turn: None, debug: None }
    }

    /// Checks what the schema cannot say.
    pub fn check(&self) -> Result<(), Mistake> {
        if matches!(&self.request_id, Some(RequestId::Text(id)) if id.chars().count() > 128) {
            return Err(Mistake::at(
                ["requestId".into()],
                "is too long; use at most 128 characters",
            ));
        }
        for (index, action) in self.actions.iter().enumerate() {
            let at = |field: &str| [Key::from("actions"), index.into(), field.into()];
            let kind = action.action_type();
            if self.actions[..index].iter().any(|earlier| earlier.action_type() == kind) {
                let message = format!(
                    "a command holds at most one `{kind}`; send this one in another command"
                );
                return Err(Mistake::at(at("type"), message));
            }
            if let Action::Move { heading_degrees, waypoints, speed_meters_per_second, .. } = action
            {
                let stops = *speed_meters_per_second == Some(0.0);
                match (heading_degrees, waypoints) {
                    (Some(_), Some(_)) => {
                        let message = "a move takes `headingDegrees` or `waypoints`; remove one";
                        return Err(Mistake::at(at("waypoints"), message));
                    }
                    (None, None) if !stops => {
                        let message = "is missing; give a move `headingDegrees` or `waypoints`";
                        return Err(Mistake::at(at("headingDegrees"), message));
                    }
                    _ => {}
                }
            }
        }
        self.debug.as_deref().map_or(Ok(()), DebugDrawing::check)
    }
}

/// The client's own name for a command: text of up to 128 characters, or a whole number.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum RequestId {
    Text(String),
    Number(u64),
}

/// The server's name for a command: eight hex digits on the wire.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CommandId(pub u32);

impl CommandId {
    pub(crate) fn digits(self) -> [u8; 8] {
        std::array::from_fn(|place| b"0123456789abcdef"[(self.0 >> (28 - 4 * place)) as usize % 16])
    }
}

impl fmt::Display for CommandId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(str::from_utf8(&self.digits()).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for CommandId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for CommandId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let digits = String::deserialize(deserializer)?;
        u32::from_str_radix(&digits, 16).map(Self).map_err(serde::de::Error::custom)
    }
}

impl PartialSchema for CommandId {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new().schema_type(Type::String).pattern(Some("^[0-9a-f]{8}$")).into()
    }
}

impl ToSchema for CommandId {}
