use serde_json::json;
use tempfile::TempDir;

use crate::server::*;

#[tokio::test]
async fn no_token_or_an_unknown_one_is_401_and_one_for_something_else_is_403() {
    let server = Server::start();
    let ((game, ada, bob), (other_game, other_ada, _)) =
        (server.duel(json!({})).await, server.duel(json!({})).await);
    let (arena, spectator) = (&game.path, game.spectator_token.as_str());
    let host_only = [&*ada.token, spectator];
    let player_only = [HOST, &bob.token, &other_ada.token, spectator];
    let spectator_only = [&*ada.token, &other_game.spectator_token];
    let routes: [(&str, String, &[&str]); 15] = [
        ("POST", "/api/arenas".into(), &host_only),
        ("PATCH", arena.clone(), &host_only),
        ("DELETE", arena.clone(), &host_only),
        ("POST", format!("{arena}/start"), &host_only),
        ("POST", format!("{arena}/pause"), &host_only),
        ("POST", format!("{arena}/resume"), &host_only),
        ("POST", format!("{arena}/reset"), &host_only),
        ("POST", format!("{arena}/step"), &host_only),
        ("DELETE", ada.path.clone(), &player_only[1..]),
        ("POST", format!("{}/actions", ada.path), &player_only),
        ("GET", format!("{}/frame", ada.path), &player_only),
        ("GET", format!("{}/stream", ada.path), &player_only),
        ("GET", format!("{arena}/world"), &spectator_only),
        ("GET", format!("{arena}/spectate"), &spectator_only),
        ("PUT", format!("{arena}/spectate"), &spectator_only),
    ];
    let before = server.get(arena, HOST).await.data(200);
    for (method, path, wrong_tokens) in routes {
        for token in [ANYONE, "made-up"] {
            server.send(method, &path, token, wait()).await.error(401, "unauthorized");
        }
        for token in wrong_tokens {
            server.send(method, &path, token, wait()).await.error(403, "forbidden");
        }
    }
    assert_eq!(server.get(arena, HOST).await.data(200), before, "a failed attempt changes nothing");
}

#[tokio::test]
async fn a_route_refuses_a_caller_with_no_token_exactly_if_the_document_says_that_it_needs_one() {
    let server = Server::start();
    let (game, ..) = server.duel(json!({"spectators": "public"})).await;
    let document: serde_json::Value =
        serde_json::from_str(&server.page("/openapi.json").await).unwrap();
    let mut refused = 0;
    for (template, methods) in document["paths"].as_object().unwrap() {
        let path = template
            .replace("{arenaId}", game.path.rsplit('/').next().unwrap())
            .replace("{gaii}", "ada");
        for (method, route) in methods.as_object().unwrap() {
            let needs_token =
                route["security"].as_array().is_some_and(|ways| !ways.contains(&json!({})));
            let request = reqwest::Client::new()
                .request(method.to_uppercase().parse().unwrap(), format!("{}{path}", server.url));
            let status = request.send().await.unwrap().status();
            assert_eq!(status == 401, needs_token, "{method} {template} gave {status}");
            refused += usize::from(needs_token);
        }
    }
    assert!(refused >= 12);
}

#[tokio::test]
async fn a_wrong_token_does_not_lock_out_the_owner_or_disturb_its_stream() {
    let server = Server::start();
    let (game, ada, bob) = server.duel(json!({})).await;
    let mut stream = server.stream(&ada, "").await;
    stream.frame().await;
    for _ in 0..30 {
        for (token, status) in [("guess", 401), (&bob.token, 403)] {
            let refusal =
                server.connect(&format!("{}/stream?token={token}", ada.path)).await.err().unwrap();
            assert_eq!((refusal.status, &refusal.body["ok"]), (status, &json!(false)));
        }
    }
    server.act(&ada, wait()).await.data(202);
    server.step(&game, 1).await;
    assert_eq!(stream.frame().await["observation"]["actionResults"][0]["outcome"], "ok");
}

#[tokio::test]
async fn nothing_that_a_player_can_read_holds_the_seed_while_the_match_runs() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({"seed": 987_654_321_u64})).await;
    let mut stream = server.stream(&ada, "actionDebug=1&contactFeedback=1").await;
    let mut readable =
        vec![ada.joined.clone(), stream.frame().await, server.act(&ada, wait()).await.body];
    server.step(&game, 1).await;
    readable.extend([stream.frame().await, server.frame(&ada, "").await]);
    for path in ["/api/arenas", "/api/templates", &game.path, &format!("{}/world", game.path)] {
        readable.push(server.get(path, &ada.token).await.body);
    }
    let readable = json!(readable).to_string() + &server.page("/metrics").await;
    for secret in ["987654321", "3ade68b1", "\"seed\"", "stateHash"] {
        assert!(!readable.contains(secret), "{secret} is readable");
    }
    assert_eq!(server.get(&game.path, HOST).await.data(200)["seed"], 987_654_321);
}

#[tokio::test]
async fn a_live_world_is_public_only_if_the_arena_says_so_and_a_finished_one_unless_it_is_private()
{
    let server = Server::start();
    let open = server.lobby(room(json!({"spectators": "public"})), &[]).await;
    server.get(&format!("{}/world", open.path), ANYONE).await.data(200);

    for (join_code, status) in [(None, 200), (Some("sesame"), 401)] {
        let game =
            server.lobby(room(json!({"joinCode": join_code, "timeLimitSeconds": 1})), &[]).await;
        let request = json!({"gaii": "ada", "joinCode": join_code});
        let ada = Seat::of(
            server.post(&format!("{}/players", game.path), ANYONE, request).await.data(201),
        );
        server.host_action(&game, "start").await;
        server.step(&game, 20).await;
        let world = format!("{}/world", game.path);
        assert_eq!(server.get(&world, ANYONE).await.status, status);
        assert_eq!(
            server.get(&game.path, ANYONE).await.data(200).get("result").is_some(),
            status == 200
        );
        server.get(&world, &ada.token).await.data(200);
        assert_eq!(
            server.get(&game.path, &ada.token).await.data(200)["result"]["reason"],
            "time-limit"
        );
    }
}

#[tokio::test]
async fn the_host_token_is_made_at_the_first_start_and_kept_privately() {
    let data = TempDir::new().unwrap();
    let start = || {
        Server::with(|command| command.env("TICKPIT_DATA", data.path()).env("TICKPIT_NO_DEMO", "1"))
    };
    drop(start());
    let file = data.path().join("host-token");
    let token = std::fs::read_to_string(&file).unwrap();
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(&file.metadata().unwrap().permissions()) & 0o777,
        0o600
    );

    let again = start();
    again.post("/api/arenas", token.trim(), room(json!({}))).await.data(201);
}

#[tokio::test]
async fn a_host_token_from_the_environment_is_used_and_not_printed() {
    let server = Server::with(|command| command.env("TICKPIT_HOST_TOKEN", "from-env"));
    server.post("/api/arenas", "from-env", room(json!({}))).await.data(201);
    assert!(!server.greeting.concat().contains("from-env"));
}
