//! A stage's WebSocket. It asks for the next step only once the last is written, so a slow reader
//! gets fewer, and each is current.

use std::{convert::Infallible, ops::RangeInclusive, sync::Arc, time::Duration};

use axum::{Extension, extract::State};
use futures_util::{SinkExt, StreamExt};
use tickpit_feel::{StageCursor, StageMessage};
use tickpit_protocol::{
    CLOSE_GONE, CLOSE_RESTARTING, Error, ErrorCode, ServerMessage, TICKS_PER_STEP,
};
use tickpit_session::STEP;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_tungstenite::tungstenite::Message;

use super::choice;
use crate::{
    app::{self, App},
    auth::Caller,
    connections::Peer,
    extract::{Query, Segments},
    handshake::{Handshake, WebSocket},
    pace::Pace,
    reply::{Answer, to_json},
    routes::{
        socket::{Ending, NO_REASON, part},
        spectate::admit,
    },
    runner::Handle,
    stages::{Bill, Reach},
    wire::Wire,
};

/// How long the stream goes on after the match has ended.
const ENCORE_TICKS: u64 = 120;

const BYTES_BURST: Duration = Duration::from_secs(1);

/// A watcher has nothing to say, so after each message its socket is left unread this long.
const DEAFNESS: Duration = Duration::from_millis(10);

/// A WebSocket for a renderer: it sends a `StageMessage` at each step, and follows rematches.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}/stage",
    security((), ("token" = []), ("queryToken" = [])),
    params(
        ("unit" = Option<String>, Query, description = "A player's id or gaii. Default: the arena's pick, else its first living unit."),
        ("look" = Option<String>, Query, description = "A look to use in place of the arena's own"),
    ),
    responses((status = SWITCHING_PROTOCOLS, description = "A WebSocket")),
)]
pub(crate) async fn stage(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(id): Segments<String>,
    query: Query,
    Extension(peer): Extension<Peer>,
    handshake: Handshake,
) -> Answer {
    let (arena, caller) = (app.arena(&id)?, query.caller(&app, caller));
    choice::refuse_players(&caller)?;
    admit(&arena, &caller)?;
    query.allow_only(["unit", "look"].into_iter())?;
    let bill =
        choice::of_arena(&arena, query.get("unit"), choice::look_in(&app, &query)?).await?.bill;
    let is_a_stranger = caller.require_spectator(&arena.id).is_err();
    Ok(handshake.accept(async move |mut socket, wire| {
        app.metrics.streams.inc();
        let ending = tokio::select! {
            Err(ending) = send_steps(&app, arena, bill, is_a_stranger, &wire) => ending,
            ending = listen(&mut socket, &wire) => ending,
            () = app.reaches(app::Stage::Stopping) => Some((CLOSE_RESTARTING, "the server is restarting")),
        };
        app.metrics.streams.dec();
        part(socket, &wire, ending).await;
        drop(peer);
    })?)
}

async fn listen(socket: &mut WebSocket, wire: &Wire) -> Ending {
    loop {
        match socket.next().await?.ok()? {
            Message::Close(_) => return Some(NO_REASON),
            // The library has the pong ready. Behind a backlog, pongs would only pile up.
            Message::Ping(_) if wire.has_backlog() => _ = wire.flush().await.ok()?,
            _ => {}
        }
        socket.flush().await.ok()?;
        sleep(DEAFNESS).await;
    }
}

async fn send_steps(
    app: &App,
    mut arena: Handle,
    mut bill: Bill,
    is_a_stranger: bool,
    wire: &Wire,
) -> Result<Infallible, Ending> {
    let refuse = |error: Error| {
        let closing = match error.code {
            ErrorCode::NotFound => (CLOSE_GONE, "there is nothing more to watch"),
            _ => (CLOSE_RESTARTING, "the server cannot serve this now; connect again"),
        };
        wire.send(&[&to_json(&ServerMessage::Error { error, request_id: None })]);
        Some(closing)
    };
    let (mut cursor, mut bytes, opened) = (StageCursor::default(), Pace::default(), Instant::now());
    // Once the match has ended: the frames that are still to be sent.
    let mut encore: Option<RangeInclusive<u64>> = None;
    let mut ticket = None;
    loop {
        arena.pulse.mark_unchanged();
        let mut showing =
            choice::of_arena(&arena, Some(&bill.unit), bill.look.clone()).await.map_err(refuse)?;
        if std::mem::replace(&mut bill, showing.bill.clone()) != bill {
            (cursor, encore, ticket) = (StageCursor::default(), None, None);
        }
        showing.is_for_a_stranger = is_a_stranger;
        if let Some(frames) = &mut encore {
            showing.reach = Reach::Lingering(frames.nth(TICKS_PER_STEP as usize - 1).unwrap_or(0));
        }
        let asking = app.stages.ask(showing, move |stage| {
            let step = Box::new(stage.step(&mut cursor));
            let end = step.ended.then_some(step.frame);
            (to_json(&StageMessage::Stage { stage: step }), cursor, end)
        });
        let ((text, moved_on, end), renewed) = asking.await.map_err(refuse)?;
        drop(ticket.replace(renewed));
        cursor = moved_on;
        encore = encore.or(end.map(|end| end + 1..=end + ENCORE_TICKS));
        wire.send(&[&text]);
        timeout(app.limits.client_patience, wire.flush()).await.or(Err(None))?.or(Err(None))?;
        bytes.spend(text.len() as u64, app.limits.seat_bytes_per_second, opened.elapsed());
        if let Some(until) = bytes.held_until(BYTES_BURST, opened.elapsed()) {
            sleep_until(opened + until).await;
        }
        tokio::select! {
            moved = arena.pulse.changed() => moved.map_err(|_| refuse(arena.failure()))?,
            () = sleep(STEP), if encore.as_ref().is_some_and(|frames| !frames.is_empty()) => {}
        }
    }
}
