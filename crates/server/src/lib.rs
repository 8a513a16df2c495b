//! The HTTP and WebSocket server.
//!
//! A route checks, bounds and parses a request, and hands it to the arena's runner, the one task that
//! touches that match. A runner never waits on a client, and shows nothing that the store does not hold.
//!
//! The modules are listed from the bottom layer up. Each may use only those of earlier groups, and
//! `tests/layers.rs` checks that.

mod auth;
mod background;
mod errors;
mod ids;
mod json;
mod lifecycle;
mod limits;
mod load;
mod metrics;
mod outages;
mod rate_limit;
mod templates;

mod unreadable;

mod addresses;
mod storage;

mod archive;
mod http;
mod socket;

mod reruns;
mod stages;

mod runner;

mod arenas;

mod cluster;

mod league_host;

mod config;
mod replay_view;
mod routes;

mod runtime;
mod server;

pub use arenas::DEMO_ARENA_ID;
pub use cluster::Membership;
pub use config::Config;
pub use http::{PublicUrl, Trust, WebApp, listen, raise_open_file_limit};
pub use limits::Limits;
pub use replay_view::{RESULTS_PATH, Shown, show};
pub use runtime::run_on_threads;
pub use server::Server;
pub use templates::Reload;
