package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/xrel/xrel/elements/nexi"
)

// explainNEXI retraces each score. Steps, "and" and "or" add scores, and a path selects the best
// element along it, so a score is the sum of some about() scores, each of one element.
func (s *Searcher) explainNEXI(ctx context.Context, query Query, opts Options, results []Result) ([][]Part, error) {
	q, err := s.newStructuredQuery(query, opts)
	if err != nil {
		return nil, err
	}
	parts := make([][]Part, len(results))
	for i, result := range results {
		if err := cmp.Or(ctx.Err(), q.loadDocument(result.doc)); err != nil {
			return nil, err
		}
		element := q.findResultElement(result)
		if q.err != nil || element < 0 {
			return nil, cmp.Or(q.err, errForeignResults)
		}
		parts[i] = q.explainElement(element)
	}
	return parts, nil
}

// findResultElement returns the element whose score a result has, or -1. A whole document has
// the score of its best element.
func (q *structuredQuery) findResultElement(result Result) int {
	for element, score := range q.scoreElements() {
		if score == result.Score && (q.Task == WholeDocuments || q.tree.Path(element) == result.Path) {
			return element
		}
	}
	return -1
}

func (q *structuredQuery) explainElement(element int) []Part {
	parts := slices.Concat(q.explainSteps(element), q.explainEvidence(q.vagueEvidence, element, VaguePart))
	for i := range parts {
		parts[i].Score *= 1 - q.DocumentWeight
	}
	for _, part := range q.explainEvidence(q.documentEvidence, 0, "") {
		part.InDocument, part.Score = true, part.Score*q.DocumentWeight
		parts = append(parts, part)
	}
	return parts
}

// explainSteps returns the parts of the strict score of a target, in the order of the steps.
func (q *structuredQuery) explainSteps(element int) (parts []Part) {
	stepScores := make([]scores, len(q.steps)+1)
	for i := range q.steps {
		stepScores[i+1] = q.scoreStep(&q.steps[i], stepScores[i])
	}
	if math.IsNaN(stepScores[len(q.steps)][element]) {
		return nil
	}
	for i := len(q.steps) - 1; i >= 0; i-- {
		step := &q.steps[i]
		parts = append(q.explainFilter(step, step.Filter, element), parts...)
		if i > 0 {
			element = q.findBestAncestor(stepScores[i], element, step.Attribute != "")
		}
	}
	return parts
}

func (q *structuredQuery) explainFilter(step *nexi.Step, filter nexi.Filter, element int) (parts []Part) {
	if math.IsNaN(q.filter(filter, &step.Node)[element]) {
		return nil
	}
	var operands []nexi.Filter
	switch filter := filter.(type) {
	case nexi.And:
		operands = filter
	case nexi.Or:
		operands = filter
	case *nexi.About:
		return q.explainAbout(step, filter, element)
	}
	for _, operand := range operands {
		parts = append(parts, q.explainFilter(step, operand, element)...)
	}
	return parts
}

// explainAbout follows the path of an about() from element to the descendant that gives its score.
func (q *structuredQuery) explainAbout(step *nexi.Step, about *nexi.About, element int) []Part {
	own := q.scoreAbout(about, &step.Node)
	for i := range about.Path {
		candidates := q.lift(slices.Clone(own), about.Path[i+1:])
		q.restrict(candidates, &about.Path[i])
		element = q.findBestDescendant(candidates, element, about.Path[i].Attribute != "")
	}
	if e, isIndexed := q.evidence[about]; isIndexed {
		return q.explainEvidence(e, element, step.FormatAbout(about))
	}
	return []Part{{Name: AttributePart, About: step.FormatAbout(about), Path: q.tree.Path(element), Score: own[element]}}
}

// explainEvidence returns the parts of an element's score in e, or nil if it has none.
func (q *structuredQuery) explainEvidence(e evidence, element int, label string) []Part {
	matches := e.byDocument[q.doc]
	i := slices.IndexFunc(matches, func(match Scored) bool { return int(match.Unit) == element })
	if i < 0 {
		return nil
	}
	unit, _ := findUnit(e.plan.set.Units, q.starts, q.doc, int32(element))
	parts := e.plan.explain(unit, 1, false)
	if e.plan.baseline != nil {
		adjustment := parts[len(parts)-1]
		adjustment.Name, adjustment.Score = NormalizationPart, matches[i].Score
		for _, part := range parts {
			adjustment.Score -= part.Score
		}
		parts = append(parts, adjustment)
	}
	for i := range parts {
		parts[i].About, parts[i].Path = label, q.tree.Path(element)
	}
	return parts
}

// findBestAncestor returns the ancestor of element with the greatest score. One must have a score.
func (q *structuredQuery) findBestAncestor(s scores, element int, includesSelf bool) int {
	best := -1
	for e := element; e >= 0; e = int(q.tree.Elements[e].Parent) {
		if (e != element || includesSelf) && !math.IsNaN(s[e]) && (best < 0 || s[e] > s[best]) {
			best = e
		}
	}
	return best
}

// findBestDescendant is findBestAncestor for the descendants of element.
func (q *structuredQuery) findBestDescendant(s scores, element int, includesSelf bool) int {
	best := -1
	for e := element; e < int(q.tree.Elements[element].Next); e++ {
		if (e != element || includesSelf) && !math.IsNaN(s[e]) && (best < 0 || s[e] > s[best]) {
			best = e
		}
	}
	return best
}
