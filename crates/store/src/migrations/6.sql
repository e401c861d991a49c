-- A machine is a spec, whatever its kind.
ALTER TABLE games ADD COLUMN white_player TEXT;
ALTER TABLE games ADD COLUMN black_player TEXT;
UPDATE games SET
    white_player = CASE white_type
        WHEN 'engine' THEN white_engine || ':' || white_level
        WHEN 'jev' THEN 'jev:' || white_strategy
        WHEN 'sparring' THEN 'sparring:' || white_rung
        WHEN 'uci' THEN 'uci' END,
    black_player = CASE black_type
        WHEN 'engine' THEN black_engine || ':' || black_level
        WHEN 'jev' THEN 'jev:' || black_strategy
        WHEN 'sparring' THEN 'sparring:' || black_rung
        WHEN 'uci' THEN 'uci' END;
ALTER TABLE games DROP COLUMN white_strategy;
ALTER TABLE games DROP COLUMN black_strategy;
ALTER TABLE games DROP COLUMN white_rung;
ALTER TABLE games DROP COLUMN black_rung;

-- Who exactly plays a run. One that began without it gains it when it is resumed.
ALTER TABLE matches ADD COLUMN identities TEXT;
-- Why it ended before its time.
ALTER TABLE matches ADD COLUMN stopped TEXT;
