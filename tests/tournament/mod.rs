//! `tickpit tournament`. The programs are shell.
#![cfg(unix)]

mod formats;
mod ratings;
mod resubmitting;
#[cfg(target_os = "linux")]
mod sandbox;

use std::{fs, process::Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::*;

/// Passes every turn. With a number, it does so only that often, and then hangs.
pub const PASSER: &str = r#"left=${1:--1}
while read -r line; do case "$line" in *'"awaitingYou":true'*)
    [ "$left" = 0 ] && exec sleep 600
    left=$((left - 1)); echo '{"actions": [{"type": "wait"}]}';;
esac; done"#;

struct Contest(TempDir);

impl Contest {
    /// In the small room, where a sentry shoots dead whatever stands still.
    fn of(entrants: impl AsRef<[u8]>) -> Self {
        let contest = Self(TempDir::new().unwrap());
        contest.write(
            "pit.json",
            room(json!({"timeLimitSeconds": 4, "agentStats": {"maxEnergy": 60}})).to_string(),
        );
        contest.write("pass.sh", PASSER);
        contest.write("in.csv", entrants);
        contest
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join("out").join(name)).unwrap_or_default()
    }

    fn command(&self, flags: &str) -> std::process::Command {
        let mut command = tickpit();
        command
            .current_dir(&self.0)
            .args(["tournament", "--entrants", "in.csv", "--out", "out"])
            .args(flags.split(' '));
        if tickpit_sandbox::check_support().is_err() && !flags.contains("--no-sandbox") {
            command.arg("--no-sandbox");
        }
        command
    }

    fn run(&self, flags: &str) -> (i32, String, String) {
        outcome(self.command(flags).output().unwrap())
    }

    #[track_caller]
    fn play(&self, flags: &str) -> String {
        let (code, stdout, stderr) = self.run(flags);
        assert_eq!(code, 0, "{stderr}");
        stdout + &stderr
    }

    fn records(&self) -> Vec<Value> {
        self.read("results.jsonl")
            .lines()
            .map_while(|line| serde_json::from_str(line).ok())
            .collect()
    }

    /// These columns of each row of the standings, with spaces between.
    fn standings(&self, columns: &[&str]) -> Vec<String> {
        let text = self.read("standings.csv");
        let rows = csv::Reader::from_reader(text.as_bytes())
            .into_deserialize::<std::collections::BTreeMap<String, String>>();
        rows.map(|row| {
            Vec::from_iter(columns.iter().map(|column| row.as_ref().unwrap()[*column].as_str()))
                .join(" ")
        })
        .collect()
    }

    fn replay_result(&self, record: &Value) -> Value {
        verified(&fs::read(self.0.path().join("out").join(text(&record["replay"]))).unwrap())
    }
}

#[test]
fn a_crash_and_a_silence_forfeit_with_their_reasons_and_the_standings_are_right() {
    let contest = Contest::of(
        "name,player\ncrash,echo oops >&2; exit 3\nhang,sh pass.sh 0\nstill,sh pass.sh\nidle,bot:idle\nguard,bot:sentry\n",
    );
    let said = contest.play("pit.json --exec-timeout 2 --startup-timeout 2");
    // Against each other, both that forfeit in one turn lose.
    let expected = [
        "1 guard 8 8 0 0 0",
        "2 idle 5 4 2 2 0",
        "2 still 5 4 2 2 0",
        "4 crash 0 0 0 8 8",
        "4 hang 0 0 0 8 8",
    ];
    assert_eq!(
        contest.standings(&["rank", "name", "points", "wins", "draws", "losses", "forfeits"]),
        expected
    );
    let ratings: Vec<f64> =
        contest.standings(&["rating"]).iter().map(|it| it.parse().unwrap()).collect();
    assert!(ratings[0] > ratings[1] && ratings[1] > 1500.0 && ratings[4] < 1500.0);
    assert!(
        said.contains("it exited before the match was over, with exit status: 3")
            && said.contains("it sent no command for 2 s")
    );
    assert_eq!(contest.read("stderr/crash.log").matches("\noops\n").count(), 8);
    assert_eq!(contest.read("index.html").matches(".replay\"").count(), 2 * 20);
    for record in contest.records() {
        let result = contest.replay_result(&record);
        let mut ranking = result["ranking"].as_array().unwrap().iter();
        let first_seat = ranking.find(|it| it["playerId"] == "player-1").unwrap();
        assert_eq!(
            (&result["stateHash"], &first_seat["gaii"]),
            (&record["stateHash"], &record["sides"][0]["name"])
        );
    }
}

