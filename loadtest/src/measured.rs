//! What a generator has measured, in a form that can be added to another's. A report is worked out from this.

use serde::{Deserialize, Serialize};

use crate::{
    Percentiles, ServerReading,
    samples::{Counts, Timings, Total},
};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Measured {
    pub players: u32,
    pub steady_players: u32,
    /// Those that had no match by the end of the measuring.
    pub unseated_players: u32,
    pub arenas: u32,
    pub spectators: u32,
    /// Those of arenas that wait for no unsteady player.
    pub timed_spectators: u32,
    /// When the ramp ended, by the generator's clock, and how long it measured from then.
    pub began_at_seconds: f64,
    pub seconds: f64,
    pub after_ramp: Total,
    /// These two include the ramp and the clearing up.
    pub whole_run: Counts,
    pub queue_waits: Timings,
    /// Whether the server had still not made the test's replays long after its end.
    pub has_left_replays: bool,
    pub generator_cores: f64,
    pub generator_threads: usize,
    pub is_bottleneck: bool,
    pub server: Option<ServerSample>,
}

impl Measured {
    /// Takes in what was measured at any time of the run.
    pub fn count(&mut self, total: &Total) {
        self.whole_run.add(&total.counts);
        self.queue_waits.add(&total.queue_waits);
    }
}

/// What the server used for all that it was doing, which may be more than this generator's load.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ServerSample {
    pub cores: f64,
    /// The part of `cores` that made replays.
    pub replay_cores: f64,
    /// What the replays of the whole run took, if they were all made.
    pub replay_cpu_seconds: Option<f64>,
    pub threads: Option<f64>,
    pub memory_bytes: Option<f64>,
    pub idle_memory_bytes: Option<f64>,
    pub slowed_seconds: f64,
}

impl ServerSample {
    /// From readings before the ramp, at each end of the measuring, and once the replays were made.
    pub fn between(
        idle: Option<ServerReading>,
        [first, last]: [ServerReading; 2],
        drained: Option<ServerReading>,
    ) -> Option<Self> {
        let replay_seconds = |from: ServerReading, to: ServerReading| {
            to.cores_since(&from)?;
            Some(to.replay_cpu_seconds - from.replay_cpu_seconds)
        };
        Some(Self {
            cores: last.cores_since(&first)?,
            replay_cores: replay_seconds(first, last)? / (last.at - first.at).as_secs_f64(),
            replay_cpu_seconds: idle
                .zip(drained)
                .and_then(|(idle, drained)| replay_seconds(idle, drained)),
            threads: last.threads,
            memory_bytes: last.memory_bytes,
            idle_memory_bytes: idle.and_then(|idle| idle.memory_bytes),
            slowed_seconds: last.slowed_seconds - first.slowed_seconds,
        })
    }
}

/// About one second of a test.
#[derive(Debug, Clone, Serialize, Deserialize)]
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
    pub replay_backlog_seconds: Option<f64>,
    /// These two are totals so far.
    pub errors: u64,
    pub violations: u64,
}
