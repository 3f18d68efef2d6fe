package search

import "github.com/xrel/xrel/internal/spec"

func init() {
	models["bm25f"] = func(s *spec.Spec) weighting {
		return bm25f{bm25{k1: s.Number("k1", defaultK1, 0, 1000)}, parseFieldParams(s, "b", defaultB, 0, 1)}
	}
}

// bm25f is BM25 on one frequency, summed over the unit's fields before it saturates:
//
//	f = Σ weight · tf / (1 − b + b len/avg), each of the field
type bm25f struct {
	whole bm25
	*fieldParams
}

func (bm25f) prunable() bool { return true }

func (bm25f) normalise(count, relativeLength, b float64) float64 {
	return count / (1 - b + b*relativeLength)
}

func (m bm25f) saturate(c *collectionStats, t termStats) func(float64) float64 {
	weight := m.whole.weight(c, t)
	return func(f float64) float64 { return weight * f / (f + m.whole.k1) }
}
