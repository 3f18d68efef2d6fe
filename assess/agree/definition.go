package agree

import (
	"cmp"
	"slices"

	"github.com/xrel/xrel/scales"
)

// Name identifies a coefficient.
type Name string

// Definition declares a coefficient. Each has a file of its own, which calls define. The
// tables "coefficients" and "reference", the figures and the method are derived from it.
type Definition struct {
	Name Name
	// Title names the coefficient in a sentence, and Label on an axis. Label defaults to Title.
	Title, Label string
	// Description is a whole sentence. Source is the citation, or "" for a coefficient without one.
	Description, Source string

	// order sorts the coefficients in results.
	order  int
	tables tableSet
	// checkScale returns the reason that the coefficient does not apply to a scale, or "".
	checkScale func(*scales.Scale) string
	// One of these is set. newEstimator is for a coefficient among everyone that is not a
	// function of the patterns of grades; it is called once for each goroutine.
	newFormula   func(*scales.Scale) formula
	newEstimator func(*Study) estimator
}

// estimator estimates a coefficient on a topic, or on allTopics.
type estimator func(scope int, bootstrap bool) Estimate

// tableSet is a bit set of the results that list a coefficient.
type tableSet uint8

const (
	amongEveryone    tableSet = 1 << iota // [Study.Coefficients]
	againstReference                      // [Study.AgainstReference]
)

// definitions is sorted by order.
var definitions []*Definition

func define(d Definition) {
	d.Label = cmp.Or(d.Label, d.Title)
	definitions = append(definitions, &d)
	slices.SortFunc(definitions, func(a, b *Definition) int { return a.order - b.order })
}

// ListDefinitions returns the coefficients that apply to scale, in the order of results.
func ListDefinitions(scale *scales.Scale) (applicable []Definition) {
	for _, d := range definitions {
		if d.checkScale(scale) == "" {
			applicable = append(applicable, *d)
		}
	}
	return applicable
}

// Definition returns the coefficient's declaration, or the zero value for an unknown name.
func (n Name) Definition() Definition {
	index := slices.IndexFunc(definitions, func(d *Definition) bool { return d.Name == n })
	if index < 0 {
		return Definition{}
	}
	return *definitions[index]
}

// buildFormula returns the coefficient's formula on a scale, to which it need not apply.
func (d Definition) buildFormula(scale *scales.Scale) *formula {
	f := d.newFormula(scale)
	f.name, f.undefined = d.Name, cmp.Or(f.undefined, d.checkScale(scale))
	if f.undefined == "" && (f.chance == gwetChance || f.chance == uniformChance) {
		f.grades, f.meanDistance = float64(scale.Len()), meanScaleDistance(scale, f.metric)
	}
	return &f
}

func acceptAnyScale(*scales.Scale) string { return "" }

func requireCategories(scale *scales.Scale) string {
	if scale.Level() == scales.Interval {
		return "a continuous scale has no categories"
	}
	return ""
}

func requireDistances(scale *scales.Scale) string {
	if scale.Level() == scales.Nominal {
		return "weights need an ordered scale"
	}
	return ""
}

func requireOrder(scale *scales.Scale) string {
	if !scale.Ordered() {
		return "the scale has no order"
	}
	return ""
}

// OwnAlpha returns the alpha that is at a scale's own level.
func OwnAlpha(scale *scales.Scale) Name {
	switch {
	case scale == scales.Binary: // with two grades, all levels give the same value
		return AlphaNominal
	case scale.Level() == scales.Ordinal:
		return AlphaOrdinal
	case scale.Level() == scales.Interval:
		return AlphaInterval
	case scale.Level() == scales.Grid:
		return AlphaES
	}
	return AlphaNominal
}
