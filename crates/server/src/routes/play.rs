//! `POST /api/play`: from nothing to a seat in one request.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension,
    body::Body,
    extract::State,
    http::{StatusCode, request::Parts},
    response::IntoResponse,
};
use tickpit_arena::{Arena, Spectators};
use tickpit_protocol::{
    BotKind, Clock, Error, ErrorCode, JoinRequest, Joined, PlayRequest, Reply, input::Input,
};
use tickpit_store::Holder;
use tickpit_text::quote;
use tokio::time::timeout;

use super::{App, accounts::owner_of_seat, players::joined};
use crate::{
    addresses::Client,
    auth::Caller,
    cluster::{Lobby, Relayed, WholeRequest},
    errors::cannot_read,
    http::{Address, Answer, MAX_COMMAND_BYTES, read_bytes, reply},
    runner::{HostAction, Opener, Runner},
};

const DUEL: &str = "duel";

const LOBBY_TIMEOUT: Duration = Duration::from_secs(10);

/// Takes a seat: in a template's open lobby, or in an arena of your own. With only a name, that is a duel
/// against a house bot, and starts at once.
#[utoipa::path(
    post, path = "/api/play",
    request_body = PlayRequest,
    responses((status = CREATED, body = Reply<Joined>, description = "The seat")),
)]
pub async fn play(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    (address, client): (Address, Client),
    parts: Parts,
    body: Body,
) -> Answer {
    let request = WholeRequest { body: read_bytes(body, MAX_COMMAND_BYTES).await?, parts, address };
    let asked = PlayRequest::from_text(&request.body)?;
    let arena = public_form(&app, asked.template.as_deref().unwrap_or(DUEL))?;
    let has_own_arena = asked.template.is_none()
        || asked.opponent.is_some()
        || asked.players.is_some()
        || asked.lockstep.is_some()
        || asked.turn_seconds.is_some();
    let arena = if has_own_arena { own_form(arena, &asked)? } else { arena };
    let PlayRequest { gaii, team, template, rename_if_taken, .. } = asked;
    let seeker = SeatSeeker {
        owner: owner_of_seat(&app, &caller, &gaii).await?,
        app,
        request,
        client,
        join: JoinRequest { gaii, team, join_code: arena.join_code.clone(), rename_if_taken },
        arena,
        template: template.filter(|_| !has_own_arena),
    };
    match (seeker.request.parts.extensions.get::<Relayed>(), &seeker.template) {
        (Some(Relayed { lobby }), _) => seeker.sit_here(lobby.as_ref()).await,
        (None, Some(template)) => seeker.find_lobby(template).await,
        (None, None) => seeker.sit(None).await,
    }
}

/// A template as strangers play it: no seed that they could know, no spectating through fog, and no
/// seat left empty.
fn public_form(app: &App, name: &str) -> Result<Arena, Error> {
    let catalog = app.templates.current();
    let template = &catalog.get(name)?.arena;
    if template.is_invitation_only() || template.clock == Clock::Manual {
        let why =
            if template.is_invitation_only() { "is private" } else { "is on the manual clock" };
        let message =
            format!("{} {why}; only the host can open it, with POST /api/arenas", quote(name));
        return Err(ErrorCode::Forbidden.because(message).in_field("template"));
    }
    Ok(Arena {
        seed: None,
        spectators: Spectators::Token,
        min_players: template.min_players.min(1),
        auto_start: true,
        fill_with_bots: template.fill_with_bots.or(Some(BotKind::Hunter)),
        ..Arena::clone(template)
    })
}

/// An arena that starts as soon as it has its players, and that no stranger can join and hold up.
fn own_form(arena: Arena, asked: &PlayRequest) -> Result<Arena, Error> {
    let players = asked.players.unwrap_or(1);
    if players > arena.max_players {
        let (name, most) = (quote(&arena.name), arena.max_players);
        return Err(Error::invalid("players", &format!("{name} seats at most {most}")));
    }
    let arena = match (asked.lockstep == Some(true), asked.turn_seconds) {
        (true, turn) => {
            arena.for_slow_players(turn).map_err(|why| Error::invalid("turnSeconds", &why))?
        }
        (false, Some(_)) => return Err(Error::invalid("turnSeconds", "send `lockstep: true` too")),
        (false, None) => arena,
    };
    Ok(Arena {
        fill_with_bots: asked.opponent.or(arena.fill_with_bots),
        min_players: players,
        lobby_seconds: 0.0,
        join_code: (players > 1 || asked.template.is_some()).then(tickpit_random::random_hex::<8>),
        private: Some(arena.is_private()),
        ..arena
    })
}

struct SeatSeeker {
    app: Arc<App>,
    request: WholeRequest,
    client: Client,
    join: JoinRequest,
    owner: Option<Arc<str>>,
    /// What to open, if no lobby has a seat.
    arena: Arena,
    /// The template whose lobby to look for. Not set for an arena of one's own.
    template: Option<String>,
}

impl SeatSeeker {
    /// Players who name one template meet in one lobby, whichever nodes they came to.
    async fn find_lobby(&self, template: &str) -> Answer {
        let seating = Arc::clone(&self.app.seating.entry(self.arena.name.clone()).or_default());
        let locking = async { (seating.lock().await, self.app.store.lock_lobby(template).await) };
        let busy = |_| ErrorCode::Unavailable.because("the lobbies are busy; try again");
        let (_seating, lock) = timeout(LOBBY_TIMEOUT, locking).await.map_err(busy)?;
        let lock = lock.map_err(cannot_read)?;
        if let Some(id) = lock.lobby.as_ref().filter(|id| !self.app.unreadable.has_arena(id)) {
            let response = self.sit(Some(&Lobby::Open(Arc::clone(id)))).await.into_response();
            // These say that the lobby is full, has started, has gone or has just faulted. After a
            // 503 the player may have a seat there.
            if !matches!(response.status().as_u16(), 403 | 404 | 409 | 500) {
                return Ok(response);
            }
        }
        self.sit(Some(&Lobby::New)).await
    }

    async fn sit(&self, lobby: Option<&Lobby>) -> Answer {
        if let Some(cluster) = &self.app.cluster
            && let Some(response) = cluster.forward_for_room(&self.request, lobby).await?
        {
            return Ok(response);
        }
        self.sit_here(lobby).await
    }

    async fn sit_here(&self, lobby: Option<&Lobby>) -> Answer {
        let (join, client, owner) = (self.join.clone(), self.client.clone(), self.owner.clone());
        let starts_at_once = self.template.is_none() && self.arena.min_players == 1;
        let take_seat = move |runner: &mut Runner| {
            let seat = runner.join(&join, client, owner)?;
            if starts_at_once {
                runner.apply(HostAction::Start)?;
            }
            Ok((runner.issue_token(Holder::Onlooker { number: seat.info.number.0 }), seat))
        };
        let (watch_token, seat) = if let Some(Lobby::Open(id)) = lobby {
            self.app.arenas.get(id)?.call(take_seat).await?
        } else {
            let (opener, arena) =
                (Opener::Anonymous { lobby_of: self.template.clone() }, self.arena.clone());
            self.app.arenas.admit(opener, &self.client)?.open(arena, take_seat).await?
        };
        let address = &self.request.address;
        let watch_url =
            Some(format!("{}/watch/{}?token={watch_token}", address.url, seat.arena_id));
        reply::with_status(
            StatusCode::CREATED,
            Joined {
                watch_url,
                join_code: self.join.join_code.clone(),
                ..joined(&self.app, address, seat)
            },
        )
    }
}
