//! The queue: a request waits here until its account has a match, and is given its seats.

mod matchmaker;
mod pairing;
mod room;

use std::time::Duration;

pub(crate) use room::Room;
use room::Waiter;
use tickpit_protocol::{BotKind, Error, ErrorCode, LeagueMatch, LeagueMatchKind, SeasonPhase};
use tickpit_store::{Row, TokenHash, now_ms, sql};
use tickpit_text::{check_printable, counted, quote};
use tokio::time::{Instant, timeout_at};

use crate::{
    Call, Leagues, OwnedSeat,
    history::{read_match, with_match_columns},
    order::{Slot, seat_token},
    seasons::{DAY_MS, SeasonState, time_in_words},
};

/// Under the time limits of our clients and of the usual proxies.
const LONGEST_WAIT: Duration = Duration::from_secs(25);

/// Another node may be the one that counts a result.
const COUNT_POLL: Duration = Duration::from_secs(1);

/// The backoff doubles with each forfeit in a row.
const FIRST_BACKOFF_MS: u64 = 2000;
const LONGEST_BACKOFF_MS: u64 = 300_000;

const DEFAULT_VERSION: &str = "default";
const MAX_VERSIONS: usize = 500;
const REMEMBERED_MATCHES: u32 = 24;

/// What an account asks for.
pub struct Wish<'a> {
    pub league: &'a str,
    pub account: &'a str,
    /// It may be replaced or revoked during the wait.
    pub key: TokenHash,
    pub version: Option<String>,
    pub instance: Option<String>,
    /// For a challenge.
    pub opponent: Option<String>,
}

pub enum Assignment {
    Match {
        record: Box<LeagueMatch>,
        /// Each with its token.
        seats: Vec<(OwnedSeat, String)>,
    },
    /// What is being waited for, in words.
    Waiting(String),
}

/// What an account has in one of its slots.
enum Engagement {
    Free,
    Playing(Assignment),
    /// Its match is over, and has yet to be counted.
    Finished,
}

fn key_is_gone() -> Error {
    ErrorCode::Unauthorized.because("the key has been replaced or revoked; ask the host")
}

impl Leagues {
    pub fn wait_for_match<'a>(&'a self, wish: Wish<'a>) -> Call<'a, Assignment> {
        Box::pin(async move {
            let version = wish.version.as_deref().unwrap_or(DEFAULT_VERSION);
            check_printable(version).map_err(|why| Error::invalid("version", &why))?;
            let opponent = self.opponent_of(&wish).await?;
            let slot = if opponent.is_some() { Slot::Challenge } else { Slot::Queue };
            let (deadline, mut failure) = (Instant::now() + LONGEST_WAIT, None);
            while Instant::now() < deadline {
                let (mut progress, season) =
                    (self.progress.subscribe(), self.database.season(wish.league, None).await?);
                let engagement = self.engagement(&season.league, wish.account, slot).await?;
                self.database.account_with(wish.key).await?.ok_or_else(key_is_gone)?;
                match engagement {
                    Engagement::Playing(assignment) => return Ok(assignment),
                    Engagement::Finished => {
                        self.has_work.notify_one();
                        _ = timeout_at(
                            deadline.min(Instant::now() + COUNT_POLL),
                            progress.changed(),
                        )
                        .await;
                        continue;
                    }
                    Engagement::Free => failure.map_or(Ok(()), Err)?,
                }
                let (waiter, reason) =
                    self.admit(&season, &wish, version, opponent.clone()).await?;
                let mut ending = self.room.enter(&season.league, waiter);
                // A match that has opened since the last look has found nobody in the room to wake.
                if !matches!(
                    self.engagement(&season.league, wish.account, slot).await?,
                    Engagement::Free
                ) {
                    failure = None;
                    continue;
                }
                failure = match timeout_at(deadline, ending.wait_for(Option::is_some)).await {
                    Ok(ending) => ending.ok().and_then(|it| it.clone()?.err()),
                    Err(_) => return Ok(Assignment::Waiting(reason)),
                };
                if let Some(error) = failure.take_if(|it| it.code.http_status() < 500) {
                    return Err(error);
                }
            }
            Ok(Assignment::Waiting("the last match's result".into()))
        })
    }

    /// Ends the waits of an account whose key no longer works.
    pub fn dismiss(&self, account: &str) {
        self.room.refuse(account, &key_is_gone());
    }

    async fn opponent_of(&self, wish: &Wish<'_>) -> Result<Option<String>, Error> {
        let Some(name) = &wish.opponent else { return Ok(None) };
        let name = self.database.player_named(name).await.map_err(|it| it.in_field("opponent"))?;
        if name == wish.account {
            return Err(Error::invalid(
                "opponent",
                "that is you; name another account, or a house bot",
            ));
        }
        Ok(Some(name))
    }

