//! `tickpit backup`

use std::{
    cell::{Cell, RefCell},
    fs,
    path::Path,
    sync::Arc,
};

use serde_json::json;
use tempfile::TempDir;

use crate::{
    formats::{copy_of, fixtures_named, has_all_of},
    server::*,
    unreadable::journal_of,
};

fn backup(data: &Path, to: &Path) -> (i32, String, String) {
    outcome(tickpit().arg("backup").arg("--data").arg(data).arg("--to").arg(to).output().unwrap())
}

/// A folder with a backup as its `tickpit-data`.
fn backup_of(data: &Path) -> Arc<TempDir> {
    let folder = TempDir::new().unwrap();
    let (code, out, err) = backup(data, &folder.path().join("tickpit-data"));
    assert!(code == 0 && err.is_empty(), "{out}{err}");
    Arc::new(folder)
}

#[tokio::test]
async fn a_copy_of_a_busy_server_has_all_that_was_told_before_it_began() {
    let server = Server::start();
    let (live, ada, _) = server.duel(json!({"clock": "realtime"})).await;
    let (results, is_done) = (RefCell::new(Vec::new()), Cell::new(false));
    // Journals come and go all the time.
    let churn = async || {
        while !is_done.get() {
            let (game, ..) = server.duel(json!({})).await;
            server.step(&game, 3).await;
            let result =
                server.send("DELETE", &game.path, HOST, "").await.data(200)["result"].take();
            results.borrow_mut().push(result);
        }
    };
    let copying = async {
        let mut copies = Vec::new();
        for round in 1..=6 {
            eventually(async || (results.borrow().len() >= 2 * round).then_some(())).await;
            let tick = server.frame(&ada, "").await["state"]["tick"].as_u64();
            let (told, data) = (results.borrow().clone(), server.data());
            copies.push((
                tokio::task::spawn_blocking(move || backup_of(&data)).await.unwrap(),
                tick,
                told,
            ));
        }
        is_done.set(true);
        copies
    };
    let ((), (), copies) = tokio::join!(churn(), churn(), copying);

    for (copy, tick, told) in copies {
        let restored = Server::on(copy, "");
        let shown = restored.frame(&ada, "").await["state"]["tick"].as_u64();
        assert!(shown >= tick, "{}", live.path);
        let listed = restored.get("/api/matches?limit=200", HOST).await.data(200)["matches"].take();
        for result in listed.as_array().unwrap().iter().map(|it| &it["result"]).chain(&told) {
            assert_eq!(verified(&restored.replay(&result["sessionId"], HOST).await), *result);
        }
        assert_eq!(restored.metric("tickpit_matches_lost_total").await, 0.0);
    }
}

#[tokio::test]
async fn a_folder_of_an_earlier_release_is_copied_whole_and_not_migrated() {
    let fixture = &fixtures_named("data-1-release-9c28c75")[0];
    let folder = copy_of(fixture);
    let data = folder.path().join("tickpit-data");
    let copy = backup_of(&data);
    assert!(
        fs::read(data.join("tickpit.db")).unwrap() == fs::read(fixture.join("tickpit.db")).unwrap()
    );
    has_all_of(&Server::on(copy, ""), &fixture.join("told.json")).await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_copy_has_the_hosts_token_and_only_its_owner_can_read_it() {
    use std::os::unix::fs::PermissionsExt;
    let server = Server::with(|command| command.arg("--no-demo"));
    let folder = Arc::new(TempDir::new().unwrap());
    let to = folder.path().join("tickpit-data");
    fs::create_dir(&to).unwrap();
    assert_eq!(backup(&server.data(), &to).0, 0);
    for entry in fs::read_dir(&to).unwrap().map(Result::unwrap) {
        assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o077, 0, "{entry:?}");
    }
    let restored = Server::run_by(tickpit(), folder, |command| command.arg("--no-demo"));
    assert_eq!(restored.greeting.last(), server.greeting.last());
}

#[tokio::test]
async fn mistakes_are_named_and_lose_nothing() {
    let (server, scratch) = (Server::start(), TempDir::new().unwrap());
    let (game, ..) = server.duel(json!({})).await;
    let (data, file) = (server.data(), scratch.path().join("notes.txt"));
    fs::write(&file, "mine").unwrap();
    for (from, to, part) in [
        (&*data, scratch.path(), "is not empty"),
        (&data, &data, "is not empty"),
        (&data, &file, "cannot write to"),
        (scratch.path(), &scratch.path().join("copy"), "is not a data folder"),
    ] {
        let (code, _, err) = backup(from, to);
        assert!(code == 2 && err.contains(part), "{err}");
    }
    assert_eq!(fs::read(&file).unwrap(), b"mine");

    let (journal, to) =
        (journal_of(&server, &server.step(&game, 1).await), scratch.path().join("copy"));
    fs::remove_file(&journal).unwrap();
    let (code, _, err) = backup(&data, &to);
    assert!(code == 0 && err.contains(&format!("{} is missing", journal.display())), "{err}");

    fs::write(to.join("backup.part"), "").unwrap();
    assert!(backup(&to, &scratch.path().join("again")).2.contains("never finished"));
    let (code, _, err) =
        outcome(tickpit().args(["serve", "--port=0", "--data"]).arg(&to).output().unwrap());
    assert!(code == 2 && err.contains("never finished"), "{err}");
}
