//! Connections to the database: each has a time limit, leads to a primary, and is never left behind.
//!
//! Closing a connection does not stop its statement, which may wait for a standby or a lock for as
//! long as that takes. So after a timeout the whole pool is replaced, and each connection of the new
//! pool ends the backends of the old one. A backend is known by an advisory lock that it holds.
//!
//! That is done with `pg_terminate_backend`. After `pg_cancel_backend`, a commit
//! that was waiting for a standby would report success.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use parking_lot::Mutex;
use sqlx::{
    AssertSqlSafe, Executor, PgConnection, PgPool,
    pool::PoolConnection,
    postgres::{PgConnectOptions, PgPoolOptions},
    query, query_scalar,
};
use tokio::time::timeout;

use crate::{StoreError, StoreResult};

const TIMEOUT: Duration = Duration::from_secs(4);
const BULK_TIMEOUT: Duration = Duration::from_secs(60);
const VITAL_CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// Within this long of a database's return, every node has given up its old connections and tried again.
pub(super) const RECONNECT_TIME: Duration = Duration::from_secs(7);

const READ_ONLY_TRANSACTION: &str = "25006";
const READ_ONLY: &str = "the database is read-only, as a standby is";

/// Each kind of work has connections of its own, so that a flood of one cannot starve another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pool {
    Lease,
    Journals,
    Write,
    /// What a stranger's request can ask for.
    Read,
    /// Whole files, and housekeeping.
    Bulk,
}

impl Pool {
    const ALL: [Self; 5] = [Self::Lease, Self::Journals, Self::Write, Self::Read, Self::Bulk];

    /// The most connections, and the longest wait for one.
    fn limits(self) -> (u32, Duration) {
        match self {
            Self::Lease | Self::Journals => (1, VITAL_CONNECT_TIMEOUT),
            Self::Write | Self::Read => (3, TIMEOUT),
            Self::Bulk => (2, BULK_TIMEOUT),
        }
    }

    /// Whether every match waits for it.
    fn is_vital(self) -> bool {
        matches!(self, Self::Lease | Self::Journals)
    }
}

/// What each new connection is set up with.
struct Setup {
    options: PgConnectOptions,
    rules_version: u32,
    /// Tells this process's backends from those of other nodes.
    process_key: i32,
    /// Whether the latest connection led to a standby.
    is_read_only: AtomicBool,
}

/// A pool, and how many have come before it.
#[derive(Clone)]
struct Generation {
    number: i32,
    pool: PgPool,
}

#[derive(Clone)]
pub(super) struct Pools {
    setup: Arc<Setup>,
    current: Arc<Mutex<[Generation; Pool::ALL.len()]>>,
    /// While the lease cannot be renewed, work that is not vital fails at once.
    is_down: Arc<AtomicBool>,
}

pub(super) async fn is_read_only(database: &mut PgConnection) -> sqlx::Result<bool> {
    query_scalar("SELECT current_setting('transaction_read_only')::boolean")
        .fetch_one(database)
        .await
}

impl Setup {
    fn generation(self: &Arc<Self>, kind: Pool, number: i32) -> Generation {
        let ((size, wait), setup) = (kind.limits(), Arc::clone(self));
        let options = PgPoolOptions::new().max_connections(size).acquire_timeout(wait);
        let options = options.after_connect(move |database, _| {
            let setup = Arc::clone(&setup);
            Box::pin(async move { setup.prepare(database, kind, number).await })
        });
        Generation { number, pool: options.connect_lazy_with(self.options.clone()) }
    }

    /// After an error the pool connects again, by when the name may lead to the new primary.
    async fn prepare(
        &self,
        database: &mut PgConnection,
        kind: Pool,
        number: i32,
    ) -> sqlx::Result<()> {
        let is_read_only = is_read_only(database).await?;
        self.is_read_only.store(is_read_only, Relaxed);
        if is_read_only {
            return Err(sqlx::Error::Protocol(READ_ONLY.into()));
        }
        let (rules_version, key) = (self.rules_version, self.process_key + kind as i32);
        // A node that freezes in a transaction must not keep its locks, or nobody could take over from it.
        // Pages that are not flushed as they go are flushed in bursts, which every commit waits behind.
        let settings = format!(
            "SET tickpit.rules_version = {rules_version};
             SET idle_in_transaction_session_timeout = '2s';
             SET lock_timeout = '3s';
             SET backend_flush_after = '256kB';
             SET default_transaction_isolation = 'read committed';
             SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
             SELECT pg_advisory_lock_shared({key}, {number})"
        );
        database.execute(AssertSqlSafe(settings)).await?;
        if number > 0 {
            let ending = query(
                "SELECT pg_terminate_backend(pid) FROM pg_locks
                 WHERE locktype = 'advisory' AND objsubid = 2 AND classid = $1::oid AND objid < $2::oid",
            );
            ending.bind(key).bind(number).execute(database).await?;
        }
        Ok(())
    }
}

