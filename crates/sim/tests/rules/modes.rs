//! Control, territory, salvage and race.

use serde_json::{Value, json};
use tickpit_protocol::EndReason;

use crate::pit::*;

fn red_and_blue(red: Value, blue: Value) -> [Value; 2] {
    [red.with("team", "red"), blue.with("team", "blue")]
}

fn hill(spawns: &[Value], settings: Value) -> Pit {
    let zones = json!([{"id": "hill", "kind": "control", "x": 3, "y": 1, "radiusMeters": 1.5}]);
    pit_with(&room(12, 3), spawns, settings.with("mode", "control").with("zones", zones))
}

#[test]
fn the_first_side_to_hold_a_control_zone_for_target_seconds_wins() {
    let mut pit = hill(
        &red_and_blue(at(3, 1, 0), at(9, 1, 180)),
        json!({"modeParams": {"targetSeconds": 4}}),
    );
    let params = pit.wait(1.0).params(B);
    assert_eq!(
        (&params["teamProgress"], &params["targetSeconds"]),
        (&json!({"red": 0.25, "blue": 0.0}), &json!(4.0))
    );
    assert_eq!(
        (&params["scores"]["player-1"], &params["teamScores"]["red"]),
        (&json!(1.0), &json!(0.0))
    );
    let zone = &pit.glance(B).arena.world_zones[0];
    assert_eq!((zone.holder.as_deref(), zone.contested), (Some("red"), Some(false)));

    assert!(!pit.wait(2.95).world.has_ended());
    assert_eq!(pit.wait(0.05).ending(), (EndReason::Objective, vec!["player-1".into()]));
}

#[test]
fn a_contested_zone_counts_for_nobody_and_equal_holds_are_a_draw() {
    let mut pit = hill(&[at(2, 1, 0), at(4, 1, 180)], json!({"timeLimitSeconds": 2}));
    let zone = &pit.wait(1.0).glance(A).arena.world_zones[0];
    assert_eq!((zone.holder.as_deref(), zone.contested), (None, Some(true)));
    assert_eq!(pit.wait(1.0).ending(), (EndReason::TimeLimit, vec![]));
}

#[test]
fn objectives_say_where_the_modes_zones_are_unless_hidden_and_never_who_is_in_them() {
    let spawns = [at(3, 1, 0), at(9, 1, 0)];
    let objectives = json!([{"id": "hill", "kind": "control", "position": {"x": 3.0, "y": 1.0, "z": 0.0}, "radiusMeters": 1.5}]);
    assert_eq!(hill(&spawns, json!({})).wait(1.0).params(B)["objectives"], objectives);
    assert_eq!(hill(&spawns, json!({"hideObjectives": true})).params(B)["objectives"], json!([]));
}

#[test]
fn a_match_with_nobody_left_up_ends_and_goes_to_the_side_that_was_ahead() {
    let mut pit = hill(&[at(3, 1, 0), at(9, 1, 0)], json!({}));
    pit.wait(1.0).act(A, &[plain("withdraw")]);
    assert!(!pit.world.has_ended());
    pit.act(B, &[plain("withdraw")]);
    assert_eq!(pit.ending(), (EndReason::Elimination, vec!["player-1".into()]));
}

#[test]
fn territory_goes_to_the_side_that_last_drove_over_the_most_tiles() {
    let spawns = [at(1, 1, 0).with("team", "red"), at(6, 2, 180)];
    let mut pit =
        pit_with(&room(6, 2), &spawns, json!({"mode": "territory", "timeLimitSeconds": 6}));
    pit.act(A, &[through(&[(6, 1)])]);
    assert_eq!(pit.wait(2.0).params(A)["teamTileCounts"], json!({"red": 6}));
    pit.act(B, &[through(&[(5, 2), (5, 1), (4, 1)])]);
    let params = pit.wait(3.0).params(A);
    assert_eq!(
        (&params["teamTileCounts"]["red"], &params["scores"]),
        (&json!(4), &json!({"player-1": 4.0, "player-2": 4.0}))
    );

    let owner = |pit: &mut Pit, unit, x| {
        pit.frame(unit)
            .visible_tiles
            .into_iter()
            .find(|tile| (tile.x, tile.y) == (x, 1))
            .unwrap()
            .owner_id
    };
    assert_eq!(
        (owner(&mut pit, B, 2).as_deref(), owner(&mut pit, B, 4).as_deref()),
        (Some("red"), Some("player-2"))
    );
    assert_eq!(owner(&mut pit, A, 4).as_deref(), Some("red"), "it changed hands behind A's back");
    assert_eq!(pit.wait(1.0).ending(), (EndReason::TimeLimit, vec![]));
}

