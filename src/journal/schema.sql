-- Format 2, with `account.sql`. Every `body` is JSON, and every `day` is the UTC date by the kiosk's clock when the row was first written.

-- A scenario's and a menu's texts, with the settings that shape decisions.
CREATE TABLE stages (digest TEXT PRIMARY KEY, body TEXT NOT NULL);

-- `body` is how the visit opened. `state` is JSON too: where it stands, for as long as it is open.
CREATE TABLE visits (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  stage TEXT NOT NULL,
  began TEXT NOT NULL,
  day TEXT NOT NULL,
  is_open INTEGER NOT NULL,
  body TEXT NOT NULL,
  state TEXT
);

-- With no index beside it, an input changes one page.
CREATE TABLE inputs (
  visit INTEGER NOT NULL,
  step INTEGER NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (visit, step)
) WITHOUT ROWID;

-- `kind` is tab, order, print, command, alert or fact. An open tab has a second copy of its entries here, and an order
-- is here only until a kitchen answers it.
CREATE TABLE records (
  number INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  id TEXT NOT NULL,
  visit TEXT,
  day TEXT NOT NULL,
  is_open INTEGER NOT NULL,
  body TEXT NOT NULL,
  UNIQUE (kind, id)
);
