use std::time::Duration;

use serde_json::{Value, json};

use crate::table::*;

fn lockstep(settings: Value) -> Table {
    let mut all = json!({"clock": "lockstep"});
    all.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    started(all)
}

fn awaiting(table: &mut Table) -> [Value; 2] {
    [ADA, BOB].map(|player| table.poll(player)["state"]["awaitingYou"].clone())
}

#[test]
fn realtime_runs_twenty_steps_a_second_and_late_wakings_do_not_make_it_drift() {
    let mut table = started(json!({}));
    for _ in 0..2000 {
        let due = table.session.next_deadline().unwrap();
        table.session.advance(due + Duration::from_millis(7));
    }
    assert_eq!(
        (table.session.tick(), table.session.next_deadline()),
        (6000, Some(Duration::from_millis(100_050)))
    );
    assert_eq!(table.session.slowed(), Duration::ZERO);
}

#[test]
fn aligned_steps_fall_on_multiples_of_a_step_whenever_the_match_is_resumed() {
    let mut table = started(json!({}));
    table.session.align_steps();
    table.session.pause().unwrap();
    table.session.resume(Duration::from_millis(1234)).unwrap();
    assert_eq!(table.session.next_deadline(), Some(Duration::from_millis(1250)));
}

#[test]
fn an_overloaded_realtime_match_slows_and_reports_it_and_skips_no_tick() {
    let mut table = started(json!({}));
    table.now = Duration::from_secs(10);
    let mut ticks = Vec::new();
    while table.session.next_deadline().unwrap() <= table.now {
        table.session.advance(table.now);
        ticks.push(table.session.tick());
    }
    assert_eq!(ticks, [3, 6, 9, 12, 15, 18]);
    assert_eq!(table.session.slowed(), Duration::from_millis(9700));
}

#[test]
fn a_step_executes_one_command_for_each_player_and_the_queue_holds_eight() {
    let mut table = manual();
    let ids: Vec<_> = (0..8).map(|_| json!(table.wait(ADA))).collect();
    assert_eq!(code(table.send(ADA, json!({"actions": [{"type": "wait"}]}))), "queue-full");
    for id in ids {
        table.session.step(1);
        assert_eq!(column(&table.poll(ADA), "actionResults", "commandId"), [id]);
    }
}

#[test]
fn the_manual_clock_moves_only_when_started_and_stepped_and_by_exactly_that_many_steps() {
    let mut table = lobby(json!({"clock": "manual"}));
    table.join("ada").unwrap();
    table.join("bob").unwrap();
    assert_eq!(table.pass(100.0).phase(), "lobby");
    assert_eq!(code(table.session.check_steppable()), "wrong-phase");
    table.session.start(table.now).unwrap();
    assert_eq!(table.pass(100.0).session.tick(), 0);
    table.session.step(7);
    assert_eq!(table.session.tick(), 21);
}

#[test]
fn a_lockstep_turn_runs_once_every_living_outside_player_has_sent() {
    let mut table = lockstep(json!({"turnSeconds": 2}));
    assert_eq!(awaiting(&mut table), [true, true]);
    table.wait(ADA);
    table.wait(ADA);
    assert_eq!(table.pass(29.0).session.tick(), 0);
    assert_eq!(awaiting(&mut table), [false, true]);

    table.wait(BOB);
    let frame = table.pass(0.0).poll(ADA);
    assert_eq!((&frame["state"]["tick"], &frame["state"]["turn"]), (&json!(120), &json!(2)));
    assert_eq!(frame["arenaBaseline"]["turnSeconds"], 2.0);
    assert_eq!(frame["observation"]["events"].as_array().unwrap().len(), 1, "one execute a turn");
}

#[test]
fn after_two_timeouts_in_a_row_a_player_is_not_awaited_until_it_sends_again() {
    let mut table = lockstep(json!({"turnTimeoutSeconds": 5}));
    for turn in 1..=2 {
        table.wait(ADA);
        assert_eq!(table.pass(4.9).session.tick(), 15 * (turn - 1));
        assert_eq!(table.pass(0.1).session.tick(), 15 * turn);
    }
    let frame = table.poll(BOB);
    assert!(frame["observation"]["events"][1].as_str().unwrap().contains("will not wait"));
    assert_eq!(column(&frame, "notices", "type"), ["turn-missed"; 2]);
    assert_eq!(column(&frame, "notices", "turn"), [1, 2]);
    assert_eq!(column(&frame, "notices", "stillAwaited"), [true, false]);
    table.wait(ADA);
    assert_eq!(table.pass(0.0).session.tick(), 45);

    assert_eq!(
        code(table.send(BOB, json!({"actions": [{"type": "wait"}], "turn": 1}))),
        "stale-turn"
    );
    table.wait(ADA);
    assert_eq!(table.pass(4.0).session.tick(), 45, "even a late answer shows that bob is back");
    assert_eq!(awaiting(&mut table), [false, true]);
}

