package search

import (
	"math"

	"github.com/xrel/xrel/internal/spec"
)

func init() { models["pl2"] = func(s *spec.Spec) weighting { return pl2{s.Number("c", 1, 1e-6, 1e6)} } }

// pl2 is Amati and van Rijsbergen's divergence from a Poisson model. With
// f = tf log2(1 + c avg/len), and λ the term's mean count in a unit, it is
//
//	qtf (f log2(f/λ) + (λ − f) log2(e) + log2(2πf)/2) / (f + 1)
type pl2 struct{ c float64 }

// A gain can be negative, and can fall as the count grows.
func (pl2) prunable() bool { return false }

func (m pl2) gain(c *collectionStats, t termStats) gainFunc {
	divergence := m.saturate(c, t)
	return eachUnit(func(count, length float64) float64 {
		return divergence(m.normalise(count, length/c.averageLength, m.c))
	})
}

// boundGain splits the formula in two. (f ln(f/λ) + λ − f)/(f + 1) is a convex function over a
// linear one, so it is greatest at f = 0, where it is λ, or at the greatest f. The rest,
// ln(2πf)/2/(f + 1), is at most maxStirlingTerm.
func (m pl2) boundGain(c *collectionStats, t termStats) gainFunc {
	const maxStirlingTerm = 0.461
	mean := t.total / c.units
	return eachUnit(func(count, length float64) float64 {
		f := m.normalise(count, length/c.averageLength, m.c)
		return t.inQuery * math.Log2E * (max(mean, (f*math.Log(f/mean)+mean-f)/(f+1)) + maxStirlingTerm)
	})
}

func (pl2) normalise(count, relativeLength, c float64) float64 {
	return count * math.Log1p(c/relativeLength) * math.Log2E
}

func (pl2) saturate(c *collectionStats, t termStats) func(float64) float64 {
	mean := t.total / c.units
	logMean, log2Pi := math.Log(mean), math.Log(2*math.Pi)
	return func(f float64) float64 {
		logF := math.Log(f)
		return t.inQuery * math.Log2E * (f*(logF-logMean) + mean - f + (log2Pi+logF)/2) / (f + 1)
	}
}
