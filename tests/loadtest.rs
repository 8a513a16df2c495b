//! `tickpit loadtest`, against real servers and against one that is made to cheat.

use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::{
    accept_async, connect_async,
    tungstenite::{Error, Message},
};

use crate::{commands::run_with, server::*};

/// How fast the machine is must decide no test, so none of these looks at times or at delivery.
const SMALL: &str = "loadtest --players 8 --ramp 0.5";

/// On a busy machine it runs again for longer, until there has been enough play to judge.
async fn loadtest(flags: String) -> (i32, Value) {
    for seconds in [5, 15, 45] {
        let line = format!("{SMALL} --duration {seconds} --json {flags}");
        let running = tokio::task::spawn_blocking(move || run_with(&[], &line));
        let (code, stdout, stderr) = running.await.unwrap();
        let report = serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("{stderr}"));
        if count(&report, "framesReceived") >= 400 && count(&report, "resultsChecked") >= 50 {
            return (code, report);
        }
    }
    panic!("too few frames or results came with {flags}");
}

fn count(report: &Value, key: &str) -> u64 {
    report[key].as_u64().unwrap_or_else(|| panic!("{key} is not in {report}"))
}

/// Changes a frame, or returns false if this one has nothing to change.
type Cheat = fn(&mut Value, earlier: &Value) -> bool;

/// A proxy to the server that cheats once on each stream, after its twentieth frame.
async fn cheating(server: &Server, cheat: Cheat) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (url, upstream) =
        (listener.local_addr().unwrap(), Arc::<str>::from(&server.url["http://".len()..]));
    tokio::spawn(async move {
        loop {
            tokio::spawn(pass_on(listener.accept().await.unwrap().0, upstream.clone(), cheat));
        }
    });
    format!("http://{url}")
}

async fn pass_on(mut client: TcpStream, upstream: Arc<str>, cheat: Cheat) -> Result<(), Error> {
    let mut head = [0; 512];
    let length = client.peek(&mut head).await?;
    let path = String::from_utf8_lossy(&head[..length]).split(' ').nth(1).unwrap_or("").to_owned();
    if !path.contains("/stream") {
        tokio::io::copy_bidirectional(&mut client, &mut TcpStream::connect(&*upstream).await?)
            .await?;
        return Ok(());
    }
    let mut client = accept_async(client).await?;
    let mut server = connect_async(format!("ws://{upstream}{path}")).await?.0;
    let (mut earlier, mut frames, mut has_cheated) = (Value::Null, 0, false);
    loop {
        tokio::select! {
            message = client.next() => server.send(message.ok_or(Error::ConnectionClosed)??).await?,
            message = server.next() => {
                let Message::Text(text) = message.ok_or(Error::ConnectionClosed)?? else { continue };
                let is_frame = text.contains("player-frame");
                frames += u32::from(is_frame);
                // Reading every frame would take all of a core in a debug build.
                if is_frame && frames >= 20 && !has_cheated {
                    let mut message: Value = serde_json::from_str(&text).unwrap();
                    has_cheated = frames > 20 && cheat(&mut message["frame"], &earlier);
                    client.send(Message::text(format!("{message:#}"))).await?;
                    earlier = message["frame"].take();
                } else {
                    client.send(Message::Text(text)).await?;
                }
            }
        }
    }
}

fn dropped(frame: &mut Value, list: &str) -> bool {
    std::mem::replace(&mut frame["observation"][list], json!([])) != json!([])
}

fn repeated(frame: &mut Value, earlier: &Value, list: &str) -> bool {
    let (again, list) =
        (earlier["observation"][list].as_array().unwrap(), &mut frame["observation"][list]);
    list.as_array_mut().unwrap().extend_from_slice(again);
    !again.is_empty()
}

