package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/nexi"
)

// evidence is the scores of some clauses, for the elements that match them.
type evidence struct {
	// byDocument has the element in place of each Unit.
	byDocument map[int32][]Scored
	plan       *plan
}

// structuredQuery is a NEXI query with its about() clauses scored.
type structuredQuery struct {
	*Searcher
	Options
	steps    []nexi.Step
	clauses  map[*nexi.About][]Clause
	starts   index.Starts
	evidence map[*nexi.About]evidence
	// vagueEvidence has the target's clauses on all units, and documentEvidence all clauses on the
	// documents. Each is empty unless the options need it.
	vagueEvidence, documentEvidence evidence
	tagSets                         map[*nexi.Node][]bool

	// The document at hand.
	doc    int32
	tree   index.Tree
	parser docs.Parser
	parsed *elements.Document
	err    error
}

func (s *Searcher) newStructuredQuery(query Query, opts Options) (_ *structuredQuery, err error) {
	q := &structuredQuery{Searcher: s, Options: opts, steps: query.Steps, clauses: query.AboutClauses, evidence: map[*nexi.About]evidence{}, tagSets: map[*nexi.Node][]bool{}}
	if err := query.CheckFields(s.ListFields()); err != nil {
		return nil, err
	}
	if q.starts, err = s.ix.Starts(); err != nil {
		return nil, err
	}
	if _, err := s.unitsFor(&opts); err != nil {
		return nil, err
	}
	q.vagueEvidence, q.documentEvidence, err = q.gather()
	return q, err
}

func (q *structuredQuery) loadDocument(doc int32) error {
	q.doc, q.parsed = doc, nil
	return q.ix.ReadTree(&q.tree, int(doc))
}

// scoreElements returns the final scores of the loaded document. It may set q.err.
func (q *structuredQuery) scoreElements() (s scores) {
	for i := range q.steps {
		s = q.scoreStep(&q.steps[i], s)
	}
	for _, match := range q.vagueEvidence.byDocument[q.doc] {
		s[match.Unit] = sum(s[match.Unit], match.Score)
	}
	if q.DocumentWeight == 0 {
		return s
	}
	documentScore := 0.0
	if matches := q.documentEvidence.byDocument[q.doc]; matches != nil {
		documentScore = matches[0].Score
	}
	for element, score := range s {
		s[element] = (1-q.DocumentWeight)*score + q.DocumentWeight*documentScore
	}
	return s
}

func (s *Searcher) nexiRanking(ctx context.Context, query Query, opts Options) (ranking, error) {
	q, err := s.newStructuredQuery(query, opts)
	if err != nil {
		return nil, err
	}
	var hits []hit
	for _, doc := range q.candidates() {
		if err := cmp.Or(ctx.Err(), q.loadDocument(doc)); err != nil {
			return nil, err
		}
		for element, score := range q.scoreElements() {
			if !math.IsNaN(score) {
				hits = append(hits, hit{score, doc, int32(element), -1, uint32(element), uint32(q.tree.Elements[element].Next)})
			}
		}
		if q.err != nil {
			return nil, q.err
		}
	}
	slices.SortFunc(hits, func(a, b hit) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(int(a.doc-b.doc), int(a.element-b.element))
	})
	return func(n int) []hit { return slices.Clone(hits[:min(n, len(hits))]) }, nil
}

// gather scores each about() on the elements that it speaks of. If the request asks,
// it also scores the target's words on all units, and all words on the documents.
func (q *structuredQuery) gather() (loose, inDocuments evidence, err error) {
	var all, target []Clause
	for i := range q.steps {
		first := len(all)
		for about := range q.steps[i].Abouts() {
			clauses, node := q.clauses[about], q.steps[i].Node
			if all = append(all, clauses...); len(about.Path) > 0 {
				node = about.Path[len(about.Path)-1]
			}
			if node.Attribute != "" {
				continue
			}
			tags := node.Tags
			if tags == nil {
				tags = q.Units
			}
			if q.evidence[about], err = q.score(clauses, func() (*unitSet, error) { return q.unitsOf(tags) }); err != nil {
				return evidence{}, evidence{}, err
			}
		}
		if len(all) > first {
			target = all[first:]
		}
	}
	if q.Vague {
		loose, err = q.score(loosened(target), func() (*unitSet, error) { return q.unitsOf(q.Units) })
	}
	if err == nil && q.DocumentWeight > 0 {
		inDocuments, err = q.score(loosened(all), q.documents)
	}
	return loose, inDocuments, err
}

func (q *structuredQuery) score(clauses []Clause, units func() (*unitSet, error)) (evidence, error) {
	set, err := units()
	if err != nil || len(set.All) == 0 {
		return evidence{}, err
	}
	p, err := q.plan(q.newReader(clauses, nil), clauses, &q.Options, set)
	if err != nil {
		return evidence{}, err
	}
	c := q.scoreAll(p)
	e, all := evidence{map[int32][]Scored{}, p}, make([]Scored, len(c.units))
	for i, unit := range c.units {
		if all[i] = (Scored{set.All[unit].Element, c.scores[i]}); p.baseline != nil {
			// A log-likelihood is negative, so matching more clauses would lower the sum.
			all[i].Score = math.Exp(c.scores[i] / p.collection.queryLength)
		}
	}
	for first, end, after := 0, 0, 0; first < len(all); first = end {
		after = seek(q.starts, after, set.All[c.units[first]].Start+1)
		for end < len(all) && set.All[c.units[end]].Start < q.starts[after] {
			end++
		}
		e.byDocument[int32(after-1)] = all[first:end:end]
	}
	return e, nil
}

// candidates returns the documents that can hold a result, in order.
func (q *structuredQuery) candidates() (docs []int32) {
	for doc := range int32(q.ix.Documents) {
		if q.vagueEvidence.byDocument[doc] != nil || !slices.ContainsFunc(q.steps, func(s nexi.Step) bool { return !q.mayHold(s.Filter, doc) }) {
			docs = append(docs, doc)
		}
	}
	return docs
}

func (q *structuredQuery) mayHold(f nexi.Filter, doc int32) bool {
	switch f := f.(type) {
	case nexi.And:
		return !slices.ContainsFunc(f, func(part nexi.Filter) bool { return !q.mayHold(part, doc) })
	case nexi.Or:
		return slices.ContainsFunc(f, func(part nexi.Filter) bool { return q.mayHold(part, doc) })
	case *nexi.About:
		e, indexed := q.evidence[f]
		return !indexed || e.byDocument[doc] != nil
	}
	return true
}
