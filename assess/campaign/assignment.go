package campaign

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/assess/check"
	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/internal/words"
)

// Assignment is one person's work on one document for one topic. It has nobody else's grades.
type Assignment struct {
	Topic    record.Topic
	Document *docs.Parsed
	// IsMissing is set if the collection lacks the document. Document then has its id and no text,
	// and the pooled items accept only [assess.CannotJudgeLabel] and comments.
	IsMissing bool
	// MissingPaths are the PooledPaths that the collection lacks, with the same restriction.
	MissingPaths []elements.Path
	// IsWholeDocument is set if the document is the only pooled item. Other paths are then refused.
	IsWholeDocument bool
	// PooledPaths are the elements to grade, in document order. The empty path is the document.
	PooledPaths []elements.Path
	// Version is the value for [Submission.Version].
	Version int
	// Done is set if every pooled element has a grade and no rule is violated.
	Done bool
	Answer
	// Violations are those of the parent and child rules.
	Violations []check.Violation
	// PossibleGrades has the grades that the rules allow, for the elements that they constrain.
	PossibleGrades map[elements.Path][]string
	Progress       Progress
}

// Progress locates an assignment in its assessor's queue. It is zero without a queue.
type Progress struct {
	// Position counts from 1. NextPosition is that of the next incomplete assignment, or 0.
	Position, NextPosition   int
	DoneCount, AssignedCount int
}

// Submission replaces all of a person's judgments of one document for one topic.
type Submission struct {
	Topic, Document string
	// Version is the [Assignment.Version] that the answer is based on.
	Version int
	// RequestID makes a retry idempotent: a submission with the last stored id changes nothing.
	// It may be empty.
	RequestID string
	Answer
	// Finished declares the highlights complete. A study of grades ignores it.
	Finished bool
	// Duration is the time spent on the change. It is clamped to between 0 and 24 hours.
	Duration time.Duration
	// extraJSONByPath has the [record.Judgment.ExtraJSON] of a model's new grades.
	extraJSONByPath map[elements.Path]string
}

const maxDuration = 24 * time.Hour

// GetAssignmentAt returns the assignment at position in the assessor's queue, counting from 1.
// Position 0 selects the first incomplete assignment, or the last one if all are complete.
// If the assignment exists and cannot be opened, the error is a [QueueError].
func (c *Campaign) GetAssignmentAt(ctx context.Context, assessor string, position int) (*Assignment, error) {
	return queryByDocument(ctx, c, func(tx *store.Tx) (*Assignment, error) {
		person, err := findPerson(tx, assessor)
		if err != nil {
			return nil, err
		}
		selectedPosition := position
		if position == 0 {
			selectedPosition = cmp.Or(tx.FindNextIncomplete(person.ID, 0), person.AssignedCount)
		}
		stored, exists := tx.FindAssignmentAt(person.ID, selectedPosition)
		if !exists {
			return nil, ErrNoAssignment.Errorf("nothing is assigned to %s at position %d", person.Name, max(1, position))
		}
		document, err := c.fetchJudgedDocument(ctx, stored.Document)
		if err != nil {
			return nil, &QueueError{stored.Position, err}
		}
		session, err := openSession(tx, person, stored.Topic, document)
		if err != nil {
			return nil, &QueueError{stored.Position, err}
		}
		return session.buildAssignment(), nil
	})
}

// GetAssignment returns a person's work on a document. The document must be in their queue.
// A user without a queue may judge any document for a topic that has a text, and a model any
// pooled document. A document that was removed from the queue fails with [ErrReassigned].
func (c *Campaign) GetAssignment(ctx context.Context, assessor, topic, documentID string) (*Assignment, error) {
	document, err := c.fetchJudgedDocument(ctx, documentID)
	if err != nil {
		return nil, err
	}
	return queryByDocument(ctx, c, func(tx *store.Tx) (*Assignment, error) {
		session, err := openSessionByName(tx, assessor, topic, document)
		if err != nil {
			return nil, err
		}
		return session.buildAssignment(), nil
	})
}

