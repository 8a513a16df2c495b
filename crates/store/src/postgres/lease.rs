//! A node's lease, which covers all of its arenas, and the taking over of those whose lease is gone.
//!
//! Safety rests on no clock. A write holds a lock on its node's row, and an arena changes hands only
//! once that row is deleted. The clocks decide only when to delete one.

use std::{
    sync::atomic::{AtomicI64, Ordering},
    time::{Duration, Instant},
};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use sqlx::{
    Connection as _, PgConnection, Row, postgres::PgArguments, query, query::Query, query_scalar,
};

use super::{
    Postgres,
    pools::{Pool, RECONNECT_TIME},
    tables,
};
use crate::{StoreError, StoreResult, StoredArena};

#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub epoch: i64,
    pub url: String,
    /// How many more arenas it would take.
    pub room: u32,
    pub has_demo: bool,
    /// Whether its rules are this node's or later ones.
    pub has_our_rules: bool,
    /// How much of its lease has run since it was renewed. Over 1, it has lapsed.
    pub lease_spent: f64,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Roster {
    /// Oldest first.
    pub nodes: Vec<Node>,
    pub unowned_arenas: u64,
}

pub(super) struct Lease {
    /// The lease's epoch, or 0 while there is no lease.
    epoch: AtomicI64,
    began: Instant,
    /// When the lease lapses, counted from `began`. From then on another node may own its arenas.
    good_for_ms: AtomicI64,
    terms: Mutex<LeaseTerms>,
}

struct LeaseTerms {
    length: Duration,
    /// From when this node may end other nodes' lapsed leases. `None` while its own renewals fail.
    may_evict_from: Option<Instant>,
}

impl Lease {
    pub fn new() -> Self {
        let began = Instant::now();
        let terms = LeaseTerms { length: Duration::ZERO, may_evict_from: None };
        let [epoch, good_for_ms] = Default::default();
        Self { epoch, began, good_for_ms, terms: Mutex::new(terms) }
    }

    pub fn epoch(&self) -> i64 {
        self.epoch.load(Ordering::Relaxed)
    }

    /// Fails once the lease has lapsed.
    pub fn check(&self) -> StoreResult {
        if (self.began.elapsed().as_millis() as i64) < self.good_for_ms.load(Ordering::Relaxed) {
            return Ok(());
        }
        Err(StoreError::LeaseLapsed)
    }

    fn extend(&self, asked_at: Instant) {
        let has_lapsed = self.check().is_err();
        let mut terms = self.terms.lock();
        let good_for = asked_at - self.began + terms.length;
        self.good_for_ms.store(good_for.as_millis() as i64, Ordering::Relaxed);
        let after_an_outage = Instant::now() + terms.length.max(RECONNECT_TIME);
        terms.may_evict_from =
            terms.may_evict_from.filter(|_| !has_lapsed).or(Some(after_an_outage));
    }

    fn end(&self) {
        self.good_for_ms.store(0, Ordering::Relaxed);
        self.epoch.store(0, Ordering::Relaxed);
    }
}

/// Begins a transaction that commits only under this epoch. The rows that it makes are that node's.
pub(super) async fn begin_fenced(
    database: &mut PgConnection,
    epoch: i64,
) -> sqlx::Result<sqlx::PgTransaction<'_>> {
    let mut transaction = database.begin().await?;
    let fence = query(
        "SELECT set_config('tickpit.epoch', epoch::text, true) FROM nodes WHERE epoch = $1
         FOR KEY SHARE",
    );
    fence.bind(epoch).fetch_one(&mut *transaction).await?;
    Ok(transaction)
}

/// Whose leases to end.
enum Leaving<'a> {
    Lapsed,
    At(&'a str),
    /// This node, if it has let this share of its lease run out.
    Silent(i64, f64),
    Own(i64),
}