#[test]
fn every_pair_plays_each_rounds_seed_from_both_seats_and_no_seed_gives_another_away() {
    let contest = Contest::of("name,player\na,bot:hunter\nb,bot:sentry\nc,bot:wanderer\n");
    contest.play("pit.json --seed 7");
    assert!(contest.play("pit.json --rounds 2").contains("6 of 12 matches are in out already"));
    let name = |record: &Value, side: usize| text(&record["sides"][side]["name"]).to_owned();
    let mut played: Vec<_> = contest
        .records()
        .iter()
        .map(|it| format!("{}{}{}", it["round"], name(it, 0), name(it, 1)))
        .collect();
    played.sort();
    assert_eq!(played.join(" "), "1ab 1ac 1ba 1bc 1ca 1cb 2ab 2ac 2ba 2bc 2ca 2cb");
    // The first 53 bits of the SHA-256 of `7 1 1`, and of `7 2 1`.
    let seeds = [5387471737008421_u64, 6928676432776991];
    assert!(contest.records().iter().all(|it| it["seed"] == seeds[usize::from(it["round"] == 2)]));
    assert!(!contest.read("index.html").contains("seed 7"));
}

#[tokio::test]
async fn a_run_that_is_killed_goes_on_where_it_stopped_to_the_same_standings() {
    let entrants = "name,player\na,bot:hunter\nb,bot:sentry\nc,bot:wanderer\ngate,sh pass.sh $(test -e open || echo 0)\n";
    let (whole, broken) = (Contest::of(entrants), Contest::of(entrants));
    whole.write("open", "");
    whole.play("pit.json --seed 3");

    let mut run = broken
        .command("pit.json --seed 3 --jobs 1 --exec-timeout 0")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually(async || (broken.records().len() == 2).then_some(())).await;
    let rival = broken.run("pit.json");
    run.kill().and_then(|()| run.wait()).unwrap();
    assert!(rival.0 == 2 && rival.2.contains("in use by another run"), "{rival:?}");
    broken.write("out/results.jsonl", broken.read("results.jsonl") + "{\"round\":1,\"se");
    broken.write("open", "");
    assert!(broken.play("pit.json").contains("2 of 12 matches"));
    assert_eq!(
        (broken.records().len(), broken.read("standings.csv")),
        (12, whole.read("standings.csv"))
    );
}

#[test]
fn only_a_changed_entrants_matches_are_played_again_and_other_terms_are_refused() {
    let contest = Contest::of("name,player\na,bot:idle\nb,bot:idle\nc,bot:idle\n");
    contest.play("pit.json --seed 1");
    contest.write("in.csv", "name,player\nc,bot:sentry\nb,bot:idle\na,bot:idle\n");
    assert!(contest.play("pit.json").contains("2 of 6 matches"));
    assert_eq!(contest.standings(&["name", "points"]), ["c 4", "a 1", "b 1"]);
    for (flags, expected) in [
        ("pit.json --seed 2", "from seed 1"),
        ("duel", "in another arena"),
        ("first-walk", "is a scenario"),
    ] {
        let (code, _, stderr) = contest.run(flags);
        assert!(code == 2 && stderr.contains(expected), "{stderr}");
    }
}

