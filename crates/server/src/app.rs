//! What all requests share, and the registry of arenas.

use std::{
    collections::BTreeMap,
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use dashmap::DashMap;
use tickpit_arena::{Arena, Catalog};
use tickpit_protocol::{Error, ErrorCode, input::quote};
use tokio::sync::Mutex;

use crate::{
    Config,
    auth::{Grant, Tokens},
    metrics::Metrics,
    runner::{Handle, Purpose},
};

const MAX_ARENAS: usize = 2000;

pub(crate) struct App {
    pub catalog: Catalog,
    pub manual: String,
    pub address: SocketAddr,
    pub tokens: Tokens,
    pub metrics: Metrics,
    /// For each template, the arena that `POST /api/play` last opened for it.
    pub open_lobbies: Mutex<BTreeMap<String, Arc<str>>>,
    /// Each with its place in the order of opening.
    arenas: DashMap<Arc<str>, (u64, Handle)>,
    arenas_opened: AtomicU64,
}

impl App {
    pub fn new(config: Config, address: SocketAddr) -> Self {
        let tokens = Tokens::default();
        tokens.admit(&config.host_token, Grant::Host);
        Self {
            catalog: config.catalog,
            manual: config.manual,
            address,
            tokens,
            metrics: Metrics::new(),
            open_lobbies: Mutex::default(),
            arenas: DashMap::new(),
            arenas_opened: AtomicU64::new(0),
        }
    }

    pub fn open_arena(
        self: &Arc<Self>,
        id: Arc<str>,
        arena: Arc<Arena>,
        purpose: Purpose,
    ) -> Result<Handle, Error> {
        if self.arenas.len() >= MAX_ARENAS {
            let message =
                format!("this server holds {MAX_ARENAS} arenas; try again when one has closed");
            return Err(ErrorCode::ServerFull.because(message));
        }
        let handle = Handle::spawn(Arc::clone(self), Arc::clone(&id), arena, purpose);
        self.arenas
            .insert(id, (self.arenas_opened.fetch_add(1, Ordering::Relaxed), handle.clone()));
        self.metrics.arenas.inc();
        Ok(handle)
    }

    pub fn forget_arena(&self, id: &str) {
        if self.arenas.remove(id).is_some() {
            self.metrics.arenas.dec();
        }
    }

    pub fn arena(&self, id: &str) -> Result<Handle, Error> {
        self.arenas.get(id).map(|entry| entry.1.clone()).ok_or_else(|| {
            ErrorCode::NotFound
                .because(format!("there is no arena {}; GET /api/arenas lists them", quote(id)))
        })
    }

    /// Oldest first.
    pub fn arenas(&self) -> Vec<Handle> {
        let mut arenas: Vec<_> = self.arenas.iter().map(|entry| entry.value().clone()).collect();
        arenas.sort_by_key(|(order, _)| *order);
        arenas.into_iter().map(|(_, handle)| handle).collect()
    }
}
