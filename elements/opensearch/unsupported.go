package opensearch

import (
	"context"
	"slices"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/words"
)

// checkSupported refuses what a cluster could only approximate.
func checkSupported(query search.Query, opts search.Options) error {
	switch {
	case query.IsNEXI():
		return &search.UnsupportedError{Feature: "NEXI"}
	case slices.ContainsFunc(query.Clauses, func(c search.Clause) bool { return c.Window > 0 }):
		// A cluster's positions also count the tokens that stand for stop words, so its windows would differ.
		return &search.UnsupportedError{Feature: `an unordered window, as in "a b"~8 or sdm,`, Alternatives: "phrases, and sdm(unordered=0)"}
	case opts.DocumentWeight > 0:
		return &search.UnsupportedError{Feature: "a document weight"}
	case opts.Aggressiveness > 1:
		return &search.UnsupportedError{Feature: "aggressive pruning"}
	case opts.Filter != nil:
		return &search.UnsupportedError{Feature: "a filter"}
	case !slices.Contains(Models(), opts.Model.Name()):
		return &search.UnsupportedError{Feature: "the model " + opts.Model.Name(), Alternatives: words.List(Models())}
	}
	return nil
}

// Explain returns a [*search.UnsupportedError].
func (*Index) Explain(context.Context, search.Query, search.Options, []search.Result) ([][]search.Part, error) {
	return nil, &search.UnsupportedError{Feature: "explaining scores"}
}

// MatchDocuments returns a [*search.UnsupportedError].
func (*Index) MatchDocuments(context.Context, search.Query, search.Options) ([]int32, error) {
	return nil, &search.UnsupportedError{Feature: "listing all matching documents"}
}

// Sample returns a [*search.UnsupportedError].
func (*Index) Sample(context.Context, search.Query, search.Options) (*search.Sample, error) {
	return nil, &search.UnsupportedError{Feature: "computing features"}
}

// GetTermStatistics returns a [*search.UnsupportedError].
func (*Index) GetTermStatistics(context.Context, string) (search.TermStatistics, error) {
	return search.TermStatistics{}, &search.UnsupportedError{Feature: "reading term statistics"}
}

// GetIndex returns a [*search.UnsupportedError].
func (*Index) GetIndex() (*index.Index, error) {
	return nil, &search.UnsupportedError{Feature: "reading postings and field values"}
}
