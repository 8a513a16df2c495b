use std::collections::BTreeMap;

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use tickpit_protocol::{NoticeKind, TilesMode};
use tickpit_session::Channel;

use crate::table::*;

fn teammates() -> Table {
    started(json!({"clock": "manual", "teams": ["crew"], "mode": "sandbox"}))
}

fn signal(table: &mut Table, message: impl ToString) {
    table.act(ADA, json!({"type": "signal", "message": message.to_string()}));
    table.session.step(1);
}

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

fn words(text: &str) -> Vec<&str> {
    let mut words: Vec<_> = text.split_whitespace().collect();
    words.sort_unstable();
    words
}

#[test]
fn a_frame_from_the_wire_lends_all_that_the_world_lent() {
    let mut table = teammates();
    for step in 0..6 {
        if step % 2 == 0 {
            signal(&mut table, step)
        } else {
            table.session.step(1)
        }
        let frame = table.session.take_frame(BOB).unwrap();
        assert_eq!(frame.lend(|lent| lent.to_frame()), frame);
        assert_eq!(frame.arena_baseline.is_some(), step == 0);
        assert_eq!(frame.observation.team_signals.len(), usize::from(step % 2 == 0));
    }
}

#[test]
fn a_frame_has_the_layout_that_clients_are_written_against() {
    let frame = manual().poll(ADA);
    assert_eq!(
        keys(&frame),
        words("gaii playerId arenaBaseline arenaBaselineRevision state observation")
    );
    assert_eq!(keys(&frame["state"]), words("phase generation sessionId tick timeSeconds frameId"));
    let seen = &frame["observation"];
    let lists =
        "arena self visibleTiles visiblePlayers visibleCorpses visibleProjectiles visibleDrones
        visibleObjects actionResults events notices incomingHits contacts capabilities teammates
        teamSignals";
    assert_eq!(keys(seen), words(lists));
    assert_eq!(keys(&seen["arena"]), words("allowedActions modeParams worldZones"));
    assert_eq!(keys(&seen["capabilities"]), words("movement aim body combat"));
    assert_eq!(keys(&seen["capabilities"]["aim"]), words("status requested achieved blocked"));
    assert_eq!(keys(&seen["visibleTiles"][0]), words("x y terrain blocksMovement"));
    assert_eq!(keys(&seen["visiblePlayers"][0]), words("distanceMeters bearingDegrees player"));
    let player = "id gaii position velocity movementFacingDegrees torsoFacingDegrees bodyRadiusMeters shielded";
    assert_eq!(keys(&seen["visiblePlayers"][0]["player"]), words(player));
    let own = "id gaii alive position velocity grounded movementFacingDegrees torsoFacingDegrees
        visionArcDegrees visionRangeMeters resolvedMaxSightRangeMeters scanSecondsRemaining energyReserve
        shieldEnergy projectHeat overheated fullStunExecutesRemaining stunExecutesRemaining recovering";
    assert_eq!(keys(&seen["self"]), words(own), "with no agentStats, and no detail fields unasked");
}

#[test]
fn the_baseline_has_the_walled_boundary_and_always_the_tow_params() {
    let baseline = manual().poll(ADA)["arenaBaseline"].take();
    assert_eq!(
        (&baseline["ruleset"], &baseline["mapWidth"], &baseline["mapHeight"]),
        (&json!("scifi"), &json!(11), &json!(5))
    );
    let boundary = json!({"type": "walled", "penalty": "none", "minX": -0.5, "maxX": 10.5, "minY": -0.5, "maxY": 4.5,
        "safeMinX": 0.5, "safeMaxX": 9.5, "safeMinY": 0.5, "safeMaxY": 3.5});
    assert_eq!(baseline["boundary"], boundary);
    let tow = json!({"attachRangeMeters": 2.0, "ropeLengthMeters": 1.5, "speedFactor": 0.6, "energyCostPerSecond": 0.2, "maxMassKg": 200.0});
    assert_eq!(baseline["towParams"], tow);
    assert_eq!(baseline["agentStats"]["aimEnergyCost"], 0.0);
}

#[test]
fn the_baseline_comes_with_a_streams_first_frame_and_when_its_revision_changes() {
    let mut table = manual();
    table.session.open_stream(ADA, None).unwrap();
    let (first, second) = (table.stream(ADA), table.stream(ADA));
    assert!(first.get("arenaBaseline").is_some() && second.get("arenaBaseline").is_none());
    assert_eq!(first["arenaBaselineRevision"], second["arenaBaselineRevision"]);

    table.session.reconfigure(&serde_json::from_value(json!({"agentStats": {"drag": 1}})).unwrap());
    let (third, fourth) = (table.stream(ADA), table.stream(ADA));
    assert_ne!(third["arenaBaselineRevision"], first["arenaBaselineRevision"]);
    assert_eq!(third["arenaBaseline"]["agentStats"]["drag"], 1.0);
    assert!(fourth.get("arenaBaseline").is_none());

    let mut poll_holding = |frame: &Value| {
        let baseline_revision = frame["arenaBaselineRevision"].as_str().map(String::from);
        table
            .frame(ADA, Channel::Poll { baseline_revision, last_frame_id: None }, TilesMode::None)
            .get("arenaBaseline")
            .is_some()
    };
    assert!(poll_holding(&first) && !poll_holding(&third));
}

