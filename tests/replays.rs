//! `run --replay` and `tickpit replay`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;
use tickpit_journal::{Entry, Recorder, Recording};

use crate::{commands::bundled_arenas, server::*};

struct Shell(TempDir);

impl Shell {
    /// A folder with the replay of a duel, and that duel's result.
    fn with_duel() -> (Self, Value) {
        let shell = Self(TempDir::new().unwrap());
        let result = shell.json("run duel --seed 4 --replay duel.replay");
        (shell, result)
    }

    fn run(&self, args: &str) -> (i32, String, String) {
        outcome(tickpit().current_dir(&self.0).args(args.split(' ')).output().unwrap())
    }

    fn json(&self, args: &str) -> Value {
        let (code, stdout, stderr) = self.run(&format!("{args} --json"));
        assert_eq!(code, 0, "{stderr}");
        serde_json::from_str(stdout.lines().last().unwrap()).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, contents: &[u8]) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    /// Writes the duel again as a journal with sound checksums, and its entries changed.
    fn forge(&self, name: &str, mut change: impl FnMut(&mut Entry)) {
        let mut recording =
            Recording::open(std::io::Cursor::new(self.read("duel.replay"))).unwrap();
        let mut recorder = Recorder::begin(&recording.header);
        while let Some(mut entry) = recording.next_entry().unwrap() {
            change(&mut entry);
            recorder.record(&entry);
        }
        recorder.take(|bytes| self.write(name, bytes));
    }
}

#[test]
fn every_bundled_arena_gives_a_replay_that_verifies() {
    let shell = Shell(TempDir::new().unwrap());
    for arena in bundled_arenas() {
        let (name, flag) =
            (text(&arena["name"]), if arena["scenario"] == true { " --solution" } else { "" });
        let result = shell.json(&format!("run {name} --seed 2 --replay {name}.replay{flag}"));
        assert_eq!(verified(&shell.read(&format!("{name}.replay"))), result);
    }
}

#[test]
fn info_and_verify_tell_of_the_match_and_each_of_several_matches_gets_a_file() {
    let (shell, result) = Shell::with_duel();
    let info = shell.json("replay info duel.replay");
    assert_eq!(
        (&info["result"], &info["seed"], &info["rulesVersion"]),
        (&result, &json!(4), &json!(tickpit_journal::Rules::LATEST.version))
    );
    for command in ["info", "verify"] {
        let (code, stdout, _) = shell.run(&format!("replay {command} duel.replay"));
        assert!(code == 0 && stdout.contains(text(&result["stateHash"])), "{stdout}");
    }
    let tenth = shell.json("run duel --seed 4 --matches 10 --replay many/m.replay");
    assert_eq!(verified(&shell.read("many/m-10.replay")), tenth);
    assert_eq!(shell.read("many/m-01.replay"), shell.read("duel.replay"));
}

#[test]
fn verify_exits_1_for_a_match_that_differs_and_2_for_a_file_that_cannot_be_read() {
    let (shell, _) = Shell::with_duel();
    let mut steps = 0;
    shell.forge("forged", |entry| {
        let Entry::Step(inputs) = entry else { return };
        steps += 1;
        inputs.retain(|_| steps != 1);
    });
    let (code, _, stderr) = shell.run("replay verify forged");
    assert!(code == 1 && stderr.contains("forged differs at step 20 (tick 60"), "{stderr}");

    shell.write("cut", &shell.read("duel.replay")[..500]);
    shell.write("empty", b"");
    let cases = [
        ("cut", "damaged"),
        ("empty", "not a tickpit replay"),
        ("missing", "check the path"),
        (".", "check the path"),
    ];
    for ((file, cause), command) in
        cases.iter().flat_map(|case| ["info", "verify", "fork --at 1"].map(|it| (case, it)))
    {
        let (code, _, stderr) = shell.run(&format!("replay {command} {file}"));
        assert!(code == 2 && stderr.contains(cause), "{command} {file}: {stderr}");
    }
}

