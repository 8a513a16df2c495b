//! A spectator's routes. They see through fog, so a player's token never opens them in a live
//! match.

use std::sync::Arc;

use axum::{Extension, body::Body, extract::State};
use tickpit_protocol::{Error, Reply, Spectated, WorldReply, WorldView};

use super::{App, access::may_spectate, stream};
use crate::{
    auth::{Caller, Grant},
    http::{Answer, Peer, Query, Segments, read_json, reply},
    runner::{ArenaHandle, StreamKind},
    socket::Handshake,
};

/// The world as it is now, for a spectator, or for whoever may know how the match came out.
pub(super) async fn snapshot(arena: &ArenaHandle, caller: Caller) -> Result<WorldView, Error> {
    let admission = may_spectate(arena, &caller);
    let viewing = arena.call(move |runner| {
        admission.or_else(
            |refusal| if runner.shows_outcome_to(&caller) { Ok(()) } else { Err(refusal) },
        )?;
        Ok(runner.world())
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
    responses((status = SWITCHING_PROTOCOLS, description = "A WebSocket")),
)]
pub async fn stream(
    State(app): State<Arc<App>>,
    Segments(id): Segments<String>,
    Extension(peer): Extension<Peer>,
    handshake: Handshake,
) -> Answer {
    let arena = app.arenas.get(&id)?;
    Ok(handshake.accept(move |socket, writer| {
        stream::serve(socket, writer, app, arena, StreamKind::Spectator, peer)
    })?)
}

/// A WebSocket of what one seat sees and does: it sends the `onlook` and `match-ended` kinds of
/// `ServerMessage`, and takes nothing from the player.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}/onlook",
    params(("unit" = Option<String>, Query, description = "A player's id or gaii. The token of a `watchUrl` needs none.")),
    responses((status = SWITCHING_PROTOCOLS, description = "A WebSocket")),
)]
pub async fn onlook(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(id): Segments<String>,
    query: Query,
    Extension(peer): Extension<Peer>,
    handshake: Handshake,
) -> Answer {
    let arena = app.arenas.get(&id)?;
    query.allow_only(["unit"].into_iter())?;
    let own = match caller {
        Caller::Holder(Grant::Onlooker { ref arena_id, number }) if *arena_id == arena.id => {
            Some(number)
        }
        _ => None,
    };
    let admission = may_spectate(&arena, &caller);
    own.map_or_else(|| admission.clone(), |_| Ok(()))?;
    let named = query.get("unit").map(String::from);
    let choosing = arena.call(move |runner| {
        let named = named.map(|name| runner.find_unit(&name).map(|seat| seat.number));
        let missing = || Error::invalid("unit", "is missing; add ?unit= with a player's id");
        let player = named.transpose()?.or(own).ok_or_else(missing)?;
        if Some(player) != own {
            admission?;
        }
        runner.check_room_for_onlooker(player).map(|()| player)
    });
    let kind = StreamKind::Onlooker(choosing.await?);
    Ok(handshake
        .accept(move |socket, writer| stream::serve(socket, writer, app, arena, kind, peer))?)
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
