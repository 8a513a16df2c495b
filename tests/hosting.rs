use serde_json::json;
use tempfile::TempDir;

use crate::server::*;

#[tokio::test]
async fn one_step_call_advances_exactly_that_many_steps() {
    let server = Server::start();
    let (game, ..) = server.duel(json!({"timeLimitSeconds": 3600})).await;
    let mut tick = 0;
    for steps in [1, 2, 7, 12_000] {
        tick += 3 * steps;
        assert_eq!(server.step(&game, steps).await["state"]["tick"], tick);
    }
    assert_eq!(
        server.host_action(&game, "step").await["state"]["tick"],
        tick + 3,
        "one step by default"
    );
    let (first, second) = tokio::join!(server.step(&game, 500), server.step(&game, 500));
    assert_ne!(first["state"]["tick"], second["state"]["tick"]);
    assert_eq!(server.get(&game.path, ANYONE).await.data(200)["state"]["tick"], tick + 3 + 3000);
}

#[tokio::test]
async fn a_seed_and_inputs_give_one_state_hash_watched_or_not() {
    let server = Server::start();
    let mut hashes = Vec::new();
    for (seed, watched) in [(5, false), (5, true), (6, false)] {
        let arena = json!({"template": "skirmish", "clock": "manual", "seed": seed});
        let game = server.lobby(arena, &[if watched { "ada" } else { "bob" }]).await;
        let seat = &game.seats[0];
        server.host_action(&game, "start").await;
        let mut streams = Vec::new();
        if watched {
            streams.push(server.stream(seat, "tiles=delta").await);
            streams
                .extend(server.connect(&format!("{}/spectate?token={HOST}", game.path)).await.ok());
        }
        for heading in [0, 100, 200, 300] {
            server
                .act(seat, json!({"actions": [{"type": "move", "headingDegrees": heading}]}))
                .await
                .data(202);
            server.step(&game, 40).await;
            if watched {
                server.frame(seat, "tiles=ascii").await;
                server.get(&format!("{}/world", game.path), HOST).await.data(200);
            }
        }
        hashes.push(server.get(&game.path, HOST).await.data(200)["stateHash"].take());
    }
    assert!(hashes[0] == hashes[1] && hashes[0] != hashes[2], "{hashes:?}");
}

#[tokio::test]
async fn a_realtime_match_runs_by_itself_and_can_be_paused_stepped_and_resumed() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({"clock": "realtime"})).await;
    assert!(server.frame(&ada, "afterTick=5").await["state"]["tick"].as_u64() > Some(5));
    server.post(&format!("{}/step", game.path), HOST, "").await.error(409, "wrong-phase");

    let paused = server.host_action(&game, "pause").await;
    let tick = paused["state"]["tick"].as_u64().unwrap();
    assert_eq!(paused["state"]["phase"], "paused");
    assert_eq!(server.step(&game, 2).await["state"]["tick"], tick + 6);
    assert_eq!(server.host_action(&game, "resume").await["state"]["phase"], "live");
    assert!(
        server.frame(&ada, &format!("afterTick={}", tick + 6)).await["state"]["tick"].as_u64()
            > Some(tick + 6)
    );
}

#[tokio::test]
async fn an_arena_comes_as_toml_or_as_a_template_of_the_hosts_own_folder() {
    let folder = TempDir::new().unwrap();
    let toml = "maxPlayers = 3\nmap.rows = ['#####', '#...#', '#####']";
    std::fs::write(folder.path().join("closet.toml"), toml).unwrap();
    let server = Server::with(|command| {
        command.args(["--no-demo", "--host-token", HOST, "--arenas"]).arg(folder.path())
    });
    let templates = server.get("/api/templates", ANYONE).await.data(200);
    let names: Vec<_> =
        templates.as_array().unwrap().iter().map(|template| text(&template["name"])).collect();
    assert!(names.contains(&"closet") && names.contains(&"duel"));

    server.post("/api/arenas", HOST, toml).await.data(201);
    server.lobby(json!({"template": "closet", "mode": "sandbox"}), &["ada"]).await;
    let arenas = server.get("/api/arenas", ANYONE).await.data(200);
    assert_eq!(
        (&arenas[0]["maxPlayers"], &arenas[0]["state"]["phase"]),
        (&json!(3), &json!("lobby"))
    );
    assert_eq!((&arenas[1]["name"], &arenas[1]["mode"]), (&json!("closet"), &json!("sandbox")));
    assert_eq!(
        arenas[1]["players"],
        json!([{"playerId": "player-1", "gaii": "ada", "team": null}])
    );
}

