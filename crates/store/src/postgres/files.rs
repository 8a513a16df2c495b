//! Journals and replays, each kept as rows of bytes.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use sqlx::{AssertSqlSafe, PgConnection, query, query_as, query_scalar};
use tokio::runtime::Handle;

use super::pools::{Pool, Pools};
use crate::{StoreError, StoreResult};

pub(super) const PIECE_BYTES: usize = 256 << 10;
/// About this much is read at once. A row may hold one step, or `PIECE_BYTES`.
const PAGE_BYTES: usize = 1 << 20;
const MAX_PAGE_PIECES: usize = 2048;
const MAX_GAP_BYTES: i64 = 128 << 20;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Journal,
    /// The original of a journal that has been set aside.
    DamagedJournal,
    Replay,
}

impl Kind {
    fn table(self) -> &'static str {
        match self {
            Self::Journal => "journals",
            Self::DamagedJournal => "damaged_journals",
            Self::Replay => "replays",
        }
    }
}

/// Reading blocks the thread, so do not use it in an async task.
pub(super) struct Reader {
    pools: Pools,
    runtime: Handle,
    pool: Pool,
    kind: Kind,
    session_id: String,
    /// Where the page ends in the file.
    place: i64,
    /// The file's length when it was opened.
    length: i64,
    page: Cursor<Vec<u8>>,
    /// How many rows to read next. It is 1 at first, since some readers want only the header.
    page_pieces: usize,
}

impl Reader {
    /// Returns a reader, and the file's length so far.
    pub fn open(
        pools: &Pools,
        runtime: &Handle,
        pool: Pool,
        kind: Kind,
        session_id: &str,
    ) -> StoreResult<(Self, u64)> {
        let unspent = match kind {
            Kind::Journal => "AND NOT EXISTS (SELECT FROM spent_journals WHERE session_id = $1)",
            Kind::DamagedJournal | Kind::Replay => "",
        };
        let sql = format!(
            "SELECT start + length(bytes) FROM {} WHERE session_id = $1 {unspent} ORDER BY start DESC LIMIT 1",
            kind.table()
        );
        let length = query_scalar(AssertSqlSafe(sql)).bind(session_id);
        let asking = pools.run(pool, async |database| length.fetch_optional(database).await);
        let length: i64 = runtime.block_on(asking)?.ok_or(StoreError::Missing)?;
        let (pools, runtime, session_id) = (pools.clone(), runtime.clone(), session_id.into());
        Ok((
            Self {
                pools,
                runtime,
                pool,
                kind,
                session_id,
                place: 0,
                length,
                page: Cursor::default(),
                page_pieces: 1,
            },
            length as u64,
        ))
    }

    fn read_next_page(&mut self) -> io::Result<()> {
        // A piece that was read may have grown since, so the page begins with the one before.
        let sql = format!(
            "SELECT start, bytes FROM {table} WHERE session_id = $1 AND start + length(bytes) > $2
             AND start >= (SELECT coalesce(max(start), 0) FROM {table} WHERE session_id = $1 AND start <= $2)
             ORDER BY start LIMIT $3",
            table = self.kind.table()
        );
        let pieces = query_as(AssertSqlSafe(sql)).bind(&self.session_id).bind(self.place);
        let pieces = pieces.bind(self.page_pieces as i64);
        let asking = self.pools.run(self.pool, async |database| pieces.fetch_all(database).await);
        let pieces: Vec<(i64, Vec<u8>)> = self.runtime.block_on(asking)?;
        let bytes: usize = pieces.iter().map(|(_, bytes)| bytes.len()).sum();
        if let Some(count) = (PAGE_BYTES * pieces.len()).checked_div(bytes) {
            self.page_pieces = count.clamp(1, MAX_PAGE_PIECES);
        }
        let mut page = Vec::new();
        for (start, bytes) in pieces {
            // A missing piece reads as zeroes, and so shows as damage and not as a torn tail.
            page.resize(page.len() + (start - self.place).clamp(0, MAX_GAP_BYTES) as usize, 0);
            page.extend(bytes.get((self.place - start).max(0) as usize..).unwrap_or_default());
            self.place = self.place.max(start + bytes.len() as i64);
        }
        self.page = Cursor::new(page);
        Ok(())
    }
}

