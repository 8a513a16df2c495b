//! Playing over HTTP.

use serde_json::{Value, json};

use crate::server::*;

async fn play(server: &Server, request: Value) -> Seat {
    Seat::of(server.post("/api/play", ANYONE, request).await.data(201))
}

fn serving(name: &str, template: Value) -> Server {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join(format!("{name}.json")), template.to_string()).unwrap();
    Server::with(|command| command.args(["--host-token", HOST, "--arenas"]).arg(folder.path()))
}

#[tokio::test]
async fn play_starts_a_duel_at_once_and_a_program_plays_it_to_a_result() {
    // The bundled duel can take a minute of real time.
    let server = serving("duel", room(json!({"clock": "realtime", "fillWithBots": "hunter"})));
    let me = play(&server, json!({"gaii": "me"})).await;
    let mut frame = server.frame(&me, "").await;
    assert_eq!(
        (&frame["state"]["phase"], &frame["playerId"]),
        (&json!("live"), &json!("player-1"))
    );
    while frame["state"]["phase"] == "live" {
        server.act(&me, json!({"actions": [{"type": "wait"}]})).await.data(202);
        let (tick, revision) = (&frame["state"]["tick"], text(&frame["arenaBaselineRevision"]));
        frame = server
            .frame(&me, &format!("afterTick={tick}&baselineRevision={revision}&tiles=none"))
            .await;
    }
    let arena =
        server.get(&format!("/api/arenas/{}", text(&me.joined["arenaId"])), ANYONE).await.data(200);
    assert_eq!(
        (&arena["result"]["reason"], &arena["result"]["winners"]),
        (&json!("elimination"), &json!(["player-2"]))
    );
}

#[tokio::test]
async fn the_watch_url_shows_the_seats_own_view_takes_no_mail_and_opens_nothing_else() {
    let server = Server::start();
    let me = play(&server, json!({"gaii": "me", "opponent": "idle"})).await;
    let watch = text(&me.joined["watchUrl"]).strip_prefix(&server.url).unwrap();
    let page = server.page(watch).await;
    let seen = server.frame(&me, "").await["observation"].take();
    assert!(page.contains("@  me: energy 500") && page.contains("? ? ?"), "{page}");
    assert_eq!(page.contains("idle-2"), seen["visiblePlayers"] != json!([]), "{page}");
    assert!(text(&seen["events"][0]).starts_with("Arena started."));

    let (path, token) = watch.split_once("?token=").unwrap();
    server.get(path, ANYONE).await.error(401, "unauthorized");
    server
        .get(&format!("{}/world", path.replace("/watch", "/api/arenas")), token)
        .await
        .error(403, "forbidden");
    server.post(&format!("{}/actions", me.path), token, wait()).await.error(403, "forbidden");
}

#[tokio::test]
async fn play_opens_an_arena_of_ones_own_that_waits_for_its_players_and_their_turns() {
    let server = Server::start();
    let request = json!({"gaii": "me", "template": "wilds", "players": 2, "opponent": "idle", "lockstep": true, "turnSeconds": 0.5});
    let me = play(&server, request).await;
    let stranger = play(&server, json!({"gaii": "cy", "template": "wilds"})).await;
    assert_ne!(me.joined["arenaId"], stranger.joined["arenaId"]);
    let frame = server.frame(&me, "").await;
    assert_eq!(
        json!([frame["state"]["phase"], frame["arenaBaseline"]["turnSeconds"]]),
        json!(["lobby", 0.5])
    );
    let path = format!("/api/arenas/{}", text(&me.joined["arenaId"]));
    let join = async |request| server.post(&format!("{path}/players"), ANYONE, request).await;
    assert_eq!(join(json!({"gaii": "stranger"})).await.body["error"]["code"], "wrong-join-code");
    join(json!({"gaii": "friend", "joinCode": me.joined["joinCode"]})).await.data(201);
    let arena = eventually(async || {
        Some(server.get(&path, ANYONE).await.data(200)).filter(|it| it["state"]["phase"] == "live")
    })
    .await;
    let names =
        Vec::from_iter(arena["players"].as_array().unwrap().iter().map(|it| text(&it["gaii"])));
    assert!(arena["private"] == false && !arena.to_string().contains(text(&me.joined["joinCode"])));
    assert_eq!(names, ["me", "friend", "idle-3", "idle-4"]);
    for (more, why) in [
        (json!({"players": 3}), "seats at most 2"),
        (json!({"turnSeconds": 1}), "send `lockstep: true` too"),
        (json!({"lockstep": true, "turnSeconds": 0.33}), "try 0.35"),
        (json!({"lockstep": true, "turnSeconds": 6}), "0.05 to 5"),
    ] {
        let mut request = json!({"gaii": "me"});
        request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let reply = server.post("/api/play", ANYONE, request).await;
        assert!(reply.status == 400 && reply.body.to_string().contains(why), "{}", reply.body);
    }
}

