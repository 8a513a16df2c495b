//! `tickpit run` as a check: programs as players, verdicts, and reports. The programs are shell.
#![cfg(unix)]

use serde_json::Value;
use tempfile::TempDir;

use crate::server::{outcome, text, tickpit};

/// Answers each frame that awaits it with this action, and copies what it reads to stderr.
pub fn answering(action: &str) -> String {
    let command = format!(r#"{{"type": "command", "actions": [{action}]}}"#);
    format!(
        r#"while read -r line; do printf '%s\n' "$line" >&2; case "$line" in *'"awaitingYou":true'*) echo '{command}';; esac; done"#
    )
}

pub const EAST_AND_BACK: &str = r#"
    spawns = [{ x = 1, y = 1 }]
    zones = [{ id = "east", x = 6, y = 1 }]
    map.rows = ['########', '#......#', '########']
    stages = [{ name = "Go <east> & \"stay\"", pauseSeconds = 0.5, timeLimitSeconds = 3, win = { reachZone = "east" } }]
"#;

/// Returns the exit code, stdout, stderr, and the folder that the run had.
pub fn run(args: &[&str]) -> (i32, String, String, TempDir) {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("walk.toml"), EAST_AND_BACK).unwrap();
    let (code, stdout, stderr) =
        outcome(tickpit().current_dir(&folder).arg("run").args(args).output().unwrap());
    (code, stdout, stderr, folder)
}

