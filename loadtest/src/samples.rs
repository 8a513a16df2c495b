//! What the players measure. Each arena has its own samples, so threads seldom contend for a lock.
//! All samples are collected once per second.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use hdrhistogram::Histogram;
use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};

use crate::{Percentiles, audit::Violation};

const MAX_EXAMPLES: usize = 10;

/// Declares the counts once, so that none is left out of a sum.
macro_rules! counts {
    ($($name:ident),+) => {
        #[derive(Debug, Clone, Default, Serialize, Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub(crate) struct Counts {
            $(pub $name: u64,)+
            pub resumptions: Resumptions,
        }

        impl Counts {
            pub fn add(&mut self, more: &Self) {
                $(self.$name = self.$name.saturating_add(more.$name);)+
                self.resumptions.add(more.resumptions);
            }
        }
    };
}

counts! {
    frames, frame_bytes, socket_bytes, frames_alive, steady_frames, commands, results, signals, hits,
    reconnections, matches_ended, spectator_messages, spectator_socket_bytes, league_frames, league_seatings
}

/// Declares each kind of time that is measured: as a list for one arena, and as a histogram for all.
macro_rules! timings {
    ($($(#[$doc:meta])* $name:ident),+) => {
        /// What one arena's players have measured since the last collection.
        #[derive(Default)]
        pub(crate) struct ArenaSamples {
            pub counts: Counts,
            pub error_log: ErrorLog,
            $($(#[$doc])* pub $name: Vec<Duration>,)+
        }

        /// The samples of all arenas, added up over some period.
        #[derive(Debug, Clone, Default, Serialize, Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub(crate) struct Total {
            pub counts: Counts,
            $(pub $name: Timings,)+
        }

        impl Total {
            /// Empties the meters into a new total, and adds their errors and violations to `error_log`.
            pub fn of(meters: &[Meter], error_log: &mut ErrorLog) -> Self {
                let mut total = Self::default();
                for meter in meters {
                    let samples = std::mem::take(&mut *meter.samples());
                    total.counts.add(&samples.counts);
                    $(total.$name.record(&samples.$name);)+
                    error_log.add(samples.error_log);
                }
                total
            }

            pub fn add(&mut self, more: &Self) {
                self.counts.add(&more.counts);
                $(self.$name.add(&more.$name);)+
            }
        }
    };
}

timings! {
    frame_gaps,
    latencies,
    /// How long after it was due each command was sent.
    send_delays,
    /// How old a slow reader's frames were when it read them.
    frame_ages,
    spectator_gaps,
    queue_waits,
    league_latencies
}

/// The times that a player's match came back after a restart or a takeover.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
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
#[derive(Default, Deserialize)]
pub(crate) struct ErrorLog {
    #[serde(rename = "errorsByKind")]
    pub errors: BTreeMap<String, u64>,
    #[serde(rename = "violationsByKind")]
    pub violations: BTreeMap<Violation, u64>,
    /// The first of each kind of error, and the first few violations.
    pub examples: Vec<String>,
}

/// A shared handle to one arena's samples.
#[derive(Clone, Default)]
pub(crate) struct Meter(Arc<Mutex<ArenaSamples>>);

impl Meter {
    pub fn samples(&self) -> MutexGuard<'_, ArenaSamples> {
        self.0.lock()
    }
}

impl ErrorLog {
    pub fn note_error(&mut self, kind: &'static str, what: impl std::fmt::Display) {
        if !self.errors.contains_key(kind) {
            self.examples.push(what.to_string());
        }
        *self.errors.entry(kind.into()).or_default() += 1;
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

/// A histogram of durations, to three significant figures. It is saved as pairs of microseconds and a count.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "Vec<(u64, u32)>", into = "Vec<(u64, u64)>")]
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

    pub fn count(&self) -> u64 {
        self.0.len()
    }

    pub fn percentiles(&self) -> Percentiles {
        let at = |quantile| (self.0.value_at_quantile(quantile) as f64 / 100.0).round() / 10.0;
        Percentiles { p50: at(0.5), p99: at(0.99), max: at(1.0) }
    }
}

impl From<Vec<(u64, u32)>> for Timings {
    fn from(buckets: Vec<(u64, u32)>) -> Self {
        let mut timings = Self::default();
        buckets
            .into_iter()
            .for_each(|(micros, count)| _ = timings.0.record_n(micros, count.into()));
        timings
    }
}

impl From<Timings> for Vec<(u64, u64)> {
    fn from(timings: Timings) -> Self {
        timings.0.iter_recorded().map(|it| (it.value_iterated_to(), it.count_at_value())).collect()
    }
}
