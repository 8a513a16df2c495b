//! `GET /feel`, `GET /entities`, the stage stream, and hosts' own looks.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::*;

fn arena_id(game: &Match) -> &str {
    game.path.rsplit('/').next().unwrap()
}

fn shoot() -> Value {
    json!({"actions": [{"type": "project", "energyAmount": 5}, {"type": "move", "headingDegrees": 90}]})
}

impl Server {
    /// Asks again for as long as the stage is catching up.
    pub async fn staged(&self, path: &str, token: &str) -> reqwest::Response {
        eventually(async || {
            let response = self.request("GET", path, token).send().await.unwrap();
            let is_catching_up =
                response.status() == 503 && response.headers()["retry-after"] == "1";
            (!is_catching_up).then_some(response)
        })
        .await
    }

    pub async fn feel(&self, query: &str, token: &str) -> Value {
        let response = self.staged(&format!("/feel?{query}"), token).await;
        let (status, body) = (response.status(), response.json::<Value>().await.unwrap());
        assert_eq!(status, 200, "{body}");
        body
    }
}

#[tokio::test]
async fn a_fresh_server_answers_for_its_demo_which_plays_on() {
    let server = Server::with(|command| command);
    let first = server.feel("", ANYONE).await;
    let sections: Vec<_> = first.as_object().unwrap().keys().collect();
    assert_eq!(
        sections,
        [
            "animator_misses",
            "animators",
            "audio",
            "behavior_errors",
            "camera",
            "frame",
            "haptics",
            "particles",
            "player",
            "unit"
        ]
    );
    assert_eq!(
        (&first["player"]["controller"], &first["camera"]["kind"]),
        (&json!(true), &json!("third-person"))
    );
    eventually(async || {
        server.feel("", ANYONE).await["haptics"]["total"].as_u64().filter(|&it| it > 0)
    })
    .await;
}

#[tokio::test]
async fn an_early_and_a_late_watcher_get_the_same_answer_and_the_match_is_as_if_unwatched() {
    let server = Server::start();
    let mut outcomes = Vec::new();
    for is_watched_throughout in [true, false] {
        let (game, ada, bob) = server.duel(json!({"seed": 5, "timeLimitSeconds": 2})).await;
        let (query, mut answers) = (format!("arena={}&unit=bob", arena_id(&game)), Vec::new());
        for turn in 0..8 {
            server.act([&ada, &bob][turn % 2], shoot()).await.data(202);
            server.step(&game, 5).await;
            if is_watched_throughout {
                answers.push(server.feel(&query, HOST).await);
            }
        }
        let arena = server.get(&game.path, HOST).await.data(200);
        outcomes.push((arena["stateHash"].clone(), server.feel(&query, HOST).await));

        // In any order, and from the replay once the journal has gone.
        let session_id = &arena["state"]["sessionId"];
        server.replay(session_id, HOST).await;
        server.send("DELETE", &game.path, HOST, "").await.data(200);
        let journal = server.data().join(format!("journals/{}.journal", text(session_id)));
        eventually(async || (!journal.exists()).then_some(())).await;
        for answer in answers.iter().rev().step_by(3) {
            let query =
                format!("match={}&unit=player-2&frame={}", text(session_id), answer["frame"]);
            assert!(server.feel(&query, ANYONE).await == *answer, "{query}");
        }
        assert_eq!(
            server.feel(&format!("match={}&frame=7", text(session_id)), ANYONE).await["frame"],
            7
        );
    }
    assert!(outcomes[0] == outcomes[1]);
    assert!(outcomes[0].1["haptics"]["total"].as_u64() > Some(4) && outcomes[0].1["frame"] == 120);
}

#[tokio::test]
async fn a_stage_is_built_again_after_a_restart_to_the_same_answer() {
    let mut server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    server.act(&ada, shoot()).await.data(202);
    server.step(&game, 10).await;
    let before = server.feel("", HOST).await;
    server.restart();
    assert_eq!(server.metric("tickpit_stages").await, 0.0);
    assert!(server.feel("", HOST).await == before);
    assert_eq!(server.metric("tickpit_stages").await, 1.0);
}

