//! Leagues: the host's routes, and what anyone may read.

pub(super) mod queue;

use std::sync::Arc;

use axum::{Extension, body::Body, extract::State, http::StatusCode};
use tickpit_protocol::{
    Bracket, CloseRequest, Error, League, LeagueMatchPage, LeaguePlayer, LeagueRequest, Reply,
    SeasonRequest, Standings, input::Input,
};

use super::App;
use crate::{
    addresses::Client,
    auth::Caller,
    http::{Answer, MAX_ARENA_BYTES, Query, Segments, read_bytes, read_json, reply},
};

const MAX_ROWS: i64 = 1_000_000;
/// A long list counts against its address's rate once more for so many rows.
const ROWS_PER_REQUEST: usize = 200;

/// Also refuses any parameter that is not `season` or one of `others`.
fn season_in(query: &Query, others: &[&str]) -> Result<Option<u32>, Error> {
    query.allow_only(["season"].iter().chain(others).copied())?;
    Ok(query.number_within("season", 1..=u32::MAX.into())?.map(|number| number as u32))
}

/// It may list 10,000 members, and name a template that was saved a moment ago.
async fn read_settings(app: &App, body: Body) -> Result<LeagueRequest, Error> {
    let request = LeagueRequest::from_text(&read_bytes(body, MAX_ARENA_BYTES).await?)?;
    app.templates.refresh_in_background().await;
    Ok(request)
}

/// Makes a league, with its first season. `name` and `template` are enough.
#[utoipa::path(
    post, path = "/api/leagues",
    request_body = LeagueRequest,
    responses((status = CREATED, body = Reply<League>, description = "The league")),
)]
pub async fn create(State(app): State<Arc<App>>, body: Body) -> Answer {
    reply::with_status(
        StatusCode::CREATED,
        app.leagues.create(read_settings(&app, body).await?).await?,
    )
}

/// The leagues.
#[utoipa::path(
    get, path = "/api/leagues",
    responses((status = OK, body = Reply<Vec<League>>, description = "By name")),
)]
pub async fn list(State(app): State<Arc<App>>) -> Answer {
    reply::ok(app.leagues.list().await?)
}

/// One league. The host also gets its `members`.
#[utoipa::path(
    get, path = "/api/leagues/{name}",
    responses((status = OK, body = Reply<League>, description = "The league")),
)]
pub async fn show(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(name): Segments<String>,
) -> Answer {
    reply::ok(app.leagues.show(&name, caller.is_host()).await?)
}

/// Changes the settings that it is given. Matches in play keep theirs.
#[utoipa::path(
    patch, path = "/api/leagues/{name}",
    request_body = LeagueRequest,
    responses((status = OK, body = Reply<League>, description = "The league")),
)]
pub async fn update(
    State(app): State<Arc<App>>,
    Segments(name): Segments<String>,
    body: Body,
) -> Answer {
    reply::ok(app.leagues.update(&name, read_settings(&app, body).await?).await?)
}

/// Closes the season: its table is frozen, and its best play the final. Until that begins, asking again changes its plan.
#[utoipa::path(
    post, path = "/api/leagues/{name}/close",
    request_body = CloseRequest,
    responses((status = OK, body = Reply<League>, description = "The league")),
)]
pub async fn close(
    State(app): State<Arc<App>>,
    Segments(name): Segments<String>,
    body: Body,
) -> Answer {
    reply::ok(app.leagues.close_season(&name, read_json(body).await?).await?)
}

/// Opens the next season, once the last is over.
#[utoipa::path(
    post, path = "/api/leagues/{name}/seasons",
    request_body = SeasonRequest,
    responses((status = CREATED, body = Reply<League>, description = "The league")),
)]
pub async fn open_season(
    State(app): State<Arc<App>>,
    Segments(name): Segments<String>,
    body: Body,
) -> Answer {
    reply::with_status(
        StatusCode::CREATED,
        app.leagues.open_season(&name, read_json(body).await?).await?,
    )
}

/// The table, as it was last fitted.
#[utoipa::path(
    get, path = "/api/leagues/{name}/standings",
    params(
        ("season" = Option<u32>, Query, minimum = 1, description = "The latest by default"),
        ("limit" = Option<u32>, Query, minimum = 1, maximum = 1000000, description = "All rows by default"),
        ("offset" = Option<u32>, Query, maximum = 1000000, description = "How many rows to pass over"),
    ),
    responses((status = OK, body = Reply<Standings>, description = "The standings")),
)]
pub async fn standings(
    State(app): State<Arc<App>>,
    Segments(name): Segments<String>,
    client: Client,
    query: Query,
) -> Answer {
    let season = season_in(&query, &["limit", "offset"])?;
    let limit = query.number_within("limit", 1..=MAX_ROWS)?.unwrap_or(MAX_ROWS);
    let offset = query.number_within("offset", 0..=MAX_ROWS)?.unwrap_or(0);
    let standings = app.leagues.standings((&name, season), offset as usize, limit as usize).await?;
    client.count_requests((standings.standings.len() / ROWS_PER_REQUEST) as u64)?;
    reply::ok(standings)
}

/// One player's versions, rating over time, head-to-head record and latest matches.
#[utoipa::path(
    get, path = "/api/leagues/{name}/players/{player}",
    params(("season" = Option<u32>, Query, minimum = 1, description = "The latest by default")),
    responses((status = OK, body = Reply<LeaguePlayer>, description = "The player's season")),
)]
pub async fn player(
    State(app): State<Arc<App>>,
    Segments((name, player)): Segments<(String, String)>,
    query: Query,
) -> Answer {
    reply::ok(app.leagues.player((&name, season_in(&query, &[])?), &player).await?)
}

/// The season's matches, with each side's version and verdict.
#[utoipa::path(
    get, path = "/api/leagues/{name}/matches",
    params(
        ("season" = Option<u32>, Query, minimum = 1, description = "The latest by default"),
        ("player" = Option<String>, Query, description = "Only this account's or house bot's"),
        ("limit" = Option<u32>, Query, minimum = 1, maximum = 200, description = "50 by default"),
        ("cursor" = Option<String>, Query, description = "The last page's `nextCursor`"),
    ),
    responses((status = OK, body = Reply<LeagueMatchPage>, description = "One page")),
)]
pub async fn matches(
    State(app): State<Arc<App>>,
    Segments(name): Segments<String>,
    query: Query,
) -> Answer {
    let (season, limit) =
        (season_in(&query, &["player", "limit", "cursor"])?, super::matches::limit_in(&query)?);
    reply::ok(
        app.leagues
            .matches((&name, season), query.get("player"), query.get("cursor"), limit)
            .await?,
    )
}

/// A closed season's final.
#[utoipa::path(
    get, path = "/api/leagues/{name}/bracket",
    params(("season" = Option<u32>, Query, minimum = 1, description = "The latest by default")),
    responses((status = OK, body = Reply<Bracket>, description = "The bracket")),
)]
pub async fn bracket(
    State(app): State<Arc<App>>,
    Segments(name): Segments<String>,
    query: Query,
) -> Answer {
    reply::ok(app.leagues.bracket((&name, season_in(&query, &[])?)).await?)
}
