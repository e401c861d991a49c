-- Language models. Their events are new too.

-- What each player of a run has spent, in games that were never scored too.
CREATE TABLE match_usage (
    match            TEXT    NOT NULL,
    is_a             INTEGER NOT NULL,
    requests         INTEGER NOT NULL,
    input_tokens     INTEGER NOT NULL,
    output_tokens    INTEGER NOT NULL,
    reasoning_tokens INTEGER NOT NULL,
    -- Null once a price has been unknown.
    cost_usd         REAL,
    -- The version of the player's model that answered first.
    model            TEXT,
    PRIMARY KEY (match, is_a)
) STRICT, WITHOUT ROWID;

INSERT INTO match_usage
SELECT match, side.key = 'a', sum(side.value ->> 'requests'), total(side.value ->> 'input_tokens'),
    total(side.value ->> 'output_tokens'), 0,
    iif(total(side.value ->> 'unpriced'), NULL, total(side.value ->> 'nano_usd') / 1e9), NULL
FROM match_games, json_each(outcome, '$.counts') AS side
WHERE side.value ->> 'requests'
GROUP BY match, side.key;

-- In which of an agent's slots the game is played.
ALTER TABLE match_games ADD COLUMN slot INTEGER NOT NULL DEFAULT 0;
