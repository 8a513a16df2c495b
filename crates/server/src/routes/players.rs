//! A player's routes.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension,
    body::Body,
    extract::State,
    http::{Method, StatusCode, header},
    response::IntoResponse,
};
use tickpit_protocol::{
    ArenaSummary, Command, Error, FRAMES_PER_SECOND, FrameReply, JoinRequest, Joined, Queued,
    Reply, TilesMode,
};
use tickpit_session::{Channel, FrameRequest};

use super::{
    App,
    access::{PathNames, Seat},
    accounts::owner_of_seat,
    stream,
};
use crate::{
    addresses::Client,
    auth::Caller,
    http::{Address, Answer, COMPACT, Peer, PublicUrl, Query, Segments, read_json, reply},
    runner::{NewSeat, Polled, Runner, StreamKind},
    socket::Handshake,
};

const LONGEST_POLL: Duration = Duration::from_secs(30);

const LAST_FRAME_ID: &str = "lastFrameId";
const FRAME_RATE: &str = "framesPerSecond";

/// Tells a new player its token, and where to play.
pub(super) fn joined(app: &App, address: &Address, seat: NewSeat) -> Joined {
    let NewSeat { arena_id, info, token } = seat;
    let http = app.gate.public_url().map_or_else(|| address.url.clone(), PublicUrl::text);
    Joined::on_server(&http, arena_id, info.player_id, info.gaii, info.team, token)
}

fn last_frame_id(query: &Query) -> Result<Option<u64>, Error> {
    Ok(query.number_within(LAST_FRAME_ID, 0..=i64::MAX)?.map(|id| id as u64))
}

/// Takes a seat. A name that an account owns takes its key.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/players",
    request_body = JoinRequest,
    responses((status = CREATED, body = Reply<Joined>, description = "The seat")),
)]
pub async fn join(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    (address, client): (Address, Client),
    Segments(id): Segments<String>,
    body: Body,
) -> Answer {
    let arena = app.arenas.get(&id)?;
    let request: JoinRequest = read_json(body).await?;
    let owner = owner_of_seat(&app, &caller, &request.gaii).await?;
    let seat = arena.call(move |runner| runner.join(&request, client, owner)).await?;
    reply::with_status(StatusCode::CREATED, joined(&app, &address, seat))
}

/// Leaves the arena, even when stunned. The host may remove any player.
#[utoipa::path(
    delete, path = "/api/arenas/{arenaId}/players/{gaii}",
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub async fn leave(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    seat: Option<Extension<Seat>>,
    Segments(path): Segments<PathNames>,
) -> Answer {
    let (arena, own_seat) = (app.arenas.get(&path.arena_id)?, seat.map(|seat| seat.player));
    let remove = move |runner: &mut Runner| {
        let player = own_seat.map_or_else(|| runner.player_named(&path.gaii), Ok)?;
        runner.remove_player(player)?;
        Ok(runner.summary(&caller))
    };
    reply::ok(if own_seat.is_some() {
        arena.call(remove).await
    } else {
        arena.control_urgently(remove).await
    }?)
}

/// Queues a command. Its results come in a frame, never in this reply.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/players/{gaii}/actions",
    request_body = Command,
    responses((status = ACCEPTED, body = Reply<Queued>, description = "Queued")),
)]
pub async fn act(Extension(Seat { arena, player }): Extension<Seat>, body: Body) -> Answer {
    let command: Command = read_json(body).await?;
    let command_id = arena.call(move |runner| runner.submit(player, command)).await?;
    reply::with_status(StatusCode::ACCEPTED, Queued { command_id })
}

/// The player's current frame.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}/players/{gaii}/frame",
    params(
        ("afterTick" = Option<i64>, Query, description = "Waits, up to 30 s, for a later tick or a change of phase"),
        ("baselineRevision" = Option<String>, Query, description = "Leaves `arenaBaseline` out if this is its revision"),
        ("lastFrameId" = Option<u64>, Query, description = "The `state.frameId` that you read last, or 0. The first frame then has all mail after it."),
        ("tiles" = Option<TilesMode>, Query, description = "Which tiles to send; `all` by default"),
        ("actionDebug" = Option<bool>, Query, description = "Adds `self.lastActionDebug`"),
        ("contactFeedback" = Option<bool>, Query, description = "Adds `self.lastContactFeedback`"),
    ),
    responses((status = OK, body = Reply<FrameReply>, description = "The frame")),
)]
pub async fn frame(
    Extension(Seat { mut arena, player }): Extension<Seat>,
    method: Method,
    query: Query,
) -> Answer {
    let request = FrameRequest {
        options: query.frame_options(&["afterTick", "baselineRevision", LAST_FRAME_ID])?,
        channel: Channel::Poll {
            baseline_revision: query.get("baselineRevision").map(String::from),
            last_frame_id: last_frame_id(&query)?,
        },
    };
    // Every tick is later than a negative one.
    let mut after_tick = query.whole_number("afterTick")?.and_then(|tick| u64::try_from(tick).ok());
    if method == Method::HEAD {
        // Nobody would read the frame, so none is built and no mail is taken.
        return Ok([(header::CONTENT_TYPE, "application/json")].into_response());
    }
    loop {
        let request = request.clone();
        match arena.call(move |runner| runner.poll(player, &request, after_tick)).await? {
            Polled::Frame(body) => return Ok(reply::json(StatusCode::OK, body)),
            Polled::Held(wait) => tokio::time::sleep(wait).await,
            Polled::NotYet(then) => {
                let tick = after_tick.take();
                let change = arena
                    .progress
                    .wait_for(|now| Some(now.tick) > tick || !now.is_in_phase_of(then));
                _ = tokio::time::timeout(LONGEST_POLL, change).await;
            }
        }
    }
}

/// The player's WebSocket: it sends `ServerMessage` and takes `ClientMessage`.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}/players/{gaii}/stream",
    params(
        ("lastFrameId" = Option<u64>, Query, description = "The `state.frameId` that you read last, or 0. The first frame then has all mail after it."),
        ("tiles" = Option<TilesMode>, Query, description = "Which tiles to send; `all` by default"),
        ("actionDebug" = Option<bool>, Query, description = "Adds `self.lastActionDebug`"),
        ("contactFeedback" = Option<bool>, Query, description = "Adds `self.lastContactFeedback`"),
        ("compact" = Option<bool>, Query, description = "Compresses messages with permessage-deflate, if the client offers that"),
        ("framesPerSecond" = Option<f64>, Query, minimum = 0.2, maximum = 20, description = "In real time, fewer frames, each with all mail since the last"),
    ),
    responses((status = SWITCHING_PROTOCOLS, description = "A WebSocket")),
)]
pub async fn stream(
    State(app): State<Arc<App>>,
    Extension(Seat { arena, player }): Extension<Seat>,
    query: Query,
    Extension(peer): Extension<Peer>,
    handshake: Handshake,
) -> Answer {
    let kind = StreamKind::Player {
        player,
        options: query.frame_options(&[LAST_FRAME_ID, COMPACT, FRAME_RATE])?,
        frames_per_second: query.decimal_within(FRAME_RATE, FRAMES_PER_SECOND)?,
        last_frame_id: last_frame_id(&query)?,
    };
    Ok(handshake.accept(query.flag(COMPACT)?, move |socket, writer| {
        stream::serve(socket, writer, app, arena, kind, peer)
    })?)
}
