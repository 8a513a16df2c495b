//! Prometheus metrics. None has an arena or a player as a label: those have no bound.

use std::sync::atomic::AtomicU64;

use prometheus_client::{
    encoding::text::encode_registry,
    metrics::{
        counter::{ConstCounter, Counter},
        family::Family,
        gauge::{ConstGauge, Gauge},
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Metric, Registry},
};
use tickpit_protocol::ErrorCode;

/// A gauge that is read when metrics are asked for: its name, its help text and its value.
pub(crate) type Reading = (&'static str, &'static str, f64);

pub(crate) struct Metrics {
    registry: Registry,
    pub arenas: Gauge,
    pub stalled_arenas: Gauge,
    pub slow_arenas: Gauge,
    pub streams: Gauge,
    pub evictions: Counter,
    pub ticks: Counter,
    pub step_seconds: Histogram,
    pub lateness_seconds: Histogram,
    pub store_wait_seconds: Histogram,
    pub slowed_seconds: Counter<f64, AtomicU64>,
    pub frames: Counter,
    pub frame_bytes: Counter,
    pub commands: Counter,
    pub refused_commands: Counter,
    queue_refusals: Counter,
    refusals: Family<[(&'static str, &'static str); 1], Counter>,
    pub journal_bytes: Counter,
    pub replay_cpu_seconds: Counter<f64, AtomicU64>,
    pub matches_ended: Counter,
    pub matches_lost: Counter,
    pub panics: Counter,
    pub forwarded_streams: Gauge,
    pub forwarded_requests: Counter,
    pub takeovers: Counter,
    pub leases_lost: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
            let metric = M::default();
            registry.register(name, help, metric.clone());
            metric
        }
        fn timing(registry: &mut Registry, name: &str, help: &str, least: f64) -> Histogram {
            let metric = Histogram::new(exponential_buckets(least, 2.0, 13));
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("tickpit");
        let all = &mut registry;
        Self {
            arenas: add(all, "arenas", "Arenas in memory"),
            stalled_arenas: add(all, "stalled_arenas", "Arenas that wait for a write to work"),
            slow_arenas: add(
                all,
                "slow_arenas",
                "Arenas whose work is so slow that they have a low-priority thread",
            ),
            evictions: add(
                all,
                "evicted_connections",
                "Connections that were closed to make room for a new one",
            ),
            streams: add(all, "streams", "Open WebSockets of players and spectators"),
            ticks: add(all, "ticks", "Physics ticks run, over all arenas"),
            step_seconds: timing(
                all,
                "step_seconds",
                "Time to run a step, house bots included",
                25e-6,
            ),
            lateness_seconds: timing(
                all,
                "lateness_seconds",
                "How late a real-time step began",
                5e-4,
            ),
            store_wait_seconds: timing(
                all,
                "store_wait_seconds",
                "How long a match waited for a commit or a sync",
                25e-5,
            ),
            slowed_seconds: add(
                all,
                "slowed_seconds",
                "Game time lost to overload, over all arenas",
            ),
            frames: add(all, "frames", "Frames built for players"),
            frame_bytes: add(all, "frame_bytes", "Bytes of those frames, before any compression"),
            commands: add(all, "commands", "Commands accepted"),
            refused_commands: add(
                all,
                "refused_commands",
                "Well-formed commands that an arena refused",
            ),
            queue_refusals: add(all, "queue_refusals", "Commands refused for a full queue"),
            refusals: add(
                all,
                "refusals",
                "Requests, messages and connections refused, by error code",
            ),
            journal_bytes: add(all, "journal_bytes", "Bytes written to journals"),
            replay_cpu_seconds: add(all, "replay_cpu_seconds", "CPU time spent on making replays"),
            matches_ended: add(all, "matches_ended", "Matches that came to an end of any kind"),
            matches_lost: add(
                all,
                "matches_lost",
                "Stored matches that were aborted as damaged, or that could not be read",
            ),
            panics: add(all, "arena_panics", "Faults that aborted a match"),
            forwarded_streams: add(
                all,
                "forwarded_streams",
                "Open WebSockets that are passed on to another node",
            ),
            forwarded_requests: add(
                all,
                "forwarded_requests",
                "Requests that another node answered",
            ),
            takeovers: add(all, "takeovers", "Arenas taken over from other nodes"),
            leases_lost: add(
                all,
                "leases_lost",
                "Times that this node lost its lease, and its arenas",
            ),
            registry,
        }
    }

    pub fn count_refusal(&self, code: ErrorCode) {
        self.refusals.get_or_create(&[("code", code.name())]).inc();
        self.queue_refusals.inc_by((code == ErrorCode::QueueFull).into());
    }

    /// All metrics, in Prometheus's text format.
    pub fn exposition(&self, readings: &[Reading]) -> String {
        let mut now = Registry::default();
        for &(name, help, value) in readings {
            now.register(format!("tickpit_{name}"), help, ConstGauge::new(value));
        }
        if let Some(bytes) = process::resident_bytes() {
            now.register(
                "process_resident_memory_bytes",
                "Resident memory",
                ConstGauge::new(bytes),
            );
        }
        if let Some(seconds) = process::cpu_seconds() {
            now.register(
                "process_cpu_seconds",
                "User and system CPU time",
                ConstCounter::new(seconds),
            );
        }
        let mut text = String::new();
        encode_registry(&mut text, &self.registry)
            .and_then(|()| encode_registry(&mut text, &now))
            .expect("a String takes any text");
        in_text_format(text)
    }
}

/// The library writes OpenMetrics, in which a counter's comments leave out its `_total`.
fn in_text_format(open_metrics: String) -> String {
    let counters = open_metrics
        .lines()
        .filter_map(|line| line.strip_prefix("# TYPE ")?.strip_suffix(" counter"));
    counters.fold(open_metrics.clone(), |text, name| {
        text.replace(&format!(" {name} "), &format!(" {name}_total "))
    })
}

#[cfg(unix)]
mod process {
    use rustix::time::{ClockId, clock_gettime};

    pub fn cpu_seconds() -> Option<f64> {
        let time = std::time::Duration::try_from(clock_gettime(ClockId::ProcessCPUTime));
        Some(time.ok()?.as_secs_f64())
    }

    /// Only Linux has this file.
    pub fn resident_bytes() -> Option<f64> {
        let sizes = std::fs::read_to_string("/proc/self/statm").ok()?;
        Some(sizes.split(' ').nth(1)?.parse::<f64>().ok()? * rustix::param::page_size() as f64)
    }
}

#[cfg(not(unix))]
mod process {
    pub fn cpu_seconds() -> Option<f64> {
        None
    }

    pub fn resident_bytes() -> Option<f64> {
        None
    }
}
