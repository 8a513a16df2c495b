//! What a seat knows, as compact text. Each list is cut to its nearest or latest, so that its length is bounded.

use std::sync::Arc;

use serde_json::json;
use tickpit_geometry::{heading, reduce_degrees};
use tickpit_protocol::{
    Baseline, Condition, Frame, NoticeKind, Observation, Phase, Point, Position, Signal,
};

use crate::{
    Seat, map_text, rules_text,
    seat::Mail,
    things::{self, List},
};

pub(crate) const MOST_OF_A_KIND: usize = 6;
const MOST_RESULTS: usize = 8;
pub(crate) const STILL_METERS_PER_SECOND: f64 = 0.05;

pub(crate) fn of(seat: &Seat) -> String {
    let seen = &seat.frame.observation;
    let mut lines = seat.mail.notes.clone();
    lines.push(situation(&seat.frame));
    if let Some(stage) = seen.arena.mode_params.scenario.as_ref().filter(|_| !seat.has_ended()) {
        lines.push(format!(
            "Stage {} of {}, {:.1} s left: {} Goal: {}{}",
            stage.stage,
            stage.stage_count,
            stage.seconds_remaining,
            stage.briefing,
            stage.objective,
            stage.warning.as_ref().map(|warning| format!(" {warning}")).unwrap_or_default()
        ));
    }
    lines.extend(rules_text::ring(seen).into_iter().chain(rules_text::flags(seen)));
    lines.extend(mail(&seat.mail));
    lines.push(own_unit(seen, &seat.baseline));
    let lists = things::lists(seen);
    lines.extend(lists.iter().flat_map(|list| list.lines(seen.me.position)));
    lines.extend(things::enemies(seen).next().is_none().then(|| "No enemy is in sight.".into()));
    let marks = Vec::from_iter(lists.iter().flat_map(List::marks).chain([(seen.me.position, '@')]));
    lines.push(map_text::draw(&seat.map, seen.me.position, &marks));
    lines.push(next_move(seat));
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

fn situation(Frame { state, observation, .. }: &Frame) -> String {
    let params = &observation.arena.mode_params;
    let turn = state.turn.map(|turn| format!("Turn {turn}, ")).unwrap_or_default();
    let best = |mut scores: Vec<(&Arc<str>, &f64)>, name: fn(&str) -> String| {
        scores.sort_by(|a, b| b.1.total_cmp(a.1));
        let shown = scores
            .iter()
            .take(MOST_OF_A_KIND)
            .map(|(side, score)| format!("{} {score:.0}", name(side)));
        Vec::from_iter(shown).join(", ")
    };
    let teams: Vec<_> =
        params.side_scores.iter().filter(|(side, _)| !params.scores.contains_key(*side)).collect();
    let teams = (!teams.is_empty()).then(|| best(teams, |team| format!("team {}", json!(team))));
    let scores = teams.into_iter().chain([best(params.scores.iter().collect(), str::to_owned)]);
    let checkpoint =
        params.next_checkpoint_order.map(|order| format!(" Your next checkpoint is {order}."));
    let scores = format!(
        " Scores: {}.{}",
        Vec::from_iter(scores).join("; "),
        checkpoint.unwrap_or_default()
    );
    let (time, up) = (state.time_seconds, params.alive_count);
    if params.scenario.is_none() {
        return format!(
            "{turn}{time:.1} of {} s, {}, {up} up.{scores}",
            params.time_limit_seconds, params.mode
        );
    }
    // The stage has its own clock, and the mode decides nothing unless a condition counts its points.
    let conditions = params.win_condition.iter().chain(&params.lose_condition);
    let counts =
        conditions.flat_map(|it| it.goals()).any(|it| matches!(it, Condition::ScoreAtLeast(_)));
    format!("{turn}{time:.1} s, {up} up.{}", if counts { &scores } else { "" })
}

fn next_move(seat: &Seat) -> String {
    let Frame { state, observation, player_id, .. } = &seat.frame;
    match (state.phase, seat.result.as_ref()) {
        (Phase::Ended, result) => {
            let yours = result.map_or("", |result| match result.winners.contains(player_id) {
                true => " You won.",
                false if result.winners.is_empty() => "",
                false => " You lost.",
            });
            let how = result.cloned().map(|mut result| {
                result.ranking.iter_mut().for_each(|it| it.gaii = json!(it.gaii).to_string().into());
                format!(": {}", result.headline())
            });
            let how = how.unwrap_or_default();
            format!("The match is over{how}.{yours}{}", seat.link.after_the_match())
        }
        (Phase::Lobby, _) => "The match has not started. Call `observe` to wait for it.".into(),
        (Phase::Paused, _) => "The match is paused. Call `observe` to wait for it.".into(),
        _ if !observation.me.alive => "You are down. Call `observe` to wait.".into(),
        _ if state.awaiting_you == Some(false) => {
            "This turn is not waiting for you. If you have sent its command, call `observe`. If you missed \
             turns, call `act`."
                .into()
        }
        _ => "Your move: call `act` or `travel`.".into(),
    }
}

/// The last few of a list, saying how many are left out.
fn latest(title: &str, items: impl Iterator<Item = String>, most: usize) -> Option<String> {
    let items: Vec<_> = items.collect();
    let left_out = items.len().saturating_sub(most);
    let note = if left_out > 0 { format!(" (after {left_out} more)") } else { String::new() };
    (!items.is_empty()).then(|| format!("{title}{note}: {}", items[left_out..].join(" | ")))
}

fn mail(mail: &Mail) -> impl Iterator<Item = String> {
    let results = mail.results.iter().map(|result| {
        let message = result.message.as_ref().map(|message| format!(" ({message})"));
        format!("{} {}{}", result.action_type, result.outcome, message.unwrap_or_default())
    });
    let hits = mail.hits.iter().map(|hit| {
        format!(
            "{:.0} damage ({:.0} shielded) from heading {:.0}",
            hit.damage,
            hit.absorbed,
            whole_degrees(hit.from_bearing_degrees)
        )
    });
    let signal = |signal: &Signal| {
        let place = signal.position.map(|at| format!(" at {}", place(at)));
        format!("{}: {}{}", signal.from_id, json!(signal.message), place.unwrap_or_default())
    };
    // Every view of a stage has its briefing, and a stun shows in the unit's own line.
    let notices = mail.notices.iter().filter_map(|notice| match &notice.kind {
        NoticeKind::StageBegun { stage, name, .. } => Some(format!("Stage {stage} began: {name}.")),
        // In some arenas a player chooses its team's name.
        NoticeKind::Scored { side } => Some(format!("{} scored.", json!(side))),
        NoticeKind::FlagChanged { team, state } => {
            Some(format!("The flag of {} is {state}.", json!(team)))
        }
        NoticeKind::Stunned { .. } | NoticeKind::FullStunned { .. } => None,
        _ => Some(notice.text.clone()),
    });
    [
        latest("Results", results, MOST_RESULTS),
        latest("You were hit", hits, MOST_OF_A_KIND),
        latest("Events", notices, MOST_OF_A_KIND),
        latest("Signals", mail.signals.iter().map(signal), MOST_OF_A_KIND),
        latest("Overheard", mail.overheard.iter().map(signal), MOST_OF_A_KIND),
    ]
    .into_iter()
    .flatten()
}

pub(crate) fn place(at: Point) -> String {
    format!("({:.1}, {:.1})", at.x, at.y)
}

pub(crate) fn place_of(at: Position) -> String {
    let height = if at.z == 0.0 { String::new() } else { format!(" {:.1} m up", at.z) };
    place(Point { x: at.x, y: at.y }) + &height
}

pub(crate) fn class_note(class: Option<&Arc<str>>) -> String {
    class.map(|class| format!(", class {}", json!(class))).unwrap_or_default()
}

/// 0 to 359, since a heading just under 360 would print as that.
pub(crate) fn whole_degrees(degrees: f64) -> f64 {
    reduce_degrees(degrees).round() % 360.0
}

pub(crate) fn motion(velocity: Point) -> String {
    match velocity.xy() {
        still if still.length() < STILL_METERS_PER_SECOND => "still".into(),
        velocity => {
            format!(
                "moving {:.1} m/s at heading {:.0}",
                velocity.length(),
                whole_degrees(heading(velocity))
            )
        }
    }
}

fn own_unit(seen: &Observation, baseline: &Baseline) -> String {
    let (me, stats) = (&seen.me, &baseline.agent_stats);
    let count = |executes: u32, what: &str| {
        (executes > 0).then(|| format!("your next {executes} commands {what}"))
    };
    let notes = [
        me.team.as_ref().map(|team| format!("team {}", json!(team))),
        me.class.as_ref().map(|class| format!("class {}", json!(class))),
        (me.shield_energy > 0.0).then(|| format!("shield {:.0}", me.shield_energy)),
        me.overheated.then(|| "weapon overheated".into()),
        count(me.full_stun_executes_remaining, "are lost to stun"),
        count(me.stun_executes_remaining, "are at half strength"),
        me.recovering.then(|| "recovering".into()),
        me.towing_id.as_ref().map(|id| format!("towing {id}")),
        me.hacking_corpse_id.as_ref().map(|id| format!("hacking {id}")),
        seen.capabilities.movement.blocked_by.map(|obstacle| format!("blocked by a {obstacle}")),
        me.respawn_seconds_remaining.map(|seconds| format!("back in {seconds:.1} s")),
        me.respawns_remaining.map(|count| format!("{count} respawns left")),
    ];
    format!(
        "You: {} at {}, {}, torso {:.0}, energy {:.0} of {}, weapon heat {:.0} of {}{}.",
        me.id,
        place_of(me.position),
        motion(me.velocity),
        whole_degrees(me.torso_facing_degrees),
        me.energy_reserve,
        stats.max_energy,
        me.project_heat,
        stats.project_overheat_threshold,
        notes.into_iter().flatten().map(|note| format!(", {note}")).collect::<String>()
    )
}
