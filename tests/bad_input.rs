//! Each bad input gets a clear error or a documented clamp, and the match goes on unharmed.

use futures_util::SinkExt;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::server::*;

/// A command's `actions`, the field at fault, and a part of the message.
const BAD_ACTIONS: [(&str, &str, &str); 16] = [
    (r#"[{"type": "mvoe"}]"#, "actions[0].type", "did you mean `move`?"),
    (r#"[{"type": "teleport"}]"#, "actions[0].type", "use one of move, aim, scan"),
    (r#"[{"headingDegrees": 1}]"#, "actions[0].type", "is missing"),
    (
        r#"[{"type": "wait"}, {"type": "aim", "heading": 5}]"#,
        "actions[1].heading",
        "did you mean `headingDegrees`?",
    ),
    (r#"[{"type": "aim"}]"#, "actions[0].headingDegrees", "is missing; add it as a number"),
    (
        r#"[{"type": "aim", "headingDegrees": "north"}]"#,
        "actions[0].headingDegrees",
        "write a number",
    ),
    (
        r#"[{"type": "aim", "headingDegrees": 1e999}]"#,
        "actions[0].headingDegrees",
        "too large to be finite",
    ),
    (r#"[{"type": "defend", "energyAmount": -1}]"#, "actions[0].energyAmount", "0 or more"),
    (r#"[{"type": "project", "energyAmount": 1}]"#, "actions[0].energyAmount", "2 or more"),
    (r#"[{"type": "move"}]"#, "actions[0].headingDegrees", "or `waypoints`"),
    (
        r#"[{"type": "move", "headingDegrees": 0, "waypoints": [{"x": 1, "y": 1}]}]"#,
        "actions[0].waypoints",
        "remove one",
    ),
    (r#"[{"type": "move", "waypoints": [{"x": 1}]}]"#, "actions[0].waypoints[0].y", "is missing"),
    (r#"[{"type": "release", "what": "rope"}]"#, "actions[0].what", "tow, hack"),
    (r#"[{"type": "wait"}, {"type": "wait"}]"#, "actions[1].type", "at most one `wait`"),
    ("[]", "actions", "give at least 1"),
    (r#"{"type": "wait"}"#, "actions", "write a list"),
];

#[track_caller]
fn assert_names(error: &Value, field: &str, fix: &str) {
    assert_eq!(error["field"], field, "{error}");
    assert!(text(&error["message"]).contains(fix), "{error}");
}

#[tokio::test]
async fn a_bad_command_over_http_is_a_400_that_names_the_field_and_the_mend() {
    let server = Server::start();
    let ((game, ada, _), (twin, ..)) =
        (server.duel(json!({"seed": 1})).await, server.duel(json!({"seed": 1})).await);
    for (actions, field, fix) in BAD_ACTIONS {
        let error = server
            .act(&ada, format!(r#"{{"actions": {actions}}}"#))
            .await
            .error(400, "invalid-request");
        assert_names(&error, field, fix);
    }
    let long = json!({"actions": [{"type": "signal", "message": "é".repeat(257)}]});
    assert_names(
        &server.act(&ada, long).await.error(400, "invalid-request"),
        "actions[0].message",
        "at most 256",
    );
    for malformed in ["{\"actions\": [", "NaN", "{'actions': []}", &"[".repeat(5000)] {
        server.act(&ada, malformed).await.error(400, "malformed-json");
    }
    server.act(&ada, "[]").await.error(400, "invalid-request");
    server.act(&ada, " ".repeat(16 * 1024 + 1)).await.error(413, "too-large");
    assert_eq!(server.step(&game, 5).await["stateHash"], server.step(&twin, 5).await["stateHash"]);
}

#[tokio::test]
async fn a_bad_message_gets_an_error_and_the_socket_stays_open() {
    let server = Server::start();
    let (_, ada, _) = server.duel(json!({})).await;
    let mut stream = server.stream(&ada, "").await;
    stream.frame().await;
    for (actions, field, fix) in BAD_ACTIONS {
        stream
            .send(format!(r#"{{"type": "command", "requestId": "r", "actions": {actions}}}"#))
            .await;
        let reply = stream.next().await;
        assert_names(&reply["error"], field, fix);
        assert!(reply["requestId"] == "r" || actions.contains("1e999"));
    }
    let too_long = "x".repeat(20_000);
    for (message, code) in [
        ("{", "malformed-json"),
        (r#"{"type": "comand"}"#, "invalid-request"),
        (&too_long, "too-large"),
    ] {
        stream.send(message).await;
        assert_eq!(stream.next().await["error"]["code"], code);
    }
    stream.0.send(Message::binary(vec![0xff])).await.unwrap();
    assert_eq!(stream.next().await["type"], "error");
    stream.command(wait()).await;
    assert_eq!(stream.next().await["type"], "ack");
}

#[tokio::test]
async fn the_largest_finite_numbers_are_clamped_and_the_match_goes_on() {
    let server = Server::start();
    let (game, ada, _) = server
        .duel(json!({"teams": ["crew"], "mode": "sandbox", "agentStats": {"maxEnergy": 1000}}))
        .await;
    let (huge, far) = (1e308, json!({"x": 1e308, "y": -1e308}));
    let command = json!({"actions": [
        {"type": "move", "headingDegrees": huge, "speedMetersPerSecond": huge, "durationSeconds": huge},
        {"type": "aim", "headingDegrees": -huge},
        {"type": "scan", "arcDegrees": huge, "rangeMeters": huge, "durationSeconds": huge, "headingDegrees": huge},
        {"type": "project", "energyAmount": huge},
        {"type": "defend", "energyAmount": huge, "durationSeconds": huge},
        {"type": "signal", "message": "", "position": far},
        {"type": "drone", "target": far},
    ]});
    server.act(&ada, command).await.data(202);
    server.step(&game, 40).await;
    let frame = server.frame(&ada, "").await;
    for result in frame["observation"]["actionResults"].as_array().unwrap() {
        assert_eq!(result["outcome"], "ok");
        assert!(
            result["type"] == "aim" || text(&result["message"]).contains("clamped"),
            "{result}"
        );
    }
    let world = server.get(&format!("{}/world", game.path), HOST).await.data(200);
    assert!(!json!([frame, world]).to_string().contains("null"));
}

#[tokio::test]
async fn a_broken_arena_or_patch_is_refused_with_its_mistakes_and_creates_nothing() {
    let server = Server::start();
    let create = async |body: String| server.post("/api/arenas", HOST, body).await;
    let error = create(room(json!({"timeLimit": 5, "agentStats": {"drag": 1e308}})).to_string())
        .await
        .error(400, "invalid-arena");
    assert_names(&error, "agentStats.drag", "from 0 to 20");
    assert!(text(&error["message"]).contains("did you mean `timeLimitSeconds`?"));
    assert_names(&create("{}".into()).await.error(400, "invalid-arena"), "map", "is missing");
    assert_names(
        &create(r#"{"template": "dual"}"#.into()).await.error(400, "invalid-request"),
        "template",
        "`duel`",
    );
    create("{\"map\": ".into()).await.error(400, "malformed-json");
    create(" ".repeat(2 * 1024 * 1024 + 1)).await.error(413, "too-large");
    let toml = server
        .request("POST", "/api/arenas", HOST)
        .header("content-type", "application/toml")
        .body("\nmap = [");
    assert!(toml.send().await.unwrap().text().await.unwrap().contains("line 2: this is not TOML"));
    assert_eq!(server.get("/api/arenas", ANYONE).await.data(200), json!([]));

    let (game, ada, _) = server.duel(json!({})).await;
    let patch = json!({"agentStats": {"maxEnergy": 50, "maxAcceleration": 0}});
    assert_names(
        &server.send("PATCH", &game.path, HOST, patch).await.error(400, "invalid-request"),
        "agentStats.maxAcceleration",
        "from 0.1",
    );
    assert_eq!(server.frame(&ada, "").await["arenaBaseline"]["agentStats"]["maxEnergy"], 100.0);
    for steps in [json!(0), json!(12_001), json!(1.5), json!("1")] {
        server
            .post(&format!("{}/step", game.path), HOST, json!({"steps": steps}))
            .await
            .error(400, "invalid-request");
    }
}

#[tokio::test]
async fn unknown_routes_wrong_methods_and_bad_queries_are_refused_in_the_envelope() {
    let server = Server::start();
    let (_, ada, _) = server.duel(json!({})).await;
    server.get("/api/nothing", ANYONE).await.error(404, "not-found");
    server.get("/api/arenas/nothing", ANYONE).await.error(404, "not-found");
    server.get("/api/arenas/%ff", ANYONE).await.error(400, "invalid-request");
    server.get("/api/play", ANYONE).await.error(405, "method-not-allowed");
    assert_eq!(
        server.request("GET", "/api/play", ANYONE).send().await.unwrap().headers()["allow"],
        "POST"
    );
    for query in [
        "frame?tiles=some",
        "frame?afterTick=soon",
        "frame?tile=none",
        "frame?actionDebug=2",
        "stream",
    ] {
        server
            .get(&format!("{}/{query}", ada.path), &ada.token)
            .await
            .error(400, "invalid-request");
    }
}
