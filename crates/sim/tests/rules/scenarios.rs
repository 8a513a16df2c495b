use serde_json::{Value, json};
use tickpit_protocol::{ActionType, EndReason, Outcome};

use crate::pit::*;

/// A, of red, is in a corridor with a zone at its east end, a barrel behind it and a blue corpse.
fn scenario(stages: Value) -> Pit {
    let arena = json!({
        "mode": "last-standing", "timeLimitSeconds": 20, "teams": ["red", "blue"], "stages": stages,
        "zones": [{"id": "east", "x": 9, "y": 1, "radiusMeters": 2}, {"id": "other", "x": 1, "y": 2}],
        "objects": [object("barrel", "tow-target", 3, 2), object("guard", "corpse", 4, 2).with("team", "blue")],
    });
    pit_with(&room(10, 2), &[at(3, 1, 0).with("team", "red")], arena)
}

fn stages(pit: &Pit) -> Value {
    json!(pit.world.verdict().expect("the match has ended").scenario.unwrap())["stages"].take()
}

#[test]
fn each_condition_holds_after_what_it_asks_for_and_not_before() {
    let cases = [
        (json!({"reachZone": "east"}), vec![through(&[(8, 1)])]),
        (
            json!({"objectInZone": {"object": "barrel", "zone": "east"}}),
            vec![on("tow", "barrel"), through(&[(10, 1)])],
        ),
        (json!({"exploredFraction": 1}), vec![plain("scan")]),
        (json!({"energyBelow": 95}), vec![fire(6)]),
        (json!({"hacked": "guard"}), vec![on("hack", "guard")]),
        (json!({"hacked": true}), vec![on("hack", "guard")]),
        (json!({"signalContains": "Open Sesame"}), vec![signal("I say: open sesame!")]),
        (json!({"all": [{"energyBelow": 95}, {"surviveSeconds": 0.5}]}), vec![fire(6)]),
        (json!({"any": [{"energyBelow": 95}, {"reachZone": "east"}]}), vec![fire(6)]),
        (json!({"not": {"not": {"energyBelow": 95}}}), vec![fire(6)]),
    ];
    for (win, actions) in cases {
        let mut pit = scenario(json!([{"win": win}]));
        pit.act(A, &[signal("open says me"), fire(2)]);
        assert!(!pit.wait(1.0).world.has_ended(), "{win}");
        pit.act(A, &actions);
        assert_eq!(
            pit.wait(6.0).ending(),
            (EndReason::ScenarioPassed, vec!["player-1".into()]),
            "{win}"
        );
    }
}

#[test]
fn team_down_needs_a_team_that_was_there_and_the_mode_ends_nothing_by_itself() {
    let mut pit = scenario(
        json!([{"win": {"all": [{"teamDown": "blue"}, {"scoreAtLeast": 1}]}}, {"win": {"surviveSeconds": 2}}]),
    );
    assert_eq!(pit.wait(1.0).params(A)["scenario"]["stage"], 1);
    let enemy = pit.summon("blue", at(6, 1, 0).with("energy", 5));
    pit.act(A, &[fire(5)]);
    assert_eq!((pit.wait(1.0).me(enemy).alive, pit.world.has_ended()), (false, false));
    assert_eq!(
        stages(pit.wait(2.0))[1],
        json!({"name": "Stage 2", "passed": true, "seconds": 2.0})
    );
}

#[test]
fn a_scenario_fails_on_a_lose_a_time_limit_or_no_player_left_and_says_which() {
    let failure = |stage: Value, action: Value| {
        let mut pit = scenario(
            json!([stage.with("win", json!({"reachZone": "east"})), {"name": "Later", "win": {"surviveSeconds": 1}}]),
        );
        pit.act(A, &[action]);
        assert_eq!(pit.wait(20.0).ending(), (EndReason::ScenarioFailed, vec![]));
        let stages = stages(&pit);
        assert_eq!(
            stages[1],
            json!({"name": "Later", "passed": false, "seconds": 0.0, "reason": "not reached"})
        );
        (stages[0]["reason"].as_str().unwrap().to_owned(), stages[0]["seconds"].as_f64().unwrap())
    };
    let lose = json!({"lose": {"any": [{"reachZone": "other"}, {"energyBelow": 95}]}});
    assert_eq!(failure(lose, fire(6)), ("a player's energy fell below 95".into(), 0.05));
    assert_eq!(
        failure(json!({"timeLimitSeconds": 3}), aim(0)),
        ("the stage's time limit of 3 s passed".into(), 3.0)
    );
    assert_eq!(failure(json!({}), aim(0)), ("the arena's time limit of 20 s passed".into(), 20.0));
    assert_eq!(failure(json!({}), plain("withdraw")).0, "no player is left up");
}

