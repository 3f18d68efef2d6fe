package compare

import (
	"math"
	"math/bits"
)

// tauCounter computes Kendall's tau-b for many similar lists of means. It keeps the order of the
// runs between calls, so an insertion sort has little to move.
type tauCounter struct {
	orderA, orderB []runMean
	// ranges has each run's location in orderB.
	ranges []tieRange
	// isLower has a bit for each index of orderB.
	isLower []uint64
}

type runMean struct {
	run  int
	mean float64
}

// tieRange has a run's index in an order, and the indexes from start to end-1 of the runs tied with it.
type tieRange struct{ index, start, end int }

func newTauCounter(runCount int) *tauCounter {
	c := &tauCounter{ranges: make([]tieRange, runCount), isLower: make([]uint64, runCount/64+1)}
	for run := range runCount {
		c.orderA, c.orderB = append(c.orderA, runMean{run: run}), append(c.orderB, runMean{run: run})
	}
	return c
}

// computeTau returns tau-b between a and b, or NaN if one ties all runs. Ties are those of
// [compareMeans], so a NaN is tied with every mean.
func (c *tauCounter) computeTau(a, b []float64) float64 {
	sortedA, sortedB := sortByMean(c.orderA, a), sortByMean(c.orderB, b)
	var balance, untiedA, untiedB int
	start, end := 0, 0
	for index, current := range sortedB {
		for current.mean-sortedB[start].mean > tieTolerance {
			start++
		}
		for end < len(sortedB) && !(sortedB[end].mean-current.mean > tieTolerance) {
			end++
		}
		c.ranges[current.run] = tieRange{index, start, end}
		untiedB += start
	}
	clear(c.isLower)
	lowerCount, markedCount := 0, 0
	for _, current := range sortedA {
		for ; current.mean-sortedA[lowerCount].mean > tieTolerance; lowerCount++ {
			if run := sortedA[lowerCount].run; !math.IsNaN(b[run]) {
				index := uint(c.ranges[run].index)
				c.isLower[index/64] |= 1 << (index % 64)
				markedCount++
			}
		}
		untiedA += lowerCount
		if ties := c.ranges[current.run]; !math.IsNaN(b[current.run]) {
			concordant, discordant := countBitsBelow(c.isLower, ties.start), markedCount-countBitsBelow(c.isLower, ties.end)
			balance += concordant - discordant
		}
	}
	return float64(balance) / math.Sqrt(float64(untiedA)*float64(untiedB))
}

// sortByMean sorts order by ascending means, and returns the prefix whose means are not NaN.
func sortByMean(order []runMean, means []float64) []runMean {
	definedCount := 0
	for index, entry := range order {
		if entry.mean = means[entry.run]; math.IsNaN(entry.mean) {
			continue
		}
		order[index] = order[definedCount]
		target := definedCount
		for ; target > 0 && order[target-1].mean > entry.mean; target-- {
			order[target] = order[target-1]
		}
		order[target] = entry
		definedCount++
	}
	return order[:definedCount]
}

func countBitsBelow(words []uint64, end int) int {
	count := bits.OnesCount64(words[end/64] & (1<<(end%64) - 1))
	for _, word := range words[:end/64] {
		count += bits.OnesCount64(word)
	}
	return count
}
