//! The messages on a WebSocket: JSON text, each with a `type`.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::{
    Action, Command, CommandId, DebugDrawing, Error, Frame, MatchResult, RanCommand, RequestId,
    WorldView,
    input::{self, Input},
};

/// What a stream may ask for as `framesPerSecond`: from one in the longest lockstep turn, to one in each step.
pub const FRAMES_PER_SECOND: std::ops::RangeInclusive<f64> = 0.2..=20.0;

/// The close code that a socket gets when a newer one takes over its seat.
pub const CLOSE_TAKEN_OVER: u16 = 4001;

/// The close code that a socket gets when its arena or its seat is gone.
pub const CLOSE_GONE: u16 = 4004;

/// The close code that a socket gets when its server stops. The seat is kept: connect again.
pub const CLOSE_RESTARTING: u16 = 1012;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum ServerMessage {
    PlayerFrame {
        frame: Box<Frame>,
    },
    /// The command is queued. Its results come in a frame.
    #[serde(rename_all = "camelCase")]
    Ack {
        command_id: CommandId,
        #[serde(skip_serializing_if = "Option::is_none")]
        request_id: Option<RequestId>,
    },
    /// A message was refused. The socket stays open.
    #[serde(rename_all = "camelCase")]
    Error {
        error: Error,
        #[serde(skip_serializing_if = "Option::is_none")]
        request_id: Option<RequestId>,
    },
    /// Follows the match's last frame. The socket stays open for a rematch.
    MatchEnded {
        result: Box<MatchResult>,
    },
    /// On the spectator's stream only.
    World {
        world: Box<WorldView>,
    },
    /// On an onlooker's stream only: a seat's frame, and its commands since the last message.
    Onlook {
        frame: Box<Frame>,
        commands: Vec<RanCommand>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum ClientMessage {
    #[serde(rename_all = "camelCase")]
    Command {
        #[schema(min_items = 1, max_items = 8)]
        actions: Vec<Action>,
        #[serde(skip_serializing_if = "Option::is_none")]
        request_id: Option<RequestId>,
        #[serde(skip_serializing_if = "Option::is_none")]
        turn: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        debug: Option<Box<DebugDrawing>>,
    },
    /// Asks for a frame at once, with the baseline and all known tiles.
    Resync,
}

impl From<Command> for ClientMessage {
    fn from(Command { actions, request_id, turn, debug }: Command) -> Self {
        Self::Command { actions, request_id, turn, debug }
    }
}

impl ClientMessage {
    /// Reads one message. A refusal is the reply to send, with the `requestId` if one was legible.
    pub fn read(text: &[u8]) -> Result<Self, ServerMessage> {
        if let Some(command) = str::from_utf8(text).ok().and_then(input::usual::command) {
            return Ok(command);
        }
        let value = input::parse_json(text)
            .map_err(|error| ServerMessage::Error { error, request_id: None })?;
        let request_id =
            value.get("requestId").and_then(|id: &Value| RequestId::deserialize(id).ok());
        Self::from_json(value).map_err(|error| ServerMessage::Error { error, request_id })
    }
}
