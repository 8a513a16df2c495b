//! The OpenAPI document describes what the server really takes and sends.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::server::*;

pub struct Contract {
    pub document: Value,
    checked: BTreeSet<String>,
}

impl Contract {
    pub async fn of(server: &Server) -> Self {
        let document: Value = serde_json::from_str(&server.page("/openapi.json").await).unwrap();
        assert!(text(&document["openapi"]).starts_with("3.1"));
        Self { document, checked: BTreeSet::new() }
    }

    pub fn complaints(&self, schema: &Value, value: &Value) -> Vec<String> {
        assert!(schema.is_object(), "the document has no schema for {value}");
        let whole = json!({"allOf": [schema], "components": self.document["components"]});
        jsonschema::validator_for(&whole)
            .unwrap()
            .iter_errors(value)
            .map(|error| error.to_string())
            .collect()
    }

    pub fn complaints_as(&self, name: &str, value: &Value) -> Vec<String> {
        self.complaints(&json!({"$ref": format!("#/components/schemas/{name}")}), value)
    }

    /// Makes a request, and checks its body and its reply against the route's entry.
    async fn call(
        &mut self,
        server: &Server,
        route: &str,
        id: &str,
        token: &str,
        body: Value,
    ) -> Value {
        let (method, template) = route.split_once(' ').unwrap();
        let operation = &self.document["paths"][template][method.to_lowercase()];
        if !body.is_null() {
            assert_eq!(
                self.complaints(
                    &operation["requestBody"]["content"]["application/json"]["schema"],
                    &body
                ),
                [""; 0]
            );
        }
        let path =
            template.replace("{arenaId}", id).replace("{sessionId}", id).replace("{gaii}", "ada");
        let path =
            path.replace("{name}", "hilltop").replace("{player}", "idle").replace("{invite}", id);
        let reply = server
            .send(
                method,
                &path,
                token,
                if body.is_null() { String::new() } else { body.to_string() },
            )
            .await;
        let entry = if reply.status < 400 { reply.status.to_string() } else { "default".into() };
        let schema = &operation["responses"][entry]["content"]["application/json"]["schema"];
        assert_eq!(self.complaints(schema, &reply.body), [""; 0], "{route}");
        if reply.status < 400 {
            self.checked.insert(route.into());
        }
        reply.body["data"].clone()
    }
}

#[tokio::test]
async fn every_json_route_answers_as_the_document_says() {
    let mut server = Server::start();
    let (unreadable, ..) = server.duel(json!({})).await;
    let unreadable = server.step(&unreadable, 1).await;
    std::fs::write(crate::unreadable::journal_of(&server, &unreadable), "").unwrap();
    server.restart();
    let mut contract = Contract::of(&server).await;
    contract.call(&server, "GET /api/unreadable", "", HOST, Value::Null).await;
    contract.call(&server, "GET /api/arenas", "", ANYONE, Value::Null).await;
    let session_id = text(&unreadable["state"]["sessionId"]);
    contract
        .call(&server, "DELETE /api/unreadable/{sessionId}", session_id, HOST, Value::Null)
        .await;
    let objects =
        json!([{"kind": "energy-cell", "x": 5, "y": 1}, {"kind": "corpse", "x": 5, "y": 3}]);
    let arena = room(
        json!({"objects": objects, "zones": [{"x": 6, "y": 2}], "teams": ["red", "blue"], "fillWithBots": "hunter"}),
    );
    let created = contract.call(&server, "POST /api/arenas", "", HOST, arena).await;
    let id = text(&created["arenaId"]);
    let seat = contract
        .call(&server, "POST /api/arenas/{arenaId}/players", id, ANYONE, json!({"gaii": "ada"}))
        .await;
    let command = json!({"actions": [{"type": "move", "headingDegrees": 0}, {"type": "drone", "target": {"x": 1, "y": 1}}, {"type": "project", "energyAmount": 2}]});
    let calls = [
        ("POST /api/play", ANYONE, json!({"gaii": "me"})),
        ("GET /api/templates", ANYONE, Value::Null),
        ("GET /api/templates/{name}", ANYONE, Value::Null),
        ("GET /api/whoami", text(&seat["token"]), Value::Null),
        ("GET /healthz", ANYONE, Value::Null),
        ("GET /readyz", ANYONE, Value::Null),
        ("POST A/start", HOST, Value::Null),
        ("POST A/players/{gaii}/actions", text(&seat["token"]), command),
        ("POST A/step", HOST, json!({"steps": 2})),
        ("GET A/players/{gaii}/frame", text(&seat["token"]), Value::Null),
        ("GET A/players/{gaii}/frame", HOST, Value::Null),
        ("GET A/world", HOST, Value::Null),
        ("PUT A/spectate", HOST, json!({"playerId": "player-1"})),
        ("PATCH A", HOST, json!({"agentStats": {"maxDrones": 1}})),
        ("POST A/pause", HOST, Value::Null),
        ("POST A/resume", HOST, Value::Null),
        ("POST A/step", HOST, json!({"steps": 12_000})),
        ("GET A", HOST, Value::Null),
        ("GET /api/arenas", ANYONE, Value::Null),
        ("POST A/reset", HOST, Value::Null),
        ("DELETE A/players/{gaii}", HOST, Value::Null),
        ("DELETE A", HOST, Value::Null),
    ];
    for (route, token, body) in calls {
        if route == "GET A/world" {
            for route in ["/feel", "/entities"] {
                server.staged(route, HOST).await;
                contract.call(&server, &format!("GET {route}"), id, HOST, Value::Null).await;
            }
        }
        contract
            .call(&server, &route.replace(" A", " /api/arenas/{arenaId}"), id, token, body)
            .await;
    }
    let page = contract.call(&server, "GET /api/matches", "", ANYONE, Value::Null).await;
    let session_id = text(&page["matches"][0]["sessionId"]);
    contract.call(&server, "GET /api/matches/{sessionId}", session_id, ANYONE, Value::Null).await;
    contract
        .call(&server, "GET /api/matches/{sessionId}/map", session_id, ANYONE, Value::Null)
        .await;
    let played = text(&page["matches"][1]["sessionId"]);
    for part in ["frame", "frames", "stage"] {
        let route = format!("GET /api/matches/{{sessionId}}/{part}");
        contract.call(&server, &route, played, ANYONE, Value::Null).await;
    }
    contract.call(&server, "DELETE /api/matches/{sessionId}", session_id, HOST, Value::Null).await;

    call_the_routes_of_leagues(&mut contract, &server).await;

    for (path, methods) in contract.document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let successes = operation["responses"]
                .as_object()
                .unwrap()
                .iter()
                .filter(|(status, _)| status.starts_with('2'));
            let is_json = successes
                .into_iter()
                .any(|(_, response)| response["content"]["application/json"].is_object());
            let route = format!("{} {path}", method.to_uppercase());
            assert!(
                !is_json || path.ends_with(".json") || contract.checked.contains(&route),
                "{route} is not checked"
            );
        }
    }
}

