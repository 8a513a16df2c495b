//! A tickpit bot. It reads frames on stdin, and writes commands on stdout.
//!
//! Change `decide` to make it play better. Log to stderr, because stdout carries the match.

use std::error::Error;
use std::io;

use serde::Serialize;
use serde_json::{Value, json};

/// Hitting a wall at 3 m/s or more stuns the unit.
const SPEED_METERS_PER_SECOND: f64 = 2.8;
/// A shot takes time to arrive, so from farther away it misses a moving target.
const FIRING_RANGE_METERS: f64 = 5.0;
const SHOT_ENERGY: f64 = 10.0;
/// Energy is health as well as ammunition, so the bot rests before it runs out.
const LOW_ENERGY: f64 = 15.0;
/// The ring keeps closing, so the bot turns back well before its edge.
const SAFE_SHARE_OF_RING: f64 = 0.6;

/// The actions that the bot uses. The rules have more.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Action {
    Move { heading_degrees: f64, speed_meters_per_second: f64 },
    Aim { heading_degrees: f64 },
    Project { energy_amount: f64 },
    Recover,
    Wait,
}

/// Chooses one turn's actions from what the unit sees.
fn decide(observation: &Value) -> Vec<Action> {
    let me = &observation["self"];
    let enemy = nearest_enemy(observation);
    let heading_degrees = choose_heading(observation, enemy);
    let aim = match enemy {
        Some(enemy) => number(enemy, "bearingDegrees"),
        // The unit sees only the half circle in front of its torso, so it turns to search.
        None => number(me, "torsoFacingDegrees") + 90.0,
    };
    let mut actions = vec![
        Action::Move { heading_degrees, speed_meters_per_second: SPEED_METERS_PER_SECOND },
        Action::Aim { heading_degrees: aim },
    ];
    let weapon_ready = observation["capabilities"]["combat"]["status"] == "idle";
    let in_range = enemy.is_some_and(|seen| number(seen, "distanceMeters") <= FIRING_RANGE_METERS);
    if number(me, "energyReserve") < LOW_ENERGY {
        actions = vec![Action::Recover];
    } else if weapon_ready && in_range {
        // A shot that comes after an aim waits until the torso has turned.
        actions.push(Action::Project { energy_amount: SHOT_ENERGY });
    }

    // Some arenas forbid combat, and a unit that is down cannot act. A command cannot be empty.
    let allowed = list(&observation["arena"], "allowedActions");
    actions.retain(|action| allowed.contains(&json!(action)["type"]));
    if actions.is_empty() { vec![Action::Wait] } else { actions }
}

/// Returns the nearest visible unit that is not a teammate.
fn nearest_enemy(observation: &Value) -> Option<&Value> {
    let team = &observation["self"]["team"];
    list(observation, "visiblePlayers")
        .iter()
        .filter(|seen| team.is_null() || seen["player"]["team"] != *team)
        .min_by(|a, b| number(a, "distanceMeters").total_cmp(&number(b, "distanceMeters")))
}

/// Returns the direction to drive, in degrees: 0 is east (+x), and 90 is south (+y).
fn choose_heading(observation: &Value, enemy: Option<&Value>) -> f64 {
    let me = &observation["self"];
    let params = &observation["arena"]["modeParams"];
    if let Some(contact) = list(&observation["contacts"], "points").first() {
        // The normal points away from the obstacle. Leaving at a slant takes the unit around it,
        // and changing sides every 5 seconds gets the unit out of a dead end.
        let slant = if number(params, "timeRemainingSeconds") % 10.0 < 5.0 { 70.0 } else { -70.0 };
        return number(contact, "normalDegrees") + slant;
    }
    if let Some(ring) = params.get("ring") {
        let dx = number(&ring["position"], "x") - number(&me["position"], "x");
        let dy = number(&ring["position"], "y") - number(&me["position"], "y");
        if dx.hypot(dy) > number(ring, "radiusMeters") * SAFE_SHARE_OF_RING {
            return dy.atan2(dx).to_degrees();
        }
    }
    enemy.map_or(number(me, "movementFacingDegrees"), |seen| number(seen, "bearingDegrees"))
}

/// Reads a number that the protocol guarantees. It panics so that a misspelt key is noticed.
fn number(object: &Value, key: &str) -> f64 {
    object[key].as_f64().unwrap_or_else(|| panic!("no number `{key}` in {object}"))
}

/// Reads a list that the protocol guarantees, and panics as `number` does.
fn list<'a>(object: &'a Value, key: &str) -> &'a [Value] {
    object[key].as_array().unwrap_or_else(|| panic!("no list `{key}` in {object}"))
}

fn main() -> Result<(), Box<dyn Error>> {
    for line in io::stdin().lines() {
        let message: Value = serde_json::from_str(&line?)?;
        if message["type"] == "player-frame" && message["frame"]["state"]["awaitingYou"] == true {
            let actions = decide(&message["frame"]["observation"]);
            println!("{}", json!({ "type": "command", "actions": actions }));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns what a healthy unit sees on open floor, with only the fields that the bot reads.
    fn quiet_observation() -> Value {
        json!({
            "self": {
                "team": "red",
                "position": { "x": 5, "y": 5 },
                "movementFacingDegrees": 0,
                "torsoFacingDegrees": 0,
                "energyReserve": 100,
            },
            "arena": {
                "allowedActions": ["move", "aim", "project", "recover", "wait"],
                "modeParams": { "timeRemainingSeconds": 60 },
            },
            "visiblePlayers": [],
            "contacts": { "points": [] },
            "capabilities": { "combat": { "status": "idle" } },
        })
    }

    #[test]
    fn shoots_at_the_nearest_enemy_and_not_at_a_teammate() {
        let mut observation = quiet_observation();
        observation["visiblePlayers"] = json!([
            { "distanceMeters": 2, "bearingDegrees": 10, "player": { "team": "red" } },
            { "distanceMeters": 9, "bearingDegrees": 20, "player": { "team": "blue" } },
            { "distanceMeters": 4, "bearingDegrees": 30, "player": { "team": "blue" } },
        ]);
        let actions = decide(&observation);
        assert!(matches!(actions[..], [_, _, Action::Project { .. }]), "{actions:?}");
        assert_eq!(actions[1], Action::Aim { heading_degrees: 30.0 });
    }

    #[test]
    fn drives_to_the_centre_of_a_closing_ring() {
        let mut observation = quiet_observation();
        observation["arena"]["modeParams"]["ring"] =
            json!({ "position": { "x": 5, "y": 15 }, "radiusMeters": 11 });
        let actions = decide(&observation);
        assert!(
            matches!(actions[..], [Action::Move { heading_degrees: 90.0, .. }, Action::Aim { .. }]),
            "{actions:?}"
        );
    }

    #[test]
    fn waits_while_the_unit_is_down() {
        let mut observation = quiet_observation();
        observation["arena"]["allowedActions"] = json!([]);
        assert_eq!(decide(&observation), [Action::Wait]);
    }
}
