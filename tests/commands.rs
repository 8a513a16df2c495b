//! The subcommands that need no server, and `bot`.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::*;

/// Runs the binary in an empty folder that holds these files.
pub fn run_with(files: &[(&str, &str)], args: &str) -> (i32, String, String) {
    let folder = TempDir::new().unwrap();
    for (name, contents) in files {
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    outcome(tickpit().current_dir(&folder).args(args.split(' ')).output().unwrap())
}

/// The results that `run --json` prints.
pub fn results(args: &str) -> Vec<Value> {
    let (code, stdout, stderr) = run_with(&[], &format!("run {args} --json"));
    assert_eq!(code, 0, "{stderr}");
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn bundled_arenas() -> Vec<Value> {
    let mut listing: Value = serde_json::from_str(&run_with(&[], "arenas --json").1).unwrap();
    serde_json::from_value(listing["arenas"].take()).unwrap()
}

pub fn wins_of(kind: &str, results: &[Value]) -> usize {
    let won = |result: &&Value| {
        result["winners"][0].is_string() && text(&result["ranking"][0]["gaii"]).starts_with(kind)
    };
    results.iter().filter(won).count()
}

#[test]
fn arenas_lists_the_bundled_arenas_and_the_house_bots() {
    let listing: Value = serde_json::from_str(&run_with(&[], "arenas --json").1).unwrap();
    let duel =
        listing["arenas"].as_array().unwrap().iter().find(|arena| arena["name"] == "duel").unwrap();
    assert_eq!((&duel["mode"], &duel["scenario"]), (&json!("last-standing"), &json!(false)));
    let text = run_with(&[], "arenas").1;
    for bot in ["idle", "wanderer", "sentry", "hunter"] {
        assert!(listing["bots"].as_array().unwrap().contains(&json!(bot)) && text.contains(bot));
    }
}

#[test]
fn match_i_uses_seed_plus_i_rotates_the_seats_and_repeats_exactly() {
    let played = results("duel --seed 40 --matches 3 --bot wanderer");
    let first_seat = |result: &Value| {
        result["ranking"]
            .as_array()
            .unwrap()
            .iter()
            .find(|standing| standing["playerId"] == "player-1")
            .unwrap()["gaii"]
            .clone()
    };
    assert_eq!(played.iter().map(|result| &result["seed"]).collect::<Vec<_>>(), [40, 41, 42]);
    assert_eq!(
        played.iter().map(first_seat).collect::<Vec<_>>(),
        ["wanderer-1", "hunter-1", "wanderer-1"]
    );
    assert_eq!(results("duel --seed 42 --bot wanderer")[0]["stateHash"], played[2]["stateHash"]);
}

#[test]
fn hunter_beats_wanderer_nine_times_in_ten_and_mostly_fights_hunter_to_elimination() {
    assert!(
        wins_of("hunter", &results("duel --seed 1 --matches 200 --bot hunter --bot wanderer"))
            >= 180
    );
    let mirror = results("duel --seed 1 --matches 200");
    assert!(mirror.iter().filter(|result| result["reason"] == "elimination").count() > 150);
    assert!(wins_of("hunter", &mirror) > 150, "and seldom to a draw");
}

#[test]
fn run_prints_one_match_in_full_and_many_as_win_rates() {
    let one = run_with(&[], "run duel --seed 1 --bot idle").1;
    assert!(
        one.starts_with("duel: hunter-2 won by elimination after")
            && one.contains("seed 1, state hash"),
        "{one}"
    );
    let many = run_with(&[], "run duel --seed 1 --bot idle --matches 10").1;
    let hunter: Vec<_> = many
        .lines()
        .find(|line| line.starts_with("2. hunter"))
        .unwrap()
        .split_whitespace()
        .collect();
    assert_eq!(hunter[2..], ["10", "0", "0", "100.0%", "72.2%", "to", "100.0%"]);
}

#[test]
fn check_draws_a_good_map_and_reports_each_bad_file() {
    let good = ("good.toml", "map.rows = ['#####', '#.~.#', '#####']\nspawns = [{ x = 1, y = 1 }]");
    let (code, stdout, _) = run_with(&[good], "check good.toml");
    assert_eq!(code, 0);
    assert!(stdout.contains("#####\n#A~.#\n#####"), "{stdout}");

    let bad = ("bad.json", "{\n\"map\": {\"rows\": [\"###\", \"#..\", \"###\"]},\n\"mdoe\": 1}");
    let (code, stdout, stderr) = run_with(&[good, bad], "check bad.json missing.toml good.toml");
    assert_eq!((code, stderr.lines().count()), (2, 3), "{stderr}");
    assert!(
        stderr.contains("bad.json:2: map.rows[1]: the outer ring has a hole")
            && stderr.contains("bad.json:3: mdoe:")
    );
    assert!(stderr.contains("missing.toml: cannot be read") && stdout.starts_with("good.toml: ok"));
}

#[test]
fn bad_input_exits_2_and_names_the_mend() {
    let cases = [
        ("run dual", "did you mean `duel`?"),
        ("run duel --bot huntr", "did you mean `hunter`?"),
        ("run duel --bot idle --bot idle --bot idle", "has 2 seats"),
        ("run duel --matches 0", "--matches"),
        ("run first-walk", "needs a player; give --exec CMD, --bot KIND or --solution"),
        ("run duel --solution", "has no `solution`"),
        ("run duel --min-pass-rate 90", "write a number from 0 to 1"),
        ("run duel --junit broken.toml/report.xml", "give --junit another path"),
        ("run broken.toml", "broken.toml:1: this is not TOML"),
        ("serve --port 0 --arenas .", "broken.toml:1: this is not TOML"),
        ("serve --port 0 --arenas nowhere", "give --arenas a folder"),
        ("serve --port 0 --data broken.toml", "give --data a folder"),
        ("bot hunter --url ftp://127.0.0.1", "write one like http://127.0.0.1:7700"),
    ];
    for (args, fix) in cases {
        let (code, stdout, stderr) = run_with(&[("broken.toml", "map =")], args);
        assert!(
            code == 2 && stdout.is_empty() && stderr.contains(fix),
            "`{args}` gave {code}: {stderr}"
        );
    }
}

#[test]
fn serve_says_so_when_its_port_is_taken() {
    let server = Server::start();
    let (code, _, stderr) =
        run_with(&[], &format!("serve --port {}", server.url.rsplit(':').next().unwrap()));
    assert!(code == 1 && stderr.contains("choose another --port"), "{stderr}");
}

#[tokio::test]
async fn bot_plays_a_house_bot_over_the_network_to_a_result() {
    let server = Server::start();
    let arena =
        json!({"template": "duel", "clock": "lockstep", "lobbySeconds": 0, "fillWithBots": "idle"});
    let id = server.lobby(arena, &[]).await.path.replace("/api/arenas/", "");
    let join = format!("bot hunter --url {} --arena {id} --gaii visitor", server.url);
    let (code, stdout, stderr) = run_with(&[], &join);
    assert!(code == 0 && stdout.starts_with("visitor won by elimination"), "{stdout}{stderr}");

    let (code, _, stderr) = run_with(&[], &join.replace(&id, "nowhere"));
    assert!(code == 2 && stderr.contains("there is no arena `nowhere`"), "{stderr}");
}
