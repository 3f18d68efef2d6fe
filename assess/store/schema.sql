-- Version 1 of the study database. It stays as it is: later versions add to it.

CREATE TABLE settings (
  scale      TEXT NOT NULL,   -- as --scale spells it; empty until it is chosen
  highlights INTEGER NOT NULL -- 1 if people mark text rather than grade items
) STRICT;
INSERT INTO settings VALUES ('', 0);

CREATE TABLE people (
  id        INTEGER PRIMARY KEY,
  name      TEXT NOT NULL UNIQUE,
  role      TEXT NOT NULL,
  organiser INTEGER NOT NULL DEFAULT 0,
  secret    TEXT UNIQUE,      -- of the link; NULL for none
  assigned  INTEGER NOT NULL DEFAULT 0,
  done      INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE topics (
  id TEXT PRIMARY KEY, title TEXT NOT NULL, description TEXT NOT NULL, narrative TEXT NOT NULL
) STRICT;

-- The SHA-256 of each document's text when it was first judged.
CREATE TABLE documents (id TEXT PRIMARY KEY, hash TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE pool (
  topic TEXT NOT NULL, document TEXT NOT NULL, path TEXT NOT NULL,
  PRIMARY KEY (topic, document, path)
) STRICT, WITHOUT ROWID;

-- A sheet is one person's work on one document for one topic.
CREATE TABLE sheets (
  id       INTEGER PRIMARY KEY,
  topic    TEXT NOT NULL,
  document TEXT NOT NULL,
  person   INTEGER NOT NULL REFERENCES people,
  position INTEGER,           -- in the person's queue, from 1; NULL if not assigned
  done     INTEGER NOT NULL DEFAULT 0,
  version  INTEGER NOT NULL DEFAULT 0,
  request  TEXT NOT NULL DEFAULT '', -- that made this version, so that a retry is harmless
  UNIQUE (topic, document, person)
) STRICT;
CREATE UNIQUE INDEX queue ON sheets (person, position) WHERE position IS NOT NULL;
CREATE INDEX open_queue ON sheets (person, position) WHERE position IS NOT NULL AND done = 0;

CREATE TRIGGER count_progress AFTER UPDATE OF position, done ON sheets
WHEN new.position IS NOT NULL AND (old.position IS NULL OR old.done != new.done) BEGIN
  UPDATE people SET assigned = assigned + (old.position IS NULL),
    done = done + new.done - (old.done AND old.position IS NOT NULL) WHERE id = new.person;
END;

CREATE TABLE judgments (
  sheet        INTEGER NOT NULL REFERENCES sheets,
  path         TEXT NOT NULL,
  start        INTEGER NOT NULL,
  length       INTEGER NOT NULL,
  grade        TEXT NOT NULL,    -- empty beside a comment on an item without one
  origin       INTEGER NOT NULL, -- 0 direct, 1 inferred, 2 adjudicated
  comment      TEXT NOT NULL,
  characters   INTEGER NOT NULL,
  entry_point  INTEGER NOT NULL, -- -1 for none
  exhaustivity INTEGER NOT NULL, -- INEX 2005's: 0 none, 1, 2, 3 too small
  extra        TEXT NOT NULL,    -- an imported table's other columns, as JSON
  milliseconds INTEGER NOT NULL, -- spent on the page; 0 if not known
  time         TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  PRIMARY KEY (sheet, path, start, length)
) STRICT, WITHOUT ROWID;

-- Every judgment ever stored. A NULL grade is a withdrawal.
CREATE TABLE history (
  id INTEGER PRIMARY KEY, sheet INTEGER NOT NULL, path TEXT NOT NULL, start INTEGER NOT NULL, length INTEGER NOT NULL,
  grade TEXT, origin INTEGER NOT NULL, comment TEXT NOT NULL, entry_point INTEGER NOT NULL,
  milliseconds INTEGER NOT NULL, time TEXT NOT NULL
) STRICT;
CREATE TRIGGER note_judgment AFTER INSERT ON judgments BEGIN
  INSERT INTO history VALUES (NULL, new.sheet, new.path, new.start, new.length, new.grade, new.origin, new.comment, new.entry_point, new.milliseconds, new.time);
END;
CREATE TRIGGER note_withdrawal AFTER DELETE ON judgments BEGIN
  INSERT INTO history VALUES (NULL, old.sheet, old.path, old.start, old.length, NULL, old.origin, '', -1, 0, strftime('%Y-%m-%dT%H:%M:%fZ'));
END;

CREATE TABLE searches (
  id INTEGER PRIMARY KEY, person INTEGER NOT NULL REFERENCES people, topic TEXT NOT NULL, query TEXT NOT NULL,
  time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;
CREATE TABLE shown (
  search INTEGER NOT NULL REFERENCES searches, rank INTEGER NOT NULL, document TEXT NOT NULL, path TEXT NOT NULL,
  PRIMARY KEY (search, rank)
) STRICT, WITHOUT ROWID;
CREATE TABLE clicks (
  search INTEGER NOT NULL, rank INTEGER NOT NULL, time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  FOREIGN KEY (search, rank) REFERENCES shown
) STRICT;
CREATE INDEX clicks_by_result ON clicks (search, rank);
