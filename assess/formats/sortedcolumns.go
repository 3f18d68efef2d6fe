package formats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/xrel/xrel/scales"
)

// isBatchNumber reports whether the rows are sorted by the column, and it correlates with the
// other columns of group much less than they do with each other. The second condition separates
// it from an assessor by whose grades the file is sorted.
func (t *table) isBatchNumber(column int, group []int) bool {
	const (
		maxPeerCount = 8
		minZScore    = 2.5
	)
	runLengths := t.listSortedRunLengths(column)
	if len(t.sample) < minEvidenceRows || len(runLengths) < 2 || t.isInSeries(column, group) {
		return false
	}
	peers := subtract(group[:min(len(group), maxPeerCount)], []int{column})
	var ownCorrelations, peerCorrelations []float64
	for i, peer := range peers {
		ownCorrelations = t.appendCorrelation(ownCorrelations, column, peer)
		for _, other := range peers[:i] {
			peerCorrelations = t.appendCorrelation(peerCorrelations, peer, other)
		}
	}
	if len(ownCorrelations) == 0 || len(peerCorrelations) == 0 {
		return false
	}
	own, peer := stat.Mean(ownCorrelations, nil), stat.Mean(peerCorrelations, nil)
	// Grades seldom have equal frequencies, so three or more batches of one size need less
	// evidence. A shorter batch may follow them.
	last, batchSize := len(runLengths)-1, slices.Max(runLengths)
	if (last > 2 || last == 2 && runLengths[last] == batchSize) && batchSize > 2 && slices.Min(runLengths[:last]) == batchSize {
		return own < max(0.6*peer, 0.2)
	}
	// This is Fisher's test for the difference of two correlations. The bounds limit the effect
	// of the extreme correlations that small samples produce.
	zScore := (math.Atanh(min(peer, 0.8)) - math.Atanh(max(own, 0))) * math.Sqrt(float64(len(t.sample)-3)/2)
	return own < peer/2 && zScore > minZScore
}

// listSortedRunLengths returns the lengths of the column's runs of equal numbers, or nil unless
// every row has a number and they are in ascending or descending order.
func (t *table) listSortedRunLengths(column int) (lengths []int) {
	previous, hasIncrease, hasDecrease := 0.0, false, false
	for i, row := range t.sample {
		value, ok := scales.Number(row.Cell(column))
		if i > 0 {
			hasIncrease, hasDecrease = hasIncrease || value > previous, hasDecrease || value < previous
		}
		if !ok || hasIncrease && hasDecrease {
			return nil
		}
		if i == 0 || value != previous {
			lengths = append(lengths, 0)
		}
		lengths[len(lengths)-1]++
		previous = value
	}
	return lengths
}

// appendCorrelation appends Pearson's correlation of the columns a and b, if it is defined.
func (t *table) appendCorrelation(correlations []float64, a, b int) []float64 {
	var xs, ys []float64
	for _, row := range t.sample {
		x, hasX := scales.Number(row.Cell(a))
		y, hasY := scales.Number(row.Cell(b))
		if hasX && hasY {
			xs, ys = append(xs, x), append(ys, y)
		}
	}
	if len(xs) < 3 {
		return correlations
	}
	if correlation := stat.Correlation(xs, ys, nil); !math.IsNaN(correlation) {
		return append(correlations, correlation)
	}
	return correlations
}
