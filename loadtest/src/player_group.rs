//! A group of players that stay together: it opens an arena, plays its match, and opens the next.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use futures_util::future::join;
use tickpit_client::ClientError;
use tickpit_protocol::{JoinRequest, Joined};
use tokio::{
    task::JoinSet,
    time::{sleep, timeout},
};

use crate::{
    audit::{Audit, DealtHits, SentSignals},
    groups::Group,
    plan::ConnectionStyle,
    player::Player,
    samples::Meter,
    shared::SharedState,
    spectator::Spectator,
};

const RETRY_PAUSE: Duration = Duration::from_secs(1);

/// How long the slowest player of a match that has ended gets to read its last frames.
const LINGER: Duration = Duration::from_secs(10);

pub(crate) struct PlayerGroup {
    pub shared: Arc<SharedState>,
    pub group: Group,
    pub meter: Meter,
}

impl PlayerGroup {
    pub async fn play(self) {
        let (mut endings, mut is_first) = (JoinSet::new(), true);
        while !self.shared.is_over() {
            let (arena_id, seats) = match self.open(is_first).await {
                Ok(opened) => opened,
                Err(error) => {
                    self.meter.samples().error_log.note_error(error.kind(), &error);
                    sleep(RETRY_PAUSE).await;
                    continue;
                }
            };
            if std::mem::take(&mut is_first) {
                let seated = self.group.styles.len() as u32;
                self.shared.players_waiting.fetch_sub(seated, Ordering::Relaxed);
            }
            let mut players = play_seats(&self.shared, seats, &self.group.styles, &self.meter);
            let mut spectators = JoinSet::new();
            for _ in 0..self.group.spectators {
                let (shared, meter) = (Arc::clone(&self.shared), self.meter.clone());
                let is_timed = self.group.keeps_pace;
                spectators.spawn(
                    Spectator { shared, arena_id: Arc::clone(&arena_id), meter, is_timed }.watch(),
                );
            }
            // The next match opens at the first news of the end, so that the load does not dip.
            while let Some(outcome) = players.join_next().await {
                if outcome.is_ok_and(|has_match_ended| has_match_ended) {
                    self.meter.samples().counts.matches_ended += 1;
                    break;
                }
            }
            let shared = Arc::clone(&self.shared);
            endings.spawn(async move {
                _ = timeout(LINGER, join(players.join_all(), spectators.join_all())).await;
                _ = shared.remove_arena(&arena_id).await;
            });
            while endings.try_join_next().is_some() {}
        }
        endings.join_all().await;
    }

    /// Creates an arena, seats the players and starts the match.
    async fn open(&self, is_first: bool) -> Result<(Arc<str>, Vec<Joined>), ClientError> {
        let (arena_id, join_code, reserved) =
            self.shared.create_arena(self.shared.plan.arena_of(&self.group, is_first)).await?;
        let SharedState { client, .. } = &*self.shared;
        let seating = async {
            let mut seats = reserved;
            seats.truncate(self.group.players.len());
            for player in self.group.players.clone().skip(seats.len()) {
                let (gaii, join_code) = (format!("load-{}", player + 1), Some(join_code.clone()));
                seats.push(
                    client
                        .join(&arena_id, &JoinRequest { gaii, join_code, ..JoinRequest::default() })
                        .await?,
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

/// Starts a player in each of these seats of one match. Each ends in whether it saw the match end.
pub(crate) fn play_seats(
    shared: &Arc<SharedState>,
    seats: Vec<Joined>,
    styles: &[ConnectionStyle],
    meter: &Meter,
) -> JoinSet<bool> {
    let sent_signals = SentSignals::new(seats.iter().map(|seat| seat.team.clone()).collect());
    let dealt_hits = DealtHits::new(seats.iter().map(|seat| Arc::clone(&seat.player_id)));
    let play = |(place, (seat, &style))| {
        let audit = Audit::new(sent_signals.audit_for(place), dealt_hits.audit_for(place));
        Player::new(Arc::clone(shared), seat, style, meter.clone(), audit).play()
    };
    seats.into_iter().zip(styles).enumerate().map(play).collect()
}
