-- What finished matches can be listed by: 'gaii:NAME' for each player, and 'league:NAME'.

CREATE TABLE match_labels (
    label    TEXT    NOT NULL,
    position INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    PRIMARY KEY (label, position)
) STRICT, WITHOUT ROWID;

CREATE INDEX match_labels_by_match ON match_labels (position);

CREATE VIEW labels_of_matches AS
    SELECT 'gaii:' || (player.value ->> 'gaii') AS label, position
    FROM matches, json_each(iif(json_valid(result), result, '{}'), '$.ranking') AS player
    WHERE player.type = 'object' AND player.value ->> 'gaii' IS NOT NULL
    UNION ALL SELECT 'league:' || league, position FROM matches JOIN league_matches USING (session_id)
    UNION ALL SELECT 'gaii:' || first_name, position FROM matches JOIN league_matches USING (session_id)
    UNION ALL SELECT 'gaii:' || second_name, position FROM matches JOIN league_matches USING (session_id);

CREATE TRIGGER label_match AFTER INSERT ON matches BEGIN
    INSERT INTO match_labels SELECT DISTINCT * FROM labels_of_matches WHERE position = NEW.position;
END;

INSERT INTO match_labels SELECT DISTINCT * FROM labels_of_matches;
