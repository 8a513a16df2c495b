//! One match, as its node leaves.

use serde_json::json;

use super::*;

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_match_on_no_wall_clock_loses_nothing_with_its_node_and_a_request_waits_for_it() {
    let mut cluster = Cluster::of(2, LEASE).await;
    let (game, ada, _) = cluster.nodes[0].duel(json!({})).await;
    let mut owner = cluster.nodes.remove(cluster.owner_of(&game));
    let heir = &cluster.nodes[0];
    let before = heir.step(&game, 25).await;
    let command = json!({"requestId": "once", "actions": [{"type": "wait"}]});
    let queued = heir.act(&ada, &command).await.data(202);
    owner.kill();

    let after =
        eventually(async || Some(heir.get(&game.path, HOST).await).filter(|it| it.status != 503));
    assert_eq!(after.await.data(200), before);
    assert_eq!(heir.act(&ada, &command).await.data(202), queued);
    heir.step(&game, 2).await;
    let seen = heir.frame(&ada, "").await["observation"].take();
    assert_eq!(seen["actionResults"][0]["commandId"], queued["commandId"]);
    assert!(!seen.to_string().contains("earlierActionResults\":[{"), "{seen}");
    assert!(!seen["events"].to_string().contains("gone back"));
    assert_eq!(heir.metric("tickpit_takeovers_total").await, 1.0);
    end_and_verify(heir, &game).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_real_time_match_waits_half_a_second_ahead_of_a_journal_that_is_held_up() {
    let cluster = Cluster::of(1, "--lease-seconds 600").await;
    let node = &cluster.nodes[0];
    let (game, ada, _) = node.duel(json!({"clock": "realtime"})).await;
    let mut socket = node.stream(&ada, "").await;
    socket.frame().await;
    cluster.sql("ALTER TABLE journals ADD CONSTRAINT refusal CHECK (false) NOT VALID");
    let mut shown = 0;
    loop {
        let message = socket.next().await;
        let Some(tick) = message["frame"]["state"]["tick"].as_u64() else {
            break assert_eq!(message["error"]["code"], "unavailable");
        };
        shown = tick;
    }
    let bytes =
        cluster.sql("SELECT encode(string_agg(bytes, '' ORDER BY start), 'hex') FROM journals");
    let bytes =
        (0..bytes.len()).step_by(2).map(|at| u8::from_str_radix(&bytes[at..at + 2], 16).unwrap());
    let mut journal =
        tickpit_journal::Recording::open(std::io::Cursor::new(Vec::from_iter(bytes))).unwrap();
    let entries = std::iter::from_fn(|| journal.next_entry().unwrap());
    let saved =
        3 * entries.filter(|entry| matches!(entry, tickpit_journal::Entry::Step(_))).count();
    assert_eq!(shown, saved as u64 + 30);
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
