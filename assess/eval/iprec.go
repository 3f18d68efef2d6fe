package eval

import (
	"math"

	"github.com/xrel/xrel/internal/spec"
)

const exactRecallVariant = "IPrec and 11pt_avg use exact recall levels. trec_eval and ir_measures round the number of relevant items that a level needs, and can give higher values."

func init() {
	const source = "Manning, Raghavan and Schütze 2008"
	define(ForDocuments, "IPrec@recall", "Interpolated precision: the best precision at this recall or more.", source, func(s *spec.Spec, m *Measure) {
		level := recallLevel(s)
		m.countsHighlights, m.variant = true, exactRecallVariant
		m.onRanking = func(r *Ranking) float64 { return r.precisionAtRecall(level) }
	})
	define(ForDocuments, "11pt_avg", "The mean of IPrec at 0, 0.1 … 1, as in textbooks. trec_eval rounds the levels, and gives more.", source, func(_ *spec.Spec, m *Measure) {
		m.countsHighlights, m.variant = true, exactRecallVariant
		m.onRanking = func(r *Ranking) (mean float64) {
			for tenths := range 11 {
				mean += r.precisionAtRecall(float64(tenths)/10) / 11
			}
			return mean
		}
	}, "11pt")
}

func (r *Ranking) precisionAtRecall(level float64) float64 {
	return r.InterpolatedPrecision(int(math.Ceil(level*float64(r.Relevant) - 1e-9)))
}

// InterpolatedPrecision returns the best precision at a rank by which so many relevant items are found.
func (r *Ranking) InterpolatedPrecision(needed int) (best float64) {
	for found, rank := range r.RelevantRanks(0) {
		if found >= needed {
			best = max(best, float64(found)/float64(rank))
		}
	}
	return best
}
