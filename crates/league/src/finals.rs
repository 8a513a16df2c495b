//! A closed season's knockout. The bracket is not stored: it follows from the frozen table and the games.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use tickpit_matchup::{Knockout, Pairing, Series, knockout};
use tickpit_protocol::{
    Bracket, BracketSeries, Error, ErrorCode, LeagueMatch, LeagueMatchKind, SeasonPhase,
};
use tickpit_store::{Row, sql};
use tokio::time::Instant;

use crate::{
    Call, Leagues, MatchOrder,
    history::{read_match, with_match_columns},
    order::{Side, Slot},
    seasons::SeasonState,
};

/// Since when each finalist's bot has been missed. It is kept in memory, so the wait begins again after an outage.
#[derive(Default)]
pub(crate) struct Absences(Mutex<BTreeMap<Absentee, Instant>>);

/// The wait also begins again whenever one of these changes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Absentee {
    league: String,
    name: String,
    final_at_ms: u64,
    round: u16,
    /// The games of its series that it has played to their end.
    games_played: usize,
}

impl Absences {
    /// Whether a game need wait no longer for this bot.
    fn is_wait_over(&self, absentee: Absentee, is_present: bool, limit_seconds: f64) -> bool {
        let mut since = self.0.lock();
        if is_present {
            since.remove(&absentee);
            return true;
        }
        since.entry(absentee).or_insert_with(Instant::now).elapsed().as_secs_f64() >= limit_seconds
    }

    pub fn excuse_all(&self) {
        self.0.lock().clear();
    }

    pub fn excuse(&self, league: &str) {
        self.0.lock().retain(|absentee, _| absentee.league != league);
    }
}

pub(crate) struct Final {
    /// The best seed first.
    finalists: Vec<String>,
    /// Each with its round and its number, oldest first.
    games: Vec<([u16; 2], LeagueMatch)>,
    knockout: Knockout,
}

impl Final {
    fn new(finalists: Vec<String>, best_of: u16, games: Vec<([u16; 2], LeagueMatch)>) -> Self {
        let mut played = Self { finalists, games, knockout: Knockout::default() };
        // A game that was aborted has no verdicts, and is played again.
        let points_in = |pairing| {
            played.tries_at(pairing).find_map(|game| {
                Some([game.sides[0].verdict?.points(), game.sides[1].verdict?.points()])
            })
        };
        played.knockout = knockout(played.finalists.len(), best_of, &points_in);
        played
    }

    fn tries_at(&self, pairing: Pairing) -> impl Iterator<Item = &LeagueMatch> {
        let games = self.games_of(pairing.round, pairing.sides[0]);
        games.filter(move |([_, game], _)| Some(*game) == pairing.game).map(|(_, game)| game)
    }

    fn games_of(&self, round: u16, seed: usize) -> impl Iterator<Item = &([u16; 2], LeagueMatch)> {
        self.games.iter().filter(move |(place, game)| {
            place[0] == round && game.sides.iter().any(|side| side.name == self.finalists[seed])
        })
    }

    fn games_played(&self, round: u16, seed: usize) -> usize {
        let sides = self.games_of(round, seed).flat_map(|(_, game)| &game.sides);
        sides.filter(|side| side.name == self.finalists[seed] && side.forfeit.is_none()).count()
    }

    fn champion(&self) -> Option<&String> {
        let last = self.knockout.rounds.last().filter(|_| self.knockout.next_games.is_empty())?;
        Some(&self.finalists[last[0].winner()])
    }

    fn shown(&self, round: u16, series: &Series) -> BracketSeries {
        let seeds = [series.higher].into_iter().chain(series.lower);
        let players = Vec::from_iter(seeds.map(|seed| self.finalists[seed].clone()));
        BracketSeries {
            points: series.points[..players.len()].into(),
            players,
            winner: series.is_over.then(|| self.finalists[series.winner()].clone()),
            games: self.games_of(round, series.higher).map(|(_, game)| game.clone()).collect(),
        }
    }
}

