//! No mail is lost with `lastFrameId`, and no bot lives in the past.

use std::collections::BTreeSet;

use futures_util::StreamExt;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::server::*;

fn team(mut settings: Value) -> Value {
    settings["teams"] = json!(["red"]);
    settings["mode"] = json!("sandbox");
    settings
}

async fn signal(server: &Server, seat: &Seat, message: impl ToString) -> Value {
    let command = json!({"actions": [{"type": "signal", "message": message.to_string()}]});
    server.act(seat, command).await.data(202)["commandId"].take()
}

fn column<'a>(frame: &'a Value, list: &str, field: &'a str) -> impl Iterator<Item = &'a str> {
    frame["observation"][list].as_array().into_iter().flatten().map(move |item| text(&item[field]))
}

fn signals(frame: &Value) -> Vec<&str> {
    column(frame, "teamSignals", "message").collect()
}

fn id_of(frame: &Value) -> u64 {
    frame["state"]["frameId"].as_u64().unwrap()
}

#[tokio::test]
async fn a_poll_that_was_never_read_comes_again_with_its_tiles_and_head_takes_nothing() {
    let server = Server::start();
    let (game, ada, bob) = server.duel(team(json!({}))).await;
    signal(&server, &bob, "one").await;
    server.step(&game, 1).await;
    let head =
        server.request("HEAD", &format!("{}/frame", ada.path), &ada.token).send().await.unwrap();
    assert_eq!(head.status(), 200);

    let lost = server.frame(&ada, "tiles=delta").await;
    let again = server.frame(&ada, "tiles=delta&lastFrameId=0").await;
    assert_eq!((signals(&lost), signals(&again)), (vec!["one"], vec!["one"]));
    assert_eq!(again["observation"]["visibleTiles"], lost["observation"]["visibleTiles"]);
    assert!(id_of(&again) > id_of(&lost));
    for query in [String::new(), format!("lastFrameId={}", id_of(&again))] {
        assert!(signals(&server.frame(&ada, &query).await).is_empty());
    }
    for bad in ["-1", "x", "1e99"] {
        let path = format!("{}/frame?lastFrameId={bad}", ada.path);
        assert_eq!(
            server.get(&path, &ada.token).await.error(400, "invalid-request")["field"],
            "lastFrameId"
        );
    }
}

#[tokio::test]
async fn a_new_stream_gets_what_the_last_left_unread_and_a_resync_does_not() {
    let server = Server::start();
    let (game, ada, bob) = server.duel(team(json!({}))).await;
    let mut unread = server.stream(&ada, "").await;
    let read_last = id_of(&unread.frame().await);
    for message in ["one", "two"] {
        signal(&server, &bob, message).await;
        server.step(&game, 1).await;
    }
    let query = format!("lastFrameId={read_last}");
    assert_eq!(signals(&server.frame(&ada, &query).await), ["one", "two"]);
    let mut stream = server.stream(&ada, &query).await;
    assert_eq!(signals(&stream.frame().await), ["one", "two"]);
    stream.send(json!({"type": "resync"})).await;
    assert!(signals(&stream.frame().await).is_empty());
    assert!(signals(&server.stream(&ada, "").await.frame().await).is_empty());
}

#[tokio::test]
async fn mail_that_is_past_keeping_has_a_notice() {
    let server = Server::start();
    let (game, ada, bob) = server.duel(team(json!({}))).await;
    signal(&server, &bob, "old").await;
    server.step(&game, 1).await;
    let mut ids = Vec::new();
    for _ in 0..300 {
        ids.push(id_of(&server.frame(&ada, "tiles=none").await));
    }
    assert!(ids.is_sorted_by(|a, b| a < b));
    let losses = |frame: &Value| {
        let notices = frame["observation"]["notices"].as_array().unwrap().iter();
        Vec::from_iter(notices.filter(|it| it["type"] == "mail-lost").map(|it| it["list"].clone()))
    };
    assert_eq!(losses(&server.frame(&ada, "lastFrameId=0").await), ["teamSignals", "events"]);
    assert!(losses(&server.frame(&ada, &format!("lastFrameId={}", ids[0])).await).is_empty());
}

