//! Seasons: their dates, closing one, and opening the next.

use std::time::Duration;

use jiff::{Timestamp, civil::Date, tz::Offset};
use tickpit_protocol::{
    CloseRequest, Error, ErrorCode, League, LeagueSettings, Season, SeasonPhase, SeasonRequest,
};
use tickpit_store::{Row, Statement, StoreResult, now_ms, sql};
use tickpit_text::quote;
use tokio::time::{Instant, timeout_at};

use crate::{
    Call, Database, Leagues,
    database::{optional_text, unreadable},
};

pub(crate) const DAY_MS: u64 = 86_400_000;

/// How long a request to close a season waits for its last fit.
const FREEZE_TIMEOUT: Duration = Duration::from_secs(25);

/// One season, with its league's settings.
#[derive(Debug, Clone)]
pub(crate) struct SeasonState {
    pub league: String,
    pub settings: LeagueSettings,
    pub has_members: bool,
    pub number: u32,
    pub dates: Dates,
    pub results: u64,
    /// How many of them the stored table has.
    pub fitted_results: u64,
    pub closed_at_ms: Option<u64>,
    pub finalists: u32,
    pub best_of: u16,
    pub is_over: bool,
    pub champion: Option<String>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Dates {
    pub starts_at_ms: Option<u64>,
    pub ends_at_ms: Option<u64>,
    /// 0 stands for as soon as the season closes.
    pub final_at_ms: u64,
}

macro_rules! seasons_where {
    ($condition:literal) => {
        concat!(
            "SELECT name, settings, (SELECT min(account) FROM league_members WHERE league = name),
                 number, starts_at_ms, ends_at_ms, final_at_ms, seasons.results, coalesce(fit.results, 0),
                 closed_at_ms, finalists, best_of, is_over, champion
             FROM leagues JOIN seasons ON seasons.league = name
             LEFT JOIN season_tables AS fit ON fit.league = name AND fit.season = number WHERE ",
            $condition
        )
    };
}

impl Database {
    /// The league's latest season, unless a number is given.
    pub(crate) async fn season(
        &self,
        league: &str,
        number: Option<u32>,
    ) -> Result<SeasonState, Error> {
        let query = sql!(
            seasons_where!("lower(name) = lower($1) AND number = coalesce($2, leagues.season)"),
            league,
            number.map(u64::from)
        );
        self.first(query, SeasonState::read).await?.ok_or_else(|| {
            let season = number.map(|it| format!(" with a season {it}")).unwrap_or_default();
            ErrorCode::NotFound.because(format!(
                "there is no league {}{season}; GET /api/leagues lists them",
                quote(league)
            ))
        })
    }

    pub(crate) async fn latest_seasons(&self) -> Result<Vec<SeasonState>, Error> {
        self.all(sql!(seasons_where!("number = leagues.season ORDER BY name")), SeasonState::read)
            .await
    }

    /// Those with new results, an end that has come, or a final that is due.
    pub(crate) async fn seasons_with_work(&self) -> Result<Vec<SeasonState>, Error> {
        let query = seasons_where!(
            "is_over = 0 AND (seasons.results > coalesce(fit.results, 0)
                 OR CASE WHEN closed_at_ms IS NULL THEN ends_at_ms ELSE final_at_ms END <= $1)"
        );
        self.all(sql!(query, now_ms()), SeasonState::read).await
    }
}

impl SeasonState {
    fn read(row: &mut Row) -> StoreResult<Self> {
        Ok(Self {
            league: row.cell()?,
            settings: serde_json::from_str(&row.cell::<String>()?).map_err(unreadable)?,
            has_members: row.cell::<Option<String>>()?.is_some(),
            number: row.cell()?,
            dates: Dates {
                starts_at_ms: row.cell()?,
                ends_at_ms: row.cell()?,
                final_at_ms: row.cell()?,
            },
            results: row.cell()?,
            fitted_results: row.cell()?,
            closed_at_ms: row.cell()?,
            finalists: row.cell()?,
            best_of: row.cell()?,
            is_over: row.cell::<u32>()? == 1,
            champion: optional_text(row)?,
        })
    }

