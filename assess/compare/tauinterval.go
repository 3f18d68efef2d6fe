package compare

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/parallel"
)

const (
	// TauResamples is the number of resamples of the topics in [Comparison.EstimateTau].
	TauResamples = 1000
	// tieTolerance is the greatest difference between two means that are tied, as in [Ranks].
	tieTolerance = 5e-13
	// blockSize is the number of draws or resamples that share one random stream. Blocks are
	// the unit of parallel work, so the results do not depend on the number of cores.
	blockSize = 125
)

// forEachBlock divides the indexes 0 to count-1 into blocks. Each worker calls start once, and
// passes its blocks to the function returned.
func forEachBlock(count int, seed uint64, start func() func(first, end int, random *rand.Rand)) {
	const streamStep = 0x9e3779b97f4a7c15
	parallel.With((count+blockSize-1)/blockSize, func() func(int) {
		process := start()
		return func(block int) {
			process(block*blockSize, min(count, (block+1)*blockSize), rand.New(rand.NewPCG(seed, uint64(block+1)*streamStep)))
		}
	})
}

// compareMeans returns the sign of a-b, or 0 if they are tied or one is NaN.
func compareMeans(a, b float64) int {
	return convertToInt(a-b > tieTolerance) - convertToInt(b-a > tieTolerance)
}

// convertToInt compiles without a branch, which would be mispredicted for half of all pairs of runs.
func convertToInt(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// sortDefined removes the NaNs from values, and sorts the rest in place.
func sortDefined(values []float64) []float64 {
	values = slices.DeleteFunc(values, math.IsNaN)
	slices.Sort(values)
	return values
}

// getCentralRange returns the 2.5th and 97.5th percentiles of sorted, which must not be empty.
func getCentralRange(sorted []float64) (low, high float64) {
	return stat.Quantile(0.025, stat.Empirical, sorted, nil), stat.Quantile(0.975, stat.Empirical, sorted, nil)
}

// EstimateTau returns k.Tau with its 95% percentile interval over [TauResamples] resamples of the
// topics. Both sets get the same resamples, and the runs of k.Top are not selected again. The
// interval is widened to include k.Tau, and is undefined with fewer than two topics.
func (c *Comparison) EstimateTau(k Correlation) assess.Interval {
	estimate := assess.NewPointInterval(k.Tau)
	if math.IsNaN(k.Tau) {
		return estimate
	}
	scores := c.SharedScores[k.Pair]
	var runs []int
	for run, rank := range Ranks(scores[0].Means(k.Measure)) {
		if k.Top == 0 || rank <= k.Top {
			runs = append(runs, run)
		}
	}
	rows := tabulateTopics(scores, runs, k.Measure)
	if len(rows) < 2 {
		return estimate
	}
	taus := sortDefined(resampleTaus(rows, len(runs), c.Seed))
	if len(taus) < 2 {
		return estimate
	}
	low, high := getCentralRange(taus)
	estimate.SE, estimate.Low, estimate.High = stat.StdDev(taus, nil), min(low, k.Tau), max(high, k.Tau)
	return estimate
}

// tabulateTopics returns a row for each topic that a run has. A row has three parts with a value
// for each of runs: under the first set, under the second, and 1 if the run has the topic.
func tabulateTopics(scores [2]Judged, runs []int, measure int) (rows [][]float64) {
	for topic := range scores[0].Topics {
		row, isUsed := make([]float64, 3*len(runs)), false
		for i, run := range runs {
			if a, b := scores[0].Runs[run].Values[topic], scores[1].Runs[run].Values[topic]; a != nil && b != nil {
				row[i], row[len(runs)+i], row[2*len(runs)+i], isUsed = a[measure], b[measure], 1, true
			}
		}
		if isUsed {
			rows = append(rows, row)
		}
	}
	return rows
}

// resampleTaus returns tau on each resample of the rows of [tabulateTopics].
func resampleTaus(rows [][]float64, runCount int, seed uint64) []float64 {
	taus := make([]float64, TauResamples)
	forEachBlock(len(taus), seed, func() func(int, int, *rand.Rand) {
		sums, weights := make([]float64, 3*runCount), make([]float64, len(rows))
		counter := newTauCounter(runCount)
		meansA, meansB, topicCounts := sums[:runCount], sums[runCount:2*runCount], sums[2*runCount:]
		return func(first, end int, random *rand.Rand) {
			for resample := first; resample < end; resample++ {
				clear(sums)
				clear(weights)
				for range rows {
					weights[random.IntN(len(rows))]++
				}
				for topic, weight := range weights {
					if weight > 0 {
						floats.AddScaled(sums, weight, rows[topic])
					}
				}
				floats.Div(meansA, topicCounts)
				floats.Div(meansB, topicCounts)
				taus[resample] = counter.computeTau(meansA, meansB)
			}
		}
	})
	return taus
}
