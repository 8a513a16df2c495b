//! Playing over a WebSocket.

use serde_json::{Value, json};

use crate::server::*;

#[tokio::test]
async fn a_stream_gets_a_frame_on_connecting_on_each_change_of_phase_and_after_each_step_call() {
    let server = Server::start();
    let game = server.lobby(room(json!({})), &["ada"]).await;
    let mut stream = server.stream(&game.seats[0], "").await;
    let first = stream.frame().await;
    assert_eq!(
        (&first["state"]["phase"], &first["arenaBaseline"]["ruleset"]),
        (&json!("lobby"), &json!("scifi"))
    );

    server.host_action(&game, "start").await;
    let second = stream.frame().await;
    assert_eq!(
        second["observation"]["events"],
        json!(["Arena started. 1 players ready. You may now submit actions."])
    );
    assert!(second.get("arenaBaseline").is_none());
    assert_eq!(
        second["observation"]["visibleTiles"], first["observation"]["visibleTiles"],
        "all tiles by default"
    );

    server
        .send("PATCH", &game.path, HOST, json!({"towParams": {"speedFactor": 0.5}}))
        .await
        .data(200);
    server.step(&game, 4).await;
    let third = stream.frame().await;
    assert_eq!(
        (&third["state"]["tick"], &third["arenaBaseline"]["towParams"]["speedFactor"]),
        (&json!(12), &json!(0.5))
    );
}

#[tokio::test]
async fn a_command_is_acked_and_its_results_follow_in_a_realtime_frame() {
    let server = Server::start();
    let (_, ada, _) = server.duel(json!({"clock": "realtime"})).await;
    let mut stream = server.stream(&ada, "tiles=none").await;
    stream
        .command(json!({"actions": [{"type": "aim", "headingDegrees": 10}], "requestId": 7}))
        .await;
    let ack = stream.until("ack").await;
    assert_eq!(ack["requestId"], 7);
    let mut tick = None;
    loop {
        let frame = stream.frame().await;
        assert!(frame["state"]["tick"].as_u64() > tick);
        tick = frame["state"]["tick"].as_u64();
        if frame["observation"]["actionResults"][0]["commandId"] == ack["commandId"] {
            return assert_eq!(frame["observation"]["self"]["torsoFacingDegrees"], 10.0);
        }
    }
}

#[tokio::test]
async fn the_detail_fields_are_absent_unless_the_stream_asks_for_them() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    server.act(&ada, json!({"actions": [{"type": "move", "headingDegrees": 90}]})).await.data(202);
    server.step(&game, 20).await;
    for (query, expected) in [
        ("", [false, false]),
        ("actionDebug=1", [true, false]),
        ("contactFeedback=1", [false, true]),
    ] {
        let me = server.stream(&ada, query).await.frame().await["observation"]["self"].take();
        assert_eq!(
            ["lastActionDebug", "lastContactFeedback"].map(|field| me.get(field).is_some()),
            expected
        );
    }
}

#[tokio::test]
async fn resync_brings_the_baseline_and_all_tiles_at_once_and_no_signal_twice() {
    let server = Server::start();
    let (game, ada, bob) = server.duel(json!({"teams": ["crew"]})).await;
    let mut stream = server.stream(&bob, "tiles=delta").await;
    let first = stream.frame().await;
    server.act(&ada, json!({"actions": [{"type": "signal", "message": "go"}]})).await.data(202);
    server.step(&game, 1).await;
    let seen = stream.frame().await["observation"].take();
    assert_eq!(
        (&seen["teamSignals"][0]["message"], &seen["visibleTiles"]),
        (&json!("go"), &json!([]))
    );

    stream.send(json!({"type": "resync"})).await;
    let resynced = stream.frame().await;
    assert_eq!(resynced["arenaBaseline"], first["arenaBaseline"]);
    assert_eq!(resynced["observation"]["visibleTiles"], first["observation"]["visibleTiles"]);
    assert_eq!(resynced["observation"]["teamSignals"], json!([]));
}

#[cfg(unix)]
#[tokio::test]
async fn a_handshake_that_its_client_gave_up_takes_neither_the_mail_nor_the_seat() {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Signal, WaitOptions, waitpid};
    use tokio::io::AsyncWriteExt;

    // A group with a stopped member may be hung up on, so it must not be the tests' own.
    let server = Server::with(|it| it.args(["--no-demo", "--host-token", HOST]).process_group(0));
    let (game, ada, bob) = server.duel(json!({})).await;
    let queued = server.act(&ada, wait()).await.data(202);
    server.step(&game, 1).await;
    let mut bobs = server.stream(&bob, "").await;
    bobs.frame().await;

    server.signal(Signal::STOP);
    waitpid(Some(server.pid()), WaitOptions::UNTRACED).unwrap();
    let mut given_up = Vec::new();
    for seat in [&ada, &bob] {
        let mut socket = server.raw(&seat.handshake()).await;
        socket.shutdown().await.unwrap();
        given_up.push(socket);
    }
    server.signal(Signal::CONT);
    for socket in given_up {
        rest_of(socket).await;
    }

    let frame = server.stream(&ada, "").await.frame().await;
    assert_eq!(frame["observation"]["actionResults"][0]["commandId"], queued["commandId"]);
    server.step(&game, 1).await;
    assert_eq!(bobs.next().await["type"], "player-frame");
}

