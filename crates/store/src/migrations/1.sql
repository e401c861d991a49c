-- One row a game, rewritten with each of its events. It serves the list of games; the events are the truth.
CREATE TABLE games (
    seq          INTEGER PRIMARY KEY,
    id           TEXT    NOT NULL UNIQUE,
    created_ms   INTEGER NOT NULL,
    private      INTEGER NOT NULL,
    white_type   TEXT    NOT NULL,
    black_type   TEXT    NOT NULL,
    white_name   TEXT,
    black_name   TEXT,
    white_engine TEXT    NOT NULL,
    black_engine TEXT    NOT NULL,
    white_level  INTEGER NOT NULL,
    black_level  INTEGER NOT NULL,
    -- Names, seat types and engines in lower case, each between line feeds.
    players      TEXT    NOT NULL,
    status       TEXT    NOT NULL,
    winner       TEXT,
    plies        INTEGER NOT NULL,
    fen          TEXT    NOT NULL,
    last_uci     TEXT,
    -- A machine is to move or a clock is running, so the game is loaded at start-up.
    active       INTEGER NOT NULL
) STRICT;

CREATE INDEX games_by_status ON games (status, seq);
CREATE INDEX active_games ON games (seq) WHERE active;

-- Number 0 is the game's setup.
CREATE TABLE events (
    game   INTEGER NOT NULL REFERENCES games,
    number INTEGER NOT NULL,
    body   TEXT    NOT NULL,
    PRIMARY KEY (game, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;
