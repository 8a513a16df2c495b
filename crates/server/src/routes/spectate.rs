//! A spectator's routes. They see through fog, so a player's token never opens them in a live
//! match.

use std::sync::Arc;

use axum::{Extension, body::Body, extract::State};
use tickpit_arena::Spectators;
use tickpit_protocol::{Error, ErrorCode, Reply, Spectated, WorldReply, WorldView};
use tickpit_text::unknown;

use super::socket;
use crate::{
    app::App,
    auth::{Caller, Grant},
    connections::Peer,
    extract::{Query, Segments, read_json},
    handshake::Handshake,
    reply::{self, Answer},
    runner::{Handle, Viewer},
};

pub(super) fn admit(arena: &Handle, caller: &Caller) -> Result<(), Error> {
    match arena.spectators {
        Spectators::Public => Ok(()),
        Spectators::Token => caller.require_spectator(&arena.id),
    }
}

/// The world as it is now, for a spectator, or for whoever may know how the match came out.
pub(super) async fn snapshot(arena: &Handle, caller: Caller) -> Result<WorldView, Error> {
    let admission = admit(arena, &caller);
    let viewing = arena.call(move |runner| {
        admission.or_else(
            |refusal| if runner.shows_outcome_to(&caller) { Ok(()) } else { Err(refusal) },
        )?;
        Ok(runner.world(&mut None))
    });
    viewing.await
}

/// Everything in the arena, heat included.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}/world",
    security((), ("token" = [])),
    responses((status = OK, body = Reply<WorldReply>, description = "The world")),
)]
pub(crate) async fn world(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(id): Segments<String>,
) -> Answer {
    reply::ok(WorldReply { world: snapshot(&app.arena(&id)?, caller).await? })
}

/// A WebSocket of the world: it sends the `world` and `match-ended` kinds of `ServerMessage`.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}/spectate",
    security((), ("token" = []), ("queryToken" = [])),
    responses((status = SWITCHING_PROTOCOLS, description = "A WebSocket")),
)]
pub(crate) async fn stream(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(id): Segments<String>,
    query: Query,
    Extension(peer): Extension<Peer>,
    handshake: Handshake,
) -> Answer {
    let arena = app.arena(&id)?;
    admit(&arena, &query.caller(&app, caller))?;
    Ok(handshake.accept(move |socket, wire| {
        socket::serve(socket, wire, app, arena, Viewer::Spectator, peer)
    })?)
}

/// A WebSocket of what one seat sees and does: it sends the `onlook` and `match-ended` kinds of
/// `ServerMessage`, and takes nothing from the player.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}/onlook",
    security((), ("token" = []), ("queryToken" = [])),
    params(("unit" = Option<String>, Query, description = "A player's id or gaii. The token of a `watchUrl` needs none.")),
    responses((status = SWITCHING_PROTOCOLS, description = "A WebSocket")),
)]
pub(crate) async fn onlook(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(id): Segments<String>,
    query: Query,
    Extension(peer): Extension<Peer>,
    handshake: Handshake,
) -> Answer {
    let (arena, caller) = (app.arena(&id)?, query.caller(&app, caller));
    query.allow_only(["unit"].into_iter())?;
    let own = match caller {
        Caller::Holder(Grant::Onlooker { ref arena_id, number }) if *arena_id == arena.id => {
            Some(number)
        }
        _ => None,
    };
    let admission = admit(&arena, &caller);
    own.map_or_else(|| admission.clone(), |_| Ok(()))?;
    let named = query.get("unit").map(String::from);
    let choosing = arena.call(move |runner| {
        let named = named.map(|name| runner.seat_called(&name, "unit").map(|seat| seat.number));
        let missing = || Error::invalid("unit", "is missing; add ?unit= with a player's id");
        let player = named.transpose()?.or(own).ok_or_else(missing)?;
        if Some(player) != own {
            admission?;
        }
        runner.check_room_for_onlooker(player).map(|()| player)
    });
    let viewer = Viewer::Onlooker(choosing.await?);
    Ok(handshake
        .accept(move |socket, wire| socket::serve(socket, wire, app, arena, viewer, peer))?)
}

/// Picks the unit that spectators follow, and that `/feel` describes by default.
#[utoipa::path(
    put, path = "/api/arenas/{arenaId}/spectate",
    security((), ("token" = [])),
    request_body = Spectated,
    responses((status = OK, body = Reply<Spectated>, description = "The pick")),
)]
pub(crate) async fn follow(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(id): Segments<String>,
    body: Body,
) -> Answer {
    let arena = app.arena(&id)?;
    admit(&arena, &caller)?;
    let pick: Spectated = read_json(body).await?;
    let picking = arena.call(move |runner| {
        let ids: Vec<_> = runner.session.players().map(|seat| &*seat.player_id).collect();
        if !ids.contains(&&*pick.player_id) {
            let message = unknown("player", &pick.player_id, ids.into_iter());
            return Err(ErrorCode::NotFound.because(message).in_field("playerId"));
        }
        runner.spectated = Some(Arc::clone(&pick.player_id));
        Ok(pick)
    });
    let pick = picking.await?;
    arena.note_pick(&app.picks);
    reply::ok(pick)
}
