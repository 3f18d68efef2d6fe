// Package feedback expands queries with the terms of relevant documents or elements, by RM3 or
// Bo1. Those are a query's top results (pseudo-relevance feedback), or are given by the caller.
package feedback

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/search"
)

// Item is a document, element or passage with its weight, which is positive if it is relevant.
// An element with a Length is located by its Offset and Length, and any other by its Path.
type Item struct {
	elements.Item
	Weight float64
}

// Expander expands queries on one collection. It is safe for concurrent use.
type Expander struct {
	collection search.Collection
	opts       Options
	firstPass  search.Options
	statistics *statisticsCache
	readers    sync.Pool
}

// NewExpander returns an expander for the queries that firstPass ranks.
func NewExpander(ctx context.Context, collection search.Collection, opts Options, firstPass search.Options) (*Expander, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	if !opts.IsEnabled() {
		return nil, ErrInvalidOptions.Errorf("the expansion method is %s, and must be rm3 or bo1", opts)
	}
	frequency := search.UnitFrequency
	if opts.Method == Bo1 {
		frequency = search.CollectionFrequency
	}
	statistics, err := newStatisticsCache(ctx, collection, frequency, firstPass)
	if err != nil {
		return nil, err
	}
	x := &Expander{collection: collection, opts: opts, firstPass: firstPass, statistics: statistics}
	x.readers.New = func() any { return &vectorReader{collection: collection} }
	return x, nil
}

// RewriteQuery is [Expander.RetrieveItems] followed by [Expander.ExpandQuery]. It makes an
// Expander a pipeline.Rewriter.
func (x *Expander) RewriteQuery(ctx context.Context, query search.Query) (search.Query, error) {
	items, err := x.RetrieveItems(ctx, query)
	if err != nil {
		return search.Query{}, err
	}
	query, _, err = x.ExpandQuery(ctx, query, items)
	return query, err
}

// RetrieveItems returns a query's top results, weighted by their scores.
func (x *Expander) RetrieveItems(ctx context.Context, query search.Query) ([]Item, error) {
	results, err := retrieveDisjointResults(ctx, x.collection, query, x.firstPass, x.opts.DocumentCount)
	return weightResults(results), err
}

// retrieveDisjointResults returns whole documents for that task, and otherwise focused elements.
func retrieveDisjointResults(ctx context.Context, collection search.Collection, query search.Query, opts search.Options, count int) ([]search.Result, error) {
	if opts.K = count; opts.Task != search.WholeDocuments {
		opts.Task = search.Focused
	}
	return collection.SearchQuery(ctx, query, opts)
}

// ExpandQuery expands a query with the terms of the items that have a positive weight, whatever
// their number. A word in several nested items belongs only to the shortest of them, which may
// have the weight 0. If no term can be selected, the query is returned unchanged.
func (x *Expander) ExpandQuery(ctx context.Context, query search.Query, items []Item) (_ search.Query, isExpanded bool, err error) {
	if query.IsNEXI() {
		return search.Query{}, false, ErrNEXIQuery.Errorf("a NEXI query cannot be expanded")
	}
	originals := slices.DeleteFunc(slices.Clone(query.Clauses), isExcluded)
	if len(originals) == 0 {
		return query, false, nil
	}
	reader := x.readers.Get().(*vectorReader)
	defer x.readers.Put(reader)
	vectors, err := reader.readVectors(ctx, items, query.Clauses)
	if err != nil {
		return search.Query{}, false, err
	}
	selectTerms := x.selectRM3Terms
	if x.opts.Method == Bo1 {
		selectTerms = x.selectBo1Terms
	}
	selected, err := selectTerms(ctx, vectors, originals)
	if err != nil || len(selected.terms) == 0 {
		return query, false, err
	}
	query.Clauses = selected.addToClauses(query.Clauses)
	return query, true, nil
}

// weightResults weights results, the best first, by their scores if all are positive. Other
// scores, such as a language model's, are logarithms, so each weight is exp(score).
func weightResults(results []search.Result) []Item {
	items := make([]Item, len(results))
	for i, result := range results {
		items[i] = Item{Item: result.Item, Weight: result.Score}
		if results[len(results)-1].Score <= 0 {
			// The lower bound keeps a result from being dropped by an underflow.
			items[i].Weight = max(math.Exp(result.Score-results[0].Score), minItemWeight)
		}
	}
	return items
}

const minItemWeight = 1e-200
