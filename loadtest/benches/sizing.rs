//! Estimates the load that a large node would put on its store, from the journals that a load test
//! has left there.

use std::{
    io::Read,
    sync::Arc,
    time::{Duration, Instant},
};

use tickpit_journal::{Recording, Rules, write_replay};
use tickpit_protocol::STEP_SECONDS;
use tickpit_store::{ArenaStore, Postgres, StoreResult};
use tokio::{runtime::Runtime, task::JoinSet, time::interval_at};

use crate::{Outcome, postgres::sql};

const ARENAS: [usize; 4] = [100, 250, 500, 1000];
const STEPS: usize = 400;

/// `seconds` is the average length of play in each of the database's journals.
pub fn print(url: &str, seconds: f64) -> Outcome<()> {
    let runtime = Runtime::new()?;
    let store = runtime.block_on(Postgres::open(url, Rules::LATEST.version))?;
    runtime.block_on(store.join("http://127.0.0.1:1", Duration::from_secs(3600), false))?;
    let ids = sql(url, "DELETE FROM spent_journals; SELECT DISTINCT session_id FROM journals");
    let mut journals = Vec::new();
    for id in ids.lines() {
        let mut journal = Vec::new();
        store.read_journal(id)?.read_to_end(&mut journal)?;
        journals.push(journal);
    }
    let arena_seconds = seconds * journals.len() as f64;

    let (began, mut replays) = (Instant::now(), Vec::new());
    for journal in &journals {
        write_replay(Recording::open_journal(&journal[..])?, &mut replays)?;
    }
    eprintln!(
        "for each second of a kept arena: {:.0} µs to make its replay, of {:.0} bytes",
        1e6 * began.elapsed().as_secs_f64() / arena_seconds,
        replays.len() as f64 / arena_seconds
    );

    let bytes = journals.concat();
    let piece = (bytes.len() as f64 / arena_seconds * STEP_SECONDS) as usize;
    for arenas in ARENAS {
        let times = runtime.block_on(commit_times(&store, arenas, &bytes, piece))?;
        let (median, p99) = (times[times.len() / 2], times[times.len() * 99 / 100]);
        eprintln!(
            "with {arenas} arenas on a node, a step waits {median:.1?} for its commit; p99 {p99:.1?}"
        );
    }
    Ok(())
}

/// Appends and saves as a node's runners would, with no matches to play. Returns each wait, shortest first.
async fn commit_times(
    store: &Postgres,
    arenas: usize,
    bytes: &[u8],
    piece: usize,
) -> Outcome<Vec<Duration>> {
    let (step, mut journals) = (Duration::from_secs_f64(STEP_SECONDS), Vec::new());
    for number in 0..arenas {
        journals.push(store.open_journal(&format!("{number}-of-{arenas}"), 0).await?);
    }
    let (mut runners, began) = (JoinSet::new(), tokio::time::Instant::now() + step);
    let bytes = Arc::<[u8]>::from(bytes);
    for (number, mut journal) in journals.into_iter().enumerate() {
        // Arenas step in ten groups.
        let (mut steps, bytes) =
            (interval_at(began + step * (number as u32 % 10) / 10, step), Arc::clone(&bytes));
        runners.spawn(async move {
            let pieces =
                bytes.chunks_exact(piece).cycle().skip(number * STEPS % (bytes.len() / piece));
            let mut times = Vec::new();
            for piece in pieces.take(STEPS) {
                let due = steps.tick().await;
                journal.append(piece)?;
                journal.save().await?;
                times.push(due.elapsed());
            }
            StoreResult::Ok(times)
        });
    }
    let mut times = runners.join_all().await.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
    times.sort();
    Ok(times)
}