#[test]
fn a_signal_is_in_exactly_one_frame_and_resync_does_not_bring_it_back() {
    let mut table = teammates();
    table.session.open_stream(BOB, None).unwrap();
    signal(&mut table, "one");
    signal(&mut table, "two");
    assert_eq!(column(&table.stream(BOB), "teamSignals", "message"), ["one", "two"]);

    table.session.open_stream(BOB, None).unwrap();
    let resynced = table.stream(BOB);
    assert!(
        resynced.get("arenaBaseline").is_some()
            && !column(&resynced, "visibleTiles", "x").is_empty()
    );
    assert_eq!(resynced["observation"]["teamSignals"], json!([]));
}

#[test]
fn while_a_stream_is_open_it_owns_the_mailbox_and_a_poll_repeats_its_latest_lists() {
    let mut table = teammates();
    table.session.open_stream(BOB, None).unwrap();
    signal(&mut table, "one");
    table.stream(BOB);
    signal(&mut table, "two");
    for _ in 0..2 {
        assert_eq!(column(&table.poll(BOB), "teamSignals", "message"), ["one"]);
    }
    table.session.close_stream(BOB);
    assert_eq!(column(&table.poll(BOB), "teamSignals", "message"), ["two"]);
    assert!(column(&table.poll(BOB), "teamSignals", "message").is_empty());
}

#[test]
fn action_results_are_the_last_commands_and_those_no_frame_carried_come_as_earlier() {
    let mut table = manual();
    let first = json!(table.wait(ADA));
    let second = json!(
        table
            .send(ADA, json!({"actions": [{"type": "aim", "headingDegrees": 9}, {"type": "wait"}]}))
            .unwrap()
    );
    table.session.step(5);
    let frame = table.poll(ADA);
    assert_eq!(column(&frame, "actionResults", "type"), ["aim", "wait"]);
    assert_eq!(column(&frame, "actionResults", "commandId")[0], second);
    assert_eq!(
        frame["observation"]["events"][0],
        format!("Execute {}: cost 0.00e, reserve 100.00.", first.as_str().unwrap())
    );
    assert_eq!(column(&frame, "earlierActionResults", "commandId"), [first]);
    assert!(table.poll(ADA)["observation"].get("earlierActionResults").is_none());
}

#[test]
fn a_list_holds_256_items_and_an_event_says_when_the_oldest_went() {
    let mut table = teammates();
    (0..300).for_each(|number| signal(&mut table, number));
    let frame = table.poll(BOB);
    let messages = column(&frame, "teamSignals", "message");
    assert_eq!((messages.len(), &messages[0]), (256, &json!("44")));
    assert!(
        frame["observation"]["events"][0]
            .as_str()
            .unwrap()
            .contains("44 oldest team signals were dropped")
    );
    let text = &frame["observation"]["events"][0];
    let notice = json!({"type": "mail-lost", "list": "teamSignals", "count": 44, "text": text});
    assert_eq!(frame["observation"]["notices"], json!([notice]));
}

#[test]
fn a_notice_comes_once_to_its_player_with_its_line_and_survives_a_snapshot() {
    let mut table = manual();
    let stall = NoticeKind::Stalled { seconds: 1.5 }.saying("Stalled.");
    let limit = NoticeKind::FramesThrottled { bytes_per_second: 9 }.saying("Throttled.");
    table.session.announce(&stall);
    table.session.notify(BOB, limit.clone());
    table.session = table.session.duplicate().unwrap();
    assert_eq!(table.poll(ADA)["observation"]["notices"], json!([stall]));
    let seen = table.poll(BOB)["observation"].take();
    assert_eq!(seen["notices"], json!([stall, limit]));
    assert_eq!(seen["events"], json!(["Stalled.", "Throttled."]));
    assert_eq!(table.poll(BOB)["observation"]["notices"], json!([]));
}

#[test]
fn a_flood_of_execute_lines_pushes_out_no_notice() {
    let mut table = manual();
    table.session.announce(&NoticeKind::Stalled { seconds: 1.5 }.saying("Stalled."));
    for _ in 0..256 {
        table.wait(ADA);
        table.session.step(1);
    }
    let frame = table.poll(ADA);
    assert_eq!(column(&frame, "notices", "type"), ["stalled", "mail-lost"]);
    assert_eq!(frame["observation"]["notices"][1]["list"], "events");
}

#[test]
fn a_repeated_request_id_gets_the_same_command_id_and_runs_once() {
    let mut table = manual();
    let shot = json!({"actions": [{"type": "project", "energyAmount": 5}], "requestId": "shot-1"});
    let id = table.send(ADA, shot.clone()).unwrap();
    assert_eq!(table.send(ADA, shot.clone()), Ok(id));
    table.session.step(10);
    assert_eq!(table.send(ADA, shot.clone()), Ok(id));
    table.session.step(10);
    assert_eq!(table.poll(ADA)["observation"]["self"]["energyReserve"], 95.0);
    assert_ne!(table.send(BOB, shot), Ok(id), "each seat has its own");
}

