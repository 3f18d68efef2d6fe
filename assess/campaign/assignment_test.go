package campaign_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/overlap"
	"github.com/xrel/xrel/scales"
)

func TestSubmissionInfersGradesAndReportsViolations(t *testing.T) {
	f := newFixture(t)
	f.addPool(elementRun, campaign.PoolOptions{Assessors: []string{"ann"}, Scale: scales.ES})

	// The children of an element that is not relevant are not relevant.
	stored := f.submit("ann", "d0", newAnswer(sectionPath, "E0S0"))
	assertEqual(t, "pooled paths", stored.PooledPaths, []elements.Path{sectionPath, paragraph1Path, paragraph2Path})
	assertEqual(t, "progress", stored.Progress, campaign.Progress{Position: 1, DoneCount: 1, AssignedCount: 1})
	f.assertJudgments("ann d0 /a[1]/s[1] E0S0", "ann d0 /a[1]/s[1]/p[1] E0S0 inferred", "ann d0 /a[1]/s[1]/p[2] E0S0 inferred")

	// A child cannot be more exhaustive than its parent. The inferred grade loses its basis.
	stored.Grades[sectionPath], stored.Grades[paragraph1Path] = campaign.Grade{Label: "E1S1"}, campaign.Grade{Label: "e3s3"}
	stored = f.submit("ann", "d0", stored.Answer)
	if stored.Done || len(stored.Violations) == 0 || stored.Progress.NextPosition != 1 {
		t.Errorf("the assignment is %+v, expected a violation", stored)
	}
	f.assertJudgments("ann d0 /a[1]/s[1] E1S1", "ann d0 /a[1]/s[1]/p[1] E3S3")
}

func TestRetryIsIdempotentAndStaleVersionConflicts(t *testing.T) {
	f := newFixture(t)
	f.addPool(formatDocumentRun(1), campaign.PoolOptions{Assessors: []string{"ann"}})
	submission := campaign.Submission{Topic: "1", Document: "d0", RequestID: "first", Answer: newAnswer("", "3")}
	for range 2 {
		stored, err := f.SubmitJudgments(t.Context(), "ann", submission)
		requireNoError(t, err)
		assertEqual(t, "version", stored.Version, 1)
	}
	for _, submission.RequestID = range []string{"second", ""} {
		submission.Answer = newAnswer("", "0")
		_, err := f.SubmitJudgments(t.Context(), "ann", submission)
		conflict, _ := errors.AsType[*campaign.ConflictError](err)
		assertEqual(t, "conflict", conflict, &campaign.ConflictError{Topic: "1", Document: "d0", StoredVersion: 1})
	}
	f.assertJudgments("ann d0 3")
	assertEqual(t, "change count", f.countChanges(), 1)
}

func TestOneOfConcurrentSubmissionsSucceeds(t *testing.T) {
	f := newFixture(t)
	f.addPool(formatDocumentRun(1), campaign.PoolOptions{Assessors: []string{"ann"}})
	errs := make([]error, 4)
	var group sync.WaitGroup
	for grade := range errs {
		group.Go(func() {
			_, errs[grade] = f.SubmitJudgments(t.Context(), "ann", campaign.Submission{Topic: "1", Document: "d0", Answer: newAnswer("", fmt.Sprint(grade))})
		})
	}
	group.Wait()
	f.assertJudgments(fmt.Sprintf("ann d0 %d", slices.Index(errs, nil)))
	assertEqual(t, "change count", f.countChanges(), 1)
}

func TestInvalidSubmissionStoresNothing(t *testing.T) {
	f := newFixture(t)
	f.addPool(formatDocumentRun(1), campaign.PoolOptions{Assessors: []string{"ann"}})
	_, err := f.UpdateLinks(t.Context(), campaign.LinkChanges{AddUsers: []string{"u1"}})
	requireNoError(t, err)
	valid := newAnswer("", "1")
	longComment := campaign.Answer{Grades: map[elements.Path]campaign.Grade{"": {Label: "1", Comment: strings.Repeat("é", campaign.MaxCommentLength+1)}}}
	for _, test := range []struct {
		assessor, topic, document string
		answer                    campaign.Answer
		expected                  error
	}{
		{"ann", "1", "d0", newAnswer("", "4"), campaign.ErrInvalidJudgment},
		{"ann", "1", "d0", newAnswer("/a[1]/s[3]", "1"), campaign.ErrInvalidJudgment},
		{"ann", "1", "d0", newAnswer("/a/s", "1"), campaign.ErrInvalidJudgment},
		{"ann", "1", "d0", longComment, campaign.ErrInvalidJudgment},
		{"ann", "1", "d1", valid, campaign.ErrNotAssigned},
		{"ann", "1", "missing", valid, campaign.ErrNotAssigned},
		{"ann", "2", "d0", valid, campaign.ErrNotAssigned},
		{"organiser", "1", "d0", valid, campaign.ErrNotAssigned},
		{"nobody", "1", "d0", valid, campaign.ErrUnknownPerson},
		{"u1", "2", "d0", valid, campaign.ErrNotAssigned},
		{"u1", "1", "missing", valid, elements.ErrNotFound},
	} {
		_, err := f.SubmitJudgments(t.Context(), test.assessor, campaign.Submission{Topic: test.topic, Document: test.document, Answer: test.answer})
		assertErrorIs(t, err, test.expected)
	}
	f.assertJudgments()
}

