package store

import (
	"errors"
	"fmt"
	"testing"

	"github.com/xrel/xrel/assess/campaign/record"
)

func TestBackgroundInsertsAreAllOrNothing(t *testing.T) {
	defer func(count int) { maxBufferedJudgments = count }(maxBufferedJudgments)
	maxBufferedJudgments = 5 * batchRows
	const documentCount = 16 * batchRows
	s, errAbort := newStudy(t), errors.New("abort")
	// The document at duplicateIndex violates a constraint.
	importDocuments := func(duplicateIndex int, result error) error {
		return s.Update(t.Context(), func(tx *Tx) error {
			personIDs := []int64{ensurePerson(tx, "ann")}
			for index := range documentCount {
				change := DocumentChange{Topic: "1", Document: fmt.Sprint(index), Assignments: []AssignmentChange{{Judgments: []record.Judgment{{Grade: "EA"}}}}}
				if index == duplicateIndex {
					change.Document = "0"
				}
				tx.ApplyChange(change, personIDs)
				if index == maxBufferedJudgments && !tx.HasAssignments("1") && !tx.HasFailed() {
					t.Error("a query did not wait for the insert")
				}
			}
			if result == nil {
				tx.FlushChanges()
			}
			return result
		})
	}
	assertEventCount := func(expected int) {
		t.Helper()
		requireNoError(t, s.Verify(t.Context()))
		requireNoError(t, s.View(t.Context(), func(tx *Tx) error {
			if actual := len(tx.History()); actual != expected {
				t.Errorf("the history has %d events, expected %d", actual, expected)
			}
			return nil
		}))
	}
	if err := importDocuments(-1, errAbort); err != errAbort {
		t.Errorf("the aborted import returned %v", err)
	}
	for _, duplicateIndex := range []int{1, 14 * batchRows} {
		if _, isFailure := errors.AsType[*Failure](importDocuments(duplicateIndex, nil)); !isFailure {
			t.Errorf("a duplicate at index %d gave no failure", duplicateIndex)
		}
	}
	assertEventCount(0)
	requireNoError(t, importDocuments(-1, nil))
	assertEventCount(documentCount)
}
