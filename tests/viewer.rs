//! What the server does for the web app. The app's own tests are in `crates/viewer/web`.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::*;

fn drawing() -> Value {
    json!({
        "text": "<b>flanking</b>",
        "lines": [{"from": {"x": 1.0, "y": 1.0}, "to": {"x": 2.0, "y": 3.0}, "color": "#ff8800"}],
        "circles": [{"center": {"x": 4.0, "y": 2.0}, "radiusMeters": 1.5}],
    })
}

fn built_app() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("app/assets")).unwrap();
    fs::write(folder.path().join("app/index.html"), "the app").unwrap();
    fs::write(folder.path().join("app/assets/main.js"), "its script").unwrap();
    folder
}

#[tokio::test]
async fn a_browser_gets_the_app_where_curl_gets_text() {
    let server = Server::on(built_app().into(), "--viewer app");
    let (game, ..) = server.duel(json!({"spectators": "public"})).await;
    let watch = game.path.replace("/api/arenas", "/watch");
    for path in ["/", &watch, "/docs"] {
        let page = server
            .request("GET", path, ANYONE)
            .header("accept", "text/html,*/*")
            .send()
            .await
            .unwrap();
        assert!(
            page.headers()["content-security-policy"]
                .to_str()
                .unwrap()
                .starts_with("default-src 'self';")
        );
        assert_eq!(page.text().await.unwrap(), "the app");
    }
    assert!(
        server.page("/").await.starts_with("tickpit ") && server.page(&watch).await.contains("ada")
    );
    assert_eq!(server.page("/assets/main.js").await, "its script");
    server.get("/assets/..%2F..%2Ftickpit-data", ANYONE).await.error(404, "not-found");
}

#[tokio::test]
async fn a_token_can_be_asked_what_it_is() {
    let server = Server::start();
    let seat = server.post("/api/play", ANYONE, json!({"gaii": "me"})).await.data(201);
    let onlooker = text(&seat["watchUrl"]).split_once("token=").unwrap().1;
    for (token, expected) in [
        (ANYONE, json!({"role": "anonymous"})),
        (HOST, json!({"role": "host"})),
        (
            onlooker,
            json!({"role": "onlooker", "arenaId": seat["arenaId"], "playerId": seat["playerId"]}),
        ),
    ] {
        assert_eq!(server.get("/api/whoami", token).await.data(200), expected);
    }
    server.get("/api/whoami", "nonsense").await.error(401, "unauthorized");
}

#[tokio::test]
async fn an_onlooker_gets_a_seats_frames_commands_and_results_and_takes_nothing_from_it() {
    let server = Server::start();
    let (game, ada, bob) = server.duel(json!({})).await;
    let mut stream = server.stream(&bob, "tiles=delta").await;
    stream.frame().await;
    let mut onlookers = Vec::new();
    for unit in ["ada", "player-2"] {
        let mut socket = server
            .connect(&format!("{}/onlook?unit={unit}&token={HOST}", game.path))
            .await
            .ok()
            .unwrap();
        let first = socket.until("onlook").await["frame"].take();
        assert!(
            first["arenaBaseline"].is_object() && first["observation"]["visibleTiles"] != json!([])
        );
        onlookers.push(socket);
    }
    let actions = json!([{"type": "project", "energyAmount": 5.0}]);
    let id = server.act(&ada, json!({"actions": actions, "debug": drawing()})).await.data(202)["commandId"].take();
    server.step(&game, 10).await;

    let (of_ada, of_bob) = (onlookers[0].until("onlook").await, onlookers[1].until("onlook").await);
    assert_eq!(
        of_ada["commands"],
        json!([{"tick": 3, "commandId": id, "actions": actions, "debug": drawing()}])
    );
    assert_eq!(of_bob["commands"], json!([]));
    let (adas, bobs) = (server.frame(&ada, "tiles=delta").await, stream.frame().await);
    assert_eq!(adas["observation"]["actionResults"][0]["commandId"], id);
    assert_eq!(
        adas["observation"]["actionResults"],
        of_ada["frame"]["observation"]["actionResults"]
    );
    assert!(
        adas["observation"]["visibleTiles"] != json!([])
            && bobs["observation"]["incomingHits"] != json!([])
    );
    assert_eq!(bobs["observation"]["incomingHits"], of_bob["frame"]["observation"]["incomingHits"]);
    assert!(!bobs.to_string().contains("flanking"));

    onlookers[0].command(wait()).await;
    assert_eq!(onlookers[0].until("error").await["error"]["code"], "forbidden");
    server.host_action(&game, "reset").await;
    let afresh = eventually(async || {
        Some(onlookers[0].until("onlook").await["frame"].take())
            .filter(|it| it["state"]["generation"] == 2)
    })
    .await;
    assert!(afresh["arenaBaseline"].is_object());
}

