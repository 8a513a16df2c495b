//! Templates, one arena's summary, and the host's routes that make and control them.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    Extension,
    body::Body,
    extract::State,
    http::{HeaderMap, StatusCode, header},
};
use tickpit_arena::{Arena, ArenaFile, Catalog, Document, Format};
use tickpit_protocol::{
    ArenaPatch, ArenaSummary, Created, Error, ErrorCode, Reply, StepRequest, TemplatePreview,
    TemplateSummary, input,
};
use tickpit_random::new_token;
use tickpit_store::Holder;
use tickpit_text::quote;
use tokio::task::spawn_blocking;

use super::{App, players::joined};
use crate::{
    addresses::Client,
    auth::Caller,
    errors::fault_in_opening,
    http::{Address, Answer, MAX_ARENA_BYTES, Segments, read_bytes, read_json, reply},
    runner::{HostAction, NewSeat, Opener, Runner},
};

/// The arenas that can be played by name.
#[utoipa::path(
    get, path = "/api/templates",
    responses((status = OK, body = Reply<Vec<TemplateSummary>>, description = "By name")),
)]
pub async fn templates(State(app): State<Arc<App>>) -> Answer {
    reply::ok(app.templates.current().arenas().map(|arena| arena.summary()).collect::<Vec<_>>())
}

/// One template, with its map. That of a template with `joinCode` or `seats` is for the host alone.
#[utoipa::path(
    get, path = "/api/templates/{name}",
    responses((status = OK, body = Reply<TemplatePreview>, description = "The template")),
)]
pub async fn template(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(name): Segments<String>,
) -> Answer {
    let catalog = app.templates.current();
    let found = catalog.get(&name).map_err(|error| ErrorCode::NotFound.because(error.message));
    let arena = Arc::clone(&found?.arena);
    if arena.is_invitation_only() {
        caller.require_host()?;
    }
    reply::ok(app.previews.of(arena).await?)
}

/// One arena. The host also gets `seed` and `stateHash`.
#[utoipa::path(
    get, path = "/api/arenas/{arenaId}",
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub async fn show(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Segments(id): Segments<String>,
) -> Answer {
    reply::ok(app.arenas.get(&id)?.summary(caller).await?)
}

/// Makes an arena from a file's contents, or from `template` and the keys to override.
#[utoipa::path(
    post, path = "/api/arenas",
    request_body(content((ArenaFile = "application/json"), (String = "application/toml"))),
    responses((status = CREATED, body = Reply<Created>, description = "The arena, in its lobby")),
)]
pub async fn create(
    State(app): State<Arc<App>>,
    address: Address,
    headers: HeaderMap,
    body: Body,
) -> Answer {
    let content_type = headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let says_toml = content_type.is_some_and(|kind| kind.contains("toml"));
    let contents = read_bytes(body, MAX_ARENA_BYTES).await?;
    let shared = Arc::clone(&app);
    let build = move || {
        shared.templates.refresh();
        let arena = read_arena(&contents, says_toml, &shared.templates.current())?;
        let has_look = shared.stages.looks.check_name(&arena.look);
        has_look.map(|()| arena).map_err(|error| Error { code: ErrorCode::InvalidArena, ..error })
    };
    let admitted = app.arenas.admit(Opener::Host, &Client::default())?;
    let arena = spawn_blocking(build).await.map_err(fault_in_opening)??;
    let mut owners = BTreeMap::new();
    for seat in &arena.seats {
        let Some(owner) = app.accounts.owner_of(&seat.gaii).await? else { continue };
        if seat.bot.is_some() {
            let why = format!("{} is an account's name; give the bot another", quote(&seat.gaii));
            return Err(ErrorCode::NameTaken.because(why).in_field("seats").into());
        }
        owners.insert(seat.gaii.clone(), owner);
    }
    let issue_tokens = move |runner: &mut Runner| {
        let seats = runner.reserved_seats().into_iter().map(|info| {
            let owner = owners.remove(&info.gaii).map(Arc::from);
            let is_owned = owner.is_some();
            let seat = runner.issue_seat(info, new_token(), owner);
            // Not even the host plays under an owned name.
            if is_owned { NewSeat { token: String::new(), ..seat } } else { seat }
        });
        let seats = Vec::from_iter(seats);
        Ok((Arc::clone(runner.id()), seats, runner.issue_token(Holder::Spectator)))
    };
    let (arena_id, seats, spectator_token) = admitted.open(arena, issue_tokens).await?;
    let seats: Vec<_> = seats.into_iter().map(|seat| joined(&app, &address, seat)).collect();
    let seats = Some(seats).filter(|seats| !seats.is_empty());
    reply::with_status(StatusCode::CREATED, Created { arena_id, spectator_token, seats })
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
async fn apply(app: &App, id: &str, action: HostAction) -> Answer {
    reply::ok(app.arenas.get(id)?.control(move |runner| runner.apply(action)).await?)
}

/// Changes `agentStats` and `towParams`, and so the baseline.
#[utoipa::path(
    patch, path = "/api/arenas/{arenaId}",
    request_body = ArenaPatch,
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub async fn reconfigure(
    State(app): State<Arc<App>>,
    Segments(id): Segments<String>,
    body: Body,
) -> Answer {
    apply(&app, &id, HostAction::Reconfigure(Box::new(read_json(body).await?))).await
}

/// Starts the match now.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/start",
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub async fn start(State(app): State<Arc<App>>, Segments(id): Segments<String>) -> Answer {
    apply(&app, &id, HostAction::Start).await
}

/// Holds the clock. Commands wait in their queues.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/pause",
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub async fn pause(State(app): State<Arc<App>>, Segments(id): Segments<String>) -> Answer {
    reply::ok(
        app.arenas.get(&id)?.control_urgently(|runner| runner.apply(HostAction::Pause)).await?,
    )
}

/// Lets the clock run again.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/resume",
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub async fn resume(State(app): State<Arc<App>>, Segments(id): Segments<String>) -> Answer {
    apply(&app, &id, HostAction::Resume).await
}

/// A rematch, with the same seats, tokens and streams.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/reset",
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub async fn reset(State(app): State<Arc<App>>, Segments(id): Segments<String>) -> Answer {
    // Two jobs, so that the result is stored and sent before the next match takes its place.
    let ended = app.arenas.get(&id)?.control(|runner| runner.apply(HostAction::Abort)).await?;
    apply(&app, &id, HostAction::Rematch { after_generation: ended.state.generation }).await
}

/// Closes the arena. A match in play ends as `aborted`.
#[utoipa::path(
    delete, path = "/api/arenas/{arenaId}",
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena as it ended")),
)]
pub async fn remove(State(app): State<Arc<App>>, Segments(id): Segments<String>) -> Answer {
    reply::ok(app.arenas.get(&id)?.control_urgently(|runner| Ok(runner.delete())).await?)
}

/// Runs exactly this many steps, on the manual clock or while paused, and answers after they ran.
#[utoipa::path(
    post, path = "/api/arenas/{arenaId}/step",
    request_body = StepRequest,
    responses((status = OK, body = Reply<ArenaSummary>, description = "The arena")),
)]
pub async fn step(
    State(app): State<Arc<App>>,
    Segments(id): Segments<String>,
    body: Body,
) -> Answer {
    let arena = app.arenas.get(&id)?;
    let StepRequest { steps } = read_json(body).await?;
    let summary = arena.call(move |runner| runner.begin_steps(steps.unwrap_or(1))).await?;
    reply::ok(summary.await.map_err(|_| arena.failure())??)
}
