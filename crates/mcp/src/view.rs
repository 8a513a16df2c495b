//! A frame as compact text. Each list is cut to its nearest or latest, so that its length is bounded.

use std::sync::Arc;

use serde_json::json;
use tickpit_geometry::{heading, round_degrees};
use tickpit_protocol::{
    Baseline, Clock, Frame, Joined, MatchResult, Observation, Phase, Point, Position, Signal,
    ZoneKind,
};

use crate::{map_text, rules_text};

const MOST_OF_A_KIND: usize = 6;
const MOST_RESULTS: usize = 8;

/// The marks of other units, nearest first.
const UNIT_MARKS: [char; MOST_OF_A_KIND] = ['A', 'B', 'C', 'D', 'E', 'F'];

pub(crate) fn welcome(joined: &Joined, baseline: &Baseline) -> String {
    let stats = &baseline.agent_stats;
    let pace = match (baseline.clock, baseline.turn_seconds) {
        (Clock::Lockstep, Some(seconds)) => {
            format!("Each command takes a turn of {seconds} s, and the match waits for you.")
        }
        (Clock::Realtime, _) => "This match runs in real time, and does not wait for you.".into(),
        _ => "The host steps this match by hand.".to_owned(),
    };
    let watch = joined.watch_url.as_ref().map(|url| format!("\nYour user can watch at {url}"));
    format!(
        "You have a seat in arena {}. {pace} Top speed is {} m/s. A shot costs 2 to {} energy, deals {} times \
         that, and flies at {} m/s.{}{}",
        joined.arena_id,
        stats.max_speed_meters_per_second,
        stats.project_max_energy,
        stats.project_damage_factor,
        stats.projectile_speed_meters_per_second,
        rules_text::classes(baseline),
        watch.unwrap_or_default()
    )
}

