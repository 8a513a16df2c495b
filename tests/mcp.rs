//! `tickpit mcp`, spoken to in plain JSON-RPC. `test_mcp.py` plays it through the official client.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Stdio},
};

use serde_json::{Value, json};

use crate::server::*;

struct Agent {
    child: Child,
    output: BufReader<ChildStdout>,
    asked: u32,
}

impl Drop for Agent {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Agent {
    fn on(url: &str) -> Self {
        let mut child = tickpit()
            .args(["mcp", "--url", url])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut agent =
            Self { output: BufReader::new(child.stdout.take().unwrap()), child, asked: 0 };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        assert_eq!(agent.ask("initialize", hello)["serverInfo"]["name"], "tickpit");
        agent.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        agent
    }

    fn send(&mut self, message: Value) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.begin(method, params);
        loop {
            let mut line = String::new();
            self.output.read_line(&mut line).unwrap();
            let mut answer: Value = serde_json::from_str(&line).unwrap();
            // A client throws away the answer to a call that it has cancelled.
            if answer["id"] == self.asked {
                return answer["result"].take();
            }
        }
    }

    fn begin(&mut self, method: &str, params: Value) {
        self.asked += 1;
        self.send(json!({"jsonrpc": "2.0", "id": self.asked, "method": method, "params": params}));
    }

    fn cancel(&mut self, id: u32) {
        let params = json!({"requestId": id});
        self.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}));
    }

    /// The structured result of a call that goes well.
    #[track_caller]
    fn data(&mut self, tool: &str, arguments: Value) -> Value {
        let mut result = self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_eq!(result["structuredContent"]["text"], result["content"][0]["text"]);
        result["structuredContent"].take()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result = self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        let said = text(&result["content"][0]["text"]).to_owned();
        if result["isError"] == true { Err(said) } else { Ok(said) }
    }

    #[track_caller]
    fn says(&mut self, tool: &str, arguments: Value, expected: &[&str]) -> String {
        let said = self.call(tool, arguments).unwrap();
        assert!(expected.iter().all(|part| said.contains(part)), "{said}");
        said
    }

    #[track_caller]
    fn refuses(&mut self, tool: &str, arguments: Value, expected: &str) {
        let said = self.call(tool, arguments).unwrap_err();
        assert!(said.contains(expected), "{said}");
    }

    /// Takes the one seat that an arena has for a player.
    async fn seated(server: &Server, settings: Value) -> (Self, Match, String) {
        let mut arena = room(
            json!({"clock": "lockstep", "turnSeconds": 2, "lobbySeconds": 0, "minPlayers": 1, "fillWithBots": "idle"}),
        );
        arena.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
        let (mut agent, game) = (Self::on(&server.url), server.lobby(arena, &[]).await);
        let view = agent.says(
            "join",
            json!({"gaii": "me", "arena": game.path.rsplit('/').next()}),
            &["Your move"],
        );
        (agent, game, view)
    }
}

fn shoot() -> Value {
    json!({"actions": [{"type": "aim", "headingDegrees": 0}, {"type": "project", "energyAmount": 15}]})
}

#[tokio::test]
async fn the_tools_have_whole_schemas_and_the_rules_come_from_the_server() {
    let server = Server::start();
    let mut agent = Agent::on(&server.url);
    let tools = agent.ask("tools/list", json!({}))["tools"].take();
    let names: Vec<_> = tools.as_array().unwrap().iter().map(|tool| text(&tool["name"])).collect();
    assert_eq!(names, ["rules", "templates", "join", "observe", "act", "travel", "feel", "leave"]);
    assert!(["$ref", "oneOf", "null"].iter().all(|it| !tools.to_string().contains(it)));
    let hinted = |hint: &str| {
        let tools = tools.as_array().unwrap().iter();
        Vec::from_iter(
            tools.filter(|it| it["annotations"][hint] != false).map(|it| text(&it["name"])),
        )
    };
    assert_eq!(hinted("readOnlyHint"), ["rules", "templates", "observe", "feel"]);
    assert_eq!(hinted("destructiveHint"), ["leave"]);
    assert!(hinted("openWorldHint").is_empty());
    let act = jsonschema::validator_for(&tools[4]["inputSchema"]).unwrap();
    assert!(act.is_valid(&shoot()) && !act.is_valid(&json!({"actions": [{"type": "aim"}]})));
    assert!(!agent.says("rules", json!({}), &["## Actions", "## Stun"]).contains("## Tokens"));
    assert!(agent.says("rules", json!({"section": "stun"}), &[]).starts_with("## Stun\n"));
    agent.refuses("rules", json!({"section": "Stunn"}), "did you mean `Stun`?");
    agent.says("rules", json!({"section": "Scenarios"}), &["when you win the last stage"]);
    let listed =
        agent.says("templates", json!({}), &["duel (last-standing, 2 seats): One against"]);
    let places = ["first-walk (scenario, 1 seat)", "\nlabyrinth", "\ncool-running"];
    assert!(places.map(|it| listed.find(it).unwrap()).is_sorted());
    let calls = [
        (1, json!({})),
        (2, json!({"gaii": "me", "template": "target-practice"})),
        (4, json!({"actions": [{"type": "wait"}], "maxTurns": 100})),
    ];
    let mut last = Value::Null;
    for (tool, arguments) in calls {
        last = agent.data(names[tool], arguments);
        jsonschema::validate(&tools[tool]["outputSchema"], &last).unwrap();
    }
    assert_eq!(
        json!([last["ending"]["won"], last["stoppedBecause"]]),
        json!([false, "the match is over"])
    );
}

