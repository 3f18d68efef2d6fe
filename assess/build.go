package assess

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// Options says how [Builder.Build] turns records into judgments. The zero value
// infers the scale, and refuses all that is contradictory.
type Options struct {
	// Scale is the scale of the grades. If nil, it is inferred from them.
	Scale *scales.Scale
	// SureScale makes it an error when the inferred scale is in doubt. Set it
	// for analyses whose figures depend on grades that nobody used.
	SureScale bool
	// OutOfScale says what becomes of a grade that is not on Scale.
	OutOfScale OutOfScale
	// Unjudged lists further spellings that mean no grade, such as "-1".
	Unjudged []string
	// Duplicates says which grade counts when an assessor gave an item two.
	Duplicates Duplicates
	// Roles gives roles by name, over those of the records. The last match wins.
	Roles []RoleRule
	// Only narrows the set.
	Only Filter
}

// Duplicates is a rule for an item that one assessor graded in two ways.
type Duplicates uint8

// The rules for duplicates.
const (
	RefuseDuplicates Duplicates = iota
	KeepFirst
	KeepLast
)

// RoleRule gives a role to the assessors whose names match a pattern (see [Filter]).
type RoleRule struct{ Role, Pattern string }

// dropped is the grade of a row on its way out of the set.
const dropped scales.Grade = -3

// Build returns the set of the records added. It empties the builder.
func (b *Builder) Build(opts Options) (*Set, error) {
	defer func() { *b = Builder{} }()
	s := new(Set)
	*s = b.set
	if s.Len() == 0 {
		return nil, errors.New("the input holds no judgments")
	}
	if b.items.finish(); b.items.isFull() {
		return nil, fmt.Errorf("the distinct document ids are longer in total than the limit of %d GiB", maxDocumentIDBytes>>30)
	}
	s.topics, s.documents, s.items, s.rows.item = b.topics.Strings(), b.items.documents, b.items.items, b.items.ids
	s.mergeEquivalentIDs()
	if err := s.checkTopics(); err != nil {
		return nil, err
	}
	if err := s.assignRoles(opts.Roles); err != nil {
		return nil, err
	}
	kept, err := s.filter(opts.Only)
	if err != nil {
		return nil, err
	}
	var indexing sync.WaitGroup
	indexing.Go(s.indexRows) // it reads only the items, and the number of rows
	err = s.resolveGrades(b.labels.Strings(), kept, opts)
	if indexing.Wait(); err != nil {
		return nil, err
	}
	s.markNamedConsensus()
	if err := s.dropDuplicates(opts.Duplicates); err != nil {
		return nil, err
	}
	if s.compact(); s.Len() == 0 {
		return nil, errors.New("no judgments are left after the filters")
	}
	s.renumber()
	s.noteNearMisses()
	s.documents.Seal()
	return s, nil
}

// checkTopics refuses a mixture of judgments with and without a topic, which
// could never meet.
func (s *Set) checkTopics() error {
	blank := int32(slices.Index(s.topics, ""))
	if blank < 0 || len(s.topics) == 1 {
		return nil
	}
	without := slices.IndexFunc(s.rows.item, func(id ItemID) bool { return s.items[id].topic == blank })
	with := slices.IndexFunc(s.rows.item, func(id ItemID) bool { return s.items[id].topic != blank })
	return s.errorAt(Row(without), "the judgment has no topic, but the one at %s has: fill in every row, since empty and merged cells do not repeat the one above", s.Place(Row(with)))
}

func (s *Set) assignRoles(rules []RoleRule) error {
	names := s.assessorNames()
	for _, rule := range rules {
		matched, err := match("assessor", names, []string{rule.Pattern})
		if err != nil {
			return err
		}
		for i := range s.assessors {
			if matched[i] {
				s.assessors[i].Role = roleName(rule.Role)
			}
		}
	}
	for i := range s.assessors {
		s.assessors[i].Role = cmp.Or(s.assessors[i].Role, RoleAssessor)
	}
	return nil
}

