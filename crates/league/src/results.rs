//! Counting finished matches, each exactly once.

use tickpit_matchup::{SideOutcome, outcomes};
use tickpit_protocol::{
    EndReason, Error, LeagueMatch, LeagueMatchKind, MatchResult, Standing, Verdict,
};
use tickpit_store::{Row, Statement, StoreResult, now_ms, sql};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    Leagues,
    accounts::names::side_of,
    history::{read_match, with_match_columns},
};

/// Few enough that no match waits long to store its own result.
const MATCHES_PER_COMMIT: u32 = 32;

struct Finished {
    league: String,
    season: u32,
    fingerprint: u64,
    /// When it ended, and its result as JSON. It has none if its arena was given up.
    ending: Option<(u64, String)>,
    record: LeagueMatch,
}

impl Leagues {
    /// Counts some of the matches that have ended. Returns whether more may be waiting.
    pub(crate) async fn count_results(&self) -> Result<bool, Error> {
        let query = with_match_columns!(
            "SELECT league, season, fingerprint, matches.ended_at_ms, result,",
            "FROM league_matches LEFT JOIN matches USING (session_id)
             WHERE session_id IN (SELECT session_id FROM league_seats) AND CASE WHEN result IS NULL
                 THEN NOT EXISTS (SELECT 1 FROM arenas WHERE arenas.session_id = league_matches.session_id)
                 ELSE delay_ms = 0 OR matches.ended_at_ms + delay_ms <= $1 END
             ORDER BY started_at_ms LIMIT $2"
        );
        let finished =
            self.database.all(sql!(query, now_ms(), MATCHES_PER_COMMIT), Finished::read).await?;
        let statements = Vec::from_iter(finished.iter().flat_map(Finished::statements));
        if statements.is_empty() {
            return Ok(false);
        }
        // If another node has counted one of them meanwhile, nothing is written, and the rest come again.
        let is_written = self.database.write(&statements).await?;
        self.progress.send_replace(());
        Ok(!is_written || finished.len() == MATCHES_PER_COMMIT as usize)
    }
}

impl Finished {
    fn read(row: &mut Row) -> StoreResult<Self> {
        Ok(Self {
            league: row.cell()?,
            season: row.cell()?,
            fingerprint: row.cell()?,
            ending: row.cell::<Option<_>>()?.zip(row.cell()?),
            record: read_match(row)?,
        })
    }

    /// None for a result that only a later release can read. That release will count it.
    fn statements(&self) -> Vec<Statement> {
        let result =
            self.ending.as_ref().map(|(_, text)| serde_json::from_str::<MatchResult>(text));
        let Ok(result) = result.transpose() else { return Vec::new() };
        let (id, ended_at_ms) = (&self.record.session_id, self.ending.as_ref().map(|it| it.0));
        let mut statements = vec![
            sql!("DELETE FROM league_seats WHERE session_id = $1", id).required(),
            sql!(
                "UPDATE league_matches SET ended_at_ms = $2 WHERE session_id = $1",
                id,
                ended_at_ms.unwrap_or_else(now_ms)
            ),
        ];
        let Some(result) = result else { return statements };
        let sides = outcomes(&result, &|standing, side| self.is_of_side(standing, side));
        let has_forfeit = sides.iter().any(|side| side.forfeit.is_some());
        if result.reason == EndReason::Aborted && !has_forfeit {
            return statements;
        }
        let [first, second] = sides.each_ref().map(|side| side.forfeit.clone().unwrap_or_default());
        statements.push(sql!(
            "UPDATE league_matches SET fingerprint = $2, first_verdict = $3, first_forfeit = $4,
                 second_verdict = $5, second_forfeit = $6
             WHERE session_id = $1",
            id,
            self.fingerprint_of(&result),
            sides[0].verdict.name(),
            first,
            sides[1].verdict.name(),
            second
        ));
        statements.extend((0..2).filter_map(|side| self.backoff(side, &sides[side])));
        if self.record.kind == LeagueMatchKind::Rated {
            statements.extend(self.rating(sides.map(|side| side.verdict)));
        }
        statements
    }

    fn is_of_side(&self, standing: &Standing, side: usize) -> bool {
        side_of(&standing.gaii) == self.record.sides[side].name
    }

    /// Equal for matches in which each of the two did the same, whichever seats they had.
    fn fingerprint_of(&self, result: &MatchResult) -> u64 {
        let mut units = Vec::from_iter(result.ranking.iter().map(|it| {
            (&it.gaii, it.score, it.damage_dealt, it.damage_taken, &it.energy, it.down_tick)
        }));
        units.sort_by_key(|unit| unit.0);
        xxh3_64_with_seed(format!("{} {units:?}", result.ticks).as_bytes(), self.fingerprint)
    }

    /// A crash in a challenge to a house bot has kept nobody waiting.
    fn backoff(&self, side: usize, outcome: &SideOutcome) -> Option<Statement> {
        let is_practice = self.record.kind == LeagueMatchKind::Challenge
            && self.record.sides[1 - side].version.is_empty();
        let name = &self.record.sides[side].name;
        (!is_practice).then(|| match outcome.forfeit {
            Some(_) => sql!(
                "UPDATE league_waits SET forfeits_in_a_row = forfeits_in_a_row + 1, forfeited_at_ms = $3
                 WHERE league = $1 AND account = $2",
                &self.league,
                name,
                now_ms()
            ),
            None => sql!(
                "UPDATE league_waits SET forfeits_in_a_row = 0
                 WHERE league = $1 AND account = $2 AND forfeits_in_a_row > 0",
                &self.league,
                name
            ),
        })
    }

    /// Each does nothing once the season is closed. The first locks the season's row, so the
    /// numbers have no gaps, and a season cannot close between two of them.
    fn rating(&self, verdicts: [Verdict; 2]) -> [Statement; 4] {
        let rivalry = |side: usize| {
            let count = |verdict| u32::from(verdicts[side] == verdict);
            sql!(
                "INSERT INTO league_rivals SELECT league, number, $3, $4, $5, $6, $7 FROM seasons
                 WHERE league = $1 AND number = $2 AND closed_at_ms IS NULL
                 ON CONFLICT (league, season, name, opponent) DO UPDATE SET
                     wins = league_rivals.wins + $5, draws = league_rivals.draws + $6,
                     losses = league_rivals.losses + $7",
                &self.league,
                self.season,
                &self.record.sides[side].name,
                &self.record.sides[1 - side].name,
                count(Verdict::Win),
                count(Verdict::Draw),
                count(Verdict::Loss)
            )
        };
        [
            sql!(
                "UPDATE seasons SET results = results + 1
                 WHERE league = $1 AND number = $2 AND closed_at_ms IS NULL",
                &self.league,
                self.season
            ),
            sql!(
                "UPDATE league_matches SET result_number = (
                     SELECT results FROM seasons WHERE league = $1 AND number = $2 AND closed_at_ms IS NULL
                 ) WHERE session_id = $3",
                &self.league,
                self.season,
                &self.record.session_id
            ),
            rivalry(0),
            rivalry(1),
        ]
    }
}
