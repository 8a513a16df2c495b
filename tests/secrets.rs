//! What a player or a visitor must never get: a scenario's answers, a bot's drawings, and a view through fog.

use std::io::Cursor;

use serde_json::{Value, json};
use tickpit_journal::{Entry, Recording};

use crate::server::*;

const PASSWORD: &str = "marmalade";

fn signal(message: &str) -> Value {
    json!({"actions": [{"type": "signal", "message": message}]})
}

/// One stage, in which the other team is told the password that wins it.
fn puzzle(settings: Value) -> Value {
    let mut arena = room(json!({
        "maxPlayers": 1,
        "teams": ["red", "blue"],
        "stages": [{
            "win": {"signalContains": PASSWORD},
            "onStart": [{"signal": {"team": "blue", "message": PASSWORD}}],
        }],
    }));
    arena.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    arena
}

async fn result_of(server: &Server, path: &str) -> Value {
    eventually(async || {
        Some(server.get(path, HOST).await.data(200)["result"].take()).filter(Value::is_object)
    })
    .await
}

/// Starts a scenario and leaves it. Returns the seat, the arena's path and the result.
async fn left(server: &Server, arena: Value) -> (Seat, String, Value) {
    let mut game = server.lobby(arena, &["cy"]).await;
    let seat = game.seats.remove(0);
    server.send("DELETE", &seat.path, &seat.token, "").await.data(200);
    let result = result_of(server, &game.path).await;
    (seat, game.path, result)
}

#[tokio::test]
async fn secrets_that_each_match_draws_anew_leave_its_replay_open_once_it_is_over() {
    let server = Server::start();
    for template in ["wiretap", "lighthouse", "recital"] {
        let (_, _, result) = left(&server, json!({"template": template})).await;
        assert_eq!(verified(&server.replay(&result["sessionId"], ANYONE).await), result);
    }
}

#[tokio::test]
async fn nothing_that_a_player_or_a_visitor_can_read_during_a_match_has_its_seed() {
    const SEED: u64 = 7_654_321_987;
    let server = Server::start();
    let arena = json!({"template": "wiretap", "seed": SEED, "spectators": "public"});
    let game = server.lobby(arena, &["cy"]).await;
    let seat = &game.seats[0];
    let mut read = vec![seat.joined.to_string(), server.frame(seat, "").await.to_string()];
    let id = server.frame(seat, "").await["state"]["sessionId"].take();
    let (arena, stored) = (&game.path, format!("/api/matches/{}", text(&id)));
    for path in ["/api/arenas", arena, &format!("{arena}/world"), "/api/matches", &stored] {
        for token in [ANYONE, &seat.token] {
            read.push(
                server.request("GET", path, token).send().await.unwrap().text().await.unwrap(),
            );
        }
    }
    assert!(read.iter().all(|text| !text.contains(&SEED.to_string())), "{read:?}");
    server.send("DELETE", &seat.path, &seat.token, "").await.data(200);
    assert_eq!(result_of(&server, &game.path).await["seed"], SEED);
}

#[tokio::test]
async fn a_scenario_that_was_left_gives_its_record_to_the_host_alone() {
    let server = Server::start();
    for template in ["wiretap", "lighthouse", "rendezvous"] {
        // With a fixed seed, its secrets are those of the next match too.
        let (seat, path, result) = left(&server, json!({"template": template, "seed": 7})).await;
        let id = text(&result["sessionId"]);
        assert_eq!(verified(&server.replay(&result["sessionId"], HOST).await), result);

        for token in [ANYONE, &seat.token] {
            for part in ["replay", "frame", "frames", "stage"] {
                server
                    .get(&format!("/api/matches/{id}/{part}"), token)
                    .await
                    .error(403, "forbidden");
            }
            server.get(&format!("/api/matches/{id}"), token).await.data(200);
            let world = server.get(&format!("{path}/world"), token).await.data(200)["world"].take();
            assert_eq!(world["zones"] == json!([]), template != "wiretap", "{template}");
        }
        for route in ["feel", "entities"] {
            server.get(&format!("/{route}?match={id}"), ANYONE).await.error(403, "forbidden");
        }
        let watched = server.page(&path.replace("/api/arenas", "/watch")).await;
        assert_eq!(watched.matches(" z ").count() > 1, template == "wiretap", "{watched}");
    }
}

