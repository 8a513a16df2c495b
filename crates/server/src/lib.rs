//! The HTTP and WebSocket server: routes, tokens, the registry of arenas, and the runner that
//! drives each arena's session.
//!
//! A route authenticates, bounds and parses a request, and hands it to the arena's runner, the one
//! task that touches that session. A runner never waits on a client.

mod app;
mod auth;
mod demo;
mod extract;
mod metrics;
mod openapi;
mod random;
mod reply;
mod routes;
mod runner;

use std::{io, sync::Arc};

use app::App;
use axum::serve::ListenerExt;
pub use demo::DEMO_ARENA_ID;
pub use random::{new_seed, new_token};
use tickpit_arena::Catalog;
use tokio::net::{TcpListener, TcpStream};

pub struct Config {
    pub host_token: String,
    pub catalog: Catalog,
    /// Whether a public match between house bots is always running.
    pub demo: bool,
    /// The page served as `/llms.txt`.
    pub manual: String,
}

/// Serves until the process ends.
pub async fn serve(listener: TcpListener, config: Config) -> io::Result<()> {
    let demo = config.demo;
    let app = Arc::new(App::new(config, listener.local_addr()?));
    if demo && let Err(error) = demo::open(&app) {
        tracing::warn!("there is no demo match: {error}");
    }
    axum::serve(listener.tap_io(tune), routes::router(app)).await
}

fn tune(socket: &mut TcpStream) {
    if let Err(error) = socket.set_nodelay(true) {
        tracing::debug!("TCP_NODELAY was refused: {error}");
    }
    // Else the kernel would queue megabytes for a slow reader, which would then get stale frames.
    #[cfg(target_os = "linux")]
    if let Err(error) = socket2::SockRef::from(&*socket).set_tcp_notsent_lowat(16 * 1024) {
        tracing::debug!("TCP_NOTSENT_LOWAT was refused: {error}");
    }
}
