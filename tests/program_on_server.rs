//! `tickpit bot --exec`, reserved seats, and a time bank on a real server.
#![cfg(unix)]

use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::{
    exec::{answering, lines},
    server::*,
};

const GO_EAST: &str = r#"{"type": "move", "headingDegrees": 0, "speedMetersPerSecond": 1}"#;

/// An arena whose two seats are reserved, with their tokens.
async fn reserved(server: &Server, settings: Value) -> (String, [String; 2]) {
    let mut arena = room(settings);
    arena["seats"] = json!([{"gaii": "Zoë/1"}, {"gaii": "bob"}]);
    let created = server.post("/api/arenas", HOST, arena).await.data(201);
    (
        text(&created["arenaId"]).into(),
        [0, 1].map(|seat| text(&created["seats"][seat]["token"]).into()),
    )
}

fn bot(server: &Server, token: &str, player: &[&str]) -> Child {
    let mut bot = tickpit();
    bot.args(["bot", "--json", "--url", &server.url]).args(player).env("TICKPIT_SEAT_TOKEN", token);
    bot.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Plays a program that logs its input against `idle`. Returns the result, and what the program read.
async fn play(settings: Value) -> (Value, Vec<Value>) {
    let server = Server::start();
    let (_, [own, other]) = reserved(&server, settings).await;
    let (program, idle) =
        (bot(&server, &own, &["--exec", &answering(GO_EAST)]), bot(&server, &other, &["idle"]));
    let (code, stdout, stderr) = outcome(program.wait_with_output().unwrap());
    assert_eq!((code, outcome(idle.wait_with_output().unwrap()).0), (0, 0), "{stderr}");
    (lines(&stdout).remove(0), lines(stderr.split_once('\n').unwrap().1))
}

#[tokio::test]
async fn in_lockstep_a_program_in_a_reserved_seat_plays_the_very_match_that_it_plays_under_run() {
    let settings = json!({"clock": "lockstep", "seed": 3, "timeLimitSeconds": 2});
    let (served, read) = play(settings.clone()).await;
    assert!(served["ranking"].as_array().unwrap().iter().any(|it| it["gaii"] == "Zoë/1"));
    assert_eq!(read.iter().filter(|it| it["type"] == "ack").count(), 8);
    assert_eq!(read.last().unwrap()["result"], served);

    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("room.json"), room(settings).to_string()).unwrap();
    let flags = ["run", "room.json", "--json", "--exec", &answering(GO_EAST), "--bot", "idle"];
    let (_, stdout, _) = outcome(tickpit().current_dir(&folder).args(flags).output().unwrap());
    assert_eq!(lines(&stdout)[0]["stateHash"], served["stateHash"]);
}

#[tokio::test]
async fn in_real_time_it_is_asked_at_most_four_times_a_second_and_misses_no_result() {
    let (_, read) = play(json!({"clock": "realtime", "timeLimitSeconds": 2})).await;
    let asked = read.iter().map(|it| &it["frame"]["state"]).filter(|it| it["awaitingYou"] == true);
    let ticks = Vec::from_iter(asked.map(|state| state["tick"].as_u64().unwrap()));
    assert!(ticks.len() > 1 && ticks.is_sorted_by(|a, b| a + 15 <= *b), "{ticks:?}");
    let results = read.iter().flat_map(|it| {
        ["earlierActionResults", "actionResults"].map(|list| &it["frame"]["observation"][list])
    });
    let answered =
        Vec::from_iter(results.filter_map(Value::as_array).flatten().map(|it| &it["commandId"]));
    let acked =
        Vec::from_iter(read.iter().filter(|it| it["type"] == "ack").map(|it| &it["commandId"]));
    assert_eq!(answered, acked);
}

#[tokio::test]
async fn a_player_whose_bank_runs_out_on_a_server_forfeits() {
    let server = Server::start();
    let (arena, [own, other]) =
        reserved(&server, json!({"clock": "lockstep", "timeBankSeconds": 1})).await;
    let answers_once = r#"grep -q '"awaitingYou":true'; echo '{"actions": [{"type": "wait"}]}'; exec cat 3>&1 >/dev/null"#;
    let slow = bot(&server, &own, &["--exec", answers_once]);
    let (_, stdout, _) = outcome(bot(&server, &other, &["idle"]).wait_with_output().unwrap());
    let (code, _, stderr) = outcome(slow.wait_with_output().unwrap());
    assert!(
        code == 1 && stderr.contains("the program forfeited: its time bank ran out"),
        "{stderr}"
    );
    let result = lines(&stdout).remove(0);
    assert_eq!(
        (&result["winners"], &result["ranking"][1]["forfeit"]),
        (&json!(["player-2"]), &json!("its time bank ran out (turn 2)"))
    );
    assert_eq!(server.get(&format!("/api/arenas/{arena}"), HOST).await.data(200)["result"], result);
    assert_eq!(verified(&server.replay(&result["sessionId"], HOST).await), result);
}

#[tokio::test]
async fn a_crash_of_the_program_and_a_token_of_no_seat_are_named() {
    let server = Server::start();
    let failure = |token: Option<&str>, program: &str| {
        let mut bot = tickpit();
        bot.args(["bot", "--url", &server.url, "--exec", program])
            .args(token.iter().flat_map(|it| ["--token", it]));
        let (code, _, stderr) = outcome(bot.output().unwrap());
        format!("{code} {}", stderr.lines().last().unwrap())
    };
    assert!(failure(None, "exit 3").starts_with("1 error: the program failed: it exited"));
    assert!(
        failure(Some(HOST), "cat")
            .starts_with("2 error: the server refused: that is no seat's token")
    );
}
