//! `tickpit run` with several scenarios.
#![cfg(unix)]

use std::fs;

use serde_json::Value;

use crate::{
    exec::{self, answering, lines},
    server::text,
};

fn run(args: &str) -> (i32, String, String, tempfile::TempDir) {
    exec::run(&Vec::from_iter(args.split(' ')))
}

#[test]
fn a_suite_has_one_score_a_row_for_each_task_a_junit_suite_for_each_and_the_replays_of_its_failures()
 {
    let east = answering(r#"{"type": "move", "headingDegrees": 0}"#);
    let flags = "walk.toml kick-off --seed 1 --matches 3 --junit r.xml --replay lost/m.replay --losses-only --json";
    let (code, stdout, stderr, folder) =
        exec::run(&Vec::from_iter(flags.split(' ').chain(["--exec", &east])));
    assert!(
        code == 1
            && stderr.contains("the score is 50.0%")
            && stderr.contains("kick-off, seed 1: stage 1")
    );
    let Value::Object(report) = lines(&stdout).remove(0) else { panic!("{stdout}") };
    let row = |it: &Value| {
        format!("{} {} {} {}", text(&it["name"]), it["passed"], it["matches"], it["different"])
    };
    assert_eq!(
        Vec::from_iter(report["tasks"].as_array().unwrap().iter().map(row)),
        ["walk 3 3 1", "kick-off 0 3 3"]
    );
    let [low, score, high] =
        ["low", "estimate", "high"].map(|it| report["score"][it].as_f64().unwrap());
    assert!(0.0 < low && low < score && score == 0.5 && score < high && high < 1.0);

    let junit = fs::read_to_string(folder.path().join("r.xml")).unwrap();
    assert_eq!(
        ["<testsuite ", "<testcase ", "<failure "].map(|it| junit.matches(it).count()),
        [2, 6, 3]
    );
    assert_eq!(fs::read_dir(folder.path().join("lost")).unwrap().count(), 3);
    assert!(folder.path().join("lost/m-kick-off-3.replay").exists());
}

#[test]
fn a_tier_is_its_scenarios_in_the_order_of_their_lessons() {
    let (code, stdout, stderr, _) = run("--tier 1 --solution --seed 1 --matches 2");
    let tasks = Vec::from_iter(
        stdout.lines().filter(|it| it.contains("2 of 2")).map(|it| it.split(' ').next().unwrap()),
    );
    let expected =
        "first-walk labyrinth mind-the-gap lighthouse target-practice tugboat closing-in kick-off";
    assert_eq!((code, &*tasks.join(" ")), (0, expected), "{stdout}{stderr}");
    assert!(stdout.contains("Score: 100.0%, with a 95% interval of 80.6% to 100.0%"), "{stdout}");
}

#[test]
fn min_pass_rate_holds_for_the_score_and_what_cannot_be_a_suite_is_refused() {
    assert_eq!(run("walk.toml tugboat --bot idle --matches 1 --min-pass-rate 0").0, 0);
    for (args, why) in [
        ("first-walk duel --bot idle", "`duel` is no scenario"),
        ("first-walk --tier 1 --bot idle", "`first-walk` is in the suite twice"),
        ("--tier 4 --bot idle", "there is no tier 4"),
    ] {
        let (code, _, stderr, _) = run(args);
        assert!(code == 2 && stderr.contains(why), "{stderr}");
    }
}
