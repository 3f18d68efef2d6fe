-- What version 3 adds to schema2.sql. migrate.go adds the triggers that refuse other writers.
-- The origin of a judgment may also be 3, a consensus.

-- For each entry of checksummedColumns in checksum.go: the number of rows, and the sum of their CRCs.
CREATE TABLE checksums (name TEXT PRIMARY KEY, row_count INTEGER NOT NULL, crc_sum INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- Random ids of the last two commits, which tie a -wal file to its study.
CREATE TABLE commit_ids (previous TEXT NOT NULL, latest TEXT NOT NULL) STRICT;

-- Every text that a topic has had. The time is empty for a text stored by an earlier version.
CREATE TABLE topic_history (
  id INTEGER PRIMARY KEY, topic TEXT NOT NULL, title TEXT NOT NULL, description TEXT NOT NULL, narrative TEXT NOT NULL,
  time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;
INSERT INTO topic_history SELECT NULL, id, title, description, narrative, '' FROM topics ORDER BY rowid;