#[tokio::test]
async fn it_reports_each_way_in_which_a_server_can_cheat() {
    let cheats: [(Option<&str>, Cheat); 6] = [
        (None, |_, _| true),
        (Some("result-missing"), |frame, _| dropped(frame, "actionResults")),
        (Some("result-repeated"), |frame, earlier| repeated(frame, earlier, "actionResults")),
        (Some("signal-missing"), |frame, _| dropped(frame, "teamSignals")),
        (Some("signal-repeated"), |frame, earlier| repeated(frame, earlier, "teamSignals")),
        (Some("tick-went-back"), |frame, _| {
            frame["state"]["tick"] = 3.into();
            true
        }),
    ];
    let server = Server::start();
    let trials = cheats.map(async |(violation, cheat)| {
        let url = cheating(&server, cheat).await;
        let (code, report) = loadtest(format!("--url {url} --host-token {HOST}")).await;
        let found: Vec<_> = report["violationsByKind"].as_object().unwrap().keys().collect();
        assert_eq!(found, Vec::from_iter(violation), "{report}");
        assert!(violation.is_none() || (code == 1 && report["passed"] == false));
    });
    futures_util::future::join_all(trials).await;
}

/// `KILLS=20` asks for more kills, and for more players to drop their connections.
#[cfg(unix)]
#[tokio::test]
async fn no_drop_and_no_kill_loses_or_repeats_any_mail() {
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    let kills: u64 = std::env::var("KILLS").map_or(3, |count| count.parse().unwrap());
    let (mut server, players) = (Server::start(), if kills > 3 { 64 } else { 8 });
    let (port, url) = (server.url.rsplit(':').next().unwrap().to_owned(), server.url.clone());
    let flags = format!(
        "loadtest --players {players} --ramp 0 --duration 3600 --churn 0.5 --json --url {url} --host-token {HOST}"
    );
    let test = tickpit()
        .args(flags.split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    for kill in 0..=kills {
        let commands = f64::from(players) * (15 + kill * 7 % 10) as f64;
        eventually(async || {
            (server.metric("tickpit_commands_total").await > commands).then_some(())
        })
        .await;
        if kill < kills {
            server.kill();
            server = server.successor(&format!("--port {port}"));
        }
    }
    kill_process(Pid::from_child(&test), Signal::INT).unwrap();
    let report: Value = serde_json::from_slice(&test.wait_with_output().unwrap().stdout).unwrap();
    for key in ["reconnections", "resumptions", "resultsChecked", "signalsChecked", "hitsChecked"] {
        println!("{key}: {}", report[key]);
    }
    assert_eq!(count(&report, "violations"), 0, "{report}");
    assert!(
        count(&report["resumptions"], "count") >= kills && count(&report, "signalsChecked") > 0,
        "{report}"
    );
}

#[tokio::test]
async fn an_honest_server_has_no_violation_under_churn_and_slow_readers_and_keeps_nothing() {
    let server = Server::start();
    let trials = ["ws --tiles delta", "ws --tiles all", "http --tiles delta", "http --tiles none"]
        .map(async |how| {
            let target = format!("--url {} --host-token {HOST}", server.url);
            let (_, report) =
                loadtest(format!("{target} --churn 0.5 --slow-readers 0.25 --transport {how}"))
                    .await;
            // A slow reader's commands wait behind its frames, and may then come all at once.
            let bunched = report["errorsByKind"]["queue-full"].as_u64().unwrap_or(0);
            assert!(bunched <= count(&report, "commandsSent") / 4, "{report}");
            assert_eq!(
                (count(&report, "errors"), count(&report, "violations")),
                (bunched, 0),
                "{report}"
            );
            assert_eq!((count(&report, "players"), count(&report, "steadyPlayers")), (8, 2));
            assert!(report["slowReadersFrameAgeMs"]["max"].is_number(), "{report}");
            for key in ["signalsChecked", "reconnections"] {
                assert!(count(&report, key) > 0, "{key} in {report}");
            }
            assert!(
                report["aliveFraction"].as_f64() > Some(0.8)
                    && report["bytesPerFrame"].as_f64() > Some(1000.0)
            );
            for times in [&report["frameGapMs"], &report["commandLatencyMs"]] {
                let [p50, p99, max] = ["p50", "p99", "max"].map(|key| times[key].as_f64().unwrap());
                assert!(0.0 < p50 && p50 <= p99 && p99 <= max, "{times}");
            }
        });
    futures_util::future::join_all(trials).await;
    assert_eq!(server.get("/api/arenas", HOST).await.data(200), json!([]));
    assert_eq!(server.get("/api/matches", HOST).await.data(200)["matches"], json!([]));
}

#[test]
fn a_player_that_is_turned_away_fails_the_test() {
    let server = Server::with_flags("--max-arenas 2");
    let target = format!("--url {} --host-token {HOST}", server.url);
    let (code, stdout, _) =
        run_with(&[], &format!("loadtest --players 17 --ramp 0 --duration 1 --json {target}"));
    let report: Value = serde_json::from_str(&stdout).unwrap();
    // The last arena to open may be the small one or a full one.
    assert!(code == 1 && [1, 8].contains(&count(&report, "playersUnseated")), "{report}");
    assert!(report["failures"].to_string().contains("never got a seat"), "{report}");
}

#[tokio::test]
async fn matches_that_end_are_replaced() {
    let arenas = TempDir::new().unwrap();
    let brief = "timeLimitSeconds = 0.5\nmaxPlayers = 3\nmap.generate.width = 16";
    std::fs::write(arenas.path().join("brief.toml"), brief).unwrap();
    let server = Server::with_flags(&format!("--arenas {}", arenas.path().display()));
    let (_, report) =
        loadtest(format!("--url {} --host-token {HOST} --arena brief", server.url)).await;
    assert_eq!(
        (count(&report, "arenas"), count(&report, "errors"), count(&report, "violations")),
        (3, 0, 0)
    );
    assert!(count(&report, "matchesEnded") > 3, "{report}");
    assert_eq!(server.get("/api/arenas", HOST).await.data(200), json!([]));
}

#[test]
fn with_no_url_it_starts_a_server_and_a_missed_threshold_fails_it_and_its_page() {
    let folder = TempDir::new().unwrap();
    let flags = format!("{SMALL} --duration 5 --max-p99-ms 1 --report out/page.html");
    let mut command = tickpit();
    command.current_dir(&folder).env("TMPDIR", folder.path()).args(flags.split(' '));
    let (code, stdout, _) = outcome(command.output().unwrap());
    let verdict = stdout.lines().last().unwrap();
    assert!(
        code == 1 && verdict.starts_with("FAILED") && verdict.contains("over 1 ms"),
        "{stdout}"
    );
    let page = std::fs::read_to_string(folder.path().join("out/page.html")).unwrap();
    assert!(page.contains(verdict) && page.matches("<svg").count() >= 4 && !page.contains("src="));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1, "its server's data is gone");
}

