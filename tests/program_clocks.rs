//! What a program's time is, with no server; and that nothing of a program outlives its run.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    os::unix::process::CommandExt,
    process::{Command, Stdio},
};

use serde_json::json;

use crate::{exec::lines, server::*};

/// Runs a shell program for eight turns. `before_answer` has the turn in `$turn`.
fn play(settings: serde_json::Value, before_answer: &str, flags: &str) -> (i32, String) {
    let folder = tempfile::TempDir::new().unwrap();
    let mut arena = room(settings);
    arena["timeLimitSeconds"] = 2.into();
    fs::write(folder.path().join("room.json"), arena.to_string()).unwrap();
    let program = format!(
        r#"turn=0; while read -r line; do case "$line" in *'"awaitingYou":true'*)
            turn=$((turn + 1)); {before_answer}
            echo '{{"actions": [{{"type": "wait"}}]}}';;
        esac; done"#
    );
    let mut run = tickpit();
    run.current_dir(&folder).args(["run", "room.json", "--bot", "idle", "--exec", &program]);
    // In the tests' own group, the kernel may continue a stopped host when another test's program ends.
    run.process_group(0);
    let (code, _, stderr) = outcome(run.args(flags.split_whitespace()).output().unwrap());
    (code, stderr)
}

#[test]
fn starting_has_an_allowance_of_its_own() {
    let slow_in = |turn: u32| format!("[ $turn = {turn} ] && sleep 1");
    assert_eq!(play(json!({}), &slow_in(1), "--exec-timeout 0.3"), (0, String::new()));
    let (_, late) = play(json!({}), &slow_in(2), "--exec-timeout 0.3");
    assert!(late.contains(
        "no command for 0.3 s; flush stdout after each line, or raise --exec-timeout (turn 2)"
    ));

    let flags = ["run", "duel", "--exec", "sleep 600", "--startup-timeout", "0.3"];
    let (_, _, unread) = outcome(tickpit().args(flags).output().unwrap());
    assert!(
        unread.contains("had not read its first frame; start sooner, or raise --startup-timeout"),
        "{unread}"
    );
}

#[test]
fn a_program_that_computes_past_its_time_is_told_that_and_not_to_flush() {
    let (_, stderr) = play(json!({}), "while [ $turn = 2 ]; do :; done", "--exec-timeout 0.3");
    assert!(stderr.contains("no command for 0.3 s, and was still computing"), "{stderr}");
}

#[test]
fn time_in_which_the_host_was_stopped_is_not_charged() {
    // The program's parent is its supervisor, whose parent is the host.
    let stop = r#"[ $turn = 3 ] && { host=$(cut -d' ' -f4 /proc/$PPID/stat); kill -STOP $host; sleep 2; kill -CONT $host; sleep 0.1; }"#;
    assert_eq!(play(json!({}), stop, "--exec-timeout 1"), (0, String::new()));
    assert_eq!(play(json!({"timeBankSeconds": 1}), stop, ""), (0, String::new()));
}

#[test]
fn an_untimed_program_under_a_service_does_not_get_its_host_hung_up_on() {
    let service = r#"sleep 600 & kill -STOP $!
        until grep -q ') T ' /proc/$!/stat; do :; done
        "$0" run duel --exec-timeout 0 --exec true
        kill -KILL $!"#;
    let mut run = Command::new("setsid");
    run.args(["--wait", "env", "--default-signal=HUP", "sh", "-c", service]);
    let (code, _, stderr) = outcome(run.arg(tickpit().get_program()).output().unwrap());
    assert!(code == 0 && stderr.contains("exited before the match was over"), "{code}: {stderr}");
}

#[test]
fn a_time_bank_is_in_the_frames_and_falls_as_a_program_thinks_until_it_forfeits() {
    let think = r#"printf '%s\n' "$line" >&2; sleep 0.5"#;
    let bank = json!({"timeBankSeconds": 1, "timeIncrementSeconds": 0.1});
    let (code, stderr) = play(bank.clone(), think, "");
    let (frames, error) = stderr.split_once("error: ").unwrap();
    let banks = Vec::from_iter(
        lines(frames).iter().map(|it| it["frame"]["state"]["timeBankSeconds"].as_f64().unwrap()),
    );
    assert!(code == 1 && error.contains("its time bank ran out"), "{error}");
    assert!(
        banks[..2] == [1.0, 1.1] && banks[1..].is_sorted_by(|a, b| a > b) && banks.len() > 2,
        "{banks:?}"
    );
    assert_eq!(play(bank, "[ $turn = 2 ] && sleep 1.5", "--exec-timeout 0").0, 0);
}

#[test]
fn nothing_that_a_program_started_outlives_its_match_or_a_kill_of_the_host() {
    let daemon = "setsid sleep 600 >&2 & echo $$ >&2;";
    // Its stderr is ours, so `output` returns only when the daemon has gone.
    assert_eq!(play(json!({}), &format!("[ $turn = 1 ] && {{ {daemon} }}"), "").0, 0);

    let sandbox = tickpit_sandbox::check_support().map(|()| "--sandbox");
    for flag in ["--no-sandbox", "--exec-timeout=0"].into_iter().chain(sandbox) {
        let mut run = tickpit();
        run.args([
            "run",
            "duel",
            flag,
            "--exec",
            "setsid sleep 600 >&2 & echo $$ $! >&2; sleep 600; true",
        ]);
        let mut run = run.stderr(Stdio::piped()).spawn().unwrap();
        let (mut stderr, mut ids) = (BufReader::new(run.stderr.take().unwrap()), String::new());
        stderr.read_line(&mut ids).unwrap();
        run.kill().and_then(|()| run.wait()).unwrap();
        stderr.read_to_end(&mut Vec::new()).unwrap();
        let are_gone = async || {
            ids.split_whitespace()
                .all(|id| fs::metadata(format!("/proc/{id}")).is_err())
                .then_some(())
        };
        tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .build()
            .unwrap()
            .block_on(eventually(are_gone));
    }
}
