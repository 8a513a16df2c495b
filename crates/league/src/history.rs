//! Reading a league's matches, and one player's season.

use tickpit_protocol::{
    BotKind, Error, LeagueMatch, LeagueMatchPage, LeaguePlayer, LeagueSide, RatingPoint, Rivalry,
};
use tickpit_store::{Row, StoreResult, sql};

use crate::{
    Call, Database, Leagues,
    database::{optional_text, unreadable},
    seasons::SeasonState,
};

const MATCHES_OF_A_PLAYER: u32 = 20;

/// The columns that [`read_match`] reads, between two parts of a query.
macro_rules! with_match_columns {
    ($before:literal, $after:expr) => {
        concat!(
            $before,
            " session_id, league_matches.arena_id, kind, template, started_at_ms,
              league_matches.ended_at_ms, result_number,
              first_name, first_version, first_verdict, first_forfeit,
              second_name, second_version, second_verdict, second_forfeit ",
            $after
        )
    };
}
pub(crate) use with_match_columns;

pub(crate) fn read_match(row: &mut Row) -> StoreResult<LeagueMatch> {
    let side = |row: &mut Row| -> StoreResult<_> {
        Ok(LeagueSide {
            name: row.cell()?,
            version: row.cell()?,
            verdict: optional_text(row)?.map(|it| it.parse()).transpose().map_err(unreadable)?,
            forfeit: optional_text(row)?,
        })
    };
    Ok(LeagueMatch {
        session_id: row.cell()?,
        arena_id: row.cell()?,
        kind: row.cell::<String>()?.parse().map_err(unreadable)?,
        template: row.cell()?,
        started_at_ms: row.cell()?,
        ended_at_ms: row.cell()?,
        rated: row.cell::<Option<u64>>()?.is_some(),
        sides: vec![side(row)?, side(row)?],
    })
}

/// A match's place in a list. Two may begin in the same millisecond.
struct Cursor(u64, String);

impl Cursor {
    const FIRST: Self = Self(i64::MAX as u64, String::new());
}

impl Database {
    /// The matches of one player, the latest first.
    pub(crate) async fn latest_matches_of(
        &self,
        season: &SeasonState,
        name: &str,
        limit: u32,
    ) -> Result<Vec<LeagueMatch>, Error> {
        self.matches(season, Some(name), &Cursor::FIRST, limit).await
    }

    async fn matches(
        &self,
        season: &SeasonState,
        name: Option<&str>,
        Cursor(time, id): &Cursor,
        limit: u32,
    ) -> Result<Vec<LeagueMatch>, Error> {
        macro_rules! latest {
            ($condition:literal) => {
                with_match_columns!(
                    "SELECT",
                    concat!(
                        "FROM league_matches WHERE league = $1 AND season = $2 ",
                        $condition,
                        " AND started_at_ms <= $3 AND (started_at_ms < $3 OR session_id < $4)
                         ORDER BY started_at_ms DESC, session_id DESC LIMIT $5"
                    )
                )
            };
        }
        const OF_A_PLAYER: &str = concat!(
            "SELECT * FROM (",
            latest!("AND first_name = $6"),
            ") AS first UNION ALL SELECT * FROM (",
            latest!("AND second_name = $6"),
            ") AS second ORDER BY started_at_ms DESC, session_id DESC LIMIT $5"
        );
        let query = match name {
            Some(name) => sql!(OF_A_PLAYER, &season.league, season.number, *time, id, limit, name),
            None => sql!(latest!(""), &season.league, season.number, *time, id, limit),
        };
        self.all(query, read_match).await
    }

    /// A house bot or an account.
    pub(crate) async fn player_named(&self, name: &str) -> Result<String, Error> {
        match name.parse::<BotKind>() {
            Ok(_) => Ok(name.into()),
            Err(_) => self.account_named(name).await,
        }
    }
}

impl Leagues {
    pub fn matches<'a>(
        &'a self,
        (league, season): (&'a str, Option<u32>),
        player: Option<&'a str>,
        cursor: Option<&'a str>,
        limit: u32,
    ) -> Call<'a, LeagueMatchPage> {
        Box::pin(async move {
            let season = self.database.season(league, season).await?;
            let parse = |text: &str| {
                text.split_once('-')
                    .and_then(|(time, id)| Some(Cursor(time.parse().ok()?, id.into())))
            };
            let cursor =
                cursor.map_or(Some(Cursor::FIRST), parse).ok_or_else(Error::invalid_cursor)?;
            let name = match player {
                Some(name) => Some(self.database.player_named(name).await?),
                None => None,
            };
            let mut matches =
                self.database.matches(&season, name.as_deref(), &cursor, limit + 1).await?;
            let has_more = matches.len() > limit as usize;
            matches.truncate(limit as usize);
            let last = matches.last().filter(|_| has_more);
            let next_cursor = last.map(|it| format!("{}-{}", it.started_at_ms, it.session_id));
            Ok(LeagueMatchPage { matches, next_cursor })
        })
    }

    pub fn player<'a>(
        &'a self,
        (league, season): (&'a str, Option<u32>),
        name: &'a str,
    ) -> Call<'a, LeaguePlayer> {
        Box::pin(async move {
            let database = &self.database;
            let (season, name) =
                (database.season(league, season).await?, database.player_named(name).await?);
            let of_player = |query: &'static str| sql!(query, &season.league, season.number, &name);
            let points = of_player(
                "SELECT at_ms, version, played, rating, low, high FROM rating_points
                 WHERE league = $1 AND season = $2 AND name = $3 ORDER BY at_ms DESC LIMIT 1000",
            );
            let rivals = of_player(
                "SELECT opponent, wins, draws, losses FROM league_rivals
                 WHERE league = $1 AND season = $2 AND name = $3
                 ORDER BY wins + draws + losses DESC, opponent LIMIT 100",
            );
            // Two of them may be in play.
            let latest =
                database.latest_matches_of(&season, &name, MATCHES_OF_A_PLAYER + 2).await?;
            let finished = latest.into_iter().filter(|it| it.ended_at_ms.is_some());
            Ok(LeaguePlayer {
                versions: self.table(&season).await?.versions_of(&name).cloned().collect(),
                history: database.all(points, read_point).await?.into_iter().rev().collect(),
                head_to_head: database.all(rivals, read_rivalry).await?,
                matches: finished.take(MATCHES_OF_A_PLAYER as usize).collect(),
                league: season.league,
                season: season.number,
                name,
            })
        })
    }
}

fn read_point(row: &mut Row) -> StoreResult<RatingPoint> {
    Ok(RatingPoint {
        at_ms: row.cell()?,
        version: row.cell()?,
        played: row.cell()?,
        rating: row.cell()?,
        low: row.cell()?,
        high: row.cell()?,
    })
}

fn read_rivalry(row: &mut Row) -> StoreResult<Rivalry> {
    Ok(Rivalry {
        opponent: row.cell()?,
        wins: row.cell()?,
        draws: row.cell()?,
        losses: row.cell()?,
    })
}
