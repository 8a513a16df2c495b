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
    addresses::{Client, Held},
    auth::Caller,
    http::{Answer, COMPACT, Peer, Query, Segments},
    json::to_json,
    rate_limit::RateLimit,
    routes::{
        App,
        stream::{Ending, NO_REASON, close, ping_timer},
    },
    runner::ArenaHandle,
    socket::{Handshake, SocketWriter, WebSocket},
    stages::{PlayTo, StageKey},
};

/// How long the stream goes on after the match has ended.
const TICKS_AFTER_END: u64 = 120;

const BYTES_BURST: Duration = Duration::from_secs(1);

/// A watcher has nothing to say, so after each message its socket is left unread this long.
const READ_PAUSE: Duration = Duration::from_millis(10);

/// A WebSocket for a renderer: it sends a `StageMessage` at each step, and follows rematches.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}/stage",
    params(
        ("unit" = Option<String>, Query, description = "A player's id or gaii. Default: the arena's pick, else its first living unit."),
        ("look" = Option<String>, Query, description = "A look to use in place of the arena's own"),
        ("compact" = Option<bool>, Query, description = "Compresses messages with permessage-deflate, if the client offers that"),
    ),
    responses((status = SWITCHING_PROTOCOLS, description = "A WebSocket")),
)]
pub async fn stage(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(id): Segments<String>,
    query: Query,
    (client, Extension(peer)): (Client, Extension<Peer>),
    handshake: Handshake,
) -> Answer {
    let arena = app.arenas.get(&id)?;
    choice::refuse_players(&caller)?;
    query.allow_only(["unit", "look", COMPACT].into_iter())?;
    let key = choice::of_arena(&arena, &caller, query.get("unit"), choice::look_in(&app, &query)?)
        .await?
        .key;
    let claim = client.claim_within(Held::Spectators, app.limits.spectators_per_address)?;
    Ok(handshake.accept(query.flag(COMPACT)?, async move |mut socket, writer| {
        app.metrics.streams.inc();
        let ending = tokio::select! {
            Err(ending) = send_steps(&app, arena, key, &caller, &writer) => ending,
            ending = listen(&app, &mut socket, &writer) => ending,
            () = app.lifecycle.until_stopping() => Some((CLOSE_RESTARTING, "the server is restarting")),
        };
        app.metrics.streams.dec();
        close(socket, &writer, ending).await;
        drop((peer, claim));
    })?)
}

async fn listen(app: &App, socket: &mut WebSocket, writer: &SocketWriter) -> Ending {
    let mut pings = ping_timer(app);
    loop {
        let message = tokio::select! {
            message = socket.next() => message?.ok()?,
            _ = pings.tick() => {
                writer.keep_alive();
                continue;
            }
        };
        match message {
            Message::Close(_) => return Some(NO_REASON),
            // The library has the pong ready. Behind a backlog, pongs would only pile up.
            Message::Ping(_) if writer.has_backlog() => _ = writer.flush().await.ok()?,
            _ => {}
        }
        socket.flush().await.ok()?;
        sleep(READ_PAUSE).await;
    }
}

async fn send_steps(
    app: &App,
    mut arena: ArenaHandle,
    mut key: StageKey,
    caller: &Caller,
    writer: &SocketWriter,
) -> Result<Infallible, Ending> {
    let refuse = |error: Error| {
        let closing = match error.code {
            ErrorCode::NotFound => (CLOSE_GONE, "there is nothing more to watch"),
            _ => (CLOSE_RESTARTING, "the server cannot serve this now; connect again"),
        };
        writer.send(&[&to_json(&ServerMessage::Error { error, request_id: None })]);
        Some(closing)
    };
    let (mut cursor, mut bytes, opened) =
        (StageCursor::default(), RateLimit::default(), Instant::now());
    // Once the match has ended: the frames that are still to be sent.
    let mut after_end: Option<RangeInclusive<u64>> = None;
    let mut hold = None;
    loop {
        arena.progress.mark_unchanged();
        let mut request = choice::of_arena(&arena, caller, Some(&key.unit), key.look.clone())
            .await
            .map_err(refuse)?;
        if std::mem::replace(&mut key, request.key.clone()) != key {
            (cursor, after_end, hold) = (StageCursor::default(), None, None);
        }
        request.is_anonymous = caller.require_spectator(&arena.id).is_err();
        if let Some(frames) = &mut after_end {
            request.play_to =
                PlayTo::Lingering(frames.nth(TICKS_PER_STEP as usize - 1).unwrap_or(0));
        }
        let asking = app.stages.ask(request, move |stage| {
            let step = Box::new(stage.step(&mut cursor));
            let end = step.ended.then_some(step.frame);
            (to_json(&StageMessage::Stage { stage: step }), cursor, end)
        });
        let ((text, moved_on, end), renewed) = asking.await.map_err(refuse)?;
        drop(hold.replace(renewed));
        cursor = moved_on;
        after_end = after_end.or(end.map(|end| end + 1..=end + TICKS_AFTER_END));
        writer.send(&[&text]);
        timeout(app.limits.client_timeout, writer.flush()).await.or(Err(None))?.or(Err(None))?;
        bytes.spend(text.len() as u64, app.limits.seat_bytes_per_second, opened.elapsed());
        if let Some(until) = bytes.held_until(BYTES_BURST, opened.elapsed()) {
            sleep_until(opened + until).await;
        }
        tokio::select! {
            moved = arena.progress.changed() => moved.map_err(|_| refuse(arena.failure()))?,
            () = sleep(STEP), if after_end.as_ref().is_some_and(|frames| !frames.is_empty()) => {}
        }
    }
}
