package eval

import "github.com/xrel/xrel/internal/spec"

func init() {
	define(ForDocuments, "R[@k]", "Recall: the share of the relevant items that are retrieved.", "Cleverdon 1967", func(s *spec.Spec, m *Measure) {
		k := m.rank(s)
		m.onHighlights = func(j *highlightJoin, worths []Worth) float64 { return j.computeRecall(worths, k) }
		m.onRanking = func(r *Ranking) float64 { return r.Recall(k) }
	}, "recall", "setr")
}

// Recall returns the share of the relevant items that are found.
func (r *Ranking) Recall(k int) float64 { return ratio(r.Found(k), r.Relevant) }
