-- In the order of games, each move would rewrite a page of its own. In the order of arrival, the moves of a commit
-- share one. So events come here first, and are filed in bulk.
CREATE TABLE recent_events (
    game   INTEGER NOT NULL REFERENCES games,
    number INTEGER NOT NULL,
    body   TEXT    NOT NULL
) STRICT;

ALTER TABLE events RENAME TO filed_events;

CREATE VIEW events AS SELECT * FROM filed_events UNION ALL SELECT * FROM recent_events;
