//! Keeping each season's table fitted to its results. A request only ever reads the last fit.

mod fit;
mod table;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use fit::{PlayedSide, Results};
use parking_lot::Mutex;
pub(crate) use table::Table;
use tickpit_protocol::{Error, ErrorCode, Standings};
use tickpit_store::{
    ROWS_PER_INSERT, Row, Statement, StoreResult, Value, cannot_read, now_ms, sql,
};
use tokio::{runtime::Handle, sync::oneshot, task::spawn_blocking, time::Instant};

use crate::{Call, Database, Leagues, database::unreadable, seasons::SeasonState};

/// After a fit, the next waits this many times as long as it took. So fitting takes a quarter of a core at most.
const REST_PER_FIT: u32 = 3;
const SHORTEST_REST: Duration = Duration::from_millis(100);
const REST_AFTER_FAILURE: Duration = Duration::from_secs(2);

const RESULTS_PER_QUERY: u32 = 2000;
/// The cache of tables is emptied at this size.
const MAX_CACHED_TABLES: usize = 256;

type SeasonKey = (String, u32);

#[derive(Default)]
pub(crate) struct Tables {
    cache: Mutex<BTreeMap<SeasonKey, Arc<Table>>>,
    /// Held while a table is read, so that a crowd of requests reads it once.
    reading: tokio::sync::Mutex<()>,
    /// An entry is `None` while its season is being fitted.
    fitters: Mutex<BTreeMap<SeasonKey, Option<Fitter>>>,
}

/// What is kept between two fits of a season.
#[derive(Default)]
struct Fitter {
    results: Results,
    rests_until: Option<Instant>,
    has_failed: bool,
}

impl Tables {
    fn cached(&self, season: &SeasonState) -> Option<Arc<Table>> {
        let table = self.cache.lock().get(&key(season)).cloned().unwrap_or_default();
        (table.results >= season.fitted_results).then_some(table)
    }

    /// Frees the results of a season whose table is frozen.
    pub fn stop_fitting(&self, season: &SeasonState) {
        self.fitters.lock().remove(&key(season));
    }

    fn keep(&self, season: &SeasonState, table: Table) -> Arc<Table> {
        let (mut cache, table) = (self.cache.lock(), Arc::new(table));
        if cache.len() >= MAX_CACHED_TABLES {
            cache.clear();
        }
        cache.insert(key(season), Arc::clone(&table));
        table
    }
}

fn key(season: &SeasonState) -> SeasonKey {
    (season.league.clone(), season.number)
}

fn fault<E>(_: E) -> Error {
    ErrorCode::Internal.because("a fault in the server kept the ratings from being made")
}

