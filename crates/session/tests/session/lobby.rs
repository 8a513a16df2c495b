use serde_json::json;

use crate::table::*;

#[test]
fn a_full_lobby_starts_at_once_and_ids_follow_the_order_of_joining() {
    let mut table = lobby(json!({}));
    assert_eq!(table.join("ada").unwrap(), json!(["player-1", null]));
    assert_eq!(table.phase(), "lobby");
    assert_eq!(table.join("bob").unwrap(), json!(["player-2", null]));
    assert_eq!(table.phase(), "live");
    assert_eq!(
        table.poll(BOB)["observation"]["self"]["position"],
        json!({"x": 7.0, "y": 2.0, "z": 0.0})
    );
}

#[test]
fn a_lobby_starts_lobby_seconds_after_min_players_joined_with_bots_in_the_empty_seats() {
    let bots = json!([{"kind": "sentry", "count": 2}]);
    let mut table = lobby(
        json!({"minPlayers": 2, "maxPlayers": 3, "lobbySeconds": 5, "fillWithBots": "idle", "bots": bots}),
    );
    table.join("ada").unwrap();
    table.pass(60.0).join("idle-3").unwrap();
    assert_eq!(table.pass(4.99).phase(), "lobby");
    assert_eq!(table.pass(0.02).phase(), "live");
    assert_eq!(table.names(), ["ada", "idle-3", "idle-4", "sentry-4", "sentry-5"]);
    assert_eq!(
        table.poll(ADA)["observation"]["events"][0],
        "Arena started. 5 players ready. You may now submit actions."
    );
}

#[test]
fn leaving_the_lobby_frees_the_seat_the_name_and_the_spawn_and_stops_the_countdown() {
    let mut table = lobby(json!({}));
    table.join("ada").unwrap();
    table.session.leave(ADA, table.now).unwrap();
    assert_eq!(table.pass(60.0).phase(), "lobby");
    assert_eq!(table.join("ada").unwrap()[0], "player-2");
    let frame = table.poll(BOB);
    assert_eq!(frame["observation"]["self"]["position"]["x"], 3.0);
    assert_eq!(frame["observation"]["arena"]["modeParams"]["scores"], json!({"player-2": 0.0}));
}

#[test]
fn a_join_is_refused_when_the_name_is_taken_or_the_arena_full_started_or_over() {
    let mut table = lobby(json!({"maxPlayers": 3}));
    table.join("ada").unwrap();
    assert_eq!(code(table.join("ada")), "gaii-taken");
    table.session.start(table.now).unwrap();
    assert_eq!(code(table.join("bob")), "already-started");
    table.session.abort();
    assert_eq!(code(table.join("bob")), "match-ended");
    assert_eq!(code(manual().join("cy")), "arena-full");
}

#[test]
fn a_gaii_is_one_to_128_printable_characters() {
    let mut table = lobby(json!({"maxPlayers": 9}));
    for gaii in ["scout#ada@lab-1", "机器人 7", "a/b?c", &"é".repeat(128)] {
        table.join(gaii).unwrap();
    }
    for gaii in ["", "line\nbreak", "\u{1b}[2J", &"x".repeat(129)] {
        assert_eq!(table.join(gaii).unwrap_err().field.as_deref(), Some("gaii"), "{gaii:?}");
    }
}

#[test]
fn a_player_who_names_no_team_joins_the_smallest() {
    let mut table = lobby(json!({"teams": ["red", "blue"], "maxPlayers": 5}));
    table.join_with(json!({"gaii": "a", "team": "red"})).unwrap();
    table.join_with(json!({"gaii": "b", "team": "red"})).unwrap();
    assert_eq!(
        ["c", "d", "e"].map(|gaii| table.join(gaii).unwrap()[1].clone()),
        ["blue", "blue", "red"]
    );

    let error = lobby(json!({"teams": ["red", "blue"]}))
        .join_with(json!({"gaii": "a", "team": "bleu"}))
        .unwrap_err();
    assert!(error.message.contains("did you mean `blue`?"), "{error}");
}

#[test]
fn spawns_are_handed_out_in_order_within_a_team_and_set_its_size() {
    let spawns = [("red", 1), ("red", 2), ("blue", 8), ("blue", 9)]
        .map(|(team, x)| json!({"team": team, "x": x, "y": 1}));
    let mut table = lobby(json!({"spawns": spawns}));
    for gaii in ["a", "b"] {
        table.join_with(json!({"gaii": gaii, "team": "blue"})).unwrap();
    }
    assert_eq!(code(table.join_with(json!({"gaii": "c", "team": "blue"}))), "team-full");
    assert_eq!(table.join("c").unwrap()[1], "red");
    let places: Vec<_> =
        table.session.spectate(&mut None).units.iter().map(|unit| unit.me.position.x).collect();
    assert_eq!(places, [8.0, 9.0, 1.0]);
}

