//! Finished matches: their listing, who may read them, and how long they are kept.

use serde_json::{Value, json};

use crate::server::*;

/// Plays a match to its end and closes its arena. Returns its result.
async fn finish(server: &Server, game: &Match) -> Value {
    server.host_action(game, "start").await;
    server.step(game, 30).await;
    server.send("DELETE", &game.path, HOST, "").await.data(200)["result"].take()
}

async fn short(server: &Server, mut settings: Value) -> (Match, Value) {
    settings["timeLimitSeconds"] = 1.into();
    let game = server.lobby(room(settings), &["ada", "bob"]).await;
    let result = finish(server, &game).await;
    (game, result)
}

async fn listed(server: &Server, query: &str, token: &str) -> Vec<Value> {
    let page = server.get(&format!("/api/matches?{query}"), token).await.data(200);
    page["matches"].as_array().unwrap().iter().map(|each| each["result"].clone()).collect()
}

fn files_in(server: &Server, folder: &str) -> usize {
    std::fs::read_dir(server.data().join(folder)).unwrap().count()
}

#[tokio::test]
async fn matches_come_in_pages_the_latest_first_each_with_a_replay() {
    let server = Server::start();
    let mut results = Vec::new();
    for _ in 0..5 {
        results.insert(0, short(&server, json!({})).await.1);
    }
    let (mut found, mut query) = (Vec::new(), Some(String::new()));
    while let Some(cursor) = query {
        let page = server.get(&format!("/api/matches?limit=2{cursor}"), ANYONE).await.data(200);
        found.extend(page["matches"].as_array().unwrap().iter().cloned());
        query = page["nextCursor"].as_str().map(|cursor| format!("&cursor={cursor}"));
        // One that ends between two pages shifts nothing.
        short(&server, json!({})).await;
    }
    assert_eq!(found.iter().map(|each| each["result"].clone()).collect::<Vec<_>>(), results);
    let of_one_arena =
        listed(&server, &format!("arenaId={}", text(&found[3]["arenaId"])), ANYONE).await;
    assert_eq!(of_one_arena, results[3..4]);
    assert_eq!(verified(&server.replay(&results[0]["sessionId"], ANYONE).await), results[0]);
    assert!(text(&found[0]["replayUrl"]).starts_with(&server.url));

    for query in ["limit=0", "limit=201", "cursor=x", "limt=2"] {
        server.get(&format!("/api/matches?{query}"), ANYONE).await.error(400, "invalid-request");
    }
    for path in ["/api/matches/nothing", "/api/matches/..%2Flock/replay"] {
        server.get(path, HOST).await.error(404, "not-found");
    }
    eventually(async || (files_in(&server, "journals") == 0).then_some(())).await;
    assert_eq!(files_in(&server, "replays"), 8);
}

#[tokio::test]
async fn a_match_in_play_is_not_there_to_be_read() {
    let server = Server::start();
    let (game, ..) = server.duel(json!({})).await;
    let session_id = server.step(&game, 1).await["state"]["sessionId"].take();
    server
        .get(&format!("/api/matches/{}/replay", text(&session_id)), HOST)
        .await
        .error(404, "not-found");
}

#[tokio::test]
async fn a_private_match_is_for_its_own_tokens_also_after_its_arena_and_its_server() {
    let mut server = Server::start();
    let private = async |server: &Server| {
        let mut game = server.lobby(room(json!({"joinCode": "sesame"})), &[]).await;
        let players = format!("{}/players", game.path);
        let joined = server.post(&players, ANYONE, json!({"gaii": "ada", "joinCode": "sesame"}));
        game.seats.push(Seat::of(joined.await.data(201)));
        (finish(server, &game).await, game)
    };
    let ((result, game), (other_result, other)) = (private(&server).await, private(&server).await);
    server.restart();
    for rest in ["", "/replay"] {
        let path = format!("/api/matches/{}{rest}", text(&result["sessionId"]));
        server.get(&path, ANYONE).await.error(401, "unauthorized");
        server.get(&path, "a guess").await.error(401, "unauthorized");
        server.get(&path, &other.seats[0].token).await.error(403, "forbidden");
    }
    for token in [HOST, &game.spectator_token, &game.seats[0].token] {
        assert_eq!(verified(&server.replay(&result["sessionId"], token).await), result);
    }
    assert!(listed(&server, "", ANYONE).await.is_empty());
    assert_eq!(listed(&server, "", &game.seats[0].token).await, std::slice::from_ref(&result));
    assert_eq!(listed(&server, "", HOST).await, [other_result, result]);
}

