package store

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/elements"
)

// DocumentChange is what an import does to one document for one topic.
type DocumentChange struct {
	Topic, Document string
	Assignments     []AssignmentChange
	// textHash is "" if the import has no text for the document.
	textHash string
}

// AssignmentChange replaces the judgments of one person.
type AssignmentChange struct {
	// PersonIndex is an index in the import's list of person ids. A new person has no id before the commit.
	PersonIndex int
	// Stored is the assignment as it was read. Only its ID and Judgments are used.
	Stored    Assignment
	Judgments []record.Judgment
	Done      bool
}

// PinText makes the change store the hash of doc's text, as [Tx.Pin] does.
func (c *DocumentChange) PinText(doc *elements.Document) { c.textHash = hashOf(doc) }

// maxBufferedJudgments limits the memory of the new assignments that are not inserted yet.
var maxBufferedJudgments = 1 << 15

// ApplyChange writes change. New assignments may be buffered until [Tx.FlushChanges].
func (tx *Tx) ApplyChange(change DocumentChange, personIDs []int64) {
	if change.textHash != "" {
		tx.exec("INSERT OR IGNORE INTO documents VALUES (?, ?)", change.Document, change.textHash)
	}
	for _, a := range change.Assignments {
		if a.Stored.ID != 0 {
			tx.ReviseAssignment(a.Stored, Revision{Judgments: a.Judgments, Done: a.Done})
			continue
		}
		tx.newAssignments = append(tx.newAssignments, Assignment{PersonID: personIDs[a.PersonIndex], Topic: change.Topic, Document: change.Document, Judgments: a.Judgments})
		tx.newJudgmentCount += len(a.Judgments)
	}
	if tx.newJudgmentCount >= maxBufferedJudgments {
		tx.startInsert()
	}
}

// startInsert inserts the buffered assignments in the background, while the caller computes more
// changes. The next statement of tx waits for it.
func (tx *Tx) startInsert() {
	tx.waitForInsert()
	worker, result := *tx, make(chan error, 1)
	go func() {
		worker.InsertAssignments(worker.newAssignments)
		result <- worker.err
	}()
	tx.insertResult, tx.newAssignments, tx.newJudgmentCount = result, make([]Assignment, 0, len(tx.newAssignments)), 0
}

func (tx *Tx) waitForInsert() {
	if tx.insertResult != nil {
		tx.fail(<-tx.insertResult)
		tx.insertResult = nil
	}
}

// FlushChanges inserts the assignments that [Tx.ApplyChange] has buffered.
func (tx *Tx) FlushChanges() {
	tx.waitForInsert()
	tx.InsertAssignments(tx.newAssignments)
	tx.newAssignments, tx.newJudgmentCount = tx.newAssignments[:0], 0
}

// appendChange encodes change as a sequence of values, in the encoding of appendValue. That is
// part of the stored format, because a study keeps an interrupted import.
func appendChange(buffer []byte, change DocumentChange) []byte {
	buffer = appendText(appendText(appendText(buffer, change.Topic), change.Document), change.textHash)
	buffer = appendInteger(buffer, int64(len(change.Assignments)))
	for _, a := range change.Assignments {
		var done int64
		if a.Done {
			done = 1
		}
		buffer = appendInteger(appendInteger(appendInteger(buffer, int64(a.PersonIndex)), a.Stored.ID), done)
		buffer = appendJudgments(appendJudgments(buffer, a.Stored.Judgments), a.Judgments)
	}
	return buffer
}

func appendJudgments(buffer []byte, judgments []record.Judgment) []byte {
	buffer = appendInteger(buffer, int64(len(judgments)))
	var j record.Judgment
	targets := listScanTargets(&j)
	for _, j = range judgments {
		if !j.HasEntryPoint {
			j.EntryPoint = -1
		}
		for _, target := range targets {
			buffer = appendValue(buffer, target)
		}
	}
	return buffer
}

// sealChunk appends the CRC of a sequence of encoded changes.
func sealChunk(changes []byte) []byte {
	return binary.BigEndian.AppendUint32(changes, crc32.Checksum(changes, crcTable))
}

// decodeChunk reverses sealChunk and appendChange.
func (tx *Tx) decodeChunk(chunk []byte) (changes []DocumentChange) {
	size := len(chunk) - crc32.Size
	if size < 0 || crc32.Checksum(chunk[:size], crcTable) != binary.BigEndian.Uint32(chunk[size:]) {
		tx.reportDamage("a part of an unfinished import does not match its checksum")
		return nil
	}
	for d := (&valueDecoder{chunk[:size]}); len(d.data) > 0; {
		change := DocumentChange{Topic: d.readText(), Document: d.readText(), textHash: d.readText()}
		change.Assignments = make([]AssignmentChange, d.readInteger())
		for index := range change.Assignments {
			a := &change.Assignments[index]
			a.PersonIndex, a.Stored.ID, a.Done = int(d.readInteger()), d.readInteger(), d.readInteger() == 1
			a.Stored.Judgments, a.Judgments = d.readJudgments(), d.readJudgments()
		}
		changes = append(changes, change)
	}
	return changes
}

// valueDecoder reads values that appendValue wrote. Each starts with a byte for its type.
type valueDecoder struct{ data []byte }

func (d *valueDecoder) readInteger() int64 {
	value, size := binary.Varint(d.data[1:])
	d.data = d.data[1+size:]
	return value
}

func (d *valueDecoder) readText() string {
	length, size := binary.Uvarint(d.data[1:])
	text := d.data[1+size:][:length]
	d.data = d.data[1+size+len(text):]
	return string(text)
}

func (d *valueDecoder) readJudgments() (judgments []record.Judgment) {
	var j record.Judgment
	targets := listScanTargets(&j)
	for range d.readInteger() {
		for _, target := range targets {
			switch target := target.(type) {
			case *string:
				*target = d.readText()
			case *int:
				*target = int(d.readInteger())
			case *uint8:
				*target = uint8(d.readInteger())
			}
		}
		judgments = append(judgments, decodeEntryPoint(j))
	}
	return judgments
}
