package eval

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/scales"
)

// ThresholdError reports a measure without a relevance threshold on a scale such as 1 to 5,
// where the default rule (above 0) would make every judged item relevant.
type ThresholdError struct {
	Measure Measure
	// Lowest and Highest are the ends of the scale. Example is a grade in its upper half.
	Lowest, Highest, Example string
}

func (e *ThresholdError) Error() string {
	return fmt.Sprintf("the grades run from %s to %s, so %s without a relevance threshold would count every judged item as relevant", e.Lowest, e.Highest, e.Measure.Name)
}

// checkThreshold returns a [ThresholdError] if neither m nor the judgments define which
// grades are not relevant.
func (q *Qrels) checkThreshold(m Measure) error {
	if r := m.relevance; m.ignoresRelevance || r.from != "" || r.only != "" || r.quantisation == "strict" {
		return nil
	}
	if !NeedsThreshold(q.set) {
		return nil
	}
	scale := q.set.Scale()
	highest := scales.Grade(scale.Len() - 1)
	lowest := highest
	for lowest > 0 && scale.Relevant(lowest-1) {
		lowest--
	}
	return &ThresholdError{Measure: m, Lowest: scale.Label(lowest), Highest: scale.Label(highest), Example: scale.Label((lowest+highest)/2 + 1)}
}

// NeedsThreshold reports whether set is on a scale such as 1 to 5, which does not define
// the grades that are not relevant.
func NeedsThreshold(set *assess.Set) bool {
	scale := set.Scale()
	highest := scales.Grade(scale.Len() - 1)
	// Fractions up to 1 are gains, such as the highlighted share of an element.
	if !scale.Ordered() || highest < 1 || scale.Value(highest) <= 1 {
		return false
	}
	if scale.Value(0) <= 0 && !hasOnlyCodesBelowOne(set) {
		return false
	}
	return slices.ContainsFunc(set.Inputs(), func(source assess.Source) bool { return source.RelevanceRule != assess.RelevantAboveZero })
}

// hasOnlyCodesBelowOne reports whether an inferred scale includes 0 only because of negative
// grades, such as -1 for a skipped item among ratings from 1 to 5.
func hasOnlyCodesBelowOne(set *assess.Set) bool {
	if !errors.Is(set.CheckScale(), scales.ErrNegativeGrade) {
		return false
	}
	zero, _ := set.Scale().NotRelevant()
	for row := range assess.Row(set.Len()) {
		if set.Grade(row) == zero {
			return false
		}
	}
	return true
}
