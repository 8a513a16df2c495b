use serde_json::json;

use crate::table::*;

#[test]
fn a_rematch_keeps_the_seats_and_starts_afresh_with_a_new_seed_unless_the_file_fixes_one() {
    for (fixed, seeds) in [(json!(null), [1, 2]), (json!(9), [9, 9])] {
        let mut table = started(json!({"seed": fixed, "bots": [{"kind": "idle"}]}));
        table.act(ADA, json!({"type": "withdraw"}));
        let (before, first_seed) = (table.pass(1.0).poll(BOB), table.session.seed());
        table.session.reset(identity(2), table.now);

        let frame = table.poll(ADA);
        assert_eq!([first_seed, table.session.seed()], seeds);
        assert_eq!(
            (&frame["state"]["generation"], &frame["state"]["tick"], table.phase()),
            (&json!(2), &json!(0), "live")
        );
        assert_ne!(frame["state"]["sessionId"], before["state"]["sessionId"]);
        assert_eq!(
            (&frame["playerId"], &frame["observation"]["self"]["alive"]),
            (&json!("player-1"), &json!(true))
        );
        assert_eq!(table.names(), ["ada", "bob", "idle-3"]);
    }
}

#[test]
fn a_player_who_left_the_arena_is_not_in_the_rematch() {
    let mut table = started(json!({}));
    table.session.leave(ADA, table.now).unwrap();
    assert_eq!(table.pass(0.05).session.result().unwrap().winners, ["player-2".into()]);
    table.session.reset(identity(2), table.now);
    assert_eq!((table.phase(), table.names()), ("lobby", vec!["bob"]));
    assert_eq!(code(table.send(ADA, json!({"actions": [{"type": "wait"}]}))), "not-found");
    assert_eq!(table.join("cy").unwrap()[0], "player-3");
}

#[test]
fn a_patch_takes_effect_at_once_and_lasts_through_a_rematch() {
    let mut table = manual();
    let patch = json!({"agentStats": {"maxEnergy": 40, "bodyRadiusMeters": 1}});
    table.session.reconfigure(&serde_json::from_value(patch).unwrap());
    table.act(ADA, json!({"type": "move", "headingDegrees": 90, "speedMetersPerSecond": 1}));
    table.session.step(20);
    let me = table.poll(ADA)["observation"]["self"].take();
    assert!(me["energyReserve"].as_f64().unwrap() < 40.0);
    assert_eq!(me["position"]["y"], 2.5);

    table.session.reset(identity(2), table.now);
    assert_eq!(table.poll(ADA)["observation"]["self"]["energyReserve"], 40.0);
}

#[test]
fn an_aborted_match_has_a_result_and_no_winner() {
    let mut table = started(json!({}));
    table.act(ADA, json!({"type": "project", "energyAmount": 5}));
    table.pass(1.0).session.abort();
    let result = table.session.result().unwrap().clone();
    assert_eq!((result.reason.name(), result.winners.len(), result.ticks), ("aborted", 0, 60));
    assert_eq!(table.session.next_deadline(), None);
}

#[test]
fn a_player_who_withdrew_is_not_in_the_rematch_once_another_has_its_place() {
    let mut table = started(json!({"mode": "sandbox"}));
    table.act(ADA, json!({"type": "withdraw"}));
    table.pass(1.0).join("ada").unwrap();
    table.session.reset(identity(2), table.now);
    assert_eq!(table.names(), ["bob", "ada"]);
}

#[test]
fn a_patch_after_the_end_leaves_the_result_alone() {
    let mut table = started(json!({"timeLimitSeconds": 1}));
    let result = table.pass(2.0).session.result().cloned();
    table
        .session
        .reconfigure(&serde_json::from_value(json!({"agentStats": {"maxEnergy": 5}})).unwrap());
    assert_eq!(table.session.result(), result.as_ref());
}

#[test]
fn a_stage_seats_its_bots_and_revises_the_baseline_and_a_rematch_undoes_both() {
    let effects = json!([{"spawnBot": {"kind": "idle", "team": "blue", "x": 5, "y": 2}}, {"setStats": {"drag": 1}}]);
    let mut table = started(
        json!({"stages": [{"win": {"surviveSeconds": 1}}, {"onStart": effects, "win": {"teamDown": "blue"}}]}),
    );
    let (before, after) = (table.poll(ADA), table.pass(1.0).poll(ADA));
    assert_eq!(after["observation"]["visiblePlayers"][1]["player"]["gaii"], "idle-3");
    assert_eq!(after["arenaBaseline"]["agentStats"]["drag"], 1.0);
    assert_ne!(after["arenaBaselineRevision"], before["arenaBaselineRevision"]);

    table.session.reset(identity(2), table.now);
    assert_eq!(
        (table.poll(ADA)["arenaBaseline"].take(), table.names()),
        (before["arenaBaseline"].clone(), vec!["ada", "bob"])
    );
    assert_eq!(table.pass(1.0).names(), ["ada", "bob", "idle-3"], "with the id that it had");
}
