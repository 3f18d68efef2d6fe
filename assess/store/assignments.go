package store

import (
	"cmp"
	"time"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
)

// Assignment is one person's work on one document for one topic: a row of the table sheets.
type Assignment struct {
	// ID is 0 until the assignment is stored.
	ID, PersonID    int64
	Topic, Document string
	// Position is the index in the person's queue, from 1; 0 outside the queue.
	Position int
	Done     bool
	// Version counts the revisions, and RequestID identifies the last.
	Version   int
	RequestID string
	Judgments []record.Judgment
}

const judgmentFields = "path, start, length, grade, origin, comment, characters, entry_point, exhaustivity, extra"

// listScanTargets returns the targets for a row of judgmentFields. Pass j to decodeEntryPoint afterwards.
func listScanTargets(j *record.Judgment) []any {
	return []any{(*string)(&j.Path), &j.Offset, &j.Length, &j.Grade, (*uint8)(&j.Origin), &j.Comment, &j.Characters, &j.EntryPoint, (*uint8)(&j.Exhaustivity), &j.ExtraJSON}
}

// listValues returns assignmentID, followed by the values of judgmentFields.
func listValues(assignmentID int64, j record.Judgment) []any {
	if !j.HasEntryPoint {
		j.EntryPoint = -1
	}
	return []any{assignmentID, string(j.Path), j.Offset, j.Length, j.Grade, int(j.Origin), j.Comment, j.Characters, j.EntryPoint, int(j.Exhaustivity), j.ExtraJSON}
}

// decodeEntryPoint converts the stored entry point, which is -1 for none.
func decodeEntryPoint(j record.Judgment) record.Judgment {
	j.HasEntryPoint, j.EntryPoint = j.EntryPoint >= 0, max(0, j.EntryPoint)
	return j
}

// GetAssignment returns a person's assignment, which is empty if it is not stored.
func (tx *Tx) GetAssignment(personID int64, topic, document string) Assignment {
	if tx.resolveStagedChange(topic, document) != nil {
		if a, exists := tx.ListAssignments(topic, document)[personID]; exists {
			return a
		}
	}
	a := Assignment{PersonID: personID, Topic: topic, Document: document}
	if !tx.row("SELECT id, ifnull(position, 0), done, version, request FROM sheets WHERE topic = ? AND document = ? AND person = ?", topic, document, personID).into(&a.ID, &a.Position, &a.Done, &a.Version, &a.RequestID) {
		return a
	}
	var j record.Judgment
	for range tx.row("SELECT "+judgmentFields+" FROM judgments WHERE sheet = ?", a.ID).each(listScanTargets(&j)...) {
		a.Judgments = append(a.Judgments, decodeEntryPoint(j))
	}
	return a
}

// ListAssignments returns the stored assignments of a document, by person id.
func (tx *Tx) ListAssignments(topic, document string) map[int64]Assignment {
	stagedChange := tx.resolveStagedChange(topic, document)
	assignments := map[int64]Assignment{}
	a := Assignment{Topic: topic, Document: document}
	var j record.Judgment
	var hasJudgment bool
	// The driver scans an int without reflection, unlike a uint8.
	var origin, exhaustivity int
	targets := []any{&a.PersonID, &a.ID, &a.Position, &a.Done, &a.Version, &a.RequestID, &hasJudgment,
		(*string)(&j.Path), &j.Offset, &j.Length, &j.Grade, &origin, &j.Comment, &j.Characters, &j.EntryPoint, &exhaustivity, &j.ExtraJSON}
	for range tx.row(`SELECT person, id, ifnull(position, 0), done, version, request, sheet IS NOT NULL, ifnull(path, ''), ifnull(start, 0), ifnull(length, 0), ifnull(grade, ''),
		ifnull(origin, 0), ifnull(comment, ''), ifnull(characters, 0), ifnull(entry_point, 0), ifnull(exhaustivity, 0), ifnull(extra, '')
		FROM sheets LEFT JOIN judgments ON sheet = id WHERE topic = ? AND document = ?`, topic, document).each(targets...) {
		a.Judgments = assignments[a.PersonID].Judgments
		if hasJudgment {
			j.Origin, j.Exhaustivity = assess.Origin(origin), assess.Exhaustivity(exhaustivity)
			a.Judgments = append(a.Judgments, decodeEntryPoint(j))
		}
		assignments[a.PersonID] = a
	}
	if stagedChange != nil {
		tx.overlayChange(stagedChange, assignments)
	}
	return assignments
}