#[tokio::test]
async fn reconnecting_works_while_the_old_socket_is_still_open_and_after_it_dropped() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    let mut old = server.stream(&ada, "").await;
    old.frame().await;
    let mut new = server.stream(&ada, "tiles=delta").await;
    assert!(new.frame().await["arenaBaseline"].is_object());
    assert_eq!(old.next().await, json!({"type": "closed", "code": 4001}));
    drop(old);

    new.command(wait()).await;
    assert_eq!(new.next().await["type"], "ack");
    server.step(&game, 1).await;
    assert_eq!(new.frame().await["observation"]["actionResults"][0]["outcome"], "ok");
    drop(new);
    let frame = server.stream(&ada, "").await.frame().await;
    assert_eq!(
        (&frame["state"]["tick"], &frame["observation"]["self"]["alive"]),
        (&json!(3), &json!(true))
    );
}

#[tokio::test]
async fn two_programs_play_a_lockstep_match_to_its_result_and_then_a_rematch_on_the_same_streams() {
    let server = Server::start();
    let (game, ada, bob) = server.duel(json!({"clock": "lockstep", "turnTimeoutSeconds": 0})).await;
    let mut streams = [server.stream(&ada, "").await, server.stream(&bob, "").await];
    let play = async |stream: &mut Socket, action: serde_json::Value| loop {
        let message = stream.next().await;
        let state = &message["frame"]["state"];
        if message["type"] == "match-ended" {
            return message["result"].clone();
        } else if state["awaitingYou"] == true {
            stream.command(json!({"actions": [action], "turn": state["turn"]})).await;
        }
    };
    let mut session_ids = Vec::new();
    for _ in 0..2 {
        let [first, second] = &mut streams;
        let (result, same) = tokio::join!(
            play(first, json!({"type": "project", "energyAmount": 10})),
            play(second, json!({"type": "wait"}))
        );
        assert_eq!(result, same);
        assert_eq!(
            (&result["winners"], &result["ranking"][1]["downReason"]),
            (&json!(["player-1"]), &json!("shot"))
        );
        assert_eq!(result["stateHash"], server.get(&game.path, HOST).await.data(200)["stateHash"]);
        session_ids.push(result["sessionId"].clone());
        server.host_action(&game, "reset").await;
    }
    assert_ne!(session_ids[0], session_ids[1]);
}

#[tokio::test]
async fn a_slow_reader_gets_fewer_frames_delays_nobody_and_misses_no_signal() {
    let server = Server::start();
    // Frames of half a megabyte soon fill the socket's buffers.
    let rows: Vec<_> =
        (0..100).map(|y| format!("#{}#", if y % 99 == 0 { "#" } else { "." }.repeat(98))).collect();
    let settings = json!({"teams": ["crew"], "map": {"rows": rows}, "agentStats": {"maxSightRangeMeters": 200}});
    let (game, ada, bob) = server.duel(settings).await;
    let mut stream = server.stream(&ada, "").await;
    stream.frame().await;
    for number in 0..100 {
        server
            .act(&bob, json!({"actions": [{"type": "signal", "message": number.to_string()}]}))
            .await
            .data(202);
        server.step(&game, 1).await;
    }
    let (mut frames, mut heard) = (0, Vec::new());
    while heard.len() < 100 {
        let signals = stream.frame().await["observation"]["teamSignals"].take();
        heard.extend(
            signals.as_array().unwrap().iter().map(|signal| text(&signal["message"]).to_owned()),
        );
        frames += 1;
    }
    assert_eq!(heard, (0..100).map(|number| number.to_string()).collect::<Vec<_>>());
    assert!(frames < 80, "{frames} frames");
}

#[tokio::test]
async fn deleting_an_arena_gives_its_streams_a_result_and_closes_them() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    let mut stream = server.stream(&ada, "").await;
    stream.frame().await;
    server.send("DELETE", &game.path, HOST, "").await.data(200);
    assert_eq!(stream.frame().await["state"]["phase"], "ended");
    assert_eq!(stream.next().await["result"]["reason"], "aborted");
    assert_eq!(stream.next().await, json!({"type": "closed", "code": 4004}));
    server.get(&game.path, ANYONE).await.error(404, "not-found");
    server.act(&ada, wait()).await.error(404, "not-found");
}

