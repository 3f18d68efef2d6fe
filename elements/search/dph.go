package search

import (
	"math"

	"github.com/xrel/xrel/internal/spec"
)

func init() { models["dph"] = func(*spec.Spec) weighting { return dph{} } }

// dph is Amati's parameter-free hypergeometric model with Popper's normalisation, as Terrier
// computes it. With f = tf/len, and λ the term's mean count in a unit, it is
//
//	qtf (1 − f)²/(tf + 1) · (tf log2(f avg/λ) + log2(2π tf (1 − f))/2)
type dph struct{}

// maxRelativeFrequency replaces f in a unit that has no other term, where the logarithm of
// 1 − f is undefined. Terrier uses the same value.
const maxRelativeFrequency = 0.99999

// A gain can be negative, and can fall as the count grows.
func (dph) prunable() bool { return false }

func (dph) gain(c *collectionStats, t termStats) gainFunc {
	inverseProbability := c.averageLength * c.units / t.total
	return eachUnit(func(count, length float64) float64 {
		f := count / length
		if f >= 1 {
			f = maxRelativeFrequency
		}
		information := count*math.Log2(count/length*inverseProbability) + math.Log2(2*math.Pi*count*(1-f))/2
		return t.inQuery * (1 - f) * (1 - f) / (count + 1) * information
	})
}
