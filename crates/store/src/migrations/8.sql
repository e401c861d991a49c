-- Tournaments. A run's terms may also name its openings, which a server of format 7 would ignore.

-- Each pairing of a tournament is a match.
ALTER TABLE matches ADD COLUMN tournament TEXT;
CREATE INDEX pairings ON matches (tournament) WHERE tournament IS NOT NULL;
