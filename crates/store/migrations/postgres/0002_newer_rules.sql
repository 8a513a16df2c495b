-- The release that knows only the first migration aborts any match of later rules that it takes, and
-- makes its replay with no view track. This migration keeps that release from starting, and these
-- triggers keep those of its nodes that are running from taking such a match.

CREATE FUNCTION skip_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';

CREATE TRIGGER keep_later_rules BEFORE UPDATE OF rules_version ON arenas FOR EACH ROW
    WHEN (OLD.epoch IS NULL AND NEW.rules_version < OLD.rules_version)
    EXECUTE FUNCTION skip_row();

CREATE TRIGGER keep_later_rules BEFORE UPDATE OF epoch ON matches FOR EACH ROW
    WHEN (OLD.rules_version > 2 AND current_setting('tickpit.rules_version', true) = '2')
    EXECUTE FUNCTION skip_row();

COMMENT ON COLUMN arenas.was_cut_off IS 'Unused. Nodes of schema 1 read it, so it stays while any may run.';
