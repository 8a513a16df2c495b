//! Each limit, just past it; and the clients that would run into one.

use serde_json::{Value, json};

use crate::server::*;

async fn is_gone(server: &Server, path: &str) {
    eventually(async || (server.get(path, HOST).await.status == 404).then_some(())).await;
}

fn open_field(side: u32, settings: Value) -> Value {
    let mut arena = room(settings);
    arena["seed"] = json!(1);
    arena["spawns"] = json!([]);
    arena["map"] = json!({"generate": {"width": side, "style": "open"}});
    arena
}

#[tokio::test]
async fn a_body_that_says_it_is_too_large_is_refused_before_it_is_sent() {
    let server = Server::start();
    for (path, bytes) in [("/api/play", (16 << 10) + 1), ("/api/arenas", (2 << 20) + 1)] {
        let head = format!(
            "POST {path} HTTP/1.1\r\nauthorization: Bearer {HOST}\r\ncontent-length: {bytes}\r\n\r\n"
        );
        let reply = rest_of(server.raw(&head).await).await;
        assert!(reply.starts_with("HTTP/1.1 413") && reply.contains("too-large"), "{reply}");
    }
}

#[tokio::test]
async fn a_client_that_sends_its_whole_body_before_it_reads_still_gets_the_refusal() {
    let server = Server::start();
    let body = " ".repeat(16 << 20);
    let sized = format!("content-length: {}\r\n\r\n{body}", body.len());
    let chunked =
        format!("transfer-encoding: chunked\r\n\r\n{:x}\r\n{body}\r\n0\r\n\r\n", body.len());
    for (token, rest, status) in [(HOST, &sized, 413), (HOST, &chunked, 413), ("no", &sized, 401)] {
        let requests = format!(
            "POST /api/arenas HTTP/1.1\r\nauthorization: Bearer {token}\r\n{rest}\
             GET /healthz HTTP/1.1\r\nconnection: close\r\n\r\n"
        );
        let replies = rest_of(server.raw(&requests).await).await;
        assert!(replies.starts_with(&format!("HTTP/1.1 {status}")), "{replies}");
        assert!(replies.contains("HTTP/1.1 200"), "{replies}");
    }
}

#[tokio::test]
async fn an_arena_past_a_limit_is_refused_with_the_limit() {
    let server = Server::start();
    let crate_at = |id: usize| json!({"id": format!("c{id}"), "kind": "crate", "x": 1, "y": 1});
    let stage = |win: Value, on_start: Value| json!([{"win": win, "onStart": on_start}]);
    let nested = (0..16).fold(json!({"surviveSeconds": 1}), |inner, _| json!({"not": inner}));
    let cases = [
        (open_field(513, json!({})), "512"),
        (room(json!({"maxPlayers": 500, "bots": [{"kind": "idle", "count": 13}]})), "512"),
        (room(json!({"objects": Vec::from_iter((0..4097).map(crate_at))})), "4096"),
        (
            room(json!({"objects": Vec::from_iter((0..4096).map(crate_at)),
                "stages": stage(json!({"surviveSeconds": 1}), json!([{"spawnObject": crate_at(5000)}]))})),
            "4096",
        ),
        (room(json!({"stages": stage(nested, json!([]))})), "16"),
        (room(json!({"timeLimitSeconds": 86401})), "86400"),
        (
            room(
                json!({"stages": stage(json!({"surviveSeconds": 1}), json!([{"setStats": {"drag": 21}}]))}),
            ),
            "20",
        ),
    ];
    for (arena, limit) in cases {
        let error = server.post("/api/arenas", HOST, arena).await.error(400, "invalid-arena");
        assert!(text(&error["message"]).contains(limit), "{error}");
    }
}

#[tokio::test]
async fn at_the_limits_a_match_runs_and_comes_back() {
    let mut server = Server::start();
    let arena =
        open_field(512, json!({"maxPlayers": 512, "mode": "territory", "fillWithBots": "idle"}));
    let game = server.lobby(arena, &["ada"]).await;
    server.host_action(&game, "start").await;
    let summary = server.step(&game, 20).await;
    assert_eq!(
        (summary["players"].as_array().unwrap().len(), &summary["state"]["tick"]),
        (512, &json!(60))
    );
    server.restart();
    assert_eq!(server.get(&game.path, HOST).await.data(200), summary);
}

