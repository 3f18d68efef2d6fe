package lattice

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// The shapes cross the limits of one word, of a rowMask and of maxRowSupport.
func TestRowsVisitTheSameConceptsAsColumns(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, shape := range []struct {
		objectCount, attributeCount int
		density                     float64
	}{{300, 12, 0.6}, {100, 64, 0.15}, {100, 65, 0.15}, {70, 128, 0.12}, {70, 129, 0.12}, {16, 700, 0.35}, {150, 300, 0.05}} {
		c := randomContext(random, shape.objectCount, shape.attributeCount, shape.density)
		for _, support := range []int32{1, 2, maxRowSupport, maxRowSupport + 1} {
			top := newMatrix(c).top(support)
			var expected, actual [][2]int32
			depth := int32(0)
			w := &walker{support: support, leave: func(*frame) { depth-- }}
			w.enter = func(f *frame) { expected, depth = append(expected, [2]int32{f.size, depth}), depth+1 }
			for index := range top.live {
				w.descend(top, index, 0)
			}
			branches, stepCount := enumerate(top, support, DefaultMaxConcepts)
			for _, s := range slices.Concat(branches...) {
				actual = append(actual, [2]int32{s.size, s.depth})
			}
			if !slices.Equal(actual, expected) || stepCount != len(expected) {
				t.Errorf("%v at support %d: got %d concepts, expected %d in the same order", shape, support, stepCount, len(expected))
			}
		}
	}
}
