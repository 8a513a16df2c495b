//! Getting each request to the node that can answer it.

use std::{sync::Arc, time::Duration};

use axum::{
    body::{Body, Bytes},
    extract::{FromRequestParts, Request, State},
    http::{HeaderValue, Method, StatusCode, header, request::Parts},
    middleware::Next,
    response::{IntoResponse, Response},
};
use percent_encoding::percent_decode_str;
use tickpit_protocol::{Error, ErrorCode, PlayRequest, input::Input};
use tickpit_store::Node;
use tokio::time::{Instant, sleep, timeout};

use super::{
    Cluster, Lobby, Owner, Relayed,
    link::{Miss, NOT_HERE, ROSTER},
    tunnel,
};
use crate::{
    DEMO_ARENA_ID,
    app::{App, Stage, cannot_read, moving, stopping},
    auth::Caller,
    extract::{MAX_ARENA_BYTES, MAX_COMMAND_BYTES, Query, read_bytes},
    gate::{Address, JoinPermit},
    reply::{Answer, Refused, to_json},
    viewer::wants_a_page,
};

/// A request for an arena that is changing hands is held this long. That outlasts a takeover, and
/// not a WebSocket client's patience.
const HOLD: Duration = Duration::from_secs(8);
const HOLD_PAUSE: Duration = Duration::from_millis(100);

const LOBBY_PATIENCE: Duration = Duration::from_secs(10);

/// What decides where a request goes.
enum Errand {
    Anywhere,
    Arena(String),
    NewArena,
    Play,
}

pub(crate) async fn route(
    State((app, cluster)): State<(Arc<App>, Arc<Cluster>)>,
    request: Request,
    next: Next,
) -> Answer {
    let (mut parts, body) = request.into_parts();
    let errand = errand(&app, &cluster, &mut parts).await?;
    if let Some(relayed) = cluster.link.relayed(&parts.headers) {
        if cluster.is_misdelivered(&parts.headers) {
            return Ok(not_here());
        }
        parts.extensions.insert(relayed);
        if let Errand::Arena(id) = errand
            && !matches!(cluster.owner_of(&app, &id).await.map_err(cannot_read)?, Owner::Here)
        {
            return Ok(not_here());
        }
        let asks_for_roster = parts.uri.path() == "/readyz";
        let mut response = answer_here(&cluster, Request::from_parts(parts, body), next).await?;
        if asks_for_roster {
            let epochs =
                Vec::from_iter(cluster.roster.borrow().nodes.iter().map(|node| node.epoch));
            response
                .headers_mut()
                .extend(HeaderValue::try_from(to_json(&epochs)).map(|it| (ROSTER, it)));
        }
        return Ok(response);
    }
    let limit = match &errand {
        Errand::Anywhere => None,
        Errand::Arena(id) => (!cluster.runs(&app, id)).then_some(MAX_COMMAND_BYTES),
        Errand::NewArena => Some(MAX_ARENA_BYTES),
        Errand::Play => Some(MAX_COMMAND_BYTES),
    };
    let Some(limit) = limit else {
        return answer_here(&cluster, Request::from_parts(parts, body), next).await;
    };
    let is_join = matches!(errand, Errand::Play) || parts.uri.path().ends_with("/players");
    if is_join && parts.method == Method::POST {
        JoinPermit::from_request_parts(&mut parts, &app).await?;
    }
    let address = Address::from_request_parts(&mut parts, &app).await?;
    let body = read_bytes(body, limit).await?;
    let letter = Letter { app: &app, cluster: &cluster, parts, body, address, next };
    match errand {
        Errand::Arena(id) => letter.for_arena(&id).await,
        Errand::Play => letter.for_a_seat().await,
        Errand::NewArena | Errand::Anywhere => letter.for_a_new_arena(None).await,
    }
}

fn not_here() -> Response {
    ([(NOT_HERE, "1")], Refused::from(moving())).into_response()
}

async fn errand(app: &Arc<App>, cluster: &Cluster, parts: &mut Parts) -> Result<Errand, Refused> {
    let uri = parts.uri.clone();
    let segments: Vec<_> = uri.path().split('/').skip(1).take(3).collect();
    let arena = |id: &str| Errand::Arena(percent_decode_str(id).decode_utf8_lossy().into_owned());
    let is_post = parts.method == Method::POST;
    Ok(match segments[..] {
        ["api", "arenas", id] => arena(id),
        ["watch", id] if !wants_a_page(&parts.method, &parts.headers) => arena(id),
        ["api", "play"] if is_post => Errand::Play,
        ["api", "arenas"] if is_post && Caller::from_request_parts(parts, app).await?.is_host() => {
            Errand::NewArena
        }
        ["api", "whoami"] => {
            let caller = Caller::from_request_parts(parts, app).await?;
            arena_of(app, &caller).await?.map_or(Errand::Anywhere, Errand::Arena)
        }
        ["feel" | "entities"] => {
            let query = Query::from_request_parts(parts, app).await?;
            let caller = query.caller(app, Caller::from_request_parts(parts, app).await?);
            let id = match (query.get("match"), query.get("arena"), &caller) {
                (Some(_), ..) => None,
                (_, Some(id), _) => Some(id.into()),
                (_, _, Caller::Unknown(_)) => arena_of(app, &caller).await?,
                (_, _, Caller::Holder(_)) if !caller.is_host() => None,
                _ if cluster.demo_host().is_some() => Some(DEMO_ARENA_ID.into()),
                _ => cluster.database.arena_ids(1).await.map_err(cannot_read)?.pop(),
            };
            id.map_or(Errand::Anywhere, Errand::Arena)
        }
        _ => Errand::Anywhere,
    })
}

