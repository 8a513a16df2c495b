//! What was stored before: data folders that are imported, and databases that earlier builds made.

use serde_json::json;

use super::*;
use crate::{
    formats::{copy_of, fixtures_named, has_all_of},
    unreadable::journal_of,
};

fn import(folder: &Path, database: &Database) -> (i32, String, String) {
    let mut command = tickpit();
    outcome(
        command
            .args(["import", "--database-url", &database.url])
            .current_dir(folder)
            .output()
            .unwrap(),
    )
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn every_data_folder_is_imported_whole_and_only_once() {
    for fixture in fixtures_named("data-") {
        let (cluster, folder) = (Cluster::of(1, "").await, copy_of(&fixture));
        let (code, out, err) = import(folder.path(), &cluster.database);
        assert!(
            code == 0 && out.contains("1 open arenas") && out.contains("1 replays"),
            "{out}{err}"
        );
        let database = |folder: &Path| std::fs::read(folder.join("tickpit.db")).unwrap();
        assert!(
            database(&folder.path().join("tickpit-data")) == database(&fixture),
            "it is not migrated"
        );
        has_all_of(&cluster.nodes[0], &fixture.join("told.json")).await;
        let (code, _, err) = import(folder.path(), &cluster.database);
        assert!(code == 1 && err.contains("imported before"), "{err}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_import_brings_the_host_token_and_refuses_a_folder_that_is_served_or_is_none() {
    let (database, mut old) = (database(), Server::with(|command| command.arg("--no-demo")));
    let home = old.data().parent().unwrap().to_owned();
    assert!(import(&home, &database).2.contains("another server is using"));
    assert!(import(&old.data(), &database).2.contains("is not a data folder"));
    old.kill();
    assert_eq!(import(&home, &database).0, 0);
    let new = Server::with(|command| command.args(["--database-url", &database.url]));
    let token = std::fs::read_to_string(old.data().join("host-token")).unwrap();
    assert_eq!(new.get("/api/whoami", token.trim()).await.data(200)["role"], "host");
    let printing = tickpit().args(["host-token", "--database-url", &database.url]).output();
    assert_eq!(outcome(printing.unwrap()).1.trim(), token.trim());
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_import_brings_a_damaged_journals_original() {
    let (cluster, mut old) = (Cluster::of(1, "").await, Server::start());
    let (game, ..) = old.duel(json!({})).await;
    let path = journal_of(&old, &old.step(&game, 5).await);
    old.kill();
    let mut journal = std::fs::read(&path).unwrap();
    *journal.iter_mut().nth_back(12).unwrap() ^= 1;
    std::fs::write(&path, &journal).unwrap();
    old.restart();
    let result = old.get(&game.path, HOST).await.data(200)["result"].take();
    old.kill();

    assert_eq!(import(old.data().parent().unwrap(), &cluster.database).0, 0);
    assert!(cluster.file("damaged_journals") == journal);
    assert_eq!(verified(&cluster.nodes[0].replay(&result["sessionId"], HOST).await), result);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn every_database_opens_whole() {
    let mut dumps = fixtures_named("postgres-");
    dumps.retain(|path| path.extension().unwrap() == "sql");
    assert!(dumps.len() >= 3);
    for dump in dumps {
        let cluster = Cluster { nodes: Vec::new(), database: database() };
        crate::postgres::psql(&cluster.database.url, ["-f", dump.to_str().unwrap()]);
        has_all_of(&cluster.node(""), &dump.with_extension("json")).await;
    }
}
