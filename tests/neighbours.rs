//! One client harms only itself. A trusted proxy's header stands in for other addresses.

use futures_util::{FutureExt, StreamExt, future::join_all, stream::FuturesUnordered};
use serde_json::{Value, json};
use tickpit_arena::{Arena, Document};
use tickpit_session::{Identity, Session};
use tickpit_store::{ArenaRecord, ArenaStore, Change, Embedded, Store};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_tungstenite::{connect_async, tungstenite::client::IntoClientRequest};

use crate::server::*;

const PROXIED: &str = "--trusted-proxy 127.0.0.1 --max-joins-per-minute 10000";
const GREEDY: &str = "203.0.113.1";
const OTHER: &str = "203.0.113.2";

async fn send_from(server: &Server, address: &str, method: &str, path: &str, body: Value) -> Reply {
    let request = server.request(method, path, ANYONE).header("x-forwarded-for", address);
    let response = request.json(&body).send().await.unwrap();
    Reply { status: response.status().as_u16(), body: response.json().await.unwrap() }
}

async fn play_from(server: &Server, address: &str) -> Reply {
    send_from(server, address, "POST", "/api/play", json!({"gaii": "cy", "opponent": "idle"})).await
}

/// About 3 KB of drawing.
fn drawing() -> Value {
    let point = json!({"x": 1.234_567_890_123, "y": 2.345_678_901_234});
    let lines = vec![json!({"from": point, "to": point}); 32];
    json!({"actions": [{"type": "wait"}], "debug": {"text": "x".repeat(512), "lines": lines}})
}

fn long_command() -> Value {
    json!({"actions": [{"type": "move", "waypoints": vec![json!({"x": 3.123_456_789_012, "y": 2.123_456_789_012}); 32]}]})
}

/// Sends eight of a command, runs them, and returns by how much the journals grew.
async fn bytes_of_eight(server: &Server, game: &Match, seat: &Seat, command: &Value) -> f64 {
    let before = server.metric("tickpit_journal_bytes_total").await;
    for _ in 0..8 {
        server.act(seat, command).await.data(202);
    }
    server.step(game, 8).await;
    server.metric("tickpit_journal_bytes_total").await - before
}

#[tokio::test]
async fn past_a_seats_budget_first_drawings_go_unstored_and_then_commands_are_refused() {
    let server = Server::with_flags("--max-seat-stored-bytes 256KiB");
    let (game, ada, bob) = server.duel(json!({})).await;
    let mut onlooker =
        server.connect(&format!("{}/onlook?unit=ada&token={HOST}", game.path)).await.ok().unwrap();
    onlooker.next().await;
    assert!(bytes_of_eight(&server, &game, &ada, &drawing()).await > 6000.0);
    assert!(bytes_of_eight(&server, &game, &ada, &drawing()).await < 3000.0);
    assert!(onlooker.next().await["commands"][7]["debug"].is_object());
    let notices = server.frame(&ada, "").await["observation"]["notices"].to_string();
    assert_eq!(notices.matches("drawings-thinned").count(), 1);

    let refusal = eventually(async || {
        server.step(&game, 1).await;
        Some(server.act(&ada, long_command()).await).filter(|reply| reply.status != 202)
    });
    assert!(text(&refusal.await.error(429, "rate-limited")["message"]).contains("262144 bytes"));
    assert!(server.metric("tickpit_journal_bytes_total").await < 300e3);
    server.act(&bob, long_command()).await.data(202);
    server.step(&game, 1000).await;
    server.act(&ada, wait()).await.data(202);
}

#[tokio::test]
async fn an_address_that_has_stored_its_share_gets_no_seat_and_another_does() {
    let server = Server::with_flags(&format!("{PROXIED} --max-address-stored-bytes 100kB"));
    let game = server.lobby(room(json!({})), &[]).await;
    let players = format!("{}/players", game.path);
    let greedy = Seat::of(
        send_from(&server, GREEDY, "POST", &players, json!({"gaii": "ada"})).await.data(201),
    );
    let other = Seat::of(
        send_from(&server, OTHER, "POST", &players, json!({"gaii": "bob"})).await.data(201),
    );
    let refusal = eventually(async || {
        Some(server.act(&greedy, long_command()).await).filter(|it| it.status != 202)
    });
    assert!(
        text(&refusal.await.error(429, "rate-limited")["message"]).contains("100000 bytes a day")
    );
    play_from(&server, GREEDY).await.error(429, "rate-limited");
    server.act(&other, long_command()).await.data(202);
    play_from(&server, OTHER).await.data(201);
}

