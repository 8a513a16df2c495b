//! The SQL of arenas, tokens and matches, which SQLite and PostgreSQL both take. Each store includes
//! this file, and names its own `Connection` and `Record`.

use std::sync::Arc;

use futures_util::TryStreamExt;
use sqlx::{Result, Row, query, query_scalar};

use super::{Connection, Record, statements};
use crate::{
    ArenaRecord, Change, Holder, MatchList, MatchQuery, PrivateAccess, ReplayState, StoredArena,
    StoredMatch, StoredToken, TokenHash,
};

/// A page ends once its results come to this much.
const PAGE_BYTES: usize = 1 << 20;

/// No index helps a search for a part of a name, so one page of it looks at only this many matches.
const SEARCHED_PER_PAGE: i64 = 20_000;

/// Call it in a transaction. Returns the matches whose journals nothing needs any longer.
pub async fn make_all(database: &mut Connection, changes: &[Change]) -> Result<Vec<String>> {
    let (mut released, mut spent) = (Vec::new(), Vec::new());
    for change in changes {
        released.extend(make(database, change).await?);
    }
    // What is still needed depends on all of the changes: a result may follow its arena's close.
    for change in changes {
        if let Change::CloseArena { arena_id } = change {
            drop_useless_tokens(database, arena_id).await?;
        }
    }
    for session_id in released {
        // Locks the row. Otherwise a rematch and a finished replay could each leave the journal
        // for the other to remove.
        let lock = query("UPDATE matches SET replay = replay WHERE session_id = $1");
        lock.bind(&session_id).execute(&mut *database).await?;
        let is_needed = query_scalar(
            "SELECT EXISTS (SELECT 1 FROM arenas WHERE session_id = $1)
                 OR EXISTS (SELECT 1 FROM matches WHERE session_id = $1 AND replay != 'ready')",
        );
        let is_needed: bool = is_needed.bind(&session_id).fetch_one(&mut *database).await?;
        spent.extend((!is_needed).then_some(session_id));
    }
    Ok(spent)
}

pub async fn arenas(database: &mut Connection) -> Result<Vec<StoredArena>> {
    let mut arenas = Vec::new();
    for row in query("SELECT * FROM arenas ORDER BY position").fetch_all(&mut *database).await? {
        arenas.push(stored_arena(database, &row).await?);
    }
    Ok(arenas)
}

pub async fn stored_arena(database: &mut Connection, row: &Record) -> Result<StoredArena> {
    let record = ArenaRecord {
        id: row.try_get::<&str, _>("id")?.into(),
        definition: row.try_get("definition")?,
        is_anonymous: row.try_get("is_anonymous")?,
        template: row.try_get("template")?,
        session_id: row.try_get::<&str, _>("session_id")?.into(),
        generation: count(row, "generation")?,
    };
    let tokens = tokens_of(database, &record.id).await?;
    Ok(StoredArena { record, resumes: count(row, "resumes")?, tokens })
}

pub async fn tokens_of(database: &mut Connection, arena_id: &str) -> Result<Vec<StoredToken>> {
    let tokens = query("SELECT * FROM tokens WHERE arena_id = $1 ORDER BY position");
    tokens.bind(arena_id).try_map(|row| any_token(&row)).fetch_all(database).await
}

pub async fn find_token(
    database: &mut Connection,
    hash: &TokenHash,
) -> Result<Option<(Arc<str>, Holder)>> {
    let found = query("SELECT * FROM tokens WHERE hash = $1").bind(&hash[..]);
    let read =
        |row: Record| Ok((row.try_get::<&str, _>("arena_id")?.into(), any_token(&row)?.holder));
    found.try_map(read).fetch_optional(database).await
}

pub async fn latest_lobby(database: &mut Connection, template: &str) -> Result<Option<Arc<str>>> {
    let latest =
        query_scalar("SELECT id FROM arenas WHERE template = $1 ORDER BY position DESC LIMIT 1");
    Ok(latest.bind(template).fetch_optional(database).await?.map(String::into))
}

/// An id from a request, as text that PostgreSQL takes. No real id has a NUL or its replacement.
pub fn searchable(id: &str) -> String {
    id.replace('\0', "\u{fffd}")
}

