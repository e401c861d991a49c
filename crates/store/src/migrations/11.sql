-- An outcome counts spoiled wins, which `to_11.rs` finds in the older ones.

-- Games that came as PGN from any tool. They have no events, and belong to no run.
CREATE TABLE imported_games (
    -- It is never used twice, so that the highest tells whether anything has been added.
    seq     INTEGER PRIMARY KEY AUTOINCREMENT,
    pool    TEXT    NOT NULL,
    -- A hash of the game, so that importing it again adds nothing.
    id      TEXT    NOT NULL,
    -- What the leaderboard needs, so that it reads no PGN.
    summary TEXT    NOT NULL,
    pgn     TEXT    NOT NULL,
    UNIQUE (id, pool)
) STRICT;

-- Requests that were lost, and the part of `cost_usd` that is an estimate for them.
ALTER TABLE match_usage ADD COLUMN lost_requests INTEGER NOT NULL DEFAULT 0;
ALTER TABLE match_usage ADD COLUMN estimated_usd REAL NOT NULL DEFAULT 0;