pub(crate) fn of(frame: &Frame, baseline: &Baseline, result: Option<&MatchResult>) -> String {
    let seen = &frame.observation;
    let (mut lines, mut marks) = (vec![situation(frame)], Vec::new());
    if let Some(stage) = &seen.arena.mode_params.scenario {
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
    lines.extend(mail(seen));
    lines.push(own_unit(seen, baseline));
    lines.extend(surroundings(seen, &mut marks));
    marks.push((seen.me.position, '@'));
    lines.push(map_text::draw(seen, baseline, &marks));
    lines.push(next_move(frame, result));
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
    format!(
        "{turn}{:.1} of {} s, {}, {} up. Scores: {}.{}",
        state.time_seconds,
        params.time_limit_seconds,
        params.mode,
        params.alive_count,
        Vec::from_iter(scores).join("; "),
        checkpoint.unwrap_or_default()
    )
}

fn next_move(
    Frame { state, observation, player_id, .. }: &Frame,
    result: Option<&MatchResult>,
) -> String {
    match (state.phase, result) {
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
            format!("The match is over{how}.{yours} Call `join` for another.")
        }
        (Phase::Lobby, _) => "The match has not started. Call `observe` to wait for it.".into(),
        (Phase::Paused, _) => "The match is paused. Call `observe` to wait for it.".into(),
        _ if !observation.me.alive => "You are down. Call `observe` to wait, or `leave`.".into(),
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

fn mail(seen: &Observation) -> impl Iterator<Item = String> {
    let results = seen.earlier_action_results.iter().chain(&seen.action_results).map(|result| {
        let message = result.message.as_ref().map(|message| format!(" ({message})"));
        format!("{} {}{}", result.action_type, result.outcome, message.unwrap_or_default())
    });
    let hits = seen.incoming_hits.iter().map(|hit| {
        format!(
            "{:.0} damage ({:.0} shielded) from heading {:.0}",
            hit.damage, hit.absorbed, hit.from_bearing_degrees
        )
    });
    let signal = |signal: &Signal| {
        let place = signal.position.map(|at| format!(" at {}", place(at)));
        format!("{}: {}{}", signal.from_id, json!(signal.message), place.unwrap_or_default())
    };
    let notices = seen.notices.iter().map(|notice| notice.text.clone());
    [
        latest("Results", results, MOST_RESULTS),
        latest("You were hit", hits, MOST_OF_A_KIND),
        latest("Events", notices, MOST_OF_A_KIND),
        latest("Signals", seen.team_signals.iter().map(signal), MOST_OF_A_KIND),
        latest("Overheard", seen.intercepted_signals.iter().flatten().map(signal), MOST_OF_A_KIND),
    ]
    .into_iter()
    .flatten()
}

pub(crate) fn place(at: Point) -> String {
    format!("({:.1}, {:.1})", at.x, at.y)
}

fn place_of(at: Position) -> String {
    let height = if at.z == 0.0 { String::new() } else { format!(" {:.1} m up", at.z) };
    place(Point { x: at.x, y: at.y }) + &height
}

fn class_note(class: Option<&Arc<str>>) -> String {
    class.map(|class| format!(", class {}", json!(class))).unwrap_or_default()
}

fn motion(velocity: Point) -> String {
    match velocity.xy() {
        still if still.length() < 0.05 => "still".into(),
        velocity => {
            format!("moving {:.1} m/s at heading {:.0}", velocity.length(), heading(velocity))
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
        me.torso_facing_degrees,
        me.energy_reserve,
        stats.max_energy,
        me.project_heat,
        stats.project_overheat_threshold,
        notes.into_iter().flatten().map(|note| format!(", {note}")).collect::<String>()
    )
}

/// A line for each thing in sight, with its mark on the map.
fn surroundings(seen: &Observation, marks: &mut Vec<(Position, char)>) -> Vec<String> {
    let (me, mut lines) = (&seen.me, Vec::new());
    let mut list = |kind: &str,
                    mark: &dyn Fn(usize) -> char,
                    mut things: Vec<(Position, String, String)>| {
        let away = |at: &Position| at.xy() - me.position.xy();
        things.sort_by(|a, b| away(&a.0).length().total_cmp(&away(&b.0).length()));
        for (index, (at, name, more)) in things.iter().take(MOST_OF_A_KIND).enumerate() {
            let (meters, degrees) = (away(at).length(), round_degrees(heading(away(at))));
            lines.push(format!(
                "{} {name} at {}, {meters:.1} m off at heading {degrees:.1}{more}",
                mark(index),
                place_of(*at)
            ));
            marks.push((*at, mark(index)));
        }
        if things.len() > MOST_OF_A_KIND {
            lines.push(format!("and {} more {kind}, further off", things.len() - MOST_OF_A_KIND));
        }
    };
    // Stands are many, so they have a line of their own.
    let objectives = &seen.arena.mode_params.objectives;
    let others =
        seen.arena.world_zones.iter().filter(|zone| objectives.iter().all(|it| it.id != zone.id));
    let zones =
        objectives.iter().filter(|it| it.kind != ZoneKind::Stand).chain(others).map(|zone| {
            let notes = [
                zone.order.map(|order| format!(", order {order}")),
                zone.team.as_ref().map(|team| format!(", of {}", json!(team))),
                zone.holder.as_ref().map(|holder| format!(", held by {}", json!(holder))),
            ];
            let notes: String = notes.into_iter().flatten().collect();
            (
                zone.position,
                format!("{} zone {}", zone.kind, zone.id),
                format!(", radius {}{notes}", zone.radius_meters),
            )
        });
    list("zones", &|_| 'Z', zones.collect());
    let objects = seen.visible_objects.iter().map(|it| {
        let team = it.team.as_ref().map(|team| format!(", of {}", json!(team))).unwrap_or_default();
        (it.position, format!("{} {}", it.kind, it.id), format!("{team}, {}", motion(it.velocity)))
    });
    list("objects", &|_| 'O', objects.collect());
    list(
        "corpses",
        &|_| 'X',
        seen.visible_corpses
            .iter()
            .map(|it| (it.position, format!("corpse {}", it.id), String::new()))
            .collect(),
    );
    let drones = seen
        .visible_drones
        .iter()
        .map(|it| (it.position, format!("{} of {}", it.id, it.owner_id), String::new()));
    list("drones", &|_| '^', drones.collect());
    let shots = seen.visible_projectiles.iter().filter(|shot| !shot.own);
    list(
        "shots",
        &|_| '*',
        shots
            .map(|it| (it.position, "shot".into(), format!(", {}", motion(it.velocity))))
            .collect(),
    );
    let mates = seen.teammates.iter().map(|mate| {
        (
            mate.position,
            format!("teammate {} {}", mate.id, json!(mate.gaii)),
            format!("{}, energy {:.0}", class_note(mate.class.as_ref()), mate.energy_reserve),
        )
    });
    list("teammates", &|_| 'T', mates.collect());
    let enemies = seen
        .visible_players
        .iter()
        .map(|it| &it.player)
        .filter(|it| it.team.is_none() || it.team != me.team);
    let enemies: Vec<_> = enemies
        .map(|enemy| {
            let shield = if enemy.shielded { ", shielded" } else { "" };
            let more = format!(
                "{}, {}, torso {:.0}{shield}",
                class_note(enemy.class.as_ref()),
                motion(enemy.velocity),
                enemy.torso_facing_degrees
            );
            (enemy.position, format!("enemy {} {}", enemy.id, json!(enemy.gaii)), more)
        })
        .collect();
    let is_alone = enemies.is_empty();
    list("enemies", &|index| UNIT_MARKS[index], enemies);
    lines.extend(is_alone.then(|| "No enemy is in sight.".into()));
    lines
}
