//! A server behind a proxy, or beyond loopback. `test_proxy.py` has the same with a real nginx and TLS.

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::server::*;

async fn status_for_host(server: &Server, host: &str) -> u16 {
    let request = server.request("GET", "/healthz", ANYONE).header("host", host);
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn beyond_loopback_a_foreign_host_is_refused_once_any_is_allowed() {
    let hosts = ["arena.example.com", "localhost:7700", "10.1.2.3:7700", "evil.example"];
    for (flags, expected) in
        [("", [200; 4]), ("--allow-host arena.example.com", [200, 200, 200, 403])]
    {
        let mut server = Server::with_flags(&format!("--host 0.0.0.0 {flags}"));
        server.url = server.url.replace("0.0.0.0", "127.0.0.1");
        for (host, status) in hosts.into_iter().zip(expected) {
            assert_eq!(status_for_host(&server, host).await, status, "{host} with {flags}");
        }
    }
}

#[tokio::test]
async fn every_url_of_a_lone_server_begins_with_its_public_url() {
    let server = Server::with_flags(
        "--public-url https://Example.com:443/games/pit/ --max-joins-per-minute 2",
    );
    let (base, play) = ("https://Example.com/games/pit", json!({"gaii": "cy"}));
    let seat = server.post("/games/pit/api/play", ANYONE, &play).await.data(201);
    for url in ["frameUrl", "actionsUrl", "watchUrl"] {
        assert!(text(&seat[url]).starts_with(base), "{seat}");
    }
    assert!(
        text(&seat["streamUrl"]).starts_with("wss://Example.com/games/pit/api/arenas/"),
        "{seat}"
    );
    let (id, token) = (text(&seat["arenaId"]), text(&seat["token"]));
    let mut stream = server
        .connect(&format!("/games/pit/api/arenas/{id}/players/cy/stream?token={token}"))
        .await
        .ok()
        .unwrap();
    stream.frame().await;
    server.send("DELETE", &format!("/api/arenas/{id}"), HOST, "").await.data(200);
    assert!(
        text(&server.get("/api/matches", ANYONE).await.data(200)["matches"][0]["replayUrl"])
            .starts_with(base)
    );
    for path in ["/", "/games/pit", "/games/pit/"] {
        assert!(server.page(path).await.contains(&format!("{base}/api/play")), "{path}");
    }

    assert_eq!(status_for_host(&server, "example.com").await, 200);
    for (origin, status) in [("https://example.com", 200), ("https://evil.example", 403)] {
        let request = server.request("GET", "/healthz", ANYONE).header("origin", origin);
        assert_eq!(request.send().await.unwrap().status(), status);
    }
    // A proxy with its default headers looks like a client on this machine.
    server.post("/api/play", ANYONE, &play).await.data(201);
    server.post("/api/play", ANYONE, &play).await.error(429, "rate-limited");
}

#[test]
fn a_public_url_that_cannot_work_is_refused() {
    for url in [
        "example.com",
        "ftp://example.com",
        "https://example.com/a?b",
        "https://example.com/api/x",
        "https://example.com/:id",
    ] {
        let (code, _, error) =
            outcome(tickpit().args(["serve", "--public-url", url]).output().unwrap());
        assert!(code == 2 && error.contains("--public-url"), "{url}: {error}");
    }
}

#[tokio::test]
async fn the_client_timeout_bounds_a_body_and_not_a_kept_connection() {
    let server = Server::with_flags("--client-timeout-seconds 0.2");
    let (health, mut reply) = ("GET /healthz HTTP/1.1\r\n\r\n", [0; 1024]);
    let mut kept = server.raw(health).await;
    assert!(kept.read(&mut reply).await.unwrap() > 0);

    // The default of 30 s would take four minutes over these.
    let slow_bodies = async {
        for _ in 0..8 {
            let late =
                rest_of(server.raw("POST /api/play HTTP/1.1\r\ncontent-length: 9\r\n\r\n{").await)
                    .await;
            assert!(late.starts_with("HTTP/1.1 408") && late.contains("timed-out"), "{late}");
        }
    };
    tokio::time::timeout(PATIENCE, slow_bodies).await.unwrap();
    kept.write_all(health.as_bytes()).await.unwrap();
    assert!(kept.read(&mut reply).await.unwrap() > 0);
}
