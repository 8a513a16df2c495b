//! The embedded store's SQL.

use std::{path::Path, sync::Arc};

use futures_util::TryStreamExt;
use sqlx::{
    Result, Row, SqlSafeStr, SqliteConnection, SqlitePool,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
    query, query_scalar,
    sqlite::{
        SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteRow, SqliteSynchronous,
    },
};

use super::OpenError;
use crate::{
    ArenaRecord, Change, Holder, MatchList, MatchQuery, ReplayState, Sees, StoredArena,
    StoredMatch, StoredToken, TokenHash,
};

const MIGRATIONS: [(&str, &str); 1] =
    [("arenas and matches", include_str!("../../migrations/0001_arenas_and_matches.sql"))];

/// A page ends once its results come to this much.
const PAGE_BYTES: usize = 1 << 20;

pub(super) struct Database {
    /// One connection, since SQLite takes one writer at a time.
    writer: SqlitePool,
    readers: SqlitePool,
}

impl Database {
    pub async fn open(path: &Path) -> Result<Self, OpenError> {
        // A commit is handed to the OS, as a journal's bytes are, and synced with them.
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Normal);
        let pool = |size| {
            let pool = SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
            pool.idle_timeout(None).max_lifetime(None).connect_lazy_with(options.clone())
        };
        let database = Self { writer: pool(1), readers: pool(2) };
        let migrations = MIGRATIONS.iter().zip(1..).map(|(&(name, sql), version)| {
            Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
        });
        match Migrator::with_migrations(migrations.collect()).run(&database.writer).await {
            Ok(()) => Ok(database),
            Err(MigrateError::VersionMissing(_)) => Err(OpenError::Newer(path.into())),
            Err(cause) => Err(OpenError::Database(path.into(), cause.to_string())),
        }
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }

    /// Gives the matches whose journals nothing needs any longer.
    pub async fn commit(&self, changes: &[Change]) -> Result<Vec<String>> {
        let mut transaction = self.writer.begin().await?;
        let (mut released, mut spent) = (Vec::new(), Vec::new());
        for change in changes {
            released.extend(make(&mut transaction, change).await?);
        }
        // What is still needed depends on all of the changes: a result may follow its arena's close.
        for change in changes {
            if let Change::CloseArena { arena_id } = change {
                drop_useless_tokens(&mut transaction, arena_id).await?;
            }
        }
        for session_id in released {
            let is_needed = query_scalar(
                "SELECT EXISTS (SELECT 1 FROM arenas WHERE session_id = ?1)
                     OR EXISTS (SELECT 1 FROM matches WHERE session_id = ?1 AND replay != 'ready')",
            );
            let is_needed: bool = is_needed.bind(&session_id).fetch_one(&mut *transaction).await?;
            spent.extend((!is_needed).then_some(session_id));
        }
        transaction.commit().await?;
        Ok(spent)
    }

    pub async fn arenas(&self) -> Result<Vec<StoredArena>> {
        let mut arenas = Vec::new();
        for row in query("SELECT * FROM arenas ORDER BY position").fetch_all(&self.readers).await? {
            let record = ArenaRecord {
                id: row.try_get::<&str, _>("id")?.into(),
                // One unreadable arena must not keep the others from coming back.
                definition: serde_json::from_str(row.try_get("definition")?).unwrap_or_default(),
                is_anonymous: row.try_get("is_anonymous")?,
                template: row.try_get("template")?,
                session_id: row.try_get::<&str, _>("session_id")?.into(),
                generation: row.try_get("generation")?,
            };
            let tokens = query("SELECT * FROM tokens WHERE arena_id = ? ORDER BY position");
            let tokens = tokens.bind(&*record.id).try_map(token).fetch_all(&self.readers).await?;
            arenas.push(StoredArena { record, resumes: row.try_get("resumes")?, tokens });
        }
        Ok(arenas)
    }

    pub async fn arena_of_token(&self, hash: &TokenHash) -> Result<Option<Arc<str>>> {
        let arena = query_scalar("SELECT arena_id FROM tokens WHERE hash = ?").bind(&hash[..]);
        Ok(arena.fetch_optional(&self.readers).await?.map(String::into))
    }

    pub async fn find_match(&self, session_id: &str) -> Result<Option<StoredMatch>> {
        let found = query("SELECT * FROM matches WHERE session_id = ?").bind(session_id);
        found.fetch_optional(&self.readers).await?.as_ref().map(stored_match).transpose()
    }

    pub async fn matches(&self, wanted: &MatchQuery) -> Result<MatchList> {
        // Two statements, so that each has its index.
        let sql = match wanted.arena_id {
            Some(_) => {
                "SELECT * FROM matches WHERE arena_id = ?4 AND position < ?1
                 AND (NOT is_private OR ?2 OR arena_id = ?3) ORDER BY position DESC"
            }
            None => {
                "SELECT * FROM matches WHERE ?4 IS NULL AND position < ?1
                 AND (NOT is_private OR ?2 OR arena_id = ?3) ORDER BY position DESC"
            }
        };
        let own_arena = if let Sees::OfArena(id) = &wanted.private { Some(&**id) } else { None };
        let mut rows = query(sql)
            .bind(wanted.before.unwrap_or(i64::MAX))
            .bind(wanted.private == Sees::All)
            .bind(own_arena)
            .bind(&wanted.arena_id)
            .fetch(&self.readers);
        let (mut matches, mut bytes, mut last) = (Vec::new(), 0, None);
        while let Some(row) = rows.try_next().await? {
            if matches.len() >= wanted.limit as usize || bytes >= PAGE_BYTES {
                return Ok(MatchList { matches, next: last });
            }
            bytes += row.try_get::<&str, _>("result")?.len();
            last = row.try_get("position")?;
            matches.push(stored_match(&row)?);
        }
        Ok(MatchList { matches, next: None })
    }

    pub async fn next_without_replay(&self) -> Result<Option<Arc<str>>> {
        let next = query_scalar(
            "SELECT session_id FROM matches WHERE replay = 'pending' ORDER BY position LIMIT 1",
        );
        Ok(next.fetch_optional(&self.readers).await?.map(String::into))
    }

    /// Deletes a few at a time, so that no join waits long for the writer.
    pub async fn delete_some_before(&self, time_ms: u64) -> Result<Vec<String>> {
        let mut transaction = self.writer.begin().await?;
        let deletion = sqlx::query_as(
            "DELETE FROM matches WHERE position IN (
                 SELECT position FROM matches WHERE ended_at_ms < ?
                 AND session_id NOT IN (SELECT session_id FROM arenas) LIMIT 200
             ) RETURNING session_id, arena_id",
        );
        let deleted: Vec<(String, String)> =
            deletion.bind(time_ms as i64).fetch_all(&mut *transaction).await?;
        for (_, arena_id) in &deleted {
            drop_useless_tokens(&mut transaction, arena_id).await?;
        }
        transaction.commit().await?;
        Ok(deleted.into_iter().map(|(session_id, _)| session_id).collect())
    }
}

