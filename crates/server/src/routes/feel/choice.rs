//! Whom a request for a stage wants to watch, and whether it may.

use std::sync::Arc;

use tickpit_feel::{tick_to_watch, unit_to_watch};
use tickpit_protocol::{Error, ErrorCode, MatchResult};
use tickpit_store::ReplayState;

use crate::{
    auth::{Caller, Grant},
    http::Query,
    routes::{
        App,
        access::{may_spectate, sight_of},
        matches,
    },
    runner::ArenaHandle,
    stages::{PlayTo, Source, StageKey, StageRequest},
};

pub(super) const CHOOSERS: [&str; 5] = ["arena", "unit", "match", "frame", "look"];

const NEEDED: &str = "a spectator's token or the host's, as it sees through fog";

pub(super) fn refuse_players(caller: &Caller) -> Result<(), Error> {
    match caller {
        Caller::Holder(Grant::Player { .. } | Grant::Onlooker { .. }) => {
            Err(caller.refusal(NEEDED))
        }
        _ => Ok(()),
    }
}

pub(super) fn look_in(app: &App, query: &Query) -> Result<Option<String>, Error> {
    query
        .get("look")
        .map(|name| app.stages.looks.check_name(name).map(|()| name.into()))
        .transpose()
}

pub(super) async fn choose(
    app: &App,
    caller: &Caller,
    query: &Query,
) -> Result<StageRequest, Error> {
    refuse_players(caller)?;
    let (unit, look) = (query.get("unit"), look_in(app, query)?);
    match (query.get("match"), query.get("arena"), query.whole_number("frame")?) {
        (Some(_), Some(_), _) => {
            Err(Error::invalid("match", "cannot stand beside `arena`; remove one"))
        }
        (None, _, Some(_)) => {
            Err(Error::invalid("frame", "is of a finished match; add `match` with its sessionId"))
        }
        (Some(id), None, frame) => {
            let (found, _) = matches::find(app, caller, id).await?;
            if found.replay == ReplayState::Impossible {
                return Err(matches::no_replay());
            }
            matches::check_secrets(app, caller, &found).await?;
            of_finished(app, &found.result, unit, frame, look)
        }
        (None, Some(id), None) => {
            let arena = app.arenas.get(id)?;
            may_spectate(&arena, caller)?;
            of_arena(&arena, caller, unit, look).await
        }
        (None, None, None) => of_any_arena(app, caller, unit, look).await,
    }
}

/// The match that an arena has now, as far as it has got.
pub(super) async fn of_arena(
    arena: &ArenaHandle,
    caller: &Caller,
    unit: Option<&str>,
    look: Option<String>,
) -> Result<StageRequest, Error> {
    let (unit, sight) = (unit.map(String::from), sight_of(arena, caller));
    arena.call_urgently(move |runner| runner.stage_request(unit.as_deref(), look, sight)).await
}

/// The arena with the latest pick, else the oldest, of those that have such a unit.
async fn of_any_arena(
    app: &App,
    caller: &Caller,
    unit: Option<&str>,
    look: Option<String>,
) -> Result<StageRequest, Error> {
    let (arenas, hidden): (Vec<_>, Vec<_>) = app
        .arenas
        .all_by_latest_pick()
        .into_iter()
        .partition(|it| may_spectate(it, caller).is_ok());
    if matches!(caller, Caller::Unknown(_)) || (arenas.is_empty() && !hidden.is_empty()) {
        return Err(caller.refusal(NEEDED));
    }
    let mut first_error = None;
    for arena in &arenas {
        match of_arena(arena, caller, unit, look.clone()).await {
            Ok(request) => return Ok(request),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error.unwrap_or_else(|| {
        ErrorCode::NotFound
            .because("there is no arena to watch; open one, or name a finished `match`")
    }))
}

fn of_finished(
    app: &App,
    result: &MatchResult,
    unit: Option<&str>,
    frame: Option<i64>,
    look: Option<String>,
) -> Result<StageRequest, Error> {
    let frame = tick_to_watch(result, "frame", frame)?;
    let key = StageKey {
        session_id: Arc::clone(&result.session_id),
        unit: unit_to_watch(result, unit, frame)?,
        look,
        is_delayed: false,
    };
    Ok(StageRequest {
        key,
        source: Source::Archive(Arc::clone(&app.store)),
        play_to: PlayTo::Frame(frame),
        is_anonymous: false,
    })
}
