//! Putting a server's parts together, and stopping it.

use std::{io, sync::Arc, time::Duration};

use futures_util::future::{BoxFuture, join_all};
use tickpit_league::{Accounts, Leagues};
use tokio::{net::TcpListener, runtime, task::JoinSet, time::timeout};

use crate::{
    addresses::Addresses,
    archive::{self, ReplayQueue, ReplayWorkers},
    arenas::{Demo, Registry},
    auth::{Grant, Tokens, hash_of},
    cluster::{Cluster, LocalServer},
    config::Config,
    http::{Connections, Gate},
    league_host::LeagueHost,
    lifecycle::{Lifecycle, ServerState},
    load::Load,
    metrics::Metrics,
    outages::Outages,
    reruns::Reruns,
    routes::{self, App},
    runner::{ArenaHandle, RunnerContext},
    stages::{self, Stages},
    storage::{self, StorageWatch},
    templates::Templates,
    unreadable::Unreadable,
};

/// How long clients get to take their last replies and closes.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);

/// How often a drain checks whether it is over.
const DRAIN_POLL: Duration = Duration::from_millis(100);

/// Its methods return boxed futures, so that their code is compiled in this crate and not again in
/// the caller's.
pub struct Server {
    app: Arc<App>,
    /// They end when the server is dropped.
    tasks: JoinSet<()>,
}

impl Server {
    /// Brings back the arenas that the store holds, and begins to take connections. Slow ones follow.
    pub fn start(
        listener: TcpListener,
        mut config: Config,
    ) -> BoxFuture<'static, io::Result<Self>> {
        Box::pin(async move {
            let mut tasks = JoinSet::new();
            let node_listener = config.membership.as_mut().and_then(|it| it.listener.take());
            let app = Arc::new(assemble(&listener, config, &mut tasks).await?);
            let App { store, replays, unreadable, metrics, .. } = &*app;
            ReplayWorkers::new(store.clone(), replays.clone(), unreadable.clone(), metrics.clone())
                .start(runtime::Handle::current().metrics().num_workers(), &mut tasks);
            if let Some(keep) = app.limits.keep {
                tasks.spawn(archive::delete_old_matches(Arc::clone(&app.store), keep));
            }
            tasks.spawn(Arc::clone(&app.gate).forget_quiet_addresses());
            tasks.spawn(stages::drop_idle_stages(Arc::clone(&app.stages)));
            tasks.spawn(Arc::clone(&app.addresses).forget_quiet_ones());
            tasks.spawn(Arc::clone(&app.templates).keep_refreshing());
            tasks.spawn(Arc::clone(&app.leagues).run());
            let (router, has_one_port) = (routes::router(&app), node_listener.is_none());
            if let Some(listener) = node_listener {
                tasks.spawn(Arc::clone(&app.connections).accept(listener, router.clone(), true));
            }
            tasks.spawn(Arc::clone(&app.connections).accept(listener, router, has_one_port));
            Ok(Self { app, tasks })
        })
    }

    /// Refuses new arenas from now on. Waits until no match is being played and each finished match
    /// has its replay, or until other nodes could go on with the matches.
    pub fn drain(&self) -> BoxFuture<'_, ()> {
        let App { lifecycle, cluster, arenas, store, unreadable, .. } = &*self.app;
        Box::pin(async move {
            lifecycle.move_to(ServerState::Draining);
            let mut poll = tokio::time::interval(DRAIN_POLL);
            while !cluster.as_ref().is_some_and(|cluster| cluster.can_hand_over())
                && (arenas.has_match_in_play().await
                    || store
                        .next_without_replay(&unreadable.session_ids())
                        .await
                        .is_ok_and(|next| next.is_some()))
            {
                poll.tick().await;
            }
        })
    }

    /// Leaves every match where it stands, for another node or the next start to resume.
    pub fn stop(self) -> BoxFuture<'static, io::Result<()>> {
        let Self { app, mut tasks } = self;
        Box::pin(async move {
            app.lifecycle.move_to(ServerState::Stopping);
            if let Some(cluster) = &app.cluster {
                cluster.finish_taking_over().await;
            }
            app.arenas.forgive_unfinished_resumes().await;
            join_all(app.arenas.all().iter().map(ArenaHandle::suspend)).await;
            if let Some(cluster) = &app.cluster {
                // First, so that no match waits for slow clients. Closing the store tries it again.
                _ = cluster.hand_over().await;
            }
            _ = timeout(CLOSE_TIMEOUT, app.connections.until_all_closed()).await;
            tasks.shutdown().await;
            Ok(app.store.close().await?)
        })
    }
}

