package search

import (
	"cmp"
	"context"
	"errors"

	"github.com/xrel/xrel/elements"
)

// Part is a part of a score. A result's parts add up to it.
type Part struct {
	// Name is a clause without its weight; or [BaselinePart], [NormalizationPart] or [AttributePart].
	Name string
	// For a NEXI query, About is the about() that the part belongs to, or [VaguePart], and Path
	// is the element that was scored.
	About string
	Path  elements.Path
	// InDocument marks the parts that come from the document around the result.
	InDocument bool
	// Count is the clause's frequency (tf) in an element of Length words, and Holders
	// how many of the Units have it (df of N).
	Count, Length, Holders, Units int
	AverageLength                 float64
	Score                         float64
}

// The names of parts that are not clauses.
const (
	// BaselinePart is a language model's score for a text of this length with none of the terms.
	BaselinePart = "(baseline)"
	// NormalizationPart changes the log-likelihood L of an about() into exp(L / query length).
	NormalizationPart = "(normalisation)"
	// AttributePart is the share of the weight of an about() that an attribute's value matches.
	AttributePart = "(attribute)"
	// VaguePart is the About of the score that [Options.Vague] gives the target's words.
	VaguePart = "(vague target)"
)

// IsClause reports whether the part is that of a clause, and so has a Count and Holders.
func (p Part) IsClause() bool {
	return p.Name != BaselinePart && p.Name != NormalizationPart && p.Name != AttributePart
}

var errForeignResults = errors.New("the results are not those of this request")

// Explain implements [Capabilities].
func (s *Searcher) Explain(ctx context.Context, query Query, opts Options, results []Result) ([][]Part, error) {
	if err := cmp.Or(opts.Normalize(), query.Validate(), ctx.Err()); err != nil {
		return nil, err
	}
	if query.IsNEXI() {
		return s.explainNEXI(ctx, query, opts, results)
	}
	q, err := s.newKeywordQuery(query.Clauses, opts, nil)
	if err != nil {
		return nil, err
	}
	parts := make([][]Part, len(results))
	for i, result := range results {
		if result.unit < 0 || int(result.unit) >= len(q.units.set.All) {
			return nil, errForeignResults
		}
		if parts[i] = q.units.explain(result.unit, 1-opts.DocumentWeight, false); q.inDocuments != nil {
			parts[i] = append(parts[i], q.inDocuments.explain(result.doc, opts.DocumentWeight, true)...)
		}
	}
	return parts, nil
}

func (p *plan) explain(unit int32, weight float64, inDocument bool) (parts []Part) {
	length := p.set.Lengths[unit]
	common := Part{InDocument: inDocument, Length: int(length), Units: len(p.set.All), AverageLength: p.collection.averageLength}
	for _, t := range p.terms {
		var count, key [1]uint32
		t.postings.Probe([]int32{unit}, count[:])
		part := common
		part.Name, part.Count, part.Holders = t.FormatUnweighted(), int(count[0]), int(t.stats.units)
		if t.list.Probe([]int32{unit}, key[:]); key[0] > 0 {
			part.Score = weight * t.gainOf(key[0], length)
		}
		parts = append(parts, part)
	}
	if p.baseline != nil {
		common.Name, common.Score = BaselinePart, weight*p.baseline(float64(length))
		parts = append(parts, common)
	}
	return parts
}
