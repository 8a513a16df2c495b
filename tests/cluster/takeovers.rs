//! One match, as its node leaves.

use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    net::TcpListener,
};

use super::*;

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_match_on_no_wall_clock_loses_nothing_with_its_node_not_even_the_last_command() {
    let timeless = |mut summary: serde_json::Value| {
        summary["turnEndsInSeconds"].take();
        summary
    };
    for clock in ["manual", "lockstep"] {
        let mut cluster = Cluster::of(2, LEASE).await;
        let (game, ada, bob) = cluster.nodes[0].duel(json!({"clock": clock})).await;
        let mut owner = cluster.nodes.remove(cluster.owner_of(&game));
        let heir = &cluster.nodes[0];
        let play_on = async || match clock {
            "manual" => heir.step(&game, 1).await,
            _ => heir.act(&bob, wait()).await.data(202),
        };
        heir.act(&ada, wait()).await.data(202);
        play_on().await;
        let tick = heir.frame(&ada, "afterTick=0").await["state"]["tick"].take();
        let before = timeless(heir.get(&game.path, HOST).await.data(200));
        let command = json!({"requestId": "once", "actions": [{"type": "wait"}]});
        let queued = heir.act(&ada, &command).await.data(202);
        owner.kill();

        let answer = async || Some(heir.get(&game.path, HOST).await).filter(|it| it.status != 503);
        assert_eq!(timeless(eventually(answer).await.data(200)), before);
        play_on().await;
        let seen = heir.frame(&ada, &format!("afterTick={tick}")).await["observation"].take();
        assert_eq!(seen["actionResults"][0]["commandId"], queued["commandId"]);
        assert_eq!(heir.act(&ada, &command).await.data(202), queued, "it is not queued again");
        end_and_verify(heir, &game).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_real_time_match_shows_no_tick_that_is_not_committed() {
    let cluster = Cluster::of(1, "--lease-seconds 600").await;
    let node = &cluster.nodes[0];
    let (game, ada, _) = node.duel(json!({"clock": "realtime"})).await;
    let mut socket = node.stream(&ada, "").await;
    let mut shown = socket.frame().await["state"]["tick"].as_u64().unwrap();
    cluster.sql("ALTER TABLE journals ADD CONSTRAINT refusal CHECK (false) NOT VALID");
    loop {
        let message = socket.next().await;
        let Some(tick) = message["frame"]["state"]["tick"].as_u64() else {
            break assert_eq!(message["error"]["code"], "unavailable");
        };
        shown = tick;
    }
    let mut journal =
        tickpit_journal::Recording::open(std::io::Cursor::new(cluster.file("journals"))).unwrap();
    let entries = std::iter::from_fn(|| journal.next_entry().unwrap());
    let saved =
        3 * entries.filter(|entry| matches!(entry, tickpit_journal::Entry::Step(_))).count();
    assert_eq!(shown, saved as u64);
    assert_eq!(node.get("/readyz", ANYONE).await.status, 503);

    cluster.sql("ALTER TABLE journals DROP CONSTRAINT refusal");
    assert_eq!(socket.until("player-frame").await["frame"]["state"]["tick"], shown + 3);
    end_and_verify(node, &game).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_socket_is_told_to_come_again_whether_its_owner_leaves_or_the_node_on_the_way() {
    let mut cluster = Cluster::of(3, "--drain-seconds 600").await;
    let (game, ada, _) = cluster.nodes[0].duel(json!({"clock": "realtime"})).await;
    let owner = cluster.nodes.remove(cluster.owner_of(&game));
    let (go_between, last) = (cluster.nodes.remove(0), cluster.nodes.remove(0));
    let mut socket = go_between.stream(&ada, "").await;
    let mut tick = 0;
    for mut leaving in [go_between, owner] {
        tick = socket.frame().await["state"]["tick"].as_u64().unwrap();
        leaving.terminate();
        let close = loop {
            let message = socket.next().await;
            let Some(later) = message["frame"]["state"]["tick"].as_u64() else { break message };
            tick = later;
        };
        assert_eq!(close, json!({"type": "closed", "code": 1012}));
        drop(socket);
        assert_eq!(leaving.exit_code().await, Some(0), "it has an heir, and does not drain");
        socket = last.stream(&ada, "").await;
    }
    let events = socket.frame().await["observation"]["events"].to_string();
    assert!(events.contains(&format!("goes on from tick {tick}.")), "{tick}: {events}");

    last.terminate();
    last.logged("draining").await;
    let later = json!(tick + 60);
    while socket.frame().await["state"]["tick"] != later {}
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_handshake_meant_for_the_last_node_at_an_address_takes_no_seat_on_the_next() {
    let mut cluster = Cluster::of(2, "--lease-seconds 600").await;
    let (game, ada, _) = cluster.nodes[0].duel(json!({})).await;
    let mut owner = cluster.nodes.remove(cluster.owner_of(&game));
    let address = owner.url.trim_start_matches("http://").to_owned();
    owner.kill();

    // This stands in for the queue of a node that listens, and has yet to take connections.
    let queue = TcpListener::bind(&address).await.unwrap();
    let _client = cluster.nodes[0].raw(&ada.handshake()).await;
    let (mut waiting, mut request) =
        (BufReader::new(queue.accept().await.unwrap().0), String::new());
    while !request.ends_with("\r\n\r\n") {
        assert_ne!(waiting.read_line(&mut request).await.unwrap(), 0);
    }
    cluster.nodes[0].kill();
    drop((waiting, queue));

    let successor = cluster.node(&format!("--port {}", address.rsplit(':').next().unwrap()));
    let mut socket = successor.stream(&ada, "").await;
    socket.frame().await;
    let (mut late, mut status) = (BufReader::new(successor.raw(&request).await), String::new());
    late.read_line(&mut status).await.unwrap();
    assert!(request.contains("/stream") && status.starts_with("HTTP/1.1 503"), "{status}");
    successor.step(&game, 1).await;
    assert_eq!(socket.next().await["type"], "player-frame");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_journal_with_a_piece_missing_is_kept_and_its_match_aborted() {
    let mut cluster = Cluster::of(1, "").await;
    let (game, ..) = cluster.nodes[0].duel(json!({})).await;
    for _ in 0..4 {
        cluster.nodes[0].step(&game, 5).await;
    }
    cluster.nodes[0].terminate();
    cluster.nodes[0].exit_code().await;
    cluster.sql("DELETE FROM journals WHERE start = (SELECT start FROM journals ORDER BY start DESC OFFSET 2 LIMIT 1)");
    let pieces = cluster.sql("SELECT count(*) FROM journals");
    let node = cluster.node("");
    let arena = eventually(async || {
        Some(node.get(&game.path, HOST).await.data(200)["result"].take()).filter(|it| !it.is_null())
    })
    .await;
    assert!(text(&arena["abortCause"]).contains("checksum"), "{arena}");
    assert_eq!(verified(&node.replay(&arena["sessionId"], HOST).await), arena);
    assert_eq!(cluster.sql("SELECT count(*) FROM damaged_journals"), pieces);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_that_alone_is_cut_off_from_the_database_sends_its_players_away() {
    let mut cluster = Cluster { nodes: Vec::new(), database: database() };
    cluster.sql("CREATE ROLE outlier SUPERUSER LOGIN");
    let url = cluster.database.url.replace("tickpit@", "outlier@");
    cluster.nodes.push(Server::with_flags(&format!("--database-url {url} {LEASE}")));
    let (game, ada, _) = cluster.nodes[0].duel(json!({})).await;
    let mut socket = cluster.nodes[0].stream(&ada, "").await;
    cluster.nodes.push(cluster.node(LEASE));
    cluster.settle().await;
    cluster.sql("ALTER ROLE outlier NOLOGIN");
    cluster.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'outlier'");
    assert_eq!(socket.until("closed").await["code"], 1012);
    let frame = format!("{}/frame", ada.path);
    cluster.nodes[0].get(&frame, &ada.token).await.error(503, "unavailable");
    cluster.nodes[1].step(&game, 10).await;

    cluster.sql("ALTER ROLE outlier LOGIN");
    cluster.settle().await;
    assert_eq!(cluster.nodes[0].frame(&ada, "").await["state"]["tick"], 30);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_arena_that_became_a_nodes_without_its_knowing_is_resumed() {
    let mut cluster = Cluster::of(1, LEASE).await;
    let (game, ..) = cluster.nodes[0].duel(json!({})).await;
    cluster.nodes[0].terminate();
    cluster.nodes[0].exit_code().await;
    // It waits for this node of later rules, which never comes.
    cluster.sql(
        "UPDATE arenas SET rules_version = 99;
         INSERT INTO nodes (url, rules_version, lease) VALUES ('later', 99, '1 day')",
    );
    let node = cluster.node(LEASE);
    reaches(&node, "tickpit_unowned_arenas", 1.0).await;
    cluster.sql("UPDATE arenas SET epoch = (SELECT max(epoch) FROM nodes)");
    reaches(&node, "tickpit_arenas", 1.0).await;
    assert_eq!(node.step(&game, 1).await["state"]["tick"], 3);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_drain_goes_on_until_the_others_have_room_for_all_that_is_left() {
    let mut cluster = Cluster::of(1, "--drain-seconds 600").await;
    let (first, ..) = cluster.nodes[0].duel(json!({})).await;
    let (second, ..) = cluster.nodes[0].duel(json!({})).await;
    cluster.nodes.push(cluster.node("--max-arenas 1"));
    cluster.settle().await;
    cluster.nodes[0].terminate();
    let is_draining =
        || cluster.sql("SELECT count(*) FROM nodes WHERE room = 0 AND epoch = 1") == "1";
    eventually(async || is_draining().then_some(())).await;
    cluster.nodes[0].send("DELETE", &first.path, HOST, "").await.data(200);
    assert_eq!(cluster.nodes[0].exit_code().await, Some(0));
    assert_eq!(cluster.nodes[1].step(&second, 1).await["state"]["tick"], 3);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_arena_that_a_node_cannot_read_is_left_for_one_that_can() {
    let mut cluster = Cluster::of(1, "").await;
    let (game, ..) = cluster.nodes[0].duel(json!({})).await;
    let before = cluster.nodes[0].step(&game, 25).await;
    cluster.nodes[0].terminate();
    cluster.nodes[0].exit_code().await;
    let store = |journal: &[u8]| {
        let hex = String::from_iter(journal.iter().map(|byte| format!("{byte:02x}")));
        let id = text(&before["state"]["sessionId"]);
        cluster.sql(&format!(
            "TRUNCATE journals; INSERT INTO journals VALUES ('{id}', 0, '\\x{hex}')"
        ));
    };
    let journal = cluster.file("journals");
    let later =
        crate::unreadable::with_header(&journal, |header| header.arena["weather"] = 1.into());
    store(&later);

    let older = cluster.node("");
    assert!(older.logged("cannot be read").await.contains("`weather`"));
    assert_eq!(older.metric("tickpit_matches_lost_total").await, 1.0);
    assert_eq!(cluster.sql("SELECT count(*) FROM arenas WHERE epoch IS NULL AND resumes = 0"), "1");
    assert!(cluster.file("journals") == later);
    assert_eq!(
        older.get("/api/arenas", ANYONE).await.body["omitted"]["arenaIds"],
        json!([before["arenaId"]])
    );

    store(&journal);
    let _newer = cluster.node("");
    assert_eq!(older.get(&game.path, HOST).await.data(200), before);
    reaches(&older, "tickpit_matches_left_unread", 0.0).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_that_wakes_after_a_takeover_never_shows_its_old_tick() {
    let mut cluster = Cluster::of(2, LEASE).await;
    let (game, ada, _) = cluster.nodes[0].duel(json!({})).await;
    let sleeper = cluster.nodes.remove(cluster.owner_of(&game));
    sleeper.signal(rustix::process::Signal::STOP);
    // It runs on until one of its threads has taken the signal, and could still answer.
    rustix::process::waitpid(Some(sleeper.pid()), rustix::process::WaitOptions::UNTRACED).unwrap();
    let listed = cluster.nodes[0].get("/api/arenas", ANYONE).await.body["omitted"].take();
    assert_eq!(listed, json!({"arenaIds": [ada.joined["arenaId"]], "silentNodes": 1}));
    reaches(&cluster.nodes[0], "tickpit_takeovers_total", 1.0).await;
    cluster.nodes[0].step(&game, 5).await;

    let request = format!(
        "GET {}/frame HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {}\r\nconnection: close\r\n\r\n",
        ada.path, ada.token
    );
    let waiting = sleeper.raw(&request).await;
    sleeper.signal(rustix::process::Signal::CONT);
    let reply = rest_of(waiting).await;
    assert!(reply.starts_with("HTTP/1.1 503") || reply.contains("\"tick\":15"), "{reply}");
}
