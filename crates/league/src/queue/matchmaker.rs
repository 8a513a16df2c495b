//! Turning those who wait into matches.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use tickpit_protocol::{Error, ErrorCode, LeagueMatchKind, SeasonPhase};
use tickpit_statistics::Rating;
use tickpit_store::{Row, now_ms, sql};
use tokio::{task::JoinSet, time::sleep};

use super::{
    Waiter,
    pairing::{Candidate, Opponent, pair},
};
use crate::{
    Leagues, MatchOrder,
    order::{Side, Slot},
    ratings::Table,
    seasons::SeasonState,
};

const PERIOD: Duration = Duration::from_millis(50);

/// A bot that has just played a challenge takes another only after the queue has had this long to pair it.
const RATED_PLAY_FIRST: Duration = Duration::from_secs(1);

/// More would only wait for the store, and keep other work from it.
const MAX_OPENINGS: usize = 32;

impl Leagues {
    pub(crate) async fn keep_pairing(self: &Arc<Self>) {
        let mut openings = JoinSet::new();
        loop {
            let leagues = self.room.waiting();
            if leagues.is_empty() {
                self.room.has_arrival.notified().await;
            }
            for (league, waiters) in leagues.iter().filter(|(_, waiters)| !waiters.is_empty()) {
                while openings.try_join_next().is_some() {}
                // Those who wait learn of a failing store when they next ask.
                let orders =
                    self.orders_for(league, waiters, openings.len()).await.unwrap_or_default();
                for order in orders {
                    self.room.mark_paired(league, &order.sides);
                    let leagues = Arc::clone(self);
                    openings.spawn(async move { leagues.open_with_seats_swapped(order).await });
                }
            }
            sleep(PERIOD).await;
        }
    }

    async fn orders_for(
        &self,
        league: &str,
        waiters: &[Arc<Waiter>],
        being_opened: usize,
    ) -> Result<Vec<MatchOrder>, Error> {
        let season = self.database.season(league, None).await?;
        let outdated = Vec::from_iter(
            waiters.iter().filter(|it| it.phase != season.phase()).map(|it| it.side()),
        );
        if !outdated.is_empty() {
            self.room.release(league, &outdated, &Ok(()));
            return Ok(Vec::new());
        }
        let query =
            sql!("SELECT count(DISTINCT session_id) FROM league_seats WHERE league = $1", league);
        let in_play = self.database.first(query, Row::cell::<u32>).await?.unwrap_or(0) as usize
            + being_opened;
        let mut taken = BTreeSet::new();
        let mut orders = challenges(&season, waiters, &mut taken);
        if season.phase() == SeasonPhase::Open {
            let is_ready = |it: &&Waiter| {
                it.slot() == Slot::Queue
                    && it.ready_at_ms <= now_ms()
                    && !taken.contains(&(&*it.name, Slot::Queue))
            };
            let ready = Vec::from_iter(waiters.iter().map(Arc::as_ref).filter(is_ready));
            orders.extend(rated(&season, &*self.table(&season).await?, &ready, in_play > 0));
        }
        let room = (season.settings.matches_at_once as usize).saturating_sub(in_play);
        orders.truncate(room.min(MAX_OPENINGS.saturating_sub(being_opened)));
        Ok(orders)
    }

    /// Two players swap seats each time that they meet in the ratings.
    async fn open_with_seats_swapped(&self, mut order: MatchOrder) {
        order.sides.sort_by(|a, b| a.name().cmp(b.name()));
        let [first, second] = order.sides.each_ref().map(Side::name);
        let query = sql!(
            "SELECT wins + draws + losses FROM league_rivals
             WHERE league = $1 AND season = $2 AND name = $3 AND opponent = $4",
            &order.league,
            order.season,
            first,
            second
        );
        let meetings = match self.database.first(query, Row::cell::<u64>).await {
            Ok(meetings) if order.kind == LeagueMatchKind::Rated => meetings.unwrap_or(0),
            _ => fastrand::u64(..),
        };
        // Without this, the name that sorts first would begin in the first seat against everyone.
        let beginner = xxhash_rust::xxh3::xxh3_64(format!("{first}\n{second}").as_bytes());
        if (meetings ^ beginner) % 2 == 1 {
            order.sides.reverse();
        }
        _ = self.open(&order).await;
    }