impl Leagues {
    /// The season's table must be frozen.
    pub(crate) async fn final_of(&self, season: &SeasonState) -> Result<Final, Error> {
        let table = self.table(season).await?;
        let best = table.standings().filter(|it| !it.anchor).take(season.finalists as usize);
        let finalists = best.map(|it| it.name.clone()).collect();
        let query = with_match_columns!(
            "SELECT round, game,",
            "FROM league_matches WHERE league = $1 AND season = $2 AND kind = 'final'"
        );
        let read = |row: &mut Row| Ok(([row.cell()?, row.cell()?], read_match(row)?));
        let mut games = self.database.all(sql!(query, &season.league, season.number), read).await?;
        games.sort_by_key(|(_, game)| game.started_at_ms);
        Ok(Final::new(finalists, season.best_of, games))
    }

    pub fn bracket<'a>(&'a self, (league, season): (&'a str, Option<u32>)) -> Call<'a, Bracket> {
        Box::pin(async move {
            let season = self.database.season(league, season).await?;
            if !season.is_frozen() {
                return Err(ErrorCode::NotFound
                    .because("the final is drawn when the season has closed; ask again then"));
            }
            let played = self.final_of(&season).await?;
            let rounds = (1..).zip(&played.knockout.rounds);
            Ok(Bracket {
                rounds: rounds
                    .map(|(round, all)| all.iter().map(|it| played.shown(round, it)).collect())
                    .collect(),
                champion: played.champion().cloned(),
                finalists: played.finalists,
                league: season.league,
                season: season.number,
                best_of: season.best_of.into(),
                starts_at_ms: season.dates.final_at_ms,
            })
        })
    }

    pub(crate) async fn end_if_decided(
        &self,
        season: &SeasonState,
        played: &Final,
    ) -> Result<(), Error> {
        self.tables.stop_fitting(season);
        if !played.knockout.next_games.is_empty() {
            return Ok(());
        }
        self.absences.excuse(&season.league);
        // The host may have changed the number of finalists meanwhile.
        let update = sql!(
            "UPDATE seasons SET is_over = 1, champion = $4 WHERE league = $1 AND number = $2 AND finalists = $3",
            &season.league,
            season.number,
            season.finalists,
            played.champion().cloned().unwrap_or_default()
        );
        self.database.write(&[update]).await.map(drop)
    }

    /// Begins each game that is due, once each of its bots is there or has been waited for long enough.
    pub(crate) async fn go_on_with_final(
        self: &Arc<Self>,
        season: &SeasonState,
    ) -> Result<(), Error> {
        let played = self.final_of(season).await?;
        self.end_if_decided(season, &played).await?;
        if season.phase() != SeasonPhase::Final {
            return Ok(());
        }
        let query = sql!(
            "SELECT account FROM league_seats WHERE league = $1 AND slot = 'queue'",
            &season.league
        );
        let playing: Vec<String> = self.database.all(query, Row::cell).await?;
        let table = self.table(season).await?;
        let mut outcome = Ok(());
        for &pairing in &played.knockout.next_games {
            let names = pairing.sides.map(|seed| &played.finalists[seed]);
            // The bracket was read first, so a game that was in play then may have been counted since.
            if names.iter().any(|name| playing.contains(name))
                || played.tries_at(pairing).any(|game| game.ended_at_ms.is_none())
            {
                continue;
            }
            let waiters = names.map(|name| self.room.waiter(&season.league, name, Slot::Queue));
            let is_wait_over = |side: usize| {
                let absentee = Absentee {
                    league: season.league.clone(),
                    name: names[side].clone(),
                    final_at_ms: season.dates.final_at_ms,
                    round: pairing.round,
                    games_played: played.games_played(pairing.round, pairing.sides[side]),
                };
                let limit = season.settings.final_wait_seconds;
                self.absences.is_wait_over(absentee, waiters[side].is_some(), limit)
            };
            if [0, 1].map(is_wait_over).contains(&false) {
                continue;
            }
            let sides = [0, 1].map(|side| Side::Account {
                name: names[side].clone(),
                version: match &waiters[side] {
                    Some(waiter) => waiter.version.clone(),
                    None => table.versions_of(names[side]).take(1).map(|it| &*it.version).collect(),
                },
                slot: Slot::Queue,
            });
            let place = [pairing.round, pairing.game.unwrap_or(1)];
            let order =
                MatchOrder { place, ..MatchOrder::new(season, LeagueMatchKind::Final, sides) };
            self.room.mark_paired(&season.league, &order.sides);
            outcome = outcome.and(self.open(&order).await);
        }
        outcome
    }
}
