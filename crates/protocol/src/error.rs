//! Refusals. A message names the cause and the fix.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::wire_enum;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    /// The part of the request at fault, such as `actions[0].type`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}

wire_enum! {
    ErrorCode {
        MalformedJson = "malformed-json",
        InvalidRequest = "invalid-request",
        InvalidArena = "invalid-arena",
        Unauthorized = "unauthorized",
        Forbidden = "forbidden",
        WrongJoinCode = "wrong-join-code",
        NotFound = "not-found",
        MethodNotAllowed = "method-not-allowed",
        GaiiTaken = "gaii-taken",
        NameTaken = "name-taken",
        Replaced = "replaced",
        ArenaFull = "arena-full",
        TeamFull = "team-full",
        AlreadyStarted = "already-started",
        WrongPhase = "wrong-phase",
        MatchEnded = "match-ended",
        StaleTurn = "stale-turn",
        TooLarge = "too-large",
        QueueFull = "queue-full",
        Internal = "internal",
        ServerFull = "server-full",
        RateLimited = "rate-limited",
        StorageFull = "storage-full",
        Unavailable = "unavailable",
        TimedOut = "timed-out",
    }
}

impl ErrorCode {
    pub fn http_status(self) -> u16 {
        match self {
            Self::MalformedJson | Self::InvalidRequest | Self::InvalidArena => 400,
            Self::Unauthorized => 401,
            Self::Forbidden | Self::WrongJoinCode => 403,
            Self::NotFound => 404,
            Self::MethodNotAllowed => 405,
            Self::TimedOut => 408,
            Self::GaiiTaken
            | Self::NameTaken
            | Self::Replaced
            | Self::ArenaFull
            | Self::TeamFull
            | Self::AlreadyStarted
            | Self::WrongPhase
            | Self::MatchEnded
            | Self::StaleTurn => 409,
            Self::TooLarge => 413,
            Self::QueueFull | Self::RateLimited => 429,
            Self::Internal => 500,
            Self::ServerFull | Self::StorageFull | Self::Unavailable => 503,
        }
    }

    /// An error with this code.
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into(), field: None }
    }
}

impl Error {
    /// Refuses a request for the value of one field.
    pub fn invalid(field: &str, why: &str) -> Self {
        ErrorCode::InvalidRequest.because(format!("{field}: {why}")).in_field(field)
    }

    pub fn invalid_cursor() -> Self {
        Self::invalid("cursor", "is not one of ours; send the last page's `nextCursor`")
    }

    #[must_use]
    pub fn in_field(self, field: impl Into<String>) -> Self {
        Self { field: Some(field.into()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.message, self.code)
    }
}

impl std::error::Error for Error {}