#[tokio::test]
async fn strangers_get_half_of_the_arenas() {
    let server = Server::with_flags("--max-arenas 4");
    let play = async || server.post("/api/play", ANYONE, json!({"gaii": "cy"})).await;
    server
        .post("/api/play", ANYONE, json!({"gaii": "cy", "template": "pitch", "team": "no"}))
        .await
        .error(400, "invalid-request");
    let first = play().await.data(201);
    play().await.data(201);
    play().await.error(503, "server-full");
    for _ in 0..2 {
        server.lobby(room(json!({})), &[]).await;
    }
    server.post("/api/arenas", HOST, room(json!({}))).await.error(503, "server-full");
    server
        .send("DELETE", &format!("/api/arenas/{}", text(&first["arenaId"])), HOST, "")
        .await
        .data(200);
    play().await.data(201);
}

#[tokio::test]
async fn a_connection_past_the_limit_is_told_so_and_a_socket_counts_while_it_is_open() {
    let server = Server::with_flags("--max-connections 2");
    let (_, ada, _) = server.duel(json!({})).await;
    let mut stream = server.stream(&ada, "").await;
    stream.frame().await;
    let ask = async || rest_of(server.raw("GET /healthz HTTP/1.0\r\n\r\n").await).await;
    let reply = ask().await;
    assert!(reply.starts_with("HTTP/1.1 503") && reply.contains("retry-after"), "{reply}");
    assert_eq!(server.metric("tickpit_connections").await, 2.0);
    drop(stream);
    eventually(async || ask().await.contains("alive").then_some(())).await;
}

#[tokio::test]
async fn a_request_that_never_comes_costs_its_connection() {
    let server = Server::with_flags("--client-timeout-seconds 0.2");
    assert!(!rest_of(server.raw("GET /healthz HTTP/1.1\r\n").await).await.contains("alive"));
}

#[tokio::test]
async fn a_flood_on_one_socket_is_refused_and_the_other_player_misses_no_step() {
    let server = Server::start();
    let (game, ada, bob) = server.duel(json!({})).await;
    let (mut flooder, mut other) =
        (server.stream(&ada, "tiles=none").await, server.stream(&bob, "").await);
    other.frame().await;
    flooder.frame().await;
    for id in 0..400 {
        flooder.command(json!({"actions": [{"type": "wait"}], "requestId": id})).await;
    }
    let mut replies = Vec::new();
    for id in 0..400 {
        let mut reply = flooder.next().await;
        assert_eq!(reply["requestId"], id);
        replies.push(reply["error"]["code"].take());
    }
    let count = |code: Value| replies.iter().filter(|reply| **reply == code).count();
    assert_eq!(count(Value::Null), 8);
    assert!(
        replies[8..100].iter().all(|code| code == "queue-full") && count(json!("rate-limited")) > 0
    );
    assert_eq!(
        server.metric("tickpit_queue_refusals_total").await,
        count(json!("queue-full")) as f64
    );
    server.act(&ada, wait()).await.error(429, "queue-full");
    for step in 1..=8 {
        server.step(&game, 1).await;
        assert_eq!(other.frame().await["state"]["tick"], 3 * step);
    }
}

#[tokio::test]
async fn a_lockstep_player_may_answer_turns_faster_than_the_rate() {
    let server = Server::with_flags("--max-messages-per-second 1");
    let game = server
        .lobby(
            room(json!({"clock": "lockstep", "maxPlayers": 1, "timeLimitSeconds": 20})),
            &["ada"],
        )
        .await;
    let mut stream = server.stream(&game.seats[0], "tiles=none").await;
    loop {
        let message = stream.next().await;
        assert_ne!(message["type"], "error", "{message}");
        if message["type"] == "match-ended" {
            return assert_eq!(message["result"]["ticks"], 1200);
        } else if message["frame"]["state"]["awaitingYou"] == true {
            stream.command(wait()).await;
        }
    }
}

#[tokio::test]
async fn a_client_that_never_reads_is_closed_and_few_frames_are_built_for_it() {
    let server = Server::with_flags("--client-timeout-seconds 1");
    let game =
        server.lobby(open_field(64, json!({"clock": "realtime", "maxPlayers": 1})), &["ada"]).await;
    let _unread = server.stream(&game.seats[0], "").await;
    eventually(async || (server.metric("tickpit_frames_total").await > 0.0).then_some(())).await;
    eventually(async || (server.metric("tickpit_streams").await == 0.0).then_some(())).await;
    assert!(server.metric("tickpit_frame_bytes_total").await < 8e6);
    assert_eq!(server.frame(&game.seats[0], "").await["state"]["phase"], "live");
}