impl Leagues {
    pub fn standings<'a>(
        &'a self,
        (league, season): (&'a str, Option<u32>),
        offset: usize,
        limit: usize,
    ) -> Call<'a, Standings> {
        Box::pin(async move {
            let season = self.database.season(league, season).await?;
            let table = self.table(&season).await?;
            Ok(Standings {
                frozen: season.is_frozen(),
                matches: table.results,
                total: table.standings().len() as u32,
                standings: table.standings().skip(offset).take(limit).cloned().collect(),
                league: season.league,
                season: season.number,
            })
        })
    }

    /// It is at least as new as the one that was stored when `season` was read.
    pub(crate) async fn table(&self, season: &SeasonState) -> Result<Arc<Table>, Error> {
        if let Some(table) = self.tables.cached(season) {
            return Ok(table);
        }
        let _reading = self.tables.reading.lock().await;
        if let Some(table) = self.tables.cached(season) {
            return Ok(table);
        }
        let query = sql!(
            "SELECT results, standings FROM season_tables WHERE league = $1 AND season = $2",
            &season.league,
            season.number
        );
        let stored =
            self.database.first(query, |row| Ok((row.cell()?, row.cell::<Vec<u8>>()?))).await?;
        let (results, bytes) = stored.unwrap_or_default();
        let table =
            spawn_blocking(move || Table::from_bytes(results, &bytes)).await.map_err(fault)?;
        Ok(self.tables.keep(season, table.map_err(cannot_read)?))
    }

    /// Begins a fit, unless one is running or has only just run. The last of a season does not wait for a rest.
    pub(crate) fn refit_if_due(self: &Arc<Self>, season: &SeasonState) {
        let is_due = |fitter: &mut Fitter| {
            (season.closed_at_ms.is_some() && !fitter.has_failed)
                || fitter.rests_until <= Some(Instant::now())
        };
        let mut fitters = self.tables.fitters.lock();
        let slot = fitters.entry(key(season)).or_insert_with(|| Some(Fitter::default()));
        let Some(Fitter { results, has_failed: had_failed, .. }) = slot.take_if(is_due) else {
            return;
        };
        let (leagues, season) = (Arc::clone(self), season.clone());
        tokio::spawn(async move {
            let began = Instant::now();
            let outcome = leagues.refit(&season, results).await;
            if let (Err(Error { message: cause, .. }), false) = (&outcome, had_failed) {
                tracing::error!(
                    league = season.league,
                    cause,
                    "cannot fit the ratings; trying until it works"
                );
            }
            let has_failed = outcome.is_err();
            let least_rest = if has_failed { REST_AFTER_FAILURE } else { SHORTEST_REST };
            let rests_until =
                Some(Instant::now() + (began.elapsed() * REST_PER_FIT).max(least_rest));
            let results =
                outcome.ok().filter(|_| season.closed_at_ms.is_none()).unwrap_or_default();
            leagues
                .tables
                .fitters
                .lock()
                .insert(key(&season), Some(Fitter { results, rests_until, has_failed }));
            leagues.progress.send_replace(());
        });
    }

    async fn refit(&self, season: &SeasonState, results: Results) -> Result<Results, Error> {
        let earlier = self.table(season).await?;
        if earlier.results >= season.results {
            return Ok(results);
        }
        // Reading a million rows would hold up a thread that matches need.
        let (database, wanted, runtime) =
            (self.database.clone(), season.clone(), Handle::current());
        let reading =
            spawn_blocking(move || runtime.block_on(database.add_results(&wanted, results)));
        let (results, (done, fitted)) = (reading.await.map_err(fault)??, oneshot::channel());
        let fit = move || {
            let (table, points) = earlier.next(results.count(), results.standings(), now_ms());
            _ = done.send(table.to_bytes().map(|bytes| (results, table, bytes, points)));
        };
        self.host.in_background(Box::new(fit)).map_err(fault)?;
        let (results, table, bytes, points) = fitted.await.map_err(fault)?.map_err(fault)?;
        let stored = sql!(
            "INSERT INTO season_tables VALUES ($1, $2, $3, $4) ON CONFLICT (league, season)
             DO UPDATE SET results = $3, standings = $4 WHERE season_tables.results < $3",
            &season.league,
            season.number,
            table.results,
            bytes
        );
        let row = |point: &[Value; 7]| {
            [&[(&season.league).into(), season.number.into()], &point[..]].concat()
        };
        let inserts = points
            .chunks(ROWS_PER_INSERT)
            .map(|it| Statement::insert("rating_points", it.iter().map(row)));
        let statements = Vec::from_iter([stored.required()].into_iter().chain(inserts));
        // A request that sees the new row waits for this table, and does not read it again.
        let _reading = self.tables.reading.lock().await;
        if self.database.write(&statements).await? {
            self.tables.keep(season, table);
        }
        Ok(results)
    }
}

impl Database {
    /// Adds those that `results` lacks.
    async fn add_results(
        &self,
        season: &SeasonState,
        mut results: Results,
    ) -> Result<Results, Error> {
        while results.count() < season.results {
            let query = sql!(
                "SELECT started_at_ms, fingerprint, first_name, first_version, first_verdict, first_forfeit,
                     second_name, second_version, second_verdict, second_forfeit
                 FROM league_matches WHERE league = $1 AND season = $2 AND result_number > $3
                 ORDER BY result_number LIMIT $4",
                &season.league,
                season.number,
                results.count(),
                RESULTS_PER_QUERY
            );
            let read =
                |row: &mut Row| Ok((row.cell()?, row.cell()?, [read_side(row)?, read_side(row)?]));
            let page = self.all(query, read).await?;
            if page.is_empty() {
                return Err(cannot_read(unreadable(
                    "a season has fewer results than it has counted",
                )));
            }
            page.into_iter()
                .for_each(|(time, fingerprint, sides)| results.add(time, fingerprint, sides));
        }
        Ok(results)
    }
}

fn read_side(row: &mut Row) -> StoreResult<PlayedSide> {
    Ok(PlayedSide {
        name: row.cell()?,
        version: row.cell()?,
        verdict: row.cell::<String>()?.parse().map_err(unreadable)?,
        has_forfeited: !row.cell::<String>()?.is_empty(),
    })
}
