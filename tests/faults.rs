//! Restarts, damaged files, a disk that takes no more, and signals.

use std::{fs, process::Stdio};

use rustix::process::{Resource, Rlimit, prlimit};
use serde_json::{Value, json};
use tickpit_journal::Recording;

use crate::{server::*, unreadable::journal_of};

/// Writes past this size in any file fail, as on a full disk.
fn limit_file_size(server: &Server, bytes: Option<u64>) {
    prlimit(Some(server.pid()), Resource::Fsize, Rlimit { current: bytes, maximum: None }).unwrap();
}

#[tokio::test]
async fn every_kind_of_arena_and_token_is_back_after_a_kill() {
    let mut server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    server.act(&ada, json!({"actions": [{"type": "move", "headingDegrees": 90}]})).await.data(202);
    server.step(&game, 5).await;
    let coded = server.lobby(room(json!({"joinCode": "sesame"})), &[]).await;
    let reserved = room(json!({"seats": [{"gaii": "ada"}, {"gaii": "bob"}]}));
    let reserved = server.post("/api/arenas", HOST, reserved).await.data(201);
    let (ended, ..) = server.duel(json!({"timeLimitSeconds": 0.1})).await;
    server.step(&ended, 2).await;
    let (deleted, ..) = server.duel(json!({})).await;
    server.send("DELETE", &deleted.path, HOST, "").await.data(200);
    let arenas = server.get("/api/arenas", HOST).await.data(200);
    let play = async |server: &Server, gaii| {
        server
            .post("/api/play", ANYONE, json!({"gaii": gaii, "template": "skirmish"}))
            .await
            .data(201)
    };
    let stranger = play(&server, "cy").await;

    server.restart();
    let mut again = server.get("/api/arenas", HOST).await.data(200);
    assert_eq!(again.as_array_mut().unwrap().pop().unwrap()["arenaId"], stranger["arenaId"]);
    assert_eq!(again, arenas);
    assert_eq!(play(&server, "dee").await["arenaId"], stranger["arenaId"]);
    server
        .page(&format!("/watch/{}", text(&stranger["watchUrl"]).split("/watch/").last().unwrap()))
        .await;
    server.get(&format!("{}/world", game.path), &game.spectator_token).await.data(200);
    server.frame(&Seat::of(reserved["seats"][1].clone()), "").await;
    let players = format!("{}/players", coded.path);
    server.post(&players, ANYONE, json!({"gaii": "cy"})).await.error(403, "wrong-join-code");
    server.post(&players, ANYONE, json!({"gaii": "cy", "joinCode": "sesame"})).await.data(201);
    let events = server.frame(&ada, "").await["observation"]["events"].take();
    assert!(
        matches!(&events.as_array().unwrap()[..], [only] if text(only).contains("restarted")),
        "{events}"
    );
    assert_eq!(server.host_action(&ended, "reset").await["state"]["generation"], 2);

    let mut files = vec![server.data()];
    while let Some(path) = files.pop() {
        files.extend(fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()));
        let contents = String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
        assert!(
            [HOST, &ada.token, &game.spectator_token]
                .iter()
                .all(|&token| !contents.contains(token))
        );
    }
}

#[tokio::test]
async fn a_torn_tail_is_cut_and_any_other_damage_aborts_just_its_own_match() {
    let mut server = Server::start();
    let mut games = Vec::new();
    for _ in 0..3 {
        let (game, ada, _) = server.duel(json!({"seed": 77})).await;
        server.step(&game, 20).await;
        let summary = server.step(&game, 1).await;
        games.push((game, ada, journal_of(&server, &summary)));
    }
    server.kill();
    type Harm = fn(&mut Vec<u8>);
    let cases: [(Harm, u64, Option<&str>); 3] = [
        (|_| {}, 63, None),
        (|journal| journal.truncate(journal.len() - 3), 60, None),
        (|journal| *journal.iter_mut().nth_back(12).unwrap() ^= 1, 60, Some("fails its checksum")),
    ];
    let mut harmed = Vec::new();
    for ((.., path), (harm, ..)) in games.iter().zip(cases) {
        let mut journal = fs::read(path).unwrap();
        harm(&mut journal);
        fs::write(path, &journal).unwrap();
        harmed.push(journal);
    }

    // The second start must find what the first left.
    for _ in 0..2 {
        server.restart();
        for (((game, ada, path), (_, tick, cause)), journal) in games.iter().zip(cases).zip(&harmed)
        {
            let frame = server.frame(ada, "").await;
            assert_eq!(frame["state"]["tick"], tick);
            let Some(cause) = cause else {
                assert_eq!(frame["state"]["phase"], "live");
                continue;
            };
            let result = server.get(&game.path, ANYONE).await.data(200)["result"].take();
            assert_eq!(
                [&result["reason"], &result["seed"], &result["ticks"]],
                [&json!("aborted"), &json!(77), &json!(tick)]
            );
            assert!(text(&result["abortCause"]).contains(cause), "{result}");
            assert_eq!(&fs::read(path).unwrap(), journal, "the file is kept");
            let stored = server
                .get(&format!("/api/matches/{}", text(&result["sessionId"])), ANYONE)
                .await
                .data(200);
            assert_eq!((&stored["result"], stored["replayUrl"].is_string()), (&result, true));
        }
    }
    let repaired =
        server.send("DELETE", &games[1].0.path, HOST, "").await.data(200)["result"].take();
    let aborted = server.get(&games[2].0.path, HOST).await.data(200)["result"].take();
    for result in [repaired, aborted] {
        assert_eq!(verified(&server.replay(&result["sessionId"], ANYONE).await), result);
    }
    assert_eq!(server.host_action(&games[2].0, "reset").await["players"][1]["gaii"], "bob");
}