#[tokio::test]
async fn a_scenario_whose_match_revealed_every_secret_has_a_replay_for_those_who_may_know_them() {
    let server = Server::start();
    let either =
        json!([{"win": {"any": [{"signalContains": PASSWORD}, {"signalContains": "quince"}]}}]);
    let stranger = server.lobby(puzzle(json!({})), &["bob"]).await.seats.remove(0).token;
    for (settings, for_its_seat, for_others) in [
        (json!({}), 200, 403),
        (json!({"spectators": "public"}), 200, 200),
        (json!({"stages": either}), 403, 403),
    ] {
        let game = server.lobby(puzzle(settings), &["ada"]).await;
        server.host_action(&game, "start").await;
        server.act(&game.seats[0], signal(PASSWORD)).await.data(202);
        let result = server.step(&game, 2).await["result"].take();
        assert_eq!(result["reason"], "scenario-passed");
        let path = format!("/api/matches/{}/replay", text(&result["sessionId"]));
        for (token, status) in
            [(&*game.seats[0].token, for_its_seat), (ANYONE, for_others), (&stranger, for_others)]
        {
            assert_eq!(server.request("GET", &path, token).send().await.unwrap().status(), status);
        }
    }
}

#[tokio::test]
async fn the_public_is_not_told_where_a_signal_points_while_objectives_are_hidden() {
    let server = Server::start();
    for is_hidden in [false, true] {
        let arena = puzzle(json!({"spectators": "public", "hideObjectives": is_hidden}));
        let game = server.lobby(arena, &["ada"]).await;
        server.host_action(&game, "start").await;
        let mut stream = server.connect(&format!("{}/spectate", game.path)).await.ok().unwrap();
        stream.until("world").await;
        let mut command = signal("here");
        command["actions"][0]["position"] = json!({"x": 2, "y": 2});
        server.act(&game.seats[0], command).await.data(202);
        server.step(&game, 1).await;
        let event = stream.until("world").await["world"]["events"][0].take();
        assert_eq!((&event["message"], event["position"].is_null()), (&json!("here"), is_hidden));
    }
}

#[tokio::test]
async fn neither_a_public_stream_nor_a_result_quotes_the_answer() {
    let server = Server::start();
    let mut arena = puzzle(json!({"spectators": "public"}));
    arena["stages"][0]["lose"] =
        json!({"all": [{"surviveSeconds": 0.1}, {"not": {"signalContains": PASSWORD}}]});
    let game = server.lobby(arena, &["ada"]).await;
    let mut streams = Vec::new();
    for query in [String::new(), format!("token={}", game.spectator_token)] {
        streams
            .push(server.connect(&format!("{}/spectate?{query}", game.path)).await.ok().unwrap());
        streams.last_mut().unwrap().next().await;
    }
    server.host_action(&game, "start").await;
    server
        .get(&format!("/feel?arena={}", text(&game.seats[0].joined["arenaId"])), ANYONE)
        .await
        .error(403, "forbidden");
    server
        .connect(&format!("{}/onlook?unit=ada", game.path))
        .await
        .err()
        .unwrap()
        .error(403, "forbidden");
    for (stream, is_told) in streams.iter_mut().zip([false, true]) {
        assert_eq!(stream.next().await.to_string().contains(PASSWORD), is_told);
    }
    let result = server.step(&game, 5).await["result"].to_string();
    assert!(result.contains("the right words") && !result.contains(PASSWORD), "{result}");
}

