//! What a seat is told of its own stats, and who may earn a scenario's pass.

use serde_json::{Value, json};
use tickpit_protocol::{ArenaPatch, input::Input};

use crate::table::*;

/// Ada is a scout, and bob has no class.
fn with_a_scout() -> Table {
    let mut table = lobby(json!({
        "clock": "manual",
        "classes": {"scout": {"maxSpeedMetersPerSecond": 8}},
        "spawns": [{"x": 3, "y": 2, "class": "scout"}, {"x": 7, "y": 2}],
    }));
    table.join("ada").unwrap();
    table.join("bob").unwrap();
    table.session.start(table.now).unwrap();
    table
}

fn speed(frame: &Value, stats: &str) -> Option<f64> {
    frame["arenaBaseline"][stats]["maxSpeedMetersPerSecond"].as_f64()
}

#[test]
fn each_seats_baseline_has_its_own_stats_and_a_revision_to_match() {
    let mut table = with_a_scout();
    let (ada, bob) = (table.stream(ADA), table.stream(BOB));
    assert_eq!([&ada, &bob].map(|frame| speed(frame, "agentStats")), [Some(8.0), Some(5.0)]);
    assert_eq!([&ada, &bob].map(|frame| speed(frame, "sharedStats")), [Some(5.0); 2]);
    assert_eq!(bob["arenaBaseline"]["classes"], json!({"scout": {"maxSpeedMetersPerSecond": 8.0}}));
    assert_ne!(ada["arenaBaselineRevision"], bob["arenaBaselineRevision"]);
    assert!(table.stream(ADA)["arenaBaseline"].is_null());
}

#[test]
fn the_hosts_change_reaches_a_class_and_leaves_what_the_class_sets() {
    let mut table = with_a_scout();
    table.stream(ADA);
    let patch = json!({"agentStats": {"maxSpeedMetersPerSecond": 2, "drag": 1}});
    table.session.reconfigure(&ArenaPatch::from_json(patch).unwrap());
    let ada = table.stream(ADA);
    assert_eq!((speed(&ada, "agentStats"), speed(&ada, "sharedStats")), (Some(8.0), Some(2.0)));
    assert_eq!(ada["arenaBaseline"]["agentStats"]["drag"], 1.0);
}

#[test]
fn a_house_bot_in_an_empty_seat_cannot_earn_a_scenarios_pass() {
    let is_passed = |seats: Value, ada_drives: bool| {
        let mut settings = json!({
            "clock": "manual", "maxPlayers": 2, "fillWithBots": "operative", "combat": false,
            // The second seat starts in the zone.
            "zones": [{"id": "goal", "x": 7, "y": 2}],
            "stages": [{"win": {"reachZone": "goal"}, "timeLimitSeconds": 4}],
        });
        settings.as_object_mut().unwrap().extend(seats.as_object().unwrap().clone());
        let mut table = lobby(settings);
        table.join("ada").unwrap();
        table.session.start(table.now).unwrap();
        if ada_drives {
            table.act(ADA, json!({"type": "move", "waypoints": [{"x": 6, "y": 2}]}));
        }
        table.session.step(100);
        table.session.result().unwrap().scenario.as_ref().unwrap().passed
    };
    for seats in [json!({}), json!({"teams": ["red"]}), json!({"teams": ["red", "blue"]})] {
        assert_eq!([false, true].map(|drives| is_passed(seats.clone(), drives)), [false, true]);
    }
}
