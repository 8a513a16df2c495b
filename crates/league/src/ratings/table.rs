//! A season's standings as they were last fitted, and as they are stored.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tickpit_protocol::LeagueStanding;
use tickpit_statistics::Rating;
use tickpit_store::{StoreResult, Value};

use crate::database::unreadable;

/// A player's chart gets a point when it has played a tenth more, or after this long.
const CHART_PERIOD_MS: u64 = 6 * 3_600_000;
/// The rest get their points with the next fit, so that no commit is long.
const MAX_POINTS_PER_FIT: usize = 2000;

/// These names are a stored format.
#[derive(Serialize, Deserialize)]
struct TableRow {
    standing: LeagueStanding,
    /// How many matches it had played at its chart's last point, and when that was.
    charted: (u32, u64),
}

#[derive(Default)]
pub(crate) struct Table {
    /// How many results it was fitted to.
    pub results: u64,
    /// The ranked ones come first.
    rows: Vec<TableRow>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Table {
    fn new(results: u64, rows: Vec<TableRow>) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, row) in rows.iter().enumerate() {
            by_name.entry(row.standing.name.clone()).or_default().push(index);
        }
        Self { results, rows, by_name }
    }

    /// The table that follows this one, and the new points of its charts: each a name, a time, a version,
    /// the matches played, a rating and its interval.
    pub(super) fn next(
        &self,
        results: u64,
        standings: Vec<LeagueStanding>,
        now_ms: u64,
    ) -> (Self, Vec<[Value; 7]>) {
        let mut points = Vec::new();
        let with_chart = |standing: LeagueStanding| {
            let LeagueStanding { rank, ref name, ref version, played, rating, low, high, .. } =
                standing;
            let earlier = self.rows_of(name).find(|it| it.standing.version == *version);
            let mut charted = earlier.map(|it| it.charted).unwrap_or_default();
            let is_due = played * 10 >= charted.0 * 11 || now_ms > charted.1 + CHART_PERIOD_MS;
            if rank > 0 && played > charted.0 && is_due && points.len() < MAX_POINTS_PER_FIT {
                charted = (played, now_ms);
                let [rating, low, high] = [rating, low, high].map(Value::from);
                points.push([
                    name.into(),
                    now_ms.into(),
                    version.into(),
                    played.into(),
                    rating,
                    low,
                    high,
                ]);
            }
            TableRow { standing, charted }
        };
        (Self::new(results, standings.into_iter().map(with_chart).collect()), points)
    }

    pub(super) fn to_bytes(&self) -> std::io::Result<Vec<u8>> {
        zstd::encode_all(&serde_json::to_vec(&self.rows)?[..], 1)
    }

    pub(super) fn from_bytes(results: u64, bytes: &[u8]) -> StoreResult<Self> {
        let text = zstd::decode_all(bytes).map_err(unreadable)?;
        Ok(Self::new(results, serde_json::from_slice(&text).map_err(unreadable)?))
    }

    /// Each player's current version, best first.
    pub fn standings(&self) -> impl ExactSizeIterator<Item = &LeagueStanding> {
        self.rows[..self.by_name.len()].iter().map(|row| &row.standing)
    }

    /// The latest to have played comes first.
    pub fn versions_of(&self, name: &str) -> impl Iterator<Item = &LeagueStanding> {
        self.rows_of(name).map(|row| &row.standing)
    }

    pub fn rating_of(&self, name: &str, version: &str) -> Option<Rating> {
        let found = self.versions_of(name).find(|it| it.version == version)?;
        // An interval reaches about two deviations each way.
        Some(Rating { elo: found.rating, uncertainty: (found.high - found.low) / 4.0 })
    }

    fn rows_of(&self, name: &str) -> impl Iterator<Item = &TableRow> {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.rows[index])
    }
}
