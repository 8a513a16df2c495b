//! Waiting for a league's match, and opening one for the node that has paired it.

use std::sync::Arc;

use axum::{
    Extension,
    body::Body,
    extract::State,
    http::{StatusCode, request::Parts},
};
use tickpit_league::{Assignment, MatchOrder, OwnedSeat, Wish};
use tickpit_protocol::{ChallengeRequest, Joined, QueueReply, QueueRequest, Reply};

use crate::{
    auth::Caller,
    errors::stopping,
    http::{Address, Answer, MAX_COMMAND_BYTES, Segments, read_bytes, read_json, reply},
    routes::{App, unknown_route},
};

/// Waits up to 25 s for a rated match, or for a game of the final. While that match lasts, it gives the same seats.
#[utoipa::path(
    post, path = "/api/leagues/{name}/queue",
    request_body = QueueRequest,
    responses(
        (status = OK, body = Reply<QueueReply>, description = "The seats"),
        (status = ACCEPTED, body = Reply<QueueReply>, description = "No match yet; ask again"),
    ),
)]
pub async fn queue(
    State(app): State<Arc<App>>,
    (Extension(caller), address): (Extension<Caller>, Address),
    Segments(league): Segments<String>,
    body: Body,
) -> Answer {
    let QueueRequest { version, instance } = read_json(body).await?;
    let (account, key) = caller.require_account()?;
    wait(&app, &address, Wish { league: &league, account, key, version, instance, opponent: None })
        .await
}

/// As the queue, for an unrated match against one opponent. The account may be playing a rated match meanwhile.
#[utoipa::path(
    post, path = "/api/leagues/{name}/challenges",
    request_body = ChallengeRequest,
    responses(
        (status = OK, body = Reply<QueueReply>, description = "The seats"),
        (status = ACCEPTED, body = Reply<QueueReply>, description = "No match yet; ask again"),
    ),
)]
pub async fn challenge(
    State(app): State<Arc<App>>,
    (Extension(caller), address): (Extension<Caller>, Address),
    Segments(league): Segments<String>,
    body: Body,
) -> Answer {
    let ChallengeRequest { opponent, version, instance } = read_json(body).await?;
    let ((account, key), opponent) = (caller.require_account()?, Some(opponent));
    wait(&app, &address, Wish { league: &league, account, key, version, instance, opponent }).await
}

async fn wait(app: &App, address: &Address, wish: Wish<'_>) -> Answer {
    let account = wish.account;
    let assignment = tokio::select! {
        assignment = app.leagues.wait_for_match(wish) => assignment?,
        () = app.lifecycle.until_stopping() => return Err(stopping().into()),
    };
    let (record, seats) = match assignment {
        Assignment::Match { record, seats } => (record, seats),
        Assignment::Waiting(reason) => {
            let waiting = QueueReply { waiting: Some(reason), ..QueueReply::default() };
            return reply::with_status(StatusCode::ACCEPTED, waiting);
        }
    };
    let arena_id: Arc<str> = record.arena_id.into();
    let seat = |(OwnedSeat { number, gaii, team }, token)| {
        Joined::on_server(
            &address.url,
            Arc::clone(&arena_id),
            number.player_id(),
            gaii,
            team,
            token,
        )
    };
    let (own, other): (Vec<_>, Vec<_>) =
        record.sides.into_iter().partition(|side| side.name == account);
    reply::ok(QueueReply {
        seats: seats.into_iter().map(seat).collect(),
        waiting: None,
        session_id: Some(record.session_id.into()),
        kind: Some(record.kind),
        opponent: other.into_iter().next().map(|side| side.name),
        version: own.into_iter().next().map(|side| side.version),
        arena_id: Some(arena_id),
    })
}

/// To all but another node, this route does not exist.
pub async fn open_for_another_node(
    State(app): State<Arc<App>>,
    mut parts: Parts,
    body: Body,
) -> Answer {
    let Some(cluster) = app.cluster.as_ref().filter(|cluster| cluster.mark_if_relayed(&mut parts))
    else {
        return Err(unknown_route(parts.uri).await);
    };
    if let Some(refusal) = cluster.refuse_if_misdelivered(&parts, None).await? {
        return Ok(refusal);
    }
    let order = MatchOrder::from_bytes(&read_bytes(body, MAX_COMMAND_BYTES).await?)?;
    reply::ok(app.league_host.open_here(order).await?)
}
