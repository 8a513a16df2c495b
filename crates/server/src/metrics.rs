//! Prometheus metrics. None has an arena or a player as a label: those have no bound.

use std::sync::atomic::AtomicU64;

use prometheus_client::{
    metrics::{counter::Counter, gauge::Gauge},
    registry::{Metric, Registry},
};

pub(crate) struct Metrics {
    registry: Registry,
    pub arenas: Gauge,
    pub streams: Gauge,
    pub ticks: Counter,
    pub slowed_seconds: Counter<f64, AtomicU64>,
    pub frames: Counter,
    pub frame_bytes: Counter,
    pub commands: Counter,
    pub refused_commands: Counter,
    pub panics: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
            let metric = M::default();
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("tickpit");
        Self {
            arenas: add(&mut registry, "arenas", "Arenas in memory"),
            streams: add(&mut registry, "streams", "Open WebSockets of players and spectators"),
            ticks: add(&mut registry, "ticks", "Physics ticks run, over all arenas"),
            slowed_seconds: add(
                &mut registry,
                "slowed_seconds",
                "Game time lost to overload, over all arenas",
            ),
            frames: add(&mut registry, "frames", "Frames built for players"),
            frame_bytes: add(&mut registry, "frame_bytes", "Bytes of those frames"),
            commands: add(&mut registry, "commands", "Commands accepted"),
            refused_commands: add(
                &mut registry,
                "refused_commands",
                "Well-formed commands that an arena refused",
            ),
            panics: add(&mut registry, "arena_panics", "Faults that aborted a match"),
            registry,
        }
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a String takes any text");
        text
    }
}
