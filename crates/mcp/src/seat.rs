//! A seat on a server, played by polling, so that a slow mind holds no connection open.

use std::time::Duration;

use tickpit_client::{Client, ClientError};
use tickpit_protocol::{
    Action, Baseline, Command, CommandId, Frame, Joined, MatchResult, Phase, RequestId,
};
use tokio::time::{Instant, sleep};

/// No call waits longer for other players, as MCP clients give up on one that takes a minute.
const PATIENCE: Duration = Duration::from_secs(25);

/// A long poll cannot be broken off without losing what it would bring, so waits are short polls.
const POLL_PAUSES: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(250)];

const RETRY_PAUSE: Duration = Duration::from_millis(500);
const RETRIES: u32 = 20;

pub(crate) struct Seat {
    client: Client,
    pub joined: Joined,
    pub baseline: Baseline,
    /// The latest, with all the mail that has not been shown.
    pub frame: Frame,
    pub result: Option<MatchResult>,
    commands_sent: u64,
}

/// Asks again through a restart of the server, or a stage's catching up.
pub(crate) async fn patiently<T, F: Future<Output = Result<T, ClientError>>>(
    call: impl Fn() -> F,
) -> Result<T, ClientError> {
    for _ in 0..RETRIES {
        match call().await {
            Err(error) if error.may_pass() => sleep(RETRY_PAUSE).await,
            outcome => return outcome,
        }
    }
    call().await
}

impl Seat {
    pub async fn take(client: Client, joined: Joined) -> Result<Self, ClientError> {
        let mut frame = patiently(|| client.frame(&joined, "")).await?;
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
        let mut frame = patiently(|| self.client.frame(&self.joined, "")).await?;
        if let Some(baseline) = frame.arena_baseline.take() {
            self.baseline = *baseline;
        }
        let mut earlier = std::mem::replace(&mut self.frame, frame).observation;
        let now = &mut self.frame.observation;
        let results = [earlier.earlier_action_results, earlier.action_results].concat();
        now.earlier_action_results.splice(..0, results);
        now.events.splice(..0, earlier.events);
        now.incoming_hits.splice(..0, earlier.incoming_hits);
        now.team_signals.splice(..0, earlier.team_signals);
        if let Some(signals) = earlier.intercepted_signals.take() {
            now.intercepted_signals.get_or_insert_default().splice(..0, signals);
        }
        self.result = match self.result.take().filter(|_| self.has_ended()) {
            None if self.has_ended() => {
                patiently(|| self.client.arena_of(&self.joined)).await?.result
            }
            result => result,
        };
        Ok(())
    }

    /// Empties the mail, once it has been shown.
    pub fn mark_read(&mut self) {
        let now = &mut self.frame.observation;
        (now.action_results, now.earlier_action_results, now.events) = Default::default();
        (now.incoming_hits, now.team_signals, now.intercepted_signals) = Default::default();
    }

    /// Gives up quietly after a while: the view then says what is being waited for.
    pub async fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Result<(), ClientError> {
        let (deadline, mut pause) = (Instant::now() + PATIENCE, POLL_PAUSES[0]);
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
        patiently(|| self.client.act(&self.joined, &command)).await
    }

    pub fn has_results_of(&self, command: CommandId) -> bool {
        let now = &self.frame.observation;
        now.action_results
            .iter()
            .chain(&now.earlier_action_results)
            .any(|it| it.command_id == command)
    }
}
