//! The flags that bound a server, and those that say whom it trusts.

use std::{net::IpAddr, num::NonZeroU32, time::Duration};

use clap::value_parser;
use ipnet::IpNet;
use tickpit_server::{Limits, Trust};

use crate::values::{bytes, days, number_between, some_seconds};

const MAX_COUNT: i64 = 10_000_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// Open arenas. Strangers may open half of them [default: 2000]
    #[arg(long, env = "TICKPIT_MAX_ARENAS", value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_COUNT))]
    max_arenas: Option<u32>,
    /// Arenas that one address has in play through /api/play [default: 64]
    #[arg(long, env = "TICKPIT_MAX_ARENAS_PER_ADDRESS", value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_COUNT))]
    max_arenas_per_address: Option<u32>,
    /// The share of the threads' time that real-time matches may take; past it, new arenas are refused. 0 is no limit [default: 0.8]
    #[arg(long, env = "TICKPIT_MAX_LOAD", value_name = "SHARE", value_parser = share)]
    max_load: Option<f64>,
    /// Spectators' streams from one address [default: 256]
    #[arg(long, env = "TICKPIT_MAX_SPECTATORS_PER_ADDRESS", value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_COUNT))]
    max_spectators_per_address: Option<u32>,
    /// Requests per second from one address, apart from joins and a seat's own routes. With those, 25 times as many [default: 200]
    #[arg(long, env = "TICKPIT_MAX_REQUESTS_PER_SECOND", value_name = "N")]
    max_requests_per_second: Option<NonZeroU32>,
    /// Open connections [default: 16000, or what the limit on open files allows]
    #[arg(long, env = "TICKPIT_MAX_CONNECTIONS", value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_COUNT))]
    max_connections: Option<u32>,
    /// Stages kept for /feel and the chase view: one for each watched unit [default: 16]
    #[arg(long, env = "TICKPIT_MAX_STAGES", value_name = "N", value_parser = value_parser!(u32).range(1..=4096))]
    max_stages: Option<u32>,
    /// Joins per minute from one address. The host and direct loopback clients are exempt [default: 120]
    #[arg(long, env = "TICKPIT_MAX_JOINS_PER_MINUTE", value_name = "N")]
    max_joins_per_minute: Option<NonZeroU32>,
    /// Messages per second on one WebSocket [default: 100]
    #[arg(long, env = "TICKPIT_MAX_MESSAGES_PER_SECOND", value_name = "N")]
    max_messages_per_second: Option<NonZeroU32>,
    /// Bytes per second sent to one seat; past it, frames come less often [default: 8MiB]
    #[arg(long, env = "TICKPIT_MAX_SEAT_BYTES_PER_SECOND", value_name = "SIZE", value_parser = bytes)]
    max_seat_bytes_per_second: Option<u64>,
    /// The size of one match's journal; past it, the match is aborted [default: 1GiB]
    #[arg(long, env = "TICKPIT_MAX_JOURNAL_BYTES", value_name = "SIZE", value_parser = bytes)]
    max_journal_bytes: Option<u64>,
    /// What one seat may store in a match, and again for each 30 minutes of play [default: 32MiB]
    #[arg(long, env = "TICKPIT_MAX_SEAT_STORED_BYTES", value_name = "SIZE", value_parser = bytes)]
    max_seat_stored_bytes: Option<u64>,
    /// What one address's seats and arenas may store in a day [default: 2GiB, or less on a small store]
    #[arg(long, env = "TICKPIT_MAX_ADDRESS_STORED_BYTES", value_name = "SIZE", value_parser = bytes)]
    max_address_stored_bytes: Option<u64>,
    /// Free disk that is kept for the matches in play; under it, new arenas are refused [default: 1GiB, or a quarter of a smaller disk]
    #[arg(long, env = "TICKPIT_MIN_FREE_BYTES", value_name = "SIZE", value_parser = bytes)]
    min_free_bytes: Option<u64>,
    /// The size of all that is stored; past it, new arenas are refused [default: none]
    #[arg(long, env = "TICKPIT_MAX_DATA_BYTES", value_name = "SIZE", value_parser = bytes)]
    max_data_bytes: Option<u64>,
    /// Deletes finished matches after this long [default: never]
    #[arg(long, env = "TICKPIT_KEEP_DAYS", value_name = "DAYS", value_parser = days)]
    keep_days: Option<Duration>,
    /// Drops a client that reads nothing for this long, or takes it to send a request [default: 30]
    #[arg(long, env = "TICKPIT_CLIENT_TIMEOUT_SECONDS", value_name = "SECONDS", value_parser = some_seconds)]
    client_timeout_seconds: Option<Duration>,
    /// Closes a host's lobby this long after its last client [default: 3600]
    #[arg(long, env = "TICKPIT_IDLE_LOBBY_SECONDS", value_name = "SECONDS", value_parser = some_seconds)]
    idle_lobby_seconds: Option<Duration>,
    /// Ends a stranger's arena this long after its last client [default: 300]
    #[arg(long, env = "TICKPIT_IDLE_ANONYMOUS_SECONDS", value_name = "SECONDS", value_parser = some_seconds)]
    idle_anonymous_seconds: Option<Duration>,
    /// Closes a finished arena this long after its last request [default: 600]
    #[arg(long, env = "TICKPIT_IDLE_FINISHED_SECONDS", value_name = "SECONDS", value_parser = some_seconds)]
    idle_finished_seconds: Option<Duration>,
}

