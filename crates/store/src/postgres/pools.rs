//! Connections to the database, each with a time limit.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use sqlx::{
    AssertSqlSafe, Executor, PgConnection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use tokio::time::timeout;

use crate::{StoreError, StoreResult};

const TIMEOUT: Duration = Duration::from_secs(4);
const BULK_TIMEOUT: Duration = Duration::from_secs(60);
const VITAL_CONNECT_TIMEOUT: Duration = Duration::from_secs(1);

/// Each kind of work has connections of its own, so that a flood of one cannot starve another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pool {
    /// The lease, and the journals' batches.
    Critical,
    Write,
    /// What a stranger's request can ask for.
    Read,
    /// Whole files, and housekeeping.
    Bulk,
}

#[derive(Clone)]
pub(super) struct Pools {
    pools: [PgPool; 4],
    /// While the lease cannot be renewed, other work fails at once.
    pub is_down: Arc<AtomicBool>,
}

/// A node that freezes in a transaction must not keep its locks, or nobody could take over from it.
pub(super) async fn prepare(database: &mut PgConnection, rules_version: u32) -> sqlx::Result<()> {
    let settings = format!(
        "SET tickpit.rules_version = {rules_version};
         SET idle_in_transaction_session_timeout = '2s';
         SET default_transaction_isolation = 'read committed'"
    );
    database.execute(AssertSqlSafe(settings)).await.map(drop)
}

impl Pools {
    pub fn new(options: &PgConnectOptions, rules_version: u32) -> Self {
        let pool = |(size, time_limit)| {
            PgPoolOptions::new()
                .max_connections(size)
                .acquire_timeout(time_limit)
                .after_connect(move |database, _| Box::pin(prepare(database, rules_version)))
                .connect_lazy_with(options.clone())
        };
        let sizes = [(2, VITAL_CONNECT_TIMEOUT), (3, TIMEOUT), (3, TIMEOUT), (2, BULK_TIMEOUT)];
        Self { pools: sizes.map(pool), is_down: Arc::default() }
    }

    pub fn pool(&self, pool: Pool) -> StoreResult<&PgPool> {
        if pool != Pool::Critical && self.is_down.load(Ordering::Relaxed) {
            return Err(no_answer());
        }
        Ok(&self.pools[pool as usize])
    }

    pub async fn run<T>(
        &self,
        pool: Pool,
        work: impl AsyncFnOnce(&mut PgConnection) -> sqlx::Result<T>,
    ) -> StoreResult<T> {
        let mut connection = self.pool(pool)?.acquire().await.map_err(store_error)?;
        let time_limit = if pool == Pool::Bulk { BULK_TIMEOUT } else { TIMEOUT };
        match timeout(time_limit, work(&mut connection)).await {
            Ok(outcome) => outcome.map_err(store_error),
            Err(_) => {
                // The pool would wait on this connection too, and so have one fewer.
                drop(connection.detach());
                Err(no_answer())
            }
        }
    }

    pub async fn close(&self) {
        let closing = futures_util::future::join_all(self.pools.iter().map(PgPool::close));
        _ = timeout(VITAL_CONNECT_TIMEOUT, closing).await;
    }
}

pub(super) fn no_answer() -> StoreError {
    StoreError::Database("the database does not answer".into())
}

pub(super) fn store_error(cause: sqlx::Error) -> StoreError {
    match cause {
        sqlx::Error::PoolTimedOut | sqlx::Error::Io(_) => no_answer(),
        sqlx::Error::Database(said) => {
            StoreError::Database(format!("the database says: {}", said.message()))
        }
        // The only row that a statement requires is this node's lease.
        sqlx::Error::RowNotFound => StoreError::LeaseLost,
        cause => StoreError::Database(cause.to_string()),
    }
}