/// Ends leases, so that other nodes can claim their arenas. Returns those nodes' addresses.
async fn remove(database: &mut PgConnection, leaving: Leaving<'_>) -> sqlx::Result<Vec<String>> {
    let mut transaction = database.begin().await?;
    let chosen = match leaving {
        Leaving::Lapsed => query_scalar(
            "SELECT epoch FROM nodes WHERE renewed_at + lease < now() ORDER BY epoch FOR UPDATE",
        ),
        Leaving::At(url) => {
            query_scalar("SELECT epoch FROM nodes WHERE url = $1 ORDER BY epoch FOR UPDATE")
                .bind(url)
        }
        Leaving::Silent(epoch, share) => query_scalar(
            "SELECT epoch FROM nodes WHERE epoch = $1 AND renewed_at + lease * $2 < now() FOR UPDATE",
        ).bind(epoch).bind(share),
        Leaving::Own(epoch) => {
            query_scalar("SELECT epoch FROM nodes WHERE epoch = $1 FOR UPDATE").bind(epoch)
        }
    };
    let epochs: Vec<i64> = chosen.fetch_all(&mut *transaction).await?;
    query("UPDATE arenas SET epoch = NULL WHERE epoch = ANY($1)")
        .bind(&epochs)
        .execute(&mut *transaction)
        .await?;
    let deletion = query_scalar("DELETE FROM nodes WHERE epoch = ANY($1) RETURNING url");
    let urls = deletion.bind(&epochs).fetch_all(&mut *transaction).await?;
    transaction.commit().await.map(|()| urls)
}

async fn roster(database: &mut PgConnection) -> sqlx::Result<Roster> {
    let nodes = query(
        "SELECT *, rules_version >= current_setting('tickpit.rules_version')::bigint AS has_our_rules,
             (extract(epoch FROM now() - renewed_at) / extract(epoch FROM lease))::float8 AS spent,
             (SELECT count(*) FROM arenas WHERE epoch IS NULL) AS unowned
         FROM nodes ORDER BY epoch",
    );
    let mut roster = Roster::default();
    for row in nodes.fetch_all(database).await? {
        roster.unowned_arenas = row.try_get::<i64, _>("unowned")? as u64;
        roster.nodes.push(Node {
            epoch: row.try_get("epoch")?,
            url: row.try_get("url")?,
            room: row.try_get::<i64, _>("room")? as u32,
            has_demo: row.try_get("has_demo")?,
            has_our_rules: row.try_get("has_our_rules")?,
            lease_spent: row.try_get("spent")?,
        });
    }
    Ok(roster)
}

impl Postgres {
    /// This node's epoch, or 0 while it has no lease.
    pub fn epoch(&self) -> i64 {
        self.lease.epoch()
    }

    /// Ends the lease of an earlier process at this address, which can no longer be listening there.
    pub fn end_earlier_lease<'a>(&'a self, url: &'a str) -> BoxFuture<'a, StoreResult> {
        Box::pin(async move {
            self.pools
                .run(Pool::Lease, async |it| remove(it, Leaving::At(url)).await)
                .await
                .map(drop)
        })
    }