    pub fn phase(&self) -> SeasonPhase {
        match self.closed_at_ms {
            Some(_) if self.is_over || self.finalists < 2 => SeasonPhase::Closed,
            Some(_) => SeasonPhase::Final,
            None if self.dates.starts_at_ms > Some(now_ms()) => SeasonPhase::Upcoming,
            None => SeasonPhase::Open,
        }
    }

    pub fn is_frozen(&self) -> bool {
        self.closed_at_ms.is_some() && self.fitted_results == self.results
    }

    pub fn shown(&self) -> Season {
        Season {
            number: self.number,
            phase: self.phase(),
            starts_at_ms: self.dates.starts_at_ms,
            ends_at_ms: self.dates.ends_at_ms,
            closed_at_ms: self.closed_at_ms,
            final_at_ms: Some(self.dates.final_at_ms).filter(|&it| it > 0),
            matches: self.results,
            champion: self.champion.clone(),
        }
    }

    /// Closes it. Until a game of its final has begun, this also replaces the plan for that.
    fn closing(&self, request: &CloseRequest) -> Result<Statement, Error> {
        let (finalists, best_of, final_at_ms) = match self.closed_at_ms {
            Some(_) => (self.finalists, self.best_of.into(), self.dates.final_at_ms),
            None => (
                self.settings.finalists,
                self.settings.best_of,
                self.dates.final_at_ms.max(now_ms()),
            ),
        };
        let update = sql!(
            "UPDATE seasons SET closed_at_ms = coalesce(closed_at_ms, $3),
                 finalists = $4, best_of = $5, final_at_ms = $6, is_over = 0
             WHERE league = $1 AND number = $2 AND NOT EXISTS (
                 SELECT 1 FROM league_matches WHERE league = $1 AND season = $2 AND kind = 'final'
             )",
            &self.league,
            self.number,
            now_ms(),
            request.finalists.unwrap_or(finalists),
            request.best_of.unwrap_or(best_of),
            time("finalAt", &request.final_at, Some(final_at_ms), 0)?.unwrap_or_else(now_ms)
        );
        Ok(update.required())
    }
}

impl Dates {
    pub fn with(self, request: &SeasonRequest) -> Result<Self, Error> {
        let starts_at_ms = time("startsAt", &request.starts_at, self.starts_at_ms, 0)?;
        let ends_at_ms = time("endsAt", &request.ends_at, self.ends_at_ms, DAY_MS)?;
        let final_at_ms =
            time("finalAt", &request.final_at, Some(self.final_at_ms), 0)?.unwrap_or(0);
        if ends_at_ms.is_some_and(|end| end <= now_ms().max(starts_at_ms.unwrap_or(0))) {
            let why = "that is in the past, or not after `startsAt`; give a later time";
            return Err(Error::invalid("endsAt", why));
        }
        if let Some(end) = ends_at_ms.filter(|&end| (1..end).contains(&final_at_ms)) {
            let why =
                format!("the season ends at {}; give that time or a later one", time_in_words(end));
            return Err(Error::invalid("finalAt", &why));
        }
        Ok(Self { starts_at_ms, ends_at_ms, final_at_ms })
    }

    pub fn new_season(self, league: &str, number: u32) -> Statement {
        sql!(
            "INSERT INTO seasons (league, number, starts_at_ms, ends_at_ms, final_at_ms)
             VALUES ($1, $2, $3, $4, $5)",
            league,
            number,
            self.starts_at_ms,
            self.ends_at_ms,
            self.final_at_ms
        )
    }

    /// It is required, and fails for a closed season.
    pub fn change(self, season: &SeasonState) -> Statement {
        let update = sql!(
            "UPDATE seasons SET starts_at_ms = $3, ends_at_ms = $4, final_at_ms = $5
             WHERE league = $1 AND number = $2 AND closed_at_ms IS NULL",
            &season.league,
            season.number,
            self.starts_at_ms,
            self.ends_at_ms,
            self.final_at_ms
        );
        update.required()
    }
}

