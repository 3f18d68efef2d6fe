package campaign

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/assess/pool"
	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// assignTasks gives tasks the number of assessors that the options require, from names.
func (b *poolBuilder) assignTasks(tasks []pool.Task, names []string) error {
	assign := pool.Assign
	if b.orderByDocument != nil {
		assign = assignInTurn
	}
	shortCount, err := assign(tasks, pool.AssignOptions{
		Assessors: names, AssessorsPerDocument: b.opts.AssessorsPerDocument, ExtraAssessorShare: b.opts.SecondAssessorShare, Seed: b.selection.Seed,
	})
	if err != nil {
		return ErrInvalidAssignment.Errorf("%w", err)
	}
	if shortCount > 0 {
		b.warn(WarnTooFewAssessors.Warnf("Fewer assessors than required were available for %s.", words.Count(shortCount, "document")))
	}
	return nil
}

// poolAssigner stores one pool in a study, and assigns it.
type poolAssigner struct {
	*poolBuilder
	campaign *Campaign
	tx       *store.Tx
	// assessors are the people of the options who are not revoked. A new one has the ID 0.
	assessors []record.Person
	// isCountedRole has the roles whose people count as a document's assessors.
	isCountedRole map[string]bool
	personByID    map[int64]record.Person
	isGoldOnly    map[int64]bool
	// isNewTopic has the topics that had no assignments, whose documents need no lookups.
	isNewTopic map[string]bool
}

// newPoolAssigner validates the assessors of b's options. A new one enters the study with their first document.
func (c *Campaign) newPoolAssigner(tx *store.Tx, b *poolBuilder) (*poolAssigner, error) {
	role := assess.NormalizeRole(b.opts.Role)
	a := &poolAssigner{poolBuilder: b, campaign: c, tx: tx, isCountedRole: map[string]bool{}, personByID: map[int64]record.Person{}, isGoldOnly: tx.ListGoldOnly()}
	var revokedNames []string
	for _, name := range b.opts.Assessors {
		person, err := findAssignee(tx, name, role)
		if err != nil {
			return nil, err
		}
		if person.Link == record.LinkRevoked {
			revokedNames = append(revokedNames, person.Name)
			continue
		}
		a.assessors, a.isCountedRole[person.Role] = append(a.assessors, person), true
	}
	switch {
	case len(revokedNames) > 0 && len(a.assessors) == 0:
		return nil, ErrRevoked.Errorf("the pool has only revoked assessors (%s)", words.List(revokedNames)).Suggest(revokedNames[0])
	case len(revokedNames) > 0:
		b.warn(WarnRevokedSkipped.Warnf("Nothing was assigned to revoked people: %s.", words.List(revokedNames)))
	case len(a.assessors) == 0:
		a.isCountedRole[cmp.Or(role, assess.RoleAssessor)] = true
	}
	for _, person := range tx.People() {
		a.personByID[person.ID] = person
	}
	return a, nil
}

// findAssignee returns the stored person with name, or one without an ID. role may be empty.
func findAssignee(tx *store.Tx, name, role string) (record.Person, error) {
	person, exists := tx.FindPerson(name)
	if !exists {
		person.Assessor = assess.Assessor{Name: name, Role: cmp.Or(role, assess.RoleAssessor)}
	}
	if name == record.OrganiserName {
		return person, errReservedName
	}
	if err := checkQueueRole(person.Assessor); err != nil {
		return person, err
	}
	if person.Role != role && (role != "" || person.Role == assess.RoleUser) {
		return person, ErrAssigneeRole.Errorf("%s has the role %s, not %s", person.Name, person.Role, cmp.Or(role, assess.RoleAssessor)).Suggest(person.Role)
	}
	return person, nil
}

// newGradedFilter returns a function that reports whether the judged sets or the study grade an item.
// For assessors, that includes adjudications and imported grades of roles other than user and model.
func (a *poolAssigner) newGradedFilter() func(string, elements.Item) bool {
	if !a.tx.HasJudgments() {
		return a.isInJudgedSets
	}
	// An unassigned pool keeps the items with imported grades, on which a model is compared with people.
	keepsImported := len(a.opts.Assessors) == 0 && a.opts.Sample.Size+a.opts.Budget+a.opts.TotalBudget == 0
	isCounted := func(grader store.Grader) bool {
		if keepsImported && !grader.HasQueue {
			return false
		}
		isExternal := !grader.HasQueue && grader.Role != assess.RoleUser && grader.Role != assess.RoleModel
		return a.isCountedRole[grader.Role] || a.isCountedRole[assess.RoleAssessor] && isExternal
	}
	return func(topic string, item elements.Item) bool {
		return a.isInJudgedSets(topic, item) || slices.ContainsFunc(a.tx.ListGraders(topic, item), isCounted)
	}
}