impl Pools {
    pub fn new(options: PgConnectOptions, rules_version: u32) -> Self {
        // It is positive, and leaves room to add a pool's number.
        let process_key = (tickpit_random::new_seed() as u32 >> 4 << 3) as i32;
        let is_read_only = AtomicBool::new(false);
        let setup = Arc::new(Setup { options, rules_version, process_key, is_read_only });
        let current = Arc::new(Mutex::new(Pool::ALL.map(|kind| setup.generation(kind, 0))));
        Self { setup, current, is_down: Arc::default() }
    }

    /// Why the database is out of reach, if it is.
    pub fn outage(&self) -> Option<StoreError> {
        self.is_down.load(Relaxed).then(|| self.unreachable())
    }

    /// Call it with the outcome of each renewal of the lease. When an outage begins, every connection
    /// is given up: after a failover, each would otherwise cost a timeout of its own.
    pub fn note_outage(&self, is_down: bool) {
        if !self.is_down.swap(is_down, Relaxed) && is_down {
            for kind in Pool::ALL {
                let number = self.current.lock()[kind as usize].number;
                self.replace(kind, number);
            }
        }
    }

    fn unreachable(&self) -> StoreError {
        match self.setup.is_read_only.load(Relaxed) {
            true => StoreError::Database(READ_ONLY.into()),
            false => no_answer(),
        }
    }

    /// Does nothing if the pool of that number has been replaced already.
    fn replace(&self, kind: Pool, number: i32) {
        let current = &mut self.current.lock()[kind as usize];
        if current.number == number {
            let old = std::mem::replace(current, self.setup.generation(kind, number + 1)).pool;
            tokio::spawn(async move { timeout(CLOSE_TIMEOUT, old.close()).await });
        }
    }

    fn generation(&self, kind: Pool) -> StoreResult<Generation> {
        match self.outage().filter(|_| !kind.is_vital()) {
            Some(cause) => Err(cause),
            None => Ok(self.current.lock()[kind as usize].clone()),
        }
    }

    /// For a transaction that outlives the call which began it. It has no time limit.
    pub fn pool(&self, kind: Pool) -> StoreResult<PgPool> {
        Ok(self.generation(kind)?.pool)
    }

    pub async fn check_out(&self, kind: Pool) -> StoreResult<Checkout> {
        let Generation { number, pool } = self.generation(kind)?;
        match pool.acquire().await {
            Ok(connection) => {
                Ok(Checkout { connection: Some(connection), pools: self.clone(), kind, number })
            }
            Err(sqlx::Error::PoolTimedOut) => {
                // Its one connection may hang in the pool's own check of it. Another pool may just be busy.
                if kind.is_vital() {
                    self.replace(kind, number);
                }
                Err(self.unreachable())
            }
            Err(cause) => Err(store_error(cause)),
        }
    }

    pub async fn run<T>(
        &self,
        kind: Pool,
        work: impl AsyncFnOnce(&mut PgConnection) -> sqlx::Result<T>,
    ) -> StoreResult<T> {
        self.check_out(kind).await?.run(work).await
    }

    pub async fn close(&self) {
        let pools = self.current.lock().clone().map(|generation| generation.pool);
        let closing = futures_util::future::join_all(pools.iter().map(PgPool::close));
        _ = timeout(CLOSE_TIMEOUT, closing).await;
    }
}

/// A connection that goes back to its pool when this is dropped.
pub(super) struct Checkout {
    /// `None` once it has been given up.
    connection: Option<PoolConnection<sqlx::Postgres>>,
    pools: Pools,
    kind: Pool,
    number: i32,
}

impl Checkout {
    pub fn is_current(&self) -> bool {
        self.pools.current.lock()[self.kind as usize].number == self.number
    }

    pub async fn run<T>(
        &mut self,
        work: impl AsyncFnOnce(&mut PgConnection) -> sqlx::Result<T>,
    ) -> StoreResult<T> {
        let time_limit = if self.kind == Pool::Bulk { BULK_TIMEOUT } else { TIMEOUT };
        let connection = self.connection.as_mut().ok_or_else(no_answer)?;
        let error = match timeout(time_limit, work(connection)).await {
            Err(_) => no_answer(),
            Ok(Err(sqlx::Error::Database(said)))
                if said.code().is_some_and(|code| code == READ_ONLY_TRANSACTION) =>
            {
                StoreError::Database(READ_ONLY.into())
            }
            Ok(outcome) => return outcome.map_err(store_error),
        };
        self.give_up();
        self.pools.replace(self.kind, self.number);
        Err(error)
    }

    /// Closes the socket. The pool would first wait for the connection to answer.
    fn give_up(&mut self) {
        drop(self.connection.take().map(PoolConnection::detach));
    }
}

impl Drop for Checkout {
    fn drop(&mut self) {
        if !self.is_current() {
            self.give_up();
        }
    }
}

pub(super) fn no_answer() -> StoreError {
    StoreError::Database("the database does not answer".into())
}

pub(super) fn store_error(cause: sqlx::Error) -> StoreError {
    match cause {
        sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed | sqlx::Error::Io(_) => no_answer(),
        sqlx::Error::Database(said) => {
            StoreError::Database(format!("the database says: {}", said.message()))
        }
        // The only row that a statement requires is this node's lease.
        sqlx::Error::RowNotFound => StoreError::LeaseLost,
        cause => StoreError::of_database(&cause),
    }
}