/// The texts of a replay's drawings.
fn drawings_in(replay: &[u8]) -> Vec<String> {
    let mut recording = Recording::open(Cursor::new(replay)).unwrap();
    let steps = std::iter::from_fn(|| recording.next_entry().unwrap());
    let commands =
        steps.flat_map(|entry| if let Entry::Step(inputs) = entry { inputs } else { Vec::new() });
    commands.filter_map(|command| Some(command.debug?.text?.to_string())).collect()
}

#[tokio::test]
async fn drawings_go_to_their_own_seat_and_the_host_also_after_the_arena_has_closed() {
    let mut server = Server::start();
    let (game, ada, bob) = server.duel(json!({"spectators": "public"})).await;
    let (_, stranger, _) = server.duel(json!({})).await;
    let mut onlookers = Vec::new();
    for token in [HOST, &game.spectator_token, &bob.token, ANYONE] {
        let path = format!("{}/onlook?unit=ada&token={token}", game.path);
        onlookers.push(server.connect(&path).await.ok().unwrap());
        onlookers.last_mut().unwrap().next().await;
    }
    for (seat, plan) in [(&ada, "ada's plan"), (&bob, "bob's plan")] {
        server
            .act(seat, json!({"actions": [{"type": "wait"}], "debug": {"text": plan}}))
            .await
            .data(202);
    }
    server.step(&game, 1).await;
    for (onlooker, sees_it) in onlookers.iter_mut().zip([true, false, false, false]) {
        let command = onlooker.next().await["commands"][0].take();
        assert_eq!(
            (&command["actions"][0]["type"], command["debug"].is_object()),
            (&json!("wait"), sees_it)
        );
    }

    let result = server.send("DELETE", &game.path, HOST, "").await.data(200)["result"].take();
    server.restart();
    for (token, expected) in [
        (HOST, &["ada's plan", "bob's plan"][..]),
        (&ada.token, &["ada's plan"]),
        (&bob.token, &["bob's plan"]),
        (&game.spectator_token, &[]),
        (&stranger.token, &[]),
        (ANYONE, &[]),
    ] {
        let replay = server.replay(&result["sessionId"], token).await;
        assert_eq!(drawings_in(&replay), expected);
        assert_eq!(verified(&replay), result);
    }
}

#[tokio::test]
async fn one_key_says_who_may_read_a_result() {
    let mut server = Server::start();
    let seats = json!([{"gaii": "ada"}]);
    let mut games = Vec::new();
    for (settings, is_private) in [
        (json!({"seats": seats}), true),
        (json!({"seats": seats, "spectators": "public"}), false),
        (json!({"seats": seats, "private": false}), false),
        (json!({"joinCode": "x", "spectators": "public", "fillWithBots": "idle"}), false),
        (json!({"private": true, "fillWithBots": "idle"}), true),
    ] {
        games.push((server.lobby(room(settings), &[]).await, is_private));
    }
    server.restart();
    for (game, is_private) in games {
        assert_eq!(server.host_action(&game, "start").await["private"], is_private);
        let result = server.send("DELETE", &game.path, HOST, "").await.data(200)["result"].take();
        let reply =
            server.get(&format!("/api/matches/{}", text(&result["sessionId"])), ANYONE).await;
        assert_eq!(reply.status, if is_private { 401 } else { 200 });
    }
    let both = room(json!({"private": true, "spectators": "public"}));
    server.post("/api/arenas", HOST, both).await.error(400, "invalid-arena");
}