pub async fn find_match(
    database: &mut Connection,
    session_id: &str,
) -> Result<Option<StoredMatch>> {
    let found = query("SELECT * FROM matches WHERE session_id = $1").bind(searchable(session_id));
    found.fetch_optional(database).await?.as_ref().map(stored_match).transpose()
}

/// A `LIKE` pattern for a label of this kind that contains the text.
fn containing(kind: &str, text: &str) -> String {
    let literal = searchable(text).replace('!', "!!").replace('%', "!%").replace('_', "!_");
    format!("{kind}:%{}%", literal.to_ascii_lowercase())
}

/// The first position that a page of a search looks at, if that leaves earlier matches out.
async fn search_floor(database: &mut Connection, before: i64) -> Result<Option<i64>> {
    let floor = query_scalar(
        "SELECT position + 1 FROM matches WHERE position < $1 ORDER BY position DESC LIMIT 1 OFFSET $2",
    );
    floor.bind(before).bind(SEARCHED_PER_PAGE).fetch_optional(database).await
}

pub async fn matches(database: &mut Connection, wanted: &MatchQuery) -> Result<MatchList> {
    let gaii = wanted.gaii.as_ref().map(|gaii| format!("gaii:{}", searchable(gaii)));
    let league = wanted.league.as_ref().map(|league| format!("league:{}", searchable(league)));
    let player = wanted.player_search.as_ref().map(|text| containing("gaii", text));
    let arena = wanted.arena_search.as_ref().map(|text| containing("arena", text));
    let before = wanted.before.unwrap_or(i64::MAX);
    let is_search = player.is_some() || arena.is_some();
    let floor = if is_search { search_floor(database, before).await? } else { None };
    // For an EXISTS under an OR, PostgreSQL would hash all of the rows that could match.
    macro_rules! listing {
        ($source:literal, $ordered:literal) => {
            concat!(
                "SELECT matches.* FROM ",
                $source,
                " AND (NOT is_private OR $2 OR arena_id = $3 OR 1 = (
                      SELECT 1 FROM tokens JOIN owned_seats USING (hash)
                      WHERE tokens.arena_id = matches.arena_id AND account = $4 LIMIT 1
                  ))
                  AND ($7 IS NULL OR 1 = (SELECT 1 FROM match_labels AS other
                      WHERE other.label = $7 AND other.position = matches.position))
                  AND ($8 IS NULL OR 1 = (SELECT 1 FROM match_labels AS other
                      WHERE other.label = $8 AND other.position = matches.position))
                  AND ($9 IS NULL OR 1 = (SELECT 1 FROM match_labels AS other
                      WHERE other.position = matches.position AND lower(other.label) LIKE $9 ESCAPE '!' LIMIT 1))
                  AND ($10 IS NULL OR 1 = (SELECT 1 FROM match_labels AS other
                      WHERE other.position = matches.position AND lower(other.label) LIKE $10 ESCAPE '!' LIMIT 1))
                  AND position >= $11
                  ORDER BY ",
                $ordered,
                ".position DESC LIMIT $5"
            )
        };
    }
    // Three statements, so that each has its index.
    let (sql, key) = match (&wanted.arena_id, gaii.as_ref().or(league.as_ref())) {
        (Some(id), _) => (
            listing!("matches WHERE arena_id = $6 AND position < $1", "matches"),
            Some(searchable(id)),
        ),
        (None, Some(label)) => (
            listing!(
                "match_labels JOIN matches USING (position) WHERE label = $6 AND position < $1",
                "match_labels"
            ),
            Some(label.clone()),
        ),
        (None, None) => (listing!("matches WHERE $6 IS NULL AND position < $1", "matches"), None),
    };
    let (own_arena, account) = match &wanted.private {
        PrivateAccess::OfArena(id) => (Some(&**id), None),
        PrivateAccess::OfAccount(name) => (None, Some(&**name)),
        PrivateAccess::All | PrivateAccess::None => (None, None),
    };
    let mut rows = query(sql)
        .bind(before)
        .bind(wanted.private == PrivateAccess::All)
        .bind(own_arena)
        .bind(account)
        .bind(i64::from(wanted.limit) + 1)
        .bind(key)
        .bind(gaii)
        .bind(league)
        .bind(player)
        .bind(arena)
        .bind(floor.unwrap_or(i64::MIN))
        .fetch(database);
    let (mut page, mut bytes, mut last) = (MatchList::default(), 0, None);
    while let Some(row) = rows.try_next().await? {
        if page.matches.len() + page.unreadable.len() >= wanted.limit as usize
            || bytes >= PAGE_BYTES
        {
            return Ok(MatchList { next: last, ..page });
        }
        bytes += row.try_get::<&str, _>("result")?.len();
        last = row.try_get("position")?;
        match stored_match(&row) {
            Ok(stored) => page.matches.push(stored),
            Err(_) => page.unreadable.push(row.try_get("session_id")?),
        }
    }
    Ok(MatchList { next: floor, ..page })
}

