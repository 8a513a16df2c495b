//! `tickpit compare`.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::{commands::run_with, server::*};

/// Returns the exit code, stdout and stderr. The arena is small and varies by seed, and `room.json` does not vary.
fn compare(args: &str) -> (i32, String, String) {
    let cave = "timeLimitSeconds = 15\nmaxPlayers = 2\nagentStats.maxEnergy = 40\nmap.generate = { width = 12, height = 12 }";
    let room = room(json!({"timeLimitSeconds": 1})).to_string();
    run_with(&[("cave.toml", cave), ("room.json", &room)], &format!("compare --seed 1 {args}"))
}

fn findings(args: &str) -> Value {
    let (code, stdout, stderr) = compare(&format!("{args} --json"));
    assert_eq!(code, 0, "{stderr}");
    serde_json::from_str(&stdout).unwrap()
}

#[test]
fn the_better_player_is_named_wherever_it_stands_and_the_test_stops_early() {
    let first = findings("cave.toml --bot hunter --bot idle");
    let second = findings("cave.toml --bot idle --bot hunter");
    assert_eq!([&first["verdict"], &second["verdict"]], ["first", "second"]);
    let elo = |found: &Value| {
        ["low", "estimate", "high"].map(|it| found["elo"][it].as_f64().unwrap().round())
    };
    let [low, estimate, high] = elo(&first);
    assert!(0.0 < low && low < estimate && estimate < high && first["pairs"].as_u64() < Some(200));
    assert_eq!((elo(&second), &second["pairs"]), ([-high, -estimate, -low], &first["pairs"]));
    assert!(
        compare("cave.toml --bot idle --bot hunter --name new")
            .1
            .contains("Verdict: new is better.")
    );
}

#[test]
fn a_player_is_equal_to_itself_and_too_few_pairs_are_undecided() {
    let same = findings("cave.toml --bot hunter --bot hunter");
    assert_eq!(
        (&same["verdict"], same["elo"]["estimate"].as_f64().map(f64::round)),
        (&json!("equal"), Some(0.0))
    );
    let short = findings("cave.toml --bot hunter --bot idle --max-pairs 5");
    assert_eq!((&short["verdict"], &short["pairs"]), (&json!("undecided"), &json!(5)));
}

#[test]
fn copies_of_one_match_decide_nothing_and_the_output_says_why() {
    let (_, stdout, _) = compare("room.json --bot idle --bot idle");
    assert!(
        stdout.contains("100 of the pairs played exactly")
            && stdout.contains("undecided. New seeds"),
        "{stdout}"
    );
}

#[test]
fn a_pool_is_played_by_both_and_in_a_scenario_pass_rates_are_compared() {
    assert_eq!(
        findings("cave.toml --bot sentry --bot idle --against wanderer,idle --margin 60")["verdict"],
        "first"
    );
    let (_, stdout, _) = compare("first-walk --bot idle --bot operative");
    let rates = Vec::from_iter(
        stdout.lines().filter(|it| it.ends_with('%')).flat_map(str::split_whitespace),
    );
    assert!(
        rates == ["idle", "0.0%", "operative", "100.0%"] && stdout.contains("operative is better"),
        "{stdout}"
    );
}

#[test]
fn a_broken_program_and_wrong_flags_get_their_cause_and_no_verdict() {
    for (args, expected_code, why) in [
        ("cave.toml --exec false --bot idle", 1, "`false` forfeited each of its first 4 matches"),
        ("cave.toml --bot idle --bot hunter --against ./missing", 1, "the opponent forfeited each"),
        ("cave.toml --bot idle", 2, "you named 1 player; give two"),
        ("cave.toml --bot idle --bot idle --against huntr", 2, "did you mean `hunter`?"),
        ("first-walk --bot idle --bot idle --against hunter", 2, "leave out --against"),
        ("cave.toml --bot idle --bot idle --exec-memory 1GiB", 2, "give --sandbox too"),
    ] {
        let (code, stdout, stderr) = compare(args);
        assert!(
            code == expected_code && stderr.contains(why) && stdout.is_empty(),
            "{args}: {stderr}"
        );
    }
}
