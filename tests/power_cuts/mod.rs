//! Power cuts, simulated from the real server's system calls:
//! `cargo test --test black_box power_cuts -- --ignored`.
//!
//! After each sync and each reply, a server is started on what a cut would have left. It must have every
//! seat and result that a client had been told of.

mod disk;

use std::{collections::BTreeMap, fs, path::Path, process::Command, sync::Arc};

use disk::{Disk, Event, Image, TRACED};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::*;

/// Plays some matches under strace. Returns the data folder's path, and the trace.
async fn traced(strace_flags: &[&str], real_time_arenas: usize) -> (std::path::PathBuf, String) {
    let folder = Arc::new(TempDir::new().unwrap());
    let (data, trace) =
        (folder.path().canonicalize().unwrap().join("data"), folder.path().join("trace"));
    let mut strace = Command::new("strace");
    strace.args(["-D", "-f", "-y", "-xx", "-s", "1000000", "-e", &format!("trace={TRACED}")]);
    strace.args(strace_flags).arg("-o").arg(&trace).arg(tickpit().get_program());
    let mut server = Server::run_by(strace, Arc::clone(&folder), |command| {
        command.args(["--no-demo", "--host-token", HOST, "--data"]).arg(&data)
    });
    // While syncs fail, any request may be refused.
    let post = async |path: &str, body: Value| {
        let attempt =
            async || Some(server.post(path, HOST, &body).await).filter(|it| it.status != 503);
        eventually(attempt).await.body["data"].take()
    };
    let open = async |settings: Value| {
        let path =
            format!("/api/arenas/{}", text(&post("/api/arenas", room(settings)).await["arenaId"]));
        post(&format!("{path}/players"), json!({"gaii": "ada"})).await;
        post(&format!("{path}/start"), json!({})).await;
        path
    };
    for _ in 0..real_time_arenas {
        open(json!({"clock": "realtime", "mode": "sandbox"})).await;
    }
    for keep in [true, false] {
        let path = open(json!({"mode": "sandbox", "timeLimitSeconds": 1, "keep": keep})).await;
        post(&format!("{path}/step"), json!({"steps": 20})).await;
        let result = server.get(&path, HOST).await.data(200)["result"].take();
        if keep {
            // The rematch has the journal deleted.
            server.replay(&result["sessionId"], HOST).await;
            post(&format!("{path}/reset"), json!({})).await;
        }
    }
    server.terminate();
    server.exit_code().await;
    let is_whole = |trace: &String| {
        let pid = server.pid().as_raw_pid().to_string();
        trace.lines().any(|line| line.starts_with(&pid) && line.contains("+++ exited"))
    };
    let trace = eventually(async || fs::read_to_string(&trace).ok().filter(is_whole)).await;
    (data, trace)
}

/// The reply's data, if it gives a seat or a result.
fn promise_in(reply: &[u8]) -> Option<Value> {
    let reply = String::from_utf8_lossy(reply);
    let data = serde_json::from_str::<Value>(reply.split_once("\r\n\r\n")?.1).ok()?["data"].take();
    (data["token"].is_string() || data["result"].is_object()).then_some(data)
}

/// Returns how many syncs failed.
async fn check_every_cut<'a>(data: &Path, trace: impl Iterator<Item = &'a str>) -> usize {
    let (mut disk, mut promises, mut failures) = (Disk::of(data), Vec::new(), 0);
    // Each image, and how many promises had been made by the last moment at which it could result.
    let mut cuts = BTreeMap::<Image, usize>::new();
    for line in trace {
        match disk.follow(line) {
            Some(Event::Sent(reply)) if promise_in(&reply).is_some() => {
                promises.extend(promise_in(&reply))
            }
            Some(Event::Synced) if !promises.is_empty() => {}
            Some(Event::SyncFailed) => failures += 1,
            _ => continue,
        }
        let is_database = |path: &Path| path.parent() == Some(data);
        // Nothing is spared; the database is ahead of the files; or the files are ahead of it.
        for spared in [None, Some(true), Some(false)] {
            cuts.insert(disk.after_a_cut(|path| Some(is_database(path)) == spared), promises.len());
        }
    }
    assert!(promises.iter().filter(|it| it["result"].is_object()).count() >= 2, "{promises:?}");
    for (image, count) in cuts {
        check(&image, &promises[..count]).await;
    }
    failures
}

async fn check(image: &Image, promises: &[Value]) {
    let folder = Arc::new(TempDir::new().unwrap());
    for (path, bytes) in image {
        let path = folder.path().join("tickpit-data").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let server = Server::on(folder, "");
    assert_eq!(server.metric("tickpit_matches_lost_total").await, 0.0, "a power cut lost a match");
    let kept = server.get("/api/matches", HOST).await.data(200)["matches"].take();
    let kept = Vec::from_iter(kept.as_array().unwrap().iter().map(|it| &it["result"]));
    for result in &kept {
        assert_eq!(verified(&server.replay(&result["sessionId"], HOST).await), **result);
    }
    for promise in promises {
        let arena = server.get(&format!("/api/arenas/{}", text(&promise["arenaId"])), HOST).await;
        let is_kept = if promise["token"].is_string() {
            let seat = Seat::of(promise.clone());
            server.get(&format!("{}/frame", seat.path), &seat.token).await.status == 200
        } else {
            kept.contains(&&promise["result"]) || arena.body["data"]["result"] == promise["result"]
        };
        assert!(is_kept, "a power cut lost {promise}");
    }
}

#[tokio::test]
#[ignore = "needs strace"]
async fn a_cut_at_any_moment_keeps_every_seat_and_result_that_was_told() {
    let (data, trace) = traced(&[], 0).await;
    assert_eq!(check_every_cut(&data, trace.lines()).await, 0);
}

#[tokio::test]
#[ignore = "needs strace"]
async fn what_a_failed_sync_may_have_dropped_is_written_again() {
    let (data, trace) = traced(&["-e", "inject=fdatasync:error=EIO:when=2+3"], 0).await;
    assert!(check_every_cut(&data, trace.lines()).await >= 2);
}

#[tokio::test]
#[ignore = "needs strace"]
async fn the_same_holds_when_one_call_syncs_many_journals() {
    let (data, trace) = traced(
        &["-e", "inject=fdatasync:error=EIO:when=19", "-e", "inject=syncfs:error=EIO:when=1"],
        9,
    )
    .await;
    assert!(trace.contains("syncfs"));
    assert!(check_every_cut(&data, trace.lines()).await >= 2);
}

#[tokio::test]
#[ignore = "needs strace"]
#[should_panic(expected = "a power cut lost")]
async fn the_check_fails_if_journals_are_never_synced() {
    let (data, trace) = traced(&[], 0).await;
    check_every_cut(&data, trace.lines().filter(|line| !line.contains("fdatasync"))).await;
}
