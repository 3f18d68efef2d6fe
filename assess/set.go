package assess

import (
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/scales"
)

// Row numbers a judgment of a [Set], from 0 in the order of the input.
type Row int32

// ItemID numbers a topic's item in a [Set]. One document under two topics is
// two items.
type ItemID int32

// Set is a collection of judgments on one scale. It is held in columns, so
// millions of judgments are cheap. A Set is safe for concurrent reading; the
// slices that its methods return must not be changed.
type Set struct {
	// Warnings says what was assumed or left out in making the set.
	Warnings []diag.Warning

	sources, derivedFrom []Source

	scale *scales.Scale
	// scaleError is what CheckScale returns.
	scaleError error
	// unmarkedConsensus is what CheckConsensus returns while the set has its assessor.
	unmarkedConsensus *UnmarkedConsensusError

	topics    []string
	assessors []Assessor
	documents intern.Table
	paths     []elements.Path
	items     []itemKey
	rows      columns
	extras    extras
	byItem    groups[Row]
	byTopic   groups[ItemID]
	parts     func() Parts
}

type itemKey struct{ topic, document, path, offset, length int32 }

// columns holds one value for each judgment.
type columns struct {
	item     []ItemID
	assessor []int32
	grade    []scales.Grade // in a Builder, the number of the grade's spelling
	origin   []Origin       // up to the last one that is not Direct
	details  []Details      // up to the last one that has any
	verbatim []*verbatimIDs // nil unless the row spells its ids differently from its item
	// position counts lines on through all sources; starts has each source's first.
	position []uint32
	starts   []uint32
}

// Scale returns the scale of all the grades.
func (s *Set) Scale() *scales.Scale { return s.scale }

// CheckScale returns an error that wraps a [*scales.AmbiguousScaleError] if the scale was
// inferred and another is as plausible. Analyses whose figures depend on grades that nobody
// used call it. Declaring the scale, or mapping the grades, removes the ambiguity.
func (s *Set) CheckScale() error { return s.scaleError }

// Len returns the number of judgments, unjudged entries included.
func (s *Set) Len() int { return len(s.rows.grade) }

// Topics returns the topics in natural order. Data without topics has the one
// topic "".
func (s *Set) Topics() []string { return s.topics }

// HasTopics reports whether the judgments name topics.
func (s *Set) HasTopics() bool { return len(s.topics) > 0 && s.topics[0] != "" }

// Assessors returns the assessors: by the source that first names them, and
// within a source in natural order.
func (s *Set) Assessors() []Assessor { return s.assessors }

// Roles returns the roles that occur: assessor, then user, then the others.
func (s *Set) Roles() []string {
	roles := []string{RoleAssessor, RoleUser}
	used := map[string]bool{}
	for _, a := range s.assessors {
		if !used[a.Role] && a.Role != RoleAssessor && a.Role != RoleUser {
			roles = append(roles, a.Role)
		}
		used[a.Role] = true
	}
	slices.Sort(roles[2:])
	return slices.DeleteFunc(roles, func(role string) bool { return !used[role] })
}

// Items returns the items of the topic with the given place in [Set.Topics].
func (s *Set) Items(topic int) []ItemID { return s.byTopic.of(topic) }

// SortedItems is [Set.Items] in the order of [elements.Item.Compare].
func (s *Set) SortedItems(topic int) []ItemID {
	return slices.SortedFunc(slices.Values(s.Items(topic)), func(a, b ItemID) int { return s.Item(a).Compare(s.Item(b)) })
}

// ByDocument yields [Set.SortedItems], a document at a time.
func (s *Set) ByDocument(topic int) iter.Seq[[]ItemID] {
	return group.Runs(s.SortedItems(topic), func(a, b ItemID) bool { return s.items[a].document == s.items[b].document })
}

// ByAssessor yields the judgments of some items, an assessor at a time and in the order
// of [Set.Assessors]. Each one's keep the order of the items.
func (s *Set) ByAssessor(items []ItemID) iter.Seq[[]Row] {
	var rows []Row
	for _, id := range items {
		rows = append(rows, s.Rows(id)...)
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return s.Assessor(a) - s.Assessor(b) })
	return group.Runs(rows, func(a, b Row) bool { return s.Assessor(a) == s.Assessor(b) })
}

// Item returns what id names.
func (s *Set) Item(id ItemID) elements.Item {
	key := s.items[id]
	return elements.Item{Document: s.documents.At(key.document), Path: s.paths[key.path], Offset: int(key.offset), Length: int(key.length)}
}

