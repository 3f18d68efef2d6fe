package pipeline

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"slices"

	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/nexi"
	"github.com/xrel/xrel/elements/topics"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// TopicOptions say how topics become queries. The zero value uses their titles.
type TopicOptions struct {
	// Fields are joined into the query. [topics.CASTitle] must be the only one.
	Fields []topics.Field
	// IndexFields are those of [search.Collection.ListFields]. Without them, name:word is a field
	// term only if the name is a common one, such as title.
	IndexFields []string
	// Literal searches for the words of the fields, and reads nothing as an operator.
	Literal bool
	// DropBoilerplate removes phrases such as "Document will discuss".
	DropBoilerplate bool
	// Columns and IDs are as in [topics.Options].
	Columns  []topics.Column
	IDs      topics.IDSource
	Encoding string
	// Stdin is read for the path "-".
	Stdin io.Reader
}

// Batch is the queries of some topics.
type Batch struct {
	Queries []Query
	// Warnings are those of reading the topics. They become part of the batch's result.
	Warnings []diag.Warning
}

// GetQueryKind reports whether none, all or some of the queries with text are NEXI.
func (b *Batch) GetQueryKind() features.QueryKind {
	switch {
	case !slices.ContainsFunc(b.Queries, Query.IsNEXI):
		return features.KeywordQueries
	case slices.ContainsFunc(b.Queries, func(q Query) bool { return q.Text != "" && !q.IsNEXI() }):
		return features.MixedQueries
	}
	return features.NEXIQueries
}

// ReadTopics returns the queries of a topic file or directory, sorted by topic id. It
// returns an error with file and line for unsupported syntax in any topic.
func ReadTopics(ctx context.Context, path string, opts TopicOptions) (*Batch, error) {
	if len(opts.Fields) == 0 {
		opts.Fields = []topics.Field{topics.Title}
	}
	isNEXI := slices.Contains(opts.Fields, topics.CASTitle)
	if isNEXI && len(opts.Fields) > 1 {
		return nil, ErrInvalidTopicFields.Errorf("the topic field castitle is NEXI, so it cannot be joined with other fields")
	}
	if isNEXI && opts.Literal {
		return nil, ErrLiteralNEXI.Errorf("the topic field castitle is NEXI, so it cannot be searched literally")
	}
	allTopics, warnings, err := topics.Load(ctx, path, topics.Options{Columns: opts.Columns, IDs: opts.IDs, Encoding: opts.Encoding, Stdin: opts.Stdin})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	queries := make([]Query, len(allTopics))
	var ambiguous []string
	for i, topic := range allTopics {
		query, parts, err := buildQuery(topic, opts)
		if err != nil {
			return nil, err
		}
		queries[i] = query
		for _, part := range parts {
			ambiguous = append(ambiguous, part+" (topic "+topic.ID+")")
		}
	}
	if !slices.ContainsFunc(queries, func(q Query) bool { return q.Text != "" }) {
		return nil, ErrEmptyTopics.Errorf("no topic of %s has text in the fields %v", path, opts.Fields)
	}
	slices.SortFunc(queries, func(a, b Query) int { return words.Compare(a.TopicID, b.TopicID) })
	return &Batch{Queries: queries, Warnings: append(warnings, warnOfAmbiguousSyntax(ambiguous)...)}, nil
}

func buildQuery(topic topics.Topic, opts TopicOptions) (query Query, ambiguous []string, err error) {
	query = Query{TopicID: topic.ID, File: topic.File, Line: topic.Line}
	if opts.Literal {
		query.Text = topic.LiteralQuery(opts.Fields)
	} else {
		query.Text = topic.Query(opts.Fields, opts.IndexFields...)
		ambiguous, err = topic.CheckSyntax(opts.Fields, opts.IndexFields...)
	}
	if opts.DropBoilerplate && !nexi.Is(query.Text) {
		query.Text = topics.DropBoilerplate(query.Text)
	}
	return query, ambiguous, query.wrapError(err)
}

// processQueries calls process on all cores, and consume with each value in the order of queries.
func processQueries[T any](queries []Query, process func(Query) (T, error), consume func(T) error) error {
	if runtime.GOMAXPROCS(0) == 1 {
		return processSequentially(queries, process, consume)
	}
	type outcome struct {
		value T
		err   error
	}
	startWorker := func() func(Query) outcome {
		return func(query Query) outcome {
			value, err := process(query)
			return outcome{value, query.wrapError(err)}
		}
	}
	return parallel.Ordered(runtime.GOMAXPROCS(0), parallel.Each(queries), startWorker, func(o outcome) error {
		if o.err != nil {
			return o.err
		}
		return consume(o.value)
	})
}

// processSequentially is [processQueries] without the cost of switching between goroutines.
func processSequentially[T any](queries []Query, process func(Query) (T, error), consume func(T) error) error {
	for _, query := range queries {
		value, err := process(query)
		if err != nil {
			return query.wrapError(err)
		}
		if err := consume(value); err != nil {
			return err
		}
	}
	return nil
}
