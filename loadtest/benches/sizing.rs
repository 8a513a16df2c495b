//! Estimates the load that a large node would put on its store, from the journals that a load test
//! has left there.

use std::{
    io::Read,
    time::{Duration, Instant},
};

use tickpit_journal::{RULES_VERSION, Recording, write_replay};
use tickpit_protocol::STEP_SECONDS;
use tickpit_store::{ArenaStore, Postgres, Store};
use tokio::{runtime::Runtime, time::interval};

use crate::{Outcome, postgres::sql};

const ARENAS: [usize; 4] = [250, 500, 1000, 2000];
const STEPS: usize = 400;

/// `seconds` is the average length of play in each of the database's journals.
pub fn print(url: &str, seconds: f64) -> Outcome<()> {
    let runtime = Runtime::new()?;
    let store = runtime.block_on(Postgres::open(url, RULES_VERSION))?;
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
        let lag = runtime.block_on(longest_lag(&store, arenas, &bytes, piece))?;
        eprintln!("the journals of one node with {arenas} arenas lag by up to {lag:.0?}");
    }
    Ok(())
}

/// Appends as a node's runners would, with no matches to play.
async fn longest_lag(
    store: &Postgres,
    arenas: usize,
    bytes: &[u8],
    piece: usize,
) -> Outcome<Duration> {
    let mut journals = Vec::new();
    for number in 0..arenas {
        // Each arena appends a different part of the bytes, so that its rows compress as real rows
        // do.
        let pieces = bytes.chunks_exact(piece).cycle().skip(number * STEPS % (bytes.len() / piece));
        journals.push((store.open_journal(&format!("{number}-of-{arenas}"), 0).await?, pieces));
    }
    let (mut steps, mut longest) =
        (interval(Duration::from_secs_f64(STEP_SECONDS)), Duration::ZERO);
    for _ in 0..STEPS {
        steps.tick().await;
        longest = longest.max(store.health().journal_lag);
        for (journal, pieces) in &mut journals {
            journal.append(pieces.next().unwrap_or_default())?;
        }
    }
    Ok(longest)
}
