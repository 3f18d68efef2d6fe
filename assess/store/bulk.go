package store

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/assess/campaign/record"
)

// batchRows is how many rows one statement inserts. A transaction with few rows uses
// smallBatchRows, because preparing a statement costs as much as running it several times.
const batchRows, smallBatchRows = 128, 16

// batch inserts many rows, several in each statement.
type batch struct {
	tx *Tx
	// head starts the statement, and row has one row's values, with a ? for each argument.
	head, row string
	// size is the number of rows of the statement full.
	size int
	full string
	// args starts with sharedArgCount arguments that every row has, as ?1 and so on before its first ?.
	args           []any
	sharedArgCount int
	rows           int
}

func (b *batch) add(args ...any) {
	if b.args, b.rows = append(b.args, args...), b.rows+1; b.rows < b.size {
		return
	}
	if b.full == "" {
		b.full = b.head + " VALUES " + strings.Join(slices.Repeat([]string{b.row}, b.size), ", ")
	}
	b.tx.exec(b.full, b.args...)
	b.args, b.rows = b.args[:b.sharedArgCount], 0
}

// flush inserts the remaining rows one by one.
func (b *batch) flush() {
	if b.rows == 0 {
		return
	}
	text := b.head + " VALUES " + b.row
	sharedArgs, rowArgs := b.args[:b.sharedArgCount], b.args[b.sharedArgCount:]
	for args := range slices.Chunk(rowArgs, len(rowArgs)/b.rows) {
		b.tx.exec(text, slices.Concat(sharedArgs, args)...)
	}
	b.args, b.rows = b.args[:b.sharedArgCount], 0
}

// InsertAssignments stores many new assignments, outside any queue. Only PersonID, Topic,
// Document and Judgments are used.
func (tx *Tx) InsertAssignments(all []Assignment) {
	if len(all) == 0 {
		return
	}
	var last int64
	var now string
	tx.row("SELECT ifnull(max(id), 0), strftime('%Y-%m-%dT%H:%M:%fZ') FROM sheets").into(&last, &now)
	// One statement writes the history much faster than its trigger does, row by row, and
	// the checksums are faster without the hook. No other transaction sees the difference.
	// After a change of triggers, every connection parses the schema again.
	areTriggersSuspended, batchSize := len(all) > 4*batchRows, smallBatchRows
	if areTriggersSuspended {
		batchSize = batchRows
		defer tx.suspendTriggers("note_judgment", "count_inserted_assignment", "guard_sheets_INSERT", "guard_judgments_INSERT", "guard_history_INSERT")()
	}
	tx.recorder.disableHook()
	defer tx.recorder.enableHook()
	// SQLite gives the rows the ids that follow last.
	sheets := batch{tx: tx, size: batchSize, head: "INSERT INTO sheets (topic, document, person, version)", row: "(?, ?, ?, 1)"}
	var sheetSum, judgmentSum, historySum checksum
	var row []byte
	for index, a := range all {
		sheets.add(a.Topic, a.Document, a.PersonID)
		row = appendInteger(appendText(appendText(appendInteger(row[:0], last+1+int64(index)), a.Topic), a.Document), a.PersonID)
		sheetSum.addEncodedRow(row)
		tx.recorder.markChangedDocument(a.Topic, a.Document)
	}
	sheets.flush()
	const insert = "INSERT INTO judgments (time, sheet, " + judgmentFields + ", milliseconds)"
	plain := batch{tx: tx, size: batchSize, head: insert, row: "(?1, ?, ?, 0, 0, ?, 0, '', 0, -1, 0, '', 0)", args: []any{now}, sharedArgCount: 1}
	others := batch{tx: tx, size: batchSize, head: insert, row: "(?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)", args: []any{now}, sharedArgCount: 1}
	// The trigger writes the history in the order of insertion, which two batches would change.
	usesPlain := areTriggersSuspended || !slices.ContainsFunc(all, func(a Assignment) bool { return slices.ContainsFunc(a.Judgments, hasDetails) })
	for index, a := range all {
		id := last + 1 + int64(index)
		for _, j := range a.Judgments {
			if usesPlain && !hasDetails(j) {
				plain.add(id, string(j.Path), j.Grade)
			} else {
				others.add(listValues(id, j)...)
			}
			row = addJudgmentChecksums(&judgmentSum, &historySum, row, id, j, now)
		}
	}
	plain.flush()
	others.flush()
	if areTriggersSuspended {
		tx.exec(`INSERT INTO history SELECT NULL, sheet, path, start, length, grade, origin, comment, entry_point, milliseconds, time
			FROM judgments WHERE sheet > ? ORDER BY sheet`, last)
	}
	tx.recorder.addChecksum(sheetColumns, sheetSum)
	tx.recorder.addChecksum(judgmentColumns, judgmentSum)
	tx.recorder.addChecksum(historyColumns, historySum)
	tx.recorder.addRow(queueColumns, int64(len(all)), nil, 0, 1, "")
}

// addJudgmentChecksums adds the rows of a new, untimed judgment to the checksums of judgmentColumns
// and historyColumns. It returns buffer for reuse.
func addJudgmentChecksums(judgmentSum, historySum *checksum, buffer []byte, assignmentID int64, j record.Judgment, time string) []byte {
	if !j.HasEntryPoint {
		j.EntryPoint = -1
	}
	buffer = appendText(appendInteger(buffer[:0], assignmentID), string(j.Path))
	buffer = appendInteger(appendInteger(buffer, int64(j.Offset)), int64(j.Length))
	buffer = appendText(appendInteger(appendText(buffer, j.Grade), int64(j.Origin)), j.Comment)
	sharedSize := len(buffer)
	buffer = appendInteger(appendInteger(buffer, int64(j.Characters)), int64(j.EntryPoint))
	buffer = appendText(appendInteger(buffer, int64(j.Exhaustivity)), j.ExtraJSON)
	judgmentSum.addEncodedRow(buffer)
	buffer = appendText(appendInteger(appendInteger(buffer[:sharedSize], int64(j.EntryPoint)), 0), time)
	historySum.addEncodedRow(buffer)
	return buffer
}

// hasDetails reports whether j has more than a path and a grade.
func hasDetails(j record.Judgment) bool { return j != record.Judgment{Path: j.Path, Grade: j.Grade} }

// suspendTriggers drops the named triggers, and returns a function that creates them again.
func (tx *Tx) suspendTriggers(names ...string) (restore func()) {
	definitions := make([]string, len(names))
	for i, name := range names {
		tx.row("SELECT sql FROM sqlite_schema WHERE name = ?", name).into(&definitions[i])
		tx.execScript("DROP TRIGGER " + name)
	}
	return func() { tx.execScript(strings.Join(definitions, "; ")) }
}
