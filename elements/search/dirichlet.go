package search

import (
	"math"

	"github.com/xrel/xrel/internal/spec"
)

func init() {
	models["dirichlet"] = func(s *spec.Spec) weighting { return dirichlet{s.Number("mu", 2000, 1e-9, 1e9)} }
}

// dirichlet is query likelihood with mu words of the collection added to each unit.
// Each term of the query that the collection has adds
//
//	ln((tf + mu ctf/C) / (len + mu))
type dirichlet struct{ mu float64 }

func (dirichlet) prunable() bool { return true }

func (m dirichlet) gain(c *collectionStats, t termStats) gainFunc {
	prior := m.mu * t.occurrences / c.tokens
	return eachUnit(func(count, _ float64) float64 { return t.inQuery * math.Log(1+count/prior) })
}

func (m dirichlet) baseline(c *collectionStats, terms []termStats) func(float64) float64 {
	background, known := backgroundLikelihood(c, terms, m.mu)
	return func(length float64) float64 { return background - known*math.Log(length+m.mu) }
}