/// Starts servers that each die in the middle of resuming this journal.
fn crash_in_resuming(server: &Server, journal: &std::path::Path, times: u32) {
    // A server that reads a pipe stays in the middle of that resume, to be killed there.
    let bytes = fs::read(journal).unwrap();
    fs::remove_file(journal).unwrap();
    rustix::fs::mkfifoat(rustix::fs::CWD, journal, rustix::fs::Mode::RWXU).unwrap();
    for _ in 0..times {
        let mut command = tickpit();
        command.args(["serve", "--port", "0", "--data"]).arg(server.data()).stdout(Stdio::null());
        let mut child = command.spawn().unwrap();
        let _reached = fs::File::options().write(true).open(journal).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
    }
    fs::remove_file(journal).unwrap();
    fs::write(journal, bytes).unwrap();
}

#[tokio::test]
async fn a_match_whose_resume_has_crashed_three_times_is_aborted_and_after_four_is_left_alone() {
    for crashes in [3, 4] {
        let mut server = Server::start();
        let ((poisoned, ..), (sound, ..)) =
            (server.duel(json!({})).await, server.duel(json!({})).await);
        let before = server.step(&poisoned, 7).await;
        server.kill();
        crash_in_resuming(&server, &journal_of(&server, &before), crashes);

        server.restart();
        assert_eq!(server.get(&sound.path, HOST).await.data(200)["state"]["phase"], "live");
        assert_eq!(server.metric("tickpit_matches_lost_total").await, 1.0);
        let reply = server.get(&poisoned.path, HOST).await;
        if crashes == 4 {
            reply.error(503, "unavailable");
            continue;
        }
        let result = reply.data(200)["result"].take();
        assert!(text(&result["abortCause"]).contains("crashed 3 times"), "{result}");
        assert_eq!((&result["seed"], &result["ticks"]), (&before["seed"], &json!(21)));
        assert_eq!(verified(&server.replay(&result["sessionId"], ANYONE).await), result);
    }
}

#[tokio::test]
async fn a_full_disk_pauses_matches_until_writes_work_again() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({"clock": "realtime"})).await;
    let mut stream = server.stream(&ada, "tiles=none").await;
    let journal = journal_of(&server, &server.get(&game.path, HOST).await.data(200));
    // The limit falls in the middle of a write.
    limit_file_size(&server, Some(fs::metadata(&journal).unwrap().len() + 101));
    let mut seen = stream.frame().await["state"]["tick"].take();
    loop {
        let mut message = stream.next().await;
        if message["error"]["code"] == "unavailable" {
            break;
        }
        seen = message["frame"]["state"]["tick"].take();
    }
    server.get("/readyz", ANYONE).await.error(503, "unavailable");
    server.get("/healthz", ANYONE).await.data(200);
    assert!(server.logged("cannot write").await.contains("File too large"));
    server.act(&ada, wait()).await.error(503, "unavailable");
    server.post("/api/play", ANYONE, json!({"gaii": "cy"})).await.error(503, "unavailable");
    let state = server.get(&game.path, HOST).await.data(200)["state"].take();
    assert!(state["phase"] == "paused" && state["tick"].as_u64() >= seen.as_u64());
    let stored =
        tickpit_journal::verify(Recording::open(fs::File::open(&journal).unwrap()).unwrap());
    assert_eq!(state["tick"], stored.unwrap().steps * 3, "no unwritten step is shown");

    limit_file_size(&server, None);
    while !stream.frame().await["observation"]["events"].to_string().contains("stood still") {}
    server.get("/readyz", ANYONE).await.data(200);
    let result = server.send("DELETE", &game.path, HOST, "").await.data(200)["result"].take();
    assert_eq!(verified(&server.replay(&result["sessionId"], ANYONE).await), result);
}

