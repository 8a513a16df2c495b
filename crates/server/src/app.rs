//! What all requests share, and the registry of arenas.

use std::{
    collections::BTreeMap,
    io,
    net::{IpAddr, SocketAddr},
    sync::{
        Arc,
        atomic::{AtomicU64, AtomicUsize, Ordering},
    },
};

use dashmap::DashMap;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tickpit_arena::{Arena, Catalog};
use tickpit_protocol::{Error, ErrorCode};
use tickpit_store::Store;
use tickpit_text::quote;
use tokio::sync::{Mutex, Semaphore, watch};

use crate::{
    Config, Limits, Trust, WebApp,
    archive::Replays,
    auth::{Grant, Tokens},
    beats::Beats,
    cluster::Cluster,
    metrics::Metrics,
    previews::Previews,
    runner::{Handle, Purpose, Runner},
    stages::Stages,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Serving,
    /// No arena opens, and those that are open go on.
    Draining,
    Stopping,
}

pub(crate) struct App {
    pub catalog: Catalog,
    pub manual: String,
    pub web_app: WebApp,
    pub previews: Previews,
    pub address: SocketAddr,
    pub limits: Limits,
    pub threads: usize,
    pub beats: Arc<Beats>,
    pub trust: Trust,
    pub store: Arc<dyn Store>,
    pub cluster: Option<Arc<Cluster>>,
    pub stages: Stages,
    /// How often a spectator has picked a unit, in any arena.
    pub picks: AtomicU64,
    pub replays: Replays,
    pub tokens: Tokens,
    pub metrics: Metrics,
    pub stage: watch::Sender<Stage>,
    /// A permit for each connection that may still be opened.
    pub connections: Arc<Semaphore>,
    pub joins: DefaultKeyedRateLimiter<IpAddr>,
    /// For each template, the arena that `POST /api/play` last opened for it.
    pub open_lobbies: Mutex<BTreeMap<String, Arc<str>>>,
    /// Each with its place in the order of opening.
    arenas: DashMap<Arc<str>, (u64, Handle)>,
    arenas_opened: AtomicU64,
    berths: Arc<Berths>,
}

#[derive(Default)]
struct Berths {
    taken: AtomicUsize,
    taken_anonymously: AtomicUsize,
}

/// An arena's share of the limits, from before it is built until its runner is dropped.
pub(crate) struct Berth {
    berths: Arc<Berths>,
    is_anonymous: bool,
}

impl Drop for Berth {
    fn drop(&mut self) {
        self.berths.taken.fetch_sub(1, Ordering::Relaxed);
        self.berths.taken_anonymously.fetch_sub(self.is_anonymous.into(), Ordering::Relaxed);
    }
}

impl App {
    pub fn new(config: Config, cluster: Option<Arc<Cluster>>, address: SocketAddr) -> Self {
        let Config { host_token, catalog, manual, looks, web_app, store, limits, trust, .. } =
            config;
        let threads = tokio::runtime::Handle::current().metrics().num_workers();
        let tokens = Tokens::default();
        tokens.admit(crate::auth::hash_of(&host_token), Grant::Host);
        Self {
            catalog,
            manual,
            web_app,
            previews: Previews::default(),
            address,
            threads,
            beats: Beats::new(threads),
            trust,
            stages: Stages::new(looks, Arc::clone(&store), limits.stages),
            picks: AtomicU64::new(0),
            store,
            cluster,
            replays: Replays::default(),
            tokens,
            metrics: Metrics::new(),
            stage: watch::Sender::new(Stage::Serving),
            connections: Arc::new(Semaphore::new(limits.connections)),
            joins: RateLimiter::keyed(Quota::per_minute(limits.joins_per_minute)),
            open_lobbies: Mutex::default(),
            arenas: DashMap::new(),
            arenas_opened: AtomicU64::new(0),
            berths: Arc::default(),
            limits,
        }
    }

    pub async fn reaches(&self, stage: Stage) {
        _ = self.stage.subscribe().wait_for(|now| *now >= stage).await;
    }

    pub fn is_stopping(&self) -> bool {
        *self.stage.borrow() == Stage::Stopping
    }

    pub async fn all_connections_closed(&self) {
        _ = self.connections.acquire_many(self.limits.connections as u32).await;
    }

    pub fn open_connections(&self) -> usize {
        self.limits.connections - self.connections.available_permits()
    }

    /// Refuses, with the cause, unless new matches can be played and kept.
    pub fn check_ready(&self) -> Result<(), Error> {
        if *self.stage.borrow() != Stage::Serving {
            return Err(stopping());
        }
        let is_stalled = self.metrics.stalled_arenas.get() > 0;
        match self.store.health().trouble.or(is_stalled.then(|| "its log has the cause".into())) {
            Some(cause) => Err(cannot_write(cause)),
            None => Ok(()),
        }
    }

    pub fn berths_taken(&self) -> usize {
        self.berths.taken.load(Ordering::Relaxed)
    }

    /// How many more arenas it would take now.
    pub fn room(&self) -> u32 {
        let is_serving = *self.stage.borrow() == Stage::Serving;
        let free = self.limits.arenas.saturating_sub(self.berths_taken());
        if is_serving { u32::try_from(free).unwrap_or(u32::MAX) } else { 0 }
    }

