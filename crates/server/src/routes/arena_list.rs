//! `GET /api/arenas`. It reads the summaries that runners keep, so no arena can hold it up.

use std::sync::Arc;

use axum::{
    Extension,
    body::Bytes,
    extract::State,
    http::{StatusCode, request::Parts},
};
use tickpit_protocol::{ArenaList, ArenaSummary, Error, ModeName, Omitted, Phase};

use super::App;
use crate::{
    addresses::Client,
    auth::Caller,
    cluster::{Relayed, WholeRequest},
    http::{Address, Answer, Query, reply},
    json::to_json,
};

const MAX_LIMIT: i64 = 1000;
/// A long list counts as one more request for each this many arenas.
const ARENAS_PER_REQUEST: usize = 50;

struct Filter<'a> {
    phase: Option<Phase>,
    mode: Option<ModeName>,
    name: Option<&'a str>,
    player: Option<&'a str>,
}

impl<'a> Filter<'a> {
    fn of(query: &'a Query) -> Result<Self, Error> {
        let (phase, mode) = (query.choice("phase")?, query.choice("mode")?);
        Ok(Self { phase, mode, name: query.get("name"), player: query.get("player") })
    }

    fn accepts(&self, arena: &ArenaSummary) -> bool {
        self.phase.is_none_or(|phase| arena.state.phase == phase)
            && self.mode.is_none_or(|mode| arena.mode == mode)
            && self.name.is_none_or(|name| arena.name == name)
            && self
                .player
                .is_none_or(|gaii| arena.players.iter().any(|player| &*player.gaii == gaii))
    }
}

/// The open arenas. The tick of a match in play may be half a second old.
#[utoipa::path(
    get, path = "/api/arenas",
    params(
        ("phase" = Option<Phase>, Query, description = "Only arenas in this phase"),
        ("mode" = Option<ModeName>, Query, description = "Only arenas of this mode"),
        ("name" = Option<String>, Query, description = "Only arenas of this name, such as a template's"),
        ("player" = Option<String>, Query, description = "Only arenas in which this gaii has a seat"),
        ("limit" = Option<u32>, Query, minimum = 1, maximum = 1000, description = "The most on one page. Default: all."),
        ("cursor" = Option<String>, Query, pattern = "^[0-9]{1,18}$", description = "The last page's `nextCursor`"),
    ),
    responses((status = OK, body = ArenaList, description = "Oldest first")),
)]
pub async fn list(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    (address, client): (Address, Client),
    query: Query,
    parts: Parts,
) -> Answer {
    query.allow_only(["phase", "mode", "name", "player", "limit", "cursor"].into_iter())?;
    let filter = Filter::of(&query)?;
    let (mut limit, mut after) = (query.number_within("limit", 1..=MAX_LIMIT)?, query.cursor()?);
    let mut arenas = app.arenas.summaries(&caller);
    let omitted = match &app.cluster {
        // Only the node that asked knows the order of all arenas.
        Some(_) if parts.extensions.get::<Relayed>().is_some() => {
            (limit, after) = (None, None);
            Omitted::default()
        }
        Some(cluster) => {
            cluster
                .add_others(&mut arenas, &WholeRequest { parts, body: Bytes::new(), address })
                .await
        }
        None => {
            let unreadable = app.unreadable.all().into_iter().filter(|found| found.is_open);
            let arena_ids = unreadable.map(|found| found.arena_id).chain(app.arenas.resuming_ids());
            Omitted { arena_ids: arena_ids.collect(), silent_nodes: 0 }
        }
    };
    _ = client.count_requests((arenas.len() / ARENAS_PER_REQUEST) as u64);

    arenas.retain(|(place, arena)| Some(*place) > after && filter.accepts(arena));
    arenas.sort_by_key(|(place, _)| *place);
    let limit = limit.map_or(usize::MAX, |limit| limit as usize);
    let next_cursor = (arenas.len() > limit).then(|| arenas[limit - 1].0.to_string());
    let data = arenas.into_iter().take(limit).map(|(_, arena)| arena).collect();
    let omitted = Some(omitted).filter(|omitted| *omitted != Omitted::default());
    Ok(reply::json(StatusCode::OK, to_json(&ArenaList { ok: true, data, omitted, next_cursor })))
}