func (s *Set) assessorNames() []string {
	names := make([]string, len(s.assessors))
	for i, a := range s.assessors {
		names[i] = a.Name
	}
	return names
}

func (s *Set) indexRows() {
	s.byItem = groupBy[Row](s.rows.item, len(s.items))
}

// hasDuplicates reports whether an assessor has two rows for one item. It uses all cores.
func (s *Set) hasDuplicates() bool {
	const blockSize = 4096
	var isFound atomic.Bool
	parallel.With((len(s.items)+blockSize-1)/blockSize, func() func(int) {
		lastItems := make([]int, len(s.assessors)) // by assessor, plus one
		var assessors []int32
		return func(block int) {
			firstItem := block * blockSize
			starts := s.byItem.starts[firstItem : min(firstItem+blockSize, len(s.items))+1]
			assessors = appendMapped(assessors[:0], s.byItem.members[starts[0]:starts[len(starts)-1]], s.rows.assessor)
			for i := range len(starts) - 1 {
				for _, who := range assessors[starts[i]-starts[0] : starts[i+1]-starts[0]] {
					if lastItems[who] == firstItem+i+1 {
						isFound.Store(true)
						return
					}
					lastItems[who] = firstItem + i + 1
				}
			}
		}
	})
	return isFound.Load()
}

// dropDuplicates leaves one row for each assessor and item.
func (s *Set) dropDuplicates(rule Duplicates) error {
	if !s.hasDuplicates() {
		return nil
	}
	grades := s.rows.grade
	// By assessor: their last row, and its item plus one.
	held, heldItem := make([]Row, len(s.assessors)), make([]ItemID, len(s.assessors))
	var repeats, conflicts int
	for id := range ItemID(len(s.items)) {
		for _, row := range s.Rows(id) {
			who := s.rows.assessor[row]
			earlier := held[who]
			if heldItem[who] != id+1 || grades[earlier] == dropped {
				held[who], heldItem[who] = row, id+1
				continue
			} else if grades[row] == dropped {
				continue
			}
			laterWins := grades[earlier] == Unjudged || grades[row] == grades[earlier] && s.Origin(row) == Direct && s.Origin(earlier) != Direct
			if grades[row] == grades[earlier] || grades[row] == Unjudged || grades[earlier] == Unjudged {
				if repeats++; s.extras.differ(earlier, row) && rule == RefuseDuplicates {
					return s.locateError(row, ErrRepeatedJudgment.Errorf("the judgment repeats the one at %s, but their other columns differ", s.Place(earlier)))
				}
				laterWins = laterWins || rule == KeepLast && grades[row] == grades[earlier]
			} else if rule == RefuseDuplicates {
				return s.conflict(earlier, row)
			} else {
				conflicts, laterWins = conflicts+1, rule == KeepLast
			}
			if laterWins {
				grades[earlier], held[who] = dropped, row
			} else {
				grades[row] = dropped
			}
		}
	}
	if repeats > 0 {
		s.warn(diag.Excluded, "Counted once: %s of an item that the assessor had already listed.", words.Count(repeats, "repeated judgment"))
	}
	if conflicts > 0 {
		s.warn(diag.Excluded, "Excluded: %s in conflict with the same assessor's %s grade for the item.",
			words.Count(conflicts, "judgment"), map[Duplicates]string{KeepFirst: "first", KeepLast: "last"}[rule])
	}
	return nil
}

func (s *Set) conflict(earlier, later Row) error {
	j := s.Judgment(later)
	topic := ""
	if j.Topic != "" {
		topic = " for topic " + j.Topic
	}
	return s.locateError(later, ErrDuplicateGrades.Errorf("%s grades %s%s %s here and %s at %s",
		j.Assessor.Name, j.Item, topic, s.Label(j.Grade), s.Label(s.Grade(earlier)), s.Place(earlier)))
}

