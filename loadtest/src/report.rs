//! What a test found, and whether that is a pass. The field names are the output of `--json`, so
//! add fields but never rename them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickpit_geometry::round3;

use crate::{
    Capacity, Plan, Resumptions, Second,
    audit::Violation,
    checks::Check,
    measured::{Measured, ServerSample},
    samples::ErrorLog,
};

/// A backlog grows if at its lowest in the last third of a test it is this much above its lowest in the first.
const BACKLOG_GROWTH_SECONDS: f64 = 3.0;

/// All that a report is worked out from. It can be read back from that of one generator among several.
#[derive(Default, Deserialize)]
pub(crate) struct Findings {
    #[serde(rename = "samples")]
    pub measured: Measured,
    #[serde(flatten)]
    pub error_log: ErrorLog,
    pub timeline: Vec<Second>,
    #[serde(rename = "interrupted")]
    pub is_interrupted: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Percentiles {
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub passed: bool,
    /// Why it did not pass.
    pub failures: Vec<String>,
    #[serde(skip)]
    pub(crate) checks: Vec<Check>,
    pub interrupted: bool,
    #[serde(flatten)]
    pub plan: Plan,
    /// Fewer than the plan's, for one generator among several.
    pub players_driven: u32,
    /// Those that never got a seat.
    pub players_unseated: u32,
    /// The players that neither churn nor read slowly. Delivery, gaps and latency are measured only
    /// for them.
    pub steady_players: u32,
    pub arenas: u32,
    pub duration_seconds: f64,
    pub frames_received: u64,
    pub frames_per_second_per_player: f64,
    pub delivered_fraction: Option<f64>,
    pub bytes_per_frame: f64,
    /// With acks and pings, after any compression.
    pub socket_bytes_per_frame: f64,
    pub alive_fraction: f64,
    pub frame_gap_ms: Percentiles,
    pub command_latency_ms: Percentiles,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slow_readers_frame_age_ms: Option<Percentiles>,
    pub commands_sent: u64,
    pub results_checked: u64,
    pub signals_checked: u64,
    pub hits_checked: u64,
    pub reconnections: u64,
    pub matches_ended: u64,
    pub resumptions: Resumptions,
    pub errors: u64,
    pub errors_by_kind: BTreeMap<String, u64>,
    pub violations: u64,
    pub violations_by_kind: BTreeMap<Violation, u64>,
    pub examples: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spectating: Option<Spectating>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub league: Option<LeaguePlay>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay_backlog: Option<ReplayBacklog>,
    pub generator: GeneratorUse,
    /// Absent if the server's `/metrics` could not be read or are of one node among several, and for one generator
    /// among several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<ServerUse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capacity: Option<Capacity>,
    pub timeline: Vec<Second>,
    /// What a merge needs of one generator among several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) samples: Option<Measured>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Spectating {
    pub messages_received: u64,
    pub delivered_fraction: Option<f64>,
    pub socket_bytes_per_message: f64,
    pub gap_ms: Percentiles,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LeaguePlay {
    /// How often an account was given a match, and how long it had waited, over the whole run.
    pub seatings: u64,
    pub queue_wait_ms: Percentiles,
    pub frames_received: u64,
    pub command_latency_ms: Percentiles,
}

/// How long the oldest match with no replay had waited for one.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReplayBacklog {
    pub max_seconds: f64,
    pub is_growing: bool,
    /// False if the test gave up waiting for its last replays.
    pub has_drained: bool,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GeneratorUse {
    pub cores: f64,
    pub threads: usize,
    pub send_delay_ms: Percentiles,
    pub is_bottleneck: bool,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ServerUse {
    /// What the load needs for good. A match's replay is made after it, so a short test would miss that cost if
    /// this were only what was used meanwhile.
    pub cores: f64,
    pub threads: Option<f64>,
    pub cpu_microseconds_per_frame: f64,
    /// The part of that which makes replays.
    pub replay_microseconds_per_frame: Option<f64>,
    pub memory_bytes: Option<f64>,
    /// The growth in the server's memory since before the test, per player.
    pub memory_bytes_per_player: Option<f64>,
    pub slowed_seconds: f64,
}

/// Returns `part / whole` to four decimals, or 0 if `whole` is 0.
fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { (part / whole * 1e4).round() / 1e4 } else { 0.0 }
}

impl Report {
    pub(crate) fn new(
        plan: Plan,
        Findings { measured, error_log, timeline, is_interrupted }: Findings,
    ) -> Self {
        let (total, counts, seconds) =
            (&measured.after_ramp, &measured.after_ramp.counts, measured.seconds);
        let (frames, steady_players) = (counts.frames as f64, measured.steady_players);
        let delivered = |count: u64, readers: u32, seconds_apart: f64| {
            let due = f64::from(readers) * (seconds / seconds_apart).floor();
            (due > 0.0).then(|| share(count as f64, due).min(1.0))
        };
        let per_frame = |count: u64| share(count as f64, frames);
        let mut report = Self {
            passed: true,
            failures: Vec::new(),
            checks: Vec::new(),
            interrupted: is_interrupted,
            players_driven: measured.players,
            players_unseated: measured.unseated_players,
            steady_players,
            arenas: measured.arenas,
            duration_seconds: round3(seconds),
            frames_received: counts.frames,
            frames_per_second_per_player: share(
                frames - counts.league_frames as f64,
                f64::from(measured.players) * seconds,
            ),
            delivered_fraction: delivered(
                counts.steady_frames,
                steady_players,
                plan.frame_seconds(),
            ),
            bytes_per_frame: per_frame(counts.frame_bytes).round(),
            socket_bytes_per_frame: per_frame(counts.socket_bytes).round(),
            alive_fraction: per_frame(counts.frames_alive),
            frame_gap_ms: total.frame_gaps.percentiles(),
            command_latency_ms: total.latencies.percentiles(),
            slow_readers_frame_age_ms: (total.frame_ages.count() > 0)
                .then(|| total.frame_ages.percentiles()),
            commands_sent: counts.commands,
            results_checked: counts.results,
            signals_checked: counts.signals,
            hits_checked: counts.hits,
            reconnections: counts.reconnections,
            matches_ended: counts.matches_ended,
            resumptions: counts.resumptions,
            errors: error_log.errors.values().sum(),
            errors_by_kind: error_log.errors,
            violations: error_log.violations.values().sum(),
            violations_by_kind: error_log.violations,
            examples: error_log.examples,
            spectating: (measured.spectators > 0).then(|| Spectating {
                messages_received: counts.spectator_messages,
                delivered_fraction: delivered(
                    total.spectator_gaps.count(),
                    measured.timed_spectators,
                    plan.turn_seconds(),
                ),
                socket_bytes_per_message: share(
                    counts.spectator_socket_bytes as f64,
                    counts.spectator_messages as f64,
                )
                .round(),
                gap_ms: total.spectator_gaps.percentiles(),
            }),
            league: (plan.league_accounts > 0).then(|| LeaguePlay {
                seatings: measured.whole_run.league_seatings,
                queue_wait_ms: measured.queue_waits.percentiles(),
                frames_received: counts.league_frames,
                command_latency_ms: total.league_latencies.percentiles(),
            }),
            replay_backlog: ReplayBacklog::of(&timeline, !measured.has_left_replays),
            generator: GeneratorUse {
                cores: round3(measured.generator_cores),
                threads: measured.generator_threads,
                send_delay_ms: total.send_delays.percentiles(),
                is_bottleneck: measured.is_bottleneck,
            },
            server: measured
                .server
                .filter(|_| plan.part.is_none())
                .map(|it| ServerUse::of(it, &measured)),
            capacity: None,
            timeline,
            samples: plan.part.is_some().then_some(measured),
            plan,
        };
        report.judge();
        report
    }
}

impl ReplayBacklog {
    fn of(timeline: &[Second], has_drained: bool) -> Option<Self> {
        let after_ramp = timeline.iter().filter(|second| !second.is_ramp);
        let waits: Vec<_> = after_ramp.filter_map(|second| second.replay_backlog_seconds).collect();
        let (max_seconds, third) =
            (waits.iter().copied().reduce(f64::max)?, waits.len().div_ceil(3));
        let lowest = |waits: &[f64]| waits.iter().copied().fold(f64::MAX, f64::min);
        let growth = lowest(&waits[waits.len() - third..]) - lowest(&waits[..third]);
        Some(Self { max_seconds, has_drained, is_growing: growth > BACKLOG_GROWTH_SECONDS })
    }
}

impl ServerUse {
    fn of(sample: ServerSample, measured: &Measured) -> Self {
        let frames_per_second = share(measured.after_ramp.counts.frames as f64, measured.seconds);
        let replay_microseconds_per_frame = (sample.replay_cpu_seconds)
            .map(|seconds| share(seconds * 1e6, measured.whole_run.frames as f64));
        let cores = replay_microseconds_per_frame.map_or(sample.cores, |each| {
            sample.cores - sample.replay_cores + each * frames_per_second / 1e6
        });
        let growth =
            sample.memory_bytes.zip(sample.idle_memory_bytes).map(|(now, idle)| now - idle);
        Self {
            cores: round3(cores),
            threads: sample.threads,
            cpu_microseconds_per_frame: share(cores * 1e6, frames_per_second),
            replay_microseconds_per_frame,
            memory_bytes: sample.memory_bytes,
            memory_bytes_per_player: growth
                .map(|bytes| (bytes / f64::from(measured.players)).round()),
            slowed_seconds: round3(sample.slowed_seconds),
        }
    }
}

#[cfg(test)]
mod tests;
