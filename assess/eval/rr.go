package eval

import "github.com/xrel/xrel/internal/spec"

func init() {
	define(ForDocuments, "RR[@k]", "Reciprocal rank: one over the rank of the first relevant item.", "Voorhees 1999", func(s *spec.Spec, m *Measure) {
		k := m.rank(s)
		m.onRanking = func(r *Ranking) float64 { return r.ReciprocalRank(k) }
	}, "mrr", "recip_rank")
}

// ReciprocalRank is 0 if nothing relevant is found.
func (r *Ranking) ReciprocalRank(k int) float64 {
	for _, rank := range r.RelevantRanks(k) {
		return 1 / float64(rank)
	}
	return 0
}
