package eval

import "github.com/xrel/xrel/internal/spec"

func init() {
	define(ForDocuments, "Bpref(negative=unjudged|judged)", "Binary preference: how seldom judged non-relevant items come before relevant ones. Unjudged results are ignored, and so are negative grades, as in trec_eval.",
		"Buckley and Voorhees 2004", func(s *spec.Spec, m *Measure) {
			m.onRanking, m.countsHighlights = (*Ranking).Bpref, true
			m.relevance.parseNegative(s)
		})
}

// Bpref is the form that trec_eval has had since version 8.
func (r *Ranking) Bpref() float64 {
	sum, above := 0.0, 0
	for _, h := range r.Hits {
		if h.Relevant {
			sum += 1 - ratio(min(above, r.Relevant), min(r.NonRelevant, r.Relevant))
		} else if !h.Unjudged {
			above++
		}
	}
	return ratio(sum, float64(r.Relevant))
}
