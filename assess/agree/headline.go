package agree

import (
	"github.com/xrel/xrel/scales"
)

// HasPairs reports whether any two judgments are compared, those of a reference included.
func (s *Study) HasPairs() bool {
	return s.Coefficients(false)[0].Items > 0 || s.hasDerivedReference && s.AgainstReference(false)[0].Items > 0
}

// Headline is the agreement of two sides.
type Headline struct {
	// A is the reference if B is "", and the other side is then everyone else.
	A, B       string
	Raw, Kappa Estimate
}

// ComputeHeadline returns the agreement of the reference with the others or, without a
// reference, that of the only two assessors. ok is false if there are no such sides, if they
// share no item, or if the scale is continuous.
func (s *Study) ComputeHeadline() (headline Headline, ok bool) {
	if s.scale.Level() == scales.Interval {
		return headline, false
	}
	if s.references > 0 {
		coefficients := s.AgainstReference(false)
		headline = Headline{A: s.ReferenceName(), Raw: FindCoefficient(coefficients, Raw).Estimate, Kappa: FindCoefficient(coefficients, Kappa).Estimate}
		return headline, headline.Raw.IsDefined()
	}
	pair, ok := s.findOnlyPair()
	if !ok {
		return headline, false
	}
	coefficients := pair.Coefficients()
	return Headline{pair.A.Name, pair.B.Name, coefficients.Raw, coefficients.Kappa}, true
}

// findOnlyPair returns the pair of a study that has two assessors, if they share an item.
func (s *Study) findOnlyPair() (Pair, bool) {
	if len(s.assessors) != 2 {
		return Pair{}, false
	}
	for pair := range s.Pairs() {
		return pair, true
	}
	return Pair{}, false
}