/// Call it in a transaction.
pub async fn abandon(database: &mut Connection, session_id: &str) -> Result<()> {
    let replay =
        Change::SetReplay { session_id: session_id.into(), replay: ReplayState::Impossible };
    make(database, &replay).await?;
    let closing = query_scalar("DELETE FROM arenas WHERE session_id = $1 RETURNING id");
    let closed: Vec<String> = closing.bind(session_id).fetch_all(&mut *database).await?;
    match closed.first() {
        Some(arena_id) => drop_useless_tokens(database, arena_id).await,
        None => Ok(()),
    }
}

/// Call it in a transaction. It deletes a few at a time, so that no join waits long for it.
pub async fn delete_some_before(database: &mut Connection, time_ms: u64) -> Result<Vec<String>> {
    let deletion = sqlx::query_as(
        "DELETE FROM matches WHERE position IN (
             SELECT position FROM matches WHERE ended_at_ms < $1
             AND session_id NOT IN (SELECT session_id FROM arenas) LIMIT 200
         ) RETURNING session_id, arena_id",
    );
    let deleted: Vec<(String, String)> =
        deletion.bind(time_ms as i64).fetch_all(&mut *database).await?;
    for (_, arena_id) in &deleted {
        drop_useless_tokens(database, arena_id).await?;
    }
    Ok(deleted.into_iter().map(|(session_id, _)| session_id).collect())
}

/// Call it in a transaction. Returns false, and does nothing, if an arena still shows the match.
pub async fn delete_match(database: &mut Connection, session_id: &str) -> Result<bool> {
    let is_shown = query_scalar("SELECT EXISTS (SELECT 1 FROM arenas WHERE session_id = $1)");
    if is_shown.bind(session_id).fetch_one(&mut *database).await? {
        return Ok(false);
    }
    let deletion = query_scalar("DELETE FROM matches WHERE session_id = $1 RETURNING arena_id");
    let deleted: Vec<String> = deletion.bind(session_id).fetch_all(&mut *database).await?;
    for arena_id in &deleted {
        drop_useless_tokens(database, arena_id).await?;
    }
    Ok(true)
}