#[test]
fn a_command_is_answered_even_when_its_unit_or_its_match_ends_first() {
    let mut table = manual();
    table.act(ADA, json!({"type": "withdraw"}));
    table.wait(ADA);
    table.session.step(1);
    assert_eq!(table.phase(), "ended");
    table.wait(ADA);
    let frame = table.poll(ADA);
    assert_eq!(column(&frame, "earlierActionResults", "outcome"), ["ok", "not-allowed"]);
    assert_eq!(column(&frame, "actionResults", "outcome"), ["not-allowed"]);
}

#[test]
fn tiles_come_all_as_a_delta_not_at_all_or_as_text() {
    let mut table = manual();
    let mut frame = |tiles| table.frame(ADA, Channel::Stream, tiles)["observation"].take();
    assert_eq!(frame(TilesMode::None)["visibleTiles"], json!([]));
    let text = frame(TilesMode::Ascii);
    assert_eq!((&text["map"][2], &text["visibleTiles"]), (&json!("???.......#"), &json!([])));
    let first_delta = frame(TilesMode::Delta)["visibleTiles"].take();
    assert_eq!(frame(TilesMode::Delta)["visibleTiles"], json!([]));
    let mut all = frame(TilesMode::All)["visibleTiles"].take();
    all.as_array_mut().unwrap().sort_by_key(|tile| (tile["y"].as_i64(), tile["x"].as_i64()));
    assert_eq!(all, first_delta);
}

#[test]
fn no_frame_depends_on_the_seed_or_on_how_many_commands_others_sent() {
    let frame = |seed: u64, hidden_commands: u32| {
        let spawns = json!([{"x": 3, "y": 2, "facingDegrees": 180}, {"x": 7, "y": 2}]);
        let mut table = started(json!({"clock": "manual", "seed": seed, "spawns": spawns}));
        (0..hidden_commands).for_each(|_| _ = table.wait(BOB));
        table.wait(ADA);
        table.session.step(8);
        table.poll(ADA)
    };
    assert_eq!(frame(1, 0), frame(987_654_321, 5));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 30, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    /// However seldom a client reads, it misses nothing, and its deltas add up to the whole map.
    #[test]
    fn a_reader_at_any_pace_gets_each_item_once(script in prop::collection::vec((0..360, any::<bool>()), 1..60)) {
        let mut table = teammates();
        table.session.open_stream(BOB, None).unwrap();
        let (mut sent, mut results, mut signals, mut tiles) = (vec![], vec![], vec![], BTreeMap::new());
        for (number, &(heading, reads)) in script.iter().chain(&[(0, true)]).enumerate() {
            sent.push(json!(table.act(BOB, json!({"type": "aim", "headingDegrees": heading}))));
            signal(&mut table, number);
            if reads {
                let frame = table.stream(BOB);
                results.extend(["earlierActionResults", "actionResults"].iter().flat_map(|list| column(&frame, list, "commandId")));
                signals.extend(column(&frame, "teamSignals", "message"));
                for tile in frame["observation"]["visibleTiles"].as_array().unwrap() {
                    prop_assert!(tiles.insert(tile.to_string(), ()).is_none());
                }
                let all = table.poll(BOB)["observation"]["visibleTiles"].take();
                prop_assert_eq!(all.as_array().unwrap().len(), tiles.len());
                prop_assert!(all.as_array().unwrap().iter().all(|tile| tiles.contains_key(&tile.to_string())));
            }
        }
        prop_assert_eq!(signals, (0..sent.len()).map(|number| json!(number.to_string())).collect::<Vec<_>>());
        prop_assert_eq!(results, sent);
    }
}

#[test]
fn a_seat_that_is_answered_tersely_loses_only_the_lines_about_its_commands() {
    let trade_shots = |is_worded: bool| {
        let mut table = manual();
        if !is_worded {
            table.session.answer_tersely(ADA).unwrap();
        }
        for player in [ADA, BOB] {
            table.act(player, json!({"type": "project", "energyAmount": 5}));
        }
        table.session.step(10);
        [ADA, BOB].map(|player| table.poll(player)["observation"].take())
    };
    let mut expected = trade_shots(true);
    let ada = &mut expected[0];
    assert_eq!(ada["incomingHits"][0]["damage"], 10.0);
    assert_eq!(ada["actionResults"].as_array().unwrap().len(), 1);
    let line = ada["events"].as_array_mut().unwrap().remove(0);
    assert!(line.as_str().unwrap().starts_with("Execute"), "{line}");
    assert_eq!(trade_shots(false), expected);
}

#[test]
fn a_seat_is_answered_in_full_again_in_a_rematch() {
    let mut table = manual();
    table.session.answer_tersely(ADA).unwrap();
    table.session.reset(identity(2), table.now);
    table.session.start(table.now).unwrap();
    table.act(ADA, json!({"type": "wait"}));
    table.session.step(1);
    assert!(table.poll(ADA)["observation"]["events"].to_string().contains("Execute"));
}
