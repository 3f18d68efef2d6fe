// Package stats holds the general statistics that gonum lacks, or that it gets
// wrong with ties.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Point is a pair of values that was seen Count times.
type Point struct{ X, Y, Count float64 }

// Spearman returns Spearman's rho, with ties given their mean rank. It is
// undefined (ok is false) when X or Y does not vary.
func Spearman(points []Point) (rho float64, ok bool) {
	xs, xLevels := midranks(points, func(p Point) float64 { return p.X })
	ys, yLevels := midranks(points, func(p Point) float64 { return p.Y })
	if xLevels < 2 || yLevels < 2 {
		return 0, false
	}
	counts := make([]float64, len(points))
	for i, p := range points {
		counts[i] = p.Count
	}
	return min(1, max(-1, stat.Correlation(xs, ys, counts))), true
}

// margin is the distribution of one of the two values.
type margin struct {
	level  []int     // by point: the place of its value among the distinct ones
	counts []float64 // by level
	total  float64
	used   int // levels whose count is not 0
}

func marginOf(points []Point, value func(Point) float64) margin {
	distinct := make([]float64, len(points))
	for i, p := range points {
		distinct[i] = value(p)
	}
	slices.Sort(distinct)
	distinct = slices.Compact(distinct)
	m := margin{level: make([]int, len(points)), counts: make([]float64, len(distinct))}
	for i, p := range points {
		m.level[i], _ = slices.BinarySearch(distinct, value(p))
		if m.counts[m.level[i]] == 0 && p.Count > 0 {
			m.used++
		}
		m.counts[m.level[i]] += p.Count
		m.total += p.Count
	}
	return m
}

func midranks(points []Point, value func(Point) float64) (ranks []float64, levels int) {
	m := marginOf(points, value)
	byLevel, below := make([]float64, len(m.counts)), 0.0
	for level, n := range m.counts {
		byLevel[level] = below + n/2
		below += n
	}
	ranks = make([]float64, len(points))
	for i, level := range m.level {
		ranks[i] = byLevel[level]
	}
	return ranks, m.used
}

// untied returns the number of pairs of observations that differ in the value.
func (m margin) untied() float64 {
	pairs := m.total * m.total
	for _, n := range m.counts {
		pairs -= n * n
	}
	return pairs / 2
}

// TauB returns Kendall's tau-b in O(n log n). It is undefined (ok is false)
// when X or Y does not vary.
func TauB(points []Point) (tau float64, ok bool) {
	points = slices.SortedFunc(slices.Values(points), func(a, b Point) int { return cmp.Compare(a.X, b.X) })
	x := marginOf(points, func(p Point) float64 { return p.X })
	y := marginOf(points, func(p Point) float64 { return p.Y })
	if x.used < 2 || y.used < 2 {
		return 0, false
	}
	// A Fenwick tree counts the points of smaller X by their level of Y.
	tree := make([]float64, len(y.counts)+1)
	below := func(level int) (n float64) {
		for i := level; i > 0; i -= i & -i {
			n += tree[i]
		}
		return n
	}
	var balance, seen float64
	entered := 0
	for i, p := range points {
		for ; points[entered].X < p.X; entered++ {
			seen += points[entered].Count
			for at := y.level[entered] + 1; at < len(tree); at += at & -at {
				tree[at] += points[entered].Count
			}
		}
		balance += p.Count * (below(y.level[i]) - (seen - below(y.level[i]+1)))
	}
	return balance / math.Sqrt(x.untied()*y.untied()), true
}

// CramersV returns Cramér's V, without bias correction, over the values of X
// and Y that occur. It is undefined (ok is false) when either does not vary.
func CramersV(points []Point) (v float64, ok bool) {
	x := marginOf(points, func(p Point) float64 { return p.X })
	y := marginOf(points, func(p Point) float64 { return p.Y })
	if x.used < 2 || y.used < 2 {
		return 0, false
	}
	observed := make([]float64, len(x.counts)*len(y.counts))
	for i, p := range points {
		observed[x.level[i]*len(y.counts)+y.level[i]] += p.Count
	}
	expected := make([]float64, 0, len(observed))
	for _, row := range x.counts {
		for _, column := range y.counts {
			expected = append(expected, row*column/x.total)
		}
	}
	return min(1, math.Sqrt(stat.ChiSquare(observed, expected)/x.total/float64(min(x.used, y.used)-1))), true
}
