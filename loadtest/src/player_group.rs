//! A group of players that stay together: it opens an arena, plays its match, and opens the next.

use std::{
    ops::Range,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use serde_json::json;
use tickpit_client::ClientError;
use tickpit_protocol::{ErrorCode, JoinRequest, Joined};
use tokio::{
    task::JoinSet,
    time::{sleep, timeout},
};

use crate::{
    audit::{Audit, DealtHits, SentSignals},
    player::Player,
    run::SharedState,
    samples::Meter,
};

const RETRY_PAUSE: Duration = Duration::from_secs(1);

/// How long the slowest player of a match that has ended gets to read its last frames.
const LINGER: Duration = Duration::from_secs(10);

pub(crate) struct PlayerGroup {
    pub shared: Arc<SharedState>,
    /// The indexes of the group's players among all of the test's players.
    pub players: Range<u32>,
    pub meter: Meter,
}

impl PlayerGroup {
    pub async fn play(self) {
        let (mut endings, mut is_first) = (JoinSet::new(), true);
        while !self.shared.is_over() {
            let (arena_id, seats) = match self.open().await {
                Ok(opened) => opened,
                Err(error) => {
                    self.meter.samples().error_log.note_error(error.kind(), &error);
                    sleep(RETRY_PAUSE).await;
                    continue;
                }
            };
            let was_waiting = std::mem::take(&mut is_first);
            self.shared.groups_waiting.fetch_sub(was_waiting.into(), Ordering::Relaxed);
            let mut players = self.seat(seats);
            // The next match opens at the first news of the end, so that the load does not dip.
            while let Some(outcome) = players.join_next().await {
                if outcome.is_ok_and(|has_match_ended| has_match_ended) {
                    self.meter.samples().counts.matches_ended += 1;
                    break;
                }
            }
            let shared = Arc::clone(&self.shared);
            endings.spawn(async move {
                _ = timeout(LINGER, players.join_all()).await;
                _ = shared.remove_arena(&arena_id).await;
            });
            while endings.try_join_next().is_some() {}
        }
        endings.join_all().await;
    }

    fn seat(&self, seats: Vec<Joined>) -> JoinSet<bool> {
        let sent_signals = SentSignals::new(seats.iter().map(|seat| seat.team.clone()).collect());
        let dealt_hits = DealtHits::new(seats.iter().map(|seat| Arc::clone(&seat.player_id)));
        let playing = seats.into_iter().zip(self.players.clone()).enumerate();
        playing
            .map(|(place, (seat, player))| {
                let (shared, audit) = (
                    Arc::clone(&self.shared),
                    Audit::new(sent_signals.audit_for(place), dealt_hits.audit_for(place)),
                );
                let style = shared.plan.style_of(player);
                Player::new(shared, seat, style, self.meter.clone(), audit).play()
            })
            .collect()
    }

    /// Creates an arena, seats the players and starts the match.
    async fn open(&self) -> Result<(Arc<str>, Vec<Joined>), ClientError> {
        let (arena_id, join_code, reserved) = self.shared.create_arena().await?;
        let SharedState { client, .. } = &*self.shared;
        let seating = async {
            let mut seats = reserved;
            seats.truncate(self.players.len());
            for player in self.players.clone().skip(seats.len()) {
                let (gaii, join_code) = (format!("load-{}", player + 1), Some(join_code.clone()));
                seats.push(
                    client.join(&arena_id, &JoinRequest { gaii, team: None, join_code }).await?,
                );
            }
            client.start_arena(&arena_id).await.map(|_| seats)
        };
        match seating.await {
            Ok(seats) => Ok((arena_id, seats)),
            Err(error) => {
                _ = self.shared.remove_arena(&arena_id).await;
                Err(error)
            }
        }
    }
}

impl SharedState {
    /// Creates an arena. Returns its id, its join code, which keeps strangers out, and any reserved
    /// seats.
    pub async fn create_arena(&self) -> Result<(Arc<str>, String, Vec<Joined>), ClientError> {
        let join_code = format!("{:016x}", fastrand::u64(..));
        let arena = json!({
            "template": self.plan.arena,
            "clock": "realtime",
            "keep": false,
            "lobbySeconds": 600,
            "joinCode": join_code,
        });
        let created = self.client.create_arena(&arena).await?;
        self.arenas.lock().insert(created.arena_id.clone());
        Ok((created.arena_id, join_code, created.seats.unwrap_or_default()))
    }

    pub async fn remove_arena(&self, arena_id: &str) -> Result<(), ClientError> {
        match self.client.delete_arena(arena_id).await {
            Err(error) if error.code() != Some(ErrorCode::NotFound) => return Err(error),
            _ => self.arenas.lock().remove(arena_id),
        };
        Ok(())
    }
}
