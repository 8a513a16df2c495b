//! A seat on a server, played by polling, so that a slow model holds no connection open.

use std::time::Duration;

use futures_util::{FutureExt, future::BoxFuture};
use tickpit_client::{Client, ClientError, Reconnect};
use tickpit_protocol::{Command, CommandId, ErrorCode, Frame, Joined, MatchResult};
use tickpit_tools::{Call, Link, LinkError};
use tokio::time::{Instant, sleep};

/// No call goes on for longer, as MCP clients give up on one that takes a minute.
const MAX_CALL: Duration = Duration::from_secs(25);

/// A long poll would miss the changes that come with no tick, so a wait is a series of short polls.
const POLL_PAUSES: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(250)];

/// An outage can follow a full wait for other players, and the two must fit in that minute.
const RECONNECT_LIMIT: Duration = Duration::from_secs(10);

pub(crate) struct ServerLink {
    client: Client,
    joined: Joined,
    deadline: Instant,
}

impl ServerLink {
    pub fn new(client: Client, joined: Joined) -> Self {
        Self { client, joined, deadline: Instant::now() }
    }
}

/// A refusal, with what to do about it.
pub(crate) fn advice(error: ClientError) -> LinkError {
    let next = match error.code() {
        Some(ErrorCode::NotFound | ErrorCode::Unauthorized) => {
            "The arena may have closed. Call `join` for a new match."
        }
        Some(ErrorCode::InvalidRequest) => "Nothing was sent. Fix the arguments and call again.",
        Some(_) if !error.is_temporary() => "Do as that says, or call `join` with other arguments.",
        _ => "Call again in a little while. If it goes on, tell your user.",
    };
    LinkError { code: error.code(), advice: format!("{error}\n{next}") }
}

/// Repeats a call while the server restarts.
async fn retrying<T, F: Future<Output = Result<T, ClientError>>>(
    call: impl Fn() -> F,
) -> Result<T, LinkError> {
    Reconnect::within(RECONNECT_LIMIT).retry(call).await.map_err(advice)
}

impl Link for ServerLink {
    fn frame_after(&mut self, frame_id: u64) -> Call<'_, Frame> {
        let query = format!("lastFrameId={frame_id}");
        async move { retrying(|| self.client.frame(&self.joined, &query)).await }.boxed()
    }

    fn send(&mut self, command: Command) -> Call<'_, CommandId> {
        async move { retrying(|| self.client.act(&self.joined, &command)).await }.boxed()
    }

    fn result(&mut self) -> Call<'_, Option<MatchResult>> {
        async { Ok(retrying(|| self.client.arena_of(&self.joined)).await?.result) }.boxed()
    }

    fn pause(&mut self, polls: u32) -> BoxFuture<'_, ()> {
        let [first, longest] = POLL_PAUSES;
        sleep(longest.min(first * 2_u32.pow(polls.min(8)))).boxed()
    }

    fn start_call(&mut self) {
        self.deadline = Instant::now() + MAX_CALL;
    }

    fn is_overdue(&self) -> bool {
        Instant::now() >= self.deadline
    }

    fn after_the_match(&self) -> &'static str {
        " Call `join` for another."
    }
}
