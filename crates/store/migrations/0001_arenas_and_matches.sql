-- A migration that has been released is never edited: add another.

CREATE TABLE arenas (
    position     INTEGER PRIMARY KEY AUTOINCREMENT,
    id           TEXT    NOT NULL UNIQUE,
    definition   TEXT    NOT NULL,
    is_anonymous INTEGER NOT NULL,
    template     TEXT,
    session_id   TEXT    NOT NULL UNIQUE,
    generation   INTEGER NOT NULL,
    resumes      INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A seat is a token of the kind 'player'. Tokens outlive an arena that has a private match.
CREATE TABLE tokens (
    position INTEGER PRIMARY KEY,
    hash     BLOB    NOT NULL UNIQUE,
    arena_id TEXT    NOT NULL,
    kind     TEXT    NOT NULL,
    number   INTEGER,
    gaii     TEXT,
    team     TEXT
) STRICT;

CREATE INDEX tokens_by_arena ON tokens (arena_id);

CREATE TABLE matches (
    position    INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id  TEXT    NOT NULL UNIQUE,
    arena_id    TEXT    NOT NULL,
    is_private  INTEGER NOT NULL,
    ended_at_ms INTEGER NOT NULL,
    replay      TEXT    NOT NULL,
    result      TEXT    NOT NULL
) STRICT;

CREATE INDEX matches_by_arena ON matches (arena_id, position);
CREATE INDEX matches_by_end ON matches (ended_at_ms);
CREATE INDEX matches_without_replay ON matches (position) WHERE replay = 'pending';