#[test]
fn a_search_that_no_load_passes_goes_down_to_one_player() {
    let flags = "loadtest --find-capacity --players 2 --ramp 0 --duration 1 --max-p99-ms 1 --json";
    let (code, stdout, _) = run_with(&[], flags);
    let capacity = &serde_json::from_str::<Value>(&stdout).unwrap()["capacity"];
    let tried: Vec<_> =
        capacity["trials"].as_array().unwrap().iter().map(|it| count(it, "players")).collect();
    assert_eq!((code, count(capacity, "players"), tried), (1, 0, vec![2, 1]));
}

#[test]
fn what_keeps_a_test_from_running_is_named_with_its_mend() {
    let mut server = Server::start();
    let url = server.url.clone();
    let fails = |flags: &str, code: i32, words: &str| {
        let found = run_with(&[], &format!("loadtest --url {url} {flags}"));
        assert!(found.0 == code && found.1.is_empty() && found.2.contains(words), "{found:?}");
    };
    fails("--host-token wrong", 2, "give --host-token");
    fails("--players 8", 2, "give --host-token");
    fails(&format!("--host-token {HOST} --arena lodtest"), 2, "did you mean `loadtest`?");
    fails(&format!("--host-token {HOST} --arena mine.toml"), 2, "not a file");
    fails(&format!("--host-token {HOST} --report ."), 2, "give --report another path");
    fails(&format!("--host-token {HOST} --arena duel:0"), 2, "a weight from 1 to 1000");
    fails(
        &format!("--host-token {HOST} --players 8 --generators 2 --generator-index 0 --run a"),
        2,
        "fewer --generators",
    );
    fails("--generators 2 --generator-index 2 --run a", 2, "give --generator-index 0 to 1");
    fails("--league-accounts 4", 2, "add --keep");
    fails("--transport http --compact", 2, "use --transport ws");
    fails("--clock lockstep --delay 200", 2, "lower --command-rate");
    fails("--baseline none.json", 2, "cannot use none.json");
    fails("--churn 2", 2, "from 0 to 1");
    server.kill();
    fails(&format!("--host-token {HOST}"), 1, "cannot reach");
}

