-- A migration that has been released is never edited: add another. Nodes of the release before go on
-- running beside it, so it may only add.

CREATE TABLE secrets (
    name  text PRIMARY KEY,
    value text NOT NULL
);

-- A node's lease on all of its arenas. Each write locks its node's row, so once a row is deleted
-- nothing more is written under that epoch.
CREATE TABLE nodes (
    epoch         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    url           text        NOT NULL,
    rules_version bigint      NOT NULL DEFAULT current_setting('tickpit.rules_version')::bigint,
    room          bigint      NOT NULL DEFAULT 0,
    has_demo      boolean     NOT NULL DEFAULT false,
    renewed_at    timestamptz NOT NULL DEFAULT now(),
    lease         interval    NOT NULL
);

-- The defaults from settings let the SQL that makes these rows be the same as the embedded store's.
CREATE TABLE arenas (
    position      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id            text    NOT NULL UNIQUE,
    definition    text    NOT NULL,
    is_anonymous  boolean NOT NULL,
    template      text,
    session_id    text    NOT NULL UNIQUE,
    generation    bigint  NOT NULL,
    resumes       bigint  NOT NULL DEFAULT 0,
    rules_version bigint  NOT NULL DEFAULT current_setting('tickpit.rules_version')::bigint,
    -- Its owner, if it has one.
    epoch         bigint  REFERENCES nodes
                          DEFAULT nullif(current_setting('tickpit.epoch', true), '')::bigint,
    -- Whether its last owner lost it, and did not hand it over.
    was_cut_off   boolean NOT NULL DEFAULT false
);

CREATE INDEX arenas_by_owner ON arenas (epoch);
CREATE INDEX arenas_by_template ON arenas (template, position) WHERE template IS NOT NULL;

CREATE TABLE tokens (
    position bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    hash     bytea NOT NULL UNIQUE,
    arena_id text  NOT NULL,
    kind     text  NOT NULL,
    number   bigint,
    gaii     text,
    team     text
);

CREATE INDEX tokens_by_arena ON tokens (arena_id);

CREATE TABLE matches (
    position      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    session_id    text    NOT NULL UNIQUE,
    arena_id      text    NOT NULL,
    is_private    boolean NOT NULL,
    ended_at_ms   bigint  NOT NULL,
    replay        text    NOT NULL,
    result        text    NOT NULL,
    rules_version bigint  NOT NULL DEFAULT current_setting('tickpit.rules_version')::bigint,
    -- The node that is to make its replay, while that node lasts.
    epoch         bigint  DEFAULT nullif(current_setting('tickpit.epoch', true), '')::bigint
);

CREATE INDEX matches_by_arena ON matches (arena_id, position);
CREATE INDEX matches_by_end ON matches (ended_at_ms);
CREATE INDEX matches_without_replay ON matches (position) WHERE replay = 'pending';

-- Files, in pieces. `start` is a piece's place in its file.
CREATE TABLE journals (
    session_id text COLLATE "C",
    start      bigint,
    bytes      bytea NOT NULL,
    PRIMARY KEY (session_id, start)
) WITH (autovacuum_vacuum_scale_factor = 0.05);

-- Either method leaves a quarter of a journal's bytes. The default takes four times as long.
DO $$ BEGIN
    ALTER TABLE journals ALTER bytes SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

CREATE TABLE damaged_journals (LIKE journals INCLUDING ALL);
CREATE TABLE replays (LIKE journals INCLUDING ALL);

-- A replay is compressed already.
ALTER TABLE replays ALTER bytes SET STORAGE EXTERNAL;

-- Journals that nothing needs. They are deleted a little later, and a little at a time.
CREATE TABLE spent_journals (
    session_id text COLLATE "C" PRIMARY KEY,
    spent_at   timestamptz NOT NULL DEFAULT now()
);