#[tokio::test]
async fn past_the_bytes_for_a_seat_frames_come_less_often_with_advice() {
    let server = Server::with_flags("--max-seat-bytes-per-second 10000");
    let (_, ada, bob) = server.duel(json!({"clock": "realtime"})).await;
    let mut stream = server.stream(&ada, "").await;
    let frames = [stream.frame().await, stream.frame().await, stream.frame().await];
    let tick = |index: usize| frames[index]["state"]["tick"].as_u64().unwrap();
    assert!(tick(2) > tick(0) + 6, "{} {}", tick(0), tick(2));
    let polled =
        [server.frame(&bob, "").await, server.frame(&bob, "").await, server.frame(&bob, "").await];
    for frames in [frames, polled] {
        let items = |list: &str| -> Vec<_> {
            frames.iter().flat_map(|frame| frame["observation"][list].as_array().unwrap()).collect()
        };
        let advice: Vec<_> = items("events")
            .into_iter()
            .filter(|line| text(line).contains("Use tiles=delta"))
            .collect();
        assert_eq!(advice.len(), 1);
        let notice =
            json!({"type": "frames-throttled", "bytesPerSecond": 10_000, "text": advice[0]});
        assert!(items("notices").contains(&&notice));
    }
}

#[tokio::test]
async fn a_journal_past_its_limit_ends_the_match_with_a_replay() {
    let server = Server::with_flags("--max-journal-bytes 6kB");
    let (game, ..) = server.duel(json!({})).await;
    server.step(&game, 3000).await;
    let result = server.get(&game.path, HOST).await.data(200)["result"].take();
    assert!(text(&result["abortCause"]).contains("6000 bytes"), "{result}");
    assert_eq!(verified(&server.replay(&result["sessionId"], ANYONE).await), result);
}

#[tokio::test]
async fn arenas_with_no_client_leave_memory_and_their_results_stay() {
    let server = Server::with_flags(
        "--idle-lobby-seconds 3 --idle-anonymous-seconds 3 --idle-finished-seconds 3",
    );
    let play = async || {
        Seat::of(
            server
                .post("/api/play", ANYONE, json!({"gaii": "cy", "opponent": "idle"}))
                .await
                .data(201),
        )
    };
    let path_of = |seat: &Seat| format!("/api/arenas/{}", text(&seat.joined["arenaId"]));
    let attended = play().await;
    let stream = server.stream(&attended, "").await;
    let (hosted, ..) = server.duel(json!({})).await;
    let (finished, ..) = server.duel(json!({"timeLimitSeconds": 0.05})).await;
    let result = server.step(&finished, 1).await["result"].take();
    let (lobby, abandoned) = (server.lobby(room(json!({})), &["ada"]).await, play().await);
    for path in [&finished.path, &lobby.path, &path_of(&abandoned)] {
        is_gone(&server, path).await;
    }
    for path in [&hosted.path, &path_of(&attended)] {
        assert_eq!(server.get(path, HOST).await.data(200)["state"]["phase"], "live");
    }
    let matches = server.get("/api/matches", ANYONE).await.data(200)["matches"].take();
    assert_eq!((matches.as_array().unwrap().len(), &matches[1]["result"]), (2, &result));
    assert!(text(&matches[0]["result"]["abortCause"]).contains("no client"));
    drop(stream);
    is_gone(&server, &path_of(&attended)).await;
}

#[tokio::test]
async fn the_metrics_time_steps_count_writes_and_name_no_arena_or_player() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({"clock": "realtime"})).await;
    server.frame(&ada, "afterTick=9").await;
    server.get("/nothing", ANYONE).await.error(404, "not-found");
    for name in [
        "step_seconds_count",
        "step_seconds_sum",
        "lateness_seconds_count",
        "frames_total",
        "frame_bytes_total",
        "journal_bytes_total",
        "data_bytes",
        "connections",
        "refusals_total{code=\"not-found\"}",
    ] {
        assert!(server.metric(&format!("tickpit_{name}")).await > 0.0, "{name}");
    }
    let lag = async || server.metric("tickpit_journal_lag_seconds").await;
    eventually(async || (lag().await > 0.0).then_some(())).await;
    server.host_action(&game, "pause").await;
    eventually(async || (lag().await == 0.0).then_some(())).await;
    let page = server.page("/metrics").await;
    assert!(!page.contains(game.path.rsplit('/').next().unwrap()) && !page.contains("ada"));
}
