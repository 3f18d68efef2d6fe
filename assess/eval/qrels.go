package eval

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/highlights"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/ids"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/scales"
)

// Qrels are judgments with one grade for each item, made ready for scoring runs. They
// are safe for concurrent use.
type Qrels struct {
	set       *assess.Set
	parts     assess.Parts
	documents elements.Documents
	topicOf   map[string]int
	pools     []topicPools
	// topicSpellings maps other Unicode forms of a topic id to the judged one.
	topicSpellings ids.Resolver

	// These convert the judgments when a measure first needs them.
	highlights func() ([]map[string]*highlights.Marked, error)
	elements   func() (*judgedElements, error)
}

// topicPools has a topic's grades for whole documents and, if there are any, for their parts.
type topicPools struct {
	documents documentTable
	grades    []scales.Grade // by document
	items     map[elements.Item]scales.Grade
	// documentSpellings maps other Unicode forms of a document id to the judged one.
	documentSpellings ids.Resolver
	// byDocument and byItem count the grades.
	byDocument, byItem []GradeCount
	// ambiguousDocument names a document that has no grade of its own, and whose parts have
	// different grades on a user's nominal scale. It is empty if there is none.
	ambiguousDocument string
}

// NewQrels fails if two assessors graded one item. documents may be nil; with them,
// elements and passages can be scored against each other. They are read when a measure first
// needs them, so ctx must outlive the scoring.
func NewQrels(ctx context.Context, set *assess.Set, documents elements.Documents) (*Qrels, error) {
	if !set.HasTopics() {
		return nil, ErrNoTopics.Errorf("the judgments name no topics, so no run can be matched with them")
	}
	q := &Qrels{set: set, parts: set.Parts(), documents: documents, topicOf: map[string]int{}, pools: make([]topicPools, len(set.Topics()))}
	errs := make([]error, len(q.pools))
	better := betterGrade(set.Scale())
	parallel.For(len(q.pools), func(topic int) { errs[topic] = q.fill(topic, better) })
	for topic, name := range set.Topics() {
		q.topicOf[name] = topic
		q.topicSpellings.Add(name)
	}
	q.highlights = sync.OnceValues(func() ([]map[string]*highlights.Marked, error) { return q.findHighlights(ctx) })
	q.elements = sync.OnceValues(func() (*judgedElements, error) { return q.findElements(ctx) })
	return q, cmp.Or(errs...)
}

// Set returns the judgments.
func (q *Qrels) Set() *assess.Set { return q.set }

// Parts returns which parts of documents the judgments grade.
func (q *Qrels) Parts() assess.Parts { return q.parts }

// betterGrade returns a function that picks the more relevant of two grades.
func betterGrade(scale *scales.Scale) func(a, b scales.Grade) scales.Grade {
	place := make([]int, scale.Len())
	for i, g := range scale.Descending() {
		place[g] = i
	}
	return func(a, b scales.Grade) scales.Grade {
		if a < 0 || b >= 0 && place[b] < place[a] {
			return b
		}
		return a
	}
}

// deciding returns the row that gives an item its grade.
func deciding(set *assess.Set, id assess.ItemID) (assess.Row, error) {
	rows := set.Rows(id)
	if at := slices.IndexFunc(rows, func(row assess.Row) bool { return set.Origin(row) == assess.Adjudicated && set.Grade(row) >= 0 }); at >= 0 {
		return rows[at], nil
	}
	chosen := rows[0]
	for _, row := range rows[1:] {
		if set.Grade(row) >= 0 && set.Grade(chosen) >= 0 {
			return 0, overlapError(set, set.Assessor(chosen), set.Assessor(row), set.Judgment(row).Topic, set.Item(id))
		} else if set.Grade(row) >= 0 {
			chosen = row
		}
	}
	return chosen, nil
}

func overlapError(set *assess.Set, a, b int, topic string, item elements.Item) error {
	return ErrTwoGrades.Errorf("%s and %s both judged %s for topic %s, and a measure needs one grade",
		set.Assessors()[a].Name, set.Assessors()[b].Name, item, topic)
}

