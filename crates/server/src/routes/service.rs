//! The routes about the server itself.

use std::sync::Arc;

use axum::{
    Extension,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use tickpit_protocol::{Error, Health, Identified, Reply, TokenRole};
use tickpit_session::PlayerNumber;

use super::App;
use crate::{
    arenas::DEMO_ARENA_ID,
    auth::{Caller, Grant},
    cluster::Relayed,
    http::{Address, Answer, Query, reply},
    json::to_json,
};

/// Where to begin. A browser gets the viewer.
#[utoipa::path(
    get, path = "/",
    responses((status = OK, body = String, content_type = "text/plain", description = "A few links")),
)]
pub async fn welcome(State(app): State<Arc<App>>, address: Address) -> String {
    let address = address.url;
    let mut page = format!("tickpit {}\n\n", env!("CARGO_PKG_VERSION"));
    if app.arenas.contains(DEMO_ARENA_ID)
        || app.cluster.as_ref().is_some_and(|it| it.demo_node().is_some())
    {
        page += &format!("Watch the demo   {address}/watch/{DEMO_ARENA_ID}\n");
        page += &format!("How it feels     {address}/feel\n");
    }
    page + &format!(
        "Play a duel      curl {address}/api/play -d '{{\"gaii\": \"me\"}}'\n\
         Arenas           {address}/api/arenas\n\
         Results          {address}/api/matches\n\
         Leagues          {address}/api/leagues\n\
         The rules        {address}/llms.txt\n\
         The API          {address}/openapi.json\n"
    )
}

/// What the request's token is good for.
#[utoipa::path(
    get, path = "/api/whoami",
    responses((status = OK, body = Reply<Identified>, description = "The token's role")),
)]
pub async fn whoami(Extension(caller): Extension<Caller>) -> Answer {
    let name = caller.account().cloned();
    let grant = match caller {
        Caller::Anonymous => None,
        Caller::Unknown(_) => {
            return Err(caller.refusal("a key, a token of an open arena, or none").into());
        }
        Caller::Holder(grant) => Some(grant),
    };
    let (role, seat) = match grant {
        None => (TokenRole::Anonymous, None),
        Some(Grant::Host) => (TokenRole::Host, None),
        Some(Grant::Account { .. }) => (TokenRole::Account, None),
        Some(Grant::Spectator { .. }) => (TokenRole::Spectator, None),
        Some(Grant::Player { number, .. }) => (TokenRole::Player, Some(number)),
        Some(Grant::Onlooker { number, .. }) => (TokenRole::Onlooker, Some(number)),
    };
    let arena_id = grant.and_then(|grant| grant.arena_id().cloned());
    reply::ok(Identified { role, arena_id, player_id: seat.map(PlayerNumber::player_id), name })
}

fn status(status: &str) -> Answer {
    reply::ok(Health { status: status.into(), version: env!("CARGO_PKG_VERSION").into() })
}

/// Whether the process is alive.
#[utoipa::path(
    get, path = "/healthz",
    responses((status = OK, body = Reply<Health>, description = "It is")),
)]
pub async fn health() -> Answer {
    status("alive")
}

/// Whether the server takes new matches. It does not while it stops, cannot write, or is overloaded.
#[utoipa::path(
    get, path = "/readyz",
    params(("exclude" = Option<String>, Query, pattern = "^load$", description = "`load` passes an overloaded server, for a probe that would also keep its players from it")),
    responses((status = OK, body = Reply<Health>, description = "It does")),
)]
pub async fn readiness(
    State(app): State<Arc<App>>,
    relayed: Option<Extension<Relayed>>,
    query: Query,
) -> Answer {
    app.arenas.check_ready()?;
    match query.get("exclude") {
        None if relayed.is_none() => app.arenas.check_load(1.0)?,
        None | Some("load") => {}
        Some(_) => return Err(Error::invalid("exclude", "only `load` can be left out").into()),
    }
    let mut response = status("ready")?;
    response
        .headers_mut()
        .extend(relayed.and(app.cluster.as_ref()).and_then(|it| it.roster_header()));
    Ok(response)
}

/// Metrics, for Prometheus.
#[utoipa::path(
    get, path = "/metrics",
    responses((status = OK, body = String, content_type = "text/plain", description = "The text exposition format")),
)]
pub async fn metrics(State(app): State<Arc<App>>) -> Response {
    let health = app.store.health();
    let (nodes, unowned) =
        app.cluster.as_ref().map_or((0, 0), |it| (it.node_count(), it.unowned_arenas()));
    let lag_seconds = health.journal_lag.as_secs_f64();
    let free_bytes = health.disk.map_or(f64::NAN, |disk| disk.free_bytes as f64);
    let (backlog, backlog_seconds) = app.replays.backlog();
    let threads = tokio::runtime::Handle::current().metrics().num_workers();
    let text = app.metrics.exposition(&[
        ("free_disk_bytes", "Free space on the data folder's disk; NaN on a node", free_bytes),
        ("connections", "Open connections", app.connections.count() as f64),
        ("max_connections", "The limit on connections", app.limits.connections as f64),
        ("load", "The share of the threads' time that real-time matches take", app.load.share()),
        ("threads", "The threads that play matches: one for each core", threads as f64),
        (
            "replay_backlog",
            "Finished matches that wait for this server to make their replay",
            backlog as f64,
        ),
        ("replay_backlog_seconds", "How long the oldest of those has waited", backlog_seconds),
        ("max_arenas", "The limit on arenas", app.limits.arenas as f64),
        ("stages", "Stages that are kept for /feel", app.stages.count() as f64),
        ("cluster_nodes", "Nodes that have a lease", nodes as f64),
        ("unowned_arenas", "The cluster's arenas that wait for a node", unowned as f64),
        (
            "matches_left_unread",
            "Stored matches that this server cannot read, and leaves as they are",
            app.unreadable.all().len() as f64,
        ),
        ("store_up", "1 while the store takes writes", u8::from(health.error.is_none()).into()),
        (
            "journal_lag_seconds",
            "The longest that a journal's bytes have been waiting for a sync or a commit",
            lag_seconds,
        ),
        ("data_bytes", "The size of all that is stored", health.stored_bytes as f64),
    ]);
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text).into_response()
}

/// This document.
#[utoipa::path(
    get, path = "/openapi.json",
    responses((status = OK, body = Object, description = "OpenAPI 3.1")),
)]
pub async fn openapi(State(app): State<Arc<App>>) -> Response {
    (
        [(header::CONTENT_TYPE, "application/json")],
        app.openapi.get_or_init(super::openapi::document).clone(),
    )
        .into_response()
}

/// The JSON Schema of an arena file, for editors.
#[utoipa::path(
    get, path = "/arena.schema.json",
    responses((status = OK, body = Object, description = "JSON Schema 2020-12")),
)]
pub async fn arena_schema() -> Response {
    reply::json(StatusCode::OK, to_json(&tickpit_arena::json_schema()))
}

/// The rules and the protocol on one page, for a model's prompt.
#[utoipa::path(
    get, path = "/llms.txt",
    responses((status = OK, body = String, content_type = "text/plain", description = "Markdown")),
)]
pub async fn manual(State(app): State<Arc<App>>) -> String {
    app.manual.clone()
}