#[tokio::test]
async fn a_watch_urls_token_opens_its_own_seat_only_and_only_so_often() {
    let server = Server::start();
    let seat =
        server.post("/api/play", ANYONE, json!({"gaii": "me", "opponent": "idle"})).await.data(201);
    let token = text(&seat["watchUrl"]).split_once("token=").unwrap().1;
    let path = format!("/api/arenas/{}/onlook", text(&seat["arenaId"]));
    for (query, status) in [
        (format!("unit=player-2&token={token}"), 403),
        (format!("token={}", text(&seat["token"])), 403),
        ("unit=me".into(), 401),
        (format!("token={HOST}"), 400),
    ] {
        assert_eq!(
            server.connect(&format!("{path}?{query}")).await.err().unwrap().status,
            status,
            "{query}"
        );
    }
    let mut sockets = Vec::new();
    for _ in 0..8 {
        sockets.push(server.connect(&format!("{path}?token={token}")).await.ok().unwrap());
        assert_eq!(sockets.last_mut().unwrap().until("onlook").await["frame"]["gaii"], "me");
    }
    server.connect(&format!("{path}?token={token}")).await.err().unwrap().error(503, "server-full");
}

#[tokio::test]
async fn a_debug_drawing_is_bounded_and_recorded_and_changes_nothing() {
    let server = Server::start();
    let mut hashes = Vec::new();
    for debug in [drawing(), Value::Null] {
        let (game, ada, _) = server.duel(json!({"seed": 1, "timeLimitSeconds": 1})).await;
        server
            .act(&ada, json!({"actions": [{"type": "move", "headingDegrees": 0}], "debug": debug}))
            .await
            .data(202);
        let replay = server.replay(&server.step(&game, 20).await["state"]["sessionId"], HOST).await;
        hashes.push(verified(&replay)["stateHash"].take());
        let mut recording = tickpit_journal::Recording::open(std::io::Cursor::new(replay)).unwrap();
        let mut entries =
            std::iter::from_fn(|| recording.next_entry().unwrap()).map(|entry| json!(entry));
        assert_eq!(
            entries.find(|entry| entry["step"].is_array()).unwrap()["step"][0]["debug"],
            debug
        );
    }
    assert_eq!(hashes[0], hashes[1]);

    let (_, ada, _) = server.duel(json!({})).await;
    let line = drawing()["lines"][0].take();
    for (debug, field) in [
        (json!({"text": "x".repeat(513)}), "debug.text"),
        (json!({"lines": vec![line; 33]}), "debug.lines"),
        (
            json!({"circles": [{"center": {"x": 1, "y": 1}, "radiusMeters": 1, "color": "url(x)"}]}),
            "debug.circles[0].color",
        ),
    ] {
        let error = server
            .act(&ada, json!({"actions": [{"type": "wait"}], "debug": debug}))
            .await
            .error(400, "invalid-request");
        assert_eq!(error["field"], field);
    }
}

