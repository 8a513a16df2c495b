//! Finished matches: who may read them, and their results.

use std::{collections::BTreeSet, sync::Arc};

use axum::{Extension, extract::State};
use tickpit_journal::{Header, JournalError};
use tickpit_protocol::{Error, ErrorCode, FinishedMatch, MapReply, MatchPage, Reply};
use tickpit_session::PlayerNumber;
use tickpit_store::{MatchQuery, PrivateAccess, ReplayState, StoreError, StoredMatch};
use tickpit_text::quote;
use tokio::task::spawn_blocking;

use super::App;
use crate::{
    archive,
    auth::{Caller, Grant},
    errors::{cannot_read, cannot_write},
    http::{Address, Answer, Query, Segments, reply},
};

const DEFAULT_LIMIT: i64 = 50;
const MAX_LIMIT: i64 = 200;
const MAX_SEARCH_CHARACTERS: usize = 128;

/// A closed arena's tokens are in the store only.
async fn grant_of(app: &App, caller: &Caller) -> Result<Option<Grant>, Error> {
    Ok(match caller {
        Caller::Anonymous => None,
        Caller::Holder(grant) => Some(grant.clone()),
        Caller::Unknown(hash) => {
            let found = app.store.find_token(hash).await.map_err(cannot_read)?;
            found.and_then(|(arena_id, holder)| Grant::of(&holder, arena_id))
        }
    })
}

fn private_matches_of(grant: Option<&Grant>) -> PrivateAccess {
    match grant {
        Some(Grant::Host) => PrivateAccess::All,
        Some(Grant::Account { name, .. }) => PrivateAccess::OfAccount(Arc::clone(name)),
        _ => grant
            .and_then(Grant::arena_id)
            .cloned()
            .map_or(PrivateAccess::None, PrivateAccess::OfArena),
    }
}

/// Returns a match that the caller may read, and the numbers of the seats in it that are the caller's.
pub(super) async fn find(
    app: &App,
    caller: &Caller,
    session_id: &str,
) -> Result<(StoredMatch, BTreeSet<u32>), Error> {
    let found = app.store.find_match(session_id).await.map_err(cannot_read)?.ok_or_else(|| {
        ErrorCode::NotFound.because(format!(
            "there is no finished match {}; GET /api/matches lists them",
            quote(session_id)
        ))
    })?;
    let needed = "the host's token, one of its arena's, or a player's key, as the match is private";
    let grant = grant_of(app, caller).await?;
    let seats = seats_of(app, grant.as_ref(), &found).await?;
    match private_matches_of(grant.as_ref()) {
        _ if !found.is_private || !seats.is_empty() => Ok((found, seats)),
        PrivateAccess::All => Ok((found, seats)),
        PrivateAccess::OfArena(arena_id) if arena_id == found.arena_id => Ok((found, seats)),
        PrivateAccess::OfArena(_) => Err(ErrorCode::Forbidden
            .because(format!("the token is for another arena; this needs {needed}"))),
        PrivateAccess::OfAccount(_) | PrivateAccess::None => Err(caller.refusal(needed)),
    }
}

async fn seats_of(
    app: &App,
    grant: Option<&Grant>,
    found: &StoredMatch,
) -> Result<BTreeSet<u32>, Error> {
    Ok(match grant {
        Some(Grant::Player { arena_id, number, .. } | Grant::Onlooker { arena_id, number })
            if *arena_id == found.arena_id =>
        {
            BTreeSet::from([number.0])
        }
        Some(Grant::Account { name, .. }) => app
            .accounts
            .seats_in(&found.arena_id, name)
            .await?
            .iter()
            .map(|seat| seat.number.0)
            .collect(),
        _ => BTreeSet::new(),
    })
}