fn yard(depot_team: Option<&str>, load: Value, settings: Value) -> Pit {
    let zones = json!([{"id": "home", "kind": "depot", "x": 7, "y": 1, "team": depot_team}]);
    let settings =
        settings.with("mode", "salvage").with("zones", zones).with("objects", json!([load]));
    let mut pit = pit_with(&room(12, 3), &red_and_blue(at(2, 1, 180), at(12, 3, 180)), settings);
    pit.act(A, &[on("tow", "load"), through(&[(9, 1)])]);
    pit.wait(4.0);
    pit
}

#[test]
fn an_object_brought_to_a_teams_depot_scores_once_and_is_removed() {
    let mut pit = yard(
        Some("red"),
        object("load", "tow-target", 1, 1),
        json!({"modeParams": {"targetScore": 2}}),
    );
    let params = pit.wait(2.0).params(B);
    assert_eq!(
        (&params["teamScores"], &params["teamProgress"]["red"]),
        (&json!({"red": 1.0, "blue": 0.0}), &json!(0.5))
    );
    assert_eq!((pit.spectate().objects.len(), pit.me(A).towing_id), (0, None));
    assert!(pit.frame(B).events.contains(&"red scored.".into()));

    let won = yard(
        Some("red"),
        object("load", "energy-cell", 1, 1),
        json!({"modeParams": {"targetScore": 1}}),
    );
    assert_eq!(won.ending(), (EndReason::Objective, vec!["player-1".into()]));
}

#[test]
fn a_depot_scores_for_its_team_or_else_the_bringer_and_takes_only_enemy_corpses() {
    let scores = |depot, load| yard(depot, load, json!({})).params(A)["teamScores"].clone();
    let corpse = |team| object("load", "corpse", 1, 1).with("team", team);
    assert_eq!(
        scores(Some("blue"), object("load", "tow-target", 1, 1)),
        json!({"red": 0.0, "blue": 1.0})
    );
    assert_eq!(scores(None, corpse("blue")), json!({"red": 1.0, "blue": 0.0}));
    assert_eq!(scores(Some("red"), corpse("red")), json!({"red": 0.0, "blue": 0.0}));
}

fn race(settings: Value) -> Pit {
    let checkpoint =
        |order: u32, x: u32| json!({"kind": "checkpoint", "order": order, "x": x, "y": 2});
    let settings =
        settings.with("mode", "race").with("zones", json!([checkpoint(20, 5), checkpoint(10, 11)]));
    pit_with(&room(12, 3), &red_and_blue(at(1, 1, 0), at(1, 3, 0)), settings)
}

#[test]
fn the_first_through_the_checkpoints_in_order_wins_the_race() {
    let mut pit = race(json!({}));
    pit.act(A, &[through(&[(8, 1)])]);
    assert_eq!(
        pit.wait(3.0).params(A)["nextCheckpointOrder"],
        10,
        "the later one does not count yet"
    );
    pit.act(A, &[through(&[(11, 1)])]);
    let (own, other) = (pit.wait(2.0).params(A), pit.params(B));
    assert_eq!(
        (&own["nextCheckpointOrder"], &other["nextCheckpointOrder"]),
        (&json!(20), &json!(10))
    );
    assert_eq!(other["teamProgress"], json!({"red": 0.5, "blue": 0.0}));
    pit.act(A, &[through(&[(5, 1)])]);
    assert_eq!(pit.wait(3.0).ending(), (EndReason::Objective, vec!["player-1".into()]));
}

#[test]
fn a_dead_heat_is_a_draw_and_at_the_time_limit_the_earlier_at_a_checkpoint_wins() {
    let mut pit = race(json!({}));
    pit.step(&[(A, &[through(&[(11, 1), (5, 1)])]), (B, &[through(&[(11, 3), (5, 3)])])]);
    assert_eq!(pit.wait(8.0).ending(), (EndReason::Objective, vec![]));

    let mut pit = race(json!({"timeLimitSeconds": 4}));
    pit.act(B, &[through(&[(11, 3)])]);
    pit.act(A, &[through(&[(11, 1)])]);
    assert_eq!(pit.wait(4.0).ending(), (EndReason::TimeLimit, vec!["player-2".into()]));
}

#[test]
fn only_football_has_incapacitation() {
    for pit in [hill(&[at(1, 1, 0)], json!({})), race(json!({})), pit(&room(3, 3), &[at(1, 1, 0)])]
    {
        assert_eq!(pit.params(A).get("incapacitation"), None);
    }
}