/// Makes one change, and gives the match whose journal it may have left with no use.
async fn make(database: &mut SqliteConnection, change: &Change) -> Result<Option<String>> {
    let mut released = None;
    if let Change::Rematch { arena_id, .. } | Change::CloseArena { arena_id } = change {
        let current = query_scalar("SELECT session_id FROM arenas WHERE id = ?").bind(&**arena_id);
        released = current.fetch_optional(&mut *database).await?;
    }
    let statement = match change {
        Change::OpenArena(arena) => query(
            "INSERT OR IGNORE INTO arenas
             (id, definition, is_anonymous, template, session_id, generation)
             VALUES (?, ?, ?, ?, ?, ?)",
        )
        .bind(&*arena.id)
        .bind(arena.definition.to_string())
        .bind(arena.is_anonymous)
        .bind(&arena.template)
        .bind(&*arena.session_id)
        .bind(arena.generation),
        Change::Rematch { arena_id, session_id, generation } => {
            query("UPDATE arenas SET session_id = ?, generation = ? WHERE id = ?")
                .bind(&**session_id)
                .bind(generation)
                .bind(&**arena_id)
        }
        Change::CloseArena { arena_id } => {
            query("DELETE FROM arenas WHERE id = ?").bind(&**arena_id)
        }
        Change::SetResumes { arena_id, resumes } => {
            query("UPDATE arenas SET resumes = ? WHERE id = ?").bind(resumes).bind(&**arena_id)
        }
        Change::AddToken { arena_id, token } => {
            let (kind, number, gaii, team) = match &token.holder {
                Holder::Player { number, gaii, team } => {
                    ("player", Some(*number), Some(&**gaii), team.as_deref())
                }
                Holder::Spectator => ("spectator", None, None, None),
                Holder::Onlooker { number } => ("onlooker", Some(*number), None, None),
            };
            query(
                "INSERT OR IGNORE INTO tokens (hash, arena_id, kind, number, gaii, team)
                 VALUES (?, ?, ?, ?, ?, ?)",
            )
            .bind(&token.hash[..])
            .bind(&**arena_id)
            .bind(kind)
            .bind(number)
            .bind(gaii)
            .bind(team)
        }
        Change::RemoveToken(hash) => query("DELETE FROM tokens WHERE hash = ?").bind(&hash[..]),
        Change::EndMatch(ended) => query(
            "INSERT OR IGNORE INTO matches
             (session_id, arena_id, is_private, ended_at_ms, replay, result)
             VALUES (?, ?, ?, ?, ?, ?)",
        )
        .bind(&*ended.result.session_id)
        .bind(&*ended.arena_id)
        .bind(ended.is_private)
        .bind(ended.ended_at_ms as i64)
        .bind(replay_name(ended.replay))
        .bind(
            serde_json::to_string(&ended.result)
                .map_err(|cause| sqlx::Error::Encode(cause.into()))?,
        ),
        Change::SetReplay { session_id, replay } => {
            released = Some(session_id.to_string());
            query("UPDATE matches SET replay = ? WHERE session_id = ?")
                .bind(replay_name(*replay))
                .bind(&**session_id)
        }
    };
    statement.execute(database).await?;
    Ok(released)
}