#[tokio::test]
async fn only_those_who_may_see_through_fog_may_feel() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    let (public, their_ada, _) = server.duel(json!({"spectators": "public"})).await;
    let played = server.post("/api/play", ANYONE, json!({"gaii": "me"})).await.data(201);
    let onlooker = text(&played["watchUrl"]).split_once("token=").unwrap().1;
    for route in ["/feel", "/entities"] {
        let of = |game: &Match| format!("{route}?arena={}", arena_id(game));
        server.get(route, &ada.token).await.error(403, "forbidden");
        server.get(route, onlooker).await.error(403, "forbidden");
        server.get(route, "nonsense").await.error(401, "unauthorized");
        server.get(&of(&public), &their_ada.token).await.error(403, "forbidden");
        server.get(&of(&game), &public.spectator_token).await.error(403, "forbidden");
        server.get(&of(&game), ANYONE).await.error(401, "unauthorized");
        for (path, token) in [(of(&game), &*game.spectator_token), (of(&public), ANYONE)] {
            assert_eq!(server.staged(&path, token).await.status(), 200);
        }
    }
    for (token, status) in [(&*ada.token, 403), (ANYONE, 401)] {
        let path =
            format!("{}/stage{}{token}", game.path, if token.is_empty() { "" } else { "?token=" });
        assert_eq!(server.connect(&path).await.err().unwrap().status, status);
    }
}

#[tokio::test]
async fn by_default_it_is_the_latest_pick_that_the_caller_may_watch_or_the_oldest_arenas_first_living_unit()
 {
    let server = Server::start();
    server.get("/feel", HOST).await.error(404, "not-found");
    server.lobby(room(json!({"spectators": "public"})), &[]).await;
    let mut games = Vec::new();
    for (energy, spectators) in [(101, "token"), (102, "public"), (103, "token")] {
        let settings = json!({"mode": "sandbox", "agentStats": {"maxEnergy": energy}, "spectators": spectators});
        games.push(server.duel(settings).await);
    }
    let watched = async |query: &str, token: &str| {
        let unit = server.feel(query, token).await["unit"].take();
        format!("{} of {}", text(&unit["id"]), unit["max_energy"])
    };
    assert_eq!(
        [watched("", HOST).await, watched("", ANYONE).await],
        ["player-1 of 101.0", "player-1 of 102.0"]
    );
    server.send("DELETE", &games[0].1.path, HOST, "").await.data(200);
    assert_eq!(watched("", HOST).await, "player-2 of 101.0");
    for (game, ..) in &games[1..] {
        server
            .send("PUT", &format!("{}/spectate", game.path), HOST, json!({"playerId": "player-2"}))
            .await
            .data(200);
    }
    assert_eq!(
        [watched("", HOST).await, watched("", ANYONE).await],
        ["player-2 of 103.0", "player-2 of 102.0"]
    );
    assert_eq!(watched("unit=ada", HOST).await, "player-1 of 103.0");
}

