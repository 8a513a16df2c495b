-- What finished matches can be listed by: 'gaii:NAME' for each player, and 'league:NAME'. A trigger
-- fills it, so that it also has the matches of nodes of the release before.

CREATE TABLE match_labels (
    label    text COLLATE "C",
    position bigint REFERENCES matches ON DELETE CASCADE,
    PRIMARY KEY (label, position)
);

CREATE INDEX match_labels_by_match ON match_labels (position);

-- A pattern finds the names, since a result that PostgreSQL cannot read as JSON must still be stored.
CREATE VIEW labels_of_matches AS
    SELECT 'gaii:' || (player[1]::json #>> '{}') AS label, position
    FROM matches, regexp_matches(result, '"gaii":("(?:[^"\\]|\\["\\])*")', 'g') AS player
    UNION ALL SELECT 'league:' || league, position FROM matches JOIN league_matches USING (session_id)
    UNION ALL SELECT 'gaii:' || first_name, position FROM matches JOIN league_matches USING (session_id)
    UNION ALL SELECT 'gaii:' || second_name, position FROM matches JOIN league_matches USING (session_id);

CREATE FUNCTION label_match() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO match_labels SELECT DISTINCT * FROM labels_of_matches WHERE position = NEW.position;
    RETURN NULL;
END $$;

CREATE TRIGGER label_match AFTER INSERT ON matches FOR EACH ROW EXECUTE FUNCTION label_match();

INSERT INTO match_labels SELECT DISTINCT * FROM labels_of_matches;
