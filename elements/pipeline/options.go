package pipeline

import (
	"io"
	"slices"

	"github.com/xrel/xrel/elements/facets"
	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/search"
)

const (
	// DefaultRunDepth is the default number of results for a topic.
	DefaultRunDepth = 1000
	// DefaultVoters is the default of [Options.Voters].
	DefaultVoters = 1000
)

// Options configure the stages. The zero value retrieves focused results by BM25.
type Options struct {
	// Options are those of the first pass. K is the number of final results or groups: if 0,
	// [search.DefaultK] for one query and [DefaultRunDepth] for topics. For a sample, an option
	// with its zero value comes from the FeatureFile or the RerankModel.
	search.Options
	// Proximity, unless it is nil, adds dependence clauses to each query before the Rewriters run.
	Proximity *search.SequentialDependence
	// Rewriters are applied in order to each parsed query.
	Rewriters []Rewriter
	// Expansion adds terms to each query, after the Rewriters. Its zero value adds none, unless
	// the FeatureFile or the RerankModel has a method, or there are Judgments, which default to RM3.
	Expansion feedback.Options
	// Judgments, unless it is nil, has the items that queries are expanded from.
	Judgments *feedback.Judgments
	// Conditions select documents by the values of their fields. They replace Filter, which must be nil.
	Conditions []facets.Condition

	// RerankModel is the path of a learned model that ranks a sample again, or "".
	RerankModel string
	// FeatureFile is the path of a feature file. It overrides the definition in the RerankModel.
	FeatureFile string
	// SampleSize, unless it is 0, overrides the size of the sample in both.
	SampleSize int
	// NoDocumentWeight, NoSelective, NoProximity and NoVague remove those settings from the sample of both.
	NoDocumentWeight, NoSelective, NoProximity, NoVague bool
	// QueryKind is [Batch.GetQueryKind] of the topics that features are extracted for. With NEXI, the
	// default features include "score", since no other depends on a query's structure.
	QueryKind features.QueryKind
	// Encoding is the default for the tables that a feature file names.
	Encoding string
	// Stdin is read for the path "-".
	Stdin io.Reader

	// GroupBy names a field, as for [facets.NewField], whose values are ranked in place of results.
	GroupBy string
	// Voting combines the scores of a group's results; the first of [facets.Votings] if empty.
	Voting facets.Voting
	// Voters is the number of results that vote; [DefaultVoters] if 0.
	Voters int
	// Facets name the fields by whose values the matching documents are counted.
	Facets []string

	// Snippets and Explain add a snippet and the parts of the score to each result.
	Snippets, Explain bool
	// MaxDetailed, unless it is 0, limits those two to that many of a query's first results.
	MaxDetailed int
}

// Validate returns an [ErrInvalidOptions] for options that no collection accepts.
func (o Options) Validate() error {
	// Units may differ from the task, since a reranker's sample has a task of its own.
	firstPass := o.Options
	firstPass.Units = nil
	if err := firstPass.Normalize(); err != nil {
		return ErrInvalidOptions.Errorf("%w", err)
	}
	if err := o.Expansion.Validate(); err != nil {
		return ErrInvalidOptions.Errorf("%w", err)
	}
	switch {
	case o.Judgments != nil && o.Judgments.Depth < 0:
		return ErrInvalidOptions.Errorf("the depth of feedback is %d, and cannot be negative", o.Judgments.Depth)
	case min(o.SampleSize, o.Voters, o.MaxDetailed) < 0:
		return ErrInvalidOptions.Errorf("SampleSize (%d), Voters (%d) and MaxDetailed (%d) cannot be negative", o.SampleSize, o.Voters, o.MaxDetailed)
	case o.Voting != "" && !slices.Contains(facets.Votings, o.Voting):
		return ErrInvalidOptions.Errorf("unknown voting method %q", o.Voting)
	case o.Explain && (o.RerankModel != "" || o.GroupBy != ""):
		return ErrInvalidOptions.Errorf("the scores of reranked or grouped results cannot be explained")
	case o.Filter != nil && len(o.Conditions) > 0:
		return ErrInvalidOptions.Errorf("Filter and Conditions cannot both be set")
	}
	return nil
}

// getExpansion returns Expansion with the default for Judgments.
func (o Options) getExpansion() feedback.Options {
	if o.Judgments != nil && o.Expansion.Method == "" {
		return feedback.GetDefaults(feedback.RM3)
	}
	return o.Expansion
}

func (o Options) buildFilter(fields *facets.Fields) (search.Filter, error) {
	if len(o.Conditions) == 0 {
		return o.Filter, nil
	}
	return fields.Filter(o.Conditions)
}
