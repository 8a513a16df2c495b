//! Journal appends, gathered from all of a node's arenas into one fenced statement.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use async_trait::async_trait;
use sqlx::query;
use tokio::{
    sync::{mpsc, oneshot},
    time::{MissedTickBehavior, interval},
};

use super::{
    lease::Lease,
    pools::{Pool, Pools, no_answer},
};
use crate::{Journal, StoreError, StoreResult};

/// Half of what a match may run ahead of its journal. The rest is for the commit.
const PERIOD: Duration = Duration::from_millis(250);

/// A buffer that a header or a snapshot has grown is not kept.
const KEPT_BUFFER_BYTES: usize = 8 << 10;

/// A try whose answer was lost may have been committed. The next has its bytes, and perhaps more.
const APPEND: &str = "
    WITH holder AS (SELECT FROM nodes WHERE epoch = $1 FOR KEY SHARE),
    written AS (
        INSERT INTO journals SELECT pieces.* FROM holder, unnest($2, $3, $4) AS pieces
        ON CONFLICT (session_id, start) DO UPDATE SET bytes = excluded.bytes
        WHERE length(excluded.bytes) > length(journals.bytes)
    )
    SELECT true FROM holder";

/// The bytes of one journal that the database is not known to have.
struct Spool {
    session_id: String,
    epoch: i64,
    tail: Mutex<Tail>,
    length: AtomicU64,
}

struct Tail {
    start: u64,
    bytes: Vec<u8>,
    since: Option<Instant>,
}

/// Asks for one spool to be saved now, or for all.
type Request = (Option<Arc<Spool>>, oneshot::Sender<StoreResult>);

#[derive(Default)]
struct State {
    spools: Vec<Arc<Spool>>,
    trouble: Option<String>,
}

/// Its task ends when it and all of its journals have been dropped.
#[derive(Clone)]
pub(super) struct Batches {
    state: Arc<Mutex<State>>,
    requests: mpsc::UnboundedSender<Request>,
    lease: Arc<Lease>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Batches {
    pub fn start(pools: Pools, lease: Arc<Lease>) -> Self {
        let (state, (requests, inbox)) =
            (Arc::<Mutex<State>>::default(), mpsc::unbounded_channel());
        tokio::spawn(write_batches(pools, Arc::clone(&lease), Arc::clone(&state), inbox));
        Self { state, requests, lease }
    }

    pub fn open(&self, session_id: &str, epoch: i64, start: u64) -> impl Journal + use<> {
        let tail = Mutex::new(Tail { start, bytes: Vec::new(), since: None });
        let spool =
            Arc::new(Spool { session_id: session_id.into(), epoch, tail, length: 0.into() });
        locked(&self.state).spools.push(Arc::clone(&spool));
        SpooledJournal { spool, batches: self.clone() }
    }

    pub async fn save_all(&self) -> StoreResult {
        self.save(None).await
    }

    async fn save(&self, spool: Option<Arc<Spool>>) -> StoreResult {
        let (done, outcome) = oneshot::channel();
        _ = self.requests.send((spool, done));
        outcome.await.map_err(|_| no_answer())?
    }

    /// The age of the oldest unsaved byte, and why batches fail if they do.
    pub fn status(&self) -> (Duration, Option<String>) {
        let state = locked(&self.state);
        let oldest = state.spools.iter().filter_map(|spool| locked(&spool.tail).since).min();
        (oldest.map(|since| since.elapsed()).unwrap_or_default(), state.trouble.clone())
    }
}

async fn write_batches(
    pools: Pools,
    lease: Arc<Lease>,
    state: Arc<Mutex<State>>,
    mut inbox: mpsc::UnboundedReceiver<Request>,
) {
    let mut rounds = interval(PERIOD);
    rounds.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let mut requests = Vec::new();
        let is_due = tokio::select! {
            biased;
            _ = rounds.tick() => true,
            request = inbox.recv() => match request {
                Some(request) => {
                    requests.push(request);
                    false
                }
                None => return,
            },
        };
        requests.extend(std::iter::from_fn(|| inbox.try_recv().ok()));
        let epoch = lease.epoch();
        // Between rounds only those that are waited for go, or one lockstep match would have every
        // real-time one write a row a step.
        let is_for_all = is_due || requests.iter().any(|(spool, _)| spool.is_none());
        let mut spools: Vec<_> = if is_for_all {
            let is_open = |spool: &Arc<Spool>| Arc::strong_count(spool) > 1;
            let spools = &mut locked(&state).spools;
            spools.retain(|it| it.epoch == epoch && (is_open(it) || it.unsaved_bytes() > 0));
            spools.clone()
        } else {
            requests.iter().filter_map(|(spool, _)| spool.clone()).collect()
        };
        spools.retain(|spool| spool.epoch == epoch && spool.unsaved_bytes() > 0);
        spools.sort_by_key(Arc::as_ptr);
        spools.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let outcome = write(&pools, epoch, &spools).await;
        if is_for_all {
            locked(&state).trouble = outcome.as_ref().err().map(StoreError::to_string);
        }
        for (spool, done) in requests {
            let is_stale = spool.is_some_and(|spool| spool.epoch != epoch);
            _ = done.send(if is_stale { Err(StoreError::LeaseLost) } else { outcome.clone() });
        }
    }
}

async fn write(pools: &Pools, epoch: i64, spools: &[Arc<Spool>]) -> StoreResult {
    if spools.is_empty() {
        return Ok(());
    }
    let (began, mut ids, mut starts, mut pieces) = (Instant::now(), vec![], vec![], vec![]);
    for spool in spools {
        let tail = locked(&spool.tail);
        ids.push(spool.session_id.as_str());
        starts.push(tail.start as i64);
        pieces.push(tail.bytes.clone());
    }
    let append = query(APPEND).bind(epoch).bind(ids).bind(starts).bind(&pieces);
    pools.run(Pool::Vital, async |database| append.fetch_one(database).await).await?;
    for (spool, piece) in spools.iter().zip(&pieces) {
        let mut tail = locked(&spool.tail);
        tail.start += piece.len() as u64;
        tail.bytes.drain(..piece.len());
        tail.bytes.shrink_to(KEPT_BUFFER_BYTES);
        tail.since = (!tail.bytes.is_empty()).then_some(began);
        spool.length.store(tail.bytes.len() as u64, Ordering::Relaxed);
    }
    Ok(())
}

impl Spool {
    fn unsaved_bytes(&self) -> u64 {
        self.length.load(Ordering::Relaxed)
    }
}

struct SpooledJournal {
    spool: Arc<Spool>,
    batches: Batches,
}

#[async_trait]
impl Journal for SpooledJournal {
    fn append(&mut self, bytes: &[u8]) -> StoreResult {
        self.batches.lease.check()?;
        let mut tail = locked(&self.spool.tail);
        tail.bytes.extend_from_slice(bytes);
        tail.since.get_or_insert_with(Instant::now);
        self.spool.length.store(tail.bytes.len() as u64, Ordering::Relaxed);
        Ok(())
    }

    fn unsaved_bytes(&self) -> u64 {
        self.spool.unsaved_bytes()
    }

    async fn save(&mut self) -> StoreResult {
        // Else a match would go on after an outage, and stand still again at its next append.
        self.batches.lease.check()?;
        match self.unsaved_bytes() {
            0 => Ok(()),
            _ => self.batches.save(Some(Arc::clone(&self.spool))).await,
        }
    }
}
