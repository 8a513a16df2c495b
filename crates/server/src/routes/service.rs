//! The routes about the server itself.

use std::sync::{Arc, LazyLock};

use axum::{
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use tickpit_protocol::{Health, Identified, Reply, TokenRole};
use tickpit_session::PlayerNumber;

use crate::{
    DEMO_ARENA_ID,
    app::App,
    auth::{Caller, Grant},
    gate::Address,
    reply::{self, Answer},
};

/// Where to begin. A browser gets the viewer.
#[utoipa::path(
    get, path = "/",
    responses((status = OK, body = String, content_type = "text/plain", description = "A few links")),
)]
pub(crate) async fn welcome(State(app): State<Arc<App>>, address: Address) -> String {
    let address = address.http();
    let mut page = format!("tickpit {}\n\n", env!("CARGO_PKG_VERSION"));
    if app.has_arena(DEMO_ARENA_ID)
        || app.cluster.as_ref().is_some_and(|it| it.demo_host().is_some())
    {
        page += &format!("Watch the demo   {address}/watch/{DEMO_ARENA_ID}\n");
        page += &format!("How it feels     {address}/feel\n");
    }
    page + &format!(
        "Play a duel      curl {address}/api/play -d '{{\"gaii\": \"me\"}}'\n\
         Arenas           {address}/api/arenas\n\
         Results          {address}/api/matches\n\
         The rules        {address}/llms.txt\n\
         The API          {address}/openapi.json\n"
    )
}

/// What the request's token is good for.
#[utoipa::path(
    get, path = "/api/whoami", security((), ("token" = [])),
    responses((status = OK, body = Reply<Identified>, description = "The token's role")),
)]
pub(crate) async fn whoami(caller: Caller) -> Answer {
    let grant = match caller {
        Caller::Anonymous => None,
        Caller::Unknown(_) => {
            return Err(caller.refusal("a token of an open arena, or none").into());
        }
        Caller::Holder(grant) => Some(grant),
    };
    let (role, seat) = match grant {
        None => (TokenRole::Anonymous, None),
        Some(Grant::Host) => (TokenRole::Host, None),
        Some(Grant::Spectator { .. }) => (TokenRole::Spectator, None),
        Some(Grant::Player { number, .. }) => (TokenRole::Player, Some(number)),
        Some(Grant::Onlooker { number, .. }) => (TokenRole::Onlooker, Some(number)),
    };
    let arena_id = grant.and_then(|grant| grant.arena_id().cloned());
    reply::ok(Identified { role, arena_id, player_id: seat.map(PlayerNumber::player_id) })
}

fn status(status: &str) -> Answer {
    reply::ok(Health { status: status.into(), version: env!("CARGO_PKG_VERSION").into() })
}

/// Whether the process is alive.
#[utoipa::path(
    get, path = "/healthz",
    responses((status = OK, body = Reply<Health>, description = "It is")),
)]
pub(crate) async fn health() -> Answer {
    status("alive")
}

/// Whether the server takes new matches. It does not while it stops, or cannot write.
#[utoipa::path(
    get, path = "/readyz",
    responses((status = OK, body = Reply<Health>, description = "It does")),
)]
pub(crate) async fn readiness(State(app): State<Arc<App>>) -> Answer {
    app.check_ready()?;
    status("ready")
}

/// Metrics, for Prometheus.
#[utoipa::path(
    get, path = "/metrics",
    responses((status = OK, body = String, content_type = "text/plain", description = "The text exposition format")),
)]
pub(crate) async fn metrics(State(app): State<Arc<App>>) -> Response {
    (
        [(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")],
        crate::metrics::exposition(&app),
    )
        .into_response()
}

/// This document.
#[utoipa::path(
    get, path = "/openapi.json",
    responses((status = OK, body = Object, description = "OpenAPI 3.1")),
)]
pub(crate) async fn openapi() -> Response {
    static DOCUMENT: LazyLock<Vec<u8>> =
        LazyLock::new(|| reply::to_json(&crate::openapi::document()));
    reply::json(StatusCode::OK, DOCUMENT.clone())
}

/// The JSON Schema of an arena file, for editors.
#[utoipa::path(
    get, path = "/arena.schema.json",
    responses((status = OK, body = Object, description = "JSON Schema 2020-12")),
)]
pub(crate) async fn arena_schema() -> Response {
    reply::json(StatusCode::OK, reply::to_json(&tickpit_arena::json_schema()))
}

/// The rules and the protocol on one page, for a model's prompt.
#[utoipa::path(
    get, path = "/llms.txt",
    responses((status = OK, body = String, content_type = "text/plain", description = "Markdown")),
)]
pub(crate) async fn manual(State(app): State<Arc<App>>) -> String {
    app.manual.clone()
}
