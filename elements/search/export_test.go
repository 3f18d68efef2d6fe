package search

import "github.com/xrel/xrel/elements/index"

// Algorithms has the traversal algorithms by name.
var Algorithms = map[string]algorithm{
	"automatic": automaticAlgorithm, "maxscore": maxScoreAlgorithm, "blockmax": blockMaxAlgorithm, "accumulators": accumulatorAlgorithm,
}

// NewWithAlgorithm returns a searcher that uses one of Algorithms for every query that it supports.
func NewWithAlgorithm(ix *index.Index, name string) *Searcher {
	s := New(ix)
	s.rankers.New = func() any { return &ranker{forcedAlgorithm: Algorithms[name]} }
	s.workspaces.New = func() any { return &workspace{ranker: ranker{forcedAlgorithm: Algorithms[name]}} }
	return s
}
