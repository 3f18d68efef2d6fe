package store

import "hash/maphash"

// A study of version 1 or 2 has no checksums. It is verified by the values that it stores twice:
// indexes repeat their tables, and the history repeats the judgments.

func (tx *Tx) isLegacy() bool { return tx.version() < checksumVersion }

// verifyLegacyStudy checks all tables of such a study. It does nothing in a later version.
func (tx *Tx) verifyLegacyStudy() {
	if !tx.isLegacy() {
		return
	}
	tx.checkIntegrity("PRAGMA integrity_check(1)")
	tx.checkForeignKeys("PRAGMA foreign_key_check")
	tx.verifyJudgments()
}

// verifyLegacyTable checks the indexes and the foreign keys of table, if the study has it.
func (tx *Tx) verifyLegacyTable(table string) {
	if tx.row("SELECT 1 FROM sqlite_schema WHERE name = ?", table).into(new(int)) {
		tx.checkIntegrity("PRAGMA integrity_check(" + table + ")")
		tx.checkForeignKeys("PRAGMA foreign_key_check(" + table + ")")
	}
}

func (tx *Tx) checkForeignKeys(pragma string) {
	if tx.row(pragma).into(new(any), new(any), new(any), new(any)) {
		tx.reportDamage("a row refers to one that does not exist")
	}
}

// scanJudgments returns a scanner of the judgments, and a function that finishes it and checks its rows.
func (tx *Tx) scanJudgments() (judgments *rowScanner, verify func()) {
	if !tx.isLegacy() {
		judgments = tx.scanRange(judgmentColumns)
		return judgments, func() { tx.compareChecksum(judgmentColumns, judgments.finishChecksum()) }
	}
	expected := tx.replayHistory()
	judgments = tx.newScanner("judgments", []int{0, 1, 2, 3, 4, 5, 6, 8, 11, 12}) // historyColumns
	return judgments, func() {
		if judgments.finishChecksum() != expected {
			tx.reportDamage("the judgments do not match their history")
		}
	}
}

func (tx *Tx) verifyJudgments() {
	_, verify := tx.scanJudgments()
	verify()
}

// verifySheets finishes a scanner of sheetColumns, and checks its rows.
func (tx *Tx) verifySheets(sheets *rowScanner) {
	actual := sheets.finishChecksum()
	if !tx.isLegacy() {
		tx.compareChecksum(sheetColumns, actual)
	} else if actual != tx.newScanner(sheetIndexName, []int{3, 0, 1, 2}).finishChecksum() {
		tx.reportDamage("the table sheets does not match its index")
	}
}

// replayHistory returns the checksum of the last event of each judgment that is not withdrawn.
func (tx *Tx) replayHistory() (sum checksum) {
	var key struct {
		sheetID, start, length int64
		path                   string
	}
	var eventID int64
	var grade sqlValue
	// Adjacent events mostly have adjacent sheets, so a map per range of sheets stays in the CPU's cache.
	const sheetsPerShard = 800
	shards, seed := map[int64]map[uint64]uint32{}, maphash.MakeSeed()
	targets := []any{&eventID, &key.sheetID, &key.path, &key.start, &key.length, &grade}
	for history := tx.scanRange(historyColumns); history.scanNext(targets...); {
		crcByKeyHash := shards[key.sheetID/sheetsPerShard]
		if crcByKeyHash == nil {
			crcByKeyHash = make(map[uint64]uint32, sheetsPerShard)
			shards[key.sheetID/sheetsPerShard] = crcByKeyHash
		}
		if keyHash := maphash.Comparable(seed, key); grade.valueType == nullType {
			delete(crcByKeyHash, keyHash)
		} else {
			crcByKeyHash[keyHash] = history.rowCRC
		}
	}
	for _, crcByKeyHash := range shards {
		for _, crc := range crcByKeyHash {
			sum.addCRC(1, crc)
		}
	}
	return sum
}
