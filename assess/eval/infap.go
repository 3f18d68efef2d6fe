package eval

import "github.com/xrel/xrel/internal/spec"

func init() {
	define(ForDocuments, "infAP(negative=unjudged|judged)", "Inferred AP, for a pool of which only a sample is judged. The rest of the pool has no grade or, as in trec_eval, a negative one.",
		"Yilmaz and Aslam 2006", func(s *spec.Spec, m *Measure) {
			m.onRanking, m.countsHighlights = (*Ranking).InferredAP, true
			m.relevance.parseNegative(s)
		})
}

// InferredAP takes the pooled results above a relevant one to be relevant as often as
// those of them that were judged.
func (r *Ranking) InferredAP() float64 {
	const smoothing = 0.00001
	var sum, relevant, judged float64
	for pooled, h := range r.Hits {
		if h.Relevant {
			sum += (1 + float64(pooled)*(relevant+smoothing)/(judged+2*smoothing)) / float64(h.Rank)
		}
		relevant, judged = relevant+float64(one(h.Relevant)), judged+float64(one(!h.Unjudged))
	}
	return ratio(sum, float64(r.Relevant))
}
