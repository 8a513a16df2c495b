//! The routes, one file for each group.

pub(crate) mod arenas;
pub(crate) mod feel;
pub(crate) mod matches;
pub(crate) mod play;
pub(crate) mod players;
pub(crate) mod service;
mod socket;
pub(crate) mod spectate;
pub(crate) mod watch;

use std::sync::Arc;

use axum::{
    Router,
    http::{Method, Uri},
    middleware::from_fn_with_state,
    routing::{delete, get, post},
};
use tickpit_protocol::ErrorCode;
use tickpit_text::quote;

use crate::{app::App, cluster, gate, reply::Refused, viewer};

pub(crate) fn router(app: Arc<App>) -> Router {
    let arena = |rest: &str| format!("/api/arenas/{{arena_id}}{rest}");
    let player = |rest: &str| arena(&format!("/players/{{gaii}}{rest}"));
    let or_the_viewer = || from_fn_with_state(app.web_app.clone(), viewer::for_browsers);
    let routes = (app.web_app.clone().routes())
        .route("/", get(service::welcome).layer(or_the_viewer()))
        .route("/healthz", get(service::health))
        .route("/readyz", get(service::readiness))
        .route("/metrics", get(service::metrics))
        .route("/openapi.json", get(service::openapi))
        .route("/arena.schema.json", get(service::arena_schema))
        .route("/llms.txt", get(service::manual))
        .route("/watch/{arena_id}", get(watch::page).layer(or_the_viewer()))
        .route("/api/whoami", get(service::whoami))
        .route("/feel", get(feel::feel))
        .route("/entities", get(feel::entities))
        .route("/api/looks/{name}/{*path}", get(feel::asset))
        .route("/api/play", post(play::play))
        .route("/api/templates", get(arenas::templates))
        .route("/api/templates/{name}", get(arenas::template))
        .route("/api/matches", get(matches::list))
        .route("/api/matches/{session_id}", get(matches::show))
        .route("/api/matches/{session_id}/map", get(matches::map))
        .route("/api/matches/{session_id}/replay", get(matches::replay))
        .route("/api/arenas", get(arenas::list).post(arenas::create))
        .route(&arena(""), get(arenas::show).patch(arenas::reconfigure).delete(arenas::remove))
        .route(&arena("/start"), post(arenas::start))
        .route(&arena("/pause"), post(arenas::pause))
        .route(&arena("/resume"), post(arenas::resume))
        .route(&arena("/reset"), post(arenas::reset))
        .route(&arena("/step"), post(arenas::step))
        .route(&arena("/world"), get(spectate::world))
        .route(&arena("/spectate"), get(spectate::stream).put(spectate::follow))
        .route(&arena("/stage"), get(feel::stream::stage))
        .route(&arena("/onlook"), get(spectate::onlook))
        .route(&arena("/players"), post(players::join))
        .route(&player(""), delete(players::leave))
        .route(&player("/actions"), post(players::act))
        .route(&player("/frame"), get(players::frame))
        .route(&player("/stream"), get(players::stream))
        .fallback(unknown_route)
        .method_not_allowed_fallback(wrong_method);
    let routes = match app.cluster.clone() {
        Some(nodes) => routes.layer(from_fn_with_state((Arc::clone(&app), nodes), cluster::route)),
        None => routes,
    };
    let routes = if app.trust.origins.is_empty() { routes } else { routes.layer(gate::cors()) };
    routes.layer(from_fn_with_state(Arc::clone(&app), gate::guard)).with_state(app)
}

async fn unknown_route(uri: Uri) -> Refused {
    let message = format!("there is no route {}; GET /openapi.json lists them", quote(uri.path()));
    ErrorCode::NotFound.because(message).into()
}

async fn wrong_method(method: Method) -> Refused {
    let message = format!(
        "this route does not take {}; its `Allow` header lists what it takes",
        quote(method.as_str())
    );
    ErrorCode::MethodNotAllowed.because(message).into()
}