/// The ids of those of the seats that played in the match.
pub(super) fn players_in(
    found: &StoredMatch,
    seats: &BTreeSet<u32>,
) -> impl Iterator<Item = Arc<str>> {
    let ids = seats.iter().map(|&number| PlayerNumber(number).player_id());
    ids.filter(|id| found.result.ranking.iter().any(|standing| standing.player_id == *id))
}

/// How many matches a page is to have.
pub(super) fn limit_in(query: &Query) -> Result<u32, Error> {
    Ok(query.number_within("limit", 1..=MAX_LIMIT)?.unwrap_or(DEFAULT_LIMIT) as u32)
}

fn search_in(query: &Query, name: &str) -> Result<Option<String>, Error> {
    match query.get(name).map(str::trim).filter(|text| !text.is_empty()) {
        Some(text) if text.chars().count() > MAX_SEARCH_CHARACTERS => {
            Err(Error::invalid(name, &format!("write at most {MAX_SEARCH_CHARACTERS} characters")))
        }
        text => Ok(text.map(String::from)),
    }
}

/// Refuses the record of a scenario to those whom it would tell an answer of the next match.
pub(super) async fn check_secrets(
    app: &App,
    caller: &Caller,
    found: &StoredMatch,
) -> Result<(), Error> {
    let Some(scenario) = found.result.scenario.as_ref().filter(|_| !caller.is_host()) else {
        return Ok(());
    };
    let stages_passed = scenario.stages.iter().filter(|stage| stage.passed).count();
    let secrets = move |header: Header| {
        let arena = header.arena()?;
        Ok((arena.has_lasting_secrets_after(stages_passed), arena.keeps_answers_after_a_pass()))
    };
    match read_header(app, found, secrets).await? {
        (true, _) => Err(ErrorCode::Forbidden.because(
            "this match's record has an answer or an objective of its scenario that the match did not reveal, \
             so it is for the host alone; pass the scenario, or ask the host",
        )),
        (_, true) if !has_a_part(app, caller, found).await? => Err(ErrorCode::Forbidden.because(
            "this match's record shows an answer or an objective that its scenario has in every match; \
             send the seat's token, another of its arena's, or the host's",
        )),
        _ => Ok(()),
    }
}

async fn has_a_part(app: &App, caller: &Caller, found: &StoredMatch) -> Result<bool, Error> {
    let grant = grant_of(app, caller).await?;
    Ok(grant.as_ref().and_then(Grant::arena_id) == Some(&found.arena_id)
        || !seats_of(app, grant.as_ref(), found).await?.is_empty())
}

async fn read_header<T: Send + 'static>(
    app: &App,
    found: &StoredMatch,
    read: impl FnOnce(Header) -> Result<T, JournalError> + Send + 'static,
) -> Result<T, Error> {
    let (store, session_id) = (Arc::clone(&app.store), Arc::clone(&found.result.session_id));
    let reading = spawn_blocking(move || read(archive::open(&*store, &session_id)?.header));
    reading.await.map_err(|_| no_replay())?.map_err(unreadable_record)
}

fn shown(stored: StoredMatch, address: &Address) -> FinishedMatch {
    let session_id = Arc::clone(&stored.result.session_id);
    FinishedMatch {
        replay_url: (stored.replay != ReplayState::Impossible)
            .then(|| format!("{}/api/matches/{session_id}/replay", address.url)),
        own_player_ids: Vec::new(),
        session_id,
        arena_id: stored.arena_id,
        ended_at_ms: stored.ended_at_ms,
        result: stored.result,
    }
}

