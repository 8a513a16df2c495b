//! A seat on a server, played by polling, so that a slow model holds no connection open.

use std::time::Duration;

use tickpit_client::{Client, ClientError, Reconnect};
use tickpit_protocol::{
    Action, Baseline, Command, CommandId, Frame, Joined, MatchResult, Phase, RequestId,
};
use tokio::time::{Instant, sleep};

/// No call waits longer for other players, as MCP clients give up on one that takes a minute.
const MAX_WAIT: Duration = Duration::from_secs(25);

/// A long poll would miss the changes that come with no tick, so a wait is a series of short polls.
const POLL_PAUSES: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(250)];

/// An outage can follow a full wait for other players, and the two must fit in that minute.
const RECONNECT_LIMIT: Duration = Duration::from_secs(10);

pub(crate) struct Seat {
    client: Client,
    pub joined: Joined,
    pub baseline: Baseline,
    /// The latest frame, with all the results, events and signals that have not been shown.
    pub frame: Frame,
    pub result: Option<MatchResult>,
    commands_sent: u64,
}

/// Repeats a call while the server restarts.
async fn retrying<T, F: Future<Output = Result<T, ClientError>>>(
    call: impl Fn() -> F,
) -> Result<T, ClientError> {
    Reconnect::within(RECONNECT_LIMIT).retry(call).await
}

impl Seat {
    pub async fn take(client: Client, joined: Joined) -> Result<Self, ClientError> {
        let mut frame = retrying(|| client.frame(&joined, "lastFrameId=0")).await?;
        let garbled = || ClientError::Garbled(serde::de::Error::missing_field("arenaBaseline"));
        let baseline = *frame.arena_baseline.take().ok_or_else(garbled)?;
        Ok(Self { client, joined, baseline, frame, result: None, commands_sent: 0 })
    }

    pub fn has_ended(&self) -> bool {
        self.frame.state.phase == Phase::Ended
    }

    /// Whether a command that is sent now would be the next to run.
    pub fn may_act(&self) -> bool {
        let Frame { state, observation, .. } = &self.frame;
        state.phase == Phase::Live && observation.me.alive && state.awaiting_you != Some(false)
    }

    pub async fn refresh(&mut self) -> Result<(), ClientError> {
        let query = format!("lastFrameId={}", self.frame.state.frame_id.unwrap_or(0));
        let mut frame = retrying(|| self.client.frame(&self.joined, &query)).await?;
        if let Some(baseline) = frame.arena_baseline.take() {
            self.baseline = *baseline;
        }
        let mut earlier = std::mem::replace(&mut self.frame, frame).observation;
        let now = &mut self.frame.observation;
        let results = [earlier.earlier_action_results, earlier.action_results].concat();
        now.earlier_action_results.splice(..0, results);
        now.notices.splice(..0, earlier.notices);
        now.incoming_hits.splice(..0, earlier.incoming_hits);
        now.team_signals.splice(..0, earlier.team_signals);
        if let Some(signals) = earlier.intercepted_signals.take() {
            now.intercepted_signals.get_or_insert_default().splice(..0, signals);
        }
        self.result = match self.result.take().filter(|_| self.has_ended()) {
            None if self.has_ended() => {
                retrying(|| self.client.arena_of(&self.joined)).await?.result
            }
            result => result,
        };
        Ok(())
    }

    /// Empties the mail, once it has been shown.
    pub fn mark_read(&mut self) {
        let now = &mut self.frame.observation;
        (now.action_results, now.earlier_action_results, now.notices) = Default::default();
        (now.incoming_hits, now.team_signals, now.intercepted_signals) = Default::default();
    }

    /// Returns `Ok` after `MAX_WAIT` even if not done. The view then says what it is waiting for.
    pub async fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Result<(), ClientError> {
        let (deadline, mut pause) = (Instant::now() + MAX_WAIT, POLL_PAUSES[0]);
        self.refresh().await?;
        while !is_done(self) && !self.has_ended() && Instant::now() < deadline {
            sleep(pause).await;
            pause = POLL_PAUSES[1].min(pause * 2);
            self.refresh().await?;
        }
        Ok(())
    }

    /// The command answers the turn that was last seen, and is refused if that has passed.
    pub async fn send(&mut self, actions: Vec<Action>) -> Result<CommandId, ClientError> {
        self.commands_sent += 1;
        let request_id = Some(RequestId::Number(self.commands_sent));
        let command = Command { request_id, turn: self.frame.state.turn, ..Command::new(actions) };
        retrying(|| self.client.act(&self.joined, &command)).await
    }

    pub fn has_results_of(&self, command: CommandId) -> bool {
        let now = &self.frame.observation;
        now.action_results
            .iter()
            .chain(&now.earlier_action_results)
            .any(|it| it.command_id == command)
    }
}
