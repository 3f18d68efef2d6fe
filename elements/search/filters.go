package search

import (
	"math"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/nexi"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/words"
)

// scores has a score for each element of a document: NaN where it does not match.
// So adding two asks for both, as "and" does.
type scores []float64

var noMatch = math.NaN()

// better returns the greater of two scores, of which either may be no match.
func better(a, b float64) float64 {
	if math.IsNaN(a) || b > a {
		return b
	}
	return a
}

// sum adds two scores, of which either may be no match.
func sum(a, b float64) float64 {
	if math.IsNaN(a) || math.IsNaN(b) {
		return better(a, b)
	}
	return a + b
}

func (q *structuredQuery) filled(score float64) scores {
	return slices.Repeat(scores{score}, len(q.tree.Elements))
}

// scoreStep scores the elements for which a step and all steps before it hold. Each adds the
// best of previous, the scores of the step before, among its ancestors. The first step has nil.
func (q *structuredQuery) scoreStep(step *nexi.Step, previous scores) scores {
	own := q.filter(step.Filter, &step.Node)
	q.restrict(own, &step.Node)
	if previous == nil {
		return own
	}
	inherited := q.filled(noMatch)
	for e, element := range q.tree.Elements {
		if parent := element.Parent; parent >= 0 {
			inherited[e] = better(inherited[parent], previous[parent])
		}
		if step.Attribute != "" { // an attribute lies below its own element
			own[e] += better(inherited[e], previous[e])
		} else {
			own[e] += inherited[e]
		}
	}
	return own
}

// restrict keeps the scores of the elements that a node names, or whose attribute it names.
func (q *structuredQuery) restrict(s scores, node *nexi.Node) {
	if node.Tags != nil && q.tagSets[node] == nil {
		q.tagSets[node] = q.ix.TagSet(node.Tags)
	}
	tags := q.tagSets[node]
	for e := range s {
		if math.IsNaN(s[e]) {
			continue
		} else if tags != nil && !tags[q.tree.TagIDs[e]] {
			s[e] = noMatch
		} else if node.Attribute == "" {
			continue
		} else if _, has := q.value(e, node); !has {
			s[e] = noMatch
		}
	}
}

func (q *structuredQuery) filter(f nexi.Filter, self *nexi.Node) scores {
	combine := func(parts []nexi.Filter, s scores, join func(a, b float64) float64) scores {
		for _, part := range parts {
			for e, score := range q.filter(part, self) {
				s[e] = join(s[e], score)
			}
		}
		return s
	}
	switch f := f.(type) {
	case nexi.And:
		return combine(f, q.filled(0), func(a, b float64) float64 { return a + b })
	case nexi.Or:
		return combine(f, q.filled(noMatch), sum)
	case *nexi.About:
		return q.lift(q.scoreAbout(f, self), f.Path)
	case *nexi.Comparison:
		return q.lift(q.test(f.Path, self, func(value string) float64 {
			holds, err := text.MatchNumber(value, f.Holds)
			if err != nil && q.err == nil {
				q.err = ErrInvalidQuery.Errorf("document %s: %w", words.Quote(q.tree.ID), err)
			}
			if holds {
				return 0
			}
			return noMatch
		}), f.Path)
	}
	return q.filled(0)
}

// scoreAbout scores the elements or attributes at the end of the path of an about().
func (q *structuredQuery) scoreAbout(about *nexi.About, self *nexi.Node) scores {
	e, isIndexed := q.evidence[about]
	if !isIndexed {
		return q.test(about.Path, self, func(value string) float64 { return q.share(q.clauses[about], value) })
	}
	s := q.filled(noMatch)
	for _, match := range e.byDocument[q.doc] {
		s[match.Unit] = match.Score
	}
	return s
}

// lift carries scores up a relative path, from its end to where it starts. An element
// takes the best score among its descendants.
func (q *structuredQuery) lift(s scores, path []nexi.Node) scores {
	for i := len(path) - 1; i >= 0; i-- {
		q.restrict(s, &path[i])
		below := q.filled(noMatch)
		for e := len(s) - 1; e >= 0; e-- {
			inside := better(s[e], below[e])
			if parent := q.tree.Elements[e].Parent; parent >= 0 {
				below[parent] = better(below[parent], inside)
			}
			if path[i].Attribute != "" {
				below[e] = inside
			}
		}
		s = below
	}
	return s
}

// test scores the text of the elements or attributes at the end of a path.
func (q *structuredQuery) test(path []nexi.Node, node *nexi.Node, score func(value string) float64) scores {
	if len(path) > 0 {
		node = &path[len(path)-1]
	}
	s := q.filled(0)
	q.restrict(s, node)
	for e := range s {
		if !math.IsNaN(s[e]) {
			value, _ := q.value(e, node)
			s[e] = score(value)
		}
	}
	return s
}

// value returns an element's text or attribute, for which it reads the stored document.
func (q *structuredQuery) value(e int, node *nexi.Node) (string, bool) {
	if q.parsed == nil && q.err == nil {
		q.parsed, q.err = q.ix.Parse(&q.parser, int(q.doc))
	}
	if q.err != nil {
		return "", false
	}
	return valueOf(q.parsed, e, node.Attribute)
}

func valueOf(doc *elements.Document, e int, attribute string) (string, bool) {
	if attribute == "" {
		return doc.TextOf(e), true
	}
	for name, value := range doc.Elements[e].Attrs() {
		if name == attribute {
			return value, true
		}
	}
	return "", false
}

// share scores an attribute, which has no postings, by its share of the clauses' total weight.
func (q *structuredQuery) share(clauses []Clause, value string) float64 {
	attribute := NewTexts([]string{value}, q.ix.Analyzer)
	matchedWeight, totalWeight := 0.0, 0.0
	for _, c := range clauses {
		_, _, count := attribute.postings(c)
		found := count > 0 && c.Field == "" // an attribute is in no field
		switch {
		case found && c.Presence == Excluded, !found && c.Presence == Required:
			return noMatch
		case c.Presence == Excluded:
			totalWeight++
		case found:
			matchedWeight, totalWeight = matchedWeight+c.Weight, totalWeight+c.Weight
		default:
			totalWeight += c.Weight
		}
	}
	if matchedWeight == 0 {
		return noMatch
	}
	return matchedWeight / totalWeight
}