/// Finished matches, the latest first. A private one is listed only for those who may read it.
#[utoipa::path(
    get, path = "/api/matches",
    params(
        ("limit" = Option<u32>, Query, minimum = 1, maximum = 200, description = "50 by default. A page of large results has fewer."),
        ("cursor" = Option<String>, Query, pattern = "^[0-9]{1,18}$", description = "The last page's `nextCursor`"),
        ("arenaId" = Option<String>, Query, description = "Only this arena's matches"),
        ("gaii" = Option<String>, Query, description = "Only those with a player, or a league's side, of exactly this name"),
        ("league" = Option<String>, Query, description = "Only this league's matches"),
        ("player" = Option<String>, Query, max_length = 128, description = "Only those with a player whose name contains this text, in either case of ASCII letters. A page of a search looks at 20,000 matches, so it may be empty and still have a `nextCursor`."),
        ("arena" = Option<String>, Query, max_length = 128, description = "As `player`, for the arena's name or id"),
    ),
    responses((status = OK, body = Reply<MatchPage>, description = "One page")),
)]
pub async fn list(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    address: Address,
    query: Query,
) -> Answer {
    query.allow_only(
        ["limit", "cursor", "arenaId", "gaii", "league", "player", "arena"].into_iter(),
    )?;
    let league = match query.get("league") {
        Some(name) => Some(app.leagues.show(name, false).await?.name),
        None => None,
    };
    let wanted = MatchQuery {
        private: private_matches_of(grant_of(&app, &caller).await?.as_ref()),
        arena_id: query.get("arenaId").map(String::from),
        gaii: query.get("gaii").map(String::from),
        league,
        player_search: search_in(&query, "player")?,
        arena_search: search_in(&query, "arena")?,
        before: query.cursor()?,
        limit: limit_in(&query)?,
    };
    let page = app.store.matches(&wanted).await.map_err(cannot_read)?;
    if !page.unreadable.is_empty() {
        tracing::debug!(sessions = ?page.unreadable, "a page leaves out results that cannot be read");
    }
    reply::ok(MatchPage {
        matches: page.matches.into_iter().map(|stored| shown(stored, &address)).collect(),
        next_cursor: page.next.map(|next| next.to_string()),
    })
}

/// One finished match.
#[utoipa::path(
    get, path = "/api/matches/{sessionId}",
    responses((status = OK, body = Reply<FinishedMatch>, description = "The match")),
)]
pub async fn show(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    address: Address,
    Segments(id): Segments<String>,
) -> Answer {
    let (found, seats) = find(&app, &caller, &id).await?;
    let own_player_ids = players_in(&found, &seats).collect();
    reply::ok(FinishedMatch { own_player_ids, ..shown(found, &address) })
}

/// The map on which a finished match began.
#[utoipa::path(
    get, path = "/api/matches/{sessionId}/map",
    responses((status = OK, body = Reply<MapReply>, description = "The map")),
)]
pub async fn map(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(id): Segments<String>,
) -> Answer {
    let (found, _) = find(&app, &caller, &id).await?;
    let map = read_header(&app, &found, |header| Ok(header.layout(&header.arena()?)?.map.view()));
    reply::ok(MapReply { map: map.await? })
}

/// Deletes a finished match, with its result and its replay, for good.
#[utoipa::path(
    delete, path = "/api/matches/{sessionId}",
    responses((status = OK, body = Reply<FinishedMatch>, description = "The match that was deleted")),
)]
pub async fn remove(
    State(app): State<Arc<App>>,
    address: Address,
    Segments(id): Segments<String>,
) -> Answer {
    let (found, _) = find(&app, &Caller::HOST, &id).await?;
    if !app.store.delete_match(&id).await.map_err(cannot_write)? {
        let message = "its arena still shows this match; reset or delete the arena first";
        return Err(ErrorCode::WrongPhase.because(message).into());
    }
    app.unreadable.remove(&id);
    tracing::info!(session = id, "the host deleted a match");
    reply::ok(FinishedMatch { replay_url: None, ..shown(found, &address) })
}

pub(super) fn unreadable_record(error: JournalError) -> Error {
    let JournalError::Io(cause) = error else { return no_replay() };
    match cause.into() {
        StoreError::Missing => no_replay(),
        cause => cannot_read(cause),
    }
}

pub(super) fn no_replay() -> Error {
    ErrorCode::NotFound.because(
        "this match has no replay, as its files could not be read; its result is all there is",
    )
}
