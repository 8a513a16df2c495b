//! What a test found, and whether that is a pass. The field names are the output of `--json`, so
//! add fields but never rename them.

use std::{collections::BTreeMap, time::Duration};

use serde::Serialize;
use tickpit_geometry::round3;
use tickpit_protocol::{BotKind, STEP_SECONDS, TilesMode};

use crate::{
    Capacity, Plan, Resumptions, ServerReading, Transport,
    audit::Violation,
    samples::{ErrorLog, Total},
};

/// Past either of these limits, the figures say more about the players' machine than about the
/// server.
const BUSY_GENERATOR_SHARE: f64 = 0.9;
const LATE_GENERATOR_MS: f64 = 25.0;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Percentiles {
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

/// About one second of a test.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Second {
    /// When this second ended, from the start of the ramp.
    pub at_seconds: f64,
    pub is_ramp: bool,
    pub frames_per_second: f64,
    pub frame_gap_ms: Percentiles,
    pub command_latency_ms: Percentiles,
    pub generator_cores: f64,
    pub server_cores: Option<f64>,
    pub server_memory_bytes: Option<f64>,
    /// These two are totals so far.
    pub errors: u64,
    pub violations: u64,
}

/// What was measured after the ramp.
#[derive(Default)]
pub(crate) struct Measured {
    pub total: Total,
    pub length: Duration,
    pub own_cpu_time: Duration,
    pub first_reading: Option<ServerReading>,
    pub last_reading: Option<ServerReading>,
    pub is_interrupted: bool,
    /// Unlike the other fields, the timeline includes the ramp.
    pub timeline: Vec<Second>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub passed: bool,
    /// Why it did not pass.
    pub failures: Vec<String>,
    pub interrupted: bool,
    pub players: u32,
    /// The players that neither churn nor read slowly. Delivery, gaps and latency are measured only
    /// for them.
    pub steady_players: u32,
    pub arenas: u32,
    pub arena: String,
    pub bot: BotKind,
    pub transport: Transport,
    pub tiles: TilesMode,
    pub command_rate: f64,
    pub duration_seconds: f64,
    pub max_p99_ms: f64,
    pub frames_received: u64,
    pub frames_per_second_per_player: f64,
    pub delivered_fraction: Option<f64>,
    pub bytes_per_frame: f64,
    pub alive_fraction: f64,
    pub frame_gap_ms: Percentiles,
    pub command_latency_ms: Percentiles,
    pub commands_sent: u64,
    pub results_checked: u64,
    pub signals_checked: u64,
    pub hits_checked: u64,
    pub reconnections: u64,
    pub matches_ended: u64,
    pub resumptions: Resumptions,
    pub errors: u64,
    pub errors_by_kind: BTreeMap<&'static str, u64>,
    pub violations: u64,
    pub violations_by_kind: BTreeMap<Violation, u64>,
    pub examples: Vec<String>,
    pub generator: GeneratorUse,
    /// Absent if the server's `/metrics` could not be read, or are of one node among several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<ServerUse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capacity: Option<Capacity>,
    pub timeline: Vec<Second>,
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
    pub cores: f64,
    pub cpu_microseconds_per_frame: f64,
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
        plan: &Plan,
        arenas: u32,
        idle: Option<ServerReading>,
        measured: Measured,
        error_log: ErrorLog,
    ) -> Self {
        let (counts, seconds) = (&measured.total.counts, measured.length.as_secs_f64());
        let (frames, players) = (counts.frames as f64, f64::from(plan.players));
        let steady_players = plan.steady_players();
        let steady_frames_due = f64::from(steady_players) * seconds / STEP_SECONDS;
        let server = measured.first_reading.zip(measured.last_reading).and_then(|(first, last)| {
            let cores = last.cores_since(&first)?;
            let growth = last.memory_bytes.zip(idle.and_then(|idle| idle.memory_bytes));
            Some(ServerUse {
                cores: round3(cores),
                cpu_microseconds_per_frame: share(cores * seconds * 1e6, frames),
                memory_bytes: last.memory_bytes,
                memory_bytes_per_player: growth.map(|(now, idle)| ((now - idle) / players).round()),
                slowed_seconds: round3(last.slowed_seconds - first.slowed_seconds),
            })
        });
        let cores = share(measured.own_cpu_time.as_secs_f64(), seconds);
        let threads = tokio::runtime::Handle::current().metrics().num_workers();
        let send_delay_ms = measured.total.send_delays.percentiles();
        let is_bottleneck =
            cores > BUSY_GENERATOR_SHARE * threads as f64 || send_delay_ms.p99 > LATE_GENERATOR_MS;
        let mut report = Self {
            passed: false,
            failures: Vec::new(),
            interrupted: measured.is_interrupted,
            players: plan.players,
            steady_players,
            arenas,
            arena: plan.arena.clone(),
            bot: plan.bot,
            transport: plan.transport,
            tiles: plan.tiles,
            command_rate: plan.commands_per_second,
            duration_seconds: round3(seconds),
            max_p99_ms: plan.max_p99_ms,
            frames_received: counts.frames,
            frames_per_second_per_player: share(frames, players * seconds),
            delivered_fraction: (steady_players > 0)
                .then(|| share(counts.steady_frames as f64, steady_frames_due).min(1.0)),
            bytes_per_frame: share(counts.frame_bytes as f64, frames).round(),
            alive_fraction: share(counts.frames_alive as f64, frames),
            frame_gap_ms: measured.total.frame_gaps.percentiles(),
            command_latency_ms: measured.total.latencies.percentiles(),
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
            generator: GeneratorUse { cores, threads, send_delay_ms, is_bottleneck },
            server,
            capacity: None,
            timeline: measured.timeline,
        };
        report.failures = report.judge(plan);
        report.passed = report.failures.is_empty();
        report
    }

    fn judge(&self, plan: &Plan) -> Vec<String> {
        let mut failures = Vec::new();
        if self.violations > 0 {
            failures.push(format!("the server broke the protocol {} times", self.violations));
        }
        if self.frames_received == 0 {
            failures.push("no frame came after the ramp".into());
        } else if let Some(part) = self.delivered_fraction.filter(|&it| it < plan.min_delivered) {
            let (part, least) = (100.0 * part, 100.0 * plan.min_delivered);
            failures.push(format!("{part:.1}% of the frames came, and {least}% should"));
        }
        if self.results_checked == 0 && self.commands_sent > u64::from(self.players) {
            failures.push("no command got a result".into());
        }
        for (what, times) in
            [("frame gap", self.frame_gap_ms), ("latency", self.command_latency_ms)]
        {
            if times.p99 > plan.max_p99_ms {
                failures.push(format!(
                    "the p99 {what} is {} ms, over {} ms",
                    times.p99, plan.max_p99_ms
                ));
            }
        }
        failures
    }

    /// The outcome, in one line.
    pub fn verdict(&self) -> String {
        let players = self.players;
        match &self.capacity {
            _ if !self.passed => {
                format!("FAILED with {players} players: {}", self.failures.join("; "))
            }
            Some(capacity) => capacity.verdict(),
            None if self.interrupted => {
                format!("PASSED until it was interrupted, with {players} players")
            }
            None => format!(
                "PASSED: the server kept up with {players} players, and broke no rule of the protocol"
            ),
        }
    }

    /// What a reader must know before trusting the figures.
    pub fn warning(&self) -> Option<String> {
        let GeneratorUse { cores, threads, send_delay_ms, is_bottleneck } = &self.generator;
        is_bottleneck.then(|| {
            format!(
                "The generator was the bottleneck, so the server may be faster than this shows: it \
                 used {cores:.2} of {threads} cores, and its p99 command left {} ms late. Use fewer \
                 players, or run it on a machine of its own with --url.",
                send_delay_ms.p99
            )
        })
    }

    /// The figures as people read them: a name and a text for each.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let times = |times: &Percentiles| match self.steady_players {
            0 => "not timed: every player churns or reads slowly".into(),
            _ => format!("p50 {} ms, p99 {} ms, max {} ms", times.p50, times.p99, times.max),
        };
        let transport = if self.transport == Transport::Ws { "WebSocket" } else { "HTTP" };
        let delivered = self.delivered_fraction.map(|it| format!(", {:.2}% delivered", 100.0 * it));
        let mut rows = vec![
            (
                "Load",
                format!(
                    "{} players in {} arenas of `{}`, for {:.0} s",
                    self.players, self.arenas, self.arena, self.duration_seconds
                ),
            ),
            (
                "Each player",
                format!(
                    "`{}` over {transport}, tiles={}, {} commands a second; {:.0}% alive",
                    self.bot,
                    self.tiles,
                    self.command_rate,
                    100.0 * self.alive_fraction
                ),
            ),
            (
                "Frames",
                format!(
                    "{:.2} a second for each player, {} bytes each{}",
                    self.frames_per_second_per_player,
                    self.bytes_per_frame,
                    delivered.unwrap_or_default()
                ),
            ),
            ("Frame gap", times(&self.frame_gap_ms)),
            ("Command latency", times(&self.command_latency_ms)),
            (
                "Checked",
                format!(
                    "{} frames, {} results, {} signals and {} hits, through {} reconnections and {} ends of matches",
                    self.frames_received,
                    self.results_checked,
                    self.signals_checked,
                    self.hits_checked,
                    self.reconnections,
                    self.matches_ended
                ),
            ),
            ("Errors", by_kind(self.errors, &self.errors_by_kind)),
            ("Violations", by_kind(self.violations, &self.violations_by_kind)),
        ];
        if let Resumptions { count: count @ 1.., max_rewind_seconds, max_silence_seconds } =
            self.resumptions
        {
            let worst = format!(
                "{max_silence_seconds:.1} s of silence and {max_rewind_seconds:.2} s of rewind"
            );
            rows.push(("Resumed", format!("{count} seats, after at most {worst}")));
        }
        rows.extend(self.server.as_ref().map(|server| ("Server", server.describe())));
        let GeneratorUse { cores, threads, .. } = self.generator;
        rows.push(("Generator", format!("{cores:.2} of {threads} cores")));
        rows
    }
}

impl ServerUse {
    fn describe(&self) -> String {
        let mut text =
            format!("{:.2} cores, {:.1} µs a frame", self.cores, self.cpu_microseconds_per_frame);
        if let Some((all, each)) = self.memory_bytes.zip(self.memory_bytes_per_player) {
            text += &format!("; {:.0} MiB", all / 1048576.0);
            // A server that has had a larger load before does not grow.
            if each >= 1024.0 {
                text += &format!(", {:.0} KiB more for each player", each / 1024.0);
            }
        }
        if self.slowed_seconds > 0.0 {
            text += &format!("; its matches lost {:.1} s in all", self.slowed_seconds);
        }
        text
    }
}

fn by_kind(total: u64, kinds: &BTreeMap<impl Serialize, u64>) -> String {
    let name = |kind| serde_json::json!(kind).as_str().unwrap_or_default().to_owned();
    let kinds: Vec<_> =
        kinds.iter().map(|(kind, count)| format!("{count} {}", name(kind))).collect();
    if total == 0 { "none".into() } else { kinds.join(", ") }
}