#[test]
fn a_join_code_makes_the_arena_private() {
    let mut table = lobby(json!({"joinCode": "sesame"}));
    assert_eq!(code(table.join("ada")), "wrong-join-code");
    assert_eq!(
        code(table.join_with(json!({"gaii": "ada", "joinCode": "barley"}))),
        "wrong-join-code"
    );
    table.join_with(json!({"gaii": "ada", "joinCode": "sesame"})).unwrap();
}

#[test]
fn reserved_seats_close_the_arena_and_it_starts_when_their_players_have_come() {
    let mut table = lobby(json!({"seats": [{"gaii": "ada"}, {"gaii": "bob"}]}));
    assert_eq!(code(table.join("cy")), "arena-full");
    table.pass(60.0).session.attend(ADA, Default::default());
    assert_eq!(table.phase(), "lobby");
    table.session.attend(BOB, table.now);
    assert_eq!(table.phase(), "live");
}

#[test]
fn a_sandbox_takes_players_at_any_time_and_again_after_they_leave() {
    let mut table = started(json!({"mode": "sandbox"}));
    table.pass(1.0).session.leave(BOB, Default::default()).unwrap();
    assert_eq!(table.join("bob").unwrap()[0], "player-3");
    assert_eq!(table.session.seat_named("bob").unwrap().player_id.as_ref(), "player-3");
    assert_eq!(table.pass(1.0).poll(ADA)["observation"]["arena"]["modeParams"]["aliveCount"], 2);
}

#[test]
fn in_the_lobby_other_actions_than_withdraw_get_not_allowed_and_do_not_wait_for_the_start() {
    let mut table = lobby(json!({}));
    table.join("ada").unwrap();
    table.act(ADA, json!({"type": "move", "headingDegrees": 0}));
    let frame = table.poll(ADA);
    assert_eq!(frame["observation"]["arena"]["allowedActions"], json!(["withdraw"]));
    assert_eq!(column(&frame, "actionResults", "outcome"), ["not-allowed"]);
    table.join("bob").unwrap();
    assert_eq!(table.pass(1.0).poll(ADA)["observation"]["self"]["position"]["x"], 3.0);
}

#[test]
fn an_empty_match_cannot_start() {
    let mut table = lobby(json!({"minPlayers": 0}));
    assert_eq!(code(table.session.start(table.now)), "wrong-phase");
    assert_eq!(table.pass(60.0).phase(), "lobby");
}

#[test]
fn in_a_sandbox_a_house_bot_gives_its_seat_to_a_latecomer() {
    let mut table = lobby(json!({"mode": "sandbox", "lobbySeconds": 0, "fillWithBots": "idle"}));
    table.join("ada").unwrap();
    assert_eq!(table.pass(1.0).names(), ["ada", "idle-2"]);
    table.join("bob").unwrap();
    assert_eq!((code(table.join("cy")), table.names()), ("arena-full", vec!["ada", "bob"]));
}

#[test]
fn with_no_auto_start_even_a_full_lobby_waits_for_its_host_also_in_a_rematch() {
    let mut table = lobby(json!({"autoStart": false}));
    table.join("ada").unwrap();
    assert!(table.session.is_joinable() && table.session.lobby_ends().is_none());
    table.join("bob").unwrap();
    assert_eq!((table.pass(600.0).phase(), table.session.is_joinable()), ("lobby", false));
    table.session.start(table.now).unwrap();
    assert_eq!(table.phase(), "live");
    table.session.reset(identity(2), table.now);
    assert_eq!(table.pass(600.0).phase(), "lobby");
}

#[test]
fn a_taken_name_gets_a_number_on_request_if_there_is_room_for_one() {
    let mut table = lobby(json!({"maxPlayers": 6, "mode": "sandbox", "autoStart": false}));
    let mut join = |gaii: &str| table.join_with(json!({"gaii": gaii, "renameIfTaken": true}));
    let longest = "a".repeat(128);
    for gaii in ["ada", "ada", "ada", &longest] {
        join(gaii).unwrap();
    }
    assert_eq!(code(join(&longest)), "gaii-taken");
    assert_eq!(code(table.join("ada")), "gaii-taken");
    assert_eq!(table.names()[..3], ["ada", "ada #2", "ada #3"]);
}

#[test]
fn a_name_that_no_url_can_hold_is_refused() {
    let mut table = lobby(json!({}));
    assert_eq!([code(table.join(".")), code(table.join(".."))], ["invalid-request"; 2]);
    table.join("...").unwrap();
}
