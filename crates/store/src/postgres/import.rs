//! Copying a data folder into the database.

use std::{collections::HashSet, io::Read};

use futures_util::future::LocalBoxFuture;
use sqlx::{PgConnection, query};

use super::{
    Postgres,
    files::{self, Kind, PIECE_BYTES},
    pools::{Pool, store_error},
    statements, tables,
};
use crate::{
    ArenaStore, Change, Embedded, Holder, MatchQuery, PrivateAccess, ROWS_PER_INSERT, ReplayState,
    Statement, Store, StoreError, StoreResult, Value, sql,
};

/// They are copied row for row, and before the matches, whose labels come from them.
const LEAGUE_TABLES: [&str; 12] = [
    "accounts",
    "account_spellings",
    "invites",
    "leagues",
    "league_members",
    "league_waits",
    "seasons",
    "season_tables",
    "league_matches",
    "league_seats",
    "league_rivals",
    "rating_points",
];

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("the database has the {0} already, so this folder was imported before")]
    Again(String),
    #[error(
        "the database and the folder have an account or a league of the same name, in `{0}`; if the folder \
         was not imported before, import it into a database of its own"
    )]
    NameTaken(&'static str),
    #[error("cannot read the data folder ({0})")]
    Folder(#[from] StoreError),
    #[error("cannot write to the database ({0})")]
    Database(StoreError),
}

impl From<sqlx::Error> for ImportError {
    fn from(cause: sqlx::Error) -> Self {
        Self::Database(store_error(cause))
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Imported {
    pub arenas: usize,
    pub matches: usize,
    pub replays: usize,
}

impl Postgres {
    /// Copies all of it or nothing. Its arenas have no owner, so the nodes take them.
    pub fn import<'a>(
        &'a self,
        folder: &'a Embedded,
    ) -> LocalBoxFuture<'a, Result<Imported, ImportError>> {
        Box::pin(async move {
            let pool = self.pools.pool(Pool::Bulk).map_err(ImportError::Database)?;
            let mut transaction = pool.begin().await?;
            let database = &mut *transaction;
            query("SET LOCAL idle_in_transaction_session_timeout = 0")
                .execute(&mut *database)
                .await?;
            let mut imported = Imported::default();
            let (mut open_matches, mut replays) = (Vec::new(), HashSet::new());
            for arena in folder.arenas().await? {
                let (id, session_id) = (arena.record.id.clone(), arena.record.session_id.clone());
                let found = query("SELECT FROM arenas WHERE id = $1").bind(&*id);
                if found.fetch_optional(&mut *database).await?.is_some() {
                    return Err(ImportError::Again(format!("arena {id}")));
                }
                refuse_known_match(database, &session_id).await?;
                let resumes = Change::SetResumes { arena_id: id.clone(), resumes: arena.resumes };
                tables::make_all(database, &[Change::OpenArena(arena.record), resumes]).await?;
                copy_tokens(database, folder, &id).await?;
                open_matches.push(session_id);
                imported.arenas += 1;
            }
            for table in LEAGUE_TABLES {
                copy_table(database, folder, table).await?;
            }
            for session_id in oldest_first(folder).await? {
                let Some(ended) = folder.find_match(&session_id).await? else { continue };
                refuse_known_match(database, &session_id).await?;
                if ended.replay == ReplayState::Ready
                    && copy_file(database, folder, Kind::Replay, &session_id).await?
                {
                    replays.insert(session_id);
                }
                copy_tokens(database, folder, &ended.arena_id).await?;
                tables::make_all(database, &[Change::EndMatch(Box::new(ended))]).await?;
                imported.matches += 1;
            }
            for session_id in folder.journal_ids()? {
                copy_file(database, folder, Kind::DamagedJournal, &session_id).await?;
                if !replays.contains(&session_id)
                    || open_matches.iter().any(|open| **open == session_id)
                {
                    copy_file(database, folder, Kind::Journal, &session_id).await?;
                }
            }
            copy_table(database, folder, "owned_seats").await?;
            transaction.commit().await?;
            Ok(Imported { replays: replays.len(), ..imported })
        })
    }
}

async fn copy_table(
    database: &mut PgConnection,
    folder: &Embedded,
    table: &'static str,
) -> Result<(), ImportError> {
    let count = sql!(format!("SELECT count(*) FROM {table}"));
    let count_in = async |database: &mut PgConnection| {
        Ok::<i64, ImportError>(statements::select(database, &count).await?[0].cell()?)
    };
    let (mut expected, mut last) = (count_in(database).await?, 0_i64);
    loop {
        let page = format!(
            "SELECT rowid, * FROM {table} WHERE rowid > $1 ORDER BY rowid LIMIT {ROWS_PER_INSERT}"
        );
        let mut rows = Vec::<Vec<Value>>::new();
        for mut row in folder.select(&sql!(page, last)).await? {
            last = row.cell()?;
            rows.push(row.0.collect());
        }
        if rows.is_empty() {
            break;
        }
        expected += rows.len() as i64;
        statements::execute(database, &[Statement::insert(table, rows)]).await?;
    }
    if count_in(database).await? < expected { Err(ImportError::NameTaken(table)) } else { Ok(()) }
}

async fn refuse_known_match(
    database: &mut PgConnection,
    session_id: &str,
) -> Result<(), ImportError> {
    match tables::find_match(database, session_id).await? {
        Some(_) => Err(ImportError::Again(format!("match {session_id}"))),
        None => Ok(()),
    }
}

async fn oldest_first(folder: &Embedded) -> StoreResult<Vec<String>> {
    let mut wanted =
        MatchQuery { private: PrivateAccess::All, limit: 200, ..MatchQuery::default() };
    let mut ids = Vec::new();
    loop {
        let page = folder.matches(&wanted).await?;
        if let Some(id) = page.unreadable.first() {
            return Err(StoreError::Unreadable(format!("the result of match {id}")));
        }
        ids.extend(page.matches.iter().map(|ended| ended.result.session_id.to_string()));
        wanted.before = page.next;
        if page.next.is_none() {
            ids.reverse();
            return Ok(ids);
        }
    }
}

async fn copy_tokens(
    database: &mut PgConnection,
    folder: &Embedded,
    arena_id: &str,
) -> Result<(), ImportError> {
    let tokens = folder.tokens_of(arena_id).await?.into_iter();
    if tokens.as_slice().iter().any(|token| matches!(token.holder, Holder::Unknown { .. })) {
        return Err(StoreError::Unreadable(format!("a token of arena {arena_id}")).into());
    }
    let changes = tokens.map(|token| Change::AddToken { arena_id: arena_id.into(), token });
    tables::make_all(database, &Vec::from_iter(changes)).await?;
    Ok(())
}

/// Returns false if there is no such file. A server would find it missing in the folder too.
async fn copy_file(
    database: &mut PgConnection,
    folder: &Embedded,
    kind: Kind,
    session_id: &str,
) -> Result<bool, ImportError> {
    let file = match kind {
        Kind::Journal => folder.read_journal(session_id),
        Kind::DamagedJournal => folder.read_damaged_journal(session_id),
        Kind::Replay => folder.read_replay(session_id).map(|(file, _)| file),
    };
    let mut file = match file {
        Err(StoreError::Missing) => return Ok(false),
        file => file?,
    };
    for start in (0..).step_by(PIECE_BYTES) {
        let mut piece = Vec::new();
        if (&mut file).take(PIECE_BYTES as u64).read_to_end(&mut piece).map_err(StoreError::from)?
            == 0
        {
            break;
        }
        files::add_piece(database, kind, session_id, start, &piece).await?;
    }
    Ok(true)
}