/// The arena of a token that this node does not know.
async fn arena_of(app: &App, caller: &Caller) -> Result<Option<String>, Error> {
    let Caller::Unknown(hash) = caller else { return Ok(None) };
    Ok(app.store.arena_of_token(hash).await.map_err(cannot_read)?.map(|id| id.to_string()))
}

/// An arena that is lost to another node in the meantime must not pass for one that has closed.
async fn answer_here(cluster: &Cluster, request: Request, next: Next) -> Answer {
    let epoch = cluster.database.epoch();
    let response = next.run(request).await;
    let seems_gone = [StatusCode::NOT_FOUND, StatusCode::UNAUTHORIZED].contains(&response.status());
    if seems_gone && cluster.database.epoch() != epoch {
        return Err(moving().into());
    }
    Ok(response)
}

/// A client's request, whole, so that it can be sent more than once.
struct Letter<'a> {
    app: &'a Arc<App>,
    cluster: &'a Cluster,
    parts: Parts,
    body: Bytes,
    address: Address,
    next: Next,
}

impl Letter<'_> {
    async fn for_arena(&self, id: &str) -> Answer {
        let deadline = Instant::now() + HOLD;
        loop {
            match self.cluster.owner_of(self.app, id).await.map_err(cannot_read)? {
                Owner::Here => return self.here(None).await,
                Owner::There(node) => {
                    if let Some(response) = self.there(&node, None).await? {
                        return Ok(response);
                    }
                }
                Owner::Changing => {}
            }
            if self.app.is_stopping() {
                return Err(stopping().into());
            }
            if Instant::now() > deadline {
                return Err(moving().into());
            }
            sleep(HOLD_PAUSE).await;
        }
    }

    async fn for_a_new_arena(&self, lobby: Option<Lobby>) -> Answer {
        if let Some(node) = self.cluster.place(self.app)
            && let Some(response) = self.there(&node, lobby.clone()).await?
            && response.status() != StatusCode::SERVICE_UNAVAILABLE
        {
            return Ok(response);
        }
        self.here(lobby).await
    }

    /// Players who name one template meet in one lobby, whichever nodes they came to.
    async fn for_a_seat(&self) -> Answer {
        let template = match PlayRequest::from_text(&self.body).map(|request| request.template) {
            Ok(None) => return self.for_a_new_arena(None).await,
            Ok(Some(template)) if self.app.catalog.get(&template).is_ok() => template,
            _ => return self.here(None).await,
        };
        let locking = timeout(LOBBY_PATIENCE, async {
            let turn = self.cluster.seating.lock().await;
            (turn, self.cluster.database.lock_lobby(&template).await)
        });
        let busy = |_| ErrorCode::Unavailable.because("the lobbies are busy; try again");
        let (_turn, lock) = locking.await.map_err(busy)?;
        let lock = lock.map_err(cannot_read)?;
        if let Some(id) = &lock.lobby {
            let lobby = Some(Lobby::Open(Arc::clone(id)));
            let response = match self.cluster.owner_of(self.app, id).await.map_err(cannot_read)? {
                Owner::Here => Some(self.here(lobby).await?),
                Owner::There(node) if node.lease_spent < super::FRESH => {
                    self.there(&node, lobby).await?
                }
                _ => None,
            };
            // The lobby is full, has started or has gone. After a 503 the player may be seated there.
            let has_no_seat = |it: &Response| matches!(it.status().as_u16(), 403 | 404 | 409);
            if let Some(response) = response.filter(|it| !has_no_seat(it)) {
                return Ok(response);
            }
        }
        self.for_a_new_arena(Some(Lobby::New)).await
    }

    async fn here(&self, lobby: Option<Lobby>) -> Answer {
        let mut request = Request::from_parts(self.parts.clone(), Body::from(self.body.clone()));
        request.extensions_mut().insert(Relayed { address: self.address.clone(), lobby });
        answer_here(self.cluster, request, self.next.clone()).await
    }

    /// None if that node has done nothing with it.
    async fn there(&self, node: &Node, lobby: Option<Lobby>) -> Result<Option<Response>, Error> {
        let relayed = Relayed { address: self.address.clone(), lobby };
        let sending = self.cluster.send(node, &self.parts, self.body.clone(), &relayed);
        let outcome = tokio::select! {
            outcome = sending => outcome,
            // A long poll must not hold up this node's leaving.
            () = self.app.reaches(Stage::Stopping), if self.parts.method == Method::GET => {
                return Err(stopping());
            }
        };
        let mut response = match outcome {
            Ok(response) => response,
            Err(Miss::NothingDone) => return Ok(None),
            Err(Miss::OutcomeUnknown) => {
                return Err(ErrorCode::Unavailable.because(
                    "the arena's node has gone silent, and this request may have taken effect; try again",
                ));
            }
        };
        self.app.metrics.forwarded_requests.inc();
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            let (owner, departure) =
                (hyper::upgrade::on(&mut response), self.cluster.departure_of(node.epoch));
            tokio::spawn(tunnel::run(
                Arc::clone(self.app),
                self.parts.extensions.clone(),
                owner,
                departure,
            ));
        } else {
            response.headers_mut().remove(header::CONNECTION);
        }
        Ok(Some(response.map(Body::new)))
    }
}
