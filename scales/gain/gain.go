// Package gain has the arithmetic of graded measures, for evaluating and for learning
// to rank alike.
package gain

import "math"

var discounts = func() (table [1025]float64) {
	for rank := 1; rank < len(table); rank++ {
		table[rank] = math.Log2(float64(rank + 1))
	}
	return table
}()

// Discounted returns what a gain adds to DCG at a rank from 1: gain / log2(rank + 1).
func Discounted(gain float64, rank int) float64 {
	if rank < len(discounts) {
		return gain / discounts[rank]
	}
	return gain / math.Log2(float64(rank+1))
}

// Exponential returns 2^grade − 1, the gain that favours the best grades.
func Exponential(grade float64) float64 { return math.Exp2(grade) - 1 }

// Cascade adds up expected reciprocal rank. The zero Cascade is before the first result.
type Cascade struct {
	// Value is the ERR so far.
	Value     float64
	satisfied float64
}

// Add takes the next result that has a gain. top is the scale's greatest grade.
func (c *Cascade) Add(grade, top float64, rank int) {
	stops := (1 - c.satisfied) * Exponential(grade) / math.Exp2(top)
	c.Value, c.satisfied = c.Value+stops/float64(rank), c.satisfied+stops
}
