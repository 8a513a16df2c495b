//! A spectator's routes. They see through fog, so a player's token never opens them in a live
//! match.

use std::sync::Arc;

use axum::{Extension, body::Body, extract::State};
use tickpit_protocol::{Error, Reply, Spectated, WorldReply, WorldView};

use super::{
    App,
    access::{may_spectate, sight_of},
    stream,
};
use crate::{
    addresses::{Client, Held},
    auth::Caller,
    http::{Answer, COMPACT, Peer, Query, Segments, read_json, reply},
    runner::{ArenaHandle, Sight, StreamKind},
    socket::Handshake,
};

/// The world as it is now, for a spectator, or for whoever may know how the match came out.
pub(super) async fn snapshot(arena: &ArenaHandle, caller: Caller) -> Result<WorldView, Error> {
    let (admission, sight) = (may_spectate(arena, &caller), sight_of(arena, &caller));
    let viewing = arena.call(move |runner| {
        admission.or_else(
            |refusal| if runner.shows_outcome_to(&caller) { Ok(()) } else { Err(refusal) },
        )?;
        runner.world(sight)
    });
    viewing.await
}

/// Everything in the arena, heat included.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}/world",
    responses((status = OK, body = Reply<WorldReply>, description = "The world")),
)]
pub async fn world(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(id): Segments<String>,
) -> Answer {
    reply::ok(WorldReply { world: snapshot(&app.arenas.get(&id)?, caller).await? })
}

/// A WebSocket of the world: it sends the `world` and `match-ended` kinds of `ServerMessage`.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}/spectate",
    params(
        ("compact" = Option<bool>, Query, description = "Compresses messages with permessage-deflate, if the client offers that"),
    ),
    responses((status = SWITCHING_PROTOCOLS, description = "A WebSocket")),
)]
pub async fn stream(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(id): Segments<String>,
    query: Query,
    (client, Extension(peer)): (Client, Extension<Peer>),
    handshake: Handshake,
) -> Answer {
    let arena = app.arenas.get(&id)?;
    let kind = StreamKind::Spectator(sight_of(&arena, &caller));
    let claim = client.claim_within(Held::Spectators, app.limits.spectators_per_address)?;
    Ok(handshake.accept(query.flag(COMPACT)?, move |socket, writer| {
        stream::serve(socket, writer, app, arena, kind, (peer, claim))
    })?)
}

/// A WebSocket of what one seat sees and does: it sends the `onlook` and `match-ended` kinds of
/// `ServerMessage`, and takes nothing from the player.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}/onlook",
    params(
        ("unit" = Option<String>, Query, description = "A player's id or gaii. The token of a `watchUrl`, or a key, needs none."),
        ("compact" = Option<bool>, Query, description = "Compresses messages with permessage-deflate, if the client offers that"),
    ),
    responses((status = SWITCHING_PROTOCOLS, description = "A WebSocket")),
)]
pub async fn onlook(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(id): Segments<String>,
    query: Query,
    (client, Extension(peer)): (Client, Extension<Peer>),
    handshake: Handshake,
) -> Answer {
    let arena = app.arenas.get(&id)?;
    query.allow_only(["unit", COMPACT].into_iter())?;
    let (own, admission) = (caller.watched_seats(&arena.id), may_spectate(&arena, &caller));
    if own.is_empty() {
        admission.clone()?;
    }
    let claim = client.claim_within(Held::Spectators, app.limits.spectators_per_address)?;
    let (named, sight) = (query.get("unit").map(String::from), sight_of(&arena, &caller));
    let choosing = arena.call(move |runner| {
        let named = named.map(|name| runner.find_unit(&name).map(|seat| seat.number));
        let missing = || Error::invalid("unit", "is missing; add ?unit= with a player's id");
        let player = named.transpose()?.or(own.first().copied()).ok_or_else(missing)?;
        let sight =
            if own.contains(&player) { Sight::Everything } else { admission.map(|()| sight)? };
        runner.check_secrets(sight)?;
        runner.check_room_for_onlooker(player).map(|()| StreamKind::Onlooker(player, sight))
    });
    let kind = choosing.await?;
    Ok(handshake.accept(query.flag(COMPACT)?, move |socket, writer| {
        stream::serve(socket, writer, app, arena, kind, (peer, claim))
    })?)
}

/// Picks the unit that spectators follow, and that `/feel` describes by default.
#[utoipa::path(
    put, path = "/api/arenas/{arenaId}/spectate",
    request_body = Spectated,
    responses((status = OK, body = Reply<Spectated>, description = "The pick")),
)]
pub async fn follow(
    State(app): State<Arc<App>>,
    Segments(id): Segments<String>,
    body: Body,
) -> Answer {
    let arena = app.arenas.get(&id)?;
    let pick: Spectated = read_json(body).await?;
    let player_id = Arc::clone(&pick.player_id);
    arena.call(move |runner| runner.follow(player_id)).await?;
    app.arenas.note_pick(&id);
    reply::ok(pick)
}
