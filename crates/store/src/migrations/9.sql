-- The JSON gains puzzles, Chess960, a clock for each side, and what is known of an engine's failure.

-- A finished game's ECO code and name, or the empty text. It is null for a game of an earlier format.
ALTER TABLE games ADD COLUMN opening TEXT;
