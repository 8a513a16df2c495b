//! Every route, with every kind of token that must not open it.

use super::*;

/// Who gets past each route's check. The rest must get 401, or 403 for a token that is good for something
/// else. A route that is not listed is for the host alone.
const OPEN_TO: [(&str, &[&str]); 5] = [
    (
        "none seat spectator owner other revoked",
        &[
            "GET /",
            "GET /healthz",
            "GET /readyz",
            "GET /metrics",
            "GET /openapi.json",
            "GET /arena.schema.json",
            "GET /llms.txt",
            "GET /api/looks/{name}/{path}",
            "GET /api/templates",
            "GET /api/templates/{name}",
            "GET /api/arenas",
            "GET /api/arenas/{arenaId}",
            "GET /api/matches",
            "GET /api/leagues",
            "GET /api/leagues/{name}",
            "GET /api/leagues/{name}/standings",
            "GET /api/leagues/{name}/matches",
            "GET /api/leagues/{name}/bracket",
            "GET /api/leagues/{name}/players/{player}",
        ],
    ),
    ("none seat spectator owner other", &["GET /api/whoami"]),
    (
        "spectator",
        &[
            "GET /api/arenas/{arenaId}/world",
            "GET /api/arenas/{arenaId}/spectate",
            "PUT /api/arenas/{arenaId}/spectate",
            "GET /api/arenas/{arenaId}/stage",
            "GET /feel",
            "GET /entities",
        ],
    ),
    (
        "seat owner",
        &[
            "POST /api/arenas/{arenaId}/players/{gaii}/actions",
            "GET /api/arenas/{arenaId}/players/{gaii}/frame",
            "GET /api/arenas/{arenaId}/players/{gaii}/stream",
            "DELETE /api/arenas/{arenaId}/players/{gaii}",
        ],
    ),
    ("owner other", &["POST /api/leagues/{name}/queue", "POST /api/leagues/{name}/challenges"]),
];

fn open_to(route: &str) -> &'static str {
    match route {
        "GET /api/arenas/{arenaId}/onlook" | "GET /watch/{arenaId}" => "spectator owner",
        "POST /api/play" | "POST /api/arenas/{arenaId}/players" => "owner",
        _ if route.ends_with("/api/accounts/{name}/key") => "owner",
        _ if route.starts_with("GET /api/matches/") => "seat spectator owner",
        _ => OPEN_TO.iter().find(|(_, routes)| routes.contains(&route)).map_or("", |(who, _)| who),
    }
}

#[tokio::test]
async fn no_route_opens_to_no_token_a_seats_a_spectators_another_accounts_or_a_revoked_key_unless_it_is_meant_to()
 {
    let server = Server::start();
    let revoked = account(&server, "ada").await;
    server.post("/api/leagues", HOST, json!({"name": "class", "template": "duel"})).await.data(201);
    // The revoked key joined the seat, so it would open all that the owner's does.
    let game = server.lobby(room(json!({"private": true})), &[]).await;
    let seat = Seat::of(
        server
            .post(&format!("{}/players", game.path), &revoked, json!({"gaii": "ada"}))
            .await
            .data(201),
    );
    server.send("DELETE", "/api/accounts/ada/key", HOST, "").await.data(200);
    let owner =
        text(&server.post("/api/accounts/ada/key", HOST, "").await.data(200)["key"]).to_owned();
    let other = account(&server, "bob").await;
    let finished = server.host_action(&game, "start").await["state"]["sessionId"].take();
    server.host_action(&game, "reset").await;

    let document: Value = serde_json::from_str(&server.page("/openapi.json").await).unwrap();
    let paths = document["paths"].as_object().unwrap().iter();
    let mut routes = Vec::from_iter(paths.flat_map(|(path, methods)| {
        methods.as_object().unwrap().keys().map(move |method| (method.to_uppercase(), path))
    }));
    assert!(routes.len() > 55, "{}", routes.len());
    // The owner goes last on each route, and these go last of all, since they end its key.
    routes.sort_by_key(|(_, path)| path.ends_with("/key"));
    let (arena_id, mut owner, mut wrong) =
        (game.path.rsplit('/').next().unwrap(), owner, Vec::new());
    for (method, template) in routes {
        let name = if template.contains("accounts") {
            "ada"
        } else if template.contains("templates") {
            "duel"
        } else {
            "class"
        };
        let path = [
            ("{arenaId}", arena_id),
            ("{gaii}", "ada"),
            ("{player}", "ada"),
            ("{name}", name),
            ("{sessionId}", text(&finished)),
        ]
        .iter()
        .fold(template.clone(), |path, (name, value)| path.replace(name, value));
        // A body that only a join or an account takes, so that no other handler goes on to do anything.
        let body = if template == "/api/accounts" {
            json!({"name": "eve"})
        } else {
            json!({"gaii": "ada"})
        };
        let route = format!("{method} {template}");
        let callers = [
            ("none", ANYONE),
            ("revoked", &revoked),
            ("other", &other),
            ("spectator", &game.spectator_token),
            ("seat", &seat.token),
            ("owner", &owner),
        ];
        for (who, token) in callers {
            let mut request = server.request(&method, &path, token).body(body.to_string());
            if template.ends_with("onlook") {
                let key = ("sec-websocket-key", "AAAAAAAAAAAAAAAAAAAAAA==");
                let handshake = [
                    ("connection", "upgrade"),
                    ("upgrade", "websocket"),
                    ("sec-websocket-version", "13"),
                    key,
                ];
                request = handshake
                    .into_iter()
                    .fold(request.body(""), |it, (name, value)| it.header(name, value));
            }
            let status = request.send().await.unwrap().status().as_u16();
            let refusal = if ["none", "revoked"].contains(&who) { 401 } else { 403 };
            let is_right = match open_to(&route).split(' ').any(|it| it == who) {
                true => ![401, 403, 500].contains(&status),
                false => status == refusal,
            };
            wrong.extend((!is_right).then(|| format!("{route} gave {who} {status}")));
        }
        if template.ends_with("/key") {
            owner =
                text(&server.post("/api/accounts/ada/key", HOST, "").await.data(200)["key"]).into();
        }
    }
    assert_eq!(wrong, [""; 0]);
    server.post("/cluster/league-matches", HOST, "{}").await.error(404, "not-found");
}