#[tokio::test]
async fn with_the_reserve_reached_matches_go_on_without_drawings_and_none_opens() {
    let mut server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    let (finished, ..) = server.duel(json!({})).await;
    let result = server.send("DELETE", &finished.path, HOST, "").await.data(200)["result"].take();
    server.kill();
    let server = server.successor("--min-free-bytes 1000TiB");
    let refusal =
        server.post("/api/arenas", HOST, room(json!({}))).await.error(503, "storage-full");
    assert!(text(&refusal["message"]).contains("--min-free-bytes"), "{refusal}");
    eventually(async || {
        (bytes_of_eight(&server, &game, &ada, &drawing()).await < 3000.0).then_some(())
    })
    .await;
    assert_eq!(verified(&server.replay(&result["sessionId"], ANYONE).await), result);
}

#[tokio::test]
async fn only_the_host_deletes_a_match_and_only_once_its_arena_has_moved_on() {
    let server = Server::start();
    let (game, ..) = server.duel(json!({"timeLimitSeconds": 0.05})).await;
    let result = server.step(&game, 1).await["result"].take();
    let path = format!("/api/matches/{}", text(&result["sessionId"]));
    server.replay(&result["sessionId"], HOST).await;
    server.send("DELETE", &path, &game.spectator_token, "").await.error(403, "forbidden");
    server.send("DELETE", &path, HOST, "").await.error(409, "wrong-phase");
    server.send("DELETE", &game.path, HOST, "").await.data(200);
    assert_eq!(server.send("DELETE", &path, HOST, "").await.data(200)["result"], result);
    server.get(&path, HOST).await.error(404, "not-found");
    assert_eq!(std::fs::read_dir(server.data().join("replays")).unwrap().count(), 0);
}

#[tokio::test]
async fn an_address_has_a_limit_on_arenas_in_play_and_its_finished_ones_make_way() {
    let server = Server::with_flags(&format!("{PROXIED} --max-arenas-per-address 2"));
    let first = Seat::of(play_from(&server, GREEDY).await.data(201));
    play_from(&server, GREEDY).await.data(201);
    play_from(&server, GREEDY).await.error(429, "rate-limited");
    play_from(&server, OTHER).await.data(201);

    server.send("DELETE", &first.path, &first.token, "").await.data(200);
    eventually(async || {
        (server.frame(&first, "").await["state"]["phase"] == "ended").then_some(())
    })
    .await;
    play_from(&server, GREEDY).await.data(201);
    play_from(&server, GREEDY).await.error(429, "rate-limited");
    eventually(async || (server.metric("tickpit_arenas").await == 3.0).then_some(())).await;
    assert_eq!(
        server.get("/api/matches", ANYONE).await.data(200)["matches"][0]["arenaId"],
        first.joined["arenaId"]
    );
}

#[tokio::test]
async fn a_loaded_server_refuses_new_matches_and_says_that_it_is_not_ready() {
    let server = Server::with_flags("--max-load 0.0001");
    let (game, ..) = server.duel(json!({"clock": "realtime"})).await;
    let readiness = async |status| {
        eventually(async || (server.get("/readyz", ANYONE).await.status == status).then_some(()))
            .await
    };
    readiness(503).await;
    server.get("/readyz?exclude=load", ANYONE).await.data(200);
    let refusal =
        server.post("/api/play", ANYONE, json!({"gaii": "cy"})).await.error(503, "server-full");
    assert!(text(&refusal["message"]).contains("would slow them"), "{refusal}");
    server.host_action(&game, "pause").await;
    readiness(200).await;
}

#[tokio::test]
async fn an_address_has_limits_on_spectators_and_on_requests_with_no_seat() {
    let server = Server::with_flags(&format!(
        "{PROXIED} --max-spectators-per-address 1 --max-requests-per-second 1"
    ));
    let (game, ada, _) = server.duel(json!({"spectators": "public"})).await;
    let watch = async |address: &str| {
        let mut request = format!("{}{}/spectate", server.url.replacen("http", "ws", 1), game.path)
            .into_client_request()
            .unwrap();
        request.headers_mut().insert("x-forwarded-for", address.parse().unwrap());
        connect_async(request).await
    };
    let (_first, second, _other) =
        (watch(GREEDY).await.unwrap(), watch(GREEDY).await, watch(OTHER).await.unwrap());
    assert!(second.unwrap_err().to_string().contains("429"));

    let list = async |address| send_from(&server, address, "GET", "/api/arenas", json!({})).await;
    eventually(async || Some(list(GREEDY).await).filter(|reply| reply.status != 200))
        .await
        .error(429, "rate-limited");
    list(OTHER).await.data(200);
    send_from(&server, GREEDY, "GET", "/healthz", json!({})).await.data(200);
    for _ in 0..20 {
        server.frame(&ada, "tiles=none").await;
    }
    eventually(async || (server.get("/api/arenas", &ada.token).await.status == 429).then_some(()))
        .await;
}

