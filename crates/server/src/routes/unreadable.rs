//! The host's view of stored matches that this server cannot read.

use std::sync::Arc;

use axum::extract::State;
use tickpit_protocol::{ErrorCode, Reply, UnreadableMatch};
use tickpit_text::quote;

use super::App;
use crate::{
    auth::Caller,
    errors::cannot_write,
    http::{Answer, Segments, reply},
};

/// The stored matches that this server cannot resume, or cannot make a replay of. They are kept as they are.
#[utoipa::path(
    get, path = "/api/unreadable", operation_id = "list_unreadable",
    responses((status = OK, body = Reply<Vec<UnreadableMatch>>, description = "Usually none")),
)]
pub async fn list(State(app): State<Arc<App>>) -> Answer {
    reply::ok(app.unreadable.all())
}

/// Gives up on an unreadable match: its arena closes, and it gets no replay. Its journal is kept.
#[utoipa::path(
    delete, path = "/api/unreadable/{sessionId}", operation_id = "abandon_unreadable",
    responses((status = OK, body = Reply<UnreadableMatch>, description = "The match that was given up")),
)]
pub async fn abandon(State(app): State<Arc<App>>, Segments(id): Segments<String>) -> Answer {
    let found = app.unreadable.get(&id).ok_or_else(|| {
        ErrorCode::NotFound.because(format!(
            "there is no unreadable match {}; GET /api/unreadable lists them",
            quote(&id)
        ))
    })?;
    // Its arena may have resumed from a snapshot, though its replay cannot be made.
    let runs_here = match app.arenas.get(&found.arena_id) {
        Ok(arena) => arena.summary(Caller::HOST).await?.state.session_id == found.session_id,
        Err(_) => false,
    };
    if runs_here || !app.store.abandon(&id).await.map_err(cannot_write)? {
        let message = "its arena is running; reset or delete the arena first";
        return Err(ErrorCode::WrongPhase.because(message).into());
    }
    app.unreadable.remove(&id);
    tracing::warn!(
        arena = &*found.arena_id,
        session = id,
        "the host gave up on a match; its journal is kept"
    );
    reply::ok(found)
}
