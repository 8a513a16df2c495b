//! Refereed and paced matches, and outages.

use serde_json::{Value, json};

use crate::{recovery::restarted, table::*};

fn refereed(more: Value) -> Table {
    let mut settings = json!({
        "clock": "lockstep", "refereed": true, "timeBankSeconds": 2, "lobbySeconds": 30,
        "seats": [{"gaii": "ada"}, {"gaii": "bob"}],
    });
    settings.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    lobby(settings)
}

fn both_answer(table: &mut Table) {
    for player in [ADA, BOB] {
        table.session.attend(player, table.now);
        table.wait(player);
    }
    table.pass(0.0);
}

fn forfeits(table: &Table) -> Vec<String> {
    let ranking = table.session.result().unwrap().ranking.iter();
    ranking.filter_map(|it| Some(format!("{}: {}", it.gaii, it.forfeit.as_ref()?))).collect()
}

#[test]
fn it_starts_at_once_and_a_no_show_loses_without_its_opponent_doing_anything() {
    let mut table = refereed(json!({}));
    table.session.attend(ADA, table.now);
    assert_eq!(table.pass(29.9).phase(), "live");
    table.pass(0.2);
    assert_eq!(forfeits(&table), ["bob: it did not show up in 30 s (turn 1)"]);
    assert_eq!(table.session.result().unwrap().winners, ["player-1".into()]);
}

#[test]
fn a_forfeit_ends_a_mode_that_would_play_on() {
    let mut table = refereed(json!({"mode": "territory"}));
    both_answer(&mut table);
    table.session.leave(BOB, table.now).unwrap();
    assert_eq!(forfeits(&table), ["bob: it left the match (turn 2)"]);
    assert_eq!(table.session.result().unwrap().abort_cause.as_deref(), Some("bob forfeited"));
}

#[test]
fn a_full_bank_does_not_let_one_turn_take_over_a_minute() {
    let mut table = refereed(json!({"timeIncrementSeconds": 100}));
    (0..3).for_each(|_| both_answer(&mut table));
    table.pass(59.0);
    both_answer(&mut table);
    table.wait(ADA);
    assert_eq!(table.pass(59.9).phase(), "live");
    assert_eq!(forfeits(table.pass(0.2)), ["bob: it took over 60 s for one turn (turn 5)"]);
}

#[test]
fn after_a_restart_or_an_outage_a_player_has_a_minute_to_come_back_for_that_turn_alone() {
    let mut table = refereed(json!({}));
    table.pass(29.0);
    let mut table = restarted(&mut table);
    table.pass(59.0);
    both_answer(&mut table);
    table.pass(1.0).session.excuse_outage();
    table.pass(59.0);
    both_answer(&mut table);
    assert_eq!(table.poll(BOB)["state"]["timeBankSeconds"], 1.0);
    table.wait(ADA);
    assert_eq!(forfeits(table.pass(1.1)), ["bob: its time bank ran out (turn 3)"]);
}

#[test]
fn a_paced_match_takes_its_game_time_and_ends_as_it_would_have_at_full_speed() {
    let [quick, paced] = [false, true].map(|paced| {
        let seats = json!([{"gaii": "ada"}, {"gaii": "guard", "bot": "sentry"}]);
        let mut table = refereed(json!({"paced": paced, "timeLimitSeconds": 5, "seats": seats}));
        table.session.attend(ADA, table.now);
        while table.session.result().is_none() {
            if table.session.is_awaiting(ADA) {
                table.wait(ADA);
            }
            table.pass(0.01);
        }
        table
    });
    let game_seconds = paced.session.state().time_seconds;
    assert!(
        (paced.now.as_secs_f64() - game_seconds).abs() < 0.4 && quick.now.as_secs_f64() < 0.3,
        "{:?}",
        paced.now
    );
    assert_eq!(paced.session.result(), quick.session.result());
    assert!(paced.session.result().unwrap().ranking[0].damage_dealt > 0.0);
}