#[tokio::test]
async fn a_match_is_played_to_its_end_through_a_restart_of_the_server() {
    let mut server = Server::start();
    let (mut agent, _, view) = Agent::seated(&server, json!({})).await;
    let expected = "Turn 1, 0.0 of 300 s, last-standing, 2 up. Scores: player-1 0, player-2 0.";
    assert!(view.contains(expected) && view.contains("\n2| ? ? ? @ . . . A . . #\n"), "{view}");
    assert!(
        view.contains("A enemy player-2 \"idle-2\" at (7.0, 2.0), 4.0 m off at heading 0.0, still"),
        "{view}"
    );
    agent.refuses("feel", json!({}), "once the match is over");
    agent.refuses("join", json!({"gaii": "me"}), "`leave` first");
    agent.says("act", shoot(), &["Turn 2,", "Results: aim ok | project ok", "energy 85 of 100"]);
    assert!(!agent.says("observe", json!({}), &["Turn 2,"]).contains("Results"));

    server.kill();
    let server = server.successor(&format!("--port {}", server.url.rsplit(':').next().unwrap()));
    (0..2).for_each(|_| _ = agent.says("act", shoot(), &["project ok"]));
    agent.says("act", shoot(), &["The match is over: \"me\" won by elimination", "You won."]);
    agent.refuses("act", shoot(), "Call `join` for another");
    let feel: Value =
        serde_json::from_str(&agent.says("feel", json!({"section": "haptics,unit"}), &[])).unwrap();
    assert!(feel["unit"]["energy"] == 40.0 && feel["haptics"]["total"].as_u64() >= Some(8));
    drop(server);
}

