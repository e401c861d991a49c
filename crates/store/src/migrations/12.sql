-- An agent's illegal move is stored with what made it illegal.

-- A review holds Stockfish's readings, and no longer the verdicts that follow from them; `to_12.rs` converts the older
-- ones. An imported game can have one too, so `game` is no longer bound to `games`.
CREATE TABLE new_reviews (
    game TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;
INSERT INTO new_reviews SELECT game, body FROM reviews;
DROP TABLE reviews;
ALTER TABLE new_reviews RENAME TO reviews;

-- A game's offer of a rematch, or the game that followed it, or the one that it followed.
CREATE TABLE rematches (
    game TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;
