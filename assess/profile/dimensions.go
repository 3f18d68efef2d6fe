package profile

import (
	"github.com/xrel/xrel/internal/stats"
	"github.com/xrel/xrel/scales"
)

// Conditional is the study's correlation between grades: of the Total relevant
// judgments that have the grade Given on one dimension, Count have the grade Then
// on the other. Given "E3" and Then "S3" is the study's S3|E3.
type Conditional struct {
	Given, Then  string
	Count, Total int
}

// cross counts the relevant judgments by their two dimensions, from 1 to 3.
func (g Group) cross() (counts [4][4]int) {
	dimensions := g.scale.Dimensions()
	for grade, n := range g.Grades {
		first, _ := dimensions[0].Mapping.Map(grade)
		second, _ := dimensions[1].Mapping.Map(grade)
		counts[first][second] += n
	}
	return counts
}

// Conditionals returns both conditional tables, the highest grades first: the
// second dimension given the first, then the first given the second. It is nil
// on a scale without two dimensions.
func (g Group) Conditionals() []Conditional {
	dimensions := g.scale.Dimensions()
	if dimensions == nil {
		return nil
	}
	counts := g.cross()
	label := func(d scales.Dimension, at int) string { return d.Letter + d.Mapping.To.Label(scales.Grade(at)) }
	var rows []Conditional
	for side, given := range dimensions {
		for i := 3; i >= 1; i-- {
			line := counts[i]
			if side == 1 {
				line = [4]int{0, counts[1][i], counts[2][i], counts[3][i]}
			}
			for j := 3; j >= 1; j-- {
				rows = append(rows, Conditional{label(given, i), label(dimensions[1-side], j), line[j], line[1] + line[2] + line[3]})
			}
		}
	}
	return rows
}

// Association says how closely the two dimensions go together in the relevant
// judgments. E0S0 is left out, since it ties them by definition.
type Association struct {
	Judgments int
	// HasRanks says whether Spearman and TauB are defined, and HasV whether
	// CramersV is. Note says why not.
	HasRanks, HasV           bool
	Spearman, TauB, CramersV float64
	Note                     string
}

// Association returns Spearman's rho, Kendall's tau-b and Cramér's V.
func (g Group) Association() Association {
	var a Association
	_, a.Judgments = g.Judgments()
	dimensions := g.scale.Dimensions()
	if dimensions == nil {
		a.Note = "the scale does not have two dimensions"
		return a
	}
	var points []stats.Point
	for i, line := range g.cross() {
		for j, n := range line {
			if i > 0 && n > 0 {
				points = append(points, stats.Point{X: float64(i), Y: float64(j), Count: float64(n)})
			}
		}
	}
	switch a.CramersV, a.HasV = stats.CramersV(points); {
	case a.Judgments == 0:
		a.Note = "no judgment is relevant"
	case !a.HasV:
		a.Note = "one dimension has the same grade in every relevant judgment"
	case !dimensions[1].Mapping.To.Ordered():
		a.Note = dimensions[1].Name + " has no order, so there are no rank correlations"
	default:
		a.Spearman, _ = stats.Spearman(points)
		a.TauB, a.HasRanks = stats.TauB(points)
	}
	return a
}