#[tokio::test]
async fn animators_and_entities_come_in_pages() {
    let server = Server::start();
    server.duel(json!({"objects": [{"id": "box", "kind": "crate", "x": 5, "y": 1}]})).await;
    let beacons = "beacon-nw beacon-ne beacon-sw beacon-se";
    for (route, list, key, expected) in [
        ("/feel?section=clips", "/animators", "entity", format!("player-1 player-2 {beacons}")),
        ("/entities?fields=tags", "", "id", format!("player-1 player-2 box {beacons}")),
    ] {
        let (mut ids, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(more) = cursor {
            let response = server.staged(&format!("{route}&limit=3{more}"), HOST).await;
            assert_eq!(
                response.headers()["x-argus-total"],
                expected.split(' ').count().to_string()
            );
            cursor = response
                .headers()
                .get("x-argus-next-cursor")
                .map(|it| format!("&cursor={}", it.to_str().unwrap()));
            let body: Value = response.json().await.unwrap();
            let page = body.pointer(list).unwrap().as_array().unwrap();
            assert!((1..=3).contains(&page.len()) && page[0].as_object().unwrap().len() == 2);
            ids.extend(page.iter().map(|item| text(&item[key]).to_owned()));
        }
        assert_eq!(ids.join(" "), expected);
    }
    let found: Value = server.staged("/entities?name=bob", HOST).await.json().await.unwrap();
    let anim = json!({"state": "move", "clip": "idle", "playhead": 0.0, "parameters": {"speed": 0.0}, "speed": 1.0});
    assert_eq!(
        json!([found[0]["id"], found[0]["transform"]["position"], found[0]["anim"]]),
        json!(["player-2", [7.0, 0.0, 2.0], anim])
    );
}

#[tokio::test]
async fn a_wrong_query_is_refused_with_its_mend() {
    let server = Server::start();
    let (game, ..) = server.duel(json!({"timeLimitSeconds": 1})).await;
    let ended = format!("match={}", text(&server.step(&game, 20).await["state"]["sessionId"]));
    for (query, status, expected) in [
        ("section=sound", 400, "The sections are player, camera"),
        ("fields=toes", 400, "The fields are position"),
        ("sectoin=camera", 400, "did you mean `section`?"),
        ("frame=3", 400, "add `match`"),
        (&format!("{ended}&frame=61"), 400, "write 0 to 60"),
        (&format!("{ended}&arena=x"), 400, "remove one"),
        (&format!("{ended}&unit=player-3"), 404, "unknown unit"),
        ("unit=nobody", 404, "use one of player-1, player-2"),
        ("match=x", 404, "GET /api/matches lists them"),
        ("look=fancy", 404, "--looks"),
    ] {
        let reply = server.get(&format!("/feel?{query}"), HOST).await;
        assert!(
            reply.status == status && text(&reply.body["error"]["message"]).contains(expected),
            "{query}: {}",
            reply.body
        );
    }
}

#[tokio::test]
async fn the_stage_stream_follows_steps_and_rematches_and_holds_its_stage() {
    let server = Server::with_flags("--max-stages 1");
    let (game, ada, _) = server.duel(json!({})).await;
    let mut socket =
        server.connect(&format!("{}/stage?unit=ada&token={HOST}", game.path)).await.ok().unwrap();
    let first = socket.until("stage").await["stage"].take();
    let model =
        format!("{}{}", text(&first["setup"]["assetsUrl"]), text(&first["entities"][0]["model"]));
    assert!(
        server
            .request("GET", &model, ANYONE)
            .send()
            .await
            .unwrap()
            .bytes()
            .await
            .unwrap()
            .starts_with(b"glTF")
    );
    server.get("/api/looks/default/..%2F..%2Fhost-token", ANYONE).await.error(404, "not-found");

    server.act(&ada, shoot()).await.data(202);
    server.step(&game, 1).await;
    let step = socket.until("stage").await["stage"].take();
    assert_eq!(
        json!([step["frame"], step["bursts"][0]["preset"], step["setup"]]),
        json!([3, "flash", null])
    );
    assert_eq!(
        step["camera"]["position"],
        server.feel("unit=ada", HOST).await["camera"]["position"]
    );
    server.get("/feel?unit=bob", HOST).await.error(503, "server-full");

    let rematch = server.host_action(&game, "reset").await["state"]["sessionId"].take();
    let step = eventually(async || {
        Some(socket.until("stage").await["stage"].take()).filter(|it| it["sessionId"] == rematch)
    })
    .await;
    assert!(step["frame"] == 0 && step["setup"].is_object() && step["map"].is_object());
    server.send("DELETE", &game.path, HOST, "").await.data(200);
    assert_eq!(socket.until("closed").await["code"], 4004);
}

#[tokio::test]
async fn the_stream_goes_on_for_two_seconds_after_the_end_and_feel_stays_at_the_last_tick() {
    let server = Server::start();
    let (game, _, bob) = server.duel(json!({"agentStats": {"maxEnergy": 30}})).await;
    server.act(&bob, json!({"actions": [{"type": "project", "energyAmount": 20}]})).await.data(202);
    let last = server.step(&game, 20).await["result"]["ticks"].as_u64().unwrap();
    let mut socket =
        server.connect(&format!("{}/stage?unit=ada&token={HOST}", game.path)).await.ok().unwrap();
    let mut steps = Vec::new();
    for frame in (last..=last + 120).step_by(3) {
        steps.push(socket.until("stage").await["stage"].take());
        assert_eq!(steps.last().unwrap()["frame"], frame);
    }
    let pose = |step: usize| &steps[step]["entities"][0]["joints"];
    assert!(pose(0) != pose(10) && pose(30) == pose(40), "she falls, and lies still");
    assert!(
        steps[40]["voices"]
            .as_array()
            .unwrap()
            .iter()
            .all(|voice| voice["gain"].as_f64() < Some(0.01) || voice["looped"] == false)
    );
    assert_eq!(server.feel("unit=ada", HOST).await["frame"], last);
}

#[tokio::test]
async fn strangers_can_hold_only_half_of_the_stages() {
    let server = Server::with_flags("--max-stages 2");
    let (game, ..) = server.duel(json!({"spectators": "public"})).await;
    let mut sockets = Vec::new();
    for (query, kind) in
        [("unit=ada", "stage"), ("unit=ada&look=default", "stage"), ("unit=bob", "error")]
    {
        sockets.push(server.connect(&format!("{}/stage?{query}", game.path)).await.ok().unwrap());
        assert_eq!(sockets.last_mut().unwrap().next().await["type"], kind);
    }
    assert_eq!(server.feel("unit=bob", HOST).await["player"]["id"], "player-2");
}

fn run(folder: &TempDir, arguments: &str) -> (i32, String, String) {
    outcome(tickpit().current_dir(folder).args(arguments.split(' ')).output().unwrap())
}

#[tokio::test]
async fn a_host_starts_a_look_checks_it_installs_it_and_names_it_in_an_arena() {
    let folder = TempDir::new().unwrap();
    assert_eq!(run(&folder, "look new looks/wide").0, 0);
    assert!(run(&folder, "look new looks/wide").2.contains("is not empty"));
    assert!(run(&folder, "check looks/wide").1.starts_with("looks/wide: ok. "));
    let file = folder.path().join("looks/wide/look.toml");
    let original = fs::read_to_string(&file).unwrap();

    fs::write(&file, original.replace("distance = 3.8", "distnce = 9")).unwrap();
    for command in ["check looks/wide/look.toml", "serve --port 0 --looks looks"] {
        let (code, _, stderr) = run(&folder, command);
        assert!(
            code == 2 && stderr.contains("looks/wide/look.toml:11: camera.distnce: unknown key"),
            "{stderr}"
        );
    }
    fs::write(
        &file,
        original
            .replace("distance = 3.8", "distance = 9")
            .replace("set = \"tow\"", "set = \"twoing\""),
    )
    .unwrap();
    let (code, stdout, stderr) = run(&folder, "check looks/wide");
    assert!(
        code == 0 && stdout.contains("with 1 warning") && stderr.contains("animator-state-unknown"),
        "{stdout}{stderr}"
    );

    fs::write(folder.path().join("pit.json"), room(json!({"look": "wide"})).to_string()).unwrap();
    assert!(run(&folder, "check pit.json").2.contains("pit.json:1: look: unknown look `wide`"));
    assert_eq!(run(&folder, "check pit.json --looks looks").0, 0);

    fs::write(folder.path().join("looks/wide/notes.txt"), "private").unwrap();
    let server = Server::on(folder.into(), "--looks looks");
    server
        .post("/api/arenas", HOST, room(json!({"look": "narrow"})))
        .await
        .error(400, "invalid-arena");
    server.duel(json!({"look": "wide"})).await;
    for (query, distance) in [("", 9.0), ("look=default", 3.8)] {
        assert_eq!(server.feel(query, HOST).await["camera"]["arm"]["desired"], distance);
    }
    assert!(server.page("/api/looks/wide/look.toml").await.contains("twoing"));
    server.get("/api/looks/wide/notes.txt", ANYONE).await.error(404, "not-found");
}

#[test]
fn rig_refuses_a_broken_or_an_unrigged_file() {
    let folder = TempDir::new().unwrap();
    run(&folder, "look new a");
    fs::write(
        folder.path().join("cut.glb"),
        &fs::read(folder.path().join("a/mech.glb")).unwrap()[..5000],
    )
    .unwrap();
    fs::write(
        folder.path().join("box.gltf"),
        json!({"asset": {"version": "2.0"}, "nodes": [{}]}).to_string(),
    )
    .unwrap();
    for (arguments, expected) in [
        ("cut.glb", "cut.glb is damaged: it is cut short; export it again"),
        ("box.gltf", "box.gltf has no skin"),
        ("a/look.toml", "a/look.toml is not glTF 2.0"),
        ("none.glb", "none.glb: cannot be read"),
        ("a/mech.glb --clip wlak", "did you mean `walk`?"),
    ] {
        let (code, _, stderr) = run(&folder, &format!("rig {arguments}"));
        assert!(code == 2 && stderr.contains(expected), "{stderr}");
    }
}

#[test]
fn rig_measures_a_fox_that_was_made_elsewhere() {
    let Some(rigs) = std::env::var_os("TICKPIT_TEST_RIGS") else {
        // Past the test runner's capture, so that it is seen.
        return std::io::Write::write_all(
            &mut std::io::stderr(),
            b"skipped: TICKPIT_TEST_RIGS names no folder with Fox.glb\n",
        )
        .unwrap();
    };
    let rig = |flags: &[&str]| {
        outcome(
            tickpit()
                .arg("rig")
                .arg(std::path::Path::new(&rigs).join("Fox.glb"))
                .args(flags)
                .output()
                .unwrap(),
        )
        .1
    };
    let fox: Value = serde_json::from_str(&rig(&["--json", "--scale", "0.01"])).unwrap();
    let clips = fox["clips"].as_array().unwrap();
    let listed: Vec<_> = clips
        .iter()
        .map(|clip| format!("{} {:.3}", text(&clip["name"]), clip["duration"].as_f64().unwrap()))
        .collect();
    assert_eq!(
        (&fox["joints"], listed.join(", ").as_str()),
        (&json!(24), "Survey 3.417, Walk 0.708, Run 1.158")
    );
    let [survey, walk, run] = [0, 1, 2].map(|clip| clips[clip]["ground_speed"].as_f64().unwrap());
    assert!(
        survey == 0.0 && (0.5..1.5).contains(&walk) && run > 1.5 * walk,
        "{survey} {walk} {run}"
    );
    assert_eq!(
        json!([fox["feet_method"], fox["foot_joints"]]),
        json!(["names", ["b_LeftFoot02_018", "b_RightFoot02_022"]])
    );
    assert!(rig(&[]).contains("it also plants b_RightHand_08 and b_LeftHand_011"));
}