// HasAssignments reports whether topic has any stored assignment.
func (tx *Tx) HasAssignments(topic string) bool {
	return tx.row("SELECT 1 FROM sheets WHERE topic = ?", topic).into(new(int))
}

// FindAssignmentAt returns the assignment at position in a person's queue.
func (tx *Tx) FindAssignmentAt(personID int64, position int) (Assignment, bool) {
	var topic, document string
	if !tx.row("SELECT topic, document FROM sheets WHERE person = ? AND position = ?", personID, position).into(&topic, &document) {
		return Assignment{}, false
	}
	return tx.GetAssignment(personID, topic, document), true
}

// FindNextIncomplete returns the first position greater than after whose assignment is
// incomplete. It wraps around to the start of the queue, and returns 0 if there is none.
func (tx *Tx) FindNextIncomplete(personID int64, after int) (position int) {
	for _, from := range []int{after, 0} {
		if tx.row("SELECT position FROM sheets INDEXED BY open_queue WHERE person = ? AND position > ? AND done = 0 ORDER BY position LIMIT 1", personID, from).into(&position) {
			break
		}
	}
	return position
}

// SetQueuePosition stores a, if it is new, and sets its position and whether it is done.
func (tx *Tx) SetQueuePosition(a Assignment, position int, done bool) {
	if a.ID == 0 {
		a.ID = tx.exec("INSERT INTO sheets (topic, document, person) VALUES (?, ?, ?)", a.Topic, a.Document, a.PersonID)
	}
	tx.exec("UPDATE sheets SET position = ?, done = ? WHERE id = ?", position, done, a.ID)
}

// Revision is new content for an assignment.
type Revision struct {
	Judgments []record.Judgment
	Done      bool
	RequestID string
	// Duration is the time that the person spent on the change.
	Duration time.Duration
}

// ReviseAssignment replaces the judgments of an assignment that this transaction read, and
// returns the result. Unchanged judgments keep their time, and add nothing to the history.
func (tx *Tx) ReviseAssignment(a Assignment, r Revision) Assignment {
	if a.ID == 0 {
		a.ID = tx.exec("INSERT INTO sheets (topic, document, person, done, version, request) VALUES (?, ?, ?, ?, 1, ?)", a.Topic, a.Document, a.PersonID, r.Done, r.RequestID)
	} else {
		tx.exec("UPDATE sheets SET done = ?, version = version + 1, request = ? WHERE id = ?", r.Done, r.RequestID, a.ID)
	}
	unmatched := make(map[record.Location]record.Judgment, len(a.Judgments))
	for _, j := range a.Judgments {
		unmatched[j.Location()] = j
	}
	for _, j := range r.Judgments {
		previous, exists := unmatched[j.Location()]
		delete(unmatched, j.Location())
		j.ExtraJSON = cmp.Or(j.ExtraJSON, previous.ExtraJSON)
		if exists && previous == j {
			continue
		}
		// The first direct grade that changed gets the whole duration.
		var duration time.Duration
		if j.Origin == assess.Direct && j.Grade != previous.Grade {
			duration, r.Duration = r.Duration, 0
		}
		tx.exec("INSERT OR REPLACE INTO judgments (sheet, "+judgmentFields+", milliseconds) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", append(listValues(a.ID, j), duration.Milliseconds())...)
	}
	for _, j := range a.Judgments {
		if _, isRemoved := unmatched[j.Location()]; isRemoved {
			tx.exec("DELETE FROM judgments WHERE sheet = ? AND path = ? AND start = ? AND length = ?", a.ID, string(j.Path), j.Offset, j.Length)
		}
	}
	a.Judgments, a.Done, a.RequestID, a.Version = r.Judgments, r.Done, r.RequestID, a.Version+1
	return a
}