    async fn engagement(
        &self,
        league: &str,
        account: &str,
        slot: Slot,
    ) -> Result<Engagement, Error> {
        let query = with_match_columns!(
            "SELECT secret, (
                 SELECT count(*) FROM arenas WHERE arenas.session_id = league_seats.session_id
                 AND NOT EXISTS (SELECT 1 FROM matches WHERE matches.session_id = arenas.session_id)
             ),",
            "FROM league_seats JOIN league_matches USING (session_id)
             WHERE league_seats.league = $1 AND account = $2 AND slot = $3"
        );
        let read =
            |row: &mut Row| Ok((row.cell::<String>()?, row.cell::<u32>()? > 0, read_match(row)?));
        Ok(match self.database.first(sql!(query, league, account, slot.name()), read).await? {
            None => Engagement::Free,
            Some((_, false, _)) => Engagement::Finished,
            Some((secret, true, record)) => {
                let seats = self.database.seats_in(&record.arena_id, account).await?.into_iter();
                let seats = seats
                    .map(|seat| (seat_token(&secret, seat.number), seat))
                    .map(|(token, seat)| (seat, token));
                Engagement::Playing(Assignment::Match {
                    record: Box::new(record),
                    seats: seats.collect(),
                })
            }
        })
    }

    /// Refuses an account that may not wait. Otherwise it also says what it will be waiting for.
    async fn admit(
        &self,
        season: &SeasonState,
        &Wish { account: name, ref instance, .. }: &Wish<'_>,
        version: &str,
        opponent: Option<String>,
    ) -> Result<(Waiter, String), Error> {
        let of_account = |query: &'static str| sql!(query, &season.league, name);
        let membership =
            of_account("SELECT account FROM league_members WHERE league = $1 AND account = $2");
        if season.has_members
            && self.database.first(membership, Row::cell::<String>).await?.is_none()
        {
            return Err(ErrorCode::Forbidden
                .because(format!("{} is no member of this league; ask its host", quote(name))));
        }
        if opponent.is_none() {
            self.check_rated_play(season, name, version).await?;
        }
        let waits = of_account(
            "SELECT paid_at_ms, forfeits_in_a_row, forfeited_at_ms FROM league_waits WHERE league = $1 AND account = $2",
        );
        let read = |row: &mut Row| Ok([row.cell::<u64>()?, row.cell()?, row.cell()?]);
        let [paid_at_ms, forfeits, forfeited_at_ms] =
            self.database.first(waits, read).await?.unwrap_or_default();
        let is_practice = opponent.as_ref().is_some_and(|it| it.parse::<BotKind>().is_ok());
        let rested_at_ms = match forfeits {
            1.. if !is_practice => {
                forfeited_at_ms
                    + (FIRST_BACKOFF_MS << (forfeits - 1).min(16)).min(LONGEST_BACKOFF_MS)
            }
            _ => 0,
        };
        let per_day = season.settings.matches_per_day;
        let earned_at_ms = (paid_at_ms + DAY_MS / u64::from(per_day)).saturating_sub(DAY_MS);
        let reason = match (&opponent, season.phase()) {
            (None, SeasonPhase::Final) => {
                format!(
                    "the season is closed; its final is played from {}",
                    time_in_words(season.dates.final_at_ms)
                )
            }
            (None, SeasonPhase::Upcoming) => {
                format!(
                    "the season starts at {}",
                    time_in_words(season.dates.starts_at_ms.unwrap_or(0))
                )
            }
            _ if rested_at_ms > now_ms().max(earned_at_ms) => format!(
                "after {} in a row, the next match is at {}",
                counted(forfeits as usize, "forfeit"),
                time_in_words(rested_at_ms)
            ),
            _ if earned_at_ms > now_ms() => format!(
                "an account plays {per_day} matches a day here, so the next is at {}",
                time_in_words(earned_at_ms)
            ),
            (Some(opponent), _) if !is_practice => {
                format!("{} is not in the queue", quote(opponent))
            }
            _ => "no opponent is free".into(),
        };
        let latest = self.database.latest_matches_of(season, name, REMEMBERED_MATCHES).await?;
        let was_just_challenged =
            latest.first().is_some_and(|it| it.kind == LeagueMatchKind::Challenge);
        let rated = latest.into_iter().filter(|it| it.kind == LeagueMatchKind::Rated);
        let waiter = Waiter {
            name: name.into(),
            version: version.into(),
            instance: instance.clone(),
            opponent,
            since: Instant::now(),
            phase: season.phase(),
            rested_at_ms,
            ready_at_ms: rested_at_ms.max(earned_at_ms),
            recent_opponents: rated
                .flat_map(|it| it.sides)
                .map(|it| it.name)
                .filter(|it| it != name)
                .collect(),
            was_just_challenged,
        };
        Ok((waiter, reason))
    }

    async fn check_rated_play(
        &self,
        season: &SeasonState,
        name: &str,
        version: &str,
    ) -> Result<(), Error> {
        if season.phase() == SeasonPhase::Closed {
            let champion =
                season.champion.as_ref().map(|it| format!(", and {} won its final", quote(it)));
            return Err(ErrorCode::WrongPhase.because(format!(
                "season {} is over{}; come back when the host has opened the next",
                season.number,
                champion.unwrap_or_default()
            )));
        }
        let table = self.table(season).await?;
        if table.versions_of(name).count() >= MAX_VERSIONS
            && table.rating_of(name, version).is_none()
        {
            let why =
                format!("an account has {MAX_VERSIONS} versions in a season; give an earlier one");
            return Err(Error::invalid("version", &why));
        }
        Ok(())
    }
}