    /// Takes a berth whether or not one is free.
    pub fn berth(&self, purpose: &Purpose) -> Berth {
        let is_anonymous = matches!(purpose, Purpose::Anonymous { .. });
        self.berths.taken.fetch_add(1, Ordering::Relaxed);
        self.berths.taken_anonymously.fetch_add(is_anonymous.into(), Ordering::Relaxed);
        Berth { berths: Arc::clone(&self.berths), is_anonymous }
    }

    /// Takes a berth for a new arena, if the server has room for one.
    pub fn admit_arena(&self, purpose: &Purpose) -> Result<Berth, Error> {
        self.check_ready()?;
        let is_over = |most: &u64| self.store.health().stored_bytes >= *most;
        if let Some(most) = self.limits.data_bytes.filter(is_over) {
            return Err(ErrorCode::StorageFull.because(format!(
                "the stored matches have reached {most} bytes; the host can raise --max-data-bytes \
                 or set --keep-days"
            )));
        }
        let (berth, most) = (self.berth(purpose), self.limits.arenas);
        let is_over = |count: &AtomicUsize, most| count.load(Ordering::Relaxed) > most;
        let what = if is_over(&self.berths.taken, most) {
            format!("{most} arenas")
        } else if berth.is_anonymous && is_over(&self.berths.taken_anonymously, most.div_ceil(2)) {
            format!("{} arenas that strangers opened", most.div_ceil(2))
        } else {
            return Ok(berth);
        };
        Err(ErrorCode::ServerFull
            .because(format!("this server holds {what}; try again when one has closed")))
    }

    /// Opens an arena, and gives what `furnish` made of it. Nothing of it is left if that fails, or
    /// if it cannot be stored.
    pub async fn open_arena<T: Send + 'static>(
        self: &Arc<Self>,
        (id, purpose, berth): (Arc<str>, Purpose, Berth),
        arena: impl FnOnce(&Self) -> Result<Arena, Error> + Send + 'static,
        furnish: impl FnOnce(&mut Runner) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let fault =
            |_| ErrorCode::Internal.because("a fault in the server kept the arena from opening");
        let app = Arc::clone(self);
        // A large map takes a while to check and to make, and other matches must keep their pace.
        let building = tokio::task::spawn_blocking(move || {
            let arena = Arc::new(arena(&app)?);
            let mut runner = Runner::open(app, id, arena, purpose, berth);
            furnish(&mut runner).map(|made| (runner, made))
        });
        let (mut runner, made) = building.await.map_err(fault)??;
        // In a task of its own, so that a client that hangs up cannot leave it half stored.
        let storing = tokio::spawn(async move {
            runner.store().await.inspect_err(|cause: &io::Error| {
                tracing::error!(%cause, "cannot store a new arena");
            })?;
            runner.spawn();
            Ok::<_, io::Error>(made)
        });
        storing.await.map_err(fault)?.map_err(cannot_write)
    }

    pub fn register(&self, handle: Handle) {
        let order = self.arenas_opened.fetch_add(1, Ordering::Relaxed);
        self.arenas.insert(Arc::clone(&handle.id), (order, handle));
        self.metrics.arenas.inc();
    }

    pub fn forget_arena(&self, id: &str) {
        if self.arenas.remove(id).is_some() {
            self.metrics.arenas.dec();
        }
    }

    pub fn has_arena(&self, id: &str) -> bool {
        self.arenas.contains_key(id)
    }

    pub fn arena(&self, id: &str) -> Result<Handle, Error> {
        self.arenas.get(id).map(|entry| entry.1.clone()).ok_or_else(|| {
            ErrorCode::NotFound.because(format!(
                "there is no arena {}; GET /api/arenas lists them, and /api/matches has the results \
                 of closed ones",
                quote(id)
            ))
        })
    }

    /// Oldest first.
    pub fn arenas(&self) -> Vec<Handle> {
        let mut arenas: Vec<_> = self.arenas.iter().map(|entry| entry.value().clone()).collect();
        arenas.sort_by_key(|(order, _)| *order);
        arenas.into_iter().map(|(_, handle)| handle).collect()
    }

    pub async fn has_match_in_play(&self) -> bool {
        for arena in self.arenas() {
            if arena.glance(|runner| Ok(runner.is_in_play())).await == Ok(true) {
                return true;
            }
        }
        false
    }
}

pub(crate) fn stopping() -> Error {
    ErrorCode::Unavailable
        .because("the server is stopping, and keeps every match; try again when it is back")
}

pub(crate) fn cannot_write(cause: impl std::fmt::Display) -> Error {
    ErrorCode::Unavailable.because(format!(
        "the server cannot write to its store ({cause}), and matches wait until it can; try again"
    ))
}

pub(crate) fn cannot_read(cause: io::Error) -> Error {
    tracing::debug!(%cause, "cannot read the store");
    ErrorCode::Unavailable.because(format!("the server cannot read its store ({cause}); try again"))
}

pub(crate) fn moving() -> Error {
    ErrorCode::Unavailable
        .because("the arena is moving to another node, or waits for one with room; try again")
}