#[tokio::test]
async fn a_reset_in_mid_match_gives_that_match_a_result_first() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    let mut stream = server.stream(&ada, "").await;
    stream.frame().await;
    server.host_action(&game, "reset").await;
    assert_eq!(stream.until("match-ended").await["result"]["reason"], "aborted");
    let frame = stream.frame().await;
    assert_eq!((&frame["state"]["generation"], frame.get("arenaBaseline")), (&json!(2), None));
}

#[tokio::test]
async fn a_late_answer_from_a_player_who_was_given_up_on_gets_it_a_frame_that_awaits_it() {
    let server = Server::start();
    let (_, ada, _) = server.duel(json!({"clock": "lockstep", "turnTimeoutSeconds": 0.5, "turnSeconds": 60, "timeLimitSeconds": 600})).await;
    let mut stream = server.stream(&ada, "").await;
    while stream.frame().await["state"]["awaitingYou"] == true {}
    stream.command(json!({"actions": [{"type": "wait"}], "turn": 1})).await;
    assert_eq!(stream.next().await["error"]["code"], "stale-turn");
    assert_eq!(stream.frame().await["state"]["awaitingYou"], true);
}

#[tokio::test]
async fn on_a_busy_server_answers_keep_their_order_come_before_results_and_outlive_a_kill() {
    let mut server = Server::with_flags("--threads 1");
    let (still, ..) = server.duel(json!({"spectators": "public"})).await;
    let mut crowd = Vec::new();
    for _ in 0..160 {
        crowd.push(server.connect(&format!("{}/spectate", still.path)).await.ok().unwrap());
    }
    let (_, ada, _) = server.duel(json!({"clock": "realtime"})).await;
    let mut socket = server.stream(&ada, "tiles=none").await;
    let command = |id: u32, kind: &str| json!({"requestId": id, "actions": [{"type": kind}]});
    for (id, kind) in [(1, "wait"), (2, "wiat"), (3, "wait"), (4, "wait")] {
        socket.command(command(id, kind)).await;
    }
    let (mut answers, mut acked, mut results) = (Vec::new(), Vec::new(), 0);
    while results < 3 {
        let message = socket.next().await;
        let Some(seen) = message["frame"].get("observation") else {
            answers.push(message["requestId"].clone());
            acked.extend(message.get("commandId").cloned());
            continue;
        };
        let lists = [&seen["earlierActionResults"], &seen["actionResults"]];
        for result in lists.into_iter().filter_map(Value::as_array).flatten() {
            assert!(acked.contains(&result["commandId"]), "{result} came before its ack");
            results += 1;
        }
    }
    assert_eq!(answers, [1, 2, 3, 4]);

    socket.command(command(5, "wait")).await;
    let ack = socket.until("ack").await;
    server.restart();
    server.act(&ada, wait()).await.data(202);
    assert_eq!(server.act(&ada, command(5, "wait")).await.data(202)["commandId"], ack["commandId"]);
}

#[tokio::test]
async fn a_ping_gets_its_pong_and_a_close_gets_its_close() {
    use futures_util::{SinkExt, StreamExt};
    use tokio_tungstenite::tungstenite::Message;
    let server = Server::start();
    let (_, ada, _) = server.duel(json!({})).await;
    let mut socket = server.stream(&ada, "").await;
    socket.frame().await;
    socket.0.send(Message::Ping("there?".into())).await.unwrap();
    assert_eq!(socket.0.next().await.unwrap().unwrap(), Message::Pong("there?".into()));
    socket.0.close(None).await.unwrap();
    assert!(socket.0.next().await.unwrap().unwrap().is_close());
    eventually(async || (server.metric("tickpit_streams").await == 0.0).then_some(())).await;
}

#[tokio::test]
async fn a_spectator_of_a_lobby_sees_each_join_and_each_departure() {
    let server = Server::start();
    let game = server.lobby(room(json!({"spectators": "public"})), &[]).await;
    let mut stream = server.connect(&format!("{}/spectate", game.path)).await.ok().unwrap();
    let mut units =
        async || stream.until("world").await["world"]["units"].as_array().unwrap().len();
    assert_eq!(units().await, 0);
    let players = format!("{}/players", game.path);
    let seat = Seat::of(server.post(&players, ANYONE, json!({"gaii": "ada"})).await.data(201));
    assert_eq!(units().await, 1);
    server.send("DELETE", &seat.path, &seat.token, "").await.data(200);
    assert_eq!(units().await, 0);
}