#[cfg(unix)]
#[test]
fn too_low_a_limit_on_open_files_is_named_with_the_one_to_set() {
    let script =
        format!("ulimit -n 256; exec {} loadtest --players 1000", env!("CARGO_BIN_EXE_tickpit"));
    let (code, _, stderr) =
        outcome(std::process::Command::new("sh").args(["-c", &script]).output().unwrap());
    assert!(
        code == 2 && stderr.contains("the limit is 256") && stderr.contains("ulimit -n 1"),
        "{stderr}"
    );
}

#[cfg(unix)]
#[tokio::test]
async fn an_interrupted_test_removes_its_arenas_and_reports() {
    use rustix::process::{Pid, Signal, kill_process};
    let server = Server::start();
    let flags =
        ["loadtest", "--players=8", "--ramp=0", "--duration=600", "--json", "--url", &server.url];
    let mut command = tickpit();
    let tester =
        command.args(flags).env("TICKPIT_HOST_TOKEN", HOST).stdout(std::process::Stdio::piped());
    let tester = tester.stderr(std::process::Stdio::null()).spawn().unwrap();
    eventually(async || (server.metric("tickpit_commands_total").await > 0.0).then_some(())).await;
    kill_process(Pid::from_child(&tester), Signal::INT).unwrap();
    let report: Value = serde_json::from_slice(&tester.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(report["interrupted"], true);
    assert_eq!(server.get("/api/arenas", HOST).await.data(200), json!([]));
}

/// Runs two generators and merges their reports. It checks the percentiles against the pool of their samples.
pub async fn shared_run(urls: [&str; 2], flags: &str) -> Value {
    let generators = [0, 1].map(|index| {
        let part =
            format!("--generators 2 --generator-index {index} --run shared --url {}", urls[index]);
        let line =
            format!("loadtest --ramp 0.5 --duration 8 --json --host-token {HOST} {part} {flags}");
        tokio::task::spawn_blocking(move || run_with(&[], &line).1)
    });
    let parts = futures_util::future::try_join_all(generators).await.unwrap();
    let (_, stdout, stderr) = run_with(
        &[("a.json", &parts[0]), ("b.json", &parts[1])],
        "loadtest merge a.json b.json --json",
    );
    let merged: Value = serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("{stderr}"));
    let parts =
        Vec::from_iter(parts.iter().map(|part| serde_json::from_str::<Value>(part).unwrap()));
    for key in ["framesReceived", "resultsChecked", "playersDriven", "arenas"] {
        assert!(parts.iter().all(|part| count(part, key) > 0), "{key}");
        assert_eq!(
            count(&merged, key),
            parts.iter().map(|part| count(part, key)).sum::<u64>(),
            "{key}"
        );
    }
    for (key, histogram) in [("frameGapMs", "frameGaps"), ("commandLatencyMs", "latencies")] {
        let buckets = parts
            .iter()
            .flat_map(|part| part["samples"]["afterRamp"][histogram].as_array().unwrap());
        let mut pooled = Vec::from_iter(
            buckets.flat_map(|it| vec![it[0].as_u64().unwrap(); it[1].as_u64().unwrap() as usize]),
        );
        pooled.sort_unstable();
        for (name, quantile) in [("p50", 0.5), ("p99", 0.99), ("max", 1.0)] {
            let exact =
                pooled[(quantile * pooled.len() as f64).ceil() as usize - 1] as f64 / 1000.0;
            assert!(
                (merged[key][name].as_f64().unwrap() - exact).abs() < 0.051,
                "{key} {name}: {exact} in {merged}"
            );
        }
    }
    assert_eq!(count(&merged, "violations"), 0, "{merged}");
    merged
}