    /// Takes a lease under a new epoch. Nothing of an earlier one may still be writing.
    pub fn join<'a>(
        &'a self,
        url: &'a str,
        length: Duration,
        has_demo: bool,
    ) -> BoxFuture<'a, StoreResult> {
        Box::pin(async move {
            let (asked_at, seconds) = (Instant::now(), length.as_secs_f64());
            let entry = query_scalar(
            "INSERT INTO nodes (url, lease, has_demo) VALUES ($1, make_interval(secs => $2), $3)
             RETURNING epoch",
        );
            let entry = entry.bind(url.to_owned()).bind(seconds).bind(has_demo);
            let epoch = self.pools.run(Pool::Lease, async |it| entry.fetch_one(it).await).await?;
            self.lease.terms.lock().length = length;
            self.lease.epoch.store(epoch, Ordering::Relaxed);
            self.lease.extend(asked_at);
            self.lease.terms.lock().may_evict_from = Some(asked_at + length);
            self.pools.note_outage(false);
            Ok(())
        })
    }

    /// Returns `None` if the lease has been ended. A lease that has only lapsed is renewed as usual.
    pub fn renew(&self, room: u32) -> BoxFuture<'_, StoreResult<Option<Roster>>> {
        Box::pin(async move {
            let asked_at = Instant::now();
            let renewal = query("UPDATE nodes SET renewed_at = now(), room = $2 WHERE epoch = $1")
                .bind(self.epoch())
                .bind(i64::from(room));
            let renewing = self.pools.run(Pool::Lease, async |database| {
                match renewal.execute(&mut *database).await?.rows_affected() {
                    0 => Ok(None),
                    _ => roster(database).await.map(Some),
                }
            });
            let outcome = renewing.await;
            self.pools.note_outage(outcome.is_err());
            match &outcome {
                Ok(Some(_)) => self.lease.extend(asked_at),
                Ok(None) => self.lease.end(),
                Err(_) => self.lease.terms.lock().may_evict_from = None,
            }
            outcome
        })
    }

    /// Ends the leases that have lapsed, and returns their nodes' addresses. After an outage all have,
    /// so it does nothing until the others have had time to connect again and renew theirs.
    pub fn evict_lapsed(&self) -> BoxFuture<'_, StoreResult<Vec<String>>> {
        Box::pin(async move {
            let may_evict =
                self.lease.terms.lock().may_evict_from.is_some_and(|from| Instant::now() >= from);
            if !may_evict || self.has_lease_lapsed() {
                return Ok(Vec::new());
            }
            self.pools.run(Pool::Write, async |it| remove(it, Leaving::Lapsed).await).await
        })
    }

    /// Ends the lease of a node that seems dead, unless it has renewed within this share of its lease.
    /// Returns its address if the lease was ended.
    pub fn evict_early(&self, epoch: i64, share: f64) -> BoxFuture<'_, StoreResult<Vec<String>>> {
        Box::pin(
            self.pools
                .run(Pool::Write, async move |it| remove(it, Leaving::Silent(epoch, share)).await),
        )
    }

    /// Call this when another node reports that this node's lease was ended.
    pub fn forget_lease(&self) {
        self.lease.end();
    }

    pub fn has_lease_lapsed(&self) -> bool {
        self.lease.check().is_err()
    }

    /// Takes up to this many arenas that have no owner, oldest first, apart from those of the `skipped`
    /// matches. An arena of later rules is left to a node that has them. If there is none it is taken,
    /// to be reported and [released](Self::release).
    ///
    /// A call that fails may have taken some all the same: see [`Self::own_arena_ids`].
    pub fn claim(
        &self,
        count: u32,
        skipped: Vec<String>,
    ) -> BoxFuture<'_, StoreResult<Vec<StoredArena>>> {
        Box::pin(async move {
            let taking = query(concat!(
                "WITH taken AS (
                     UPDATE arenas SET epoch = $1 WHERE position = ANY(ARRAY(
                         SELECT position FROM arenas WHERE epoch IS NULL AND session_id != ALL($2)
                         AND",
                rules_are_ours!(),
                "        ORDER BY position LIMIT $3 FOR UPDATE SKIP LOCKED
                     )) RETURNING *
                 ) SELECT * FROM taken ORDER BY position",
            ));
            self.load(taking.bind(self.epoch()).bind(skipped).bind(i64::from(count))).await
        })
    }

    /// Leaves an arena that this node has claimed, and cannot read, to the others.
    pub fn release<'a>(&'a self, arena_id: &'a str) -> BoxFuture<'a, StoreResult> {
        Box::pin(async move {
            let release = query("UPDATE arenas SET epoch = NULL WHERE id = $1 AND epoch = $2");
            let release = release.bind(arena_id).bind(self.epoch());
            self.pools.run(Pool::Write, async |it| release.execute(it).await).await.map(drop)
        })
    }

    /// Returns the ids of the arenas that the database lists as this node's.
    pub fn own_arena_ids(&self) -> BoxFuture<'_, StoreResult<Vec<String>>> {
        Box::pin(async move {
            let ids = query_scalar("SELECT id FROM arenas WHERE epoch = $1").bind(self.epoch());
            self.pools.run(Pool::Write, async |database| ids.fetch_all(database).await).await
        })
    }

    /// Loads those of these arenas that this node still owns.
    pub fn own_arenas(&self, ids: Vec<String>) -> BoxFuture<'_, StoreResult<Vec<StoredArena>>> {
        Box::pin(async move {
            let own =
                query("SELECT * FROM arenas WHERE epoch = $1 AND id = ANY($2) ORDER BY position");
            self.load(own.bind(self.epoch()).bind(ids)).await
        })
    }

    async fn load(
        &self,
        rows: Query<'static, sqlx::Postgres, PgArguments>,
    ) -> StoreResult<Vec<StoredArena>> {
        let loading = self.pools.run(Pool::Write, async move |database| {
            let mut claimed = Vec::new();
            for row in rows.fetch_all(&mut *database).await? {
                claimed.push(tables::stored_arena(database, &row).await?);
            }
            Ok(claimed)
        });
        loading.await
    }

    /// Leaves this node's arenas to the others. The arenas must be suspended first.
    pub fn hand_over(&self) -> BoxFuture<'_, StoreResult> {
        Box::pin(async move {
            let epoch = self.epoch();
            if epoch != 0 {
                self.pools
                    .run(Pool::Lease, async |it| remove(it, Leaving::Own(epoch)).await)
                    .await?;
                self.lease.end();
            }
            Ok(())
        })
    }
}
