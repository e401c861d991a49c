-- A run has any number of players, and all the runs of a data folder share this database. The events gain adjourned
-- and reopened games. `to_10.rs` then fills `runs`, and drops the columns of `pairings` that have moved there.

CREATE TABLE runs (
    seq          INTEGER PRIMARY KEY,
    id           TEXT    NOT NULL UNIQUE,
    created_ms   INTEGER NOT NULL,
    status       TEXT    NOT NULL,
    -- Why it ended before its time.
    stopped      TEXT,
    config       TEXT    NOT NULL,
    -- The programs and prompts with which its players began.
    versions     TEXT    NOT NULL,
    key_hashes   TEXT    NOT NULL,
    -- Who played it last: a server, a command, or someone elsewhere.
    keeper       TEXT    NOT NULL,
    listing      TEXT    NOT NULL,
    -- Another process asks its owner to stop it, for this cause.
    stop_request TEXT,
    played_games INTEGER NOT NULL DEFAULT 0,
    -- It grows with each change of this row, and with each game that is scored.
    revision     INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX runs_by_age ON runs (created_ms, seq);
CREATE INDEX runs_to_stop ON runs (id) WHERE stop_request IS NOT NULL;
CREATE INDEX running_runs ON runs (keeper) WHERE status = 'running';

-- A pairing is one player's games against one opponent, the ladder or a set of puzzles. `match_games` and
-- `match_usage` go by its id, which is the run's own unless that is a tournament.
DROP INDEX running_matches;
DROP INDEX pairings;
ALTER TABLE matches RENAME TO pairings;
ALTER TABLE pairings ADD COLUMN run TEXT REFERENCES runs (id);
CREATE INDEX pairings_of_runs ON pairings (run, seq);

-- What runs are made from: books, fresh puzzles, and the measured rungs of other versions of Stockfish.
CREATE TABLE materials (
    name TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;

-- The game was begun in another data folder, so its seats may name anyone's programs.
ALTER TABLE games ADD COLUMN imported INTEGER NOT NULL DEFAULT 0;