pub fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_program_reads_the_streams_messages_plays_and_has_its_stderr_passed_through() {
    let (code, stdout, stderr, _) = run(&[
        "walk.toml",
        "--json",
        "--exec",
        &answering(r#"{"type": "move", "headingDegrees": 0}"#),
    ]);
    let (result, messages) = (lines(&stdout).remove(0), lines(&stderr));
    assert_eq!(
        (code, &result["scenario"]["passed"], &result["ranking"][0]["gaii"]),
        (0, &true.into(), &"exec-1".into())
    );

    let kinds: Vec<_> = messages
        .iter()
        .map(|message| {
            message["frame"]["state"]["phase"].as_str().unwrap_or(text(&message["type"]))
        })
        .collect();
    assert_eq!(kinds[..5], ["paused", "paused", "live", "ack", "live"]);
    assert_eq!(kinds[kinds.len() - 2..], ["ended", "match-ended"]);
    assert_eq!(messages[messages.len() - 1]["result"], result);
    assert!(
        messages[0]["frame"]["arenaBaseline"].is_object()
            && messages[1]["frame"]["observation"]["visibleTiles"] == serde_json::json!([])
    );
}

#[test]
fn a_crashed_silent_or_babbling_program_fails_the_run_and_the_run_says_why() {
    let wait = r#"{"actions": [{"type": "wait"}]}"#;
    let cases = [
        ("exit 3", "10", "exited before the match was over, with exit status: 3 (turn 1)"),
        (&format!("echo '{wait}'"), "10", "exit status: 0 (turn 2)"),
        ("no-such-program", "10", "exit status: 127"),
        (
            "echo hello",
            "10",
            "it wrote `hello`, which is no command: it is not JSON; write logs to stderr",
        ),
        (r#"echo '{"actions": [{"type": "mvoe"}]}'"#, "10", "did you mean `move`?"),
        (
            r#"yes '{"actions": [{"type": "wait"}], "requestId": 1}'"#,
            "10",
            "`requestId` was used before",
        ),
        ("yes | tr -d '\\n'", "10", "a line of over 16 KiB"),
        // The shell's own child holds stderr open, so this run returns only if that is ended too.
        (&format!("echo '{wait}'; sleep 600; true"), "0.2", "no command for 0.2 s; flush stdout"),
        (r#"yes '{"type": "resync"}'"#, "0.2", "no command for 0.2 s"),
        (&format!("printf '%s' '{wait}'; exec sleep 600"), "1", "end each command with a newline"),
        (r#"echo '{"actions": [{"type": "aim", "headingDegrees": NaN}]}'"#, "10", "it has a NaN"),
        (
            r#"echo '{"actions": [{"type": "aim", "headingDegrees": -Infinity}]}'"#,
            "10",
            "an infinity",
        ),
        (
            r#"printf '{"actions": [{"type": "signal", "message": "s\374d"}]}\n'"#,
            "10",
            "is not UTF-8",
        ),
        ("echo '{'; echo '}'", "10", "write each command on one line"),
        (r#"echo "{'actions': []}""#, "10", "it has single quotes"),
        ("yes hello", "10", "it wrote `hello`, which is no command"),
        ("while read -r line; do echo hello; done", "0.5", "it wrote `hello`, which is no command"),
        (
            &format!("echo '{wait}'; echo hello; exec sleep 600"),
            "10",
            "write logs to stderr (turn 2)",
        ),
    ];
    for (program, timeout, why) in cases {
        let (code, stdout, stderr, _) = run(&[
            "duel",
            "--json",
            "--exec",
            program,
            "--exec-timeout",
            timeout,
            "--startup-timeout",
            timeout,
        ]);
        assert!(
            code == 1 && stderr.contains("exec-1 forfeited: ") && stderr.contains(why),
            "`{program}` gave {code}: {stderr}"
        );
        let result = lines(&stdout).remove(0);
        assert!(
            result["winners"][0] == "player-2"
                && text(&result["ranking"][1]["forfeit"]).contains(why)
        );
    }
}

#[test]
fn losing_an_arena_is_no_failure_and_players_are_seated_in_the_order_named() {
    let idler = r#"yes '{"actions": [{"type": "wait"}]}'"#;
    let (code, stdout, stderr, _) =
        run(&["duel", "--json", "--seed", "1", "--bot", "hunter", "--exec", idler]);
    let loser = lines(&stdout).remove(0)["ranking"][1].take();
    assert_eq!(
        (code, text(&loser["playerId"]), text(&loser["gaii"])),
        (0, "player-2", "exec-2"),
        "{stderr}"
    );
}

#[test]
fn min_pass_rate_sets_how_many_matches_must_pass_or_be_won_by_the_first_player() {
    let code = |args: &str| run(&args.split(' ').collect::<Vec<_>>()).0;
    assert_eq!(code("walk.toml --bot idle --matches 3"), 1);
    assert_eq!(code("walk.toml --bot idle --matches 3 --min-pass-rate 0"), 0);
    assert_eq!(code("duel --seed 1 --bot hunter --matches 40 --min-pass-rate 0.2"), 0);
    assert_eq!(code("duel --seed 1 --bot hunter --matches 40 --min-pass-rate 0.8"), 1);

    let (_, stdout, stderr, _) =
        run(&["walk.toml", "--bot", "idle", "--matches", "3", "--seed", "7"]);
    assert!(stdout.contains("0.0% to 79.3%"), "{stdout}");
    assert!(
        stderr.contains("seed 9: stage 1") && stderr.contains("0 of 3 matches passed"),
        "{stderr}"
    );
}

#[test]
fn junit_has_a_case_for_each_match_with_failures_and_errors_told_apart_and_names_kept_as_text() {
    let report = |player: [&str; 2]| {
        let (.., folder) = run(&[
            "walk.toml",
            "--matches",
            "2",
            "--seed",
            "5",
            "--junit",
            "out/report.xml",
            player[0],
            player[1],
        ]);
        std::fs::read_to_string(folder.path().join("out/report.xml")).unwrap()
    };
    let passed = report(["--bot", "operative"]);
    assert!(
        passed.contains(r#"tests="2""#)
            && passed.contains(r#"failures="0""#)
            && passed.contains(r#"name="seed 6""#),
        "{passed}"
    );
    let failed = report(["--bot", "idle"]);
    assert!(
        failed.contains(r#"failures="2""#)
            && failed.contains("stage 1 (Go &lt;east&gt; &amp; &quot;stay&quot;): the stage"),
        "{failed}"
    );
    let crashed = report(["--exec", "exit 1"]);
    assert!(crashed.contains(r#"errors="2""#) && crashed.contains("exec-1 forfeited"), "{crashed}");
}

#[test]
fn an_interrupted_run_takes_its_programs_with_it() {
    use std::{io::Read, process::Stdio};

    let mut run = tickpit();
    run.args(["run", "duel", "--exec-timeout", "0", "--exec", "echo started >&2; sleep 600; true"]);
    let mut run = run.stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = run.stderr.take().unwrap();
    stderr.read_exact(&mut [0; "started\n".len()]).unwrap();
    let process = rustix::process::Pid::from_child(&run);
    rustix::process::kill_process(process, rustix::process::Signal::TERM).unwrap();
    // The pipe ends only when the program, which shares it, has gone too.
    assert_eq!(stderr.read_to_end(&mut Vec::new()).unwrap(), 0);
    assert!(!run.wait().unwrap().success());
}

const IDLER: &str = r#"yes '{"actions": [{"type": "wait"}]}'"#;

#[test]
fn what_a_library_prints_before_the_first_command_goes_to_stderr() {
    let (code, _, stderr, _) = run(&[
        "duel",
        "--exec",
        &format!("echo somelib 2.1 loaded; echo {{lr: 1}}; echo; read -r _; sleep 0.5; {IDLER}"),
        "--exec-timeout",
        "0.2",
    ]);
    assert_eq!((code, &*stderr), (0, "somelib 2.1 loaded\n{lr: 1}\n"));
}

#[test]
fn players_can_be_named_and_no_two_print_alike() {
    let rows = |args: &[&str]| {
        let (code, stdout, stderr, _) = run(&[&["duel", "--matches", "2"], args].concat());
        assert_eq!(code, 0, "{stderr}");
        let rows = stdout.lines().filter(|line| line.starts_with(['1', '2']));
        Vec::from_iter(rows.map(|row| row[3..].split("  ").next().unwrap().to_owned()))
    };
    let [old, new] =
        ["old", "new"].map(|it| format!("{IDLER} # a long way to where the two differ: {it}"));
    assert_eq!(rows(&["--exec", &old, "--exec", &new]), [format!("`{old}`"), format!("`{new}`")]);
    assert_eq!(rows(&["--bot", "hunter"]), ["hunter #1", "hunter #2"]);
    assert_eq!(rows(&["--bot", "hunter", "--exec", IDLER, "--name", "v2"]), ["hunter", "v2"]);
    assert_eq!(
        rows(&["--name", "a", "--bot", "hunter", "--name", "b", "--bot", "idle"]),
        ["a", "b"]
    );

    let result = lines(&run(&["duel", "--json", "--exec", IDLER, "--name", "Zoë v2"]).1).remove(0);
    assert!(result["ranking"].as_array().unwrap().iter().any(|it| it["gaii"] == "Zoë v2"));
    for (args, why) in
        [("--name a", "has no player"), ("--bot idle --name a --bot idle --name a", "given twice")]
    {
        let (code, _, stderr, _) =
            run(&Vec::from_iter(["duel"].into_iter().chain(args.split(' '))));
        assert!(code == 2 && stderr.contains(why), "{stderr}");
    }
}

#[test]
fn one_program_can_fill_a_whole_team_and_the_teams_change_sides() {
    let args = [
        "skirmish",
        "--whole-team",
        "--exec",
        IDLER,
        "--name",
        "me",
        "--matches",
        "2",
        "--seed",
        "1",
    ];
    let results = lines(&run(&[&args[..], &["--json"]].concat()).1);
    let own_seats = |result: &Value| {
        let own = result["ranking"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| text(&it["gaii"]).starts_with("me"));
        let mut seats =
            Vec::from_iter(own.map(|it| format!("{} {}", text(&it["team"]), text(&it["gaii"]))));
        seats.sort();
        seats.join(", ")
    };
    assert_eq!(own_seats(&results[0]), "red me #1, red me #2, red me #3");
    assert_eq!(own_seats(&results[1]), "blue me #1, blue me #2, blue me #3");
    assert!(run(&["duel", "--whole-team"]).2.contains("has no two teams"));
}

#[test]
fn losses_only_keeps_the_replays_of_just_the_matches_that_the_first_player_lost() {
    let (_, stdout, _, folder) = run(&Vec::from_iter(
        "duel --bot hunter --seed 1 --matches 9 --json --replay lost/m.replay --losses-only"
            .split(' '),
    ));
    let results = lines(&stdout);
    // The first player moves one seat along in each match.
    let is_lost =
        |index: &usize| results[*index]["winners"][0] == format!("player-{}", 2 - index % 2);
    let expected =
        Vec::from_iter((0..9).filter(is_lost).map(|index| format!("m-{}.replay", index + 1)));
    let kept = std::fs::read_dir(folder.path().join("lost")).unwrap();
    let mut kept = Vec::from_iter(kept.map(|it| it.unwrap().file_name().into_string().unwrap()));
    kept.sort();
    assert!(kept == expected && (1..9).contains(&kept.len()), "{kept:?}");
}

#[test]
fn a_bot_that_scans_itself_dry_is_told_so_by_the_run_and_by_its_replay() {
    let scanner = r#"yes '{"actions": [{"type": "scan", "arcDegrees": 360, "rangeMeters": 30}]}'"#;
    let (_, stdout, _, folder) =
        run(&["duel", "--seed", "1", "--exec", scanner, "--bot", "idle", "--replay", "a.replay"]);
    let info = |flags: &[&str]| {
        outcome(
            tickpit()
                .current_dir(&folder)
                .args(["replay", "info", "a.replay"])
                .args(flags)
                .output()
                .unwrap(),
        )
        .1
    };
    let row = stdout.lines().rfind(|line| line.starts_with("exec-1")).unwrap();
    let spent_most_on = row.split_whitespace().nth(4);
    assert!(spent_most_on == Some("scan") && row.contains("insufficient-energy"), "{stdout}");
    assert!(info(&[]).contains(row));
    let loser = lines(&info(&["--json"])).remove(0)["result"]["ranking"][1].take();
    assert!(loser["energy"]["actions"]["scan"].as_f64() > loser["damageTaken"].as_f64());
}
