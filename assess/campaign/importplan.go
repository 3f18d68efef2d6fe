package campaign

import (
	"context"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/internal/words"
)

// documentPlan is the part of an import for one topic and document. It has its own part of the
// result, because it is computed again if someone saves the document before the commit.
type documentPlan struct {
	topic, document string
	items           []assess.ItemID

	// These are the counts of [record.ImportResult].
	addedCount, unchangedCount, replacedCount, ungradedCount, unassignedCount, incompleteCount int32
	// protectedCount counts the conflicts that keep a value that was saved during the import.
	protectedCount int32
	conflicts      []record.Conflict
	// changedPeople are indexes in importer.people.
	changedPeople []int32
}

// resolvePeople sets im.people, in which a person who is not in the study has the ID 0.
func (im *importer) resolvePeople(tx *store.Tx) error {
	storedCount := tx.CountPeople()
	if im.people != nil && storedCount == im.storedPersonCount {
		return nil
	}
	im.people, im.storedPersonCount, im.result.NewAssessors = []record.Person{}, storedCount, nil
	im.newModelNames, im.newSampleAssessorNames = nil, nil
	drawnCount, _ := tx.GetSampleSize()
	newNameByFoldedName := map[string]string{}
	for _, assessor := range im.set.Assessors() {
		if assessor.Role == assess.RoleAssessor {
			assessor.Role = "" // the default role, which the file may not have stated
		}
		person, err := im.resolveAssessor(tx, assessor)
		if err != nil {
			return err
		}
		im.people = append(im.people, person)
		if person.ID != 0 {
			continue
		}
		foldedName := foldASCIICase(person.Name)
		if similarName, exists := newNameByFoldedName[foldedName]; exists {
			return ErrInvalidName.Errorf("the names %s and %s differ only in letter case: spell them the same way, or use another name", words.Quote(similarName), words.Quote(person.Name))
		}
		newNameByFoldedName[foldedName] = person.Name
		im.result.NewAssessors = append(im.result.NewAssessors, person.Name)
		if drawnCount > 0 && person.Role == assess.RoleAssessor {
			im.newSampleAssessorNames = append(im.newSampleAssessorNames, person.Name)
		}
	}
	return im.checkPromptHashes(tx)
}

// foldASCIICase folds name as [store.Tx.FindPersonIgnoringCase] does.
func foldASCIICase(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, name)
}

// storePeople adds the new people to the study, and returns the id of each of im.people.
func (im *importer) storePeople(tx *store.Tx) (personIDs []int64, err error) {
	if err := im.resolvePeople(tx); err != nil {
		return nil, err
	}
	if err := im.storeRoleChanges(tx); err != nil {
		return nil, err
	}
	tx.InsertPeople(im.people)
	for _, person := range im.people {
		personIDs = append(personIDs, person.ID)
	}
	return personIDs, nil
}

// planDocuments fills im.plans, and passes the change of each to consume. Only consume writes.
func (im *importer) planDocuments(ctx context.Context, tx *store.Tx, consume func(store.DocumentChange)) error {
	im.protectRecentChanges(tx)
	// A new topic then needs no query, which would wait for the inserts of earlier changes.
	hasAssignments := make([]bool, len(im.topics))
	for topicIndex, topic := range im.topics {
		hasAssignments[topicIndex] = tx.HasAssignments(topic)
	}
	for topicIndex, topic := range im.topics {
		if err := ctx.Err(); err != nil {
			return err
		}
		for items := range im.set.ByDocument(topicIndex) {
			_, document := tx.ResolveDocument(topic, im.set.Item(items[0]).Document)
			if im.mayReplan || len(im.plans) == 0 {
				im.plans = append(im.plans, &documentPlan{})
			}
			plan := im.plans[len(im.plans)-1]
			plan.topic, plan.document, plan.items = topic, document, items
			change, err := im.planDocument(ctx, tx, plan, hasAssignments[topicIndex])
			if err != nil || tx.HasFailed() {
				return err
			}
			consume(change)
		}
	}
	return nil
}

// replanDocument computes im.plans[planIndex] again, from what is stored now.
func (im *importer) replanDocument(ctx context.Context, tx *store.Tx, planIndex int) (store.DocumentChange, error) {
	if err := im.resolvePeople(tx); err != nil {
		return store.DocumentChange{}, err
	}
	im.protectRecentChanges(tx)
	plan := im.plans[planIndex]
	im.conflictCount -= len(plan.conflicts)
	*plan = documentPlan{topic: plan.topic, document: plan.document, items: plan.items}
	return im.planDocument(ctx, tx, plan, true)
}

// protectRecentChanges adds to im.isProtected the assignments that changed since the last call.
func (im *importer) protectRecentChanges(tx *store.Tx) {
	if im.opts.OnConflict != OverwriteStored {
		return
	}
	for _, assignmentID := range tx.ListChangedAssignments(im.changeCount) {
		im.isProtected[assignmentID] = true
	}
	im.changeCount = tx.Changes()
}

func (im *importer) planDocument(ctx context.Context, tx *store.Tx, plan *documentPlan, hasAssignments bool) (_ store.DocumentChange, err error) {
	m := documentMerger{importer: im, tx: tx, plan: plan, change: store.DocumentChange{Topic: plan.topic, Document: plan.document}}
	if im.documents != nil {
		if m.document, err = im.documents.Document(ctx, plan.document); err != nil {
			return m.change, err
		}
		if err := tx.Check(m.document); err != nil {
			return m.change, err
		}
		m.change.PinText(m.document)
	}
	var storedByPerson map[int64]store.Assignment
	if hasAssignments {
		storedByPerson = tx.ListAssignments(plan.topic, plan.document)
	}
	for rows := range im.set.ByAssessor(plan.items) {
		m.personIndex = im.set.Assessor(rows[0])
		m.stored = storedByPerson[im.people[m.personIndex].ID]
		if err := m.mergeRows(rows); err != nil {
			return m.change, err
		}
	}
	return m.change, nil
}

func (im *importer) hasRefusedConflict() bool {
	return im.opts.OnConflict == RefuseConflicts && im.conflictCount > 0
}

// checkConflicts fails if the policy refuses a conflict that the plans have.
func (im *importer) checkConflicts() error {
	if !im.hasRefusedConflict() {
		return nil
	}
	var conflicts []record.Conflict
	for _, plan := range im.plans {
		conflicts = append(conflicts, plan.conflicts...)
	}
	return &ImportConflictError{conflicts}
}

// sumPlans adds the plans to im.result, and returns the sum of their protectedCount.
func (im *importer) sumPlans() (protectedCount int) {
	r, isChanged := &im.result, make([]bool, len(im.people))
	r.IsHighlightStudy = im.settings.Highlights
	for _, plan := range im.plans {
		r.AddedCount += int(plan.addedCount)
		r.UnchangedCount += int(plan.unchangedCount)
		r.ReplacedCount += int(plan.replacedCount)
		r.UngradedCount += int(plan.ungradedCount)
		r.UnassignedCount += int(plan.unassignedCount)
		r.IncompleteCount += int(plan.incompleteCount)
		r.Conflicts = append(r.Conflicts, plan.conflicts...)
		protectedCount += int(plan.protectedCount)
		for _, personIndex := range plan.changedPeople {
			if !isChanged[personIndex] {
				isChanged[personIndex] = true
				r.ChangedAssessors = append(r.ChangedAssessors, im.people[personIndex].Name)
			}
		}
	}
	return protectedCount
}
