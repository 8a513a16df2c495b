//! Load tests of a cluster.

use serde_json::json;

use super::Cluster;
use crate::{loadtest::shared_run, server::*, stream_options::compact_stream};

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn two_generators_on_three_nodes_give_one_report_with_the_percentiles_of_all_their_samples() {
    let cluster = Cluster::of(3, "").await;
    let merged =
        shared_run([&cluster.nodes[0].url, &cluster.nodes[1].url], "--players 24 --compact --keep")
            .await;
    assert_eq!((&merged["playersDriven"], &merged["arenas"]), (&json!(24), &json!(3)));
    assert!(merged.get("server").is_none() && merged["replayBacklog"].is_object(), "{merged}");
    let made = "SELECT count(*) FROM matches WHERE replay = 'ready'";
    eventually(async || (cluster.sql(made) == "3").then_some(())).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_forwarded_stream_is_compact_too() {
    let cluster = Cluster::of(2, "").await;
    let (game, mut ada, _) = cluster.nodes[0].duel(json!({})).await;
    let other = cluster.nodes[1 - cluster.owner_of(&game)].url.replacen("http", "ws", 1);
    ada.joined["streamUrl"] = format!("{other}{}/stream?token={}", ada.path, ada.token).into();
    let mut stream = compact_stream(&ada.joined).await;
    assert!(stream.receive_text().await.unwrap().len() as u64 > stream.take_bytes_read());
}
