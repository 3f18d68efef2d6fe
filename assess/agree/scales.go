package agree

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/xrel/xrel/scales"
)

const (
	// defaultResamples is used for comparing scales when no number is given.
	defaultResamples = 1000
	// maxCuts is how many of a long scale's cuts are compared, evenly spaced.
	maxCuts = 10
)

// Comparison is one nominal coefficient on the same judgments, with their grades
// merged in several ways. Merging afterwards does not show how people would have
// judged had they been given the smaller scale.
type Comparison struct {
	// Coefficient is [Kappa] against a reference, else [AlphaNominal].
	Coefficient Name
	Items       int
	// Views starts with the scale itself.
	Views []View
	// Differences has every pair of views, those against the scale itself first.
	Differences []Difference
}

// View is the agreement on one form of the scale.
type View struct {
	Name             string
	Grades           int
	Raw, Coefficient Estimate
}

// Difference is the coefficient on view A less that on view B. Its error comes
// from resampling both together.
type Difference struct {
	A, B string
	Estimate
}

// Views returns the forms of a scale that are worth comparing: itself, the
// five-point scale and each dimension where it has them, and its binary cuts.
func Views(scale *scales.Scale) []scales.Mapping {
	if scale.Level() == scales.Interval {
		return nil
	}
	views := []scales.Mapping{scale.Identity()}
	if five, err := scale.To("five", scales.PickNone); err == nil && scale == scales.ES {
		views = append(views, five)
	}
	for _, d := range scale.Dimensions() {
		views = append(views, d.Mapping)
	}
	cuts := scale.Cuts()
	for i, n := 1, min(len(cuts), maxCuts); i <= n && scale.Len() > 2; i++ {
		cut := cuts[i*len(cuts)/n-1]
		if scale.Ordered() {
			cut.Name = "cut=" + cut.Name
		}
		views = append(views, cut)
	}
	return views
}

// CompareScales measures agreement under each of views, which map from the
// study's scale; see [Views].
func (s *Study) CompareScales(views []scales.Mapping) (Comparison, error) {
	c := Comparison{Coefficient: AlphaNominal}
	if s.references > 0 {
		c.Coefficient = Kappa
	}
	sm := s.compared().sample(allTopics)
	var raws, formulas []*formula
	for _, view := range views {
		if at := slices.IndexFunc(sm.grades, func(g scales.Grade) bool { _, ok := view.Map(g); return !ok || view.From != s.scale }); at >= 0 {
			return c, fmt.Errorf("the mapping %s does not say what the grade %s becomes", view.Name, s.scale.Label(sm.grades[at]))
		}
		f := c.Coefficient.Definition().buildFormula(view.To)
		f.metric = mergedMetric(view)
		raws, formulas = append(raws, &formula{metric: f.metric}), append(formulas, f)
	}
	p := newPanel(sm, formulas)
	raw, _ := newPanel(sm, raws).analytic(s.opts.By)
	estimates, influences := p.analytic(s.opts.By)
	var r resampling
	if sm.pairedItems > 1 && len(views) > 1 && (s.opts.Bootstrap > 0 || len(sm.patterns) <= maxResampled) {
		r = sm.resample(cmp.Or(s.opts.Bootstrap, defaultResamples), s.opts.By, *s.opts.Seed, len(formulas), p.values)
	}
	c.Items = sm.pairedItems
	for b, view := range views {
		e := estimates[b]
		if r.values != nil && s.opts.Bootstrap > 0 {
			e = r.refine(e, r.values[b])
		}
		c.Views = append(c.Views, View{view.Name, view.To.Len(), raw[b], e})
		for a := b + 1; a < len(views); a++ {
			d := Difference{A: views[a].Name, B: view.Name}
			if !estimates[a].IsDefined() || !estimates[b].IsDefined() {
				d.Estimate = newUndefinedEstimate("the coefficient is undefined on one of the two scales")
			} else if d.Estimate = sm.analytic(estimates[a].Value-estimates[b].Value, minus(influences[a], influences[b]), s.opts.By, convention{}); r.values != nil {
				d.Estimate = r.refine(d.Estimate, minus(r.values[a], r.values[b]))
			}
			c.Differences = append(c.Differences, d)
		}
	}
	return c, nil
}

func minus(a, b []float64) []float64 {
	difference := make([]float64, len(a))
	for i := range a {
		difference[i] = a[i] - b[i]
	}
	return difference
}
