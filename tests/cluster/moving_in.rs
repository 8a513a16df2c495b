//! What was stored before: data folders that are imported, and databases that earlier builds made.

use super::*;
use crate::formats::{copy_of, fixtures_named, has_all_of};

fn import(folder: &std::path::Path, database: &Database) -> (i32, String, String) {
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
        assert!(code == 0 && out.contains("1 open arenas, 1 results and 1 replays"), "{out}{err}");
        has_all_of(&cluster.nodes[0], &fixture).await;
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
    assert_eq!(new.greeting.last(), old.greeting.last());
}

/// `postgres-N-of-FOLDER.sql` is a dump of version N of the tables, with that data folder in them.
#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn every_database_opens_whole() {
    let dumps = fixtures_named("postgres-");
    assert!(!dumps.is_empty());
    for dump in dumps {
        let cluster = Cluster { nodes: Vec::new(), database: database() };
        crate::postgres::psql(&cluster.database.url, ["-f", dump.to_str().unwrap()]);
        let name = dump.file_stem().unwrap().to_str().unwrap();
        let folder = dump.with_file_name(name.split_once("-of-").unwrap().1);
        // A match of other rules would wait for a node that has them.
        cluster
            .sql(&format!("UPDATE arenas SET rules_version = {}", tickpit_journal::RULES_VERSION));
        has_all_of(&cluster.node(""), &folder).await;
    }
}
