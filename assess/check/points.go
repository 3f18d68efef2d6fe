package check

import (
	"iter"

	"github.com/xrel/xrel/scales"
)

// points is a set of E/S points: bit g stands for grade g of [scales.ES].
type points uint16

const anyPoint points = 1<<10 - 1

func where(holds func(scales.Point) bool) (set points) {
	for g := range scales.Grade(10) {
		if holds(scales.PointOf(g)) {
			set |= 1 << g
		}
	}
	return set
}

func (set points) all() iter.Seq2[points, scales.Point] {
	return func(yield func(points, scales.Point) bool) {
		for g := range scales.Grade(10) {
			if set&(1<<g) != 0 && !yield(1<<g, scales.PointOf(g)) {
				return
			}
		}
	}
}

// bounds are the least and greatest E and S of a set that is not empty.
type bounds struct{ minE, maxE, minS, maxS int }

var boundsOf = func() (table [anyPoint + 1]bounds) {
	for set := range anyPoint + 1 {
		b := bounds{minE: 3, minS: 3}
		for _, p := range set.all() {
			b = bounds{min(b.minE, p.E), max(b.maxE, p.E), min(b.minS, p.S), max(b.maxS, p.S)}
		}
		table[set] = b
	}
	return table
}()

// upToE[e] is the points whose exhaustivity is at most e.
var upToE = func() (table [4]points) {
	for e := range table {
		table[e] = where(func(p scales.Point) bool { return p.E <= e })
	}
	return table
}()

// pointsOf returns the E/S points that a grade of any scale could be.
func pointsOf(scale *scales.Scale, g scales.Grade) (set points) {
	for _, point := range scale.Points(g) {
		set |= 1 << point
	}
	switch {
	case set != 0:
		return set
	case scale == scales.Coverage:
		relevance, _ := scale.Dimensions()[0].Mapping.Map(g)
		return where(func(p scales.Point) bool { return p.E == int(relevance) })
	case scale.Relevant(g):
		return anyPoint &^ upToE[0]
	}
	return upToE[0]
}
