//! The routes about the server itself.

use std::sync::{Arc, LazyLock};

use axum::{
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use tickpit_protocol::{Health, Reply};

use crate::{
    DEMO_ARENA_ID,
    app::App,
    gate::Address,
    reply::{self, Answer},
};

/// Where to begin.
#[utoipa::path(
    get, path = "/",
    responses((status = OK, body = String, content_type = "text/plain", description = "A few links")),
)]
pub(crate) async fn welcome(State(app): State<Arc<App>>, address: Address) -> String {
    let address = address.http();
    let mut page = format!("tickpit {}\n\n", env!("CARGO_PKG_VERSION"));
    if app.arena(DEMO_ARENA_ID).is_ok() {
        page += &format!("Watch the demo   {address}/watch/{DEMO_ARENA_ID}\n");
    }
    page + &format!(
        "Play a duel      curl {address}/api/play -d '{{\"gaii\": \"me\"}}'\n\
         Arenas           {address}/api/arenas\n\
         Results          {address}/api/matches\n\
         The rules        {address}/llms.txt\n\
         The API          {address}/openapi.json\n"
    )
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
