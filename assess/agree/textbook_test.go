package agree_test

import (
	"math"

	"github.com/xrel/xrel/assess/agree"
	"github.com/xrel/xrel/scales"
)

// ratings has a row for each item and a column for each assessor; -1 is a gap.
// Its methods follow the textbooks' formulas, with no thought for speed.
type ratings [][]int

type distance func(a, b int) float64

func differ(a, b int) float64 { return map[bool]float64{true: 1}[a != b] }

func scaleDistance(d func(a, b scales.Grade) float64) distance {
	return func(a, b int) float64 { return d(scales.Grade(a), scales.Grade(b)) }
}

func given(row []int) (grades []int) {
	for _, g := range row {
		if g >= 0 {
			grades = append(grades, g)
		}
	}
	return grades
}

// alpha is Krippendorff's (2011), from all pairable values. A nil d is ordinal.
func (r ratings) alpha(d distance) float64 {
	var values []int
	for _, row := range r {
		if grades := given(row); len(grades) > 1 {
			values = append(values, grades...)
		}
	}
	if d == nil {
		d = func(a, b int) (between float64) {
			for _, v := range values {
				if min(a, b) <= v && v <= max(a, b) {
					between += 1 - (2-differ(v, a)-differ(v, b))/2
				}
			}
			return between * between
		}
	}
	var observed, expected float64
	for _, row := range r {
		for _, a := range given(row) {
			for _, b := range given(row) {
				observed += d(a, b) / max(1, float64(len(given(row))-1))
			}
		}
	}
	for _, a := range values {
		for _, b := range values {
			expected += d(a, b) / float64(len(values)-1)
		}
	}
	return 1 - observed/expected
}

// gwet is a coefficient in the form of Gwet (2014), on q grades.
func (r ratings) gwet(name agree.Name, q int, d distance) float64 {
	var pa, paired, items float64
	shares := make([]float64, q)
	for _, row := range r {
		grades := given(row)
		n := float64(len(grades))
		for i, a := range grades {
			shares[a] += 1 / n
			for j, b := range grades {
				if i != j {
					pa += (1 - d(a, b)) / (n * (n - 1))
				}
			}
		}
		items, paired = items+min(n, 1), paired+min(max(n-1, 0), 1)
	}
	var same, spread, weights float64
	for k := range q {
		p := shares[k] / items
		same, spread = same+p*p, spread+p*(1-p)
		for l := range q {
			weights += 1 - d(k, l)
		}
	}
	pe := map[agree.Name]float64{
		agree.Fleiss: same, agree.BrennanPrediger: 1 / float64(q), agree.Conger: r.congerChance(),
		agree.AC1: weights / float64(q*(q-1)) * spread, agree.AC2: weights / float64(q*(q-1)) * spread,
	}[name]
	if pe > 1-1e-12 {
		return math.NaN()
	}
	return (pa/paired - pe) / (1 - pe)
}

func (r ratings) congerChance() float64 {
	columns := make([][]int, len(r[0]))
	for _, row := range r {
		for who, g := range row {
			columns[who] = append(columns[who], g)
		}
	}
	var sum, pairs float64
	for g, x := range columns {
		for h, y := range columns {
			x, y := given(x), given(y)
			if g == h || len(x) == 0 || len(y) == 0 {
				continue
			}
			pairs++
			for _, a := range x {
				for _, b := range y {
					sum += (1 - differ(a, b)) / float64(len(x)*len(y))
				}
			}
		}
	}
	return sum / pairs
}

// against lists the pairs of one column with each of some others, a row a pair.
func (r ratings) against(a int, others ...int) (pairs ratings) {
	for _, row := range r {
		for _, b := range others {
			if a != b && row[a] >= 0 && row[b] >= 0 {
				pairs = append(pairs, []int{row[a], row[b]})
			}
		}
	}
	return pairs
}

// cohen is the weighted kappa of two full columns.
func (r ratings) cohen(d distance) float64 {
	var observed, expected float64
	for _, x := range r {
		observed += d(x[0], x[1])
		for _, y := range r {
			expected += d(x[0], y[1]) / float64(len(r))
		}
	}
	return 1 - observed/expected
}

// textbook returns a coefficient; NaN where it is undefined.
func (r ratings) textbook(name agree.Name, scale *scales.Scale) float64 {
	if len(r) == 0 {
		return math.NaN()
	}
	quadratic := scaleDistance(scale.Quadratic)
	switch name {
	case agree.Kappa:
		return r.cohen(differ)
	case agree.KappaLinear:
		return r.cohen(scaleDistance(scale.Linear))
	case agree.KappaQuadratic:
		return r.cohen(quadratic)
	case agree.AC2:
		return r.gwet(name, scale.Len(), quadratic)
	case agree.AlphaNominal:
		return r.alpha(differ)
	case agree.AlphaOrdinal:
		return r.alpha(nil)
	case agree.AlphaInterval, agree.AlphaES:
		return r.alpha(quadratic)
	case agree.AlphaRatio:
		return r.alpha(func(a, b int) float64 {
			x, y := scale.Value(scales.Grade(a)), scale.Value(scales.Grade(b))
			return math.Pow((x-y)/max(x+y, 1e-9), 2)
		})
	}
	return r.gwet(name, scale.Len(), differ)
}
