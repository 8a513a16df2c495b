//! What the leading server does by itself: counting results, refitting, closing seasons, and finals.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use tickpit_protocol::Error;
use tickpit_store::{Row, now_ms, sql};
use tokio::time::{sleep, timeout};

use crate::{Leagues, seasons::SeasonState};

const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
const BUSY_PAUSE: Duration = Duration::from_millis(100);
const IDLE_PAUSE: Duration = Duration::from_secs(1);

impl Leagues {
    pub(crate) async fn keep_up(self: &Arc<Self>) {
        let (mut is_failing, mut failing_leagues) = (false, BTreeSet::new());
        loop {
            let outcome = match self.host.is_leader() {
                true => self.catch_up(&mut failing_leagues).await,
                false => Ok(false),
            };
            if let (Err(Error { message: cause, .. }), false) = (&outcome, is_failing) {
                tracing::error!(cause, "the leagues wait until this works");
            }
            is_failing = outcome.is_err();
            // No finalist could have come to this server meanwhile.
            if is_failing || !self.host.is_leader() {
                self.absences.excuse_all();
            }
            sleep(SHORTEST_PAUSE).await;
            let pause = if outcome == Ok(true) { BUSY_PAUSE } else { IDLE_PAUSE };
            _ = timeout(pause, self.has_work.notified()).await;
        }
    }

    /// Returns whether there may soon be more to do. One league's failure holds up no other.
    async fn catch_up(self: &Arc<Self>, failing: &mut BTreeSet<String>) -> Result<bool, Error> {
        let in_play = sql!("SELECT session_id FROM league_seats LIMIT 1");
        let is_playing = self.database.first(in_play, Row::cell::<String>).await?.is_some();
        if is_playing && self.count_results().await? {
            self.has_work.notify_one();
        }
        let mut is_busy = is_playing;
        for season in self.database.seasons_with_work().await? {
            let Err(Error { message: cause, .. }) = self.advance(&season).await else {
                failing.remove(&season.league);
                is_busy = true;
                continue;
            };
            self.absences.excuse(&season.league);
            if failing.insert(season.league.clone()) {
                tracing::error!(league = season.league, cause, "it waits until this works");
            }
        }
        Ok(is_busy)
    }

    async fn advance(self: &Arc<Self>, season: &SeasonState) -> Result<(), Error> {
        if season.is_frozen() {
            return self.go_on_with_final(season).await;
        }
        if season.closed_at_ms.is_none() && season.dates.ends_at_ms.is_some_and(|it| it <= now_ms())
        {
            return self.close(season, None).await.map(drop);
        }
        self.refit_if_due(season);
        Ok(())
    }
}
