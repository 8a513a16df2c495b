//! The time bank on a server's lockstep clock.

use std::time::Duration;

use serde_json::{Value, json};

use crate::{recovery::restarted, table::*};

/// Both players have answered their first turn, which is free.
fn under_way() -> Table {
    let settings = json!({"clock": "lockstep", "timeBankSeconds": 5, "timeIncrementSeconds": 1, "turnTimeoutSeconds": 2});
    let mut table = started(settings);
    table.pass(50.0);
    both_answer(&mut table);
    table
}

fn both_answer(table: &mut Table) {
    table.wait(ADA);
    table.wait(BOB);
    table.pass(0.0);
}

fn banks(table: &mut Table) -> [Value; 2] {
    [ADA, BOB].map(|player| table.poll(player)["state"]["timeBankSeconds"].clone())
}

#[test]
fn a_player_pays_only_for_its_own_thinking_and_each_turn_adds_the_increment() {
    let mut table = under_way();
    assert_eq!(banks(&mut table), [6.0, 6.0]);
    table.pass(0.52).wait(ADA);
    table.pass(3.5).wait(BOB);
    assert_eq!(table.pass(0.0).session.tick(), 30, "the bank replaces the turn's timeout");
    assert_eq!(banks(&mut table), [6.48, 2.98]);
    let baseline = table.poll(ADA)["arenaBaseline"].take();
    assert_eq!([&baseline["timeBankSeconds"], &baseline["timeIncrementSeconds"]], [5.0, 1.0]);
}

#[test]
fn an_empty_bank_forfeits_and_the_result_says_so_also_after_a_restart() {
    let mut table = under_way();
    table.wait(ADA);
    assert_eq!(table.pass(5.99).session.tick(), 15);
    table.now += Duration::from_millis(10);
    table.session.advance(table.now);
    assert_eq!(column(&table.poll(BOB), "notices", "type").last().unwrap(), "down");

    let mut table = restarted(&mut table);
    let result = table.pass(1.0).session.result().unwrap().clone();
    let forfeits =
        Vec::from_iter(result.ranking.iter().map(|it| (&*it.gaii, it.forfeit.as_deref())));
    assert_eq!(forfeits, [("ada", None), ("bob", Some("its time bank ran out (turn 2)"))]);
    table.session.reset(identity(2), table.now);
    assert_eq!(table.names(), ["ada", "bob"], "a forfeit keeps its seat for a rematch");
    assert_eq!(banks(&mut table), [5.0, 5.0]);
}

#[test]
fn a_player_that_never_answers_forfeits_after_a_minute() {
    let mut table = started(json!({"clock": "lockstep", "timeBankSeconds": 1}));
    table.wait(ADA);
    assert_eq!(table.pass(59.9).phase(), "live");
    let result = table.pass(0.2).session.result().unwrap();
    assert_eq!(
        result.ranking[1].forfeit.as_deref(),
        Some("it sent no first command in 60 s (turn 1)")
    );
}

#[test]
fn nobody_pays_for_a_stopped_server_a_pause_or_a_restart_and_a_restart_refunds_no_answered_turn() {
    let mut table = under_way();
    table.pass(1.0).now += Duration::from_secs(60);
    table.pass(1.0).session.pause().unwrap();
    table.pass(60.0);
    table.session.resume(table.now).unwrap();
    both_answer(&mut table);
    assert_eq!(banks(&mut table), [5.0, 5.0]);
    assert_eq!(banks(&mut restarted(&mut table)), [5.0, 5.0]);
}

#[test]
fn off_the_lockstep_clock_there_is_no_bank() {
    let mut table = started(json!({"timeBankSeconds": 1}));
    assert_eq!(table.pass(100.0).phase(), "live");
    assert_eq!(banks(&mut table), [Value::Null, Value::Null]);
}
