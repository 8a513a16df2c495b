-- Accounts and leagues. SQLite and PostgreSQL both take this file. Names never change, so they are the keys.

CREATE TABLE accounts (
    name          text PRIMARY KEY,
    -- NULL once the key is revoked.
    key_hash      bytea UNIQUE,
    created_at_ms bigint NOT NULL
);

-- The forms that a name has in common with its look-alikes.
CREATE TABLE account_spellings (
    spelling text PRIMARY KEY,
    account  text NOT NULL
);

CREATE TABLE invites (
    hash          bytea PRIMARY KEY,
    uses          bigint NOT NULL,
    expires_at_ms bigint NOT NULL
);

-- The seats that an account's key opens. A name alone would also open those that a stranger took before it was owned.
CREATE TABLE owned_seats (
    hash    bytea PRIMARY KEY REFERENCES tokens (hash) ON DELETE CASCADE,
    account text NOT NULL
);

CREATE TABLE leagues (
    name     text PRIMARY KEY,
    settings text   NOT NULL,
    -- The latest.
    season   bigint NOT NULL
);

-- A league with none takes every account.
CREATE TABLE league_members (
    league  text,
    account text,
    PRIMARY KEY (league, account)
);

-- When an account may next be paired.
CREATE TABLE league_waits (
    league            text,
    account           text,
    -- When its matches so far will have been earned, at the league's rate.
    paid_at_ms        bigint NOT NULL DEFAULT 0,
    forfeits_in_a_row bigint NOT NULL DEFAULT 0,
    forfeited_at_ms   bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (league, account)
);

CREATE TABLE seasons (
    league       text,
    number       bigint,
    starts_at_ms bigint,
    ends_at_ms   bigint,
    -- How many rated results it has. It stands still once the season is closed.
    results      bigint NOT NULL DEFAULT 0,
    closed_at_ms bigint,
    finalists    bigint NOT NULL DEFAULT 0,
    best_of      bigint NOT NULL DEFAULT 0,
    final_at_ms  bigint NOT NULL DEFAULT 0,
    -- 1 once its table is frozen and its final has been played.
    is_over      bigint NOT NULL DEFAULT 0,
    champion     text   NOT NULL DEFAULT '',
    PRIMARY KEY (league, number)
);

-- The latest fit of a season's first so many results, as compressed JSON.
CREATE TABLE season_tables (
    league    text,
    season    bigint,
    results   bigint NOT NULL,
    standings bytea  NOT NULL,
    PRIMARY KEY (league, season)
);

-- A row is made together with its arena, and outlives the match's row in `matches`.
CREATE TABLE league_matches (
    session_id     text PRIMARY KEY,
    arena_id       text   NOT NULL,
    league         text   NOT NULL,
    season         bigint NOT NULL,
    kind           text   NOT NULL,
    template       text   NOT NULL,
    -- Its place in a final, or 0.
    round          bigint NOT NULL,
    game           bigint NOT NULL,
    -- How far behind it its spectators are. Its result waits for them.
    delay_ms       bigint NOT NULL,
    started_at_ms  bigint NOT NULL,
    ended_at_ms    bigint,
    -- Its place among its season's results, with no gaps, if it is rated.
    result_number  bigint,
    -- Equal for matches that played alike.
    fingerprint    bigint NOT NULL,
    -- A house bot's version is empty. So is a verdict while there is none.
    first_name     text   NOT NULL,
    first_version  text   NOT NULL,
    first_verdict  text   NOT NULL DEFAULT '',
    first_forfeit  text   NOT NULL DEFAULT '',
    second_name    text   NOT NULL,
    second_version text   NOT NULL,
    second_verdict text   NOT NULL DEFAULT '',
    second_forfeit text   NOT NULL DEFAULT ''
);

CREATE INDEX league_matches_by_start ON league_matches (league, season, started_at_ms);
CREATE INDEX league_matches_by_first ON league_matches (league, season, first_name, started_at_ms);
CREATE INDEX league_matches_by_second ON league_matches (league, season, second_name, started_at_ms);
CREATE INDEX league_matches_of_finals ON league_matches (league, season) WHERE kind = 'final';
CREATE UNIQUE INDEX league_results ON league_matches (league, season, result_number);

-- The matches whose results have yet to be counted. Deleting a match's rows is what counts it, and the
-- key keeps an account from being paired twice.
CREATE TABLE league_seats (
    league     text,
    account    text,
    -- 'queue' or 'challenge'.
    slot       text,
    session_id text NOT NULL,
    -- Its seats' tokens are hashed from this.
    secret     text NOT NULL,
    PRIMARY KEY (league, account, slot)
);

CREATE TABLE league_rivals (
    league   text,
    season   bigint,
    name     text,
    opponent text,
    wins     bigint NOT NULL,
    draws    bigint NOT NULL,
    losses   bigint NOT NULL,
    PRIMARY KEY (league, season, name, opponent)
);

CREATE TABLE rating_points (
    league  text,
    season  bigint,
    name    text,
    at_ms   bigint,
    version text             NOT NULL,
    played  bigint           NOT NULL,
    rating  double precision NOT NULL,
    low     double precision NOT NULL,
    high    double precision NOT NULL,
    PRIMARY KEY (league, season, name, at_ms)
);