#[tokio::test]
async fn play_with_a_template_joins_its_open_lobby_or_opens_another() {
    let server = Server::start();
    let request = |gaii: &str| json!({"gaii": gaii, "template": "duel"});
    let (ada, bob) = tokio::join!(play(&server, request("ada")), play(&server, request("bob")));
    assert_eq!(ada.joined["arenaId"], bob.joined["arenaId"]);
    assert_eq!(server.frame(&ada, "").await["state"]["phase"], "live");

    let (cy, namesake) = (play(&server, request("cy")).await, play(&server, request("cy")).await);
    assert!(
        cy.joined["arenaId"] != ada.joined["arenaId"]
            && cy.joined["arenaId"] != namesake.joined["arenaId"]
    );

    server
        .post("/api/play", ANYONE, json!({"gaii": "dee", "template": "skirmish", "team": "green"}))
        .await
        .error(400, "invalid-request");
    assert_eq!(
        server.get("/api/arenas", ANYONE).await.data(200).as_array().unwrap().len(),
        3,
        "a refusal leaves no arena"
    );
}

#[tokio::test]
async fn play_always_has_a_fresh_seed_bots_in_the_empty_seats_and_no_public_spectators() {
    let leaky =
        room(json!({"clock": "realtime", "seed": 7, "spectators": "public", "lobbySeconds": 0}));
    let server = serving("leaky", leaky);
    let me = play(&server, json!({"gaii": "me", "template": "leaky"})).await;
    server.frame(&me, "afterTick=0").await;

    let path = format!("/api/arenas/{}", text(&me.joined["arenaId"]));
    let arena = server.get(&path, HOST).await.data(200);
    assert!(arena["seed"] != 7 && arena["players"][1]["bot"] == "hunter", "{arena}");
    server.get(&format!("{path}/world"), ANYONE).await.error(401, "unauthorized");
}

#[tokio::test]
async fn any_printable_gaii_works_through_the_urls_that_joining_gives() {
    let server = Server::start();
    let names = ["scout#ada@lab-1", "机器人 7", "a/b?c=%41+"];
    let game = server.lobby(room(json!({"maxPlayers": 3})), &names).await;
    for (seat, gaii) in game.seats.iter().zip(names) {
        assert_eq!(server.frame(seat, "").await["gaii"], gaii);
        let stream_path = text(&seat.joined["streamUrl"]).split_once("/api/").unwrap().1;
        let mut stream =
            server.connect(&format!("/api/{stream_path}?tiles=none")).await.ok().unwrap();
        assert_eq!(stream.frame().await["observation"]["visibleTiles"], json!([]));
    }
}

#[tokio::test]
async fn the_action_post_returns_an_id_and_never_the_results_which_come_in_the_next_frame() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    let queued = server
        .act(&ada, json!({"actions": [{"type": "project", "energyAmount": 6.25}]}))
        .await
        .data(202);
    assert_eq!(queued.as_object().unwrap().keys().collect::<Vec<_>>(), ["commandId"]);
    assert_eq!(server.frame(&ada, "").await["observation"]["actionResults"], json!([]));

    server.step(&game, 1).await;
    let seen = server.frame(&ada, "actionDebug=1").await["observation"].take();
    let id = text(&queued["commandId"]);
    let result = json!({"commandId": id, "type": "project", "success": true, "outcome": "ok", "energyCost": 6.25});
    assert_eq!(seen["actionResults"], json!([result]));
    assert_eq!(seen["events"], json!([format!("Execute {id}: cost 6.25e, reserve 93.75.")]));
    assert_eq!(seen["self"]["lastActionDebug"]["reserveAfter"], 93.75);
}

#[tokio::test]
async fn a_full_queue_is_a_429_and_a_passed_turn_a_409() {
    let server = Server::start();
    let (_, ada, bob) = server.duel(json!({"clock": "lockstep"})).await;
    for _ in 0..8 {
        server.act(&ada, wait()).await.data(202);
    }
    server.act(&ada, wait()).await.error(429, "queue-full");
    let answer = json!({"actions": [{"type": "wait"}], "turn": 1});
    server.act(&bob, &answer).await.data(202);
    assert_eq!(server.frame(&bob, "").await["state"]["turn"], 2);
    server.act(&bob, &answer).await.error(409, "stale-turn");
}

#[tokio::test]
async fn after_tick_waits_for_a_later_tick_or_a_change_of_phase() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    let stepping = async {
        for _ in 0..3 {
            server.step(&game, 1).await;
        }
    };
    assert_eq!(tokio::join!(server.frame(&ada, "afterTick=6"), stepping).0["state"]["tick"], 9);

    // Whenever the poll arrives, one of these changes comes after it.
    let fidgeting = async {
        for verb in ["pause", "resume"].iter().cycle().take(2000) {
            server.host_action(&game, verb).await;
        }
    };
    tokio::select! {
        frame = server.frame(&ada, "afterTick=9") => assert_eq!(frame["state"]["tick"], 9),
        () = fidgeting => panic!("no change of phase ended the wait"),
    }
}

#[tokio::test]
async fn a_lockstep_start_between_two_polls_does_not_leave_the_player_waiting() {
    let server = Server::start();
    let game =
        server.lobby(room(json!({"clock": "lockstep", "turnTimeoutSeconds": 20})), &["ada"]).await;
    assert_eq!(server.frame(&game.seats[0], "").await["state"]["phase"], "lobby");
    server.host_action(&game, "start").await;
    let state = server.frame(&game.seats[0], "afterTick=0").await["state"].take();
    assert_eq!((&state["turn"], &state["awaitingYou"]), (&json!(1), &json!(true)));
}
