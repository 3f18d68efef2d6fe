package search

import (
	"math"

	"github.com/xrel/xrel/internal/spec"
)

const defaultK1, defaultB = 1.2, 0.75

func init() {
	models["bm25"] = func(s *spec.Spec) weighting {
		return bm25{s.Number("k1", defaultK1, 0, 1000), s.Number("b", defaultB, 0, 1)}
	}
}

// bm25 is Robertson's, with the idf that is never negative:
//
//	qtf · ln(1 + (N − df + 0.5)/(df + 0.5)) · tf (k1 + 1) / (tf + k1 (1 − b + b len/avg))
type bm25 struct{ k1, b float64 }

func (bm25) prunable() bool { return true }

func (m bm25) weight(c *collectionStats, t termStats) float64 {
	return t.inQuery * math.Log(1+(c.units-t.units+0.5)/(t.units+0.5)) * (m.k1 + 1)
}

func (m bm25) gain(c *collectionStats, t termStats) gainFunc {
	return m.getSaturation(c).newGainFunc(m.weight(c, t))
}

func (m bm25) getSaturation(c *collectionStats) saturation {
	return saturation{m.k1 * (1 - m.b), m.k1 * m.b / c.averageLength}
}

// saturation is the curve tf / (tf + fixed + perWord · len).
type saturation struct{ fixed, perWord float64 }

// newGainFunc returns the curve multiplied by weight.
func (s saturation) newGainFunc(weight float64) gainFunc {
	return func(counts, lengths []uint32, gains []float64) {
		lengths, gains = lengths[:len(counts)], gains[:len(counts)]
		for i, count := range counts {
			gains[i] = weight * float64(count) / (float64(count) + s.fixed + s.perWord*float64(lengths[i]))
		}
	}
}