#[tokio::test]
async fn the_demo_and_an_arena_that_says_so_are_not_kept() {
    let server = Server::with(|command| command.args(["--host-token", HOST]));
    for _ in 0..20 {
        let demo = server.post("/api/arenas/demo/reset", HOST, "").await.data(200);
        assert_eq!(demo["state"]["phase"], "live");
    }
    short(&server, json!({"keep": false})).await;
    eventually(async || (files_in(&server, "journals") == 0).then_some(())).await;
    assert_eq!((listed(&server, "", HOST).await.len(), files_in(&server, "replays")), (0, 0));
}

#[tokio::test]
async fn nothing_is_deleted_unless_the_host_sets_keep_days() {
    let mut server = Server::start();
    let (_, result) = short(&server, json!({})).await;
    server.replay(&result["sessionId"], ANYONE).await;
    server.kill();

    let mut full = server.successor("--max-data-bytes 1kB --keep-days 1");
    let refusal =
        full.request("POST", "/api/play", ANYONE).body(r#"{"gaii": "cy"}"#).send().await.unwrap();
    assert_eq!(
        (refusal.status().as_u16(), refusal.headers().contains_key("retry-after")),
        (503, true)
    );
    let error = full.post("/api/arenas", HOST, room(json!({}))).await.error(503, "storage-full");
    assert!(text(&error["message"]).contains("--max-data-bytes"));
    assert_eq!(verified(&full.replay(&result["sessionId"], ANYONE).await), result);
    full.kill();

    let tidy = server.successor("--keep-days 0.00000001");
    tidy.logged("deleted matches").await;
    assert_eq!((listed(&tidy, "", HOST).await.len(), files_in(&tidy, "replays")), (0, 0));
}

/// The large match's journal is a pipe that nobody writes to, so its replay is never done.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_small_replay_does_not_wait_for_a_large_one_and_the_backlog_shows_that_one() {
    if std::env::var_os(STORE_VARIABLE).is_some() {
        return;
    }
    let server = Server::with_flags("--threads 1");
    let (large, ..) = server.duel(json!({"timeLimitSeconds": 3000})).await;
    for _ in 0..5 {
        server.step(&large, 10_000).await;
    }
    let journal =
        std::fs::read_dir(server.data().join("journals")).unwrap().next().unwrap().unwrap().path();
    std::fs::remove_file(&journal).unwrap();
    rustix::fs::mkfifoat(rustix::fs::CWD, &journal, rustix::fs::Mode::RWXU).unwrap();
    server.send("DELETE", &large.path, HOST, "").await.data(200);

    let (small, ..) = server.duel(json!({})).await;
    let result = server.send("DELETE", &small.path, HOST, "").await.data(200)["result"].take();
    assert_eq!(verified(&server.replay(&result["sessionId"], HOST).await), result);
    eventually(async || (server.metric("tickpit_replay_backlog").await == 1.0).then_some(())).await;
    assert!(server.metric("tickpit_replay_backlog_seconds").await > 0.0);
    assert!(server.metric("tickpit_replay_cpu_seconds_total").await > 0.0);

    drop(std::fs::File::create(&journal).unwrap());
    eventually(async || {
        (server.metric("tickpit_replay_backlog_seconds").await == 0.0).then_some(())
    })
    .await;
}