// assignAndEnqueue stores the result's tasks, and sets their assessors. It adds to the result each
// graded document that gains an assessor.
func (a *poolAssigner) assignAndEnqueue() (err error) {
	writer := newQueueWriter(a.tx)
	a.isNewTopic = map[string]bool{}
	for _, task := range a.result.Tasks {
		if _, isChecked := a.isNewTopic[task.Topic]; !isChecked {
			a.isNewTopic[task.Topic] = !a.tx.HasAssignments(a.tx.ResolveTopic(task.Topic))
		}
	}
	if len(a.assessors) == 0 {
		for _, task := range a.result.Tasks {
			a.storePooledPaths(writer, task)
		}
		return nil
	}
	tasks, ungradedCount := a.listAssignableTasks(), len(a.result.Tasks)
	previousCounts := make([]int, len(tasks))
	for index, task := range tasks {
		previousCounts[index] = len(task.Assessors)
	}
	var names []string
	personByName := map[string]record.Person{}
	for _, person := range a.assessors {
		names, personByName[person.Name] = append(names, person.Name), person
	}
	if err := a.assignTasks(tasks, names); err != nil {
		return err
	}
	// The graded tasks follow the others, so their position in a queue would reveal them.
	indexByKey := map[pool.Key]int{}
	for index, task := range tasks {
		indexByKey[task.Key()] = index
	}
	a.sortTasks(tasks)
	a.result.Tasks = nil
	var assignedCount, extendedCount int
	for _, task := range tasks {
		index := indexByKey[task.Key()]
		newNames := task.Assessors[previousCounts[index]:]
		if previousCounts[index] > 0 {
			assignedCount, extendedCount = assignedCount+1, extendedCount+min(1, len(newNames))
		}
		if index >= ungradedCount && len(newNames) == 0 {
			continue
		}
		key, pooledPaths := a.storePooledPaths(writer, task)
		for _, name := range newNames {
			if person := personByName[name]; person.Link != record.LinkActive {
				if personByName[name], err = a.campaign.inviteToQueue(a.tx, person.Assessor); err != nil {
					return err
				}
			}
			writer.enqueueDocument(personByName[name], key, pooledPaths)
		}
		a.result.Tasks = append(a.result.Tasks, task)
	}
	switch {
	case extendedCount > 0:
		a.warn(diag.Status.Warnf("Added assessors to %s of %s assigned earlier. The earlier assignments are unchanged.", words.Thousands(extendedCount), words.Count(assignedCount, "document")))
	case assignedCount > 0:
		a.warn(diag.Status.Warnf("The earlier assignments of %s are unchanged.", words.Count(assignedCount, "document")))
	}
	return nil
}