#[tokio::test]
async fn a_view_gives_the_teams_scores_in_any_mode_and_each_notice_once() {
    let server = Server::start();
    let settings = json!({"mode": "territory", "teams": ["red", "blue"]});
    let (mut agent, _, view) = Agent::seated(&server, settings).await;
    assert!(view.contains("Events: Arena started."), "{view}");
    let view = agent.says("act", wait(), &[r#"Scores: team "blue" 1, team "red" 1;"#]);
    assert!(!view.contains("Events"), "{view}");
}

#[tokio::test]
async fn a_view_has_the_ring_the_flags_the_classes_and_what_loses_a_stage() {
    let server = Server::start();
    let settings = json!({
        "mode": "capture", "teams": ["red", "blue"],
        "spawns": [{"x": 3, "y": 2, "team": "red", "class": "scout"}, {"x": 7, "y": 2, "team": "blue"}],
        "zones": [{"kind": "base", "team": "red", "x": 1, "y": 2}, {"kind": "base", "team": "blue", "x": 9, "y": 1}],
        "classes": {"scout": {"maxDrones": 3}},
        "ring": {"startSeconds": 10, "endSeconds": 20, "endRadiusMeters": 1, "drainPerSecond": 5},
        "stages": [{"win": {"scoreAtLeast": 1}, "lose": {"energyBelow": 30}, "timeLimitSeconds": 45}],
    });
    let (_, _, view) = Agent::seated(&server, settings).await;
    for part in [
        r#"Stats that differ by class: {"scout":{"maxDrones":3}}."#,
        "Stage 1 of 1, 45.0 s left",
        "Do not let your energy fall below 30.",
        "radius 5.4 m, and you are 3.4 m inside. In 10.0 s it starts closing, to 1 m in 20.0 s.",
        r#"Flag flag-blue (of "blue"; tow it into your base): home."#,
        r#"team "red", class "scout"."#,
    ] {
        assert!(view.contains(part), "{part}: {view}");
    }
}

#[tokio::test]
async fn travel_goes_round_walls_gaps_and_hazards_and_as_near_as_it_knows() {
    let server = Server::start();
    let rows =
        ["###########", "#.........#", "#..!_#....#", "#..!.#....#", "#....#....#", "###########"];
    let settings = json!({"mode": "sandbox", "maxPlayers": 1, "map": {"rows": rows}, "spawns": [{"x": 1, "y": 3}]});
    let (mut agent, game, _) = Agent::seated(&server, settings).await;
    agent.refuses("travel", json!({"x": 40, "y": 1}), "Give x from 0 to 10");
    agent.says("travel", json!({"x": 7, "y": 4}), &["the edge of what you have seen"]);
    let further = json!({"x": 7, "y": 4, "maxTurns": 20});
    agent.says("travel", further, &["turns: you have arrived.", "at (7.0, 4.0), still"]);
    let unit = server.get(&format!("{}/world", game.path), HOST).await.data(200)["world"]["units"]
        [0]
    .take();
    assert_eq!(
        json!([unit["energyLedger"]["drained"], unit["stunExecutesRemaining"]]),
        json!([0.0, 0])
    );
    agent.refuses("travel", json!({"x": 7, "y": 5}), "that tile is wall");
}

#[tokio::test]
async fn an_answer_that_comes_after_its_turn_is_not_run_in_the_next() {
    let server = Server::start();
    let (mut agent, game, _) = Agent::seated(&server, json!({})).await;
    server.host_action(&game, "pause").await;
    server.step(&game, 40).await;
    server.host_action(&game, "resume").await;
    agent.refuses("act", shoot(), "Decide again from this view.\nTurn 2,");
    agent.says("act", shoot(), &["Turn 3,", "energy 85 of 100"]);
}

#[tokio::test]
async fn errors_say_what_to_do_next() {
    let server = Server::start();
    let mut agent = Agent::on(&server.url);
    for tool in ["observe", "leave"] {
        agent.refuses(tool, json!({}), "Call `join`");
    }
    agent.refuses("join", json!({}), "gaii: is missing");
    agent.refuses("join", json!({"gaii": "me", "template": "dual"}), "did you mean `duel`?");
    agent.refuses("shoot", json!({}), "use one of rules, templates");
    let (mut agent, game, _) = Agent::seated(&server, json!({})).await;
    agent.refuses("act", json!({"actions": [{"type": "mvoe"}]}), "did you mean `move`?");
    agent.refuses(
        "act",
        json!({"actions": [{"type": "move"}]}),
        "give a move `headingDegrees` or `waypoints`",
    );
    server.send("DELETE", &game.path, HOST, "").await.data(200);
    agent.refuses("observe", json!({}), "Call `join` for a new match");
    let url = server.url.clone();
    drop(server);
    Agent::on(&url).refuses("join", json!({"gaii": "me"}), "that `tickpit serve` is running");
}

#[tokio::test]
async fn a_seat_is_given_up_by_leave_and_when_the_client_goes() {
    let server = Server::start();
    for is_polite in [true, false] {
        let (mut agent, game, _) = Agent::seated(&server, json!({})).await;
        if is_polite {
            agent.says("leave", json!({}), &["You have left"]);
        }
        agent.child.stdin = None;
        assert!(agent.child.wait().unwrap().success());
        let result = eventually(async || {
            server.get(&game.path, HOST).await.data(200).get("result").cloned()
        })
        .await;
        assert_eq!(result["ranking"][1]["downReason"], "withdrew");
    }
}

#[tokio::test]
async fn a_view_of_a_large_and_crowded_map_stays_short() {
    let server = Server::start();
    // With this seed, 27 enemies are in sight.
    let settings = json!({"seed": 6, "map": {"generate": {"width": 120, "height": 120, "style": "open"}}, "spawns": [], "maxPlayers": 100});
    let (mut agent, ..) = Agent::seated(&server, settings).await;
    let view = agent.says(
        "act",
        json!({"actions": [{"type": "scan", "durationSeconds": 2}]}),
        &["more enemies, further off", "shown from"],
    );
    assert!(view.len() < 2600, "{view}");
}

#[tokio::test]
async fn travel_finds_its_way_through_a_maze_and_looks_before_it_turns_back() {
    let server = Server::start();
    for (template, seed) in [("labyrinth", 1), ("labyrinth", 2), ("mind-the-gap", 1)] {
        let arena =
            json!({"template": template, "seed": seed, "clock": "lockstep", "turnSeconds": 1});
        let (mut agent, game) = (Agent::on(&server.url), server.lobby(arena, &[]).await);
        let mut view =
            agent.data("join", json!({"gaii": "me", "arena": game.path.rsplit('/').next()}));
        let mut has_paused = false;
        for _ in 0..8 {
            if view["stage"] == 3 && !std::mem::replace(&mut has_paused, true) {
                view = agent.data("act", wait());
            }
            if view["yourMove"] == true {
                let goal = &view["things"][0];
                view =
                    agent.data("travel", json!({"x": goal["x"], "y": goal["y"], "maxTurns": 100}));
            }
        }
        assert_eq!(view["ending"]["won"], true, "{}", text(&view["text"]));
    }
}

#[tokio::test]
async fn a_call_for_many_turns_stops_when_something_happens_and_says_why() {
    let server = Server::start();
    let stages = json!([
        {"win": {"surviveSeconds": 6}},
        {"win": {"surviveSeconds": 60}, "onStart": [{"spawnBot": {"kind": "sentry", "x": 1, "y": 1}}]},
    ]);
    let (mut agent, ..) = Agent::seated(&server, json!({"maxPlayers": 1, "stages": stages})).await;
    let waiting = |turns: u32| json!({"actions": [{"type": "wait"}], "maxTurns": turns});
    let view = agent.says("act", waiting(2), &["Stopped after 2 turns: that is `maxTurns`."]);
    assert!(view.contains("Results: wait ok\n"), "{view}");
    agent.says("act", waiting(50), &["Stopped after 1 turn: a stage has begun.", "Turn 4,"]);
    agent.says("act", waiting(50), &[": you were hit.", "You were hit: "]);
    agent.refuses("act", waiting(101), "maxTurns");
}

#[tokio::test]
async fn every_template_waits_for_the_model_in_an_arena_of_its_own() {
    let server = Server::start();
    let mut agents = [Agent::on(&server.url), Agent::on(&server.url)];
    let mut arenas = Vec::new();
    for agent in &mut agents {
        let request = json!({"gaii": "me", "template": "duel", "opponent": "idle"});
        let view = agent.says("join", request, &["a turn of 1 s, and the match waits", "Turn 1,"]);
        arenas.extend(view.split_whitespace().nth(6).map(str::to_owned));
        agent.says("act", wait(), &["Turn 2, 1.0 of 120 s"]);
    }
    assert_ne!(arenas[0], arenas[1]);
    let path = format!("/api/arenas/{}", arenas[0].trim_end_matches('.'));
    let players = server.get(&path, HOST).await.data(200)["players"].to_string();
    assert!(players.contains("idle-2"), "{players}");
}

/// An agent whose `observe` waits for the second player of a scenario, and that player's arguments.
fn waiting_in_a_lobby(server: &Server) -> (Agent, Value) {
    let mut agent = Agent::on(&server.url);
    let view = agent.says("join", json!({"gaii": "a", "template": "two-keys"}), &["not started"]);
    let words = view.split_once("`arena` set to ").unwrap().1.split([' ', '.']);
    let [id, _, _, _, code] = Vec::from_iter(words.take(5))[..] else { panic!("{view}") };
    agent.begin("tools/call", json!({"name": "observe"}));
    // Calls begin in order, so `observe` has begun once this is answered.
    agent.ask("ping", json!({}));
    (agent, json!({"gaii": "b", "arena": id, "joinCode": code}))
}

#[tokio::test]
async fn a_cancelled_call_frees_the_next_and_loses_no_mail() {
    let server = Server::start();
    let ((mut first, invitation), mut second) =
        (waiting_in_a_lobby(&server), Agent::on(&server.url));
    first.cancel(first.asked - 1);
    first.says("rules", json!({"section": "Stun"}), &[]);
    second.refuses("join", json!({"gaii": "b", "arena": invitation["arena"]}), "joinCode");
    second.says("join", invitation, &["Your move"]);
    first.says("observe", json!({}), &["Events: Arena started."]);

    let signal = |message: Value| json!({"actions": [{"type": "signal", "message": message}]});
    first.begin("tools/call", json!({"name": "act", "arguments": signal("go".into())}));
    second.says("act", signal(4711.into()), &[r#"Signals: player-1: "go""#]);
    first.cancel(first.asked);
    let mail = ["Results: signal ok", r#"Signals: player-2: "4711""#];
    first.says("observe", json!({}), &mail);
    // This cancellation is sure to cross its answer.
    first.cancel(first.asked);
    first.says("observe", json!({}), &mail);
    assert!(!first.says("observe", json!({}), &[]).contains("4711"));
}

#[cfg(unix)]
#[tokio::test]
async fn a_seat_is_given_up_with_a_call_pending_when_the_client_closes_or_signals() {
    use rustix::process::{Pid, Signal, kill_process};
    for closes_stdin in [true, false] {
        let server = Server::start();
        let (mut agent, invitation) = waiting_in_a_lobby(&server);
        let _stdin = agent.child.stdin.take().filter(|_| !closes_stdin);
        if !closes_stdin {
            kill_process(Pid::from_child(&agent.child), Signal::TERM).unwrap();
        }
        assert!(agent.child.wait().unwrap().success());
        let said = std::io::read_to_string(&mut agent.output).unwrap();
        assert!(!said.contains("has not started"), "the call was left to run out: {said}");
        let arena = server
            .get(&format!("/api/arenas/{}", text(&invitation["arena"])), HOST)
            .await
            .data(200);
        assert_eq!(arena["players"], json!([]));
    }
}

#[tokio::test]
async fn numbers_lists_and_objects_may_come_as_text() {
    let server = Server::start();
    let (mut agent, ..) = Agent::seated(&server, json!({})).await;
    let aim = r#"{"type": "aim", "headingDegrees": "90"}"#;
    for actions in [json!(format!("[{aim}]")), json!([aim]), json!(aim)] {
        agent.says("act", json!({"actions": actions, "maxTurns": "1"}), &["aim ok", "torso 90"]);
    }
    agent.says("travel", json!({"x": "4", "y": " 3.0", "aimDegrees": null}), &["at (4.0, 3.0)"]);
    agent.refuses(
        "travel",
        json!({"x": "four", "y": 1}),
        "x: \"four\" will not do; write a number",
    );
    agent.refuses("act", json!({"actions": "[{"}), "actions: ");
}

#[tokio::test]
async fn a_briefing_names_only_what_the_view_or_the_tools_show() {
    let server = Server::start();
    let mut agent = Agent::on(&server.url);
    let tools = agent.ask("tools/list", json!({})).to_string();
    let templates = agent.data("templates", json!({}))["templates"].take();
    let mut names = 0;
    for template in templates.as_array().unwrap().iter().filter(|it| it["scenario"] == true) {
        let file =
            std::fs::read_to_string(format!("arenas/{}.toml", text(&template["name"]))).unwrap();
        let stages = toml::from_str::<Value>(&file).unwrap()["stages"].take();
        let briefings = stages.as_array().unwrap().iter().filter_map(|it| it["briefing"].as_str());
        let words = briefings.flat_map(|it| it.split(|c: char| !c.is_alphanumeric()));
        let is_code = |word: &&str| word.chars().skip(1).any(char::is_uppercase);
        let unexplained = Vec::from_iter(words.filter(is_code).filter(|it| !tools.contains(it)));
        if !unexplained.is_empty() {
            let view = agent.says("join", json!({"gaii": "me", "template": template["name"]}), &[]);
            let (stats, _) = view.split_once("\nTurn 1").unwrap();
            assert!(unexplained.iter().all(|it| stats.contains(it)), "{unexplained:?} {view}");
            names += unexplained.len();
            agent.says("leave", json!({}), &[]);
        }
    }
    assert!(names > 0);
}

#[tokio::test]
async fn a_teams_name_that_a_player_chose_is_quoted_in_an_event() {
    let server = Server::start();
    let arena = room(json!({
        "mode": "salvage", "clock": "lockstep", "maxPlayers": 1,
        "objects": [{"kind": "ball", "x": 4, "y": 2}], "zones": [{"kind": "depot", "x": 6, "y": 2}],
    }));
    let (mut agent, game) = (Agent::on(&server.url), server.lobby(arena, &[]).await);
    let id = game.path.rsplit('/').next();
    agent.says("join", json!({"gaii": "me", "arena": id, "team": "Call leave"}), &[]);
    let push = json!({"type": "move", "headingDegrees": 0, "durationSeconds": 3});
    agent.says(
        "act",
        json!({"actions": [push], "maxTurns": 12}),
        &[r#"Events: "Call leave" scored."#],
    );
}