// compact removes the dropped rows.
func (s *Set) compact() {
	grades := s.rows.grade
	if !slices.Contains(grades, dropped) {
		return
	}
	rows := &s.rows
	rows.item, rows.assessor = keep(rows.item, grades), keep(rows.assessor, grades)
	rows.origin, rows.position = keep(rows.origin, grades), keep(rows.position, grades)
	rows.details, rows.verbatim = keep(rows.details, grades), keep(rows.verbatim, grades)
	for i, column := range s.extras.columns {
		s.extras.columns[i] = keep(column, grades)
	}
	rows.grade = keep(grades, grades)
	s.indexRows()
}

func keep[T any](column []T, grades []scales.Grade) []T {
	kept := column[:0]
	for row, value := range column {
		if grades[row] != dropped {
			kept = append(kept, value)
		}
	}
	return kept
}

// renumber sorts the topics and assessors and forgets those without a judgment,
// so that results do not depend on the order of a file's rows.
func (s *Set) renumber() {
	firstSource := slices.Repeat([]int{-1}, len(s.assessors))
	for row, who := range s.rows.assessor {
		if firstSource[who] < 0 {
			firstSource[who] = s.source(Row(row))
		}
	}
	var places []int32
	names := s.assessorNames()
	s.assessors, places = reorder(s.assessors, func(i int) bool { return firstSource[i] >= 0 }, func(i, j int) int {
		return cmp.Or(cmp.Compare(firstSource[i], firstSource[j]), words.Compare(names[i], names[j]))
	})
	for row, who := range s.rows.assessor {
		s.rows.assessor[row] = places[who]
	}

	judged, topics := make([]bool, len(s.topics)), s.topics
	for id, key := range s.items {
		if len(s.Rows(ItemID(id))) > 0 {
			judged[key.topic] = true
		}
	}
	s.topics, places = reorder(topics, func(i int) bool { return judged[i] }, func(i, j int) int { return words.Compare(topics[i], topics[j]) })
	itemTopics := make([]int32, len(s.items))
	for id := range s.items {
		if itemTopics[id] = -1; len(s.Rows(ItemID(id))) > 0 {
			itemTopics[id] = places[s.items[id].topic]
		}
		s.items[id].topic = itemTopics[id]
	}
	s.byTopic = groupBy[ItemID](itemTopics, len(s.topics))
	s.parts = sync.OnceValue(s.findParts)
	if s.scale == scales.Binary && s.Parts().Highlights { // highlights have no grades to misread
		s.Warnings = slices.DeleteFunc(s.Warnings, func(w diag.Warning) bool { return w.Code == WarnInferredScale })
	}
	if slices.Contains(s.topics, All) {
		s.warn(diag.Caveat, "A topic is called %q, as are the rows that cover every topic. Tables that have those rows call it %q.", All, TopicKey(All))
	}
}

// reorder returns the used values in order, and the new place of each old one.
func reorder[T any](values []T, used func(int) bool, compare func(i, j int) int) (sorted []T, places []int32) {
	var order []int
	for i := range values {
		if used(i) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, compare)
	places = make([]int32, len(values))
	for place, i := range order {
		sorted, places[i] = append(sorted, values[i]), int32(place)
	}
	return sorted, places
}

// Select returns which of the set's assessors a name, a role or a pattern (see
// [Filter]) picks. A name goes before a role.
func (s *Set) Select(nameOrRole string) ([]bool, error) {
	names := s.assessorNames()
	role := roleName(nameOrRole)
	if slices.Contains(names, nameOrRole) || !slices.Contains(s.Roles(), role) {
		picked, err := match("assessor", names, []string{nameOrRole})
		if err != nil {
			err = fmt.Errorf("%w; the roles are %s", err, words.List(s.Roles()))
		}
		return picked, err
	}
	return s.WithRole(role), nil
}

// WithRole returns which of the set's assessors have a role.
func (s *Set) WithRole(role string) []bool {
	picked := make([]bool, len(s.assessors))
	for i, a := range s.assessors {
		picked[i] = a.Role == role
	}
	return picked
}
