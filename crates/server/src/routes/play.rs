//! `POST /api/play`: from nothing to a seat in one request.

use std::sync::Arc;

use axum::{Extension, body::Body, extract::State, http::StatusCode};
use tickpit_arena::{Arena, Spectators};
use tickpit_protocol::{BotKind, Clock, Error, ErrorCode, JoinRequest, Joined, PlayRequest, Reply};
use tickpit_store::Holder;
use tickpit_text::quote;

use crate::{
    app::App,
    cluster::{Lobby, Relayed},
    extract::read_json,
    gate::{Address, JoinPermit},
    random::new_arena_id,
    reply::{self, Answer},
    runner::{Purpose, Runner},
};

const DUEL: &str = "duel";

/// Takes a seat: in a duel against a house bot that starts at once, or in a template's open lobby.
#[utoipa::path(
    post, path = "/api/play",
    request_body = PlayRequest,
    responses((status = CREATED, body = Reply<Joined>, description = "The seat")),
)]
pub(crate) async fn play(
    State(app): State<Arc<App>>,
    _: JoinPermit,
    address: Address,
    relayed: Option<Extension<Relayed>>,
    body: Body,
) -> Answer {
    let PlayRequest { gaii, template, team, opponent } = read_json(body).await?;
    let seeker = Seeker { request: JoinRequest { gaii, team, join_code: None }, address };
    let joined = match (template, opponent) {
        (None, opponent) => {
            let mut arena = public_form(&app, DUEL)?;
            arena.fill_with_bots = opponent.or(arena.fill_with_bots);
            seeker.open(&app, arena, None).await?
        }
        (Some(template), None) => match relayed.and_then(|relayed| relayed.0.lobby) {
            None => seeker.find_lobby(&app, template).await?,
            Some(Lobby::New) => {
                seeker.open(&app, public_form(&app, &template)?, Some(template)).await?
            }
            Some(Lobby::Open(id)) => {
                app.arena(&id)?.call(move |runner| seeker.sit(runner, false)).await?
            }
        },
        (Some(_), Some(_)) => {
            let why = "only the duel that starts at once has one; remove it or `template`";
            return Err(Error::invalid("opponent", why).into());
        }
    };
    reply::with_status(StatusCode::CREATED, joined)
}

/// A template as strangers play it: no seed that they could know, no spectating through fog, and no
/// seat left empty.
fn public_form(app: &App, name: &str) -> Result<Arena, Error> {
    let template = &app.catalog.get(name)?.arena;
    if template.is_private() || template.clock == Clock::Manual {
        let why = if template.is_private() { "is private" } else { "is on the manual clock" };
        let message =
            format!("{} {why}; only the host can open it, with POST /api/arenas", quote(name));
        return Err(ErrorCode::Forbidden.because(message).in_field("template"));
    }
    Ok(Arena {
        seed: None,
        spectators: Spectators::Token,
        min_players: template.min_players.min(1),
        fill_with_bots: template.fill_with_bots.or(Some(BotKind::Hunter)),
        ..Arena::clone(template)
    })
}

#[derive(Clone)]
struct Seeker {
    request: JoinRequest,
    address: Address,
}

impl Seeker {
    async fn find_lobby(self, app: &Arc<App>, template: String) -> Result<Joined, Error> {
        let arena = public_form(app, &template)?;
        // Held throughout, so that two who come at once meet in one lobby.
        let mut lobbies = app.open_lobbies.lock().await;
        if let Some(lobby) = lobbies.get(&template).and_then(|id| app.arena(id).ok()) {
            let seeker = self.clone();
            match lobby.call(move |runner| seeker.sit(runner, false)).await {
                Err(error) if error.code != ErrorCode::InvalidRequest => {}
                outcome => return outcome,
            }
        }
        let joined = self.open(app, arena, Some(template.clone())).await?;
        lobbies.insert(template, Arc::clone(&joined.arena_id));
        Ok(joined)
    }

    /// An arena that is no template's lobby starts at once.
    async fn open(
        self,
        app: &Arc<App>,
        arena: Arena,
        lobby_of: Option<String>,
    ) -> Result<Joined, Error> {
        let starts_at_once = lobby_of.is_none();
        let purpose = Purpose::Anonymous { lobby_of };
        let berth = app.admit_arena(&purpose)?;
        let furnish = move |runner: &mut Runner| self.sit(runner, starts_at_once);
        app.open_arena((new_arena_id(), purpose, berth), |_| Ok(arena), furnish).await
    }

    fn sit(self, runner: &mut Runner, starts_at_once: bool) -> Result<Joined, Error> {
        let (number, joined) = runner.join(&self.request, &self.address)?;
        if starts_at_once {
            runner.session.start(runner.now())?;
        }
        let token = runner.issue_token(Holder::Onlooker { number: number.0 });
        let watch_url = format!("{}/watch/{}?token={token}", self.address.http(), joined.arena_id);
        Ok(Joined { watch_url: Some(watch_url), ..joined })
    }
}