#[tokio::test]
async fn a_flood_of_a_seats_own_requests_waits_its_turn_and_nobody_else_waits_behind_it() {
    let server = Server::with_flags(&format!("{PROXIED} --max-requests-per-second 1"));
    let (game, ada, bob) = server.duel(json!({})).await;
    let get = |address, path: &str, token| {
        let request = server.request("GET", path, token).header("x-forwarded-for", address);
        tokio::spawn(request.send()).map(|reply| reply.unwrap().unwrap().status().as_u16())
    };
    let frame_of = |seat: &Seat| format!("{}/frame?tiles=none", seat.path);
    let mut flood =
        FuturesUnordered::from_iter((0..100).map(|_| get(GREEDY, &frame_of(&ada), &ada.token)));
    assert_eq!(flood.by_ref().take(10).collect::<Vec<_>>().await, [200; 10]);

    assert_eq!(get(OTHER, &frame_of(&bob), &bob.token).await, 200);
    assert_eq!(get(GREEDY, &game.path, HOST).await, 200);
    assert!(server.metric("tickpit_frames_total").await < 100.0);
    assert_eq!(flood.collect::<Vec<_>>().await, [200; 90]);
    assert_eq!(server.metric("tickpit_frames_total").await, 101.0);
}

#[tokio::test]
async fn connections_with_no_valid_request_give_way_first_and_streams_never() {
    tickpit_server::raise_open_file_limit();
    let server = Server::with_flags("--max-connections 100");
    let (game, ada, bob) = server.duel(json!({})).await;
    let mut stream = server.stream(&ada, "").await;
    stream.frame().await;
    let (health, mut reply) = ("GET /healthz HTTP/1.1\r\n\r\n", [0; 1024]);
    let mut proven = server.raw(health).await;
    assert!(proven.read(&mut reply).await.unwrap() > 0);

    let mut flood = Vec::new();
    for opening in ["", "GET /heal", "GET /nothing HTTP/1.1\r\n\r\n"].repeat(100) {
        flood.push(server.raw(opening).await);
    }
    server.stream(&bob, "").await.frame().await;
    proven.write_all(health.as_bytes()).await.unwrap();
    assert!(proven.read(&mut reply).await.unwrap() > 0);

    // A crowd that has made valid requests gives way too.
    for _ in 0..200 {
        let mut socket = server.raw(health).await;
        assert!(socket.read(&mut reply).await.unwrap() > 0 && reply.starts_with(b"HTTP/1.1 200"));
        flood.push(socket);
    }
    server.step(&game, 1).await;
    assert_eq!(stream.frame().await["state"]["tick"], 3);
    assert!(server.metric("tickpit_evicted_connections_total").await >= 400.0);
}

#[tokio::test]
async fn a_request_that_comes_right_behind_a_burst_of_connections_is_answered() {
    tickpit_server::raise_open_file_limit();
    let server = Server::with_flags("--max-connections 100");
    for _ in 0..20 {
        let _burst = join_all((0..300).map(|_| server.raw(""))).await;
        let mut socket = server.raw("GET /healthz HTTP/1.1\r\n\r\n").await;
        let mut status = [0; 12];
        socket.read_exact(&mut status).await.unwrap();
        assert_eq!(&status, b"HTTP/1.1 200");
    }
}

