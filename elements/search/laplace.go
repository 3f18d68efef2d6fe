package search

import (
	"math"

	"github.com/xrel/xrel/internal/spec"
)

func init() { models["laplace"] = func(*spec.Spec) weighting { return laplace{} } }

// laplace is query likelihood with one added to every count. With V different terms
// in the collection, each term of the query adds
//
//	ln((tf + 1) / (len + V))
type laplace struct{}

func (laplace) prunable() bool { return true }

func (laplace) gain(_ *collectionStats, t termStats) gainFunc {
	return eachUnit(func(count, _ float64) float64 { return t.inQuery * math.Log(count+1) })
}

func (laplace) baseline(c *collectionStats, _ []termStats) func(float64) float64 {
	return func(length float64) float64 { return -c.queryLength * math.Log(length+c.terms) }
}