#[tokio::test]
async fn the_public_sees_the_match_exactly_as_it_was_a_delay_ago_on_every_route() {
    let mut server = Server::start();
    let settings =
        json!({"spectators": "public", "spectatorDelaySeconds": 1, "timeLimitSeconds": 5});
    let (game, ada, bob) = server.duel(settings).await;
    let (world, id) = (format!("{}/world", game.path), text(&ada.joined["arenaId"]));
    let late_routes = [
        world.clone(),
        format!("/watch/{id}"),
        format!("/feel?arena={id}"),
        format!("/entities?arena={id}"),
    ];
    let mut stream = server.connect(&format!("{}/spectate", game.path)).await.ok().unwrap();
    let mut onlooker =
        server.connect(&format!("{}/onlook?unit=ada", game.path)).await.ok().unwrap();

    server.act(&ada, json!({"actions": [{"type": "move", "headingDegrees": 90}]})).await.data(202);
    server.step(&game, 10).await;
    for path in &late_routes {
        server.get(path, ANYONE).await.error(409, "wrong-phase");
    }
    let then = server.get(&world, &game.spectator_token).await.data(200);
    server.step(&game, 20).await;
    for token in [ANYONE, &bob.token] {
        assert_eq!(server.get(&world, token).await.data(200), then);
    }
    assert_eq!(stream.next().await["world"]["units"], then["world"]["units"]);
    assert_eq!(onlooker.next().await["frame"]["state"]["tick"], 30);
    for (token, frame) in [(HOST, 90), (ANYONE, 30), (HOST, 90)] {
        let feel =
            eventually(async || server.get(&late_routes[2], token).await.body["frame"].as_u64())
                .await;
        assert_eq!(feel, frame);
    }

    // The delayed match is not stored, so it begins again where the match stands.
    server.restart();
    server.get(&world, ANYONE).await.error(409, "wrong-phase");
    let mut stream = server.connect(&format!("{}/spectate", game.path)).await.ok().unwrap();
    eventually(async || (server.metric("tickpit_streams").await == 1.0).then_some(())).await;
    let result = server.step(&game, 70).await["result"].take();
    assert_eq!(server.get(&world, ANYONE).await.data(200)["world"]["state"]["tick"], 300);
    assert_eq!(stream.next().await["world"]["state"]["tick"], 240);
    assert!(
        stream.next().await["world"]["state"]["tick"].as_u64() < Some(300),
        "the end is played out"
    );
    assert_eq!(stream.until("match-ended").await["result"], result);
}

#[tokio::test]
async fn a_log_is_told_where_the_hosts_token_is_and_a_command_prints_it() {
    let server = Server::with(|command| command.arg("--no-demo"));
    let printing = tickpit().arg("host-token").arg("--data").arg(server.data()).output().unwrap();
    let (code, token, _) = outcome(printing);
    assert_eq!(
        (code, &server.get("/api/whoami", token.trim()).await.data(200)["role"]),
        (0, &json!("host"))
    );
    let greeting = server.greeting.join("\n");
    assert!(!greeting.contains(token.trim()) && greeting.contains("tickpit-data"), "{greeting}");

    let (code, _, error) =
        outcome(tickpit().args(["host-token", "--data", "nowhere"]).output().unwrap());
    assert!(code == 2 && error.contains("--data"), "{error}");
}

#[cfg(unix)]
#[test]
fn a_terminal_is_shown_the_hosts_token_and_a_link_that_signs_in() {
    use std::{
        ffi::OsStr,
        fs,
        io::{BufRead, BufReader},
        os::unix::ffi::OsStrExt,
        process::Stdio,
    };

    use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

    let (screen, data) =
        (openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap(), tempfile::tempdir().unwrap());
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let name = ptsname(&screen, []).unwrap();
    let terminal =
        fs::File::options().write(true).open(OsStr::from_bytes(name.as_bytes())).unwrap();
    let flags =
        ["serve", "--no-demo", "--port=0", "--stop-with-stdin", "--log-level=error", "--data"];
    let mut server = tickpit()
        .args(flags)
        .arg(data.path())
        .stdin(Stdio::piped())
        .stdout(terminal)
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(fs::File::from(screen)).lines().map(Result::unwrap);
    let shown =
        ["viewer", "Host token"].map(|label| lines.find(|line| line.contains(label)).unwrap());
    assert!(server.wait().unwrap().success());
    let token = fs::read_to_string(data.path().join("host-token")).unwrap();
    assert!(
        shown[0].ends_with(&format!("/#token={}", token.trim()))
            && shown[1].ends_with(token.trim()),
        "{shown:?}"
    );
}
