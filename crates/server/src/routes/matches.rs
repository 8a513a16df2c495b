//! Finished matches: their results and their replays.

use std::{io::Read, sync::Arc, time::Duration};

use axum::{Extension, body::Body, extract::State, http::header, response::IntoResponse};
use futures_util::stream;
use tickpit_journal::JournalError;
use tickpit_protocol::{Error, ErrorCode, FinishedMatch, MapReply, MatchPage, Reply};
use tickpit_store::{MatchQuery, PrivateAccess, ReplayState, StoreError, StoredMatch};
use tickpit_text::quote;
use tokio::{task::spawn_blocking, time::timeout};

use super::App;
use crate::{
    archive,
    auth::Caller,
    errors::cannot_read,
    http::{Address, Answer, Query, Segments, reply},
    unreadable,
};

const DEFAULT_LIMIT: i64 = 50;
const MAX_LIMIT: i64 = 200;

/// How long a request waits for a replay that is still being made.
const REPLAY_TIMEOUT: Duration = Duration::from_secs(25);
const REPLAY_POLL: Duration = Duration::from_secs(1);

const CHUNK_BYTES: u64 = 64 * 1024;

/// A closed arena's tokens are in the store only.
async fn private_matches_of(app: &App, caller: &Caller) -> Result<PrivateAccess, Error> {
    Ok(match caller {
        Caller::Anonymous => PrivateAccess::None,
        _ if caller.is_host() => PrivateAccess::All,
        Caller::Holder(grant) => {
            grant.arena_id().cloned().map_or(PrivateAccess::None, PrivateAccess::OfArena)
        }
        Caller::Unknown(hash) => app
            .store
            .arena_of_token(hash)
            .await
            .map_err(cannot_read)?
            .map_or(PrivateAccess::None, PrivateAccess::OfArena),
    })
}

pub(super) async fn find(
    app: &App,
    caller: &Caller,
    session_id: &str,
) -> Result<StoredMatch, Error> {
    let found = app.store.find_match(session_id).await.map_err(cannot_read)?.ok_or_else(|| {
        ErrorCode::NotFound.because(format!(
            "there is no finished match {}; GET /api/matches lists them",
            quote(session_id)
        ))
    })?;
    let needed = "the host's token or one of its arena's, as the match is private";
    match private_matches_of(app, caller).await? {
        _ if !found.is_private => Ok(found),
        PrivateAccess::All => Ok(found),
        PrivateAccess::OfArena(arena_id) if arena_id == found.arena_id => Ok(found),
        PrivateAccess::OfArena(_) => Err(ErrorCode::Forbidden
            .because(format!("the token is for another arena; this needs {needed}"))),
        PrivateAccess::None => Err(caller.refusal(needed)),
    }
}

fn shown(stored: StoredMatch, address: &Address) -> FinishedMatch {
    let session_id = Arc::clone(&stored.result.session_id);
    FinishedMatch {
        replay_url: (stored.replay != ReplayState::Impossible)
            .then(|| format!("{}/api/matches/{session_id}/replay", address.http())),
        session_id,
        arena_id: stored.arena_id,
        ended_at_ms: stored.ended_at_ms,
        result: stored.result,
    }
}

/// Finished matches, the latest first. A private one is listed only for those who may read it.
#[utoipa::path(
    get, path = "/api/matches",
    params(
        ("limit" = Option<u32>, Query, minimum = 1, maximum = 200, description = "50 by default. A page of large results has fewer."),
        ("cursor" = Option<String>, Query, pattern = "^[0-9]{1,18}$", description = "The last page's `nextCursor`"),
        ("arenaId" = Option<String>, Query, description = "Only this arena's matches"),
    ),
    responses((status = OK, body = Reply<MatchPage>, description = "One page")),
)]
pub async fn list(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    address: Address,
    query: Query,
) -> Answer {
    query.allow_only(["limit", "cursor", "arenaId"].into_iter())?;
    let limit = query.whole_number("limit")?.unwrap_or(DEFAULT_LIMIT);
    if !(1..=MAX_LIMIT).contains(&limit) {
        return Err(Error::invalid(
            "limit",
            &format!("{limit} will not do; write 1 to {MAX_LIMIT}"),
        )
        .into());
    }
    let not_ours =
        |_| Error::invalid("cursor", "is not one of ours; send the last page's `nextCursor`");
    let wanted = MatchQuery {
        private: private_matches_of(&app, &caller).await?,
        arena_id: query.get("arenaId").map(String::from),
        before: query.whole_number("cursor").map_err(not_ours)?,
        limit: limit as u32,
    };
    let page = app.store.matches(&wanted).await.map_err(cannot_read)?;
    if !page.unreadable.is_empty() {
        tracing::debug!(sessions = ?page.unreadable, "a page leaves out results that cannot be read");
    }
    reply::ok(MatchPage {
        matches: page.matches.into_iter().map(|stored| shown(stored, &address)).collect(),
        next_cursor: page.next.map(|next| next.to_string()),
    })
}

