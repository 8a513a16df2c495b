//! How a seat reaches its match: over HTTP, or in the same process.

use futures_util::future::BoxFuture;
use tickpit_protocol::{Command, CommandId, ErrorCode, Frame, MatchResult};

pub struct LinkError {
    pub code: Option<ErrorCode>,
    /// What went wrong, and what the model should do next.
    pub advice: String,
}

impl From<LinkError> for String {
    fn from(error: LinkError) -> Self {
        error.advice
    }
}

pub type Call<'a, T> = BoxFuture<'a, Result<T, LinkError>>;

/// A caller may drop any of these futures, and must lose nothing by that.
pub trait Link: Send + Sync {
    /// The seat's frame, with the mail after this one. Its tiles are all of them, or the new ones.
    fn frame_after(&mut self, frame_id: u64) -> Call<'_, Frame>;

    fn send(&mut self, command: Command) -> Call<'_, CommandId>;

    fn result(&mut self) -> Call<'_, Option<MatchResult>>;

    /// Lets other players and the clock go on. `polls` is how often this wait has done so already.
    fn pause(&mut self, polls: u32) -> BoxFuture<'_, ()>;

    /// A tool call begins.
    fn start_call(&mut self) {}

    /// Whether the call must answer now, though what it waits for has not come.
    fn is_overdue(&self) -> bool {
        false
    }

    /// What the model can do once the match is over.
    fn after_the_match(&self) -> &'static str {
        ""
    }
}
