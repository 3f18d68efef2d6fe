// Package pipeline answers queries on a collection, in five stages: parse, rewrite, retrieve,
// rerank and group. [Pipeline.Search] runs one query, and [Pipeline.SearchTopics] a batch of
// topics into a run. A [FeatureExtractor] runs the first three stages, for training a reranker.
package pipeline

import (
	"cmp"
	"context"
	"strings"

	"github.com/xrel/xrel/elements/facets"
	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
)

// Pipeline answers queries with one set of options. It is safe for concurrent use.
type Pipeline struct {
	collection search.Collection
	opts       Options
	ranking    Ranking
	// firstPass has the options of retrieval; with a reranker, those of its sample.
	firstPass   search.Options
	reranker    *features.Reranker
	expander    *feedback.Expander
	groupField  *facets.Field
	facetFields []*facets.Field
	warnings    []diag.Warning
}

// Ranking says how a pipeline ranks.
type Ranking struct {
	// Model is that of the first pass.
	Model search.Model
	Task  search.Task
	// Proximity is the dependence model, or nil.
	Proximity *search.SequentialDependence
	// Expansion is zero if queries are not expanded.
	Expansion feedback.Options
	// Reranker is the name of the learned model, or "".
	Reranker string
	// GroupBy is the field whose values are ranked by Voting, or "".
	GroupBy string
	Voting  facets.Voting
}

// GetRunName returns the name of the model that gives the final scores, without spaces.
func (r Ranking) GetRunName() string {
	return strings.Join(strings.Fields(cmp.Or(r.Reranker, r.FormatFirstPass())), "_")
}

// FormatFirstPass returns the model, followed by any dependence model and expansion, as in "bm25+sdm+rm3".
func (r Ranking) FormatFirstPass() string {
	name := r.Model.String()
	if r.Proximity != nil {
		name += "+" + r.Proximity.String()
	}
	if r.Expansion.IsEnabled() {
		name += "+" + r.Expansion.String()
	}
	return name
}

// New checks opts, and reads the reranking model and its features. It returns a
// [*search.UnsupportedError] if the collection's engine lacks a stage that opts ask for.
func New(ctx context.Context, collection search.Collection, opts Options) (_ *Pipeline, err error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	p := &Pipeline{collection: collection, opts: opts, firstPass: opts.Options}
	p.ranking = Ranking{Model: opts.Model, Proximity: opts.Proximity, Task: cmp.Or(opts.Task, search.Focused), GroupBy: opts.GroupBy, Voting: cmp.Or(opts.Voting, facets.Votings[0])}
	p.opts.Rewriters = append([]Rewriter{RewriterFunc(p.addDependenceClauses)}, opts.Rewriters...)
	if err := p.resolveFields(); err != nil {
		return nil, err
	}
	if opts.RerankModel == "" {
		err = p.createExpander(ctx, opts.getExpansion())
	} else if err = p.loadReranker(ctx); err == nil {
		err = p.createSampleExpander(ctx, p.reranker.Sample.Expand)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// GetRanking returns how the pipeline ranks. A reranking model may set the model and the task.
func (p *Pipeline) GetRanking() Ranking { return p.ranking }

// ListInputs returns the paths of the files that [New] read. An unused path is "".
func (p *Pipeline) ListInputs() []string {
	if p.reranker == nil {
		return nil
	}
	return append(p.reranker.Tables(), p.opts.RerankModel, p.opts.FeatureFile)
}

// resolveFields builds the filter, the grouping field and the facet fields. They share the
// values that they read.
func (p *Pipeline) resolveFields() error {
	if len(p.opts.Conditions) == 0 && p.opts.GroupBy == "" && len(p.opts.Facets) == 0 {
		return nil
	}
	ix, err := p.collection.GetIndex()
	if err != nil {
		return err
	}
	fields := &facets.Fields{Index: ix}
	if p.firstPass.Filter, err = p.opts.buildFilter(fields); err != nil {
		return err
	}
	if p.opts.GroupBy != "" {
		if p.groupField, err = fields.Get(p.opts.GroupBy); err != nil {
			return err
		}
	}
	for _, name := range p.opts.Facets {
		field, err := fields.Get(name)
		if err != nil {
			return err
		}
		p.facetFields = append(p.facetFields, field)
	}
	return nil
}
