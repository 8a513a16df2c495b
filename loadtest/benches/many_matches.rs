//! Whether a server's memory levels off over many short matches, each with its seat, its journal,
//! its result and its replay.

use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use tickpit_client::{Client, ClientError};
use tickpit_loadtest::{Cores, OwnServer, ServerReading};
use tickpit_protocol::{Action, Command, JoinRequest};

use crate::{
    Outcome,
    sockets::product,
    targets::{Bound, Row},
};

/// The caches and the pool of threads fill over about the first 12,000.
const MATCHES: usize = 30_000;
const MATCHES_AT_ONCE: usize = 8;

pub fn memory(cores: &Cores) -> Outcome<Vec<Row>> {
    let server = OwnServer::start(product(), "benchmark", cores)?;
    let client = Client::new(&server.target.url)?.with_token(&server.target.host_token);
    let after_half = async || {
        let matches = stream::iter(0..MATCHES / 2).map(|_| play_one(&client));
        matches.buffer_unordered(MATCHES_AT_ONCE).try_collect::<()>().await?;
        let bytes = ServerReading::take(&client).await.and_then(|reading| reading.memory_bytes);
        Outcome::Ok(bytes.ok_or("this system does not report memory")? / 1048576.0)
    };
    let runtime = cores.runtime()?;
    let (halfway, end) = (runtime.block_on(after_half())?, runtime.block_on(after_half())?);
    Ok(vec![Row {
        measure: "Server memory after 30,000 short matches",
        measured: format!("{end:.1} MiB; after 15,000, {halfway:.1} MiB"),
        figure: end / halfway,
        unit: " x",
        required: Bound::AtMost(1.1),
    }])
}

async fn play_one(client: &Client) -> Result<(), ClientError> {
    let arena = json!({"template": "duel", "clock": "manual", "timeLimitSeconds": 1});
    let id = client.create_arena(&arena).await?.arena_id;
    let seat =
        client.join(&id, &JoinRequest { gaii: "load".into(), ..JoinRequest::default() }).await?;
    client.start_arena(&id).await?;
    client.act(&seat, &Command::new(vec![Action::Aim { heading_degrees: 90.0 }])).await?;
    client.step(&id, 20).await?;
    client.frame_text(&seat, "").await?;
    client.delete_arena(&id).await.map(drop)
}