// listAssignableTasks returns the result's tasks, followed by the documents that were excluded as
// graded and may need more assessors. Each has its current assessors.
func (a *poolAssigner) listAssignableTasks() []pool.Task {
	tasks, isSelected := slices.Clone(a.result.Tasks), map[pool.Key]bool{}
	for index, task := range tasks {
		tasks[index].Assessors, isSelected[task.Key()] = a.listCurrentAssessors(task), true
	}
	if a.opts.SecondAssessorShare == 0 && a.opts.AssessorsPerDocument <= 1 || !a.tx.HasJudgments() {
		return tasks
	}
	candidates, _ := a.buildTasks(a.isInJudgedSets)
	for _, task := range candidates {
		if isSelected[task.Key()] {
			continue
		}
		if storedPaths := a.tx.ListPooledPaths(task.Topic, task.Document); len(storedPaths) > 0 {
			task.Paths = storedPaths
		}
		if task.Assessors = a.listCurrentAssessors(task); len(task.Assessors) > 0 {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// listCurrentAssessors returns the people who count towards the assessors of task. With one
// assessor per document, grades outside a queue count only if the document is in a queue too.
func (a *poolAssigner) listCurrentAssessors(task pool.Task) (names []string) {
	if a.isNewTopic[task.Topic] {
		return nil
	}
	assignments := a.tx.ListAssignments(a.tx.ResolveDocument(task.Topic, task.Document))
	isQueued := false
	for _, personID := range slices.Sorted(maps.Keys(assignments)) {
		person, assignment := a.personByID[personID], assignments[personID]
		// A revoked person's complete assignment is never reopened for new items.
		willComplete := assignment.Position > 0 && !a.isGoldOnly[assignment.ID] && !(person.Link == record.LinkRevoked && assignment.Done)
		if a.isCountedRole[person.Role] && (willComplete || gradesAll(assignment, task.Paths)) {
			names, isQueued = append(names, person.Name), isQueued || assignment.Position > 0
		}
	}
	if !isQueued && a.opts.AssessorsPerDocument <= 1 {
		return nil
	}
	return names
}

// storePooledPaths adds the items of task to the pool, and returns the document's stored ids and
// the pooled paths for its stored assignments. A complete assignment that gains an item becomes incomplete.
func (a *poolAssigner) storePooledPaths(writer *queueWriter, task pool.Task) (key pool.Key, pooledPaths []elements.Path) {
	key.Topic, key.Document = a.tx.ResolveDocument(task.Topic, task.Document)
	var previousPaths []elements.Path
	if !a.isNewTopic[task.Topic] {
		previousPaths = a.tx.ListPooledPaths(key.Topic, key.Document)
	}
	a.tx.InsertPooledPaths(key.Topic, key.Document, task.Paths)
	if len(previousPaths) == 0 {
		return key, task.Paths
	}
	pooledPaths = a.tx.ListPooledPaths(key.Topic, key.Document)
	if slices.Equal(pooledPaths, previousPaths) {
		return key, pooledPaths
	}
	assignments := a.tx.ListAssignments(key.Topic, key.Document)
	for _, personID := range slices.Sorted(maps.Keys(assignments)) {
		person, assignment := a.personByID[personID], assignments[personID]
		if assignment.Position > 0 && person.Link != record.LinkRevoked {
			writer.updateAssignment(person, assignment, pooledPaths, assignment.Position, assignment.Done)
		}
	}
	return key, pooledPaths
}

// listGoldRecipients returns the pool's assessors and, if the gold options are set, everyone with
// unfinished work. Another person's finished queue is not reopened.
func (a *poolAssigner) listGoldRecipients() (recipients []record.Person) {
	var finishedNames []string
	for _, person := range a.tx.People() {
		isNamed := slices.ContainsFunc(a.assessors, func(p record.Person) bool { return p.Name == person.Name })
		switch {
		case isNamed || !a.opts.Gold.isZero() && person.DoneCount < person.AssignedCount:
			recipients = append(recipients, person)
		case !a.opts.Gold.isZero() && person.AssignedCount > 0 && person.Link != record.LinkRevoked:
			finishedNames = append(finishedNames, person.Name)
		}
	}
	if len(finishedNames) > 0 {
		a.warn(WarnFinishedQueue.Warnf("No gold documents were added to the finished queues of %s.", words.List(finishedNames)))
	}
	return recipients
}

// addQueueWarnings reports empty queues, users who lose the search page, and work that nobody can do.
func (a *poolAssigner) addQueueWarnings() {
	var searcherNames, emptyNames []string
	for _, before := range a.assessors {
		person, _ := a.tx.FindPerson(before.Name)
		if person.AssignedCount == 0 {
			emptyNames = append(emptyNames, before.Name)
		} else if before.IsSearchUser() && a.tx.HasSearches(person.ID) {
			searcherNames = append(searcherNames, person.Name)
		}
	}
	if len(emptyNames) > 0 {
		a.warn(a.describeEmptyQueues(emptyNames))
	}
	if len(searcherNames) > 0 {
		a.warn(diag.Caveat.Warnf("The links of these users now open the judging page instead of the search page: %s.", words.List(searcherNames)))
	}
	a.warn(DescribeRevokedQueues(a.tx.People())...)
	if unassignedCount := a.tx.CountUnassignedDocuments(); unassignedCount > 0 {
		a.warn(WarnUnassigned.Warnf("The study has %s in nobody's queue.", words.Count(unassignedCount, "pooled document")))
	}
}

// describeEmptyQueues returns the warning for assessors without work. It suggests the least
// number of assessors per document that adds an assignment.
func (a *poolAssigner) describeEmptyQueues(names []string) diag.Warning {
	warning := WarnEmptyQueue.Warnf("Nothing was left for %s.", words.List(names))
	tasks, _ := a.buildTasks(a.isInJudgedSets)
	if len(tasks) == 0 {
		warning.Code = diag.Caveat
		return warning
	}
	counts := make([]int, len(tasks))
	for index, task := range tasks {
		for personID, assignment := range a.tx.ListAssignments(a.tx.ResolveDocument(task.Topic, task.Document)) {
			// A person who is not in personByID was added by this pool.
			if person, isKnown := a.personByID[personID]; (!isKnown || a.isCountedRole[person.Role]) && !a.isGoldOnly[assignment.ID] {
				counts[index]++
			}
		}
	}
	return warning.Suggest(strconv.Itoa(max(slices.Min(counts), a.opts.AssessorsPerDocument, 1) + 1))
}

// listUngradedTasks returns the pooled items that person has not graded, in queue order.
func listUngradedTasks(tx *store.Tx, person record.Person) (tasks []pool.Task) {
	for _, entry := range tx.ListQueue(person.ID) {
		paths := listUngradedPaths(tx.GetAssignment(person.ID, entry.Topic, entry.Document), tx.ListPooledPaths(entry.Topic, entry.Document))
		if len(paths) == 0 {
			continue
		}
		slices.SortFunc(paths, func(a, b elements.Path) int { return words.Compare(string(a), string(b)) })
		tasks = append(tasks, pool.Task{Topic: entry.Topic, Document: entry.Document, Paths: paths, Assessors: []string{person.Name}})
	}
	return tasks
}