/// Absent keeps `old`, and empty is none. A bare date stands for `into_day_ms` after its midnight in UTC.
fn time(
    field: &str,
    text: &Option<String>,
    old: Option<u64>,
    into_day_ms: u64,
) -> Result<Option<u64>, Error> {
    let Some(text) = text.as_deref().map(str::trim) else { return Ok(old) };
    let milliseconds = |time: Timestamp| u64::try_from(time.as_millisecond()).ok();
    // The reader of dates would also take a time with no zone, and drop its hours.
    let date = text.parse::<Date>().ok().filter(|date| date.to_string() == text);
    let time = match date {
        _ if text.is_empty() => return Ok(None),
        Some(date) => (Offset::UTC.to_timestamp(date.into()).ok())
            .and_then(|midnight| Some(milliseconds(midnight)? + into_day_ms)),
        None => text.parse().ok().and_then(milliseconds),
    };
    time.map(Some).ok_or_else(|| {
        let fix = "write a date such as 2027-01-11, or a time with its zone such as 2027-01-11T09:00+01:00";
        Error::invalid(field, &format!("{} will not do; {fix}", quote(text)))
    })
}

/// A time for a message.
pub fn time_in_words(time_ms: u64) -> String {
    let time = Timestamp::from_second((time_ms / 1000).cast_signed());
    time.map(|it| it.to_string()).unwrap_or_default()
}

impl Leagues {
    /// First counts every match that has ended. With no request it is the season's end date that closes
    /// it, unless the host has been quicker. Returns whether anything has changed.
    pub(crate) async fn close(
        &self,
        season: &SeasonState,
        request: Option<&CloseRequest>,
    ) -> Result<bool, Error> {
        let closing = season.closing(request.unwrap_or(&CloseRequest::default()))?;
        while self.count_results().await? {}
        // The lock comes first, so that the closing sees a game that was being opened meanwhile.
        let lock = sql!(
            "UPDATE seasons SET results = results WHERE league = $1 AND number = $2
             AND ($3 = 1 OR closed_at_ms IS NULL AND ends_at_ms <= $4)",
            &season.league,
            season.number,
            u32::from(request.is_some()),
            now_ms()
        );
        self.database.write(&[lock.required(), closing]).await
    }

    /// Freezes the table with the matches that have ended. Those in play finish unrated.
    pub fn close_season<'a>(&'a self, name: &'a str, request: CloseRequest) -> Call<'a, League> {
        Box::pin(async move {
            let season = self.database.season(name, None).await?;
            if !self.close(&season, Some(&request)).await? && request != CloseRequest::default() {
                return Err(ErrorCode::WrongPhase.because(
                    "the season is closed and its final has begun, so that cannot change",
                ));
            }
            let (deadline, mut progress) =
                (Instant::now() + FREEZE_TIMEOUT, self.progress.subscribe());
            self.has_work.notify_one();
            while Instant::now() < deadline {
                let season = self.database.season(name, Some(season.number)).await?;
                if season.is_frozen() {
                    self.end_if_decided(&season, &self.final_of(&season).await?).await?;
                    break;
                }
                _ = timeout_at(deadline, progress.changed()).await;
            }
            self.show(name, true).await
        })
    }

    /// Everyone starts the next season unrated.
    pub fn open_season<'a>(&'a self, name: &'a str, request: SeasonRequest) -> Call<'a, League> {
        Box::pin(async move {
            let last = self.database.season(name, None).await?;
            let dates = Dates::default().with(&request)?;
            let next = sql!(
                "UPDATE leagues SET season = season + 1 WHERE name = $1 AND season = $2",
                &last.league,
                last.number
            );
            let statements = [next.required(), dates.new_season(&last.league, last.number + 1)];
            if last.phase() != SeasonPhase::Closed || !self.database.write(&statements).await? {
                return Err(ErrorCode::WrongPhase.because(
                    "the latest season is not over; close it, and let its final be played",
                ));
            }
            self.show(name, true).await
        })
    }
}
