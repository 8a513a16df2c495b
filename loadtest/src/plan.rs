//! What a load test is asked to do.

use std::{sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tickpit_client::StreamOptions;
use tickpit_protocol::{BotKind, Clock, STEP_SECONDS, TilesMode};

use crate::{LoadError, delay::Delay};

const LARGE_FRAMES_READ_BYTES: usize = 128 * 1024;

/// The server to load.
#[derive(Clone)]
pub struct Target {
    pub url: String,
    pub host_token: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    Ws,
    Http,
}

/// The load of a whole run. These fields begin a report's JSON, so add fields but never rename them.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Plan {
    pub players: u32,
    /// Arenas open evenly over this time, and nothing is timed until it is over.
    #[serde(skip)]
    pub ramp: Duration,
    #[serde(skip)]
    pub duration: Duration,
    /// The server's templates with commas between, each as `NAME` or `NAME:WEIGHT`.
    pub arena: String,
    pub clock: Clock,
    /// Whether the server stores the matches, and so makes their replays.
    pub keep: bool,
    pub bot: BotKind,
    pub transport: Transport,
    pub tiles: TilesMode,
    pub compact: bool,
    pub frames_per_second: Option<f64>,
    #[serde(rename = "commandRate")]
    pub commands_per_second: f64,
    /// The fraction of the players that keep dropping their connection.
    pub churn: f64,
    /// The fraction of the players that read only a few frames per second.
    pub slow_readers: f64,
    /// Added each way, with up to `jitter_ms` more at random.
    pub delay_ms: f64,
    pub jitter_ms: f64,
    /// Spread over the arenas.
    pub spectators: u32,
    /// They play a league beside the players.
    pub league_accounts: u32,
    pub league_arena: String,
    /// The p99 limit for the gap between frames, and for the time from a command to its result, beyond what the
    /// load itself adds to them.
    pub max_p99_ms: f64,
    /// The fraction of their frames that the steady players must get.
    #[serde(skip)]
    pub min_delivered: f64,
    /// Present if several generators share the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<Part>,
}

/// One generator's place in a shared run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Part {
    pub run: String,
    pub generators: u32,
    /// From 0.
    pub index: u32,
}

/// The standard load, with limits that only an overloaded server misses.
impl Default for Plan {
    fn default() -> Self {
        Self {
            players: 200,
            ramp: Duration::from_secs(3),
            duration: Duration::from_secs(20),
            arena: "loadtest".into(),
            clock: Clock::Realtime,
            keep: false,
            bot: BotKind::Rover,
            transport: Transport::Ws,
            tiles: TilesMode::Delta,
            compact: false,
            frames_per_second: None,
            commands_per_second: 5.0,
            churn: 0.0,
            slow_readers: 0.0,
            delay_ms: 0.0,
            jitter_ms: 0.0,
            spectators: 0,
            league_accounts: 0,
            league_arena: "duel".into(),
            max_p99_ms: 250.0,
            min_delivered: 0.9,
            part: None,
        }
    }
}

/// How one player treats its connection.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ConnectionStyle {
    pub churns: bool,
    pub reads_slowly: bool,
    /// Only steady players are timed. The others cause their own delays, or wait for one that does.
    pub is_timed: bool,
    pub is_in_league: bool,
}

impl Plan {
    /// Refuses settings that cannot be had together.
    pub fn check(&self) -> Result<(), LoadError> {
        let (is_http, is_lockstep) =
            (self.transport == Transport::Http, self.clock == Clock::Lockstep);
        let round_trip = 2 * self.delay().longest();
        let waits_for_answers = is_http || is_lockstep;
        let refusal = if is_http && (self.compact || self.frames_per_second.is_some()) {
            "--compact and --frames-per-second are for streams; leave them out, or use --transport ws".into()
        } else if is_lockstep && self.frames_per_second.is_some() {
            "every lockstep turn has a frame; leave out --frames-per-second, and set --command-rate"
                .into()
        } else if waits_for_answers && round_trip >= self.command_period() {
            format!(
                "over HTTP or in lockstep each command waits for the last one's answer, which may take \
                 {round_trip:?}; lower --command-rate, --delay or --jitter"
            )
        } else if self.league_accounts > 0 && !self.keep {
            "a league, its accounts and its matches stay on the server; add --keep to allow that"
                .into()
        } else if (1..2 * self.generators()).contains(&self.league_accounts) {
            format!(
                "each generator's league needs two accounts; give --league-accounts {} or more",
                2 * self.generators()
            )
        } else if self.part.as_ref().is_some_and(|part| part.index >= part.generators) {
            format!(
                "with {} generators, give --generator-index 0 to {}",
                self.generators(),
                self.generators() - 1
            )
        } else {
            return Ok(());
        };
        Err(LoadError::Plan(refusal))
    }

    /// Says in which setting another plan's load differs, if it does: its name, this value and the other.
    pub(crate) fn difference(&self, other: &Self) -> Option<(String, Value, Value)> {
        let load = |plan: &Self| json!(Self { part: None, max_p99_ms: 0.0, ..plan.clone() });
        let (Value::Object(ours), theirs) = (load(self), load(other)) else { return None };
        let (key, value) = ours.into_iter().find(|(key, value)| theirs[key] != *value)?;
        Some((key.clone(), value, theirs[key].clone()))
    }

    pub(crate) fn generators(&self) -> u32 {
        self.part.as_ref().map_or(1, |part| part.generators)
    }

    /// Whether this generator has the arena, or the account, of this index.
    pub(crate) fn has_share(&self, index: u32) -> bool {
        self.part.as_ref().is_none_or(|part| index % part.generators == part.index)
    }

    pub(crate) fn command_period(&self) -> Duration {
        Duration::from_secs_f64(1.0 / self.commands_per_second)
    }

    /// The seconds between a spectator's messages, on a server that keeps up.
    pub(crate) fn turn_seconds(&self) -> f64 {
        if self.clock == Clock::Lockstep {
            self.command_period().as_secs_f64()
        } else {
            STEP_SECONDS
        }
    }

    /// The mean seconds between a steady player's frames, on a server that keeps up.
    pub(crate) fn frame_seconds(&self) -> f64 {
        let least = match self.transport {
            Transport::Http => (2.0 * self.delay_ms + self.jitter_ms) / 1000.0,
            Transport::Ws => self.frames_per_second.map_or(0.0, f64::recip),
        };
        self.turn_seconds().max(least)
    }

    pub(crate) fn delay(&self) -> Delay {
        let [least, jitter] =
            [self.delay_ms, self.jitter_ms].map(|ms| Duration::from_secs_f64(ms / 1000.0));
        Delay { least, jitter }
    }

    pub(crate) fn stream_options(&self) -> StreamOptions {
        let (usual, delay) = (StreamOptions::default(), self.delay());
        let reads_much = self.tiles == TilesMode::All && !self.compact && self.slow_readers == 0.0;
        StreamOptions {
            is_compact: Some(self.compact),
            frames_per_second: self.frames_per_second,
            read_bytes: if reads_much { LARGE_FRAMES_READ_BYTES } else { usual.read_bytes },
            wrap: Arc::new(move |socket| delay.wrap(socket)),
        }
    }
}
