package eval

import (
	"cmp"

	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/scales/gain"
)

func init() {
	define(ForDocuments, "ERR(max=4)[@k]", "Expected reciprocal rank: a reader stops at a result with the chance (2^grade − 1) / 2^max. As in TREC's Web track, max is 4, unless the scale goes higher.",
		"Chapelle and others 2009", func(s *spec.Spec, m *Measure) {
			k, top := m.rank(s), s.Number("max", 0, 1e-9, 1000)
			m.onRanking = func(r *Ranking) float64 {
				var c gain.Cascade
				for _, h := range r.Top(k) {
					c.Add(h.Gain, max(cmp.Or(top, 4), r.TopGain), h.Rank)
				}
				return c.Value
			}
		})
}
