//! PostgreSQL as it is run in production: with standbys, locks, TLS and a pooler.

use std::{
    fs,
    io::Write,
    os::unix::fs::PermissionsExt,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::postgres::{as_unprivileged, free_port};

const BACKENDS: &str = "FROM pg_stat_activity WHERE application_name = 'tickpit'";

/// Keeps a node busy while its statements hang, until it has made this many connections. Returns the most
/// that it had at once.
async fn most_backends(cluster: &Cluster, connections: usize) -> usize {
    let (node, mut seen, mut most) = (&cluster.nodes[0], std::collections::BTreeSet::new(), 0);
    let asking = async {
        loop {
            let opening = node.post("/api/arenas", HOST, room(json!({})));
            tokio::join!(opening, node.get("/api/matches", HOST));
        }
    };
    let counting = eventually(async || {
        let pids = cluster.sql(&format!("SELECT pid {BACKENDS}"));
        most = most.max(pids.lines().count());
        seen.extend(pids.lines().map(String::from));
        (seen.len() >= connections).then_some(())
    });
    tokio::select! {
        () = asking => unreachable!(),
        () = counting => most,
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn commits_that_wait_for_an_absent_standby_are_not_believed_and_do_not_pile_up() {
    let cluster = Cluster::of(1, "").await;
    let node = &cluster.nodes[0];
    let (game, ada, _) = node.duel(json!({"clock": "realtime"})).await;
    let mut socket = node.stream(&ada, "").await;
    let set_standby = |names| {
        cluster.sql(&format!("ALTER SYSTEM SET synchronous_standby_names = '{names}'"));
        cluster.sql("SELECT pg_reload_conf()");
    };
    set_standby("absent");
    socket.until("error").await;
    let ticks = node.metric("tickpit_ticks_total").await;
    assert!(most_backends(&cluster, 14).await <= 10);
    assert_eq!(node.metric("tickpit_ticks_total").await, ticks);

    set_standby("");
    socket.until("player-frame").await;
    eventually(async || (node.get("/readyz", ANYONE).await.status == 200).then_some(())).await;
    end_and_verify(node, &game).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_statement_that_waits_for_a_lock_gives_up_and_says_why() {
    let cluster = Cluster::of(1, "").await;
    let node = &cluster.nodes[0];
    let (game, ada, _) = node.duel(json!({"clock": "realtime"})).await;
    let mut socket = node.stream(&ada, "").await;
    let mut locker = crate::postgres::program("psql");
    let mut locker =
        locker.args(["-Xq", &cluster.database.url]).stdin(Stdio::piped()).spawn().unwrap();
    locker.stdin.as_mut().unwrap().write_all(b"BEGIN; LOCK journals, matches;\n").unwrap();
    assert!(text(&socket.until("error").await["error"]["message"]).contains("lock timeout"));
    let asking = (0..6).map(|_| node.get("/api/matches", HOST));
    for reply in futures_util::future::join_all(asking).await {
        reply.error(503, "unavailable");
    }
    assert!(cluster.sql(&format!("SELECT count(*) {BACKENDS}")).parse::<u32>().unwrap() <= 10);
    assert_eq!(node.get(&game.path, HOST).await.data(200)["state"]["phase"], "paused");

    locker.wait().unwrap();
    socket.until("player-frame").await;
    end_and_verify(node, &game).await;
}

fn openssl(folder: &Path, arguments: &str) {
    let output =
        Command::new("openssl").current_dir(folder).args(arguments.split_whitespace()).output();
    let (code, _, err) = outcome(output.expect("this needs openssl installed"));
    assert_eq!(code, 0, "{err}");
}

/// What `tickpit serve` says of a URL, or "listening".
fn verdict_on(url: &str) -> String {
    let mut command = tickpit();
    command.args(["serve", "--port=0", "--no-demo", "--stop-with-stdin", "--database-url", url]);
    let (code, _, err) = outcome(command.output().unwrap());
    if code == 0 { "listening".into() } else { err }
}

#[test]
#[ignore = "needs PostgreSQL and openssl"]
fn a_root_certificate_is_always_checked_and_a_refusal_names_what_the_certificate_lacks() {
    let folder = TempDir::new().unwrap();
    let new = "-nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256";
    fs::write(folder.path().join("named"), "subjectAltName=DNS:localhost").unwrap();
    fs::write(folder.path().join("nameless"), "basicConstraints=CA:FALSE").unwrap();
    let signing = "x509 -req -in server.csr -CA root.crt -CAkey root.key -CAcreateserial";
    for arguments in [
        format!("req -x509 {new} -subj /CN=root -keyout root.key -out root.crt"),
        format!("req -x509 {new} -subj /CN=other -keyout other.key -out other.crt"),
        format!("req {new} -subj /CN=localhost -keyout server.key -out server.csr"),
        format!("{signing} -extfile named -out good.crt"),
        format!("{signing} -extfile nameless -out nameless.crt"),
        format!("{signing} -out bare.crt"),
        "req -x509 -key server.key -subj /CN=localhost -out own.crt".into(),
        "req -x509 -key server.key -subj /CN=localhost -out mended.crt \
         -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost"
            .into(),
    ] {
        openssl(folder.path(), &arguments);
    }
    let mut database = database();
    let url = database.url.replace("127.0.0.1", "localhost");
    let with = |mode: &str, root: &str| {
        verdict_on(&format!(
            "{url}?sslmode={mode}&sslrootcert={}/{root}.crt",
            folder.path().display()
        ))
    };
    assert!(with("require", "root").contains("it has TLS off"));
    for (certificate, mode, root, expected) in [
        ("good", "verify-full", "root", &["listening"][..]),
        ("good", "require", "root", &["listening"]),
        ("good", "require", "other", &["is not signed by `sslrootcert`"]),
        ("good", "prefer", "other", &["is not signed by `sslrootcert`"]),
        ("good", "require", "absent", &["absent.crt"]),
        ("nameless", "verify-full", "root", &["has no subjectAltName"]),
        // From version 3.2 on, OpenSSL makes no version 1 certificates.
        ("bare", "verify-full", "root", &["X.509 version 1", "has no subjectAltName"]),
        ("own", "verify-full", "own", &["basicConstraints=CA:FALSE"]),
        ("mended", "verify-full", "mended", &["listening"]),
    ] {
        let file = |name: &str| folder.path().join(name);
        database.restart_with_tls(&file(&format!("{certificate}.crt")), &file("server.key"));
        let verdict = with(mode, root);
        assert!(
            expected.iter().any(|it| verdict.contains(it)),
            "{certificate} {mode} {root}: {verdict}"
        );
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL and PgBouncer"]
async fn a_pgbouncer_in_session_mode_needs_no_settings() {
    let (database, folder, port) = (database(), TempDir::new().unwrap(), free_port());
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(folder.path().join("users"), "\"tickpit\" \"\"\n").unwrap();
    let settings = format!(
        "[databases]\n* = host=127.0.0.1 port={}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n\
         unix_socket_dir =\nauth_type = trust\nauth_file = users\n",
        database.port
    );
    fs::write(folder.path().join("settings"), settings).unwrap();
    let mut pooler = as_unprivileged(daemon("pgbouncer"));
    let pooler = pooler.current_dir(&folder).arg("settings").stderr(Stdio::null()).spawn();
    let _pooler = Process(pooler.expect("this needs PgBouncer installed"));
    eventually(async || std::net::TcpStream::connect(("127.0.0.1", port)).ok()).await;

    let node = || {
        Server::with_flags(&format!("--database-url postgres://tickpit@127.0.0.1:{port}/postgres"))
    };
    let mut first = node();
    let (game, ..) = first.duel(json!({})).await;
    let (before, second) = (first.step(&game, 30).await, node());
    first.kill();
    let answer = async || Some(second.get(&game.path, HOST).await).filter(|it| it.status != 503);
    assert_eq!(eventually(answer).await.data(200), before);
    end_and_verify(&second, &game).await;
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_node_does_not_start_on_a_standby() {
    let primary = database();
    assert!(verdict_on(&primary.standby().url).contains("read-only, as a standby is"));
}