impl LimitFlags {
    pub fn limits(&self) -> Limits {
        let usual = Limits::default();
        let asked = Limits {
            arenas: self.max_arenas.map_or(usual.arenas, |count| count as usize),
            connections: self.max_connections.map_or(usual.connections, |count| count as usize),
            stages: self.max_stages.map_or(usual.stages, |count| count as usize),
            joins_per_minute: self.max_joins_per_minute.unwrap_or(usual.joins_per_minute),
            messages_per_second: self.max_messages_per_second.unwrap_or(usual.messages_per_second),
            seat_bytes_per_second: self
                .max_seat_bytes_per_second
                .unwrap_or(usual.seat_bytes_per_second),
            journal_bytes: self.max_journal_bytes.unwrap_or(usual.journal_bytes),
            arenas_per_address: self
                .max_arenas_per_address
                .map_or(usual.arenas_per_address, |count| count as usize),
            load: self.max_load.unwrap_or(usual.load),
            spectators_per_address: self
                .max_spectators_per_address
                .map_or(usual.spectators_per_address, |count| count as usize),
            requests_per_second: self.max_requests_per_second.unwrap_or(usual.requests_per_second),
            seat_stored_bytes: self.max_seat_stored_bytes.unwrap_or(usual.seat_stored_bytes),
            address_stored_bytes: self
                .max_address_stored_bytes
                .unwrap_or(usual.address_stored_bytes),
            free_bytes: self.min_free_bytes,
            data_bytes: self.max_data_bytes,
            keep: self.keep_days,
            client_timeout: self.client_timeout_seconds.unwrap_or(usual.client_timeout),
            idle_lobby: self.idle_lobby_seconds.unwrap_or(usual.idle_lobby),
            idle_anonymous: self.idle_anonymous_seconds.unwrap_or(usual.idle_anonymous),
            idle_finished: self.idle_finished_seconds.unwrap_or(usual.idle_finished),
        };
        let Some(files) = tickpit_server::raise_open_file_limit() else { return asked };
        let allowed = asked.clone().within_open_files(files);
        if (allowed.arenas, allowed.connections) != (asked.arenas, asked.connections) {
            tracing::info!(
                files,
                arenas = allowed.arenas,
                connections = allowed.connections,
                "the limit on open files lowers these limits; raise it with `ulimit -n`"
            );
        }
        allowed
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Browsers and proxies (repeat a flag, or list values with commas)")]
pub struct TrustFlags {
    /// Lets pages from this origin, such as https://example.com, call the server. `*` is any.
    #[arg(long, env = "TICKPIT_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    allow_origin: Vec<String>,
    /// Answers to this host name. Beyond loopback, any name will do until one is given.
    #[arg(long, env = "TICKPIT_ALLOW_HOST", value_name = "NAME", value_delimiter = ',', value_parser = host)]
    allow_host: Vec<String>,
    /// Believes the X-Forwarded headers from this address or network, such as 10.0.0.0/8.
    #[arg(long, env = "TICKPIT_TRUSTED_PROXY", value_name = "ADDRESS", value_delimiter = ',', value_parser = network)]
    trusted_proxy: Vec<IpNet>,
}

impl TrustFlags {
    pub fn trust(self) -> Trust {
        Trust { origins: self.allow_origin, hosts: self.allow_host, proxies: self.trusted_proxy }
    }
}

fn share(text: &str) -> Result<f64, String> {
    number_between(text, 0.0, 1.0)
}

fn origin(text: &str) -> Result<String, String> {
    let text = text.trim().trim_end_matches('/');
    let is_origin = text.split_once("://").is_some_and(|(_, rest)| host(rest).is_ok());
    (is_origin || ["*", "null"].contains(&text))
        .then(|| text.into())
        .ok_or_else(|| "write a scheme and a host with no path, such as https://example.com".into())
}

fn host(text: &str) -> Result<String, String> {
    let text = text.trim();
    (!text.is_empty() && !text.contains(['/', ' ']))
        .then(|| text.into())
        .ok_or_else(|| "write a host name alone, such as arena.example.com".into())
}

fn network(text: &str) -> Result<IpNet, String> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "write an IP address or a network, such as 127.0.0.1 or 10.0.0.0/8".into())
}
