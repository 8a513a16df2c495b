//! Nodes on a PostgreSQL of the test's own: `cargo test --test black_box cluster -- --ignored`.

mod connections;
mod faults;
mod league;
pub mod leases;
mod load;
mod moving_in;
mod relay;
mod routing;
mod takeovers;
mod witness;

use std::{
    path::Path,
    process::{Child, Command},
};

use serde_json::Value;

use crate::{
    postgres::{Database, sql},
    server::*,
};

/// Long enough that a busy machine does not pass for a dead node.
const LEASE: &str = "--lease-seconds 3";

pub fn database() -> Database {
    Database::with(&["fsync=off", "shared_buffers=16MB"])
}

/// It is killed when this is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Debian keeps these off a user's PATH.
fn daemon(name: &str) -> Command {
    let debians = Path::new("/usr/sbin").join(name);
    Command::new(if debians.exists() { debians } else { name.into() })
}

/// The nodes go before their database does.
struct Cluster {
    nodes: Vec<Server>,
    database: Database,
}

impl Cluster {
    async fn of(count: usize, flags: &str) -> Self {
        let mut cluster = Self { nodes: Vec::new(), database: database() };
        for _ in 0..count {
            cluster.nodes.push(cluster.node(flags));
        }
        cluster.settle().await;
        cluster
    }

    fn node(&self, flags: &str) -> Server {
        Server::with_flags(&format!("--database-url {} {flags}", self.database.url))
    }

    /// Waits until each node knows of all, and of their room.
    async fn settle(&self) {
        let count = self.nodes.len();
        let with_room = "SELECT count(*) FROM nodes WHERE room > 0";
        eventually(async || (self.sql(with_room) == count.to_string()).then_some(())).await;
        let then = self.sql("SELECT now()");
        let renewed = format!("{with_room} AND renewed_at > '{then}'");
        eventually(async || (self.sql(&renewed) == count.to_string()).then_some(())).await;
        for node in &self.nodes {
            reaches(node, "tickpit_cluster_nodes", count as f64).await;
        }
    }

    fn sql(&self, statements: &str) -> String {
        sql(&self.database.url, statements)
    }

    /// The bytes of the only file in a table.
    fn file(&self, table: &str) -> Vec<u8> {
        let hex = self.sql(&format!(
            "SELECT encode(string_agg(bytes, '' ORDER BY start), 'hex') FROM {table}"
        ));
        (0..hex.len())
            .step_by(2)
            .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap())
            .collect()
    }

    /// The place among the nodes of the one that has an arena.
    fn owner_of(&self, game: &Match) -> usize {
        let id = game.path.rsplit('/').next().unwrap();
        let url =
            self.sql(&format!("SELECT url FROM arenas JOIN nodes USING (epoch) WHERE id = '{id}'"));
        self.nodes.iter().position(|node| node.url == url).unwrap()
    }
}

async fn reaches(node: &Server, metric: &str, value: f64) {
    eventually(async || (node.metric(metric).await == value).then_some(())).await;
}

/// Ends a match, and holds its replay to its result.
async fn end_and_verify(node: &Server, game: &Match) -> Value {
    let result = node.send("DELETE", &game.path, HOST, "").await.data(200)["result"].take();
    assert_eq!(result["abortCause"], Value::Null);
    assert_eq!(verified(&node.replay(&result["sessionId"], HOST).await), result);
    result
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_tests_of_a_server_on_its_own_pass_on_postgresql_too() {
    let database = database();
    let mut tests = Command::new(std::env::current_exe().unwrap());
    tests.args([
        "auth::",
        "bad_input::",
        "feel::",
        "hosting::",
        "league::access",
        "league::accounts",
        "league::queue",
        "league::seasons",
        "mail::",
        "secrets::",
        "matches::",
        "play::",
        "streams::",
    ]);
    // These look into the data folder.
    for name in [
        "kept_privately",
        "matches_come_in_pages",
        "are_not_kept",
        "keep_days",
        "hosts_token",
        "damaged_table",
    ] {
        tests.args(["--skip", name]);
    }
    let (code, out, err) = outcome(tests.env(STORE_VARIABLE, &database.url).output().unwrap());
    assert_eq!(code, 0, "{out}{err}");
    let databases: u32 = sql(&database.url, "SELECT count(*) FROM pg_database").parse().unwrap();
    assert!(databases > 30, "{databases}");
}

#[test]
fn a_cluster_flag_that_is_wrong_is_named_and_no_password_is_repeated() {
    let closed = format!("postgres://ada:secret@127.0.0.1:{}/db", crate::postgres::free_port());
    for (flags, expected, part) in [
        (&["--database-url", "mysql://ada:secret@localhost"][..], 2, "postgres://user"),
        (&["--database-url", "postgres://ada:secret@localhost:port"], 2, "postgres://user"),
        (&["--database-url", ""], 2, "is empty"),
        (&["--database-url", &closed], 1, "cannot connect to the database at 127.0.0.1"),
        (&["--database-url", &format!("{closed}?sslmod=require")], 2, "did you mean `sslmode`"),
        (&["--database-url", &format!("{closed}?password=a&secret")], 2, "unknown parameter"),
        (
            &["--database-url", &format!("{closed}?channel_binding=require")],
            2,
            "which tickpit lacks",
        ),
        (&["--database-url", &format!("{closed}?connect_timeout=5")], 1, "cannot connect"),
        (&["--advertise-url", "http://127.0.0.1:1"], 2, "add --database-url"),
        (&["--advertise-url", "127.0.0.1:1"], 2, "write one like http://"),
        (&["--public-url", "ws://localhost"], 2, "write one like https://"),
        (&["--lease-seconds", "0"], 2, "from 1 to 600"),
    ] {
        let (code, _, err) =
            outcome(tickpit().args(["serve", "--port=0"]).args(flags).output().unwrap());
        assert!(
            code == expected && err.contains(part) && !err.contains("secret"),
            "{flags:?}: {err}"
        );
    }
}
