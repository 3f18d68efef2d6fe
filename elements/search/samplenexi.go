package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/nexi"
)

// sampleNEXI samples the best results of a NEXI query, with their NEXI scores. Further scores
// are those of the words of all its about() clauses, among the elements with the target's tags.
func (s *Searcher) sampleNEXI(ctx context.Context, query Query, opts Options, space *workspace) (*Sample, error) {
	top, err := s.nexiRanking(ctx, query, opts)
	if err != nil {
		return nil, err
	}
	if opts.DocumentWeight = 0; opts.Task != WholeDocuments {
		opts.Units = s.listTargetTags(query.Steps[len(query.Steps)-1].Node, opts)
	}
	q, err := s.newKeywordQuery(MergeClauses(loosened(query.listClauses())), opts, &space.words)
	if err != nil {
		return nil, err
	}
	sample := newSample(query, q, space)
	if sample.Selected {
		opts.K = min(opts.K, opts.Selective.size)
	}
	set, err := s.unitsFor(&opts)
	if err != nil {
		return nil, err
	}
	hits := top(everything)
	if opts.Task == WholeDocuments {
		hits = opts.Task.choose(top, everything)
	}
	// An element without words is in no set of units, so it has no features.
	hits = slices.DeleteFunc(hits, func(h hit) bool {
		_, found := findUnit(set.Units, q.starts, h.doc, h.element)
		return !found
	})
	if opts.Filter != nil {
		if hits, err = passing(hits, opts.K, func(h hit) int32 { return h.doc }, opts.Filter); err != nil {
			return nil, err
		}
	}
	hits = hits[:min(len(hits), opts.K)]
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(a.doc, b.doc), cmp.Compare(a.element, b.element)) })
	for _, h := range hits {
		unit, _ := findUnit(set.Units, q.starts, h.doc, h.element)
		sample.Units, sample.Scores = append(sample.Units, unit), append(sample.Scores, h.score)
	}
	return sample, nil
}

// listTargetTags returns the value of [Options.Units] whose units include the results for a target.
func (s *Searcher) listTargetTags(target nexi.Node, opts Options) (tags []string) {
	if target.Tags == nil {
		return opts.Units
	}
	for _, tag := range s.ix.Tags {
		isUnitTag := slices.Contains(opts.Units, tag.Name) || len(opts.Units) == 0 && tag.Units > 0
		if slices.Contains(target.Tags, tag.Name) || opts.Vague && isUnitTag {
			tags = append(tags, tag.Name)
		}
	}
	return tags
}

// findUnit returns the index in units of an element of a document, if it is a unit and has a word.
func findUnit(units *index.Units, starts index.Starts, doc, element int32) (unit int32, found bool) {
	i, found := slices.BinarySearchFunc(units.All, element, func(u index.Unit, element int32) int {
		switch {
		case u.End <= starts[doc]:
			return -1
		case u.Start >= starts[doc+1]:
			return 1
		}
		return cmp.Compare(u.Element, element)
	})
	return int32(i), found
}
