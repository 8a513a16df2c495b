//! The flags that say what load to make.

use std::time::Duration;

use clap::value_parser;
use tickpit_loadtest::{Part, Plan, Transport};
use tickpit_protocol::{BotKind, Clock, FRAMES_PER_SECOND, TilesMode};

use crate::values::{self, number_between};

/// A search runs many trials, and holds each to what a player would call smooth.
const TRIAL_DURATION: Duration = Duration::from_secs(8);
const TRIAL_MAX_P99_MS: f64 = 70.0;
const TRIAL_MIN_DELIVERED: f64 = 0.995;

const SHARING: &str = "Sharing a run";

#[derive(clap::Args)]
pub struct LoadFlags {
    /// How many players to simulate. With --find-capacity, where the search begins.
    #[arg(long, value_name = "N", default_value_t = Plan::default().players, value_parser = value_parser!(u32).range(1..=1_000_000))]
    players: u32,
    /// How long to measure, after the ramp [default: 20, or 8 for each trial of --find-capacity]
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    duration: Option<Duration>,
    /// The time over which the players come in [default: 3]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    ramp: Option<Duration>,
    /// The server's templates to play, such as `loadtest:3,duel`. Each gets players by its weight, which is 1 by default.
    #[arg(long, value_name = "NAME[:WEIGHT]", default_values_t = [Plan::default().arena])]
    arena: Vec<String>,
    /// In lockstep, players answer --command-rate turns a second.
    #[arg(long, default_value = "realtime")]
    clock: ClockFlag,
    /// Has the server store the matches, and fails if their replays fall behind [default: only on its own server]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    keep: Option<bool>,
    /// The house bot that every player is.
    #[arg(long, value_name = "KIND", default_value_t = Plan::default().bot)]
    bot: BotKind,
    #[arg(long, default_value = "ws", help = "How the players get frames and send commands")]
    transport: TransportFlag,
    /// all, delta, none or ascii.
    #[arg(long, value_name = "MODE", default_value_t = Plan::default().tiles)]
    tiles: TilesMode,
    /// Has every stream compressed.
    #[arg(long)]
    compact: bool,
    /// Has each player ask for this many frames a second, 0.2 to 20.
    #[arg(long, value_name = "N", value_parser = frame_rate)]
    frames_per_second: Option<f64>,
    /// Commands a second, from each player.
    #[arg(long, value_name = "HZ", default_value_t = Plan::default().commands_per_second, value_parser = rate)]
    command_rate: f64,
    /// The share of players, 0 to 1, that drop their connection every few seconds and come back.
    #[arg(long, value_name = "F", default_value = "0", value_parser = values::share)]
    churn: f64,
    /// The share of players, 0 to 1, that read only four frames a second.
    #[arg(long, value_name = "F", default_value = "0", value_parser = values::share)]
    slow_readers: f64,
    /// Added each way on every player's and spectator's connection, up to 1,000.
    #[arg(long, value_name = "MS", default_value = "0", value_parser = delay)]
    delay: f64,
    /// Up to this much more delay, at random, up to 1,000.
    #[arg(long, value_name = "MS", default_value = "0", value_parser = delay)]
    jitter: f64,
    /// Spectators, spread over the arenas.
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=1_000_000))]
    spectators: u32,
    /// Accounts that queue for a new league and play its matches, beside the players.
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "find_capacity", value_parser = value_parser!(u32).range(..=10_000))]
    league_accounts: u32,
    /// The league's template.
    #[arg(long, value_name = "NAME", default_value_t = Plan::default().league_arena)]
    league_arena: String,
    /// Runs trials with more and more players, to find the most that pass.
    #[arg(long, conflicts_with_all = ["baseline", "tolerance"])]
    pub find_capacity: bool,
    /// Fails if the p99 frame gap or command latency is over this [default: 250, or 70 with --find-capacity]
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    max_p99_ms: Option<f64>,
    /// How many generators share this run and its load, up to 1,000. Join their --json reports with `merge`.
    #[arg(long, value_name = "N", requires_all = ["url", "generator_index", "run"], conflicts_with_all = ["find_capacity", "baseline"], value_parser = value_parser!(u32).range(1..=1000), help_heading = SHARING)]
    generators: Option<u32>,
    /// Which of them this one is, from 0.
    #[arg(long, value_name = "I", requires = "generators", help_heading = SHARING)]
    generator_index: Option<u32>,
    /// A name for the run that no other has had. The generators that give it start together.
    #[arg(long, value_name = "NAME", requires = "generators", value_parser = run_name, help_heading = SHARING)]
    run: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TransportFlag {
    Ws,
    Http,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ClockFlag {
    Realtime,
    Lockstep,
}

fn frame_rate(text: &str) -> Result<f64, String> {
    number_between(text, *FRAMES_PER_SECOND.start(), *FRAMES_PER_SECOND.end())
}

fn delay(text: &str) -> Result<f64, String> {
    values::number_up_to(text, 1000.0)
}

fn run_name(text: &str) -> Result<String, String> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    match (1..=48).contains(&text.len()) && text.bytes().all(is_plain) {
        true => Ok(text.into()),
        false => Err("write 1 to 48 letters, digits, dots, hyphens or underscores".into()),
    }
}

fn duration(text: &str) -> Result<Duration, String> {
    number_between(text, 0.5, 86400.0).map(Duration::from_secs_f64)
}

fn rate(text: &str) -> Result<f64, String> {
    number_between(text, 0.1, 200.0)
}

fn milliseconds(text: &str) -> Result<f64, String> {
    values::number_up_to(text, 3_600_000.0)
}

impl LoadFlags {
    pub fn plan(&self, has_own_server: bool) -> Plan {
        let usual = match self.find_capacity {
            false => Plan::default(),
            true => Plan {
                duration: TRIAL_DURATION,
                max_p99_ms: TRIAL_MAX_P99_MS,
                min_delivered: TRIAL_MIN_DELIVERED,
                ..Plan::default()
            },
        };
        Plan {
            players: self.players,
            ramp: self.ramp.unwrap_or(usual.ramp),
            duration: self.duration.unwrap_or(usual.duration),
            arena: self.arena.join(","),
            clock: match self.clock {
                ClockFlag::Realtime => Clock::Realtime,
                ClockFlag::Lockstep => Clock::Lockstep,
            },
            keep: self.keep.unwrap_or(has_own_server),
            compact: self.compact,
            frames_per_second: self.frames_per_second,
            delay_ms: self.delay,
            jitter_ms: self.jitter,
            spectators: self.spectators,
            league_accounts: self.league_accounts,
            league_arena: self.league_arena.clone(),
            part: (self.run.clone().zip(self.generators).zip(self.generator_index))
                .map(|((run, generators), index)| Part { run, generators, index }),
            bot: self.bot,
            transport: match self.transport {
                TransportFlag::Ws => Transport::Ws,
                TransportFlag::Http => Transport::Http,
            },
            tiles: self.tiles,
            commands_per_second: self.command_rate,
            churn: self.churn,
            slow_readers: self.slow_readers,
            max_p99_ms: self.max_p99_ms.unwrap_or(usual.max_p99_ms),
            min_delivered: usual.min_delivered,
        }
    }
}
