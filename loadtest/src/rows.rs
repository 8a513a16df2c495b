//! A report as people read it.

use std::collections::BTreeMap;

use serde::Serialize;
use tickpit_protocol::Clock;

use tickpit_text::counted;

use crate::{
    Percentiles, Report, Resumptions, Transport,
    report::{GeneratorUse, ServerUse},
};

impl Report {
    /// The outcome, in one line.
    pub fn verdict(&self) -> String {
        let players = counted(self.players_driven as usize, "player");
        match &self.capacity {
            _ if !self.passed => {
                format!("FAILED with {players}: {}", self.failures.join("; "))
            }
            Some(capacity) => capacity.verdict(),
            None if self.interrupted => {
                format!("PASSED until it was interrupted, with {players}")
            }
            None if self.steady_players == 0 => {
                format!(
                    "PASSED: the server broke no rule of the protocol for {players}, but none was steady enough to time"
                )
            }
            None => format!(
                "PASSED: the server kept up with {players}, and broke no rule of the protocol"
            ),
        }
    }

    /// What a reader must know before trusting the figures.
    pub fn warning(&self) -> Option<String> {
        let GeneratorUse { cores, threads, send_delay_ms, is_bottleneck } = &self.generator;
        let is_blind = self.plan.keep && self.replay_backlog.is_none() && !self.interrupted;
        let blind = "The server's /metrics could not be read, so its backlog of replays was not checked. Give a --url that has them.";
        let bottleneck = is_bottleneck.then(|| {
            format!(
                "The generator was the bottleneck, so the server may be faster than this shows: it \
                 used {cores:.2} of {threads} cores, and its p99 command left {} ms late. Use fewer \
                 players, or run it on a machine of its own with --url.",
                send_delay_ms.p99
            )
        });
        bottleneck
            .into_iter()
            .chain(is_blind.then(|| blind.into()))
            .reduce(|one, other| format!("{one} {other}"))
    }

    /// The figures as people read them: a name and a text for each.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let plan = &self.plan;
        let times = |times: &Percentiles| match self.steady_players {
            0 => {
                "not timed: every player churns or reads slowly, or waits for one that does".into()
            }
            _ => times.describe(),
        };
        let manner: String = [
            (plan.clock == Clock::Lockstep).then(|| " in lockstep".into()),
            plan.keep.then(|| ", kept".into()),
            (plan.part.as_ref())
                .map(|it| format!(", as generator {} of run `{}`", it.index, it.run)),
        ]
        .into_iter()
        .flatten()
        .collect();
        let options: String = [
            plan.compact.then(|| ", compact".into()),
            plan.frames_per_second.map(|rate| format!(", framesPerSecond={rate}")),
            (plan.delay_ms + plan.jitter_ms > 0.0).then(|| {
                format!(", {} to {} ms each way", plan.delay_ms, plan.delay_ms + plan.jitter_ms)
            }),
        ]
        .into_iter()
        .flatten()
        .collect();
        let transport = if plan.transport == Transport::Ws { "WebSocket" } else { "HTTP" };
        let delivered = self.delivered_fraction.map(|it| format!(", {:.2}% delivered", 100.0 * it));
        let mut rows = vec![
            (
                "Load",
                format!(
                    "{} in {} of `{}`{manner}, for {:.0} s",
                    counted(self.players_driven as usize, "player"),
                    counted(self.arenas as usize, "arena"),
                    plan.arena,
                    self.duration_seconds
                ),
            ),
            (
                "Each player",
                format!(
                    "`{}` over {transport}, tiles={}{options}, {} commands a second; {:.0}% alive",
                    plan.bot,
                    plan.tiles,
                    plan.commands_per_second,
                    100.0 * self.alive_fraction
                ),
            ),
            (
                "Frames",
                format!(
                    "{:.2} a second for each player, {} bytes each ({} on the socket){}",
                    self.frames_per_second_per_player,
                    self.bytes_per_frame,
                    self.socket_bytes_per_frame,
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
        rows.extend(
            self.slow_readers_frame_age_ms
                .map(|ages| ("Slow readers", format!("frames' age: {}", ages.describe()))),
        );
        rows.extend(self.spectating.as_ref().map(|it| {
            let (count, bytes) = (it.messages_received, it.socket_bytes_per_message);
            (
                "Spectators",
                format!(
                    "{count} messages, {bytes} bytes each on the socket; gap: {}",
                    it.gap_ms.describe()
                ),
            )
        }));
        rows.extend(self.league.as_ref().map(|it| {
            let (wait, latency) = (it.queue_wait_ms.describe(), it.command_latency_ms.describe());
            (
                "League",
                format!(
                    "{} seatings, {} frames; queue: {wait}; latency: {latency}",
                    it.seatings, it.frames_received
                ),
            )
        }));
        rows.extend(self.replay_backlog.as_ref().map(|it| {
            let trend = if it.is_growing { "growing" } else { "level" };
            ("Replay backlog", format!("{trend}; the longest wait was {:.1} s", it.max_seconds))
        }));
        rows.extend(self.server.as_ref().map(|server| ("Server", server.describe())));
        let GeneratorUse { cores, threads, .. } = self.generator;
        rows.push(("Generator", format!("{cores:.2} of {threads} cores")));
        rows
    }
}

impl Percentiles {
    fn describe(self) -> String {
        format!("p50 {} ms, p99 {} ms, max {} ms", self.p50, self.p99, self.max)
    }
}

impl ServerUse {
    fn describe(&self) -> String {
        let mut text =
            format!("{:.2} cores, {:.1} µs a frame", self.cores, self.cpu_microseconds_per_frame);
        if let Some(replays) = self.replay_microseconds_per_frame {
            text += &format!(", of which {replays:.1} µs for replays");
        }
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
