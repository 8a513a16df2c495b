//! Connections to the database, none of which is waited on without end.

use std::{
    io,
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

const PATIENCE: Duration = Duration::from_secs(4);
const BULK_PATIENCE: Duration = Duration::from_secs(60);
const VITAL_CONNECT_PATIENCE: Duration = Duration::from_secs(1);

/// Each kind of work has connections of its own, so that a flood of one cannot starve another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lane {
    /// The lease, and the journals' batches.
    Vital,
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
        let pool = |(size, patience)| {
            PgPoolOptions::new()
                .max_connections(size)
                .acquire_timeout(patience)
                .after_connect(move |database, _| Box::pin(prepare(database, rules_version)))
                .connect_lazy_with(options.clone())
        };
        let sizes = [(2, VITAL_CONNECT_PATIENCE), (3, PATIENCE), (3, PATIENCE), (2, BULK_PATIENCE)];
        Self { pools: sizes.map(pool), is_down: Arc::default() }
    }

    pub fn pool(&self, lane: Lane) -> io::Result<&PgPool> {
        if lane != Lane::Vital && self.is_down.load(Ordering::Relaxed) {
            return Err(silence());
        }
        Ok(&self.pools[lane as usize])
    }

    pub async fn run<T>(
        &self,
        lane: Lane,
        work: impl AsyncFnOnce(&mut PgConnection) -> sqlx::Result<T>,
    ) -> io::Result<T> {
        let mut connection = self.pool(lane)?.acquire().await.map_err(fault)?;
        let patience = if lane == Lane::Bulk { BULK_PATIENCE } else { PATIENCE };
        match timeout(patience, work(&mut connection)).await {
            Ok(outcome) => outcome.map_err(fault),
            Err(_) => {
                // The pool would wait on it too, and so lose a place.
                drop(connection.detach());
                Err(silence())
            }
        }
    }

    pub async fn close(&self) {
        let closing = futures_util::future::join_all(self.pools.iter().map(PgPool::close));
        _ = timeout(VITAL_CONNECT_PATIENCE, closing).await;
    }
}

pub(super) fn silence() -> io::Error {
    io::Error::other("the database does not answer")
}

pub(super) fn fault(cause: sqlx::Error) -> io::Error {
    match cause {
        sqlx::Error::PoolTimedOut | sqlx::Error::Io(_) => silence(),
        sqlx::Error::Database(said) => {
            io::Error::other(format!("the database says: {}", said.message()))
        }
        sqlx::Error::RowNotFound => io::Error::other(super::LEASE_LOST),
        cause => io::Error::other(cause),
    }
}