impl Read for Reader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if !into.is_empty() && self.page.position() == self.page.get_ref().len() as u64 {
            self.read_next_page()?;
        }
        self.page.read(into)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let unread = self.page.get_ref().len() as i64 - self.page.position() as i64;
        let place = match to {
            SeekFrom::Start(place) => place as i64,
            SeekFrom::End(offset) => self.length + offset,
            SeekFrom::Current(offset) => self.place - unread + offset,
        };
        let found = u64::try_from(place).map_err(io::Error::other)?;
        (self.place, self.page) = (place, Cursor::default());
        Ok(found)
    }
}

pub(super) async fn add_piece(
    database: &mut PgConnection,
    kind: Kind,
    session_id: &str,
    start: usize,
    bytes: &[u8],
) -> sqlx::Result<()> {
    let sql = format!("INSERT INTO {} VALUES ($1, $2, $3)", kind.table());
    let insertion = query(AssertSqlSafe(sql)).bind(session_id).bind(start as i64).bind(bytes);
    insertion.execute(database).await.map(drop)
}

/// Call it in a transaction. Two nodes may have made the same replay, and the first to be written is kept.
pub(super) async fn add_replay(
    database: &mut PgConnection,
    session_id: &str,
    replay: &[u8],
) -> sqlx::Result<()> {
    let lock = query("SELECT FROM matches WHERE session_id = $1 FOR UPDATE");
    lock.bind(session_id).execute(&mut *database).await?;
    let earlier = query("SELECT FROM replays WHERE session_id = $1 LIMIT 1");
    if earlier.bind(session_id).fetch_optional(&mut *database).await?.is_none() {
        for (index, bytes) in replay.chunks(PIECE_BYTES).enumerate() {
            add_piece(database, Kind::Replay, session_id, index * PIECE_BYTES, bytes).await?;
        }
    }
    Ok(())
}

/// Truncates a journal to its first `length` bytes.
pub(super) async fn cut(
    database: &mut PgConnection,
    session_id: &str,
    length: u64,
) -> sqlx::Result<()> {
    let cutting = query(
        "WITH later AS (DELETE FROM journals WHERE session_id = $1 AND start >= $2)
         UPDATE journals SET bytes = substring(bytes FOR ($2 - start)::int)
         WHERE session_id = $1 AND start < $2 AND start + length(bytes) > $2",
    );
    cutting.bind(session_id).bind(length as i64).execute(database).await.map(drop)
}

pub(super) async fn keep_damaged(
    database: &mut PgConnection,
    session_id: &str,
) -> sqlx::Result<()> {
    let copy = query(
        "INSERT INTO damaged_journals SELECT * FROM journals WHERE session_id = $1
         AND NOT EXISTS (SELECT FROM damaged_journals WHERE session_id = $1)",
    );
    copy.bind(session_id).execute(database).await.map(drop)
}

pub(super) async fn retire(
    database: &mut PgConnection,
    session_ids: &[String],
) -> sqlx::Result<()> {
    if !session_ids.is_empty() {
        let entry = query("INSERT INTO spent_journals SELECT unnest($1) ON CONFLICT DO NOTHING");
        entry.bind(session_ids).execute(database).await?;
    }
    Ok(())
}

pub(super) async fn delete(
    database: &mut PgConnection,
    session_ids: &[String],
) -> sqlx::Result<()> {
    let deletion = query(
        "WITH damaged AS (DELETE FROM damaged_journals WHERE session_id = ANY($1))
         DELETE FROM replays WHERE session_id = ANY($1)",
    );
    deletion.bind(session_ids).execute(&mut *database).await?;
    retire(database, session_ids).await
}

/// Deletes some journals that are no longer needed, and returns how many. Each has had a minute for its readers to finish.
pub(super) async fn sweep(database: &mut PgConnection) -> sqlx::Result<i64> {
    let deletion = query_scalar(
        "WITH spent AS (
             DELETE FROM spent_journals WHERE session_id = ANY(ARRAY(
                 SELECT session_id FROM spent_journals WHERE spent_at < now() - interval '1 minute'
                 LIMIT 20 FOR UPDATE SKIP LOCKED
             )) RETURNING session_id
         ),
         gone AS (DELETE FROM journals WHERE session_id = ANY(ARRAY(SELECT session_id FROM spent)))
         SELECT count(*) FROM spent",
    );
    deletion.fetch_one(database).await
}