/// Builds the parts from the bottom layer up, and resumes the stored arenas.
async fn assemble(
    listener: &TcpListener,
    config: Config,
    tasks: &mut JoinSet<()>,
) -> io::Result<App> {
    let Config {
        host_token,
        catalog,
        reload_catalog,
        open_registration,
        demo,
        manual,
        looks,
        web_app,
        store,
        membership,
        limits,
        trust,
        public_url,
    } = config;
    let (lifecycle, metrics) = (Lifecycle::default(), Arc::new(Metrics::new()));
    let (tokens, replays) = (Arc::new(Tokens::default()), Arc::new(ReplayQueue::default()));
    tokens.admit(hash_of(&host_token), Grant::Host);
    let (load, storage) = (Arc::new(Load::default()), Arc::new(StorageWatch::default()));
    let threads = runtime::Handle::current().metrics().num_workers();
    tasks.spawn(Arc::clone(&load).keep_measuring(threads));
    let outages = Arc::new(Outages::default());
    tasks.spawn(Arc::clone(&storage).keep_checking(store.clone(), limits.clone(), outages.clone()));
    let addresses =
        Addresses::new(&limits, storage::budget_of_an_address(&store.health(), &limits));
    let node_url = membership.as_ref().map(|it| &*it.advertise_url);
    let gate = Gate::new(
        trust,
        listener.local_addr()?,
        public_url,
        node_url,
        limits.joins_per_minute,
        metrics.clone(),
    );
    let context = RunnerContext {
        load: load.clone(),
        storage,
        outages: outages.clone(),
        store: store.clone(),
        limits: limits.clone(),
        metrics: metrics.clone(),
        tokens: tokens.clone(),
        replays: replays.clone(),
        threads,
        is_disposable: false,
        skips_lobby: false,
    };
    let unreadable = Arc::new(Unreadable::new(metrics.clone()));
    let arenas =
        Arc::new(Registry::new(context, store.clone(), unreadable.clone(), lifecycle.clone()));
    let demo = demo.then(|| Demo::from_catalog(&catalog)).flatten();
    let cluster = if let Some(membership) = membership {
        let local = LocalServer {
            arenas: arenas.clone(),
            replays: replays.clone(),
            unreadable: unreadable.clone(),
            metrics: metrics.clone(),
            lifecycle: lifecycle.clone(),
            outages,
            demo,
        };
        Some(Cluster::join(membership, local, tasks).await?)
    } else {
        arenas.resume_all().await?;
        if let Some(demo) = demo {
            demo.open(&arenas).await;
        }
        None
    };
    let templates = Arc::new(Templates::new(catalog, reload_catalog));
    let league_host = LeagueHost {
        arenas: arenas.clone(),
        cluster: cluster.clone(),
        templates: templates.clone(),
    };
    let leagues = Leagues::new(store.clone(), Box::new(league_host.clone()), open_registration);
    let stages = Arc::new(Stages::new(looks, limits.stages));
    Ok(App {
        accounts: Accounts::new(store.clone(), open_registration),
        leagues: Arc::new(leagues),
        league_host,
        gate: Arc::new(gate),
        addresses: Arc::new(addresses),
        replay_filter: Default::default(),
        load,
        connections: Arc::new(Connections::new(&limits, lifecycle.clone(), metrics.clone())),
        reruns: Reruns::new(Arc::clone(&stages.looks)),
        stages,
        previews: Default::default(),
        seating: Default::default(),
        openapi: Default::default(),
        arenas,
        cluster,
        store,
        replays,
        unreadable,
        tokens,
        metrics,
        lifecycle,
        limits,
        templates,
        manual,
        web_app,
    })
}
