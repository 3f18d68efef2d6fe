package opensearch

import (
	"context"
	"slices"

	"github.com/xrel/xrel/elements/search"
)

// CountTerms implements [search.Capabilities].
func (ix *Index) CountTerms(ctx context.Context, terms []string, frequency search.Frequency, opts search.Options) (search.TermCounts, error) {
	if err := opts.Normalize(); err != nil {
		return search.TermCounts{}, err
	}
	// The statistics of a plan are df for BM25, and ctf for a language model.
	modelName := "bm25"
	if frequency == search.CollectionFrequency {
		modelName = "dirichlet"
	}
	model, err := search.ParseModel(modelName)
	if err != nil {
		return search.TermCounts{}, err
	}
	p, err := ix.plan(nil, search.Options{Model: model, Task: opts.Task, Units: opts.Units})
	if err != nil {
		return search.TermCounts{}, err
	}
	counts := search.TermCounts{UnitCount: p.units.Count, CollectionTokens: ix.edition.Totals.Tokens}
	for _, tokenCount := range p.units.Words {
		counts.UnitTokens += tokenCount
	}
	// Each term is a leaf for each field, both in the query and in the aggregation.
	batchSize := max(1, (maxLeaves-len(opts.Units))/max(1, 2*len(p.fields)))
	for batch := range slices.Chunk(terms, batchSize) {
		p.clauses = nil
		for _, term := range batch {
			p.clauses = append(p.clauses, search.NewClause(1, term))
		}
		frequencies, err := p.statistics(ctx)
		if err != nil {
			return search.TermCounts{}, ix.explain(err)
		}
		for _, value := range frequencies {
			counts.Frequencies = append(counts.Frequencies, int(value))
		}
	}
	return counts, nil
}
