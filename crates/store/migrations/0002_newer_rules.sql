-- No table changes. A release that knows only the first migration would abort the matches of later
-- rules, and this makes it refuse the folder.

SELECT 1;