/// The account and the league are both called `hilltop`.
async fn call_the_routes_of_leagues(contract: &mut Contract, server: &Server) {
    let invite = contract.call(server, "POST /api/invites", "", HOST, json!({"uses": 2})).await;
    let account = json!({"name": "hilltop", "invite": invite["invite"]});
    let key = contract.call(server, "POST /api/accounts", "", ANYONE, account).await["key"].take();
    let calls = [
        ("DELETE /api/invites/{invite}", HOST, Value::Null),
        ("GET /api/accounts", HOST, Value::Null),
        (
            "POST /api/leagues",
            HOST,
            json!({"name": "hilltop", "template": "duel", "anchors": ["idle"]}),
        ),
        ("PATCH L", HOST, json!({"members": ["hilltop"], "endsAt": "2999-01-01"})),
        ("POST L/challenges", text(&key), json!({"opponent": "idle"})),
        ("POST L/queue", text(&key), json!({"version": "1"})),
        ("POST L/close", HOST, json!({"finalists": 2})),
        ("GET /api/leagues", ANYONE, Value::Null),
        ("GET L", HOST, Value::Null),
        ("GET L/standings", ANYONE, Value::Null),
        ("GET L/players/{player}", ANYONE, Value::Null),
        ("GET L/matches", ANYONE, Value::Null),
        ("GET L/bracket", ANYONE, Value::Null),
        ("POST L/seasons", HOST, json!({})),
        ("POST /api/accounts/{name}/key", HOST, Value::Null),
        ("DELETE /api/accounts/{name}/key", HOST, Value::Null),
    ];
    for (route, token, body) in calls {
        let route = route.replace(" L", " /api/leagues/{name}");
        let reply = contract.call(server, &route, text(&invite["invite"]), token, body).await;
        if route.ends_with("queue") {
            let seat = Seat::of(reply["seats"][0].clone());
            server.send("DELETE", &seat.path, &seat.token, "").await.data(200);
        }
    }
}

#[tokio::test]
async fn stream_messages_are_in_the_document_too() {
    let server = Server::start();
    let contract = Contract::of(&server).await;
    let (game, ada, _) = server.duel(json!({"timeLimitSeconds": 1})).await;
    let mut stream = server.stream(&ada, "tiles=ascii&actionDebug=1&contactFeedback=1").await;
    let mut messages = vec![stream.next().await];
    for (message, is_valid) in [
        (
            json!({"type": "command", "actions": [{"type": "move", "headingDegrees": 90}], "requestId": "a"}),
            true,
        ),
        (json!({"type": "command", "actions": []}), false),
        (json!({"type": "resync"}), true),
    ] {
        assert_eq!(contract.complaints_as("ClientMessage", &message).is_empty(), is_valid);
        stream.send(message).await;
        messages.push(stream.next().await);
    }
    server.step(&game, 20).await;
    messages.extend([stream.next().await, stream.next().await]);
    let first_on = async |route: &str| {
        let path = format!("{}/{route}token={HOST}", game.path);
        server.connect(&path).await.ok().unwrap().next().await
    };
    messages.extend([first_on("spectate?").await, first_on("onlook?unit=ada&").await]);
    assert_eq!(contract.complaints_as("StageMessage", &first_on("stage?").await), [""; 0]);

    let kinds: BTreeSet<_> = messages.iter().map(|message| text(&message["type"])).collect();
    assert_eq!(
        Vec::from_iter(kinds),
        ["ack", "error", "match-ended", "onlook", "player-frame", "world"]
    );
    for message in &messages {
        assert_eq!(contract.complaints_as("ServerMessage", message), [""; 0]);
    }
}
