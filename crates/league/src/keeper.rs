//! What the leading server does by itself: counting results, refitting, closing seasons, and finals.

use std::{sync::Arc, time::Duration};

use tickpit_protocol::{CloseRequest, Error};
use tickpit_store::{Row, now_ms, sql};
use tokio::time::{sleep, timeout};

use crate::Leagues;

const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
const BUSY_PAUSE: Duration = Duration::from_millis(100);
const IDLE_PAUSE: Duration = Duration::from_secs(1);

impl Leagues {
    pub(crate) async fn keep_up(self: &Arc<Self>) {
        let mut is_failing = false;
        loop {
            let outcome = if self.host.is_leader() { self.catch_up().await } else { Ok(false) };
            if let Err(Error { message: cause, .. }) = &outcome {
                self.absences.excuse_all();
                if !is_failing {
                    tracing::error!(cause, "the leagues wait until this works");
                }
            }
            is_failing = outcome.is_err();
            sleep(SHORTEST_PAUSE).await;
            let pause = if outcome == Ok(true) { BUSY_PAUSE } else { IDLE_PAUSE };
            _ = timeout(pause, self.has_work.notified()).await;
        }
    }

    /// Returns whether there may soon be more to do.
    async fn catch_up(self: &Arc<Self>) -> Result<bool, Error> {
        let in_play = sql!("SELECT session_id FROM league_seats LIMIT 1");
        let is_playing = self.database.first(in_play, Row::cell::<String>).await?.is_some();
        if is_playing && self.count_results().await? {
            self.has_work.notify_one();
        }
        let seasons = self.database.seasons_with_work().await?;
        for season in &seasons {
            if season.closed_at_ms.is_none()
                && season.dates.ends_at_ms.is_some_and(|it| it <= now_ms())
            {
                self.database.write(&[season.closing(&CloseRequest::default())?]).await?;
            } else if season.is_frozen() {
                self.go_on_with_final(season).await?;
            } else {
                self.refit_if_due(season);
            }
        }
        Ok(is_playing || !seasons.is_empty())
    }
}