#[tokio::test]
async fn generators_share_a_mix_of_templates_by_its_weights() {
    let server = Server::start();
    let merged =
        shared_run([&server.url; 2], "--players 12 --arena loadtest:2,duel --keep --spectators 3")
            .await;
    assert_eq!((count(&merged, "playersDriven"), count(&merged, "arenas")), (12, 3));
    assert!(count(&merged["spectating"], "messagesReceived") > 0, "{merged}");
    assert!(merged["server"]["replayMicrosecondsPerFrame"].as_f64() > Some(0.0), "{merged}");
    let kept = server.get("/api/matches", HOST).await.data(200)["matches"].take();
    let names = kept.as_array().unwrap().iter().map(|it| text(&it["result"]["name"]));
    assert_eq!(names.clone().filter(|&name| name == "loadtest").count(), 1);
    assert!(names.filter(|&name| name == "duel").count() >= 2);
    assert_eq!(server.get("/api/matches", ANYONE).await.data(200)["matches"], json!([]));
    assert_eq!(server.get("/api/arenas", HOST).await.data(200), json!([]));
}

#[tokio::test]
async fn lockstep_a_league_and_a_slow_network_lose_nothing() {
    let server = Server::start();
    let target = format!("--url {} --host-token {HOST}", server.url);
    let (lockstep, league, delayed) = tokio::join!(
        loadtest(format!("{target} --clock lockstep --command-rate 15 --spectators 1")),
        loadtest(format!("{target} --league-accounts 2 --keep")),
        loadtest(format!(
            "{target} --delay 60 --jitter 20 --compact --frames-per-second 12 --churn 0.25"
        )),
    );
    for (_, report) in [&lockstep, &league, &delayed] {
        assert_eq!((count(report, "errors"), count(report, "violations")), (0, 0), "{report}");
    }
    let [lockstep, league, delayed] = [lockstep.1, league.1, delayed.1];
    assert!(
        count(&lockstep, "framesReceived").abs_diff(count(&lockstep, "commandsSent")) <= 16,
        "{lockstep}"
    );
    assert!(
        count(&league["league"], "seatings") >= 2 && count(&league["league"], "framesReceived") > 0,
        "{league}"
    );
    assert_eq!(server.get("/api/leagues", ANYONE).await.data(200)[0]["season"]["phase"], "closed");
    assert!(delayed["commandLatencyMs"]["p50"].as_f64() >= Some(120.0), "{delayed}");
    assert!(delayed["framesPerSecondPerPlayer"].as_f64() < Some(14.0), "{delayed}");
    assert!(
        delayed["socketBytesPerFrame"].as_f64().unwrap()
            < delayed["bytesPerFrame"].as_f64().unwrap() / 4.0
    );
}

#[tokio::test]
async fn its_own_server_keeps_matches_and_a_regression_fails_it_and_its_junit_report() {
    let (_, mut earlier) = loadtest("--arena loadtest".into()).await;
    assert!(
        earlier["keep"] == true
            && earlier["server"]["replayMicrosecondsPerFrame"].as_f64() > Some(0.0),
        "{earlier}"
    );
    (earlier["bytesPerFrame"], earlier["durationSeconds"]) = (100.into(), 5.into());
    let folder = TempDir::new().unwrap();
    // As PowerShell saves it.
    let utf16 = format!("\u{feff}{earlier:#}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    std::fs::write(folder.path().join("earlier.json"), utf16).unwrap();
    let run = |flags: &str| {
        let flags = format!("{SMALL} --duration 5 --baseline earlier.json {flags}");
        outcome(tickpit().current_dir(&folder).args(flags.split(' ')).output().unwrap())
    };
    let (code, stdout, _) = run("--junit out.xml");
    assert!(code == 1 && stdout.contains("the bytes per frame rose from 100.0 to"), "{stdout}");
    let xml = std::fs::read_to_string(folder.path().join("out.xml")).unwrap();
    assert!(
        xml.contains(r#"<failure message="the bytes per frame rose"#)
            && xml.contains(r#"name="protocol""#),
        "{xml}"
    );
    let (code, _, stderr) = run("--compact");
    assert!(
        code == 2 && stderr.contains("its `compact` is false, and this run's is true"),
        "{stderr}"
    );
}
