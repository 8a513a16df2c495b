//! What a load test is asked to do.

use std::time::Duration;

use serde::Serialize;
use tickpit_protocol::{BotKind, TilesMode};

/// The server to load.
#[derive(Clone)]
pub struct Target {
    pub url: String,
    pub host_token: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    Ws,
    Http,
}

#[derive(Debug, Clone)]
pub struct Plan {
    pub players: u32,
    /// Arenas open evenly over this time, and nothing is timed until it is over.
    pub ramp: Duration,
    pub duration: Duration,
    /// The name of one of the server's templates.
    pub arena: String,
    pub bot: BotKind,
    pub transport: Transport,
    pub tiles: TilesMode,
    pub commands_per_second: f64,
    /// The fraction of the players that keep dropping their connection.
    pub churn: f64,
    /// The fraction of the players that read only a few frames per second.
    pub slow_readers: f64,
    /// The p99 limit for the gap between frames, and for the time from a command to its result.
    pub max_p99_ms: f64,
    /// The fraction of their frames that the steady players must get.
    pub min_delivered: f64,
}

/// The standard load, with limits that only an overloaded server misses.
impl Default for Plan {
    fn default() -> Self {
        Self {
            players: 200,
            ramp: Duration::from_secs(3),
            duration: Duration::from_secs(20),
            arena: "loadtest".into(),
            bot: BotKind::Rover,
            transport: Transport::Ws,
            tiles: TilesMode::Delta,
            commands_per_second: 5.0,
            churn: 0.0,
            slow_readers: 0.0,
            max_p99_ms: 250.0,
            min_delivered: 0.9,
        }
    }
}

/// How one player treats its connection.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ConnectionStyle {
    pub churns: bool,
    pub reads_slowly: bool,
}

impl ConnectionStyle {
    /// Only steady players are timed. The others cause their own delays.
    pub fn is_steady(self) -> bool {
        !self.churns && !self.reads_slowly
    }
}

impl Plan {
    /// Spreads churning and slow reading evenly over the players. No player does both unless the
    /// two fractions require it.
    pub(crate) fn style_of(&self, player: u32) -> ConnectionStyle {
        // This is prime and above any count of players, so each of them gets a rank of its own.
        const STRIDE: u64 = 2_654_435_761;
        let players = u64::from(self.players);
        let rank = u64::from(player) * STRIDE % players;
        let count = |share: f64| (share * players as f64 - 1e-9).ceil() as u64;
        ConnectionStyle {
            churns: rank < count(self.churn),
            reads_slowly: players - rank <= count(self.slow_readers),
        }
    }

    pub(crate) fn steady_players(&self) -> u32 {
        (0..self.players).filter(|&player| self.style_of(player).is_steady()).count() as u32
    }

    pub(crate) fn connections(&self) -> u64 {
        u64::from(self.players) * if self.transport == Transport::Http { 2 } else { 1 }
    }
}
