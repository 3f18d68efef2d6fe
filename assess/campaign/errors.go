package campaign

import (
	"fmt"

	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/internal/words"
)

// ConflictError is the error for a [Submission] whose Version is not the stored version.
type ConflictError struct {
	Topic, Document                 string
	SubmittedVersion, StoredVersion int
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("topic %s, document %s: the submission is based on version %d, and the stored version is %d", e.Topic, e.Document, e.SubmittedVersion, e.StoredVersion)
}

// ImportConflictError is the error of an import that [RefuseConflicts] stopped.
type ImportConflictError struct{ Conflicts []record.Conflict }

func (e *ImportConflictError) Error() string {
	return "nothing was imported, as some judgments differ from those stored"
}

// TopicConflictError is the error for a new text of a judged topic under [RefuseConflicts].
type TopicConflictError struct {
	// Source is [TopicUpdate.Source].
	Source    string
	Conflicts []TopicConflict
}

func (e *TopicConflictError) Error() string {
	var quotedIDs []string
	for _, conflict := range e.Conflicts {
		quotedIDs = append(quotedIDs, words.Quote(conflict.Stored.ID))
	}
	first := e.Conflicts[0].listDifferences()[0]
	message := fmt.Sprintf("nothing was changed, because the text of %s differs from the stored one: %s (the %s of %s was %s, and would be %s)",
		words.Count(len(quotedIDs), "judged topic"), words.List(quotedIDs), first.field, quotedIDs[0], words.Quote(first.storedText), words.Quote(first.newText))
	if e.Source == "" {
		return message
	}
	return e.Source + ": " + message
}

// QueueError is the error for an assignment in a queue that cannot be opened. Its Position lets
// the assessor skip it.
type QueueError struct {
	Position int
	Err      error
}

func (e *QueueError) Error() string { return e.Err.Error() }

func (e *QueueError) Unwrap() error { return e.Err }
