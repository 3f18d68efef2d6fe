package verdict

import (
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/agree"
	"github.com/xrel/xrel/scales"
)

// minClusterTopics is the number of topics from which [agree.Auto] clusters errors by topic.
const minClusterTopics = 10

// vote is one assessor's grade. assessor is an index of [assess.Set.Assessors].
type vote struct {
	assessor int32
	grade    scales.Grade
}

// itemGrade is a model's grade. item is an index of the grade table.
type itemGrade struct {
	item  int32
	grade scales.Grade
}

// modelGrades has a model's grades of the items that a person graded too, in ascending order of item.
type modelGrades struct {
	index  int
	name   string
	grades []itemGrade
}

// gradeTable has the items that both a person and a model graded, in the order of their topics.
type gradeTable struct {
	itemIDs []assess.ItemID
	topics  []int32
	// The people's votes on item i are votes[offsets[i]:offsets[i+1]].
	votes   []vote
	offsets []int32
	models  []modelGrades
	// isPerson marks the assessors that are not models and have a grade that counts.
	isPerson    []bool
	isClustered bool
}

func newGradeTable(set *assess.Set, opts agree.Options) *gradeTable {
	isModel := set.WithRole(assess.RoleModel)
	table := &gradeTable{offsets: []int32{0}, isPerson: make([]bool, len(isModel))}
	modelIndexes := make([]int, len(isModel))
	for index, assessor := range set.Assessors() {
		if isModel[index] {
			modelIndexes[index] = len(table.models)
			table.models = append(table.models, modelGrades{index: len(table.models), name: assessor.Name})
		}
	}
	table.reserveCapacity(set, isModel)
	isCounted, hasHighlights := newRowFilter(set, opts), set.Parts().Highlights
	zeroGrade, _ := set.Scale().NotRelevant()
	var modelVotes, personVotes []vote
	topicCount := 0
	for topic := range set.Topics() {
		firstItem, zeroAssessors := len(table.itemIDs), listZeroAssessors(set, topic, opts, isCounted)
		for _, id := range set.Items(topic) {
			if hasHighlights && set.Item(id).IsPassage() {
				continue // a highlight has no grade of its own
			}
			modelVotes, personVotes = modelVotes[:0], personVotes[:0]
			addVote := func(assessor int, grade scales.Grade) {
				if isModel[assessor] {
					modelVotes = append(modelVotes, vote{int32(assessor), grade})
					return
				}
				personVotes, table.isPerson[assessor] = append(personVotes, vote{int32(assessor), grade}), true
			}
			rows := set.Rows(id)
			for _, row := range rows {
				if isCounted(row) {
					addVote(set.Assessor(row), set.Grade(row))
				}
			}
			for _, assessor := range zeroAssessors {
				if !slices.ContainsFunc(rows, func(row assess.Row) bool { return set.Assessor(row) == assessor }) {
					addVote(assessor, zeroGrade)
				}
			}
			if len(modelVotes) == 0 || len(personVotes) == 0 {
				continue
			}
			for _, v := range modelVotes {
				model := &table.models[modelIndexes[v.assessor]]
				model.grades = append(model.grades, itemGrade{int32(len(table.itemIDs)), v.grade})
			}
			table.itemIDs, table.topics = append(table.itemIDs, id), append(table.topics, int32(topic))
			table.votes = append(table.votes, personVotes...)
			table.offsets = append(table.offsets, int32(len(table.votes)))
		}
		if len(table.itemIDs) > firstItem {
			topicCount++
		}
	}
	table.isClustered = opts.By == agree.ByTopic || opts.By == agree.Auto && topicCount >= minClusterTopics
	return table
}

// reserveCapacity sizes the slices by each assessor's number of rows, so that they rarely grow.
func (t *gradeTable) reserveCapacity(set *assess.Set, isModel []bool) {
	rowCounts := make([]int, len(isModel))
	for row := range assess.Row(set.Len()) {
		rowCounts[set.Assessor(row)]++
	}
	voteCount, maxModelCount := 0, 0
	for assessor, count := range rowCounts {
		if !isModel[assessor] {
			voteCount += count
		}
	}
	models := t.models
	for assessor, count := range rowCounts {
		if isModel[assessor] {
			count = min(count, voteCount)
			models[0].grades, models, maxModelCount = make([]itemGrade, 0, count), models[1:], max(maxModelCount, count)
		}
	}
	t.votes, t.offsets = make([]vote, 0, voteCount), slices.Grow(t.offsets, maxModelCount)
	t.itemIDs, t.topics = make([]assess.ItemID, 0, maxModelCount), make([]int32, 0, maxModelCount)
}

// newRowFilter returns a predicate for the rows whose grades count. Adjudicated and consensus
// grades stand in for the people's if no person has a direct grade.
func newRowFilter(set *assess.Set, opts agree.Options) func(assess.Row) bool {
	isDerived, hasDirectPerson := set.FindAssessorsWithOnly(assess.Adjudicated, assess.Consensus), false
	for index, assessor := range set.Assessors() {
		hasDirectPerson = hasDirectPerson || assessor.Role != assess.RoleModel && !isDerived[index]
	}
	isCounted := [...]bool{
		assess.Direct: true, assess.Inferred: opts.Inferred,
		assess.Adjudicated: opts.Adjudicated || !hasDirectPerson, assess.Consensus: opts.Consensus || !hasDirectPerson,
	}
	return func(row assess.Row) bool { return set.Grade(row) >= 0 && isCounted[set.Origin(row)] }
}

// listZeroAssessors returns the references whose unlisted items of a topic are not relevant.
func listZeroAssessors(set *assess.Set, topic int, opts agree.Options, isCounted func(assess.Row) bool) (assessors []int) {
	if !opts.UnlistedZero {
		return nil
	}
	isPending, _ := set.Select(opts.Reference) // agree.New has checked the reference
	for _, id := range set.Items(topic) {
		for _, row := range set.Rows(id) {
			if assessor := set.Assessor(row); isPending[assessor] && isCounted(row) {
				assessors, isPending[assessor] = append(assessors, assessor), false
			}
		}
	}
	return assessors
}

func (t *gradeTable) getVotes(item int32) []vote { return t.votes[t.offsets[item]:t.offsets[item+1]] }

// getCluster returns the id of the independent unit that an item belongs to.
func (t *gradeTable) getCluster(item int32) int32 {
	if t.isClustered {
		return t.topics[item]
	}
	return item
}

// selectShared returns the grades of the items that at least two people graded. The result
// may share its memory with grades.
func (t *gradeTable) selectShared(grades []itemGrade) []itemGrade {
	if !slices.ContainsFunc(grades, func(g itemGrade) bool { return len(t.getVotes(g.item)) < 2 }) {
		return grades
	}
	shared := make([]itemGrade, 0, len(grades))
	for _, g := range grades {
		if len(t.getVotes(g.item)) > 1 {
			shared = append(shared, g)
		}
	}
	return shared
}
