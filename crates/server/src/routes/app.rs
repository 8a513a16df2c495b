//! What the routes share. Nothing below them sees it.

use std::{
    convert::Infallible,
    sync::{Arc, OnceLock},
};

use axum::{extract::FromRequestParts, http::request::Parts};
use bytes::Bytes;
use dashmap::DashMap;
use tickpit_league::{Accounts, Leagues};
use tickpit_store::Store;
use tokio::sync::Mutex;

use super::{previews::Previews, replay::ReplayFilter};
use crate::{
    addresses::{Addresses, Client},
    archive::ReplayQueue,
    arenas::Registry,
    auth::{Caller, Tokens},
    cluster::Cluster,
    http::{Address, Connections, Gate, WebApp},
    league_host::LeagueHost,
    lifecycle::Lifecycle,
    limits::Limits,
    load::Load,
    metrics::Metrics,
    reruns::Reruns,
    stages::Stages,
    templates::Templates,
    unreadable::Unreadable,
};

pub(crate) struct App {
    pub arenas: Arc<Registry>,
    pub cluster: Option<Arc<Cluster>>,
    pub store: Arc<dyn Store>,
    pub stages: Arc<Stages>,
    pub reruns: Reruns,
    pub replays: Arc<ReplayQueue>,
    pub unreadable: Arc<Unreadable>,
    pub tokens: Arc<Tokens>,
    pub addresses: Arc<Addresses>,
    pub load: Arc<Load>,
    pub replay_filter: ReplayFilter,
    pub gate: Arc<Gate>,
    pub connections: Arc<Connections>,
    pub metrics: Arc<Metrics>,
    pub lifecycle: Lifecycle,
    pub limits: Limits,
    pub templates: Arc<Templates>,
    pub accounts: Accounts,
    pub leagues: Arc<Leagues>,
    pub league_host: LeagueHost,
    pub previews: Previews,
    pub manual: String,
    pub web_app: WebApp,
    /// By template. Held while a player is seated in its lobby, so that two who come at once meet there.
    pub seating: DashMap<String, Arc<Mutex<()>>>,
    /// Made at the first request for it.
    pub openapi: OnceLock<Bytes>,
}

impl FromRequestParts<Arc<App>> for Address {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Infallible> {
        Ok(app.gate.address_of(parts))
    }
}

impl FromRequestParts<Arc<App>> for Client {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Infallible> {
        let is_host = parts.extensions.get::<Caller>().is_some_and(Caller::is_host);
        Ok(app.addresses.client(app.gate.client_of(parts).filter(|_| !is_host)))
    }
}