#[test]
fn a_turn_timeout_of_zero_waits_for_ever() {
    assert_eq!(lockstep(json!({"turnTimeoutSeconds": 0})).session.next_deadline(), None);
}

#[test]
fn with_nobody_to_await_a_lockstep_match_runs_at_real_time_pace() {
    let mut table = lockstep(json!({"mode": "sandbox", "bots": [{"kind": "idle"}]}));
    table.session.leave(ADA, table.now).unwrap();
    table.act(BOB, json!({"type": "withdraw"}));
    assert_eq!(table.pass(0.0).session.tick(), 15);
    assert_eq!(table.pass(10.0).session.tick(), 15 + 600);
}

#[test]
fn a_command_may_name_the_current_turn_or_the_next_open_one() {
    let mut table = lockstep(json!({}));
    let mut send =
        |turn: u32| table.send(ADA, json!({"actions": [{"type": "wait"}], "turn": turn}));
    assert_eq!(code(send(2)), "invalid-request");
    assert!(send(1).is_ok() && send(2).is_ok());
    assert_eq!([code(send(0)), code(send(2))], ["stale-turn"; 2], "passed, and answered already");
}

#[test]
fn a_hosts_pause_only_holds_the_clock_and_commands_wait() {
    let mut table = started(json!({}));
    assert_eq!(code(table.pass(1.0).session.check_steppable()), "wrong-phase");
    table.session.pause().unwrap();
    table.wait(ADA);
    let frame = table.pass(60.0).poll(ADA);
    assert_eq!((&frame["state"]["phase"], &frame["state"]["tick"]), (&json!("paused"), &json!(60)));
    assert!(frame["observation"]["arena"]["allowedActions"].as_array().unwrap().len() > 1);
    assert!(column(&frame, "actionResults", "outcome").is_empty());

    table.session.resume(table.now).unwrap();
    let frame = table.pass(0.05).poll(ADA);
    assert_eq!(
        (&frame["state"]["tick"], column(&frame, "actionResults", "outcome")),
        (&json!(63), vec![json!("ok")])
    );
}

#[test]
fn steps_run_by_hand_keep_lockstep_turns_whole() {
    let mut table = lockstep(json!({}));
    table.wait(ADA);
    table.wait(ADA);
    table.session.pause().unwrap();
    table.session.step(2);
    assert_eq!(
        (table.session.tick(), column(&table.poll(ADA), "actionResults", "outcome").len()),
        (6, 1)
    );

    table.session.resume(table.now).unwrap();
    table.wait(BOB);
    let frame = table.pass(0.0).poll(ADA);
    assert_eq!((&frame["state"]["tick"], &frame["state"]["turn"]), (&json!(30), &json!(3)));
    assert_eq!(column(&frame, "actionResults", "outcome").len(), 1);
}

#[test]
fn a_scenarios_pause_is_counted_in_steps_awaits_nobody_and_cuts_its_turn_short() {
    let stages = json!([{"win": {"surviveSeconds": 0.1}}, {"pauseSeconds": 1, "win": {"surviveSeconds": 9}}]);
    let mut table = lockstep(json!({"stages": stages}));
    (0..2).for_each(|_| _ = (table.wait(ADA), table.wait(BOB)));
    let frame = table.pass(0.0).poll(ADA);
    assert_eq!(
        (&frame["state"]["phase"], &frame["state"]["tick"], &frame["state"]["awaitingYou"]),
        (&json!("paused"), &json!(6), &json!(false))
    );
    assert_eq!(
        column(&frame, "actionResults", "outcome"),
        ["not-allowed"],
        "what was queued does not outlast the pause"
    );

    assert_eq!(table.pass(0.99).phase(), "paused");
    let state = table.pass(0.02).poll(ADA)["state"].take();
    assert_eq!(
        (&state["phase"], &state["tick"], &state["turn"], &state["awaitingYou"]),
        (&json!("live"), &json!(6), &json!(2), &json!(true))
    );
}

#[test]
fn waiting_for_a_player_who_then_leaves_is_no_overload() {
    let mut table = lockstep(json!({"mode": "sandbox"}));
    table.session.leave(BOB, table.now).unwrap();
    table.pass(10.0);
    table.session.leave(ADA, table.now).unwrap();
    assert_eq!((table.pass(1.0).session.tick(), table.session.slowed()), (60, Duration::ZERO));
}
