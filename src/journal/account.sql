-- The account's entries, which are kept for good. `body` has no guest's words. `words` is the whole entry, where that
-- differs, until its visit is erased. `time` is in Unix seconds, and `ordered` is the id of the order that it places.
CREATE TABLE account (
  number INTEGER PRIMARY KEY,
  visit TEXT NOT NULL,
  step INTEGER NOT NULL,
  time INTEGER NOT NULL,
  ordered TEXT,
  body TEXT NOT NULL,
  words TEXT,
  UNIQUE (visit, step)
);
CREATE INDEX account_by_time ON account (time);
CREATE INDEX account_by_order ON account (ordered) WHERE ordered IS NOT NULL;
CREATE INDEX account_with_words ON account (visit) WHERE words IS NOT NULL;
