package store

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// columnRange is a run of adjacent columns of a table that one checksum covers.
type columnRange struct {
	name, table string
	firstIndex  int
	columns     string
}

func (c *columnRange) countColumns() int { return strings.Count(c.columns, ",") + 1 }

// These ranges are the columns that a read of all judgments, or of the history, needs. Such a
// read therefore verifies the rows that it scans, without a second pass.
var (
	sheetColumns    = &columnRange{"sheets", "sheets", 0, "id, topic, document, person"}
	judgmentColumns = &columnRange{"judgments", "judgments", 0, "sheet, " + judgmentFields}
	historyColumns  = &columnRange{"history", "history", 1, "sheet, path, start, length, grade, origin, comment, entry_point, milliseconds, time"}
	queueColumns    = &columnRange{"queues", "sheets", 4, "position, done, version, request"}
)

// checksummedColumns is part of the stored format.
var checksummedColumns = slices.Concat(version3Columns, version4Columns)

// listChecksummedColumns returns the prefix of checksummedColumns that a study of studyVersion has.
func listChecksummedColumns(studyVersion int) []*columnRange {
	switch {
	case studyVersion < checksumVersion:
		return nil
	case studyVersion == checksumVersion:
		return version3Columns
	}
	return checksummedColumns
}

var version3Columns = []*columnRange{
	sheetColumns, judgmentColumns, historyColumns, queueColumns,
	{"settings", "settings", 0, "scale, highlights"},
	{"people", "people", 0, "id, name, role, organiser, secret, assigned, done"},
	{"topics", "topics", 0, "id, title, description, narrative"},
	{"topic_history", "topic_history", 0, "id, topic, title, description, narrative, time"},
	{"documents", "documents", 0, "id, hash"},
	{"pool", "pool", 0, "topic, document, path"},
	{"searches", "searches", 0, "id, person, topic, query, time"},
	{"shown", "shown", 0, "search, rank, document, path"},
	{"clicks", "clicks", 0, "search, rank, time"},
	{"refinements", "refinements", 0, "search, visit, clicked, terms"},
	{"opened", "opened", 0, "search, rank, document, path, time"},
}

// version4Columns are the ranges of schema4.sql. Their values are integers, text or NULL.
var version4Columns = []*columnRange{
	{"guidelines", "guidelines", 0, "label, text"},
	{"gold", "gold", 0, "topic, document, path, grade, assignable"},
	{"gold_policy", "gold_policy", 0, "document_count, share, seed"},
	{"gold_assignments", "gold_assignments", 0, "sheet"},
	{"removed_assignments", "removed_assignments", 0, "sheet"},
	{"model_judges", "model_judges", 0, "person, model, prompt_hash, parameters, requested_parameters, prompt"},
	{"model_replies", "model_replies", 0, "request_hash, reply"},
	{"links", "links", 0, "person, token_hash, encrypted_token"},
	{"staged_import", "staged_import", 0, "id, owner, heartbeat, person_ids"},
	{"staged_chunks", "staged_chunks", 0, "id, topic, document"}, // changes has its own CRC
	{"changed_documents", "changed_documents", 0, "topic, document"},
	{"pending_vacuum", "pending_vacuum", 0, "id"},
	{"log_keys", "log_keys", 0, "person, key, search"},
	{"study_id", "study_id", 0, "id"},
	{"sample", "sample", 0, "drawn_count, pool_size, design"},
	{"sample_rankings", "sample_rankings", 0, "rankings"},
	{"sample_predictions", "sample_predictions", 0, "id, scale, predictions"},
	{"model_pool", "model_pool", 0, "topic, document, path"},
}

// checksum is independent of the order of rows, so a write updates it in constant time.
type checksum struct{ rowCount, crcSum int64 }

// addCRC adds rowCount equal rows. A negative rowCount subtracts them.
func (sum *checksum) addCRC(rowCount int64, crc uint32) {
	sum.rowCount += rowCount
	sum.crcSum += rowCount * int64(crc)
}

// addEncodedRow adds a row in the encoding of appendValue.
func (sum *checksum) addEncodedRow(row []byte) { sum.addCRC(1, crc32.Checksum(row, crcTable)) }

var crcTable = crc32.MakeTable(crc32.Castagnoli)

// rowHasher computes the CRC-32C of rows, reusing one buffer.
type rowHasher struct{ buffer []byte }

// addRow adds rowCount rows with values to sum. A negative rowCount subtracts them.
func (h *rowHasher) addRow(sum *checksum, rowCount int64, values []any) {
	h.buffer = h.buffer[:0]
	for _, value := range values {
		h.buffer = appendValue(h.buffer, value)
	}
	sum.addCRC(rowCount, crc32.Checksum(h.buffer, crcTable))
}

// appendValue encodes an SQL value, or the scan target that holds one.
func appendValue(buffer []byte, value any) []byte {
	switch v := value.(type) {
	case *string:
		return appendText(buffer, *v)
	case string:
		return appendText(buffer, v)
	case *int:
		return appendInteger(buffer, int64(*v))
	case int:
		return appendInteger(buffer, int64(v))
	case *int64:
		return appendInteger(buffer, *v)
	case int64:
		return appendInteger(buffer, v)
	case *uint8:
		return appendInteger(buffer, int64(*v))
	case *any:
		return appendValue(buffer, *v)
	case nil:
		return append(buffer, 'n')
	}
	return append(buffer, '?') // a real or a blob, which only a damaged row has
}

func appendText(buffer []byte, text string) []byte {
	return append(binary.AppendUvarint(append(buffer, 't'), uint64(len(text))), text...)
}

