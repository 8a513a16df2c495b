//! Journal appends, gathered from all of a node's arenas into one fenced statement.
//!
//! One statement runs at a time, and takes all that was saved while the last one ran. So a slow
//! database gets fewer and larger commits.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use async_trait::async_trait;
use parking_lot::Mutex;
use sqlx::query;
use tokio::{
    sync::{mpsc, oneshot},
    task::yield_now,
    time::timeout,
};

use super::{
    lease::Lease,
    pools::{Checkout, Pool, Pools, no_answer},
};
use crate::{Journal, StoreError, StoreResult};

/// A buffer that a header or a snapshot has grown is not kept.
const KEPT_BUFFER_BYTES: usize = 4 << 10;

/// A connection is kept between commits, which saves two round trips for each. After this long it
/// goes back to the pool, which checks it before its next use.
const IDLE_TIME: Duration = Duration::from_secs(1);

/// While commits fail, a save waits only this long, so that its runner can go on refusing requests.
const WAIT_WHILE_FAILING: Duration = Duration::from_millis(20);

/// An attempt whose answer was lost may have been committed. A retry has the same bytes, and perhaps more.
/// Even if it changes no journal, its lock is a write, so its commit waits for a synchronous standby.
const APPEND: &str = "
    WITH holder AS (SELECT FROM nodes WHERE epoch = $1 FOR KEY SHARE),
    written AS (
        INSERT INTO journals SELECT pieces.* FROM holder, unnest($2, $3, $4) AS pieces
        ON CONFLICT (session_id, start) DO UPDATE SET bytes = excluded.bytes
        WHERE length(excluded.bytes) > length(journals.bytes)
    )
    SELECT true FROM holder";

/// The bytes of one journal that the database is not known to have.
#[derive(Clone)]
struct Piece {
    session_id: Arc<str>,
    /// The lease under which the journal was opened.
    epoch: i64,
    start: i64,
    bytes: Vec<u8>,
}

type Request = (Piece, oneshot::Sender<StoreResult>);

#[derive(Default)]
struct Status {
    writing_since: Option<Instant>,
    error: Option<StoreError>,
}

/// Its task ends when it and all of its journals have been dropped.
#[derive(Clone)]
pub(super) struct GroupCommit {
    status: Arc<Mutex<Status>>,
    requests: mpsc::UnboundedSender<Request>,
}

impl GroupCommit {
    pub fn start(pools: Pools, lease: Arc<Lease>) -> Self {
        let (status, (requests, inbox)) = (Arc::default(), mpsc::unbounded_channel());
        tokio::spawn(commit_groups(pools, lease, Arc::clone(&status), inbox));
        Self { status, requests }
    }

    pub fn open(&self, session_id: &str, epoch: i64, start: u64) -> impl Journal + use<> {
        let (session_id, start) = (session_id.into(), start as i64);
        let unsaved = Piece { session_id, epoch, start, bytes: Vec::new() };
        BufferedJournal { unsaved, commits: self.clone() }
    }

    /// How long the current commit has run, and why commits fail if they do.
    pub fn status(&self) -> (Duration, Option<StoreError>) {
        let Status { writing_since, error } = &*self.status.lock();
        (writing_since.map(|since| since.elapsed()).unwrap_or_default(), error.clone())
    }

    async fn save(&self, piece: Piece) -> StoreResult {
        let (done, outcome) = oneshot::channel();
        _ = self.requests.send((piece, done));
        let error = self.status.lock().error.clone();
        let outcome = match error {
            None => outcome.await,
            Some(error) => timeout(WAIT_WHILE_FAILING, outcome).await.map_err(|_| error)?,
        };
        outcome.map_err(|_| no_answer())?
    }
}

async fn commit_groups(
    pools: Pools,
    lease: Arc<Lease>,
    status: Arc<Mutex<Status>>,
    mut inbox: mpsc::UnboundedReceiver<Request>,
) {
    let mut connection = None;
    loop {
        let first = match timeout(IDLE_TIME, inbox.recv()).await {
            Ok(first) => first,
            Err(_) => {
                (connection, status.lock().error) = (None, None);
                inbox.recv().await
            }
        };
        let Some(first) = first else { return };
        // Arenas step in groups, and the rest of this one's group is about to ask too.
        yield_now().await;
        let (epoch, mut pieces, mut waiting) = (lease.epoch(), HashMap::new(), Vec::new());
        for (piece, done) in [first].into_iter().chain(std::iter::from_fn(|| inbox.try_recv().ok()))
        {
            if piece.epoch == epoch {
                // A retry takes the place of its earlier attempt.
                pieces.insert(Arc::clone(&piece.session_id), piece);
                waiting.push(done);
            } else {
                _ = done.send(Err(StoreError::LeaseLost));
            }
        }
        if waiting.is_empty() {
            continue;
        }
        status.lock().writing_since = Some(Instant::now());
        let outcome = commit(&pools, &mut connection, epoch, Vec::from_iter(pieces.values())).await;
        *status.lock() = Status { writing_since: None, error: outcome.clone().err() };
        waiting.into_iter().for_each(|done| _ = done.send(outcome.clone()));
    }
}

async fn commit(
    pools: &Pools,
    kept: &mut Option<Checkout>,
    epoch: i64,
    pieces: Vec<&Piece>,
) -> StoreResult {
    let mut checkout = match kept.take().filter(Checkout::is_current) {
        Some(checkout) => checkout,
        None => pools.check_out(Pool::Journals).await?,
    };
    let append = query(APPEND)
        .bind(epoch)
        .bind(Vec::from_iter(pieces.iter().map(|piece| &*piece.session_id)))
        .bind(Vec::from_iter(pieces.iter().map(|piece| piece.start)))
        .bind(Vec::from_iter(pieces.iter().map(|piece| &piece.bytes[..])));
    checkout.run(async |database| append.fetch_one(database).await).await?;
    *kept = Some(checkout);
    Ok(())
}

struct BufferedJournal {
    unsaved: Piece,
    commits: GroupCommit,
}

#[async_trait]
impl Journal for BufferedJournal {
    fn append(&mut self, bytes: &[u8]) -> StoreResult {
        self.unsaved.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn is_buffered(&self) -> bool {
        true
    }

    async fn save(&mut self) -> StoreResult {
        if !self.unsaved.bytes.is_empty() {
            self.commits.save(self.unsaved.clone()).await?;
            self.unsaved.start += self.unsaved.bytes.len() as i64;
            self.unsaved.bytes.clear();
            self.unsaved.bytes.shrink_to(KEPT_BUFFER_BYTES);
        }
        Ok(())
    }
}
