//! Listing arenas, and the host's routes that make and steer them.

use std::sync::Arc;

use axum::{
    body::Body,
    extract::State,
    http::{HeaderMap, StatusCode, header, request::Parts},
};
use tickpit_arena::{Arena, ArenaFile, Catalog, Document, Format};
use tickpit_protocol::{
    ArenaPatch, ArenaSummary, Created, Error, ErrorCode, Reply, StepRequest, TemplatePreview,
    TemplateSummary, input,
};
use tickpit_store::Holder;
use tokio::sync::oneshot;

use crate::{
    app::App,
    auth::Caller,
    cluster::Relayed,
    extract::{MAX_ARENA_BYTES, Segments, read_bytes, read_json},
    gate::Address,
    random::new_arena_id,
    reply::{self, Answer},
    runner::{Purpose, Runner},
};

/// The arenas that can be played by name.
#[utoipa::path(
    get, path = "/api/templates",
    responses((status = OK, body = Reply<Vec<TemplateSummary>>, description = "By name")),
)]
pub(crate) async fn templates(State(app): State<Arc<App>>) -> Answer {
    reply::ok(app.catalog.arenas().map(|arena| arena.summary()).collect::<Vec<_>>())
}

/// One template, with its map. That of a private template is for the host alone.
#[utoipa::path(
    get, path = "/api/templates/{name}", security((), ("token" = [])),
    responses((status = OK, body = Reply<TemplatePreview>, description = "The template")),
)]
pub(crate) async fn template(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(name): Segments<String>,
) -> Answer {
    let found = app.catalog.get(&name).map_err(|error| ErrorCode::NotFound.because(error.message));
    let arena = Arc::clone(&found?.arena);
    if arena.is_private() {
        caller.require_host()?;
    }
    reply::ok(app.previews.of(arena).await?)
}

/// The open arenas.
#[utoipa::path(
    get, path = "/api/arenas",
    responses((status = OK, body = Reply<Vec<ArenaSummary>>, description = "Oldest first")),
)]
pub(crate) async fn list(
    State(app): State<Arc<App>>,
    caller: Caller,
    address: Address,
    request: Parts,
) -> Answer {
    let mut summaries = Vec::new();
    for arena in app.arenas() {
        summaries.extend(arena.summary(caller.clone()).await);
    }
    if let Some(cluster) = &app.cluster
        && request.extensions.get::<Relayed>().is_none()
    {
        cluster.add_others(&mut summaries, &request, address).await;
    }
    reply::ok(summaries)
}

/// One arena. The host also gets `seed` and `stateHash`.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}",
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub(crate) async fn show(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(id): Segments<String>,
) -> Answer {
    reply::ok(app.arena(&id)?.summary(caller).await?)
}

/// Makes an arena from a file's contents, or from `template` and the keys to override.
#[utoipa::path(
    post, path = "/api/arenas", security(("token" = [])),
    request_body(content((ArenaFile = "application/json"), (String = "application/toml"))),
    responses((status = CREATED, body = Reply<Created>, description = "The arena, in its lobby")),
)]
pub(crate) async fn create(
    State(app): State<Arc<App>>,
    caller: Caller,
    address: Address,
    headers: HeaderMap,
    body: Body,
) -> Answer {
    caller.require_host()?;
    let content_type = headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let says_toml = content_type.is_some_and(|kind| kind.contains("toml"));
    let contents = read_bytes(body, MAX_ARENA_BYTES).await?;
    let arena_id = new_arena_id();
    let place = (Arc::clone(&arena_id), Purpose::Hosted, app.admit_arena(&Purpose::Hosted)?);
    let arena = move |app: &App| {
        let arena = read_arena(&contents, says_toml, &app.catalog)?;
        let has_look = app.stages.looks.check_name(&arena.look);
        has_look.map(|()| arena).map_err(|error| Error { code: ErrorCode::InvalidArena, ..error })
    };
    let created = app.open_arena(place, arena, move |runner| {
        let reserved: Vec<_> =
            runner.session.players().filter(|seat| seat.bot.is_none()).cloned().collect();
        let seats: Vec<_> =
            reserved.into_iter().map(|seat| runner.hand_over(seat, &address)).collect();
        let spectator_token = runner.issue_token(Holder::Spectator);
        Ok(Created {
            arena_id,
            spectator_token,
            seats: Some(seats).filter(|seats| !seats.is_empty()),
        })
    });
    reply::with_status(StatusCode::CREATED, created.await?)
}