async fn drop_useless_tokens(database: &mut SqliteConnection, arena_id: &str) -> Result<()> {
    let deletion = query(
        "DELETE FROM tokens WHERE arena_id = ?1
         AND NOT EXISTS (SELECT 1 FROM arenas WHERE id = ?1)
         AND NOT EXISTS (SELECT 1 FROM matches WHERE arena_id = ?1 AND is_private)",
    );
    deletion.bind(arena_id).execute(database).await.map(drop)
}

fn replay_name(replay: ReplayState) -> &'static str {
    match replay {
        ReplayState::Pending => "pending",
        ReplayState::Ready => "ready",
        ReplayState::Impossible => "impossible",
    }
}

fn stored_match(row: &SqliteRow) -> Result<StoredMatch> {
    let replay: &str = row.try_get("replay")?;
    let mut states = [ReplayState::Pending, ReplayState::Ready].into_iter();
    Ok(StoredMatch {
        arena_id: row.try_get::<&str, _>("arena_id")?.into(),
        is_private: row.try_get("is_private")?,
        ended_at_ms: row.try_get("ended_at_ms")?,
        replay: states
            .find(|&state| replay_name(state) == replay)
            .unwrap_or(ReplayState::Impossible),
        result: serde_json::from_str(row.try_get("result")?)
            .map_err(|cause| sqlx::Error::Decode(cause.into()))?,
    })
}

fn token(row: SqliteRow) -> Result<StoredToken> {
    let holder = match row.try_get("kind")? {
        "player" => Holder::Player {
            number: row.try_get("number")?,
            gaii: row.try_get::<&str, _>("gaii")?.into(),
            team: row.try_get::<Option<&str>, _>("team")?.map(Arc::from),
        },
        "onlooker" => Holder::Onlooker { number: row.try_get("number")? },
        "spectator" => Holder::Spectator,
        other => return Err(sqlx::Error::Decode(format!("`{other}` is no kind of token").into())),
    };
    let hash = TokenHash::try_from(row.try_get::<&[u8], _>("hash")?);
    Ok(StoredToken { hash: hash.map_err(|cause| sqlx::Error::Decode(cause.into()))?, holder })
}
