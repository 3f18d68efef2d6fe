package eval

import (
	"math"

	"github.com/xrel/xrel/internal/spec"
)

func init() {
	const source = "Kamps and others 2008"
	define(ForPassages, "iP@recall", "Interpolated precision in characters: the best at this recall of the highlighted text, or more.", source, func(s *spec.Spec, m *Measure) {
		point := int(math.Ceil(100*recallLevel(s) - 1e-9))
		m.onPassages = func(r *passageRanking) (float64, error) { return r.interpolated()[point], nil }
	})
	define(ForPassages, "MAiP", "The mean of iP at 0, 0.01 … 1.", source, func(_ *spec.Spec, m *Measure) {
		m.onPassages = func(r *passageRanking) (sum float64, _ error) {
			for _, precision := range r.interpolated() {
				sum += precision
			}
			return sum / 101, nil
		}
	}, "aip")
}

// interpolated returns iP at each hundredth of recall. As in INEX's evaluator, text that
// comes again costs nothing in a relevant document, and its full size in any other.
func (r *passageRanking) interpolated() (best [101]float64) {
	gained, charged := 0, 0
	for _, p := range r.results {
		if gained, charged = gained+p.gained, charged+p.size; p.inRelevantDocument {
			charged -= p.size - p.fresh
		}
		point := int(100 * ratio(gained, r.highlighted))
		best[point] = max(best[point], ratio(gained, charged))
	}
	for point := 99; point >= 0; point-- {
		best[point] = max(best[point], best[point+1])
	}
	return best
}
