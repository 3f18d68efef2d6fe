package search

import (
	"math"

	"github.com/xrel/xrel/internal/spec"
)

func init() {
	models["jm"] = func(s *spec.Spec) weighting { return jelinekMercer{s.Number("lambda", 0.8, 1e-9, 1)} }
}

// jelinekMercer is query likelihood with the weight lambda on the collection of C
// words. Each term of the query that the collection has adds
//
//	ln((1 − lambda) tf/len + lambda ctf/C)
type jelinekMercer struct{ lambda float64 }

func (jelinekMercer) prunable() bool { return true }

func (m jelinekMercer) gain(c *collectionStats, t termStats) gainFunc {
	odds := (1 - m.lambda) / (m.lambda * t.occurrences / c.tokens)
	return eachUnit(func(count, length float64) float64 { return t.inQuery * math.Log(1+odds*count/length) })
}

func (m jelinekMercer) baseline(c *collectionStats, terms []termStats) func(float64) float64 {
	background, _ := backgroundLikelihood(c, terms, m.lambda)
	return func(float64) float64 { return background }
}

// backgroundLikelihood sums ln(weight · ctf/C) over the terms that the collection
// has, and counts them.
func backgroundLikelihood(c *collectionStats, terms []termStats, weight float64) (sum, known float64) {
	for _, t := range terms {
		if t.occurrences > 0 {
			sum, known = sum+t.inQuery*math.Log(weight*t.occurrences/c.tokens), known+t.inQuery
		}
	}
	return sum, known
}
