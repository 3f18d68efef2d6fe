package store

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
)

// AddTo adds the study's judgments to a builder; as those of owner, unless that is empty.
// With extras they carry their comments, and the other columns that they were imported with.
func (tx *Tx) AddTo(b *assess.Builder, owner string, extras bool) error {
	b.Source(tx.path, "study database")
	if drawnCount, poolSize := tx.GetSampleSize(); drawnCount < poolSize {
		b.SetSampledPoolSize(poolSize)
	}
	for _, judge := range tx.ListModelJudges() {
		b.AddModelJudge(judge.ModelJudge)
	}
	people := map[int64]record.Person{}
	for _, p := range tx.People() {
		people[p.ID] = p
	}
	var sheet sheetKey
	var person record.Person
	var r assess.Record
	var sheetID int64
	var m record.Judgment
	sheets, sheetTargets := tx.scanRange(sheetColumns), sheet.listTargets()
	judgments, verifyJudgments := tx.scanJudgments()
	targets := append([]any{&sheetID}, listScanTargets(&m)...)
	var err error
	hasPersonJudgment := false
	// Both tables are in the order of sheet ids, so this is a merge join.
	for judgments.scanNext(targets...) {
		for sheet.id < sheetID && sheets.scanNext(sheetTargets...) {
			person = people[sheet.person]
		}
		if sheet.id != sheetID {
			tx.reportDamage("a judgment has no sheet")
		}
		// After an error the scan continues, because the checksums may show its cause.
		if err == nil {
			r.Topic, r.Document, r.Assessor, r.Role = sheet.topic, sheet.document, cmp.Or(owner, person.Name), person.Role
			hasPersonJudgment = hasPersonJudgment || person.Role != assess.RoleModel && m.Origin != assess.Adjudicated
			err = tx.addRecord(b, &r, decodeEntryPoint(m), extras)
		}
	}
	b.SetAwaitingPeople(!hasPersonJudgment && tx.ExpectsPeople())
	tx.verifySheets(sheets)
	verifyJudgments()
	return err
}

// sheetKey is a row of sheetColumns.
type sheetKey struct {
	id, person      int64
	topic, document string
}

func (k *sheetKey) listTargets() []any { return []any{&k.id, &k.topic, &k.document, &k.person} }

// addRecord completes r with the values of m, and adds it to b.
func (tx *Tx) addRecord(b *assess.Builder, r *assess.Record, m record.Judgment, extras bool) error {
	r.Path, r.Offset, r.Length, r.Grade, r.Origin, r.Details, r.Extra = string(m.Path), m.Offset, m.Length, m.Grade, m.Origin, m.Details, nil
	if extras && m.ExtraJSON != "" {
		if err := json.Unmarshal([]byte(m.ExtraJSON), &r.Extra); err != nil {
			return &Failure{tx.path, &DamageError{err.Error()}}
		}
	}
	if extras && m.Comment != "" {
		r.Extra = append(r.Extra, assess.Field{Name: record.CommentColumn, Value: m.Comment})
	}
	return b.Add(r)
}

// Changes returns a number that grows with every change to the judgments.
func (tx *Tx) Changes() (n int64) {
	tx.row("SELECT ifnull(max(id), 0) FROM history").into(&n)
	return n
}

// ListChangedAssignments returns the ids of the assignments whose judgments changed after
// [Tx.Changes] returned changeCount. An id can occur more than once.
func (tx *Tx) ListChangedAssignments(changeCount int64) (assignmentIDs []int64) {
	var id int64
	for range tx.row("SELECT sheet FROM history WHERE id > ?", changeCount).each(&id) {
		assignmentIDs = append(assignmentIDs, id)
	}
	return assignmentIDs
}

// ListDurations returns the time spent on each timed judgment in the history, by person id.
func (tx *Tx) ListDurations() map[int64][]time.Duration {
	durations := map[int64][]time.Duration{}
	var personID, milliseconds int64
	for range tx.row("SELECT person, milliseconds FROM history CROSS JOIN sheets ON sheet = sheets.id WHERE milliseconds > 0").each(&personID, &milliseconds) {
		durations[personID] = append(durations[personID], time.Duration(milliseconds)*time.Millisecond)
	}
	return durations
}

// History returns every change to the judgments, in order.
func (tx *Tx) History() (events []record.Event) {
	if tx.isLegacy() {
		tx.verifyJudgments()
	}
	names := map[int64]string{}
	for _, p := range tx.People() {
		names[p.ID] = p.Name
	}
	sheets := map[int64]sheetKey{}
	var sheet sheetKey
	sheetScanner, sheetTargets := tx.scanRange(sheetColumns), sheet.listTargets()
	for sheetScanner.scanNext(sheetTargets...) {
		sheets[sheet.id] = sheet
	}
	var e record.Event
	var eventID, sheetID int64
	var grade sqlValue
	history := tx.scanRange(historyColumns)
	targets := []any{&eventID, &sheetID, (*string)(&e.Path), &e.Offset, &e.Length, &grade, (*uint8)(&e.Origin), &e.Comment, &e.EntryPoint, &e.Milliseconds, &e.Time}
	for history.scanNext(targets...) {
		sheet, exists := sheets[sheetID]
		if !exists {
			tx.reportDamage("an event of the history has no sheet")
		}
		e.Topic, e.Document, e.Assessor, e.Withdrawn = sheet.topic, sheet.document, names[sheet.person], grade.valueType == nullType
		if e.Grade = ""; grade.valueType == textType {
			e.Grade = grade.text
		}
		e.Judgment = decodeEntryPoint(e.Judgment)
		events = append(events, e)
	}
	tx.verifySheets(sheetScanner)
	tx.compareChecksum(historyColumns, history.finishChecksum())
	return events
}
