package search

import (
	"math/bits"
)

// accumulators have a score and a bit for each unit. Both are all zeros between queries.
type accumulators struct {
	scores  []float64
	matched []uint64
}

// scoreByAccumulators scores every unit that matches a plan without required terms. It adds each
// list into an array with a score for each unit, which is faster than merging long lists.
func (r *ranker) scoreByAccumulators() {
	a := &r.accumulators
	a.scores, a.matched = resizeSlice(a.scores, len(r.set.All)), resizeSlice(a.matched, (len(r.set.All)+63)/64)
	for _, t := range r.terms {
		for cursor, decoded := 0, 0; decoded < t.list.Units; {
			postingCount := t.list.DecodeChunk(&cursor, r.units, r.counts)
			r.weigh(t, postingCount)
			if r.baseline != nil {
				a.setBaselines(r.units[:postingCount], r.lengths, r.baseline)
			}
			a.add(r.units[:postingCount], r.gains)
			decoded += postingCount
		}
		r.Decoded += t.list.Units
	}
	a.moveTo(&r.candidates)
	r.exclude()
}

// setBaselines starts the score of each of units that has not matched yet.
func (a *accumulators) setBaselines(units []int32, lengths []uint32, baseline func(length float64) float64) {
	for i, unit := range units {
		if a.matched[uint32(unit)/64]>>(uint32(unit)%64)&1 == 0 {
			a.scores[unit] = baseline(float64(lengths[i]))
		}
	}
}

func (a *accumulators) add(units []int32, gains []float64) {
	scores, matched := a.scores, a.matched
	gains = gains[:len(units)]
	for i, unit := range units {
		scores[unit] += gains[i]
		matched[uint32(unit)/64] |= 1 << (uint32(unit) % 64)
	}
}

// moveTo replaces c by the units that matched, and clears the accumulators.
func (a *accumulators) moveTo(c *candidates) {
	matchCount := 0
	for _, mask := range a.matched {
		matchCount += bits.OnesCount64(mask)
	}
	c.resize(matchCount)
	units, scores, next := c.units, c.scores, 0
	for i, mask := range a.matched {
		for ; mask != 0; mask, next = mask&(mask-1), next+1 {
			units[next] = int32(64*i + bits.TrailingZeros64(mask))
		}
	}
	for i, unit := range units {
		scores[i], a.scores[unit] = a.scores[unit], 0
	}
	clear(a.matched)
}
