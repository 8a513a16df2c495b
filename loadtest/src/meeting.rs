//! How the generators of one run start together. They may start minutes apart, and can reach only the server.
//!
//! So each opens an empty arena that is named after the run, and waits until the server lists one for each of them.

use std::time::Duration;

use serde_json::json;
use tickpit_client::Reconnect;
use tokio::time::{Instant, sleep};

use crate::{LoadError, Part, shared::SharedState};

pub(crate) const PATIENCE: Duration = Duration::from_secs(600);
const POLL_PERIOD: Duration = Duration::from_millis(200);

pub(crate) async fn meet(
    shared: &SharedState,
    Part { run, generators, .. }: &Part,
) -> Result<(), LoadError> {
    let (name, began) = (format!("loadtest run {run}"), Instant::now());
    let map = json!({"generate": {"width": 16, "height": 16}});
    shared
        .create_arena(json!({"name": name, "clock": "manual", "keep": false, "map": map}))
        .await?;
    loop {
        let count =
            Reconnect::within(PATIENCE).retry(|| shared.client.arenas_named(&name)).await?.len()
                as u32;
        let refusal = match count {
            _ if count == *generators => return Ok(()),
            _ if count > *generators => {
                format!(
                    "the run `{run}` has {count} generators, and should have {generators}; give this one another --run"
                )
            }
            _ if began.elapsed() > PATIENCE => format!(
                "only {count} of {generators} generators came in {PATIENCE:?}; start each with the same --url and --run"
            ),
            _ => {
                sleep(POLL_PERIOD).await;
                continue;
            }
        };
        return Err(LoadError::Meeting(refusal));
    }
}
