//! A player's routes.

use std::{sync::Arc, time::Duration};

use axum::{Extension, body::Body, extract::State, http::StatusCode};
use tickpit_protocol::{
    ArenaSummary, Command, Error, ErrorCode, FrameReply, JoinRequest, Joined, Queued, Reply,
    TilesMode,
};
use tickpit_session::{Channel, FrameRequest, PlayerNumber};
use tickpit_text::quote;

use super::socket;
use crate::{
    app::App,
    auth::Caller,
    connections::Peer,
    extract::{Query, Segments, read_json},
    gate::{Address, JoinPermit},
    handshake::Handshake,
    reply::{self, Answer},
    runner::{Handle, Polled, Viewer},
};

const LONGEST_POLL: Duration = Duration::from_secs(30);

type SeatPath = Segments<(String, String)>;

/// The seat that the path names, if the caller holds it.
fn seat(
    app: &App,
    caller: &Caller,
    (id, gaii): &(String, String),
) -> Result<(Handle, PlayerNumber), Error> {
    // A closed arena takes its tokens with it, and "gone" tells its players more than "unknown".
    if matches!(caller, Caller::Unknown(_)) {
        app.arena(id)?;
    }
    let player = caller.require_player(id, gaii)?;
    Ok((app.arena(id)?, player))
}

/// Takes a seat.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/players",
    request_body = JoinRequest,
    responses((status = CREATED, body = Reply<Joined>, description = "The seat")),
)]
pub(crate) async fn join(
    State(app): State<Arc<App>>,
    _: JoinPermit,
    address: Address,
    Segments(id): Segments<String>,
    body: Body,
) -> Answer {
    let arena = app.arena(&id)?;
    let request: JoinRequest = read_json(body).await?;
    let (_, joined) = arena.call(move |runner| runner.join(&request, &address)).await?;
    reply::with_status(StatusCode::CREATED, joined)
}

/// Leaves the arena, even when stunned. The host may remove any player.
#[utoipa::path(
    delete, path = "/api/arenas/{arenaId}/players/{gaii}",
    security(("token" = [])),
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub(crate) async fn leave(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(path): SeatPath,
) -> Answer {
    let (arena, own_seat) = match caller.is_host() {
        true => (app.arena(&path.0)?, None),
        false => seat(&app, &caller, &path).map(|(arena, player)| (arena, Some(player)))?,
    };
    let summary = arena.call(move |runner| {
        let player = own_seat.or(runner.session.seat_named(&path.1).map(|seat| seat.number));
        let nobody = || {
            ErrorCode::NotFound.because(format!(
                "nobody here is called {}; GET the arena for its players",
                quote(&path.1)
            ))
        };
        runner.session.leave(player.ok_or_else(nobody)?, runner.now())?;
        runner.forbid_rewind();
        Ok(runner.summary(&caller))
    });
    reply::ok(summary.await?)
}

/// Queues a command. Its results come in a frame, never in this reply.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/players/{gaii}/actions",
    security(("token" = [])),
    request_body = Command,
    responses((status = ACCEPTED, body = Reply<Queued>, description = "Queued")),
)]
pub(crate) async fn act(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(path): SeatPath,
    body: Body,
) -> Answer {
    let (arena, player) = seat(&app, &caller, &path)?;
    let command: Command = read_json(body).await?;
    let command_id = arena.call(move |runner| runner.submit(player, command)).await?;
    reply::with_status(StatusCode::ACCEPTED, Queued { command_id })
}

/// The player's current frame.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}/players/{gaii}/frame", security(("token" = [])),
    params(
        ("afterTick" = Option<i64>, Query, description = "Waits, up to 30 s, for a later tick or a change of phase"),
        ("baselineRevision" = Option<String>, Query, description = "Leaves `arenaBaseline` out if this is its revision"),
        ("tiles" = Option<TilesMode>, Query, description = "Which tiles to send; `all` by default"),
        ("actionDebug" = Option<bool>, Query, description = "Adds `self.lastActionDebug`"),
        ("contactFeedback" = Option<bool>, Query, description = "Adds `self.lastContactFeedback`"),
    ),
    responses((status = OK, body = Reply<FrameReply>, description = "The frame")),
)]
pub(crate) async fn frame(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(path): SeatPath,
    query: Query,
) -> Answer {
    let (mut arena, player) = seat(&app, &caller, &path)?;
    let request = FrameRequest {
        options: query.frame_options(&["afterTick", "baselineRevision"])?,
        channel: Channel::Poll {
            baseline_revision: query.get("baselineRevision").map(String::from),
        },
    };
    // Every tick is later than a negative one.
    let mut after_tick = query.whole_number("afterTick")?.and_then(|tick| u64::try_from(tick).ok());
    loop {
        let request = request.clone();
        match arena.call(move |runner| runner.poll(player, &request, after_tick)).await? {
            Polled::Frame(body) => return Ok(reply::json(StatusCode::OK, body)),
            Polled::Held(wait) => tokio::time::sleep(wait).await,
            Polled::NotYet(then) => {
                let tick = after_tick.take();
                let change =
                    arena.pulse.wait_for(|now| Some(now.tick) > tick || !now.is_in_phase_of(then));
                _ = tokio::time::timeout(LONGEST_POLL, change).await;
            }
        }
    }
}

/// The player's WebSocket: it sends `ServerMessage` and takes `ClientMessage`.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}/players/{gaii}/stream", security(("token" = []), ("queryToken" = [])),
    params(
        ("tiles" = Option<TilesMode>, Query, description = "Which tiles to send; `all` by default"),
        ("actionDebug" = Option<bool>, Query, description = "Adds `self.lastActionDebug`"),
        ("contactFeedback" = Option<bool>, Query, description = "Adds `self.lastContactFeedback`"),
    ),
    responses((status = SWITCHING_PROTOCOLS, description = "A WebSocket")),
)]
pub(crate) async fn stream(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(path): SeatPath,
    query: Query,
    Extension(peer): Extension<Peer>,
    handshake: Handshake,
) -> Answer {
    let (arena, player) = seat(&app, &query.caller(&app, caller), &path)?;
    let viewer = Viewer::Player(player, query.frame_options(&[])?);
    Ok(handshake
        .accept(move |socket, wire| socket::serve(socket, wire, app, arena, viewer, peer))?)
}
