-- `kept` lists the latest days on which anything was stored. Counting those, and not the calendar's, means that a
-- clock that leaps ahead erases nothing.
DELETE FROM records WHERE NOT is_open AND day NOT IN kept;
DELETE FROM visits WHERE NOT is_open AND day NOT IN kept
  AND id NOT IN (SELECT visit FROM records WHERE is_open AND visit IS NOT NULL);
DELETE FROM inputs WHERE visit NOT IN (SELECT number FROM visits);
UPDATE account SET words = NULL WHERE words IS NOT NULL AND visit NOT IN (SELECT id FROM visits)
  AND visit NOT IN (SELECT visit FROM records WHERE is_open AND visit IS NOT NULL);
DELETE FROM stages WHERE digest NOT IN (SELECT stage FROM visits);
DROP TABLE kept;