// SubmitJudgments validates and stores a submission, adds the grades that the rules imply, and
// returns the stored assignment. A violated rule is no error: the assignment stays incomplete.
// Permissions are those of [Campaign.GetAssignment]. A stale version is a [ConflictError].
func (c *Campaign) SubmitJudgments(ctx context.Context, assessor string, submission Submission) (*Assignment, error) {
	document, err := c.fetchJudgedDocument(ctx, submission.Document)
	if err != nil {
		return nil, err
	}
	var assignment *Assignment
	err = c.updateByDocument(ctx, func(tx *store.Tx) error {
		session, err := openSessionByName(tx, assessor, submission.Topic, document)
		if err != nil {
			return err
		}
		if err := session.submit(submission); err != nil {
			return err
		}
		assignment = session.buildAssignment()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return assignment, nil
}

// judgedDocument is a document of the collection, or a placeholder for one that it lacks.
type judgedDocument struct {
	*docs.Parsed
	// notFoundErr is the collection's error for a placeholder.
	notFoundErr error
}

func (d judgedDocument) isMissing() bool { return d.notFoundErr != nil }

func (c *Campaign) fetchJudgedDocument(ctx context.Context, id string) (judgedDocument, error) {
	document, err := c.fetchDocument(ctx, id)
	if errors.Is(err, elements.ErrNotFound) {
		return judgedDocument{newPlaceholderDocument(id), err}, nil
	}
	return judgedDocument{Parsed: document}, err
}

func newNotAssignedError(person record.Person, topic, documentID string) error {
	return ErrNotAssigned.Errorf("the document %s is not assigned to %s for topic %s", words.Quote(documentID), person.Name, words.Quote(topic))
}

// judgingSession is an assignment that one transaction reads or changes.
type judgingSession struct {
	rules
	tx     *store.Tx
	person record.Person
	stored store.Assignment
	judged judgedDocument
}

func openSessionByName(tx *store.Tx, assessor, topic string, document judgedDocument) (*judgingSession, error) {
	person, err := findPerson(tx, assessor)
	if err != nil {
		return nil, err
	}
	return openSession(tx, person, topic, document)
}

// openSession checks that person may judge document for topic, and that its text has not changed.
func openSession(tx *store.Tx, person record.Person, topic string, document judgedDocument) (*judgingSession, error) {
	topic, documentID := tx.ResolveDocument(topic, document.ID)
	s := &judgingSession{tx: tx, person: person, stored: tx.GetAssignment(person.ID, topic, documentID), judged: document}
	s.rules = rules{settings: tx.Settings(), role: person.Role}
	if !person.IsSearchUser() {
		s.pooledPaths = tx.ListPathsForRole(person.Role, topic, documentID)
	}
	if err := s.checkPermission(); err != nil {
		return nil, err
	}
	slices.SortFunc(s.pooledPaths, func(a, b elements.Path) int {
		indexA, _ := document.Find(a)
		indexB, _ := document.Find(b)
		return cmp.Or(indexA-indexB, cmp.Compare(a, b))
	})
	if document.isMissing() {
		return s, nil
	}
	s.document = document.Document
	return s, tx.Check(s.document)
}

// checkPermission gives everyone but a search user the same error for a missing document as for
// an unassigned one, so that ids cannot be probed.
func (s *judgingSession) checkPermission() error {
	topic, isAllowed := s.stored.Topic, s.stored.Position > 0
	switch {
	case !isAllowed && s.tx.WasRemovedFromQueue(s.stored.ID):
		return ErrReassigned.Errorf("the document %s was removed from the queue of %s for topic %s", words.Quote(s.judged.ID), s.person.Name, words.Quote(topic))
	case s.person.IsSearchUser() && s.judged.isMissing():
		return s.judged.notFoundErr
	case s.person.IsSearchUser():
		_, isAllowed = s.tx.FindTopic(topic)
	case s.person.Role == assess.RoleModel:
		isAllowed = len(s.pooledPaths) > 0
	}
	if !isAllowed || s.settings.Scale == nil {
		return newNotAssignedError(s.person, topic, s.judged.ID)
	}
	return nil
}

// isHighlighted reports whether the document is judged by highlighting its text.
func (s *judgingSession) isHighlighted() bool { return s.settings.Highlights && !s.judged.isMissing() }

func (s *judgingSession) isMissingPath(path elements.Path) bool {
	return s.judged.isMissing() || !hasElement(s.document, path)
}

func (s *judgingSession) submit(submission Submission) error {
	if submission.RequestID != "" && submission.RequestID == s.stored.RequestID {
		return nil
	}
	if submission.Version != s.stored.Version {
		return &ConflictError{s.stored.Topic, s.stored.Document, submission.Version, s.stored.Version}
	}
	judgments, err := s.convertAnswer(submission.Answer, submission.Finished)
	if err != nil {
		return err
	}
	for index, j := range judgments {
		judgments[index].ExtraJSON = cmp.Or(submission.extraJSONByPath[j.Path], j.ExtraJSON)
	}
	judgments, isComplete := s.infer(judgments)
	s.stored = s.tx.ReviseAssignment(s.stored, store.Revision{
		Judgments: judgments,
		Done:      isComplete && (submission.Finished || !s.isHighlighted()),
		RequestID: submission.RequestID,
		Duration:  min(max(0, submission.Duration), maxDuration),
	})
	if s.judged.isMissing() {
		return nil
	}
	return s.tx.Pin(s.document)
}

func (s *judgingSession) buildAssignment() *Assignment {
	a := &Assignment{
		Document: s.judged.Parsed, IsMissing: s.judged.isMissing(), IsWholeDocument: s.isWholeDocument(), PooledPaths: s.pooledPaths, Version: s.stored.Version, Done: s.stored.Done,
		Answer: buildAnswer(s.stored.Judgments), PossibleGrades: map[elements.Path][]string{},
	}
	a.Topic, _ = s.tx.FindTopic(s.stored.Topic)
	for _, path := range s.pooledPaths {
		if s.isMissingPath(path) {
			a.MissingPaths = append(a.MissingPaths, path)
		}
	}
	if a.IsMissing {
		a.Highlights, a.EntryPoint = nil, nil
	}
	var implications []check.Implied
	if a.IsWholeDocument {
		maps.DeleteFunc(a.Grades, func(path elements.Path, _ Grade) bool { return path != "" })
	} else {
		a.Violations, implications = s.apply(s.stored.Judgments)
	}
	for _, implied := range implications {
		for _, grade := range implied.Possible {
			a.PossibleGrades[implied.Path] = append(a.PossibleGrades[implied.Path], s.settings.Scale.Label(grade))
		}
	}
	person, _ := s.tx.FindPerson(s.person.Name) // a submission changes the counts
	a.Progress = Progress{s.stored.Position, s.tx.FindNextIncomplete(person.ID, s.stored.Position), person.DoneCount, person.AssignedCount}
	return a
}