#[tokio::test]
async fn the_list_of_arenas_has_filters_and_pages_and_is_current() {
    let server = Server::start();
    let mut games = Vec::new();
    for (name, mode) in
        [("a", "sandbox"), ("b", "last-standing"), ("a", "last-standing"), ("c", "sandbox")]
    {
        games.push(
            server.lobby(room(json!({"name": name, "mode": mode})), &[&format!("in {name}")]).await,
        );
    }
    server.host_action(&games[3], "start").await;
    let stepped = server.step(&games[3], 2).await;
    let names = |page: &Value| {
        String::from_iter(page["data"].as_array().unwrap().iter().map(|it| text(&it["name"])))
    };
    for (query, expected) in [
        ("", "abac"),
        ("name=a", "aa"),
        ("mode=sandbox", "ac"),
        ("phase=live", "c"),
        ("player=in+b", "b"),
        ("name=a&mode=sandbox", "a"),
    ] {
        assert_eq!(
            names(&server.get(&format!("/api/arenas?{query}"), ANYONE).await.body),
            expected
        );
    }
    assert_eq!(server.get("/api/arenas", HOST).await.data(200)[3], stepped);
    assert!(server.get("/api/arenas", ANYONE).await.data(200)[3].get("seed").is_none());

    let first = server.get("/api/arenas?limit=2", ANYONE).await.body;
    server.send("DELETE", &games[1].path, HOST, "").await.data(200);
    let second = server
        .get(&format!("/api/arenas?limit=2&cursor={}", text(&first["nextCursor"])), ANYONE)
        .await
        .body;
    assert_eq!((&*names(&first), &*names(&second), second.get("nextCursor")), ("ab", "ac", None));
    for bad in ["limit=0", "limit=1001", "phase=over", "cursor=x", "nmae=a"] {
        server.get(&format!("/api/arenas?{bad}"), ANYONE).await.error(400, "invalid-request");
    }
}

fn crates(count: usize) -> Vec<Value> {
    (0..count).map(|id| json!({"id": format!("c{id}"), "kind": "crate", "x": 5, "y": 2})).collect()
}

#[tokio::test]
async fn a_pile_is_refused_wherever_it_comes_from() {
    let server = Server::start();
    let stage = |effects: &[Value]| json!({"win": {"surviveSeconds": 1}, "onStart": effects});
    let spawned =
        Vec::from_iter(crates(60).into_iter().map(|object| json!({"spawnObject": object})));
    for pile in [
        json!({"objects": crates(1000)}),
        json!({"stages": [stage(&spawned[..30]), stage(&spawned[30..])]}),
        json!({"stages": [stage(&vec![json!({"spawnBot": {"kind": "idle", "x": 5, "y": 2}}); 60])]}),
        json!({"spawns": vec![json!({"x": 5, "y": 2}); 60]}),
    ] {
        let error = server.post("/api/arenas", HOST, room(pile)).await.error(400, "invalid-arena");
        assert!(text(&error["message"]).contains("1000 pairs"), "{error}");
    }
    server.lobby(room(json!({"objects": crates(45)})), &[]).await;
}

/// Stores an arena with a pile, as a release that took those did. One step of it takes many seconds.
async fn store_a_pile(server: &Server, id: &str, is_started: bool) {
    let file = room(json!({"fillWithBots": "idle"})).to_string();
    let mut resolved =
        Document::parse(file.as_bytes(), None).unwrap().arena(id).unwrap().to_resolved();
    resolved["objects"] = json!(crates(700));
    let (arena, now) = (Arena::from_resolved(&resolved).unwrap(), Default::default());
    let mut session = Session::recorded(arena.into(), Identity::new(id, 1), now);
    if is_started {
        session.start(now).unwrap();
    }
    let store = Embedded::open(&server.data()).await.unwrap();
    let mut journal = store.open_journal(id, 0).await.unwrap();
    session.take_journal(|bytes| journal.append(bytes).unwrap());
    let (id, definition) = (std::sync::Arc::<str>::from(id), resolved.to_string());
    let record = ArenaRecord {
        session_id: id.clone(),
        id,
        definition,
        is_anonymous: false,
        template: None,
        generation: 1,
    };
    store.commit(&[Change::OpenArena(record)]).await.unwrap();
    store.close().await.unwrap();
}

#[tokio::test]
async fn a_slow_resume_and_a_slow_step_hold_up_no_other_arena_and_no_route() {
    let mut server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    server.kill();
    store_a_pile(&server, "resuming", true).await;
    store_a_pile(&server, "stepping", false).await;

    let server = server.successor("--threads 1");
    server.post("/api/arenas/stepping/start", HOST, "").await.data(200);
    let head =
        format!("POST /api/arenas/stepping/step HTTP/1.1\r\nauthorization: Bearer {HOST}\r\n\r\n");
    let _slow_step = server.raw(&head).await;
    for step in 1..=5 {
        server.step(&game, 1).await;
        assert_eq!(server.frame(&ada, "").await["state"]["tick"], 3 * step);
    }
    let list = server.get("/api/arenas?name=stepping", HOST).await.body;
    assert_eq!(
        (&list["data"][0]["state"]["tick"], &list["omitted"]["arenaIds"]),
        (&json!(0), &json!(["resuming"]))
    );
}
