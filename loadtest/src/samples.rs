//! What the players measure. Each arena has its own samples, so threads seldom contend for a lock.
//! All samples are collected once per second.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use hdrhistogram::Histogram;
use parking_lot::{Mutex, MutexGuard};

use crate::{Percentiles, audit::Violation};

const MAX_EXAMPLES: usize = 10;

#[derive(Default)]
pub(crate) struct Counts {
    pub frames: u64,
    pub frame_bytes: u64,
    pub frames_alive: u64,
    pub steady_frames: u64,
    pub commands: u64,
    pub results: u64,
    pub signals: u64,
    pub hits: u64,
    pub reconnections: u64,
    pub matches_ended: u64,
    pub resumptions: Resumptions,
}

/// The times that a player's match came back after a restart or a takeover.
#[derive(Debug, Clone, Copy, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Resumptions {
    pub count: u64,
    /// The longest rewind, from the last tick that a player saw to the tick at which its match
    /// resumed.
    pub max_rewind_seconds: f64,
    /// The longest time from a player's last frame before a resumption to its first frame after it.
    pub max_silence_seconds: f64,
}

impl Resumptions {
    pub(crate) fn add(&mut self, more: Self) {
        self.count += more.count;
        self.max_rewind_seconds = self.max_rewind_seconds.max(more.max_rewind_seconds);
        self.max_silence_seconds = self.max_silence_seconds.max(more.max_silence_seconds);
    }
}

/// The errors and violations of a whole test, including the ramp and the clearing up.
#[derive(Default)]
pub(crate) struct ErrorLog {
    pub errors: BTreeMap<&'static str, u64>,
    pub violations: BTreeMap<Violation, u64>,
    /// The first of each kind of error, and the first few violations.
    pub examples: Vec<String>,
}

/// What one arena's players have measured since the last collection.
#[derive(Default)]
pub(crate) struct ArenaSamples {
    pub counts: Counts,
    pub error_log: ErrorLog,
    pub frame_gaps: Vec<Duration>,
    pub latencies: Vec<Duration>,
    /// How long after it was due each command was sent.
    pub send_delays: Vec<Duration>,
}

/// A shared handle to one arena's samples.
#[derive(Clone, Default)]
pub(crate) struct Meter(Arc<Mutex<ArenaSamples>>);

impl Meter {
    pub fn samples(&self) -> MutexGuard<'_, ArenaSamples> {
        self.0.lock()
    }
}

impl Counts {
    pub fn add(&mut self, more: &Self) {
        self.frames += more.frames;
        self.frame_bytes += more.frame_bytes;
        self.frames_alive += more.frames_alive;
        self.steady_frames += more.steady_frames;
        self.commands += more.commands;
        self.results += more.results;
        self.signals += more.signals;
        self.hits += more.hits;
        self.reconnections += more.reconnections;
        self.matches_ended += more.matches_ended;
        self.resumptions.add(more.resumptions);
    }
}

impl ErrorLog {
    pub fn note_error(&mut self, kind: &'static str, what: impl std::fmt::Display) {
        if !self.errors.contains_key(kind) {
            self.examples.push(what.to_string());
        }
        *self.errors.entry(kind).or_default() += 1;
    }

    pub fn note_violation(&mut self, violation: Violation, what: String) {
        if self.examples.len() < MAX_EXAMPLES {
            self.examples.push(what);
        }
        *self.violations.entry(violation).or_default() += 1;
    }

    pub fn add(&mut self, more: Self) {
        let is_news = more.errors.keys().any(|kind| !self.errors.contains_key(kind));
        if is_news || !more.violations.is_empty() {
            self.examples.extend(more.examples);
            self.examples.truncate(MAX_EXAMPLES);
        }
        more.errors.into_iter().for_each(|(kind, n)| *self.errors.entry(kind).or_default() += n);
        for (kind, count) in more.violations {
            *self.violations.entry(kind).or_default() += count;
        }
    }
}

/// A histogram of durations, to three significant figures.
pub(crate) struct Timings(Histogram<u64>);

impl Default for Timings {
    fn default() -> Self {
        Self(Histogram::new(3).expect("three figures are within its range"))
    }
}

impl Timings {
    pub fn record(&mut self, times: &[Duration]) {
        times.iter().for_each(|time| _ = self.0.record(time.as_micros() as u64));
    }

    pub fn add(&mut self, more: &Self) {
        _ = self.0.add(&more.0);
    }

    pub fn percentiles(&self) -> Percentiles {
        let at = |quantile| (self.0.value_at_quantile(quantile) as f64 / 100.0).round() / 10.0;
        Percentiles { p50: at(0.5), p99: at(0.99), max: at(1.0) }
    }
}

/// The samples of all arenas, added up over some period.
#[derive(Default)]
pub(crate) struct Total {
    pub counts: Counts,
    pub frame_gaps: Timings,
    pub latencies: Timings,
    pub send_delays: Timings,
}

impl Total {
    /// Empties the meters into a new total, and adds their errors and violations to `error_log`.
    pub fn of(meters: &[Meter], error_log: &mut ErrorLog) -> Self {
        let mut total = Self::default();
        for meter in meters {
            let samples = std::mem::take(&mut *meter.samples());
            total.counts.add(&samples.counts);
            total.frame_gaps.record(&samples.frame_gaps);
            total.latencies.record(&samples.latencies);
            total.send_delays.record(&samples.send_delays);
            error_log.add(samples.error_log);
        }
        total
    }

    pub fn add(&mut self, more: &Self) {
        self.counts.add(&more.counts);
        self.frame_gaps.add(&more.frame_gaps);
        self.latencies.add(&more.latencies);
        self.send_delays.add(&more.send_delays);
    }
}
