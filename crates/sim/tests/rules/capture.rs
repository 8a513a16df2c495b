//! `capture`: flags are towed home, and go back.

use serde_json::{Value, json};
use tickpit_geometry::DVec2;
use tickpit_protocol::{EndReason, Outcome};

use crate::pit::*;

fn zone(kind: &str, team: &str, x: i32, y: i32) -> Value {
    json!({"kind": kind, "team": team, "x": x, "y": y, "radiusMeters": 1})
}

/// Red's unit is beside blue's flag, and red's base is to the west. Blue's unit is out of the way.
fn heist(map: &str, settings: Value) -> Pit {
    let spawns = [at(8, 2, 0).with("team", "red"), at(9, 5, 270).with("team", "blue")];
    let flag = |team: &str, x: i32, y: i32| object(team, "flag", x, y).with("team", team);
    let mut file = json!({
        "mode": "capture",
        "zones": [zone("base", "red", 3, 2), zone("base", "blue", 14, 5)],
        "objects": [flag("blue", 9, 2), flag("red", 1, 5)],
    });
    file.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    pit_with(map, &spawns, file)
}

fn state(pit: &Pit) -> Value {
    pit.params(B)["flags"][0]["state"].clone()
}

fn place(pit: &Pit) -> DVec2 {
    pit.spectate().objects[0].position.xy()
}

fn drag_west(pit: &mut Pit, to_x: i32) {
    assert_eq!(pit.outcome(A, on("tow", "blue")), Outcome::Ok);
    pit.act(A, &[through(&[(to_x, 2)])]);
    pit.wait(3.5);
}

#[test]
fn a_flag_that_is_towed_into_the_base_scores_and_goes_back() {
    let mut pit = heist(&room(15, 5), json!({}));
    drag_west(&mut pit, 1);
    assert_eq!(pit.params(B)["sideScores"], json!({"red": 1.0, "blue": 0.0}));
    assert_eq!(pit.params(B)["scores"]["player-1"], 1.0);
    assert_eq!(
        (state(&pit), place(&pit), pit.me(A).towing_id),
        (json!("home"), DVec2::new(9.0, 2.0), None)
    );
    let told = pit.frame(B).events;
    assert_eq!(told, ["The flag of blue is taken.", "red scored.", "The flag of blue is home."]);
}

#[test]
fn the_target_score_ends_the_match() {
    let mut pit = heist(&room(15, 5), json!({"modeParams": {"targetScore": 1}}));
    drag_west(&mut pit, 1);
    assert_eq!(pit.ending(), (EndReason::Objective, vec!["player-1".into()]));
}

#[test]
fn a_dropped_flag_goes_back_when_its_time_is_up() {
    let mut pit = heist(&room(15, 5), json!({"modeParams": {"returnSeconds": 2}}));
    drag_west(&mut pit, 5);
    assert_eq!(state(&pit), "taken");
    pit.act(A, &[plain("release")]);
    pit.wait(1.5);
    assert_eq!(state(&pit), "dropped");
    near(pit.params(A)["flags"][0]["returnsInSeconds"].as_f64().unwrap(), 0.45, 0.05);
    pit.wait(0.5);
    assert_eq!((state(&pit), place(&pit)), (json!("home"), DVec2::new(9.0, 2.0)));
}

#[test]
fn its_own_team_cannot_tow_a_flag_and_sends_a_dropped_one_back_by_touching_it() {
    let mut pit = heist(&room(15, 5), json!({}));
    assert_eq!(pit.outcome(B, on("tow", "blue")), Outcome::NotAllowed);
    drag_west(&mut pit, 5);
    pit.act(A, &[plain("release")]);
    pit.act(B, &[through(&[(6, 3)])]);
    pit.wait(2.5);
    assert_eq!((state(&pit), place(&pit)), (json!("home"), DVec2::new(9.0, 2.0)));
}

#[test]
fn a_flag_that_falls_into_a_gap_goes_back() {
    let mut rows: Vec<_> = room(15, 5).lines().map(String::from).collect();
    rows[2].replace_range(10..11, "_");
    let mut pit = heist(&rows.join("\n"), json!({}));
    pit.act(A, &[through(&[(9, 2), (7, 2)])]);
    assert!((0..40).any(|_| pit.wait(0.05).spectate().objects[0].position.z < 0.0));
    pit.wait(2.0);
    assert_eq!((state(&pit), place(&pit)), (json!("home"), DVec2::new(9.0, 2.0)));
}

#[test]
fn a_captured_flag_moves_to_another_stand_that_the_seed_picks() {
    let stands = [(9, 2), (12, 1), (14, 1)].map(|(x, y)| zone("stand", "blue", x, y));
    let zones = [&[zone("base", "red", 3, 2), zone("base", "blue", 14, 5)][..], &stands].concat();
    let next_x = |seed: u64| {
        let mut pit = heist(&room(15, 5), json!({"zones": zones, "seed": seed}));
        drag_west(&mut pit, 1);
        place(&pit).x as i32
    };
    assert_eq!(std::collections::BTreeSet::from_iter((0..8).map(next_x)), [12, 14].into());
}

#[test]
fn a_beacon_is_heard_by_its_team_and_by_whoever_hacks_a_corpse_of_that_team() {
    let flag = |team: &str, x: i32, y: i32| object(team, "flag", x, y).with("team", team);
    let objects = [
        flag("blue", 13, 1),
        flag("red", 1, 5),
        object("wreck", "corpse", 9, 2).with("team", "blue"),
    ];
    let mut pit =
        heist(&room(15, 5), json!({"objects": objects, "modeParams": {"beaconSeconds": 1}}));
    let calls = |signals: &[tickpit_protocol::Signal]| {
        Vec::from_iter(signals.iter().map(|it| (it.from_id.to_string(), it.position.unwrap().x)))
    };
    pit.wait(1.0);
    assert_eq!(calls(&pit.frame(A).team_signals), [("red".into(), 1.0)]);
    assert_eq!(calls(&pit.frame(B).team_signals), [("blue".into(), 13.0)]);
    pit.act(A, &[on("hack", "wreck")]);
    pit.wait(1.0);
    assert_eq!(calls(&pit.frame(A).intercepted_signals.unwrap()), [("blue".into(), 13.0)]);
}

#[test]
fn at_the_time_limit_eliminations_break_a_tie_and_with_none_it_is_a_draw() {
    for (fires, winners) in [(true, vec!["player-2".to_owned()]), (false, vec![])] {
        let settings = json!({"timeLimitSeconds": 2, "agentStats": {"projectDamageFactor": 10}});
        let mut pit = heist(&room(15, 5), settings);
        pit.act(B, &if fires { vec![aim(251.6), fire(20)] } else { vec![plain("wait")] });
        pit.wait(2.0);
        assert_eq!(pit.ending(), (EndReason::TimeLimit, winners));
    }
}