#[tokio::test]
async fn a_result_or_a_seat_that_cannot_be_stored_is_not_given_out() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({"clock": "lockstep", "timeLimitSeconds": 0.25})).await;
    let mut stream = server.stream(&ada, "").await;
    // The journal is far under this, and the database is over it.
    limit_file_size(&server, Some(20_000));
    server.post("/api/play", ANYONE, json!({"gaii": "cy"})).await.error(503, "unavailable");
    for seat in &game.seats {
        server.act(seat, wait()).await.data(202);
    }
    assert_eq!(stream.frame().await["state"]["phase"], "live");
    assert_eq!(stream.next().await["error"]["code"], "unavailable");
    let arenas = server.get("/api/arenas", HOST).await.data(200);
    assert!(
        matches!(&arenas.as_array().unwrap()[..], [only] if only["result"].is_null()),
        "{arenas}"
    );

    limit_file_size(&server, None);
    let result = stream.until("match-ended").await["result"].take();
    assert_eq!(server.get("/api/matches", ANYONE).await.data(200)["matches"][0]["result"], result);
}

#[tokio::test]
async fn sigterm_closes_sockets_with_1012_exits_0_and_keeps_the_match() {
    let mut server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    let before = server.step(&game, 7).await;
    let mut stream = server.stream(&ada, "").await;
    stream.frame().await;
    server.terminate();
    assert_eq!(stream.next().await, json!({"type": "closed", "code": 1012}));
    drop(stream);
    assert_eq!(server.exit_code().await, Some(0));
    assert_eq!(server.successor("").get(&game.path, HOST).await.data(200), before);
}

#[tokio::test]
async fn a_drain_refuses_new_arenas_and_lets_a_match_finish() {
    let mut server = Server::with_flags("--drain-seconds 600");
    let (game, ada, _) = server.duel(json!({"timeLimitSeconds": 1})).await;
    server.lobby(room(json!({})), &["a lobby that waits for its host holds nothing up"]).await;
    let mut stream = server.stream(&ada, "").await;
    server.terminate();
    eventually(async || (server.get("/readyz", ANYONE).await.status == 503).then_some(())).await;
    server.post("/api/arenas", HOST, room(json!({}))).await.error(503, "unavailable");
    server.step(&game, 20).await;
    let result = stream.until("match-ended").await["result"].take();
    assert_eq!(stream.next().await["code"], 1012);
    drop(stream);
    assert_eq!(server.exit_code().await, Some(0));
    let replay = server.data().join(format!("replays/{}.replay", text(&result["sessionId"])));
    assert_eq!(verified(&fs::read(replay).unwrap()), result);
}

#[tokio::test]
async fn a_drain_ends_when_its_time_is_up() {
    let mut server = Server::with_flags("--drain-seconds 0.2");
    server.duel(json!({})).await;
    server.terminate();
    assert_eq!(server.exit_code().await, Some(0));
}

#[tokio::test]
async fn a_second_server_on_the_same_data_folder_refuses_to_start() {
    let server = Server::start();
    let second = tickpit().args(["serve", "--port", "0", "--data"]).arg(server.data()).output();
    let (code, stdout, stderr) = outcome(second.unwrap());
    assert_eq!((code, &*stdout), (1, ""));
    assert!(stderr.contains("another server is using") && stderr.contains("--data"), "{stderr}");
    server.duel(json!({})).await;
}

#[tokio::test]
async fn the_bot_command_plays_on_through_a_restart() {
    let mut server = Server::start();
    let game = server.lobby(room(json!({"maxPlayers": 1, "timeLimitSeconds": 1})), &[]).await;
    let mut bot = tickpit();
    bot.args([
        "bot",
        "wanderer",
        "--url",
        &server.url,
        "--arena",
        game.path.rsplit('/').next().unwrap(),
    ]);
    let bot = bot.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let is_connected =
        async |server: &Server| (server.metric("tickpit_streams").await == 1.0).then_some(());
    eventually(async || is_connected(&server).await).await;
    server.terminate();
    server.exit_code().await;
    let server = server.successor(&format!("--port {}", server.url.rsplit(':').next().unwrap()));
    server.host_action(&game, "start").await;
    server.step(&game, 20).await;
    let (code, stdout, stderr) = outcome(bot.wait_with_output().unwrap());
    assert!(code == 0 && stdout.contains("after 1.0 s"), "{stdout} {stderr}");
}

#[tokio::test]
async fn the_log_can_be_json_and_never_has_a_token() {
    let server = Server::with_flags("--log-format json --log-level trace");
    let (game, ada, _) = server.duel(json!({"name": "a \"name\""})).await;
    server.stream(&ada, "").await.frame().await;
    server.get(&format!("{}/frame?token={}&bad", ada.path, ada.token), &game.spectator_token).await;
    server.send("DELETE", &game.path, HOST, "").await.data(200);
    let line: Value = serde_json::from_str(&server.logged("match ended").await).unwrap();
    assert_eq!((&line["level"], &line["reason"]), (&json!("INFO"), &json!("aborted")));
    assert!(game.path.ends_with(text(&line["arena"])));
    assert!(
        [HOST, &ada.token, &game.spectator_token]
            .iter()
            .all(|&token| !server.log().contains(token))
    );
}
