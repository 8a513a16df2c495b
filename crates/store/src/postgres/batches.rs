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

/// An attempt whose answer was lost may have been committed. A retry has the same bytes, and perhaps more.
const APPEND: &str = "
    WITH holder AS (SELECT FROM nodes WHERE epoch = $1 FOR KEY SHARE),
    written AS (
        INSERT INTO journals SELECT pieces.* FROM holder, unnest($2, $3, $4) AS pieces
        ON CONFLICT (session_id, start) DO UPDATE SET bytes = excluded.bytes
        WHERE length(excluded.bytes) > length(journals.bytes)
    )
    SELECT true FROM holder";

/// The bytes of one journal that the database is not known to have.
struct AppendBuffer {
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

/// Asks for one buffer to be saved now, or for all.
type Request = (Option<Arc<AppendBuffer>>, oneshot::Sender<StoreResult>);

#[derive(Default)]
struct State {
    buffers: Vec<Arc<AppendBuffer>>,
    error: Option<String>,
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
        let buffer =
            Arc::new(AppendBuffer { session_id: session_id.into(), epoch, tail, length: 0.into() });
        locked(&self.state).buffers.push(Arc::clone(&buffer));
        BufferedJournal { buffer, batches: self.clone() }
    }

    pub async fn save_all(&self) -> StoreResult {
        self.save(None).await
    }

    async fn save(&self, buffer: Option<Arc<AppendBuffer>>) -> StoreResult {
        let (done, outcome) = oneshot::channel();
        _ = self.requests.send((buffer, done));
        outcome.await.map_err(|_| no_answer())?
    }

    /// The age of the oldest unsaved byte, and why batches fail if they do.
    pub fn status(&self) -> (Duration, Option<String>) {
        let state = locked(&self.state);
        let oldest = state.buffers.iter().filter_map(|buffer| locked(&buffer.tail).since).min();
        (oldest.map(|since| since.elapsed()).unwrap_or_default(), state.error.clone())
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
        let is_for_all = is_due || requests.iter().any(|(buffer, _)| buffer.is_none());
        let mut buffers: Vec<_> = if is_for_all {
            let is_open = |buffer: &Arc<AppendBuffer>| Arc::strong_count(buffer) > 1;
            let buffers = &mut locked(&state).buffers;
            buffers.retain(|it| it.epoch == epoch && (is_open(it) || it.unsaved_bytes() > 0));
            buffers.clone()
        } else {
            requests.iter().filter_map(|(buffer, _)| buffer.clone()).collect()
        };
        buffers.retain(|buffer| buffer.epoch == epoch && buffer.unsaved_bytes() > 0);
        buffers.sort_by_key(Arc::as_ptr);
        buffers.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let outcome = write(&pools, epoch, &buffers).await;
        if is_for_all {
            locked(&state).error = outcome.as_ref().err().map(StoreError::to_string);
        }
        for (buffer, done) in requests {
            let is_stale = buffer.is_some_and(|buffer| buffer.epoch != epoch);
            _ = done.send(if is_stale { Err(StoreError::LeaseLost) } else { outcome.clone() });
        }
    }
}

async fn write(pools: &Pools, epoch: i64, buffers: &[Arc<AppendBuffer>]) -> StoreResult {
    if buffers.is_empty() {
        return Ok(());
    }
    let (began, mut ids, mut starts, mut pieces) = (Instant::now(), vec![], vec![], vec![]);
    for buffer in buffers {
        let tail = locked(&buffer.tail);
        ids.push(buffer.session_id.as_str());
        starts.push(tail.start as i64);
        pieces.push(tail.bytes.clone());
    }
    let append = query(APPEND).bind(epoch).bind(ids).bind(starts).bind(&pieces);
    pools.run(Pool::Critical, async |database| append.fetch_one(database).await).await?;
    for (buffer, piece) in buffers.iter().zip(&pieces) {
        let mut tail = locked(&buffer.tail);
        tail.start += piece.len() as u64;
        tail.bytes.drain(..piece.len());
        tail.bytes.shrink_to(KEPT_BUFFER_BYTES);
        tail.since = (!tail.bytes.is_empty()).then_some(began);
        buffer.length.store(tail.bytes.len() as u64, Ordering::Relaxed);
    }
    Ok(())
}

impl AppendBuffer {
    fn unsaved_bytes(&self) -> u64 {
        self.length.load(Ordering::Relaxed)
    }
}

struct BufferedJournal {
    buffer: Arc<AppendBuffer>,
    batches: Batches,
}

#[async_trait]
impl Journal for BufferedJournal {
    fn append(&mut self, bytes: &[u8]) -> StoreResult {
        self.batches.lease.check()?;
        let mut tail = locked(&self.buffer.tail);
        tail.bytes.extend_from_slice(bytes);
        tail.since.get_or_insert_with(Instant::now);
        self.buffer.length.store(tail.bytes.len() as u64, Ordering::Relaxed);
        Ok(())
    }

    fn unsaved_bytes(&self) -> u64 {
        self.buffer.unsaved_bytes()
    }

    async fn save(&mut self) -> StoreResult {
        // Otherwise a match would go on after an outage, and stall again at its next append.
        self.batches.lease.check()?;
        match self.unsaved_bytes() {
            0 => Ok(()),
            _ => self.batches.save(Some(Arc::clone(&self.buffer))).await,
        }
    }
}
