//! Conditions in words.

use tickpit_geometry::round3;
use tickpit_protocol::{Condition, HackTarget, StageView};

const SECRET: &str = "whose name is secret";

pub(super) fn as_briefing(stage: &StageView) -> String {
    let StageView { stage, stage_count, name, briefing, objective, warning, .. } = stage;
    let parts = [
        &format!("Stage {stage} of {stage_count}: {name}."),
        &**briefing,
        &format!("Objective: {objective}"),
        warning.as_deref().unwrap_or_default(),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// As something to do: `Reach the zone relay.`
pub(super) fn as_task(condition: &Condition) -> String {
    let task = phrase(condition, true, false);
    format!("{}{}.", task[..1].to_uppercase(), &task[1..])
}

/// As something to avoid: `Do not reach the zone relay.`
pub(super) fn as_warning(condition: &Condition) -> String {
    match condition {
        Condition::Any(parts) => parts.iter().map(as_warning).collect::<Vec<_>>().join(" "),
        Condition::Not(part) => format!("At all times, {}.", phrase(part, true, true)),
        _ => format!("Do not {}.", phrase(condition, true, true)),
    }
}

/// An id, or for a blank what stands in its place.
fn or_secret<'a>(id: &'a str, blank: &'a str) -> &'a str {
    if id.is_empty() { blank } else { id }
}

/// As something that has happened: `a player reached the zone relay`
pub(super) fn as_fact(condition: &Condition) -> String {
    phrase(condition, false, false)
}

fn phrase(condition: &Condition, is_task: bool, is_nested: bool) -> String {
    let either = |task: String, fact: String| if is_task { task } else { fact };
    let list = |parts: &[Condition], joint: &str| {
        let text =
            parts.iter().map(|part| phrase(part, is_task, true)).collect::<Vec<_>>().join(joint);
        if is_nested && parts.len() > 1 { format!("({text})") } else { text }
    };
    match condition {
        Condition::SurviveSeconds(time) => {
            either(format!("stay up for {} s", time.0), format!("{} s went by", time.0))
        }
        Condition::ReachZone(zone) => {
            let zone = or_secret(zone, SECRET);
            either(format!("reach the zone {zone}"), format!("a player reached the zone {zone}"))
        }
        Condition::ObjectInZone { object, zone } => {
            let (object, zone) = (or_secret(object, "the secret object"), or_secret(zone, SECRET));
            either(
                format!("bring {object} into the zone {zone}"),
                format!("{object} came into the zone {zone}"),
            )
        }
        Condition::TeamDown(team) => {
            let team = or_secret(team, SECRET);
            either(format!("put down team {team}"), format!("team {team} went down"))
        }
        Condition::ExploredFraction(share) => {
            let percent = round3(100.0 * share.0);
            either(format!("see {percent}% of the map"), format!("{percent}% of the map was seen"))
        }
        Condition::EnergyBelow(least) => either(
            format!("let your energy fall below {}", least.0),
            format!("a player's energy fell below {}", least.0),
        ),
        Condition::Hacked(HackTarget::Corpse(corpse)) => {
            let corpse = or_secret(corpse, "the secret corpse");
            either(format!("hack {corpse}"), format!("a player hacked {corpse}"))
        }
        Condition::Hacked(HackTarget::Any(true)) => {
            either("hack a corpse".into(), "a player hacked a corpse".into())
        }
        Condition::Hacked(HackTarget::Any(false)) => {
            either("have no hack running".into(), "no hack was running".into())
        }
        Condition::SignalContains(text) if text.is_empty() => {
            either("signal the right words".into(), "a player signalled the right words".into())
        }
        Condition::SignalContains(text) => {
            either("signal the right words".into(), format!("a player signalled \"{text}\""))
        }
        Condition::ScoreAtLeast(least) => {
            either(format!("score {}", least.0), format!("the score reached {}", least.0))
        }
        Condition::All(parts) => list(parts, " and "),
        Condition::Any(parts) => list(parts, " or "),
        Condition::Not(part) => format!(
            "{} {}",
            if is_task { "do not" } else { "it was no longer so that" },
            phrase(part, is_task, true)
        ),
    }
}
