//! The rules that an arena has turned on, in words: classes, the ring and flags.

use serde_json::json;
use tickpit_protocol::{Baseline, FlagStatus, Observation, Point, ZoneKind};

use crate::view::place;

const MOST_FLAGS: usize = 4;
const MOST_STANDS: usize = 8;

/// Empty in an arena whose units are all alike.
pub(crate) fn classes(baseline: &Baseline) -> String {
    let tables = [("team", &baseline.team_stats), ("class", &baseline.classes)];
    let given = tables.into_iter().filter(|(_, table)| !table.is_empty());
    given.map(|(kind, table)| format!(" Stats that differ by {kind}: {}.", json!(table))).collect()
}

pub(crate) fn ring(seen: &Observation) -> Option<String> {
    let ring = seen.arena.mode_params.ring?;
    let depth = ring.depth_after(0.0, seen.me.position.xy());
    let closing = match (ring.starts_in_seconds, ring.ends_in_seconds) {
        (_, 0.0) => "It has closed.".to_owned(),
        (0.0, end) => format!("It is closing, to {} m in {end:.1} s.", ring.end_radius_meters),
        (start, end) => format!(
            "In {start:.1} s it starts closing, to {} m in {end:.1} s.",
            ring.end_radius_meters
        ),
    };
    Some(format!(
        "Ring: centre {}, radius {:.1} m, and you are {:.1} m {}. {closing} Outside it you lose {} energy a second.",
        place(ring.position),
        ring.radius_meters,
        depth.abs(),
        if depth < 0.0 { "OUTSIDE" } else { "inside" },
        ring.drain_per_second
    ))
}

pub(crate) fn flags(seen: &Observation) -> impl Iterator<Item = String> {
    let params = &seen.arena.mode_params;
    params.flags.iter().take(MOST_FLAGS).map(
        |FlagStatus { id, team, state, returns_in_seconds }| {
            let task = match seen.me.team.as_ref() == Some(team) {
                true => "yours to defend; touch it to send it back when it is dropped".to_owned(),
                false => format!("of {}; tow it into your base", json!(team)),
            };
            let returning = returns_in_seconds.map(|seconds| format!(", back in {seconds:.1} s"));
            let stands = params
                .objectives
                .iter()
                .filter(|it| it.kind == ZoneKind::Stand && it.team.as_ref() == Some(team));
            let stands = stands
                .take(MOST_STANDS)
                .map(|it| format!(" {}", place(Point::rounded(it.position.xy()))));
            let stands: String = stands.collect();
            let stands = if stands.is_empty() { stands } else { format!(" Its stands:{stands}.") };
            format!("Flag {id} ({task}): {state}{}.{stands}", returning.unwrap_or_default())
        },
    )
}
