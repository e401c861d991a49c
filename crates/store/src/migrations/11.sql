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
