//! `lastFrameId`, on a session that a server hosts.

use std::io::Cursor;

use fastrand::Rng;
use serde_json::{Value, json};
use tickpit_protocol::TilesMode;
use tickpit_session::{Channel, PlayerNumber, Session};

use crate::table::*;

const BUDGET: u64 = 1 << 30;

fn served(settings: Value) -> Table {
    let mut table = lobby(settings);
    table.session.serve(BUDGET);
    table.join("ada").unwrap();
    table.join("bob").unwrap();
    table.session.start(table.now).unwrap();
    table
}

fn team() -> Table {
    served(json!({"clock": "manual", "teams": ["red"], "mode": "sandbox"}))
}

fn restarted(mut table: Table) -> Table {
    let journal = table.journal();
    let mut session = Session::recover(|| Ok(Cursor::new(&journal)), None).unwrap().session;
    session.serve(BUDGET);
    Table::of(session, journal)
}

fn poll_after(table: &mut Table, player: PlayerNumber, frame_id: u64) -> Value {
    table.session.attend(player, table.now);
    table.frame(
        player,
        Channel::Poll { baseline_revision: None, last_frame_id: Some(frame_id) },
        TilesMode::None,
    )
}

fn id_of(frame: &Value) -> u64 {
    frame["state"]["frameId"].as_u64().unwrap()
}

fn send_signals(table: &mut Table, count: usize) {
    for number in 0..count {
        table.act(BOB, json!({"type": "signal", "message": number.to_string()}));
        table.session.step(1);
    }
}

fn has_lost_mail(frame: &Value) -> bool {
    column(frame, "notices", "type").contains(&json!("mail-lost"))
}

/// Returns all hits, results and notices that ada read, in a fight that goes on after she is down.
fn fight(mut troubles: Option<Rng>) -> [Vec<Value>; 3] {
    let mut table = served(
        json!({"clock": "manual", "agentStats": {"maxEnergy": 400}, "timeLimitSeconds": 40}),
    );
    let (mut read, mut read_last, mut last_id) = (<[Vec<Value>; 3]>::default(), 0, 0);
    for round in 0..=60 {
        table.act(BOB, json!({"type": "project", "energyAmount": 10}));
        table.wait(ADA);
        table.session.step(15);
        let mut happens = |chance| troubles.as_mut().is_some_and(|rng| rng.f64() < chance);
        for _ in 0..2 {
            if happens(0.1) {
                table = restarted(table);
            }
            let frame = poll_after(&mut table, ADA, read_last);
            assert!(std::mem::replace(&mut last_id, id_of(&frame)) < last_id);
            if round == 60 || !happens(0.7) {
                read_last = last_id;
                read[0].extend(column(&frame, "incomingHits", "tick"));
                read[1].extend(
                    ["earlierActionResults", "actionResults"]
                        .iter()
                        .flat_map(|list| column(&frame, list, "commandId")),
                );
                read[2].extend(
                    column(&frame, "notices", "type")
                        .into_iter()
                        .filter(|it| it != "server-restarted"),
                );
            }
        }
    }
    read
}

#[test]
fn through_lost_frames_and_restarts_a_player_reads_what_it_would_have_read_without_them() {
    let undisturbed = fight(None);
    assert!(undisturbed[0].len() > 5 && undisturbed[1].len() == 61, "{undisturbed:?}");
    for seed in 0..8 {
        assert_eq!(fight(Some(Rng::with_seed(seed))), undisturbed, "seed {seed}");
    }
}

#[test]
fn a_stream_that_was_held_back_gets_more_than_a_mailbox_holds_and_then_a_notice() {
    let mut table = team();
    table.session.open_stream(ADA, None).unwrap();
    table.stream(ADA);
    for (sent, kept) in [(471, 471), (4100, 4096)] {
        send_signals(&mut table, sent);
        let frame = table.stream(ADA);
        assert_eq!(
            (column(&frame, "teamSignals", "message").len(), has_lost_mail(&frame)),
            (kept, kept < sent)
        );
    }
}

#[test]
fn mail_that_was_sent_is_kept_for_128_more_frames_wherever_it_falls() {
    for earlier_frames in 0..17 {
        let mut table = team();
        let read_last = (0..=earlier_frames).map(|_| id_of(&table.poll(ADA))).last().unwrap();
        send_signals(&mut table, 1);
        let frames = std::iter::repeat_with(|| poll_after(&mut table, ADA, read_last));
        let kept = frames.take(200).take_while(|frame| !has_lost_mail(frame)).count();
        assert!((129..=145).contains(&kept), "{kept}");
    }
}

#[test]
fn mail_outlasts_a_rematch_and_has_a_notice_if_a_restart_then_loses_it() {
    let mut table = team();
    let read_last = id_of(&table.poll(ADA));
    send_signals(&mut table, 1);
    table.session.abort();
    table.journal();
    table.session.reset(identity(2), table.now);
    let mut table = Table::of(table.session, Vec::new());
    let frame = poll_after(&mut table, ADA, read_last);
    assert_eq!(
        (column(&frame, "teamSignals", "message"), has_lost_mail(&frame)),
        (vec![json!("0")], false)
    );

    let mut table = restarted(table);
    assert!(has_lost_mail(&poll_after(&mut table, ADA, read_last)));
    assert!(!has_lost_mail(&poll_after(&mut table, ADA, id_of(&frame))));
}

#[test]
fn frame_ids_tell_nothing_of_another_seats_commands() {
    let ids = [0, 5].map(|commands| {
        let mut table = team();
        (0..commands).for_each(|_| _ = table.wait(BOB));
        table.session.step(5);
        id_of(&table.poll(ADA))
    });
    assert_eq!(ids[0], ids[1]);
}