#[tokio::test]
async fn a_spectator_gets_each_event_once_and_the_stats_when_they_change() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    let mut socket =
        server.connect(&format!("{}/spectate?token={HOST}", game.path)).await.ok().unwrap();
    assert_eq!(socket.next().await["world"]["agentStats"]["maxEnergy"], 100.0);
    server.act(&ada, json!({"actions": [{"type": "project", "energyAmount": 5}]})).await.data(202);
    server.step(&game, 10).await;
    let world = socket.next().await["world"].take();
    assert_eq!(
        json!([world["events"][0]["type"], world["events"][0]["tick"], world["agentStats"]]),
        json!(["hit", 15, null])
    );
    server
        .send("PATCH", &game.path, HOST, json!({"agentStats": {"maxEnergy": 200}}))
        .await
        .data(200);
    server.step(&game, 1).await;
    let world = socket.next().await["world"].take();
    assert_eq!(json!([world["events"], world["agentStats"]["maxEnergy"]]), json!([null, 200.0]));
}

#[tokio::test]
async fn a_preview_has_a_templates_map_and_not_the_one_that_its_seed_would_give() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("mine")).unwrap();
    fs::write(
        folder.path().join("mine/maze.toml"),
        "seed = 1\nmap.generate = { width = 21, height = 21 }",
    )
    .unwrap();
    fs::write(folder.path().join("mine/exam.json"), room(json!({"joinCode": "x"})).to_string())
        .unwrap();
    let server = Server::on(folder.into(), "--arenas mine");
    server.get("/api/templates/exam", ANYONE).await.error(401, "unauthorized");
    server.get("/api/templates/nothing", ANYONE).await.error(404, "not-found");
    assert_eq!(
        server.get("/api/templates/exam", HOST).await.data(200)["map"]["rows"],
        room(json!({}))["map"]["rows"]
    );

    let preview = server.get("/api/templates/maze", ANYONE).await.data(200);
    let game = server.lobby(json!({"template": "maze"}), &["ada"]).await;
    let real =
        server.get(&format!("{}/world", game.path), HOST).await.data(200)["world"]["map"].take();
    assert!(
        preview["generated"] == true && preview["map"]["width"] == 21 && preview["map"] != real
    );
    let ended =
        server.send("DELETE", &game.path, HOST, "").await.data(200)["state"]["sessionId"].take();
    assert_eq!(
        server.get(&format!("/api/matches/{}/map", text(&ended)), ANYONE).await.data(200)["map"],
        real
    );
}

#[tokio::test]
async fn replay_view_serves_the_app_and_the_file_to_this_machine_only() {
    let folder = built_app();
    let run = tickpit().current_dir(&folder).args(["run", "duel", "--replay", "a.replay"]).output();
    assert_eq!(outcome(run.unwrap()).0, 0);
    let view = |file: &str| {
        let mut command = tickpit();
        command.current_dir(&folder).args(["replay", "view", file, "--no-open", "--viewer", "app"]);
        command
    };
    let (code, _, stderr) = outcome(view("app/index.html").output().unwrap());
    assert!(code == 2 && stderr.contains("app/index.html"), "{stderr}");

    let mut child = view("a.replay").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let url = line.trim_start_matches("viewing on ").trim_end_matches("#/replay?src=/replay");
    let http = reqwest::Client::builder().no_proxy().timeout(PATIENCE).build().unwrap();
    let fetch = async |path: &str, host: &str| {
        http.get(format!("{url}{path}")).header("host", host).send().await?.bytes().await
    };
    let found = [
        fetch("", "localhost").await,
        fetch("replay", "127.0.0.1").await,
        fetch("replay", "example.com").await,
    ];
    child.kill().and_then(|()| child.wait()).unwrap();
    let [page, replay, refusal] = found.map(Result::unwrap);
    assert!(page == "the app" && replay == fs::read(folder.path().join("a.replay")).unwrap());
    assert!(String::from_utf8_lossy(&refusal).contains("forbidden"));
}