#[test]
fn a_name_in_a_replay_cannot_act_on_the_terminal() {
    let (shell, _) = Shell::with_duel();
    shell.forge("forged", |entry| match entry {
        Entry::Join(join) => join.entrant.gaii = "\u{1b}[2J".into(),
        Entry::End(result) => result.ranking.iter_mut().for_each(|it| it.gaii = "\u{1b}[2J".into()),
        _ => {}
    });
    for command in ["info", "verify", "fork --at 1"] {
        let (code, stdout, stderr) = shell.run(&format!("replay {command} forged"));
        assert!(
            code == 0 && stdout.contains("[2J") && !(stdout + &stderr).contains('\u{1b}'),
            "{command}"
        );
    }
}

#[test]
fn a_fork_plays_on_with_the_players_that_the_flags_name() {
    let (shell, result) = Shell::with_duel();
    assert_eq!(shell.json("replay fork duel.replay --at 3")["stateHash"], result["stateHash"]);
    for (flags, winner) in [("--bot idle", "player-2"), ("--bot idle --seat hunter-2", "player-1")]
    {
        let fork =
            shell.json(&format!("replay fork duel.replay --at 1 {flags} --replay fork.replay"));
        assert_eq!(fork["winners"], json!([winner]), "{flags}");
        assert_eq!(verified(&shell.read("fork.replay")), fork);
    }
    let (code, stdout, _) = shell.run("replay fork duel.replay --at 1 --matches 5");
    assert!(code == 0 && stdout.contains("5 matches"), "{stdout}");
    let cases = [
        ("--at 500", "an earlier time"),
        ("--at 1 --bot idle --seat hunter-9", "did you mean"),
        ("--at 1 --bot idle --bot idle --bot idle", "has 2 seats"),
    ];
    for (flags, fix) in cases {
        let (code, _, stderr) = shell.run(&format!("replay fork duel.replay {flags}"));
        assert!(code == 2 && stderr.contains(fix), "{flags}: {stderr}");
    }
}

#[cfg(unix)]
#[test]
fn a_program_in_a_fork_starts_with_what_its_unit_knew_and_its_forfeit_is_in_the_replay() {
    let (shell, _) = Shell::with_duel();
    let mut fork = tickpit();
    fork.current_dir(&shell.0)
        .args("replay fork duel.replay --at 2 --replay fork.replay --exec".split(' '));
    assert_eq!(outcome(fork.arg("head -n 1 > first").output().unwrap()).0, 1);
    let frame = serde_json::from_slice::<Value>(&shell.read("first")).unwrap()["frame"].take();
    assert_eq!(
        (&frame["state"]["tick"], &frame["state"]["awaitingYou"]),
        (&json!(120), &json!(true))
    );
    assert!(
        frame["arenaBaseline"].is_object() && frame["observation"]["visibleTiles"][20].is_object()
    );
    assert!(verified(&shell.read("fork.replay"))["ranking"][1]["forfeit"].is_string());
}

#[test]
fn a_result_says_what_decided_it() {
    let shell = Shell(TempDir::new().unwrap());
    let room = json!({
        "map": {"rows": ["########", "#......#", "########"]},
        "spawns": [{"x": 1, "y": 1}, {"x": 6, "y": 1, "facingDegrees": 180}],
        "timeLimitSeconds": 1,
    });
    shell.write("tie.json", room.to_string().as_bytes());
    let tie = "run tie.json --seed 1 --bot sentry --bot idle";
    let result = shell.json(tie);
    let damage = &result["ranking"][0]["damageDealt"];
    let margin =
        json!({"criterion": "damage", "winner": damage, "runnerUp": 0.0, "isTieBreak": true});
    assert_eq!([&result["decidedBy"], &result["scoreCounts"]], [&margin, &json!("eliminations")]);
    assert!(
        shell.run(tie).1.contains("at the time limit after 1.0 s, with a tie broken by damage")
    );

    // The ring takes both, and the one that has painted more has won.
    let ringed = json!({
        "mode": "territory",
        "map": {"rows": ["#######", "#.....#", "#######"]},
        "spawns": [{"x": 1, "y": 1}, {"x": 5, "y": 1, "facingDegrees": 180}],
        "ring": {"startSeconds": 1, "endSeconds": 2, "endRadiusMeters": 0, "drainPerSecond": 100},
    });
    shell.write("ringed.json", ringed.to_string().as_bytes());
    let (_, said, complaint) = shell.run("run ringed.json --seed 1 --bot painter --bot idle");
    assert!(
        said.contains("painter-1 won as all went down") && said.contains("on tiles"),
        "{said}{complaint}"
    );
}