/// Ada misses frames, and the server is killed, at seeded moments. The match passes a snapshot, and its
/// end, after which commands are answered with no step.
#[tokio::test]
async fn lost_frames_and_kills_lose_no_signal_or_result_and_repeat_none() {
    let mut server = Server::start();
    let (game, ada, bob) = server.duel(team(json!({"timeLimitSeconds": 20}))).await;
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut sent, mut commands, mut heard, mut answered) = (vec![], vec![], vec![], vec![]);
    let (mut read_last, mut ids) = (0, Vec::new());
    for round in 0..50 {
        commands.push(text(&signal(&server, &ada, "mine").await).to_owned());
        if round < 40 {
            sent.push(round.to_string());
            signal(&server, &bob, round).await;
            server.step(&game, 10).await;
        }
        for is_read in [rng.random_bool(0.3), round == 49] {
            if round % 12 == 7 && !is_read {
                server.restart();
            }
            let query = format!("tiles=none&lastFrameId={read_last}");
            let frame = match rng.random_bool(0.5) {
                true => server.frame(&ada, &query).await,
                false => server.stream(&ada, &query).await.frame().await,
            };
            ids.push(id_of(&frame));
            if is_read {
                read_last = id_of(&frame);
                heard.extend(signals(&frame).into_iter().map(String::from));
                for list in ["earlierActionResults", "actionResults"] {
                    answered.extend(column(&frame, list, "commandId").map(String::from));
                }
            }
        }
    }
    assert_eq!((heard, answered), (sent, commands));
    assert!(ids.is_sorted_by(|a, b| a < b), "{ids:?}");

    server.host_action(&game, "reset").await;
    assert!(id_of(&server.frame(&ada, "").await) > read_last);
}

#[tokio::test]
async fn a_client_that_stops_reading_has_few_stale_frames_waiting_and_loses_no_mail() {
    let server = Server::start();
    let (_, ada, bob) = server.duel(team(json!({"clock": "realtime"}))).await;
    let mut stream = server.stream(&ada, "tiles=none").await;
    let mut tick = 0;
    while tick < 60 {
        tick = stream.frame().await["state"]["tick"].as_u64().unwrap();
    }
    let (mut now, mut sent) = (tick, BTreeSet::new());
    while now < tick + 300 {
        sent.insert(now.to_string());
        signal(&server, &bob, now).await;
        now =
            server.frame(&bob, &format!("tiles=none&afterTick={}", now + 9)).await["state"]["tick"]
                .as_u64()
                .unwrap();
    }
    let (mut stale, mut heard) = (0, BTreeSet::new());
    while tick < now {
        let frame = stream.frame().await;
        heard.extend(signals(&frame).into_iter().map(String::from));
        (tick, stale) = (frame["state"]["tick"].as_u64().unwrap(), stale + 1);
    }
    assert!(stale < 55, "{stale} of 100 frames waited");
    assert_eq!(heard, sent);
}

#[tokio::test]
async fn a_client_that_has_stopped_answering_pings_is_dropped() {
    let server = Server::with_flags("--client-timeout-seconds 2");
    let (_, ada, _) = server.duel(json!({"clock": "realtime"})).await;
    let mut stream = server.stream(&ada, "tiles=none").await;
    for _ in 0..3 {
        stream.frame().await;
    }
    eventually(async || (server.metric("tickpit_streams").await == 0.0).then_some(())).await;
    assert!(server.metric("tickpit_frames_total").await < 60.0);
}

#[tokio::test]
async fn every_kind_of_quiet_stream_is_pinged() {
    let server = Server::with_flags("--client-timeout-seconds 2");
    let game = server.lobby(room(json!({})), &["ada"]).await;
    let mut streams = vec![server.stream(&game.seats[0], "").await];
    for route in ["spectate?", "onlook?unit=ada&", "stage?"] {
        streams.push(
            server.connect(&format!("{}/{route}token={HOST}", game.path)).await.ok().unwrap(),
        );
    }
    for Socket(stream) in streams {
        let mut pings =
            stream.filter(|message| std::future::ready(matches!(message, Ok(Message::Ping(_)))));
        assert!(tokio::time::timeout(PATIENCE, pings.next()).await.unwrap().is_some());
    }
}
