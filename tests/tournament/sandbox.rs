//! What an entrant in the sandbox can and cannot do. Where the system has none, only the refusal is tried.

use std::{fs, io::ErrorKind, net::TcpListener, os::unix::fs::symlink, process::Command};

use super::{Contest, PASSER};
use crate::server::*;

/// `try NAME COMMAND...` logs whether the command worked.
const TRY: &str = r#"try() { name=$1; shift; if ("$@") >/dev/null 2>&1 </dev/null; then echo "can $name" >&2; else echo "cannot $name" >&2; fi; }
"#;

fn has_sandbox() -> bool {
    let supported = tickpit_sandbox::check_support();
    supported
        .as_ref()
        .inspect_err(|why| eprintln!("not tried, since this system has no sandbox: {why}"))
        .is_ok()
}

/// A program that makes these tries, and then plays.
fn trying(tries: &[(&str, &str)]) -> String {
    let lines = tries.iter().map(|(name, command)| format!("try {name} sh -c '{command}'\n"));
    format!("{TRY}{}{PASSER}", String::from_iter(lines))
}

/// The names of the tries that ever worked, in their order.
fn successes(
    contest: &Contest,
    entrant: &str,
    tries: &[(&'static str, &str)],
) -> Vec<&'static str> {
    let log = contest.read(&format!("stderr/{entrant}.log"));
    assert!(tries.iter().all(|(name, _)| log.contains(&format!(" {name}\n"))), "{log}");
    tries
        .iter()
        .map(|(name, _)| *name)
        .filter(|name| log.contains(&format!("can {name}\n")))
        .collect()
}

#[test]
fn a_spy_gets_nothing_that_is_not_its_own_and_the_others_results_stand() {
    if !has_sandbox() {
        return;
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let connect =
        format!(r#"bash -c "echo >/dev/tcp/127.0.0.1/{}""#, listener.local_addr().unwrap().port());
    let tries = [
        ("read-own", "cat entries/spy/data/notes.txt"),
        (
            "write-temp",
            r#"mkdir "$TMPDIR/a" && touch "$TMPDIR/a/b" && echo 1 >"$TMPDIR/a/b" && mv "$TMPDIR/a/b" "$TMPDIR/c""#,
        ),
        ("signal-own", "kill -0 0"),
        ("read-rival", "cat entries/owl/bot.sh"),
        ("follow-link", "cat entries/spy/link"),
        ("link-rival", r#"ln entries/owl/bot.sh "$TMPDIR/copy""#),
        ("list-entries", "ls entries"),
        ("read-list", "cat in.csv"),
        ("read-arena", "cat pit.json"),
        ("read-seed", "cat out/tournament.json"),
        ("read-results", "cat out/results.jsonl"),
        ("write-results", "echo >>out/results.jsonl"),
        ("write-own", "echo >entries/spy/memory"),
        ("change-mode", "chmod 755 entries/owl/bot.sh"),
        ("change-time", "touch -c entries/owl/bot.sh"),
        ("read-hosts-flags", "cat /proc/[0-9]*/cmdline 2>/dev/null | grep -q entrants"),
        ("read-hosts-key", r#"test -n "$GRADING_KEY""#),
        ("signal-host", &format!("kill -0 {}", std::process::id())),
        ("connect", &connect),
        ("allocate", "echo | dd of=/dev/null bs=1500M count=1"),
    ];
    let temp = tempfile::TempDir::new().unwrap();
    let play = |flags: &str| {
        let contest = Contest::of(
            "name,player\nspy,sh entries/spy/bot.sh -1 entries/owl/bot.sh\nowl,sh entries/owl/bot.sh\nguard,bot:sentry\n",
        );
        contest.write("entries/spy/bot.sh", trying(&tries));
        contest.write("entries/spy/data/notes.txt", "mine");
        contest.write("entries/owl/bot.sh", PASSER);
        symlink("../owl/bot.sh", contest.0.path().join("entries/spy/link")).unwrap();
        let (code, _, stderr) = outcome(
            contest
                .command(flags)
                .env("GRADING_KEY", "k")
                .env("TMPDIR", temp.path())
                .output()
                .unwrap(),
        );
        assert_eq!(code, 0, "{stderr}");
        contest
    };
    let contest = play("pit.json");
    assert_eq!(successes(&contest, "spy", &tries), ["read-own", "write-temp", "signal-own"]);
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(
        contest.standings(&["name", "points", "forfeits"]),
        ["guard 4 0", "owl 1 0", "spy 1 0"]
    );

    // Each try is a real one: with no sandbox, it works.
    let has_bash = Command::new("bash").args(["-c", ":"]).status().is_ok();
    let all = tries.iter().map(|(name, _)| *name).filter(|name| has_bash || *name != "connect");
    assert_eq!(
        successes(&play("pit.json --no-sandbox --jobs 1"), "spy", &tries),
        Vec::from_iter(all)
    );
}

#[test]
fn entrants_that_share_a_folder_read_what_is_allowed_and_nothing_of_each_other() {
    if !has_sandbox() {
        return;
    }
    let tries = [
        ("common", "cat helpers.sh lib/more.sh"),
        ("own", "cat spy_weights.bin"),
        ("rival", "cat spy2.sh"),
        ("rivals-main", "cat main_two.py"),
        ("unnamed", "cat *.xlsx"),
        ("rivals-data", "cat spy2_weights.bin"),
        ("rivals-backup", "cat spy2.sh~"),
        ("rivals-link", "cat alias.txt"),
        ("rivals-source", "cat fox/src/main.c"),
        ("cache", "cat __pycache__/spy2.pyc"),
        ("archive", "cat handins.zip"),
        ("history", "cat .git/pack"),
        ("earlier-seed", "cat trial/week-1/tournament.json"),
        ("list", "cat in.csv"),
        ("arena", "cat pit.json"),
        ("results", "cat out/results.jsonl"),
    ];
    let contest = Contest::of(
        "name,player\nspy,sh spy.sh -1 spy2.sh spy2_weights.bin\ntwo,sh spy2.sh\nfox,sh fox/build/bot.sh\n",
    );
    let files = "helpers.sh lib/more.sh spy_weights.bin spy2.sh spy2_weights.bin spy2.sh~ fox/src/main.c \
        fox/build/bot.sh __pycache__/spy2.pyc handins.zip .git/pack trial/week-1/tournament.json \
        main_two.py marks.xlsx";
    files.split(' ').for_each(|name| contest.write(name, PASSER));
    contest.write("spy.sh", trying(&tries));
    symlink("spy2.sh", contest.0.path().join("alias.txt")).unwrap();
    // Either may be a rival's helper, so only the host can say that it is for all.
    for (flags, disputed) in [("", "/helpers.sh"), (" --allow-read helpers.sh", "/lib")] {
        let (code, _, stderr) = contest.run(&format!("pit.json{flags}"));
        assert!(
            code == 2 && stderr.contains(&format!("{disputed}, which is in a folder")),
            "{stderr}"
        );
    }
    contest.play("pit.json --allow-read helpers.sh --allow-read lib");
    assert_eq!(successes(&contest, "spy", &tries), ["common", "own"]);
    assert_eq!(contest.standings(&["forfeits"]), ["0"; 3]);
}

#[test]
fn a_folder_column_says_what_is_an_entrants_own_and_allow_read_adds_for_all() {
    if !has_sandbox() {
        return;
    }
    let contest = Contest::of(
        "name,player,Folder\nowl,sh owl/src/bot.sh,owl\nfox,sh src/bot.sh,fox\nelk,sh elk/src/bot.sh,\nguard,bot:idle,\n",
    );
    for (name, from) in [("owl", "owl/"), ("fox", ""), ("elk", "elk/")] {
        contest.write(&format!("{name}/src/bot.sh"), format!(". ./{from}lib.sh"));
        contest.write(&format!("{name}/lib.sh"), PASSER);
    }
    let said = contest.play("pit.json");
    assert_eq!(contest.standings(&["name", "forfeits"]), ["fox 0", "guard 0", "owl 0", "elk 6"]);
    assert!(
        said.contains("lib.sh: Permission denied") && said.contains("see --allow-read"),
        "{said}"
    );
    assert!(contest.play("pit.json --allow-read elk/lib.sh").contains("6 of 12 matches"));
    assert_eq!(contest.standings(&["forfeits"]), ["0"; 4]);

    contest.write("in.csv", "name,player,folder\na,./bot,nowhere\nb,bot:idle,\n");
    assert!(contest.run("pit.json").2.contains("in.csv:2: folder: `nowhere` is no folder"));
}

#[test]
fn entrants_behind_one_runner_are_told_apart_and_each_is_played_again_for_its_own_change() {
    if !has_sandbox() {
        return;
    }
    let tries =
        [("own", "cat h/spy/notes"), ("runners", "cat sdk/lib.sh"), ("rival", "cat h/owl/bot.sh")];
    let contest = Contest::of(
        "name,player\nspy,sh sdk/run.sh h/spy/bot.sh\nowl,sh sdk/run.sh h/owl/bot.sh\nidle,bot:idle\n",
    );
    contest.write("sdk/run.sh", r#"exec sh "$1""#);
    ["sdk/lib.sh", "h/spy/notes", "h/owl/bot.sh"]
        .iter()
        .for_each(|name| contest.write(name, PASSER));
    contest.write("h/spy/bot.sh", trying(&tries));
    contest.play("pit.json");
    assert_eq!(successes(&contest, "spy", &tries), ["own", "runners"]);
    contest.write("h/owl/bot.sh", "exit 1");
    assert!(contest.play("pit.json").contains("2 of 6 matches"));
}

#[test]
fn a_hand_in_that_lacks_its_program_does_not_play_the_organisers_file_of_that_name() {
    let contest = Contest::of("name,player,folder\nfox,sh pass.sh,fox\nidle,bot:idle,\n");
    contest.write("fox/project/pass.sh", PASSER);
    contest.play("pit.json");
    assert_eq!(contest.standings(&["name", "forfeits"]), ["idle 0", "fox 2"]);
}

#[test]
fn a_program_in_the_home_folder_gets_none_of_the_folders_there() {
    if !has_sandbox() {
        return;
    }
    let tries = [("helper", "cat pass.sh"), ("documents", "cat Documents/taxes")];
    let contest = Contest::of("name,player\nspy,sh spy.sh\nidle,bot:idle\n");
    contest.write("spy.sh", trying(&tries));
    contest.write("Documents/taxes", "");
    assert_eq!(
        outcome(contest.command("pit.json").env("HOME", contest.0.path()).output().unwrap()).0,
        0
    );
    assert_eq!(successes(&contest, "spy", &tries), ["helper"]);
}

#[test]
fn a_hand_in_that_is_a_link_to_a_rivals_program_gets_nothing_by_it() {
    if !has_sandbox() {
        return;
    }
    let contest = Contest::of("name,player\ncopy,sh copy/bot.sh\nowl,sh owl/bot.sh\n");
    contest.write("owl/bot.sh", PASSER);
    contest.write("copy/readme", "");
    symlink("../owl/bot.sh", contest.0.path().join("copy/bot.sh")).unwrap();
    assert!(contest.play("pit.json").contains("Permission denied"));
    assert_eq!(contest.standings(&["name", "forfeits"]), ["owl 0", "copy 2"]);

    // Nor does a link among several paths, as in a class path.
    symlink("../owl", contest.0.path().join("copy/lib")).unwrap();
    contest.write(
        "in.csv",
        "name,player\ncopy,: copy/:copy/lib/; sh copy/bot.sh\nowl,sh owl/bot.sh\n",
    );
    contest.play("pit.json");
    assert_eq!(contest.standings(&["name", "forfeits"]), ["owl 0", "copy 2"]);
}

#[test]
fn a_program_that_takes_too_much_forfeits_with_the_cause_and_leaves_nothing_behind() {
    if !has_sandbox() {
        return;
    }
    let times = |count: u32, command: &str| {
        format!("for i in $(seq {count}); do {command} done; sleep 600")
    };
    for (program, why) in [
        (times(100, "sleep 600 &"), "it had over 64 processes"),
        (times(4, "dd if=/dev/zero bs=30M count=1 | sleep 600 &"), "it used over 64 MiB of memory"),
        (
            times(3, r#"head -c 100M /dev/zero >"$TMPDIR/$i";"#),
            "it wrote over 256 MiB of temporary files",
        ),
        (times(5000, r#": >"$TMPDIR/$i";"#), "it made over 4096 temporary files"),
        (r#"(umask 777; mkdir "$TMPDIR/shut"); kill -SEGV 0"#.into(), "exec-1 forfeited: it "),
        ("kill -SEGV $$".into(), "SIGSEGV"),
    ] {
        let temp = tempfile::TempDir::new().unwrap();
        let mut run = tickpit();
        run.args(["run", "duel", "--sandbox", "--exec-memory", "64MiB", "--exec", &program]);
        let (code, _, stderr) = outcome(run.env("TMPDIR", temp.path()).output().unwrap());
        assert!(code == 1 && stderr.contains(why), "{program}: {stderr}");
        assert_eq!(fs::read_dir(&temp).unwrap().count(), 0);
    }
}

#[test]
fn a_flood_of_stderr_from_a_sandbox_is_cut() {
    if !has_sandbox() {
        return;
    }
    let program = "yes | head -c 5000000 >&2";
    let (_, _, stderr) =
        outcome(tickpit().args(["run", "duel", "--sandbox", "--exec", program]).output().unwrap());
    assert!(stderr.len() < 1_100_000 && stderr.contains("stderr is left out"));
}

#[test]
fn where_the_system_has_no_sandbox_a_tournament_of_programs_is_refused_and_names_the_flag() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    let contest = Contest::of("name,player\na,sh pass.sh\nb,bot:idle\n");
    let without_landlock = || {
        let rules = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
        let (missing, arch) =
            (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH.try_into().unwrap());
        let filter = SeccompFilter::new(rules, SeccompAction::Allow, missing, arch).unwrap();
        // It holds for this thread and what that starts. A system that refuses it has no sandbox anyway.
        _ = seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap());
        let mut plain = tickpit();
        plain
            .current_dir(&contest.0)
            .args("tournament pit.json --entrants in.csv --out out".split(' '));
        let (code, _, stderr) = outcome(plain.output().unwrap());
        assert!(
            code == 2 && stderr.contains("no sandbox") && stderr.contains("--no-sandbox"),
            "{stderr}"
        );
        assert!(!contest.0.path().join("out").exists());
        contest.play("pit.json --no-sandbox");
    };
    std::thread::scope(|scope| _ = scope.spawn(without_landlock));
    assert_eq!(contest.standings(&["points"]), ["1", "1"]);
}

#[test]
#[ignore = "needs Python with venv, Node, a JDK and a C compiler"]
fn python_in_a_venv_node_java_and_a_native_binary_play_with_no_set_up() {
    let contest = Contest::of(
        "name,player\nvenv,env/bin/python py/bot.py\npython,python3 plain/bot.py\nnode,node js/src/bot.js\n\
         classes,java -cp jars/*:classes Bot\nnative,c/bot\nmodule,python3 -m pkg.bot\n\
         activated,. env/bin/activate && python py2/bot.py\nwrapped,sh sh/run.sh\n",
    );
    let python = r#"import asyncio, subprocess, sys, tempfile, threading
asyncio.run(asyncio.sleep(0))
subprocess.run(["true"], check=True, start_new_session=True)
threading.Thread(target=tempfile.TemporaryFile().write, args=[b"x"]).start()
for line in sys.stdin:
    if '"awaitingYou":true' in line:
        print('{"actions": [{"type": "wait"}]}', flush=True)
"#;
    contest.write("py/bot.py", "import installed");
    contest.write("py2/bot.py", "import installed");
    contest.write("sh/run.sh", "exec venvs/class/bin/python -c 'import installed'");
    contest.write("pkg/bot.py", "import pkg.helper");
    contest.write("pkg/helper.py", python);
    contest.write("jars/none.jar", "");
    contest.write("js/src/bot.js", "require('player');");
    contest.write("plain/bot.py", "import helper");
    contest.write("plain/helper.py", python);
    contest.write(
        "js/node_modules/player.js",
        r#"process.memoryUsage();
require("fs").writeFileSync(require("os").tmpdir() + "/a", "x");
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  if (JSON.parse(line).frame?.state.awaitingYou) console.log('{"actions": [{"type": "wait"}]}');
});"#,
    );
    contest.write(
        "Bot.java",
        r#"public class Bot { public static void main(String[] args) throws Exception {
    java.nio.file.Files.createTempFile("a", null);
    var lines = new java.util.Scanner(System.in);
    while (lines.hasNextLine()) if (lines.nextLine().contains("\"awaitingYou\":true"))
        System.out.println("{\"actions\": [{\"type\": \"wait\"}]}");
} }"#,
    );
    contest.write(
        "c/bot.c",
        r#"#include <stdio.h>
#include <string.h>
int main(void) { char *line = 0; size_t size = 0;
    while (getline(&line, &size, stdin) > 0) if (strstr(line, "\"awaitingYou\":true"))
        puts("{\"actions\": [{\"type\": \"wait\"}]}"), fflush(stdout);
}"#,
    );
    let build = "python3 -m venv --without-pip env && cp plain/helper.py $(echo env/lib/*/site-packages)/installed.py \
        && mkdir venvs && cp -a env venvs/class && javac -d classes Bot.java && cc -o c/bot c/bot.c";
    assert!(
        Command::new("sh").args(["-c", build]).current_dir(&contest.0).status().unwrap().success()
    );
    let said = contest.play("pit.json --sandbox");
    assert_eq!(contest.standings(&["forfeits"]), ["0"; 8], "{said}");
}