// fill gives a document its own grade or, if it has none, the best of its parts'.
func (q *Qrels) fill(topic int, better func(a, b scales.Grade) scales.Grade) error {
	p := &q.pools[topic]
	size := len(q.set.Items(topic))
	hasOwn := make([]bool, 0, size)
	var mixedDocuments []int32
	p.grades = make([]scales.Grade, 0, size)
	p.documents = newDocumentTable(q.set, size)
	if q.parts.Elements || q.parts.Passages {
		p.items = map[elements.Item]scales.Grade{}
	}
	for _, id := range q.set.Items(topic) {
		row, err := deciding(q.set, id)
		if err != nil {
			return err
		}
		item, grade := q.set.Item(id), q.set.Grade(row)
		doc, isNew := p.documents.add(id, item.Document)
		if isNew {
			p.documentSpellings.Add(item.Document)
			p.grades, hasOwn = append(p.grades, assess.Unjudged), append(hasOwn, false)
		}
		if item.Path == "" && item.Length == 0 {
			// An entry without a grade must not erase the grade of the document's parts.
			if grade >= 0 {
				p.grades[doc], hasOwn[doc] = grade, true
			}
		} else if !hasOwn[doc] {
			if !q.set.Scale().DefinesRelevance() && min(grade, p.grades[doc]) >= 0 && grade != p.grades[doc] {
				mixedDocuments = append(mixedDocuments, doc)
			}
			p.grades[doc] = better(p.grades[doc], grade)
		}
		if p.items == nil {
			continue
		} else if _, known := p.items[itemKey(item)]; item.Path != "" || item.Length > 0 || !known && q.parts.Elements {
			p.items[itemKey(item)] = grade
		}
	}
	if index := slices.IndexFunc(mixedDocuments, func(doc int32) bool { return !hasOwn[doc] }); index >= 0 {
		p.ambiguousDocument = p.documents.At(mixedDocuments[index])
	}
	p.byDocument, p.byItem = countGrades(p.grades), countGrades(slices.Collect(maps.Values(p.items)))
	return nil
}

func itemKey(it elements.Item) elements.Item {
	if it.IsPassage() {
		return it
	}
	return elementKey(it)
}

// countGrades returns the counts in ascending order of grade, without the negative grades.
func countGrades(grades []scales.Grade) (counts []GradeCount) {
	var lowCounts [32]int
	var highGrades []scales.Grade
	for _, g := range grades {
		if int(g) >= len(lowCounts) {
			highGrades = append(highGrades, g)
		} else if g >= 0 {
			lowCounts[g]++
		}
	}
	for g, count := range lowCounts {
		if count > 0 {
			counts = append(counts, GradeCount{scales.Grade(g), count})
		}
	}
	slices.Sort(highGrades)
	for run := range group.Runs(highGrades, func(a, b scales.Grade) bool { return a == b }) {
		counts = append(counts, GradeCount{run[0], len(run)})
	}
	return counts
}

func (q *Qrels) findHighlights(ctx context.Context) ([]map[string]*highlights.Marked, error) {
	all, err := highlights.Of(ctx, q.set, q.documents)
	byTopic := make([]map[string]*highlights.Marked, len(q.pools))
	type place struct {
		topic    int
		document string
	}
	isRuled := map[place]bool{}
	for _, m := range all {
		if m.Adjudicated {
			isRuled[place{m.Topic, m.Document}] = true
		}
	}
	for i, m := range all {
		if byTopic[m.Topic] == nil {
			byTopic[m.Topic] = map[string]*highlights.Marked{}
		} else if other := byTopic[m.Topic][m.Document]; other != nil && other.Adjudicated {
			continue
		} else if other != nil && !isRuled[place{m.Topic, m.Document}] {
			return nil, overlapError(q.set, other.Assessor, m.Assessor, q.set.Topics()[m.Topic], elements.Item{Document: m.Document})
		}
		byTopic[m.Topic][m.Document] = &all[i]
	}
	return byTopic, err
}

// judgedElements has each topic's elements, each before those inside it.
type judgedElements struct {
	scale   *scales.Scale
	byTopic map[string][]judgedElement
}

type judgedElement struct {
	elements.Item
	grade scales.Grade
	assess.Details
}

func (q *Qrels) findElements(ctx context.Context) (_ *judgedElements, err error) {
	set := q.set
	if q.parts.Passages && !q.parts.Elements {
		if set, err = highlights.ToElements(ctx, set, q.documents); err != nil {
			return nil, err
		}
	}
	found := &judgedElements{set.Scale(), map[string][]judgedElement{}}
	for topic, name := range set.Topics() {
		var judged []judgedElement
		for _, id := range set.SortedItems(topic) {
			row, err := deciding(set, id)
			if err != nil {
				return nil, err
			} else if set.Grade(row) < 0 || set.Item(id).IsPassage() {
				continue
			}
			j := judgedElement{elementKey(set.Item(id)), set.Grade(row), set.Details(row)}
			j.Characters = cmp.Or(j.Characters, set.Item(id).Length)
			// The root's own grade takes the place of its document's.
			if last := len(judged) - 1; last >= 0 && judged[last].Item == j.Item {
				judged = judged[:last]
			}
			judged = append(judged, j)
		}
		found.byTopic[name] = judged
	}
	return found, nil
}
