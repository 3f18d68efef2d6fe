package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
)

// Declaration defines a measure for [Register]. The measure is a function of one topic's
// [Ranking], and belongs to the family [ForDocuments]. A higher value is better, and a topic
// that a run lacks has the value 0 unless it is skipped.
type Declaration struct {
	// Name has only letters, digits, "_" and "-". It is matched in any letter case.
	Name string
	// Spelling shows the name with its parameters, as in "DCG(base=2)[@k]". The default is Name.
	Spelling string
	// Description and Source, a citation, are printed in the method of a report.
	Description, Source string
	// IsNormalized declares that every value is from 0 to 1. Intervals of means are then
	// clamped to that range.
	IsNormalized bool
	// UsesRecallBase declares that the function reads [Ranking.Relevant] or [Ranking.Ideal], as
	// AP and nDCG do. Against highlights, each highlight is then one relevant item.
	UsesRecallBase bool
	// Build reads the parameters, and returns the function that scores a topic. That function
	// is called concurrently, and must not modify or retain its argument. The parameters rel,
	// grades, q and level have already been applied to the Ranking.
	Build func(*Parameters) func(*Ranking) float64
}

// Parameters are those that a measure was given, as in NAME(KEY=VALUE)@CUTOFF. [ParseMeasure]
// fails on an invalid value, and on a parameter or a cut-off that was not read.
type Parameters struct {
	spec    *spec.Spec
	measure *Measure
}

// Cutoff returns the rank after the "@", or 0 if there is none.
func (p *Parameters) Cutoff() int { return p.measure.rank(p.spec) }

// RequiredCutoff is Cutoff for a measure that is undefined without one.
func (p *Parameters) RequiredCutoff() int { return p.measure.neededRank(p.spec) }

// Number returns a parameter that must be from low to high, or defaultValue if it is absent.
func (p *Parameters) Number(key string, defaultValue, low, high float64) float64 {
	return p.spec.Number(key, defaultValue, low, high)
}

// Choice returns a parameter that must be defaultValue or one of others, all in lower case.
func (p *Parameters) Choice(key, defaultValue string, others ...string) string {
	return p.spec.Word(key, append([]string{defaultValue}, others...)...)
}

var measureName = lazyregexp.New(`^[\w-]+$`)

// Register makes a measure available to [ParseMeasure] and [Definitions], for the rest of the
// process. It returns an [ErrInvalidDeclaration] if the name is invalid or taken, or Build is nil.
func Register(d Declaration) error {
	switch {
	case !measureName.MatchString(d.Name):
		return ErrInvalidDeclaration.Errorf("the measure name %s must have only ASCII letters, digits, \"_\" and \"-\"", words.Quote(d.Name))
	case d.Build == nil:
		return ErrInvalidDeclaration.Errorf("the measure %s has no Build function", d.Name)
	}
	definitionsMutex.Lock()
	defer definitionsMutex.Unlock()
	if slices.ContainsFunc(definitions, func(other *Definition) bool { return other.hasName(d.Name) }) || translateTRECName(d.Name) != d.Name {
		return ErrInvalidDeclaration.Errorf("the measure name %s is already in use", words.Quote(d.Name))
	}
	definitions = append(definitions, &Definition{
		Name: d.Name, Spelling: cmp.Or(d.Spelling, d.Name), Family: ForDocuments,
		Description: d.Description, Source: cmp.Or(d.Source, "Defined by the user"),
		isRegistered: true, isUnbounded: !d.IsNormalized, build: d.buildMeasure,
	})
	return nil
}

func (d Declaration) buildMeasure(s *spec.Spec, m *Measure) {
	m.countsHighlights, m.onRanking = d.UsesRecallBase, d.Build(&Parameters{s, m})
	if m.onRanking == nil {
		s.Failf("Build returned no function")
	}
}

// checkValue rejects a value that would invalidate every mean and test of a registered measure.
func (m *Measure) checkValue(value float64) error {
	const tolerance = 1e-9
	switch {
	case !m.definition.isRegistered:
		return nil
	case math.IsNaN(value) || math.IsInf(value, 0):
		return fmt.Errorf("the value %g is not a finite number", value)
	case !m.definition.isUnbounded && (value < -tolerance || value > 1+tolerance):
		return fmt.Errorf("the value %g is outside the range 0 to 1 that IsNormalized declares", value)
	}
	return nil
}
