//! The routes. `table.rs` declares each once, and the handlers have a file for each group.

mod access;
mod accounts;
mod app;
mod arena_list;
mod arenas;
mod dispatch;
mod feel;
mod leagues;
mod matches;
mod openapi;
mod pacing;
mod play;
mod players;
mod previews;
mod replay;
mod reruns;
mod service;
mod spectate;
mod stream;
mod table;
mod unreadable;
mod watch;
mod who;

use std::sync::Arc;

pub(crate) use app::App;
use axum::{
    Router,
    http::{Method, Uri},
    middleware::from_fn_with_state,
    routing::any,
};
use tickpit_protocol::ErrorCode;
use tickpit_text::quote;
use utoipa_axum::router::OpenApiRouter;

use crate::{http::Refused, league_host::ORDERS_PATH};

pub(crate) fn router(app: &Arc<App>) -> Router {
    let mut router = OpenApiRouter::new();
    for table::Route { handler: (schemas, paths, handler), policy } in table::routes() {
        let dispatch = from_fn_with_state((Arc::clone(app), policy), dispatch::dispatch);
        router = router.routes((schemas, paths, handler.route_layer(dispatch)));
    }
    let router = (Router::from(router).merge(app.web_app.clone().routes(app.gate.prefix())))
        .route(ORDERS_PATH, any(leagues::queue::open_for_another_node))
        .fallback(unknown_route)
        .method_not_allowed_fallback(wrong_method);
    let router = app.gate.protect(router.with_state(Arc::clone(app)), &feel::HEADERS);
    router.layer(from_fn_with_state(Arc::clone(app), pacing::pace))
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
