//! A server on a small disk of its own. It needs `unshare` and user namespaces:
//! `cargo test --test black_box full_disk -- --ignored`.

use std::{fs, io, process::Command, sync::Arc};

use serde_json::json;
use tempfile::TempDir;

use crate::server::*;

#[tokio::test]
#[ignore = "needs user namespaces"]
async fn on_a_full_disk_the_hosts_controls_work_and_no_match_is_lost() {
    let mut command = Command::new("unshare");
    let mount =
        r#"mkdir tickpit-data && mount -t tmpfs -o size=32m disk tickpit-data && exec "$0" "$@""#;
    command.args(["-rm", "sh", "-c", mount]).arg(tickpit().get_program());
    let server = Server::run_by(command, Arc::new(TempDir::new().unwrap()), |it| {
        it.args(["--no-demo", "--host-token", HOST])
    });
    let mut games = Vec::new();
    for _ in 0..4 {
        games.push(server.duel(json!({"clock": "realtime", "mode": "sandbox"})).await);
    }
    let (finished, ..) = server.duel(json!({})).await;
    let old = server.send("DELETE", &finished.path, HOST, "").await.data(200)["result"].take();
    server.replay(&old["sessionId"], HOST).await;

    let filler = format!("/proc/{}/cwd/tickpit-data/filler", server.pid().as_raw_nonzero());
    let filling = io::copy(
        &mut io::Read::take(io::repeat(1), 25 << 20),
        &mut fs::File::create(&filler).unwrap(),
    );
    assert!(filling.is_ok());
    let refusal = eventually(async || {
        Some(server.post("/api/arenas", HOST, room(json!({}))).await).filter(|it| it.status != 201)
    });
    refusal.await.error(503, "storage-full");
    let more = fs::File::options().append(true).open(&filler).unwrap();
    let free = server.metric("tickpit_free_disk_bytes").await as u64;
    _ = io::copy(&mut io::Read::take(io::repeat(1), free), &mut &more);
    drop(more);
    eventually(async || (server.metric("tickpit_stalled_arenas").await == 4.0).then_some(())).await;

    assert_eq!(server.host_action(&games[0].0, "pause").await["state"]["phase"], "paused");
    let patch = json!({"agentStats": {"maxEnergy": 50}}).to_string();
    server.send("PATCH", &games[0].0.path, HOST, patch).await.data(200);
    assert_eq!(server.host_action(&games[0].0, "resume").await["state"]["phase"], "live");
    assert_eq!(server.host_action(&games[0].0, "reset").await["state"]["generation"], 2);
    let kicked = server.send("DELETE", &games[1].1.path, HOST, "").await.data(200);
    assert_eq!(kicked["players"].as_array().unwrap().len(), 1);
    let result = server.send("DELETE", &games[2].0.path, HOST, "").await.data(200)["result"].take();
    assert_eq!(verified(&server.replay(&result["sessionId"], HOST).await), result);
    server
        .send("DELETE", &format!("/api/matches/{}", text(&old["sessionId"])), HOST, "")
        .await
        .data(200);

    fs::remove_file(&filler).unwrap();
    eventually(async || (server.get("/readyz", ANYONE).await.status == 200).then_some(())).await;
    assert_eq!(server.frame(&games[3].1, "").await["state"]["phase"], "live");
    let rematch = server.frame(&games[0].1, "").await;
    assert_eq!(rematch["state"]["generation"], 2);
    assert_eq!(rematch["arenaBaseline"]["agentStats"]["maxEnergy"], 50.0);
    assert_eq!(server.get("/api/matches", HOST).await.data(200)["matches"][0]["result"], result);
}
