//! Other sites' pages, and proxies.

use reqwest::Response;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{Error, client::IntoClientRequest};

use crate::server::*;

async fn play_with(server: &Server, token: &str, headers: &[(&str, &str)]) -> Response {
    let request = server.request("POST", "/api/play", token).body(r#"{"gaii": "<b>cy</b>"}"#);
    headers
        .iter()
        .fold(request, |request, &(name, value)| request.header(name, value))
        .send()
        .await
        .unwrap()
}

async fn status(server: &Server, headers: &[(&str, &str)]) -> u16 {
    play_with(server, ANYONE, headers).await.status().as_u16()
}

#[tokio::test]
async fn a_page_from_another_origin_is_refused_unless_the_host_allows_it() {
    let server = Server::with_flags("--allow-origin https://one.example/,https://two.example");
    let other_port = format!("{}0", server.url);
    for origin in ["https://evil.example", "null", "http://one.example", &other_port] {
        assert_eq!(status(&server, &[("origin", origin)]).await, 403, "{origin}");
    }
    assert_eq!(server.get("/api/arenas", HOST).await.data(200), json!([]));
    assert_eq!(status(&server, &[("origin", &server.url)]).await, 201);
    let allowed = play_with(&server, ANYONE, &[("origin", "https://one.example")]).await;
    assert_eq!(allowed.headers()["access-control-allow-origin"], "https://one.example");
    assert_eq!(allowed.headers()["x-content-type-options"], "nosniff");
    let preflight = server
        .request("OPTIONS", "/api/arenas", ANYONE)
        .header("origin", "https://two.example")
        .header("access-control-request-method", "POST")
        .header("access-control-request-headers", "authorization");
    assert_eq!(
        preflight.send().await.unwrap().headers()["access-control-allow-headers"],
        "authorization"
    );

    let seat = allowed.json::<Value>().await.unwrap()["data"].take();
    let connect = async |origin: &str| {
        let mut request = text(&seat["streamUrl"]).into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        tokio_tungstenite::connect_async(request).await.map(drop)
    };
    assert!(
        matches!(connect("https://evil.example").await, Err(Error::Http(reply)) if reply.status() == 403)
    );
    connect("https://two.example").await.unwrap();
}

#[tokio::test]
async fn on_loopback_only_local_and_allowed_host_names_are_answered() {
    let server = Server::with_flags("--allow-host arena.example");
    for host in ["rebound.example:7700", "localhost.evil.example", "127.0.0.1.evil.example", "a b"]
    {
        assert_eq!(status(&server, &[("host", host)]).await, 403, "{host}");
    }
    for host in ["localhost:7700", "[::1]:7700", "127.0.0.2", "ARENA.example:443"] {
        assert_eq!(status(&server, &[("host", host)]).await, 201, "{host}");
    }
}

#[tokio::test]
async fn a_forwarded_join_is_never_exempt_and_its_own_word_for_its_address_does_not_count() {
    let server = Server::with_flags("--max-joins-per-minute 2");
    for _ in 0..3 {
        assert_eq!(status(&server, &[]).await, 201);
    }
    for (claim, expected) in [("192.0.2.1", 201), ("192.0.2.2", 201), ("192.0.2.3", 429)] {
        assert_eq!(status(&server, &[("x-forwarded-for", claim)]).await, expected);
    }
    let refusal = play_with(&server, ANYONE, &[("forwarded", "for=192.0.2.4")]).await;
    let wait: u32 = refusal.headers()["retry-after"].to_str().unwrap().parse().unwrap();
    assert!(refusal.status() == 429 && (1..=30).contains(&wait));
    assert_eq!(play_with(&server, HOST, &[("x-forwarded-for", "192.0.2.1")]).await.status(), 201);
    let ignored = [("x-forwarded-proto", "https"), ("x-forwarded-host", "evil.example")];
    let seat: Value = play_with(&server, ANYONE, &ignored).await.json().await.unwrap();
    assert!(text(&seat["data"]["frameUrl"]).starts_with(&server.url));
}

#[tokio::test]
async fn behind_a_trusted_proxy_each_client_has_its_own_limit_and_the_proxys_urls() {
    let server =
        Server::with_flags("--max-joins-per-minute 1 --trusted-proxy 127.0.0.1,10.0.0.0/8");
    let cases = [
        ("192.0.2.1", 201),
        ("192.0.2.2, 10.1.1.1", 201),
        ("a lie, 192.0.2.9, 192.0.2.1", 429),
        ("192.0.2.2:5000", 429),
        ("2001:db8::1", 201),
        ("2001:db8::2", 429),
    ];
    for (hops, expected) in cases {
        assert_eq!(status(&server, &[("x-forwarded-for", hops)]).await, expected, "{hops}");
    }
    let headers = [
        ("x-forwarded-proto", "https"),
        ("x-forwarded-host", "arena.example"),
        ("origin", "https://arena.example"),
    ];
    let seat: Value = play_with(&server, ANYONE, &headers).await.json().await.unwrap();
    assert!(text(&seat["data"]["streamUrl"]).starts_with("wss://arena.example/api/"), "{seat}");
    assert_eq!(status(&server, &[]).await, 429, "what comes from the proxy itself is not exempt");
}