/// One finished match.
#[utoipa::path(
    get, path = "/api/matches/{sessionId}",
    responses((status = OK, body = Reply<FinishedMatch>, description = "The match")),
)]
pub async fn show(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    address: Address,
    Segments(id): Segments<String>,
) -> Answer {
    reply::ok(shown(find(&app, &caller, &id).await?, &address))
}

/// The map on which a finished match began.
#[utoipa::path(
    get, path = "/api/matches/{sessionId}/map",
    responses((status = OK, body = Reply<MapReply>, description = "The map")),
)]
pub async fn map(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(id): Segments<String>,
) -> Answer {
    let session_id = find(&app, &caller, &id).await?.result.session_id;
    let reading = spawn_blocking(move || {
        let header = archive::open(&*app.store, &session_id)?.header;
        Ok::<_, JournalError>(header.layout(&header.arena()?)?.map.view())
    });
    let map = reading.await.map_err(|_| no_replay())?.map_err(|error| match error {
        JournalError::Io(cause) => missing_or_failing(cause.into()),
        _ => no_replay(),
    })?;
    reply::ok(MapReply { map })
}

fn missing_or_failing(cause: StoreError) -> Error {
    if matches!(cause, StoreError::Missing) { no_replay() } else { cannot_read(cause) }
}

pub(super) fn no_replay() -> Error {
    ErrorCode::NotFound.because(
        "this match has no replay, as its files could not be read; its result is all there is",
    )
}

/// The replay file. Just after the match, the request waits for it to be made.
#[utoipa::path(
    get, path = "/api/matches/{sessionId}/replay",
    responses((status = OK, content_type = "application/octet-stream", description = "For `tickpit replay`")),
)]
pub async fn replay(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(id): Segments<String>,
) -> Answer {
    let mut progress = app.replays.progress();
    let waiting = timeout(REPLAY_TIMEOUT, async {
        loop {
            let found = find(&app, &caller, &id).await?;
            if found.replay != ReplayState::Pending {
                return Ok::<_, Error>(found);
            }
            if app.unreadable.get(&id).is_some() {
                return Err(unreadable::refusal());
            }
            app.replays.hurry(&found.result.session_id);
            // Another node may be the one to make it.
            _ = timeout(REPLAY_POLL, progress.changed()).await;
        }
    });
    let unfinished =
        |_| ErrorCode::Unavailable.because("the replay is still being made; try again");
    let found = waiting.await.map_err(unfinished)??;
    if found.replay == ReplayState::Impossible {
        return Err(no_replay().into());
    }
    let session_id = Arc::clone(&found.result.session_id);
    let opening = spawn_blocking(move || app.store.read_replay(&session_id)).await;
    let (file, length) = opening
        .unwrap_or_else(|cause| Err(std::io::Error::from(cause).into()))
        .map_err(missing_or_failing)?;
    let chunks = stream::try_unfold(file, async |mut file| {
        let reading = spawn_blocking(move || {
            let mut chunk = Vec::new();
            let count = (&mut file).take(CHUNK_BYTES).read_to_end(&mut chunk)?;
            Ok::<_, std::io::Error>((count > 0).then_some((chunk, file)))
        });
        reading.await?
    });
    let name = &found.result.session_id;
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".into()),
        (header::CONTENT_LENGTH, length.to_string()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}.replay\"")),
    ];
    Ok((headers, Body::from_stream(chunks)).into_response())
}