/// Makes one change, and returns the match whose journal may no longer be needed.
async fn make(database: &mut Connection, change: &Change) -> Result<Option<String>> {
    let mut released = None;
    if let Change::Rematch { arena_id, .. } | Change::CloseArena { arena_id } = change {
        let current = query_scalar("SELECT session_id FROM arenas WHERE id = $1").bind(&**arena_id);
        released = current.fetch_optional(&mut *database).await?;
    }
    let statement = match change {
        Change::OpenArena(arena) => query(
            "INSERT INTO arenas
             (id, definition, is_anonymous, template, session_id, generation)
             VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
        )
        .bind(&*arena.id)
        .bind(&arena.definition)
        .bind(arena.is_anonymous)
        .bind(&arena.template)
        .bind(&*arena.session_id)
        .bind(i64::from(arena.generation)),
        Change::Rematch { arena_id, session_id, generation } => {
            query("UPDATE arenas SET session_id = $1, generation = $2 WHERE id = $3")
                .bind(&**session_id)
                .bind(i64::from(*generation))
                .bind(&**arena_id)
        }
        Change::CloseArena { arena_id } => {
            query("DELETE FROM arenas WHERE id = $1").bind(&**arena_id)
        }
        Change::SetResumes { arena_id, resumes } => {
            query("UPDATE arenas SET resumes = $1 WHERE id = $2")
                .bind(i64::from(*resumes))
                .bind(&**arena_id)
        }
        Change::AddToken { arena_id, token } => {
            let (kind, number, gaii, team) = match &token.holder {
                Holder::Player { number, gaii, team } => {
                    ("player", Some(*number), Some(&**gaii), team.as_deref())
                }
                Holder::Spectator => ("spectator", None, None, None),
                Holder::Onlooker { number } => ("onlooker", Some(*number), None, None),
                Holder::Unknown { kind } => (&**kind, None, None, None),
            };
            query(
                "INSERT INTO tokens (hash, arena_id, kind, number, gaii, team)
                 VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
            )
            .bind(&token.hash[..])
            .bind(&**arena_id)
            .bind(kind)
            .bind(number.map(i64::from))
            .bind(gaii)
            .bind(team)
        }
        Change::RemoveToken(hash) => query("DELETE FROM tokens WHERE hash = $1").bind(&hash[..]),
        Change::OwnSeat { token, account } => {
            query("INSERT INTO owned_seats VALUES ($1, $2) ON CONFLICT DO NOTHING")
                .bind(&token[..])
                .bind(&**account)
        }
        Change::Statements(rows) => {
            let is_written = statements::execute(database, rows).await?;
            return is_written.then_some(None).ok_or(sqlx::Error::RowNotFound);
        }
        Change::EndMatch(ended) => query(
            "INSERT INTO matches
             (session_id, arena_id, is_private, ended_at_ms, replay, result)
             VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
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
            query("UPDATE matches SET replay = $1 WHERE session_id = $2 AND replay = 'pending'")
                .bind(replay_name(*replay))
                .bind(&**session_id)
        }
    };
    statement.execute(database).await?;
    Ok(released)
}

async fn drop_useless_tokens(database: &mut Connection, arena_id: &str) -> Result<()> {
    let deletion = query(
        "DELETE FROM tokens WHERE arena_id = $1
         AND NOT EXISTS (SELECT 1 FROM arenas WHERE id = $1)
         AND NOT EXISTS (SELECT 1 FROM matches WHERE arena_id = $1)",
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

fn stored_match(row: &Record) -> Result<StoredMatch> {
    let replay: &str = row.try_get("replay")?;
    let mut states = [ReplayState::Pending, ReplayState::Ready].into_iter();
    Ok(StoredMatch {
        arena_id: row.try_get::<&str, _>("arena_id")?.into(),
        is_private: row.try_get("is_private")?,
        ended_at_ms: row.try_get::<i64, _>("ended_at_ms")? as u64,
        replay: states
            .find(|&state| replay_name(state) == replay)
            .unwrap_or(ReplayState::Impossible),
        result: serde_json::from_str(row.try_get("result")?)
            .map_err(|cause| sqlx::Error::Decode(cause.into()))?,
    })
}

/// A token that cannot be read must not keep the other arenas from coming back.
fn any_token(row: &Record) -> Result<StoredToken> {
    token(row).or_else(|_| {
        let holder = Holder::Unknown { kind: row.try_get("kind")? };
        Ok(StoredToken { hash: TokenHash::default(), holder })
    })
}

fn token(row: &Record) -> Result<StoredToken> {
    let holder = match row.try_get("kind")? {
        "player" => Holder::Player {
            number: count(row, "number")?,
            gaii: row.try_get::<&str, _>("gaii")?.into(),
            team: row.try_get::<Option<&str>, _>("team")?.map(Arc::from),
        },
        "onlooker" => Holder::Onlooker { number: count(row, "number")? },
        "spectator" => Holder::Spectator,
        other => return Err(sqlx::Error::Decode(format!("`{other}` is no kind of token").into())),
    };
    let hash = TokenHash::try_from(row.try_get::<&[u8], _>("hash")?);
    Ok(StoredToken { hash: hash.map_err(|cause| sqlx::Error::Decode(cause.into()))?, holder })
}

fn count(row: &Record, column: &str) -> Result<u32> {
    u32::try_from(row.try_get::<i64, _>(column)?).map_err(|cause| sqlx::Error::Decode(cause.into()))
}
