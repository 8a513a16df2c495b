//! The routes that a stage answers. They see through fog, so a player's token never opens them.

mod choice;
pub(crate) mod stream;

use std::{sync::Arc, time::Duration};

use axum::{
    Extension,
    extract::State,
    http::{HeaderMap, HeaderName, StatusCode},
};
use choice::CHOOSERS;
use serde_json::Value;
use tickpit_feel::{
    ANIMATOR_FIELDS, ENTITY_FIELDS, EntityView, FeelView, Page, Query as Selection, Stage,
};
use tokio::time::timeout;

use super::App;
use crate::{
    auth::Caller,
    http::{Answer, Query, Segments, reply},
    json::to_json,
    stages::{catching_up, look_file},
};

const TOTAL: HeaderName = HeaderName::from_static("x-argus-total");
const NEXT_CURSOR: HeaderName = HeaderName::from_static("x-argus-next-cursor");
const FRAME: HeaderName = HeaderName::from_static("x-tickpit-frame");
pub(crate) const HEADERS: [HeaderName; 3] = [TOTAL, NEXT_CURSOR, FRAME];

/// A request that would wait longer for its stage is told to ask again.
const TIMEOUT: Duration = Duration::from_secs(2);

/// The parameters that choose a stage and its entities, for the OpenAPI document.
#[derive(utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code)]
struct StageParameters {
    /// An open arena's id. Default: the one last picked in with `PUT A/spectate`, else the oldest, of those that you may watch.
    arena: Option<String>,
    /// A player's id or gaii. Default: the arena's pick, else its first living unit.
    unit: Option<String>,
    /// A finished match's `sessionId`, in place of `arena`
    r#match: Option<String>,
    /// With `match`: any tick of it. Default: its last.
    frame: Option<u32>,
    /// A look to use in place of the arena's own
    look: Option<String>,
    /// Only these entities: patterns with `*` and `?`, separated by commas
    id: Option<String>,
    /// The same as `id`
    entity: Option<String>,
    /// As `id`, by name
    name: Option<String>,
    /// As `id`, by tag
    tag: Option<String>,
    /// The most on one page. Default: all.
    #[param(minimum = 1)]
    limit: Option<u32>,
    /// The last page's `x-argus-next-cursor`
    cursor: Option<u32>,
}

/// What a spectator of one unit sees, hears and feels, in numbers. The reply has no envelope.
#[utoipa::path(
    get, path = "/feel",
    params(
        ("section" = Option<String>, Query, description = "Only these, with commas: player, camera, animators, audio, particles, haptics, animator_misses, behavior_errors, behavior_logs, unit, clips"),
        ("fields" = Option<String>, Query, description = "Only these fields of each animator, or the groups `gait` and `rig`"),
        StageParameters,
    ),
    responses((status = OK, body = FeelView, description = "The numbers. `section` and `fields` leave out even what is marked as required.", headers(
        ("x-argus-total" = u32, description = "How many animators there are on all pages"),
        ("x-argus-next-cursor" = String, description = "Absent on the last page"),
        ("x-tickpit-frame" = u64, description = "The tick"),
    ))),
)]
pub async fn feel(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    query: Query,
) -> Answer {
    answer(&app, caller, &query, (&["section"], ANIMATOR_FIELDS), |stage, selection| {
        stage.feel(selection).map(|view| selection.trim_feel(&view))
    })
    .await
}

/// The stage's entities, with what each animator is playing. The reply has no envelope.
#[utoipa::path(
    get, path = "/entities",
    params(
        ("fields" = Option<String>, Query, description = "Only these, with commas: name, tags, transform, anim"),
        StageParameters,
    ),
    responses((status = OK, body = Vec<EntityView>, description = "Units, objects, drones, and then props", headers(
        ("x-argus-total" = u32, description = "How many entities there are on all pages"),
        ("x-argus-next-cursor" = String, description = "Absent on the last page"),
        ("x-tickpit-frame" = u64, description = "The tick"),
    ))),
)]
pub async fn entities(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    query: Query,
) -> Answer {
    answer(&app, caller, &query, (&[], ENTITY_FIELDS), |stage, selection| {
        stage.entities(selection).map(|entities| selection.trim_entities(&entities))
    })
    .await
}

async fn answer(
    app: &App,
    caller: Caller,
    query: &Query,
    (own_parameters, fields): (&[&str], &[&'static str]),
    read: fn(&Stage<'_>, &Selection) -> Page<Value>,
) -> Answer {
    query
        .allow_only(own_parameters.iter().copied().chain(Selection::PARAMETERS).chain(CHOOSERS))?;
    let selection = Selection::parse(|name| query.all(name), fields)?;
    let request = choice::choose(app, &caller, query).await?;
    let asking = app.stages.ask(request, move |stage| {
        (stage.frame(), read(stage, &selection).map(|body| to_json(&body)))
    });
    let ((frame, page), _) = timeout(TIMEOUT, asking).await.map_err(|_| catching_up())??;
    let mut response = reply::json(StatusCode::OK, page.body);
    let headers = response.headers_mut();
    headers.extend([(TOTAL, page.total.into()), (FRAME, frame.into())]);
    headers.extend(page.next_cursor.map(|cursor| (NEXT_CURSOR, cursor.into())));
    Ok(response)
}

/// One of a look's files, such as `look.toml`, `mech.glb` or `sounds/shot.wav`.
#[utoipa::path(
    get, path = "/api/looks/{name}/{*path}",
    responses((status = OK, content_type = "application/octet-stream", description = "The file")),
)]
pub async fn asset(
    State(app): State<Arc<App>>,
    Segments((name, path)): Segments<(String, String)>,
    request: HeaderMap,
) -> Answer {
    look_file(Arc::clone(&app.stages.looks), name, path, &request).await
}
