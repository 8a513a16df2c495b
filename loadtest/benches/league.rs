//! A league of 10,000 accounts and a million results: how soon its pages answer, and whether a fit delays frames.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tickpit_loadtest::{Cores, LoadTest, OwnServer, Plan};
use tickpit_store::{Embedded, ROWS_PER_INSERT, Statement, Store, sql};

use crate::{
    Outcome,
    sockets::{product, require_standard_load},
    targets::{Bound, Row},
};

const ACCOUNTS: u32 = 10_000;
const RESULTS: u32 = 1_000_000;
/// An opponent is up to this many places away, since the queue pairs near ratings.
const REACH: u32 = 1500;
/// The weakest and the strongest are this far apart.
const RANGE_ELO: f64 = 1500.0;
/// One match in so many is against the anchor, whose page is then the largest.
const ANCHOR_EVERY: u32 = 10;
const LOAD: Duration = Duration::from_secs(30);
const REQUESTS: usize = 50;

pub fn at_scale(cores: &Cores) -> Outcome<Vec<Row>> {
    let (data, runtime) = (tempfile::TempDir::new()?, cores.runtime()?);
    let server = OwnServer::on(data, product(), &[], "benchmark", cores)?;
    let (target, http) = (&server.target, reqwest::Client::builder().no_proxy().build()?);
    let league = json!({"name": "large", "template": "duel", "anchors": ["hunter"]});
    let creation =
        http.post(format!("{}/api/leagues", target.url)).bearer_auth("benchmark").json(&league);
    runtime.block_on(async { creation.send().await })?.error_for_status()?;
    let data = server.stop();
    runtime.block_on(fill(data.path()))?;

    // The first fit begins as the server starts, and shares its one core with the players.
    let (server, began) =
        (OwnServer::on(data, product(), &[], "benchmark", cores)?, Instant::now());
    let load = || {
        let (target, interruption) = (&server.target, Box::pin(std::future::pending()));
        let open_files = tickpit_server::raise_open_file_limit();
        LoadTest { target, cores, open_files, interruption, progress: &|_| {} }
            .run(&Plan { duration: LOAD, ..Plan::default() })
    };
    let get = |path: &str| -> Outcome<(Duration, Value)> {
        let (request, began) =
            (http.get(format!("{}/api/leagues/large/{path}", server.target.url)), Instant::now());
        let body =
            runtime.block_on(async { request.send().await?.error_for_status()?.bytes().await })?;
        Ok((began.elapsed(), serde_json::from_slice(&body)?))
    };
    let during = load()?;
    while get("standings?limit=1")?.1["data"]["matches"] != RESULTS {
        if began.elapsed() > 20 * LOAD {
            return Err("the table was never fitted".into());
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    let (fit_time, after) = (began.elapsed(), load()?);
    [&during, &after].into_iter().try_for_each(require_standard_load)?;
    let slowest = |measure, path: &str| -> Outcome<Row> {
        let mut times = (0..REQUESTS)
            .map(|_| Ok(get(path)?.0.as_secs_f64() * 1e3))
            .collect::<Outcome<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        let measured =
            format!("the slowest of {REQUESTS}; the median is {:.1} ms", times[REQUESTS / 2]);
        Ok(Row {
            measure,
            measured,
            figure: times[REQUESTS - 1],
            unit: " ms",
            required: Bound::AtMost(100.0),
        })
    };
    let (gaps, calm_gaps) = (during.frame_gap_ms, after.frame_gap_ms);
    Ok(vec![
        slowest("A league's standings, all 10,001 rows", "standings")?,
        slowest("The page of a player with 100,000 matches", "players/hunter")?,
        Row {
            measure: "p99 gap between frames while a million results are fitted",
            measured: format!(
                "{} ms, max {} ms; afterwards {} ms, max {} ms. The table was there within {:.0} s.",
                gaps.p99,
                gaps.max,
                calm_gaps.p99,
                calm_gaps.max,
                fit_time.as_secs_f64()
            ),
            figure: gaps.p99 / calm_gaps.p99,
            unit: " x",
            required: Bound::AtMost(1.1),
        },
    ])
}

/// Stores the results as the server would have, with no matches behind them.
async fn fill(folder: &Path) -> Outcome<()> {
    const COLUMNS: &str = "league_matches (session_id, arena_id, league, season, kind, template, round, game, delay_ms,
        started_at_ms, ended_at_ms, result_number, fingerprint,
        first_name, first_version, first_verdict, second_name, second_version, second_verdict)";
    let (store, mut rng) = (Embedded::open(folder).await?, ChaCha8Rng::seed_from_u64(1));
    let mut result = |number: u32| {
        let (own, is_anchors) =
            (rng.random_range(0..ACCOUNTS - 1), number.is_multiple_of(ANCHOR_EVERY));
        let other = if is_anchors {
            ACCOUNTS / 2
        } else {
            rng.random_range(own + 1..ACCOUNTS.min(own + REACH))
        };
        let lead_elo = (f64::from(own) - f64::from(other)) * RANGE_ELO / f64::from(ACCOUNTS);
        let wins = rng.random_bool(1.0 / (1.0 + 10f64.powf(-lead_elo / 400.0)));
        let (id, [first, second]) =
            (format!("{number:024x}"), if wins { ["win", "loss"] } else { ["loss", "win"] });
        let (opponent, version) =
            if is_anchors { ("hunter".into(), "") } else { (format!("bot {other}"), "1") };
        let mut row = vec![
            (&id).into(),
            id.into(),
            "large".into(),
            1_u32.into(),
            "rated".into(),
            "duel".into(),
        ];
        row.extend([0, 0, 0, number, number, number, number].map(Into::into));
        row.extend([&format!("bot {own}"), "1", first, &opponent, version, second].map(Into::into));
        row
    };
    for numbers in Vec::from_iter(1..=RESULTS).chunks(1000 * ROWS_PER_INSERT) {
        let inserts = numbers
            .chunks(ROWS_PER_INSERT)
            .map(|it| Statement::insert(COLUMNS, it.iter().map(|&number| result(number))));
        store.execute(&Vec::from_iter(inserts)).await?;
    }
    let totals = [
        sql!(
            "INSERT INTO league_rivals SELECT 'large', 1, name, opponent, sum(verdict = 'win'), 0, sum(verdict = 'loss') FROM (
                 SELECT first_name AS name, second_name AS opponent, first_verdict AS verdict FROM league_matches
                 UNION ALL SELECT second_name, first_name, second_verdict FROM league_matches
             ) GROUP BY name, opponent"
        ),
        sql!("INSERT INTO accounts SELECT DISTINCT name, NULL, 0 FROM league_rivals WHERE name != 'hunter'"),
        sql!("UPDATE seasons SET results = $1", RESULTS),
    ];
    store.execute(&totals).await?;
    Ok(store.close().await?)
}
