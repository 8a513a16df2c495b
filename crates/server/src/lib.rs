//! The HTTP and WebSocket server: routes, tokens, the registry of arenas, and the runner that
//! drives each arena's session.
//!
//! A route authenticates, bounds and parses a request, and hands it to the arena's runner, the one
//! task that touches that session. A runner never waits on a client, and shows nothing that the
//! store does not hold.

mod app;
mod archive;
mod auth;
mod background;
mod beats;
mod cluster;
mod config;
mod connections;
mod demo;
mod extract;
mod gate;
mod handshake;
mod metrics;
mod openapi;
mod pace;
mod previews;
mod random;
mod recovery;
mod reply;
mod routes;
mod runner;
mod stages;
mod unread;
mod viewer;
mod wire;

use std::{io, sync::Arc, time::Duration};

use app::{App, Stage};
use cluster::Cluster;
pub use config::{Config, Limits, Membership, Trust};
pub use connections::{listen, raise_open_file_limit};
pub use demo::DEMO_ARENA_ID;
pub use random::{new_seed, new_token};
use tokio::{net::TcpListener, task::JoinSet, time::timeout};
pub use viewer::{WebApp, show_replay};

/// How long clients get to take their last replies and closes.
const FAREWELL: Duration = Duration::from_secs(3);

/// How often a drain looks whether it is over.
const DRAIN_POLL: Duration = Duration::from_millis(100);

pub struct Server {
    app: Arc<App>,
    /// They end when the server is dropped.
    chores: JoinSet<()>,
}

impl Server {
    /// Brings back the arenas that the store holds, and only then begins to take connections.
    pub async fn start(listener: TcpListener, mut config: Config) -> io::Result<Self> {
        let (demo, mut chores) = (config.demo, JoinSet::new());
        let cluster = match config.membership.take() {
            Some(membership) => Some(Arc::new(Cluster::join(membership, demo).await?)),
            None => None,
        };
        let app = Arc::new(App::new(config, cluster.clone(), listener.local_addr()?));
        if let Some(cluster) = cluster {
            cluster.open_demo_if_ours(&app).await;
            chores.spawn(cluster::keep_lease(Arc::clone(&app), Arc::clone(&cluster)));
            cluster.take_over(&app).await?;
            chores.spawn(cluster::take_over_arenas(Arc::clone(&app), Arc::clone(&cluster)));
            chores.spawn(cluster::keep_house(Arc::clone(&app), cluster));
        } else {
            recovery::resume_arenas(&app).await?;
            if demo {
                demo::open_or_warn(&app).await;
            }
        }
        chores.spawn(archive::make_replays(Arc::clone(&app)));
        chores.spawn(archive::delete_old_matches(Arc::clone(&app)));
        chores.spawn(gate::forget_quiet_addresses(Arc::clone(&app)));
        chores.spawn(stages::drop_idle_stages(Arc::clone(&app)));
        chores.spawn(connections::accept(listener, Arc::clone(&app)));
        Ok(Self { app, chores })
    }

    /// Refuses new arenas from now on, and waits until no match is being played and each finished
    /// one has its replay, or until another node could go on with them.
    pub async fn drain(&self) {
        self.app.stage.send_replace(Stage::Draining);
        let mut poll = tokio::time::interval(DRAIN_POLL);
        while !self
            .app
            .cluster
            .as_ref()
            .is_some_and(|cluster| cluster.has_heirs_for(self.app.berths_taken()))
            && (self.app.has_match_in_play().await
                || self.app.store.next_without_replay().await.is_ok_and(|next| next.is_some()))
        {
            poll.tick().await;
        }
    }

    /// Leaves every match where it stands, for another node or the next start to resume.
    pub async fn stop(mut self) -> io::Result<()> {
        self.app.stage.send_replace(Stage::Stopping);
        if let Some(cluster) = &self.app.cluster {
            cluster.finish_taking_over().await;
        }
        let arenas = self.app.arenas();
        futures_util::future::join_all(arenas.iter().map(runner::Handle::suspend)).await;
        if let Some(cluster) = &self.app.cluster {
            // Before the farewell, so that no match waits for that. The close tries it again.
            _ = cluster.hand_over().await;
        }
        _ = timeout(FAREWELL, self.app.all_connections_closed()).await;
        self.chores.shutdown().await;
        self.app.store.close().await
    }
}
