//! Resource use of the two processes: the server's from its `/metrics`, and the tester's from the
//! operating system.

use std::time::Duration;

use tickpit_client::Client;
use tokio::time::Instant;

const PATIENCE: Duration = Duration::from_millis(900);

#[derive(Debug, Clone, Copy)]
pub struct ServerReading {
    pub at: Instant,
    pub cpu_seconds: f64,
    pub memory_bytes: Option<f64>,
    pub slowed_seconds: f64,
    pub replay_cpu_seconds: f64,
    /// How long the oldest match with no replay has waited for one.
    pub replay_backlog_seconds: Option<f64>,
    pub threads: Option<f64>,
    /// The next reading may come from another node.
    pub is_one_of_several: bool,
}

impl ServerReading {
    /// Returns `None` if the metrics are slow, or are not accessible.
    pub async fn take(client: &Client) -> Option<Self> {
        let text = tokio::time::timeout(PATIENCE, client.metrics()).await.ok()?.ok()?;
        let value = |name: &str| {
            text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
        };
        Some(Self {
            at: Instant::now(),
            cpu_seconds: value("process_cpu_seconds_total")?,
            memory_bytes: value("process_resident_memory_bytes"),
            slowed_seconds: value("tickpit_slowed_seconds_total").unwrap_or(0.0),
            replay_cpu_seconds: value("tickpit_replay_cpu_seconds_total").unwrap_or(0.0),
            replay_backlog_seconds: value("tickpit_replay_backlog_seconds"),
            threads: value("tickpit_threads"),
            is_one_of_several: value("tickpit_cluster_nodes") > Some(1.0),
        })
    }

    /// How many cores were kept busy since an earlier reading, unless the server has restarted or is a cluster.
    pub fn cores_since(&self, earlier: &Self) -> Option<f64> {
        let cores = (self.cpu_seconds - earlier.cpu_seconds) / (self.at - earlier.at).as_secs_f64();
        (cores >= 0.0 && !self.is_one_of_several).then_some(cores)
    }
}

pub(crate) fn own_cpu_time() -> Duration {
    #[cfg(unix)]
    return rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime)
        .try_into()
        .unwrap_or_default();
    #[cfg(not(unix))]
    Duration::ZERO
}