#[tokio::test]
async fn reserved_seats_come_with_their_tokens_and_close_the_arena() {
    let server = Server::start();
    let arena = room(
        json!({"clock": "lockstep", "seats": [{"gaii": "ada", "team": "red"}, {"gaii": "bob"}]}),
    );
    let created = server.post("/api/arenas", HOST, arena).await.data(201);
    let [ada, bob] = [0, 1].map(|seat| Seat::of(created["seats"][seat].clone()));
    let players = format!("/api/arenas/{}/players", text(&created["arenaId"]));
    server.post(&players, ANYONE, json!({"gaii": "cy"})).await.error(409, "arena-full");

    let mut stream = server.stream(&ada, "").await;
    let frame = stream.frame().await;
    assert_eq!(
        (&frame["state"]["phase"], &frame["observation"]["self"]["team"]),
        (&json!("lobby"), &json!("red"))
    );
    assert_eq!(server.frame(&bob, "").await["state"]["phase"], "live");
    assert_eq!(stream.frame().await["state"]["awaitingYou"], true);
}

#[tokio::test]
async fn a_player_leaves_even_when_stunned_and_the_host_can_remove_one() {
    let server = Server::start();
    let map = json!({"rows": ["#########", "#..3....#", "#########"]});
    let spawns = json!([{"x": 3, "y": 1}, {"x": 1, "y": 1}]);
    let (game, ada, bob) =
        server.duel(json!({"mode": "sandbox", "map": map, "spawns": spawns})).await;
    server
        .act(
            &ada,
            json!({"actions": [{"type": "move", "headingDegrees": 0, "speedMetersPerSecond": 1}]}),
        )
        .await
        .data(202);
    server.step(&game, 40).await;
    assert_eq!(server.frame(&ada, "").await["observation"]["self"]["fullStunExecutesRemaining"], 3);

    server.send("DELETE", &ada.path, &ada.token, "").await.data(200);
    assert_eq!(server.frame(&ada, "").await["observation"]["self"]["alive"], false);
    assert_eq!(server.send("DELETE", &bob.path, HOST, "").await.data(200)["players"], json!([]));
    server
        .send("DELETE", &format!("{}/players/cy", game.path), HOST, "")
        .await
        .error(404, "not-found");
}

#[tokio::test]
async fn a_spectator_sees_everything_heat_and_fallen_units_too() {
    let server = Server::start();
    let (game, ada, bob) = server.duel(json!({"mode": "sandbox"})).await;
    let (spectate, token) = (format!("{}/spectate", game.path), &game.spectator_token);
    let mut stream = server.connect(&format!("{spectate}?token={token}")).await.ok().unwrap();
    assert_eq!(stream.next().await["world"]["map"]["rows"][1], "#.........#");

    server.send("PUT", &spectate, token, json!({"playerId": "player-2"})).await.data(200);
    server
        .send("PUT", &spectate, token, json!({"playerId": "player-9"}))
        .await
        .error(404, "not-found");
    server.act(&ada, json!({"actions": [{"type": "move", "headingDegrees": 0}]})).await.data(202);
    server.act(&bob, json!({"actions": [{"type": "withdraw"}]})).await.data(202);
    server.step(&game, 5).await;

    let world = server.get(&format!("{}/world", game.path), token).await.data(200)["world"].take();
    assert_eq!(
        (&world["units"][0]["motorHeat"], &world["units"][0]["aimHeat"]),
        (&json!(1.5), &json!(0.0))
    );
    assert_eq!(
        (&world["units"][1]["alive"], &world["spectatedPlayerId"]),
        (&json!(false), &json!("player-2"))
    );
    assert_eq!(stream.next().await["world"]["units"], world["units"]);
    stream.command(wait()).await;
    assert_eq!(stream.next().await["error"]["code"], "forbidden");
}

#[tokio::test]
async fn a_fresh_server_says_where_it_listens_and_always_has_a_public_demo_running() {
    let server = Server::with(|command| command.args(["--threads", "1", "--host-token", HOST]));
    assert!(server.greeting[0].starts_with("listening on http://127.0.0.1:"));
    assert!(server.greeting.concat().contains(&format!("{}/watch/demo", server.url)));
    assert!(server.page("/watch/demo").await.contains("hunter-6 (blue)"));

    let mut stream = server.connect("/api/arenas/demo/spectate").await.ok().unwrap();
    stream.until("world").await;
    server.post("/api/arenas/demo/pause", HOST, "").await.data(200);
    server.post("/api/arenas/demo/step", HOST, json!({"steps": 12_000})).await.data(200);
    stream.until("match-ended").await;
    let state = stream.until("world").await["world"]["state"].take();
    assert_eq!((&state["generation"], &state["phase"]), (&json!(2), &json!("live")));
}

#[tokio::test]
async fn the_server_reports_on_itself() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    server.step(&game, 10).await;
    server.frame(&ada, "").await;
    server.get("/healthz", ANYONE).await.data(200);
    server.get("/readyz", ANYONE).await.data(200);
    let metrics = server.page("/metrics").await;
    for line in ["tickpit_arenas 1", "tickpit_ticks_total 30", "tickpit_frames_total 1"] {
        assert!(metrics.lines().any(|found| found == line), "{line} is not in {metrics}");
    }
    let manual = server.page("/llms.txt").await;
    assert!(manual.contains("# Rules") && manual.contains("/api/play"));
    assert!(server.page("/").await.contains("/openapi.json"));
}