func TestUsersJudgeAnyDocumentWithoutRules(t *testing.T) {
	f := newFixture(t)
	f.addPool(elementRun, campaign.PoolOptions{Assessors: []string{"ann"}})
	_, err := f.UpdateLinks(t.Context(), campaign.LinkChanges{AddUsers: []string{"u1"}})
	requireNoError(t, err)
	stored := f.submit("u1", "d5", campaign.Answer{Grades: map[elements.Path]campaign.Grade{rootPath: {Label: "NR"}, paragraph1Path: {Label: "EA"}}})
	assertEqual(t, "violation count", len(stored.Violations), 0)
	f.assertJudgments("u1 d5 /a[1] NR", "u1 d5 /a[1]/s[1]/p[1] EA")
}

func TestHighlightsAreMergedAndGradeTheDocument(t *testing.T) {
	f := newFixture(t)
	f.addPool(elementRun, campaign.PoolOptions{Assessors: []string{"ann"}, Highlights: true})
	stored := f.submit("ann", "d0", campaign.Answer{Highlights: []overlap.Interval{{Start: 29, End: 34}, {Start: 0, End: 6}, {Start: 5, End: 9}}, EntryPoint: new(5)})
	expected := newAnswer("", "1")
	expected.Highlights, expected.EntryPoint = []overlap.Interval{{Start: 0, End: 9}, {Start: 29, End: 34}}, new(5)
	assertEqual(t, "answer", stored.Answer, expected)
	for _, answer := range []campaign.Answer{{Highlights: []overlap.Interval{{Start: 29, End: 35}}}, {Highlights: []overlap.Interval{{Start: 3, End: 3}}}, {EntryPoint: new(35)}} {
		_, err := f.SubmitJudgments(t.Context(), "ann", campaign.Submission{Topic: "1", Document: "d0", Version: 1, Answer: answer})
		assertErrorIs(t, err, campaign.ErrInvalidJudgment)
	}
	// Without highlights, a document is not relevant only once it is declared finished.
	stored, err := f.SubmitJudgments(t.Context(), "ann", campaign.Submission{Topic: "1", Document: "d0", Version: 1})
	requireNoError(t, err)
	assertEqual(t, "done", stored.Done, false)
	f.assertJudgments()
	assertEqual(t, "done", f.submit("ann", "d0", campaign.Answer{}).Done, true)
	f.assertJudgments("ann d0 0")
}

func TestChangedDocumentIsRefused(t *testing.T) {
	f := newFixture(t)
	f.addPool(formatDocumentRun(1), campaign.PoolOptions{Assessors: []string{"ann"}})
	changed := campaign.Options{Collection: buildCollection(t, "<a>Another text</a>")}
	other, err := campaign.Open(t.Context(), f.path, changed)
	requireNoError(t, err)
	defer other.Close()
	f.submit("ann", "d0", newAnswer("", "1"))

	_, err = other.GetAssignmentAt(t.Context(), "ann", 0)
	assertErrorIs(t, err, store.ErrDrift)
	if queueErr, ok := errors.AsType[*campaign.QueueError](err); !ok || queueErr.Position != 1 {
		t.Errorf("the error is %#v, expected position 1", err)
	}
	_, err = campaign.Open(t.Context(), f.path, changed)
	assertErrorIs(t, err, store.ErrDrift)
}

func TestQueueResumesAndTimingsAreMedians(t *testing.T) {
	f := newFixture(t)
	f.addPool(formatDocumentRun(4), campaign.PoolOptions{Assessors: []string{"ann"}})
	for index, seconds := range []time.Duration{9, 1, 100, 2} {
		next, err := f.GetAssignmentAt(t.Context(), "ann", 0)
		requireNoError(t, err)
		assertEqual(t, "position", next.Progress.Position, index+1)
		_, err = f.SubmitJudgments(t.Context(), "ann", campaign.Submission{Topic: "1", Document: next.Document.ID, Answer: newAnswer("", "1"), Duration: seconds * time.Second})
		requireNoError(t, err)
	}
	timings, err := f.ComputeTimings(t.Context())
	requireNoError(t, err)
	assertEqual(t, "timings", slices.Collect(maps.Values(timings)), []campaign.Timing{{Count: 4, Median: 5500 * time.Millisecond}})
	_, err = f.GetAssignmentAt(t.Context(), "ann", 5)
	assertErrorIs(t, err, campaign.ErrNoAssignment)
}
