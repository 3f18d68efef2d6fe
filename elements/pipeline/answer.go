package pipeline

import (
	"cmp"
	"context"

	"github.com/xrel/xrel/elements/facets"
	"github.com/xrel/xrel/elements/search"
)

// defaultTopicID stands in runs and tables for a query that belongs to no topic.
const defaultTopicID = "1"

// Answer is the results of one query.
type Answer struct {
	// TopicID is that of the query, or "1" if it has none.
	TopicID string
	// Query is the query after rewriting.
	Query   search.Query
	Results []search.Result
	// Snippets and Parts are nil, or have an entry for each of the first results.
	Snippets []search.Snippet
	Parts    [][]search.Part
	// Clauses are those of Query, if [Options.Explain] is set.
	Clauses []ExplainedClause
	// If there are Groups, Results has the best result of each.
	Groups []facets.Group
	// UngroupedCount is the number of voting results whose documents have no value in the field.
	UngroupedCount int
	Facets         []Facet

	isUnexpanded bool
}

// Facet counts the matching documents by their values in a field. Documents without a value
// are counted last, under the value "".
type Facet struct {
	Field  string
	Counts []facets.Count
}

// answerQuery runs all stages, and returns at most k results or groups. buffer is as in [search.Options].
func (p *Pipeline) answerQuery(ctx context.Context, query Query, k int, buffer *search.ResultBuffer) (*Answer, error) {
	parsed, err := parseAndRewrite(ctx, p.collection, p.opts.Rewriters, query)
	if err != nil {
		return nil, err
	}
	rewritten, err := p.expandQuery(ctx, parsed)
	if err != nil {
		return nil, err
	}
	depth := k
	if p.groupField != nil {
		depth = cmp.Or(p.opts.Voters, DefaultVoters)
	}
	answer := &Answer{TopicID: cmp.Or(query.TopicID, defaultTopicID), Query: rewritten.Query, isUnexpanded: rewritten.isUnexpanded}
	if len(rewritten.omittedItems) > 0 {
		answer.Results, err = p.rankResidualResults(ctx, answer.Query, rewritten.omittedItems, depth)
	} else {
		answer.Results, err = p.rankResults(ctx, answer.Query, depth, buffer)
	}
	if err != nil {
		return nil, err
	}
	if err := p.groupResults(answer, k); err != nil {
		return nil, err
	}
	if err := p.countFacets(ctx, answer); err != nil {
		return nil, err
	}
	return answer, p.addDetails(ctx, answer)
}

// rankResults retrieves, and reranks if there is a model.
func (p *Pipeline) rankResults(ctx context.Context, query search.Query, depth int, buffer *search.ResultBuffer) ([]search.Result, error) {
	if p.reranker != nil {
		return p.reranker.Search(ctx, query, p.ranking.Task, depth)
	}
	opts := p.firstPass
	opts.K, opts.Buffer = depth, buffer
	return p.collection.SearchQuery(ctx, query, opts)
}

// groupResults replaces the results with the k best groups and the best result of each.
func (p *Pipeline) groupResults(answer *Answer, k int) error {
	if p.groupField == nil {
		return nil
	}
	groups, ungroupedCount, err := p.groupField.Groups(answer.Results, p.ranking.Voting)
	if err != nil {
		return err
	}
	answer.Groups, answer.UngroupedCount, answer.Results = groups[:min(len(groups), k)], ungroupedCount, nil
	for _, group := range answer.Groups {
		answer.Results = append(answer.Results, group.Best)
	}
	return nil
}

func (p *Pipeline) countFacets(ctx context.Context, answer *Answer) error {
	if len(p.facetFields) == 0 {
		return nil
	}
	documents, err := p.collection.MatchDocuments(ctx, answer.Query, p.firstPass)
	if err != nil {
		return err
	}
	for _, field := range p.facetFields {
		counts, missingCount, err := field.Count(documents)
		if err != nil {
			return err
		}
		if missingCount > 0 {
			counts = append(counts, facets.Count{Documents: missingCount})
		}
		answer.Facets = append(answer.Facets, Facet{Field: field.Name, Counts: counts})
	}
	return nil
}

// addDetails adds the snippets and the score parts that the options ask for.
func (p *Pipeline) addDetails(ctx context.Context, answer *Answer) (err error) {
	results := answer.Results
	if p.opts.MaxDetailed > 0 {
		results = results[:min(len(results), p.opts.MaxDetailed)]
	}
	if p.opts.Snippets {
		if answer.Snippets, err = search.Snippets(ctx, p.collection, answer.Query, results); err != nil {
			return err
		}
	}
	if p.opts.Explain {
		answer.Clauses = p.explainQuery(answer.Query)
		answer.Parts, err = p.collection.Explain(ctx, answer.Query, p.firstPass, results)
	}
	return err
}
