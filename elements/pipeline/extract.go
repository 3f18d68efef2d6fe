package pipeline

import (
	"context"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/search"
)

// FeatureExtractor computes the features that a [Pipeline] with the same options reranks by.
// It is safe for concurrent use.
type FeatureExtractor struct {
	*features.Extractor
	pipeline *Pipeline
}

// NewFeatureExtractor reads opts.FeatureFile, or uses the default features. Of the other
// options it uses those of rewriting, the first pass and the sample.
func NewFeatureExtractor(ctx context.Context, collection search.Collection, opts Options) (*FeatureExtractor, error) {
	opts.RerankModel, opts.GroupBy, opts.Facets, opts.Judgments = "", "", nil, nil
	p, err := New(ctx, collection, opts)
	if err != nil {
		return nil, err
	}
	extractor, err := p.newExtractor(ctx, features.Definition{})
	if err != nil {
		return nil, err
	}
	p.firstPass = extractor.GetSampleOptions()
	if err := p.createSampleExpander(ctx, extractor.Sample.Expand); err != nil {
		return nil, err
	}
	return &FeatureExtractor{Extractor: extractor, pipeline: p}, nil
}

// ListInputs returns the paths of the files that were read. An unused path is "".
func (x *FeatureExtractor) ListInputs() []string {
	return append(x.Tables(), x.pipeline.opts.FeatureFile)
}

// TopicRows is a topic's sample with its features.
type TopicRows struct {
	TopicID string
	Rows    *features.Rows
	// Items are the sampled elements or documents in the order of the first pass, and
	// RowIndexes has the index of each in Rows.
	Items      []elements.Item
	RowIndexes []int
}

// ExtractTopics computes the rows of the queries on all cores, and calls consume in their order.
// Rows is valid until consume returns.
func (x *FeatureExtractor) ExtractTopics(ctx context.Context, queries []Query, consume func(TopicRows) error) error {
	extractRows := func(query Query) (TopicRows, error) {
		parsed, err := parseAndRewrite(ctx, x.pipeline.collection, x.pipeline.opts.Rewriters, query)
		if err != nil {
			return TopicRows{}, err
		}
		rewritten, err := x.pipeline.expandQuery(ctx, parsed)
		if err != nil {
			return TopicRows{}, err
		}
		rows, err := x.Extract(ctx, rewritten.Query)
		if err != nil {
			return TopicRows{}, err
		}
		rowIndexes, items, err := rows.Ranked()
		return TopicRows{TopicID: query.TopicID, Rows: rows, Items: items, RowIndexes: rowIndexes}, err
	}
	return processQueries(queries, extractRows, func(topic TopicRows) error {
		defer topic.Rows.Release()
		return consume(topic)
	})
}
