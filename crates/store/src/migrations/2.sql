-- Jev seats. Their events are new too, which is why a server of format 1 must not open this file.
ALTER TABLE games ADD COLUMN white_strategy TEXT;
ALTER TABLE games ADD COLUMN black_strategy TEXT;
-- A mock has stood in for a judge or a planner.
ALTER TABLE games ADD COLUMN mock INTEGER NOT NULL DEFAULT 0;