#[tokio::test]
async fn replay_view_serves_a_results_folder_whose_links_open_the_viewer_and_nothing_else_of_it() {
    let folder = built_app();
    fs::write(folder.path().join("in.csv"), "name,player\nZoë,bot:sentry\nb,bot:idle\n").unwrap();
    let command = |args: &str| {
        let mut command = tickpit();
        command.current_dir(&folder).args(args.split(' '));
        command
    };
    assert_eq!(
        outcome(command("tournament duel --entrants in.csv --out out").output().unwrap()).0,
        0
    );
    let mut view = command("replay view out --no-open --viewer app");
    let mut child = view.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let url = line.trim_start_matches("viewing on ");
    let http = reqwest::Client::builder().no_proxy().timeout(PATIENCE);
    let http = http.redirect(reqwest::redirect::Policy::none()).build().unwrap();
    let link = "replays/round-1/zoë+b.replay";
    let mut replies = Vec::new();
    for (path, accept) in [
        ("", "text/html"),
        (link, "text/html"),
        (link, "*/*"),
        ("tournament.json", "*/*"),
        ("..%2Fin.csv", "*/*"),
    ] {
        let reply = http.get(format!("{url}{path}")).header("accept", accept).send().await.unwrap();
        replies.push((
            reply.status().as_u16(),
            reply.headers().get("location").cloned(),
            reply.bytes().await.unwrap(),
        ));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(Vec::from_iter(replies.iter().map(|it| it.0)), [200, 303, 200, 404, 404]);
    assert!(String::from_utf8_lossy(&replies[0].2).contains(&format!("href=\"{link}\"")));
    let source = "%2Fresults%2Freplays%2Fround%2D1%2Fzo%25C3%25AB%2Bb%2Ereplay";
    assert_eq!(replies[1].1.as_ref().unwrap(), &format!("/#/replay?src={source}"));
    assert_eq!(verified(&replies[2].2)["name"], "duel");
}

#[tokio::test]
async fn files_come_compressed_to_those_who_ask_with_tags_that_outlast_a_restart() {
    let (folder, script) = (built_app(), "console.log('again');\n".repeat(500));
    fs::write(folder.path().join("app/assets/main.js"), &script).unwrap();
    let mut server = Server::on(folder.into(), "--viewer app");
    let get = async |server: &Server, path: &str, coding: &str, held: &str| {
        let request = server.request("GET", path, ANYONE).header("accept-encoding", coding);
        let reply = request.header("if-none-match", held).send().await.unwrap();
        let header =
            |name| reply.headers().get(name).map_or("", |it| it.to_str().unwrap()).to_owned();
        assert!(
            reply
                .headers()
                .get_all("vary")
                .iter()
                .any(|it| it.to_str().unwrap().contains("accept-encoding"))
        );
        (
            reply.status().as_u16(),
            header("content-encoding"),
            header("etag"),
            reply.bytes().await.unwrap(),
        )
    };
    let mut tags = Vec::new();
    for path in ["/assets/main.js", "/api/looks/default/mech.glb"] {
        let (_, no_coding, plain_tag, plain) =
            get(&server, path, "gzip;q=0, identity", "\"old\"").await;
        let (status, coding, tag, gzip) = get(&server, path, "br, gzip", &plain_tag).await;
        assert_eq!((status, &*no_coding, &*coding), (200, "", "gzip"), "{path}");
        let mut unpacked = Vec::new();
        std::io::copy(&mut flate2::read::GzDecoder::new(&gzip[..]), &mut unpacked).unwrap();
        assert!(unpacked == plain && 2 * gzip.len() < plain.len(), "{path}");
        tags.push((path, tag));
    }
    server.kill();
    let server = server.successor("--viewer app");
    for (path, tag) in tags {
        assert_eq!(get(&server, path, "gzip", &format!("\"old\", W/{tag}")).await.0, 304, "{path}");
    }
}
