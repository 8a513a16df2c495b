-- Finished matches can be searched by their arena: 'arena:NAME' and 'arena:ID'.

-- A result's own name is its first. As for players, a pattern finds it.
CREATE VIEW arena_labels_of_matches AS
    SELECT 'arena:' || arena_id AS label, position FROM matches
    UNION ALL SELECT 'arena:' || coalesce(substring(result FROM '"name":("(?:[^"\\]|\\["\\])*")')::json #>> '{}', ''), position
    FROM matches;

CREATE FUNCTION label_match_with_arena() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO match_labels SELECT DISTINCT * FROM arena_labels_of_matches WHERE position = NEW.position;
    RETURN NULL;
END $$;

CREATE TRIGGER label_match_with_arena AFTER INSERT ON matches FOR EACH ROW EXECUTE FUNCTION label_match_with_arena();

INSERT INTO match_labels SELECT DISTINCT * FROM arena_labels_of_matches;
