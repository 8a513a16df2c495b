//! A finished match's frames and chase view. Whoever may have its replay may have these, since they
//! follow from it.

use std::sync::Arc;

use axum::{Extension, extract::State};
use tickpit_feel::StagePage;
use tickpit_protocol::{FramePage, FrameReply, Reply, TilesMode};

use super::{App, matches::players_in, replay::find_replay};
use crate::{
    addresses::{Client, Held},
    archive,
    auth::Caller,
    http::{Answer, Query, Segments},
    reruns::{Part, Request},
};

/// Fewer than there are reruns, so that one address cannot hold them all.
const MAX_WAITING_PER_ADDRESS: usize = 6;

type Asked = (Extension<Caller>, Client, Segments<String>, Query);

async fn answer(app: &App, asked: Asked, part: Part) -> Answer {
    let (Extension(caller), client, Segments(id), query) = asked;
    let mut request = Request::read(part, &query)?;
    let (found, seats) = find_replay(app, &caller, &id).await?;
    let own_unit = || players_in(&found, &seats).next().map(|id| id.to_string());
    request.unit = request.unit.or_else(own_unit);
    let _claim = client.claim_within(Held::Reruns, MAX_WAITING_PER_ADDRESS)?;
    let (store, session_id) = (Arc::clone(&app.store), found.result.session_id);
    let open = Box::new(move || archive::open_replay(&*store, &session_id));
    app.reruns.answer(&id, open, request).await
}

/// The frame that a unit had at a tick of a finished match.
///
/// It is simulated from the replay, so it lacks what depended on real time: `frameId`, `timeBankSeconds`, and
/// notices of timeouts and restarts.
#[utoipa::path(
    get, path = "/api/matches/{sessionId}/frame",
    params(
        ("unit" = Option<String>, Query, description = "A player's id or gaii. Default: your token's seat, else the first player that is still up."),
        ("tick" = Option<u64>, Query, description = "The reply is the unit's latest frame at or before it. Default: the match's last."),
        ("tiles" = Option<TilesMode>, Query, description = "Which tiles to send; `all` by default"),
        ("actionDebug" = Option<bool>, Query, description = "Adds `self.lastActionDebug`"),
        ("contactFeedback" = Option<bool>, Query, description = "Adds `self.lastContactFeedback`"),
    ),
    responses((status = OK, body = Reply<FrameReply>, description = "The frame")),
)]
pub async fn frame(State(app): State<Arc<App>>, asked: Asked) -> Answer {
    answer(&app, asked, Part::Frame).await
}

/// A unit's frames in a finished match, a page at a time.
#[utoipa::path(
    get, path = "/api/matches/{sessionId}/frames",
    params(
        ("unit" = Option<String>, Query, description = "A player's id or gaii. Default: your token's seat, else the first player that is still up."),
        ("tick" = Option<u64>, Query, description = "Where the page begins: 0 by default, or the last page's `nextTick`"),
        ("limit" = Option<u32>, Query, minimum = 1, maximum = 200, description = "40 by default. A page of a large match has fewer."),
        ("tiles" = Option<TilesMode>, Query, description = "Which tiles to send; `all` by default"),
        ("actionDebug" = Option<bool>, Query, description = "Adds `self.lastActionDebug`"),
        ("contactFeedback" = Option<bool>, Query, description = "Adds `self.lastContactFeedback`"),
    ),
    responses((status = OK, body = Reply<FramePage>, description = "One page")),
)]
pub async fn frames(State(app): State<Arc<App>>, asked: Asked) -> Answer {
    answer(&app, asked, Part::Frames).await
}

/// A finished match's stage for a renderer, a page at a time.
///
/// After a seek the stage begins 3 s before `tick`, so it lacks what earlier cues and scripts left. `/feel` plays
/// the whole match.
#[utoipa::path(
    get, path = "/api/matches/{sessionId}/stage",
    params(
        ("unit" = Option<String>, Query, description = "A player's id or gaii. Default: your token's seat, else the first player that is still up."),
        ("tick" = Option<u64>, Query, description = "Where the page begins: 0 by default, or the last page's `nextTick`"),
        ("limit" = Option<u32>, Query, minimum = 1, maximum = 200, description = "40 by default. A page of a large match has fewer."),
        ("look" = Option<String>, Query, description = "A look to use in place of the arena's own"),
    ),
    responses((status = OK, body = Reply<StagePage>, description = "One page")),
)]
pub async fn stage(State(app): State<Arc<App>>, asked: Asked) -> Answer {
    answer(&app, asked, Part::Stage).await
}
