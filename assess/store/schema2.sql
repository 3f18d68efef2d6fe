-- What version 2 adds to schema.sql. A change here needs a new version and a migration.

-- A search that followed another. One without a row here is the first of its visit.
CREATE TABLE refinements (
  search  INTEGER PRIMARY KEY REFERENCES searches,
  visit   INTEGER NOT NULL REFERENCES searches, -- the first search
  clicked INTEGER NOT NULL,                     -- 1 in the lattice, 0 if it was typed
  terms   TEXT NOT NULL                         -- those clicked, or the words that are new
) STRICT;

-- An element that was opened from a result, and is not itself in the list.
CREATE TABLE opened (
  search INTEGER NOT NULL, rank INTEGER NOT NULL, document TEXT NOT NULL, path TEXT NOT NULL,
  time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  PRIMARY KEY (search, document, path),
  FOREIGN KEY (search, rank) REFERENCES shown
) STRICT, WITHOUT ROWID;