// Rows returns the judgments of an item.
func (s *Set) Rows(id ItemID) []Row { return s.byItem.of(int(id)) }

// Assessor returns who made a judgment, as a place in [Set.Assessors].
func (s *Set) Assessor(row Row) int { return int(s.rows.assessor[row]) }

// Grade returns a judgment's grade, or [Unjudged] or [CannotJudge].
func (s *Set) Grade(row Row) scales.Grade { return s.rows.grade[row] }

// Origin returns how a judgment's grade came about.
func (s *Set) Origin(row Row) Origin {
	if int(row) < len(s.rows.origin) {
		return s.rows.origin[row]
	}
	return Direct
}

// Judgment returns a judgment in full.
func (s *Set) Judgment(row Row) Judgment {
	id := s.rows.item[row]
	return Judgment{
		Topic: s.topics[s.items[id].topic], Item: s.Item(id),
		Assessor: s.assessors[s.rows.assessor[row]], Grade: s.rows.grade[row], Origin: s.Origin(row),
	}
}

// All yields every judgment, in the order of the input.
func (s *Set) All() iter.Seq2[Row, Judgment] {
	return func(yield func(Row, Judgment) bool) {
		for row := range Row(s.Len()) {
			if !yield(row, s.Judgment(row)) {
				return
			}
		}
	}
}

// Label spells a judgment's grade. It is empty for [Unjudged].
func (s *Set) Label(g scales.Grade) string {
	if g == CannotJudge {
		return CannotJudgeLabel
	}
	return s.scale.Label(g)
}

// ExtraNames returns the names of the fields that judgments carry beside their grade.
func (s *Set) ExtraNames() []string { return s.extras.names }

// Extra returns a judgment's value for the field with the given place in
// [Set.ExtraNames], or "".
func (s *Set) Extra(row Row, field int) string { return s.extras.get(row, field) }

// Place returns the file and line of a judgment, as "file:line".
func (s *Set) Place(row Row) string { return input.Place(s.place(row)) }

func (s *Set) place(row Row) (file string, line int) {
	position := s.rows.position[row]
	source := s.source(row)
	return s.sources[source].Name, int(position - s.rows.starts[source])
}

func (s *Set) source(row Row) int {
	after, _ := slices.BinarySearch(s.rows.starts, s.rows.position[row]+1)
	return after - 1
}

func (s *Set) errorAt(row Row, format string, args ...any) error {
	return s.locateError(row, fmt.Errorf(format, args...))
}

func (s *Set) locateError(row Row, err error) error {
	file, line := s.place(row)
	return &input.Error{File: file, Line: line, Err: err}
}

// Map returns the same judgments with their grades mapped. The mapping must be
// from the set's scale, and cover every grade that is used.
func (s *Set) Map(m scales.Mapping) (*Set, error) {
	mapped := *s
	mapped.scaleError = nil
	mapped.scale, mapped.Warnings = m.To, slices.Clone(s.Warnings)
	mapped.rows.grade = slices.Clone(s.rows.grade)
	for row, g := range s.rows.grade {
		if g < 0 {
			continue
		}
		image, ok := m.Map(g)
		if !ok || m.From != s.scale {
			return nil, s.errorAt(Row(row), "the mapping does not say what the grade %s becomes", s.Label(g))
		}
		mapped.rows.grade[row] = image
	}
	mapped.parts = sync.OnceValue(mapped.findParts)
	return &mapped, nil
}

// groups lists the members of numbered groups in one slice.
type groups[T ~int32] struct {
	starts  []int32
	members []T
}

// groupBy sorts the indexes of groupIDs into count groups, keeping their order. A
// negative group leaves an index out.
func groupBy[T, GroupID ~int32](groupIDs []GroupID, count int) groups[T] {
	starts := bulk.MakeResident[int32](count + 2)
	for _, g := range groupIDs {
		if g >= 0 {
			starts[g+2]++
		}
	}
	for g := range count {
		starts[g+2] += starts[g+1]
	}
	members := bulk.MakeResident[T](int(starts[count+1]))
	for i, g := range groupIDs {
		if g >= 0 {
			next := starts[g+1]
			members[next], starts[g+1] = T(i), next+1
		}
	}
	return groups[T]{starts[:count+1], members}
}

func (g groups[T]) of(group int) []T {
	return g.members[g.starts[group]:g.starts[group+1]:g.starts[group+1]]
}
