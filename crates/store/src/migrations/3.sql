-- Sparring seats, matches and reviews.
ALTER TABLE games ADD COLUMN white_rung INTEGER;
ALTER TABLE games ADD COLUMN black_rung INTEGER;

CREATE TABLE matches (
    seq        INTEGER PRIMARY KEY,
    id         TEXT    NOT NULL UNIQUE,
    created_ms INTEGER NOT NULL,
    status     TEXT    NOT NULL,
    terms      TEXT    NOT NULL,
    key_hashes TEXT    NOT NULL
) STRICT;

CREATE INDEX running_matches ON matches (seq) WHERE status = 'running';

-- A row is made together with its game, and gains its outcome once: so no game is lost or counted twice.
CREATE TABLE match_games (
    match   TEXT    NOT NULL REFERENCES matches (id),
    number  INTEGER NOT NULL,
    game    TEXT    NOT NULL REFERENCES games (id),
    outcome TEXT,
    PRIMARY KEY (match, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE reviews (
    game TEXT PRIMARY KEY REFERENCES games (id),
    body TEXT NOT NULL
) STRICT;