#[test]
fn a_loss_counts_before_a_win_of_the_same_step_and_a_win_before_the_clock() {
    let soon = json!({"surviveSeconds": 1});
    assert_eq!(
        scenario(json!([{"win": soon, "lose": soon}])).wait(1.0).ending().0,
        EndReason::ScenarioFailed
    );
    assert_eq!(
        scenario(json!([{"win": soon, "timeLimitSeconds": 1}])).wait(1.0).ending().0,
        EndReason::ScenarioPassed
    );
}

#[test]
fn in_a_pause_the_world_stands_still_only_withdraw_is_allowed_and_no_stun_is_used_up() {
    let mut pit = scenario(
        json!([{"win": {"surviveSeconds": 2}}, {"pauseSeconds": 1, "win": {"surviveSeconds": 9}}]),
    );
    pit.act(A, &[go(0)]);
    let before = pit.wait(1.95).me(A);
    assert_eq!((before.stun_executes_remaining, pit.world.is_in_briefing()), (3, true));
    assert_eq!(pit.glance(A).arena.allowed_actions, [ActionType::Withdraw]);

    let command = pit.command(A, &[aim(90)]);
    pit.world.answer_unplayed(&command);
    pit.collect_mail();
    assert_eq!(pit.frame(A).action_results[0].outcome, Outcome::NotAllowed);
    assert_eq!(
        (pit.wait(0.95).me(A), pit.world.tick(), pit.world.is_in_briefing()),
        (before, 120, true)
    );
    assert_eq!((pit.wait(0.05).world.is_in_briefing(), pit.wait(0.05).world.tick()), (false, 123));
}

#[test]
fn frames_carry_the_stage_and_its_zones_and_never_the_words_to_signal() {
    let win = json!({"all": [{"reachZone": "east"}, {"any": [{"signalContains": "swordfish"}, {"surviveSeconds": 5}]}]});
    let mut pit = scenario(
        json!([{"name": "Door", "briefing": "Knock.", "win": win}, {"win": {"reachZone": "other"}}]),
    );
    let params = pit.params(A);
    let objective = "Reach the zone east and (signal the right words or stay up for 5 s).";
    assert_eq!(
        params["scenario"],
        json!({"stage": 1, "stageCount": 2, "name": "Door", "briefing": "Knock.", "objective": objective, "secondsRemaining": 20.0})
    );
    assert_eq!(
        (params["objectives"].as_array().unwrap().len(), &params["objectives"][0]["id"]),
        (1, &json!("east"))
    );
    assert!(!json!(pit.wait(1.0).frame(A)).to_string().contains("swordfish"));
}

#[test]
fn effects_change_the_world_when_their_stage_begins() {
    let effects = json!([
        {"setTile": {"x": 7, "y": 1, "terrain": "wall"}},
        {"setTile": {"x": 3, "y": 1, "terrain": "wall"}},
        {"spawnObject": object("gift", "energy-cell", 6, 1)},
        {"setStats": {"maxEnergy": 50}},
        {"setStats": {"agentStats": {"drag": 1}, "towParams": {"speedFactor": 1}}},
        {"announce": "Lights out."},
        {"signal": {"team": "red", "message": "ours"}},
        {"signal": {"team": "blue", "message": "theirs"}},
        {"spawnBot": {"kind": "sentry", "team": "blue", "x": 9, "y": 2}},
    ]);
    let mut pit = scenario(
        json!([{"win": {"hacked": "guard"}}, {"onStart": effects, "win": {"surviveSeconds": 9}}]),
    );
    assert!(pit.world.take_bot_spawns().is_empty());
    let frame = pit.act(A, &[on("hack", "guard")]);

    assert_eq!(pit.world.map().view().rows[1], "#..#...#...#");
    assert_ne!(frame.me.position.x, 3.0, "the new wall moved it aside");
    assert!(pit.spectate().objects.iter().any(|object| &*object.id == "gift"));
    let arena = pit.world.arena();
    assert_eq!(
        (frame.me.energy_reserve, arena.agent_stats.drag, arena.tow_params.speed_factor),
        (50.0, 1.0, 1.0)
    );
    assert!(frame.events.contains(&"Lights out.".into()));
    let heard = [&frame.team_signals[0], &frame.intercepted_signals.unwrap()[0]]
        .map(|signal| format!("{}: {}", signal.from_id, signal.message));
    assert_eq!(heard, ["scenario: ours", "scenario: theirs"]);
    assert_eq!(pit.world.take_bot_spawns().len(), 1);
}

#[test]
fn the_arenas_own_bots_are_no_players() {
    let mut pit = scenario(json!([{"win": {"reachZone": "east"}}]));
    pit.summon("red", at(9, 1, 0));
    assert!(!pit.wait(1.0).world.has_ended());
    pit.act(A, &[plain("withdraw")]);
    assert_eq!(pit.ending().0, EndReason::ScenarioFailed);
}