#[test]
fn a_folder_of_the_first_format_is_gone_on_with() {
    let contest = Contest::of("name,player\na,bot:sentry\nb,bot:idle\n");
    fs::create_dir_all(contest.0.path().join("out/replays/round-1")).unwrap();
    contest.write("out/tournament.json", include_str!("../fixtures/tournament-1/tournament.json"));
    contest.write("out/results.jsonl", include_str!("../fixtures/tournament-1/results.jsonl"));
    contest.write("out/replays/round-1/a+b.replay", "");
    assert!(contest.play("pit.json").contains("1 of 2 matches"));
    assert_eq!(contest.standings(&["name", "points"]), ["a 2", "b 0"]);
    let replay = fs::File::open(contest.0.path().join("out/replays/round-1/b+a.replay")).unwrap();
    assert_eq!(tickpit_journal::Recording::open(replay).unwrap().header.rules_version, 2);
}

#[test]
fn a_folder_begun_in_a_bundled_arena_goes_on_in_it_after_a_release_has_retuned_that() {
    let contest = Contest::of("name,player\na,bot:sentry\nb,bot:idle\n");
    fs::create_dir_all(contest.0.path().join("out/replays/round-1")).unwrap();
    let manifest = include_str!("../fixtures/tournament-1/tournament.json");
    contest.write("out/tournament.json", manifest.replace(r#""pit""#, r#""duel""#));
    contest.write("out/results.jsonl", include_str!("../fixtures/tournament-1/results.jsonl"));
    contest.write("out/replays/round-1/a+b.replay", "");
    assert_eq!(contest.run("hilltop").0, 2);
    let output = contest.play("duel");
    assert!(output.contains("1 of 2 matches") && output.contains("another version of `duel`"));
    assert!(contest.records()[1]["ticks"].as_u64() <= Some(240), "the stored arena lasts 4 s");
}

#[test]
fn a_round_goes_on_with_the_layout_that_its_first_matches_drew() {
    let layout_of = |contest: &Contest, name: &str| {
        let replay = fs::File::open(contest.0.path().join("out/replays/round-1").join(name));
        tickpit_journal::Recording::open(replay.unwrap()).unwrap().header.layout.unwrap()
    };
    let [contest, other] = ["1", "2"].map(|seed| {
        let contest = Contest::of("name,player\na,bot:idle\nb,bot:idle\n");
        contest.write("cave.toml", "timeLimitSeconds = 1\nmaxPlayers = 2\nmap.generate = {}");
        contest.play(&format!("cave.toml --seed {seed}"));
        contest
    });
    // As if the release that played the first match had drawn another layout from the seed.
    let [from, to] = [&other, &contest].map(|it| it.0.path().join("out/replays/round-1"));
    assert_ne!(layout_of(&contest, "b+a.replay"), layout_of(&other, "a+b.replay"));
    fs::copy(from.join("a+b.replay"), to.join("a+b.replay")).unwrap();
    fs::remove_file(to.join("b+a.replay")).unwrap();
    contest.play("cave.toml");
    assert_eq!(layout_of(&contest, "b+a.replay"), layout_of(&other, "a+b.replay"));
}

#[test]
fn in_an_arena_of_teams_an_entrant_has_every_seat_of_one() {
    let contest = Contest::of("name,player\nwolves,bot:hunter\nsheep,sh pass.sh 3\n");
    contest.play("skirmish --exec-timeout 2");
    let record =
        contest.records().into_iter().find(|it| it["sides"][0]["name"] == "sheep").unwrap();
    let ranking = contest.replay_result(&record)["ranking"].take();
    let mut seats: Vec<_> = ranking
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", text(&it["team"]), text(&it["gaii"])))
        .collect();
    seats.sort();
    assert_eq!(
        seats.join(", "),
        "blue wolves #1, blue wolves #2, blue wolves #3, red sheep #1, red sheep #2, red sheep #3"
    );
    assert_eq!(contest.standings(&["name", "points", "forfeits"]), ["wolves 2 0", "sheep 0 2"]);
}

#[test]
#[ignore = "needs Python"]
fn the_commands_in_the_docs_take_a_folder_of_hand_ins_to_standings_and_a_final() {
    let contest = Contest::of("");
    let bot = "import sys\nopen('weights.bin')\nfor line in sys.stdin:\n    if '\"awaitingYou\":true' in line:\n        \
        print('{\"actions\": [{\"type\": \"withdraw\"}]}', flush=True)";
    for name in ["owl", "Ng, Zoë (2)"] {
        contest.write(&format!("handins/{name}/bot.py"), bot);
        contest.write(&format!("handins/{name}/weights.bin"), "");
    }
    let blocks = include_str!("../../docs/tournaments.md").split("```sh\n").skip(1);
    let script = String::from_iter(blocks.map(|block| block.split("```").next().unwrap()));
    let script = format!("set -e; tickpit() {{ \"$BINARY\" \"$@\"; }}\n{script}mv results out");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script]).env("BINARY", tickpit().get_program()).current_dir(&contest.0);
    let (code, stdout, stderr) = outcome(shell.output().unwrap());
    assert!(code == 0 && stdout.contains("a knockout, best of 5"), "{stderr}");
    assert_eq!(
        contest.standings(&["name", "points", "forfeits"]),
        ["baseline 20 0", "Ng, Zoë (2) 5 0", "owl 5 0"]
    );
}

