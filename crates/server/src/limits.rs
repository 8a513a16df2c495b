//! The limits that hold for the whole server.

use std::{num::NonZeroU32, time::Duration};

#[derive(Debug, Clone)]
pub struct Limits {
    /// Strangers may open half of them.
    pub arenas: usize,
    /// That one address has opened with `POST /api/play`.
    pub arenas_per_address: usize,
    /// The share of the threads' time that real-time matches may take before new ones are refused. 0 is no limit.
    pub load: f64,
    pub connections: usize,
    /// The streams of one address that are no player's.
    pub spectators_per_address: usize,
    /// From one address, apart from joins and a seat's own routes. The pace of all its requests follows from it.
    pub requests_per_second: NonZeroU32,
    /// A stage plays one match as a spectator of one unit sees it. Each has a thread and a world.
    pub stages: usize,
    /// From one address, with no host token.
    pub joins_per_minute: NonZeroU32,
    /// On one socket.
    pub messages_per_second: NonZeroU32,
    /// To one seat, or to one spectator's socket.
    pub seat_bytes_per_second: u64,
    /// Of one match.
    pub journal_bytes: u64,
    /// What one seat may add to a journal at the start, and again in each 30 minutes of play.
    pub seat_stored_bytes: u64,
    /// What one address may add to journals in a day. A small store lowers it.
    pub address_stored_bytes: u64,
    /// Past this, no arena is opened and no drawing is stored.
    pub data_bytes: Option<u64>,
    /// The same, with less of the disk free than this. `None` goes by the disk's size.
    pub free_bytes: Option<u64>,
    /// How long a finished match is stored.
    pub keep: Option<Duration>,
    /// How long a client may leave what it is sent unread, or take over sending a request.
    pub client_timeout: Duration,
    /// How long each of these stays open with no client.
    pub idle_lobby: Duration,
    pub idle_anonymous: Duration,
    pub idle_finished: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            arenas: 2000,
            arenas_per_address: 64,
            load: 0.8,
            connections: 16_000,
            spectators_per_address: 256,
            requests_per_second: const { NonZeroU32::new(200).unwrap() },
            stages: 16,
            joins_per_minute: const { NonZeroU32::new(120).unwrap() },
            messages_per_second: const { NonZeroU32::new(100).unwrap() },
            seat_bytes_per_second: 8 << 20,
            journal_bytes: 1 << 30,
            seat_stored_bytes: 32 << 20,
            address_stored_bytes: 2 << 30,
            data_bytes: None,
            free_bytes: None,
            keep: None,
            client_timeout: Duration::from_secs(30),
            idle_lobby: Duration::from_secs(3600),
            idle_anonymous: Duration::from_secs(300),
            idle_finished: Duration::from_secs(600),
        }
    }
}

impl Limits {
    /// Lowers the counts to what this many open files allow. An arena and a connection each use one.
    #[must_use]
    pub fn within_open_files(self, files: u64) -> Self {
        const OTHER_FILES: usize = 64;
        let files = usize::try_from(files).unwrap_or(usize::MAX).saturating_sub(OTHER_FILES).max(2);
        let arenas = self.arenas.min(files.saturating_sub(self.connections).max(files / 4)).max(1);
        Self { arenas, connections: self.connections.min(files - arenas), ..self }
    }
}
