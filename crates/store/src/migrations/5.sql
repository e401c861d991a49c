-- A run's games can outnumber all others by thousands to one, so the others get an index of their own.
ALTER TABLE games ADD COLUMN in_run INTEGER NOT NULL DEFAULT 0;
UPDATE games SET in_run = 1 WHERE id IN (SELECT game FROM match_games);
CREATE INDEX games_outside_runs ON games (seq) WHERE NOT in_run;
