package eval

import "github.com/xrel/xrel/internal/spec"

func init() {
	define(ForDocuments, "Rprec", "R-precision: the precision at as many ranks as there are relevant items.",
		"Buckley and Voorhees 2005", func(_ *spec.Spec, m *Measure) {
			m.onRanking, m.countsHighlights = (*Ranking).RPrecision, true
		}, "r-precision")
}

// RPrecision returns the precision at the rank that is the number of relevant items.
func (r *Ranking) RPrecision() float64 { return r.Recall(r.Relevant) }
