package pipeline

import (
	"context"
	"slices"

	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// rewrittenQuery is the output of the first two stages.
type rewrittenQuery struct {
	search.Query
	// isUnexpanded says that expansion was requested, and selected no term.
	isUnexpanded bool
	// omittedItems are the judged items, if the ranking is residual.
	omittedItems []feedback.Item
}

// createExpander must be called once p.firstPass is final.
func (p *Pipeline) createExpander(ctx context.Context, expansion feedback.Options) (err error) {
	if !expansion.IsEnabled() {
		return nil
	}
	p.ranking.Expansion = expansion
	p.expander, err = feedback.NewExpander(ctx, p.collection, expansion, p.firstPass)
	return err
}

// createSampleExpander expands queries as the definition of a sample says.
func (p *Pipeline) createSampleExpander(ctx context.Context, expansionSpec string) error {
	if expansionSpec == "" {
		return nil
	}
	expansion, err := feedback.ParseOptions(expansionSpec)
	if err != nil {
		return err
	}
	return p.createExpander(ctx, expansion)
}

// expandQuery runs after the other rewriters, which should not see the expansion terms.
func (p *Pipeline) expandQuery(ctx context.Context, query search.Query) (rewrittenQuery, error) {
	rewritten := rewrittenQuery{Query: query}
	var items []feedback.Item
	var err error
	switch {
	case p.opts.Judgments != nil:
		items, err = p.opts.Judgments.SelectItems(ctx, p.collection, query, p.firstPass)
		if p.opts.Judgments.Residual {
			rewritten.omittedItems = items
		}
	case p.expander != nil:
		items, err = p.expander.RetrieveItems(ctx, query)
	}
	if err != nil || p.expander == nil {
		return rewritten, err
	}
	var isExpanded bool
	rewritten.Query, isExpanded, err = p.expander.ExpandQuery(ctx, query, items)
	rewritten.isUnexpanded = !isExpanded
	return rewritten, err
}

// rankResidualResults omits the results that overlap omittedItems before the task removes
// overlap, so an omitted element does not displace its neighbours.
func (p *Pipeline) rankResidualResults(ctx context.Context, query search.Query, omittedItems []feedback.Item, k int) ([]search.Result, error) {
	omitted, opts := feedback.NewItemSet(omittedItems), p.firstPass
	if opts.Task = search.Thorough; p.ranking.Task == search.WholeDocuments {
		opts.Task = search.WholeDocuments
	}
	retrieve := func(depth int) ([]search.Result, error) {
		if p.reranker != nil {
			return p.reranker.Search(ctx, query, opts.Task, depth)
		}
		opts.K = depth
		return p.collection.SearchQuery(ctx, query, opts)
	}
	return p.ranking.Task.Choose(func(count int) ([]search.Result, error) {
		for depth := count + len(omittedItems); ; depth *= 2 {
			results, err := retrieve(depth)
			isComplete := len(results) < depth
			results = slices.DeleteFunc(results, func(r search.Result) bool { return omitted.Overlaps(r.Item) })
			if err != nil || isComplete || len(results) >= count {
				return results[:min(len(results), count)], err
			}
		}
	}, k)
}

// listFeedbackWarnings takes the topics whose queries have results and were not expanded.
func (p *Pipeline) listFeedbackWarnings(unexpandedIDs []string) (warnings []diag.Warning) {
	judgments := p.opts.Judgments
	if len(unexpandedIDs) > 0 {
		cause := "the top results have no eligible term"
		if judgments != nil {
			cause = "no relevant item with an eligible term is judged"
		}
		if judgments != nil && judgments.Depth > 0 {
			cause += " among the top " + words.Count(judgments.Depth, "result")
		}
		warnings = append(warnings, diag.Caveat.Warnf("Not expanded, because %s: %s (%s).", cause, words.Count(len(unexpandedIDs), "topic"), words.List(unexpandedIDs)))
	}
	switch {
	case judgments == nil || !judgments.Residual && p.expander == nil:
		return warnings
	case judgments.Residual:
		return append(warnings, diag.Method.Warnf("Judged items are omitted, so compare this ranking only with other residual rankings."))
	}
	return append(warnings, WarnFeedbackBias.Warnf("The queries were expanded from judgments, so scoring this ranking on the same judgments is optimistic."))
}