func appendInteger(buffer []byte, n int64) []byte { return binary.AppendVarint(append(buffer, 'i'), n) }

// changeRecorder collects the checksum deltas of the writer's current transaction.
type changeRecorder struct {
	connection sqlite.HookRegisterer
	hasher     rowHasher
	deltas     map[*columnRange]checksum
	// changedDocuments is nil unless an import is being staged.
	changedDocuments map[documentKey]bool
	err              error
}

func (r *changeRecorder) clearDeltas() {
	r.deltas, r.changedDocuments, r.err = map[*columnRange]checksum{}, nil, nil
}

// topicColumnIndexes has the ranges on which an import's change of a document depends, with the
// index of the topic. The document follows it. Every change of a judgment also updates its sheet.
var topicColumnIndexes = map[string]int{"sheets": 1, "pool": 0, "gold": 0}

func (r *changeRecorder) enableHook()  { r.connection.RegisterPreUpdateHook(r.recordChange) }
func (r *changeRecorder) disableHook() { r.connection.RegisterPreUpdateHook(nil) }

func (r *changeRecorder) addChecksum(c *columnRange, sum checksum) {
	delta := r.deltas[c]
	r.deltas[c] = checksum{delta.rowCount + sum.rowCount, delta.crcSum + sum.crcSum}
}

func (r *changeRecorder) addRow(c *columnRange, rowCount int64, values ...any) {
	var sum checksum
	r.hasher.addRow(&sum, rowCount, values)
	r.addChecksum(c, sum)
	if r.changedDocuments == nil {
		return
	}
	if index, hasDocument := topicColumnIndexes[c.name]; hasDocument {
		r.markChangedDocument(fmt.Sprint(values[index]), fmt.Sprint(values[index+1]))
	}
}

func (r *changeRecorder) markChangedDocument(topic, document string) {
	if r.changedDocuments != nil {
		r.changedDocuments[documentKey{topic, document}] = true
	}
}

// recordChange is SQLite's pre-update hook, which also sees the rows that triggers change.
func (r *changeRecorder) recordChange(change sqlite.SQLitePreUpdateData) {
	if change.Op != sqlite3.SQLITE_INSERT {
		r.addTableRow(change.TableName, -1, change.Old)
	}
	if change.Op != sqlite3.SQLITE_DELETE {
		r.addTableRow(change.TableName, 1, change.New)
	}
}

// addTableRow calls addRow for each range of table, with the columns that readRow gives.
func (r *changeRecorder) addTableRow(table string, rowCount int64, readRow func(values ...any) error) {
	ranges := rangesByTable[table]
	if len(ranges) == 0 {
		return
	}
	lastRange := ranges[len(ranges)-1]
	values := make([]any, lastRange.firstIndex+lastRange.countColumns())
	r.err = cmp.Or(r.err, readRow(values...))
	for _, c := range ranges {
		r.addRow(c, rowCount, values[c.firstIndex:][:c.countColumns()]...)
	}
}

// rangesByTable has the ranges of each table in the order of its columns.
var rangesByTable = func() map[string][]*columnRange {
	ranges := map[string][]*columnRange{}
	for _, c := range checksummedColumns {
		ranges[c.table] = append(ranges[c.table], c)
	}
	return ranges
}()

// storeChecksums applies the transaction's deltas to the stored checksums.
func (tx *Tx) storeChecksums() {
	tx.waitForInsert()
	tx.err = cmp.Or(tx.err, tx.recorder.err)
	for c, delta := range tx.recorder.deltas {
		if delta != (checksum{}) {
			tx.exec("UPDATE checksums SET row_count = row_count + ?, crc_sum = crc_sum + ? WHERE name = ?", delta.rowCount, delta.crcSum, c.name)
		}
	}
}

// resetChecksums stores the checksums of ranges, computed from the rows as they are.
func (tx *Tx) resetChecksums(ranges []*columnRange) {
	for _, c := range ranges {
		sum := tx.computeChecksum(c)
		tx.exec("INSERT OR REPLACE INTO checksums VALUES (?, ?, ?)", c.name, sum.rowCount, sum.crcSum)
		delete(tx.recorder.deltas, c)
	}
}

func (tx *Tx) computeChecksum(c *columnRange) (sum checksum) {
	if _, isLarge := scannedColumnCounts[c.table]; isLarge {
		return tx.scanRange(c).finishChecksum()
	}
	return tx.queryChecksum(c)
}

// queryChecksum is computeChecksum for any table.
func (tx *Tx) queryChecksum(c *columnRange) (sum checksum) {
	targets := make([]any, c.countColumns())
	for i := range targets {
		targets[i] = new(any)
	}
	var hasher rowHasher
	for range tx.row("SELECT " + c.columns + " FROM " + c.table + " NOT INDEXED").each(targets...) {
		hasher.addRow(&sum, 1, targets)
	}
	return sum
}

// compareChecksum fails the transaction if actual is not the stored checksum of c. A study of
// version 1 or 2 stores none.
func (tx *Tx) compareChecksum(c *columnRange, actual checksum) {
	if tx.version() < checksumVersion {
		return
	}
	var expected checksum
	isStored := tx.row("SELECT row_count, crc_sum FROM checksums WHERE name = ?", c.name).into(&expected.rowCount, &expected.crcSum)
	if tx.recorder != nil {
		expected.rowCount += tx.recorder.deltas[c].rowCount
		expected.crcSum += tx.recorder.deltas[c].crcSum
	}
	if !isStored || actual != expected {
		tx.reportDamage(fmt.Sprintf("the table %s does not match its checksum", c.table))
	}
}