    /// Opens the arena, and ends the wait of its sides, which must have been marked as paired.
    pub(crate) async fn open(&self, order: &MatchOrder) -> Result<(), Error> {
        let outcome = self.host.open(order).await.map_err(|error| match error.code.http_status() {
            500.. => error,
            _ => ErrorCode::Unavailable.because(error.message),
        });
        self.room.release(&order.league, &order.sides, &outcome);
        outcome.inspect(|()| self.has_work.notify_one())
    }
}

/// The challenges that can be played now, the oldest first. Adds their sides to `taken`.
fn challenges<'a>(
    season: &SeasonState,
    waiters: &'a [Arc<Waiter>],
    taken: &mut BTreeSet<(&'a str, Slot)>,
) -> Vec<MatchOrder> {
    let now = now_ms();
    let mut challengers =
        Vec::from_iter(waiters.iter().filter(|it| it.opponent.is_some() && it.ready_at_ms <= now));
    challengers.sort_by_key(|it| it.since);
    let mut orders = Vec::new();
    for challenger in challengers {
        let name = challenger.opponent.as_deref().unwrap_or_default();
        let accepts = |it: &&Arc<Waiter>| match &it.opponent {
            _ if it.name != name || taken.contains(&(name, it.slot())) => false,
            Some(theirs) => *theirs == challenger.name && it.ready_at_ms <= now,
            None => {
                season.phase() != SeasonPhase::Final
                    && it.rested_at_ms <= now
                    && (!it.was_just_challenged || it.since.elapsed() > RATED_PLAY_FIRST)
            }
        };
        let opponent = match (name.parse(), waiters.iter().rfind(accepts)) {
            _ if taken.contains(&(&challenger.name, Slot::Challenge)) => continue,
            (Ok(kind), _) => Side::HouseBot(kind),
            (_, Some(opponent)) => {
                taken.insert((&opponent.name, opponent.slot()));
                opponent.side()
            }
            _ => continue,
        };
        taken.insert((&challenger.name, Slot::Challenge));
        orders.push(MatchOrder::new(
            season,
            LeagueMatchKind::Challenge,
            [challenger.side(), opponent],
        ));
    }
    orders
}

fn rated(
    season: &SeasonState,
    table: &Table,
    ready: &[&Waiter],
    are_others_playing: bool,
) -> Vec<MatchOrder> {
    // A new version is first paired near the one before it.
    let rating_of = |name: &str, version: &str| {
        let elo = table.versions_of(name).next().map_or(Rating::PRIOR.elo, |it| it.rating);
        table.rating_of(name, version).unwrap_or(Rating { elo, ..Rating::PRIOR })
    };
    let waiting = Vec::from_iter(ready.iter().map(|it| Candidate {
        name: &it.name,
        rating: rating_of(&it.name, &it.version),
        waited: it.since.elapsed(),
        recent_opponents: &it.recent_opponents,
    }));
    let kinds = &season.settings.anchors;
    let anchors = Vec::from_iter(kinds.iter().map(|kind| Candidate {
        name: kind.name(),
        rating: rating_of(kind.name(), ""),
        waited: Duration::ZERO,
        recent_opponents: &[],
    }));
    let order = |(own, opponent): (usize, Opponent)| {
        let opponent = match opponent {
            Opponent::Waiting(other) => ready[other].side(),
            Opponent::Anchor(anchor) => Side::HouseBot(kinds[anchor]),
        };
        MatchOrder::new(season, LeagueMatchKind::Rated, [ready[own].side(), opponent])
    };
    pair(&waiting, &anchors, are_others_playing).into_iter().map(order).collect()
}
