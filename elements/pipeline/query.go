package pipeline

import (
	"context"
	"fmt"

	"github.com/xrel/xrel/elements/nexi"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/syntax"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
)

// Query is the input of a pipeline.
type Query struct {
	// Text is parsed by [search.ParseQuery].
	Text string
	// Literal searches for the words of Text, and reads nothing as an operator.
	Literal bool
	// TopicID is "" for a query that belongs to no topic.
	TopicID string
	// File and Line locate the topic in error messages. File may be "".
	File string
	Line int
}

// GetSearchText returns the text that is parsed: Text, without its operators if it is Literal.
func (q Query) GetSearchText() string {
	if q.Literal {
		return syntax.Literal(q.Text)
	}
	return q.Text
}

// IsNEXI reports whether the query is parsed as NEXI.
func (q Query) IsNEXI() bool { return !q.Literal && nexi.Is(q.Text) }

// CheckSyntax returns the warnings and the error of parsing the query. It needs no collection.
func (q Query) CheckSyntax() ([]diag.Warning, error) {
	ambiguous, err := search.CheckQuery(q.GetSearchText())
	return warnOfAmbiguousSyntax(ambiguous), q.wrapError(err)
}

// wrapError adds the topic and its location to err, which may be nil.
func (q Query) wrapError(err error) error {
	if err == nil || q.TopicID == "" {
		return err
	}
	if q.File == "" {
		return fmt.Errorf("topic %s: %w", q.TopicID, err)
	}
	return input.Errorf(q.File, q.Line, "topic %s: %w", q.TopicID, err)
}

func warnOfAmbiguousSyntax(ambiguous []string) []diag.Warning {
	if len(ambiguous) == 0 {
		return nil
	}
	return []diag.Warning{WarnAmbiguousSyntax.Warnf("%s", syntax.DescribeAmbiguous(ambiguous))}
}

// Rewriter changes a query between parsing and retrieval. Every later stage uses the rewritten
// query. It must be safe for concurrent use; [search.Query.MapClauses] rewrites clauses.
type Rewriter interface {
	RewriteQuery(ctx context.Context, query search.Query) (search.Query, error)
}

// RewriterFunc is a function that implements [Rewriter].
type RewriterFunc func(ctx context.Context, query search.Query) (search.Query, error)

// RewriteQuery calls f.
func (f RewriterFunc) RewriteQuery(ctx context.Context, query search.Query) (search.Query, error) {
	return f(ctx, query)
}

// addDependenceClauses is the first rewriter. A reranking model may set p.ranking.Proximity.
func (p *Pipeline) addDependenceClauses(ctx context.Context, query search.Query) (search.Query, error) {
	if p.ranking.Proximity == nil {
		return query, nil
	}
	return p.ranking.Proximity.RewriteQuery(ctx, query)
}

// parseAndRewrite runs the first two stages. A rewriter replaces only the clauses and the steps.
func parseAndRewrite(ctx context.Context, collection search.Collection, rewriters []Rewriter, query Query) (search.Query, error) {
	parsed, err := search.ParseQuery(query.GetSearchText(), collection.Analyzer(), collection.ListFields()...)
	if err != nil {
		return search.Query{}, err
	}
	parsed.TopicID = query.TopicID
	for _, rewriter := range rewriters {
		rewritten, err := rewriter.RewriteQuery(ctx, parsed)
		if err != nil {
			return search.Query{}, err
		}
		parsed.Clauses, parsed.Steps, parsed.AboutClauses = rewritten.Clauses, rewritten.Steps, rewritten.AboutClauses
	}
	return parsed, nil
}
