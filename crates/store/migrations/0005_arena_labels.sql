-- Finished matches can be searched by their arena: 'arena:NAME' and 'arena:ID'.

CREATE VIEW arena_labels_of_matches AS
    SELECT 'arena:' || arena_id AS label, position FROM matches
    UNION ALL SELECT 'arena:' || coalesce(iif(json_valid(result), result, '{}') ->> 'name', ''), position FROM matches;

CREATE TRIGGER label_match_with_arena AFTER INSERT ON matches BEGIN
    INSERT INTO match_labels SELECT DISTINCT * FROM arena_labels_of_matches WHERE position = NEW.position;
END;

INSERT INTO match_labels SELECT DISTINCT * FROM arena_labels_of_matches;