#[test]
fn the_list_is_read_as_spreadsheets_save_it() {
    let plain = "name,player\nZoë,bot:sentry\n\"Ng, A\",bot:idle\n";
    let utf16 = "\u{feff}Player\tName\r\nbot:sentry\tZoë\r\nbot:idle\tNg, A\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    for file in [
        plain.into(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into_bytes(),
        b"sep=;\rClass 4B;;\r;;\rNo;NAME; Player \r1; Zo\xeb ;Bot: Sentry\r;;\r2;Ng, A;bot:idle"
            .to_vec(),
        utf16.collect::<Vec<_>>(),
    ] {
        let contest = Contest::of(file);
        contest.play("pit.json");
        assert_eq!(contest.standings(&["name", "points"]), ["Zoë 2", "Ng, A 0"]);
    }
}

#[test]
fn every_wrong_row_is_named_before_anything_is_played() {
    let contest = Contest::of(
        "name,player\nada,bot:huntr\n\n,bot:idle\nbob,\ncy,run --to 1,2\ndee,bot:idle\nDEE,bot:idle\neve,say “hi”\n",
    );
    let (code, _, stderr) = contest.run("pit.json");
    let expected = [
        "in.csv:2: player: unknown value `huntr`; did you mean `hunter`?",
        "in.csv:4: name: give one",
        "in.csv:5: player: is empty",
        "in.csv:6: `2` is in no column",
        "in.csv:8: name: `DEE` is on an earlier row too",
        "in.csv:9: player: it holds \\u{201c}",
    ];
    assert_eq!(
        (code, stderr.lines().count(), contest.0.path().join("out").exists()),
        (2, expected.len(), false),
        "{stderr}"
    );
    assert!(
        stderr.lines().zip(expected).all(|(line, expected)| line.contains(expected)),
        "{stderr}"
    );
    for (file, expected) in [
        ("ada,bot:idle\n", "begin with the line name,player"),
        ("name,player\nada,bot:idle", "2 to 1000"),
        (
            "name,player,notes\na,bot:idle,\nb,bot:idle,\"late\nc,bot:idle,",
            "in.csv:3: a double quote is never closed",
        ),
        ("PK\x03\x04", "save the sheet as CSV"),
    ] {
        assert!(Contest::of(file).run("pit.json").2.contains(expected));
    }
}

#[test]
fn a_name_cannot_be_a_formula_markup_or_a_path_and_a_flood_of_stderr_is_cut() {
    let contest = Contest::of(
        "name,player\n=1+1;@x,bot:idle\n<img src=x>,bot:idle\n../../img src x,yes | head -c 5000000 >&2; echo last >&2\n",
    );
    contest.play("pit.json");
    assert_eq!(contest.standings(&["name"]), ["<img src=x>", "'=1+1;'@x", "../../img src x"]);
    assert!(!contest.read("index.html").contains("<img"));
    let log = contest.read("stderr/img-src-x-2.log");
    assert!(log.len() < 4 * 70_000 && log.contains("bytes left out") && log.ends_with("last\n"));
}