/// The text decides its own format, since `curl -d` labels everything a form. The label only says
/// which reader's complaint to pass on.
fn read_arena(contents: &[u8], says_toml: bool, catalog: &Catalog) -> Result<Arena, Error> {
    let mut document = match Document::parse(contents, None) {
        Ok(document) => document,
        Err(problems) if says_toml => return Err(problems.into()),
        Err(_) => {
            input::parse_json(contents)?;
            Document::parse(contents, Some(Format::Json))?
        }
    };
    let Some(name) = document.take_template() else { return Ok(document.arena("arena")?) };
    let template = catalog.get(&name.as_str().map_or_else(|| name.to_string(), String::from))?;
    Ok(document.over(&template.document).arena(&template.arena.name)?)
}

/// Has the runner do something for the host, and answers with the arena as it then is.
async fn steer(
    app: &App,
    caller: Caller,
    id: &str,
    work: impl FnOnce(&mut Runner) -> Result<(), Error> + Send + 'static,
) -> Answer {
    caller.require_host()?;
    let work = move |runner: &mut Runner| {
        work(runner)?;
        runner.forbid_rewind();
        Ok(runner.summary(&caller))
    };
    reply::ok(app.arena(id)?.call(work).await?)
}

/// Changes `agentStats` and `towParams`, and so the baseline.
#[utoipa::path(
    patch, path = "/api/arenas/{arenaId}",
    security(("token" = [])),
    request_body = ArenaPatch,
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub(crate) async fn reconfigure(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(id): Segments<String>,
    body: Body,
) -> Answer {
    caller.require_host()?;
    let patch: ArenaPatch = read_json(body).await?;
    let work = move |runner: &mut Runner| {
        runner.session.reconfigure(&patch);
        Ok(())
    };
    steer(&app, caller, &id, work).await
}

/// Starts the match now.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/start",
    security(("token" = [])),
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub(crate) async fn start(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(id): Segments<String>,
) -> Answer {
    steer(&app, caller, &id, |runner| runner.session.start(runner.now())).await
}

/// Holds the clock. Commands wait in their queues.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/pause",
    security(("token" = [])),
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub(crate) async fn pause(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(id): Segments<String>,
) -> Answer {
    steer(&app, caller, &id, |runner| runner.session.pause()).await
}

/// Lets the clock run again.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/resume",
    security(("token" = [])),
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub(crate) async fn resume(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(id): Segments<String>,
) -> Answer {
    steer(&app, caller, &id, |runner| runner.session.resume(runner.now())).await
}

/// A rematch, with the same seats, tokens and streams.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/reset",
    security(("token" = [])),
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub(crate) async fn reset(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(id): Segments<String>,
) -> Answer {
    caller.require_host()?;
    // Two jobs, so that the result is stored and sent before the next match takes its place.
    let needs_rematch = app.arena(&id)?.call(|runner| Ok(runner.end_for_rematch())).await?;
    let work = move |runner: &mut Runner| {
        if needs_rematch {
            runner.rematch();
        }
        Ok(())
    };
    steer(&app, caller, &id, work).await
}

/// Closes the arena. A match in play ends as `aborted`.
#[utoipa::path(
    delete, path = "/api/arenas/{arenaId}",
    security(("token" = [])),
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena as it ended")),
)]
pub(crate) async fn remove(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(id): Segments<String>,
) -> Answer {
    caller.require_host()?;
    let work = move |runner: &mut Runner| {
        runner.delete();
        Ok(runner.summary(&caller))
    };
    reply::ok(app.arena(&id)?.glance(work).await?)
}

/// Runs exactly this many steps, on the manual clock or while paused, and answers after they ran.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/step",
    security(("token" = [])),
    request_body = StepRequest,
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub(crate) async fn step(
    State(app): State<Arc<App>>,
    caller: Caller,
    Segments(id): Segments<String>,
    body: Body,
) -> Answer {
    caller.require_host()?;
    let arena = app.arena(&id)?;
    let StepRequest { steps } = read_json(body).await?;
    let (done, summary) = oneshot::channel();
    arena.call(move |runner| runner.begin_steps(steps.unwrap_or(1), done)).await?;
    reply::ok(summary.await.map_err(|_| arena.failure())??)
}
