package eval

import "github.com/xrel/xrel/internal/spec"

func init() {
	define(ForDocuments, "AP[@k]", "Average precision: the mean, over the relevant items, of the precision at each; 0 for those not retrieved.",
		"Buckley and Voorhees 2005", func(s *spec.Spec, m *Measure) {
			k := m.rank(s)
			m.countsHighlights = true
			m.onRanking = func(r *Ranking) float64 { return r.AP(k) }
		}, "map")
}

// AP returns average precision.
func (r *Ranking) AP(k int) float64 {
	sum := 0.0
	for found, rank := range r.RelevantRanks(k) {
		sum += float64(found) / float64(rank)
	}
	return ratio(sum, float64(r.Relevant))
}
