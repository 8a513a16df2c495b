//! An arena's own rules in words: its clock, its stats, the ring and flags.

use serde_json::{Value, json};
use tickpit_protocol::{
    AgentStats, Baseline, Clock, FlagStatus, Frame, Observation, Point, TowParams, ZoneKind,
};

use crate::view::place;

const MOST_FLAGS: usize = 4;
const MOST_STANDS: usize = 8;

pub(crate) fn pace(baseline: &Baseline) -> String {
    match (baseline.clock, baseline.turn_seconds) {
        (Clock::Lockstep, Some(seconds)) => {
            format!("Each command takes a turn of {seconds} s, and the match waits for you.")
        }
        (Clock::Realtime, _) => "This match runs in real time, and does not wait for you.".into(),
        _ => "The host steps this match by hand.".into(),
    }
}

/// The main stats, and then each that is not the rules' default or that the briefing names.
pub(crate) fn stats(baseline: &Baseline, frame: &Frame) -> String {
    let stats = &baseline.agent_stats;
    let briefing = frame.observation.arena.mode_params.scenario.as_ref().map(|it| &*it.briefing);
    let words = || briefing.unwrap_or_default().split(|it: char| !it.is_alphanumeric());
    let notable = |own: Value, usual: Value| {
        let own = own.as_object().cloned().unwrap_or_default().into_iter();
        own.filter(move |(name, value)| usual[name] != *value || words().any(|word| word == name))
    };
    let own = notable(json!(stats), json!(AgentStats::default()))
        .chain(notable(json!(baseline.tow_params), json!(TowParams::default())));
    let own = Vec::from_iter(
        own.map(|(name, value)| format!("{name} {}", value.as_f64().unwrap_or_default())),
    );
    let own = match &own[..] {
        [] => " Your other stats are the rules' defaults.".into(),
        own => format!(" Your stats are the rules' defaults, and: {}.", own.join(", ")),
    };
    let tables = [("team", &baseline.team_stats), ("class", &baseline.classes)];
    let given = tables.into_iter().filter(|(_, table)| !table.is_empty());
    let others =
        given.map(|(kind, table)| format!(" Stats that differ by {kind}: {}.", json!(table)));
    format!(
        "Top speed is {} m/s. A shot costs 2 to {} energy, deals {} times that, and flies at {} m/s.{own}{}",
        stats.max_speed_meters_per_second,
        stats.project_max_energy,
        stats.project_damage_factor,
        stats.projectile_speed_meters_per_second,
        String::from_iter(others),
    )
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
