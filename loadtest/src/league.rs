//! Accounts that queue for a league of the test's own, and play the matches that it gives them.

use std::{sync::Arc, time::Duration};

use tickpit_client::{Client, ClientError};
use tickpit_protocol::{CloseRequest, LeagueRequest, QueueRequest};
use tokio::time::{Instant, sleep};

use crate::{plan::ConnectionStyle, player_group::play_seats, samples::Meter, shared::SharedState};

const RETRY_PAUSE: Duration = Duration::from_secs(1);
/// The queue gives a match's seats until it has counted the result.
const COUNTING_PAUSE: Duration = Duration::from_millis(50);

pub(crate) struct League {
    name: String,
    /// A client with the key of each account.
    pub accounts: Vec<Client>,
}

impl League {
    /// Makes a league with no accounts yet, if the plan has one.
    pub async fn create(
        SharedState { client, plan, .. }: &SharedState,
    ) -> Result<Option<Self>, ClientError> {
        if plan.league_accounts == 0 {
            return Ok(None);
        }
        let name = format!("loadtest-{:08x}", fastrand::u32(..));
        let request = LeagueRequest {
            name: Some(name.clone()),
            template: Some(plan.league_arena.clone()),
            matches_per_day: Some(1_000_000),
            matches_at_once: Some(100_000),
            finalists: Some(0),
            ..LeagueRequest::default()
        };
        client.create_league(&request).await?;
        Ok(Some(Self { name, accounts: Vec::new() }))
    }

    /// Makes this generator's share of the accounts.
    pub async fn add_accounts(
        &mut self,
        SharedState { client, plan, .. }: &SharedState,
    ) -> Result<(), ClientError> {
        for index in (0..plan.league_accounts).filter(|&index| plan.has_share(index)) {
            let account = client.create_account(&format!("{}-{}", self.name, index + 1)).await?;
            self.accounts.push(client.clone().with_token(&account.key));
        }
        Ok(())
    }

    pub async fn close(&self, host: &Client) -> Result<(), ClientError> {
        host.close_season(&self.name, &CloseRequest::default()).await.map(drop)
    }

    /// Plays one account's matches until the test ends.
    pub async fn play(self: Arc<Self>, account: usize, shared: Arc<SharedState>, meter: Meter) {
        let (mut last_arena, mut asked_at) = (None, Instant::now());
        while !shared.is_over() {
            let reply = tokio::select! {
                reply = self.accounts[account].queue(&self.name, QueueRequest::default(), None) => reply,
                () = shared.until_over() => return,
            };
            match reply.map(|reply| (reply.arena_id, reply.seats)) {
                Ok((None, _)) => {}
                Ok((arena_id, _)) if arena_id == last_arena => sleep(COUNTING_PAUSE).await,
                Ok((Some(arena_id), seats)) => {
                    meter.samples().counts.league_seatings += 1;
                    meter.samples().queue_waits.push(asked_at.elapsed());
                    shared.arenas.lock().insert(Arc::clone(&arena_id));
                    let styles = vec![
                        ConnectionStyle { is_in_league: true, ..Default::default() };
                        seats.len()
                    ];
                    // The server closes a league's arena by itself once the match has ended.
                    if play_seats(&shared, seats, &styles, &meter).join_all().await.contains(&true)
                    {
                        shared.arenas.lock().remove(&arena_id);
                    }
                    (last_arena, asked_at) = (Some(arena_id), Instant::now());
                }
                Err(error) => {
                    meter.samples().error_log.note_error(error.kind(), &error);
                    sleep(RETRY_PAUSE).await;
                }
            }
        }
    }
}
