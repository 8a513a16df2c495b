//! Spreading out one address's requests.
//!
//! Even a refusal takes some work, and a match's step waits behind all the work that is ready. So
//! thousands of connections that each ask again at once would slow every match.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    middleware::Next,
    response::Response,
};

use super::App;
use crate::http::bearer_token;

pub(super) async fn pace(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    // A request that another node passed on has had its turn there.
    let is_relayed =
        app.cluster.as_ref().is_some_and(|cluster| cluster.mark_if_relayed(&mut parts));
    let address = (app.gate.client_of(&parts))
        .filter(|_| !is_relayed && !app.tokens.identify(bearer_token(&parts)).is_host());
    app.addresses.client(address).wait_for_turn().await;
    next.run(Request::from_parts(parts, body)).await
}
