package compare

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/group"
)

// Test is a two-sided test of paired values.
type Test uint8

// The tests.
const (
	Student Test = iota
	Wilcoxon
	Randomisation
	testCount
)

func (t Test) String() string { return [...]string{"t", "wilcoxon", "randomisation"}[t%testCount] }

// Difference is how one run's scores differ from another's on the same topics. What
// needs two topics is NaN with fewer.
type Difference struct {
	Topics, Wins, Losses int
	// Interval has the mean difference and its 95% t interval.
	assess.Interval
	// Effect is Cohen's d_z: the mean over the standard deviation of the differences.
	Effect float64
	// P has each [Test]'s p-value, or NaN for a test that was not run.
	P [testCount]float64
}

// settle drops the last digits, so that 0.3-0.2 and 0.2-0.1 are a tie.
func settle(x float64) float64 { return math.Round(x*1e12) / 1e12 }

// Paired runs the given tests of a against b, which have a value for each topic. The
// randomisation test is exact if that takes no more than the given resamples.
func Paired(a, b []float64, resamples int, seed uint64, tests ...Test) Difference {
	return runPairedTests(a, b, resamples, newSignStream(seed, 0), tests)
}

func runPairedTests(a, b []float64, resamples int, stream *signStream, tests []Test) Difference {
	d := Difference{Topics: min(len(a), len(b)), P: [testCount]float64{math.NaN(), math.NaN(), math.NaN()}}
	all := make([]float64, d.Topics)
	unequal := make([]float64, 0, d.Topics)
	for i := range all {
		if all[i] = settle(a[i] - b[i]); all[i] != 0 {
			unequal = append(unequal, all[i])
		}
		if all[i] > 0 {
			d.Wins++
		}
	}
	d.Losses = len(unequal) - d.Wins
	d.Interval = assess.EstimateMean(all)
	d.Effect = d.Value / d.SE / math.Sqrt(float64(d.Topics))
	if d.Topics < 2 {
		return d
	}
	for _, test := range tests {
		switch {
		case len(unequal) == 0:
			d.Effect, d.P[test] = 0, 1
		case test == Wilcoxon:
			d.P[test] = signedRank(unequal)
		case test == Randomisation:
			d.P[test] = runRandomisationTest(unequal, resamples, stream)
		case d.SE == 0:
			d.P[test] = 0
		default:
			d.P[test] = 2 * distuv.StudentsT{Sigma: 1, Nu: float64(d.Topics - 1)}.CDF(-math.Abs(d.Value/d.SE))
		}
	}
	return d
}

// maxExactRanks is the most differences for which the signed-rank test is exact.
const maxExactRanks = 50

// signedRank is Wilcoxon's test (1945) on differences that are not 0, with midranks for
// ties. Past maxExactRanks it is the normal approximation, without continuity correction.
func signedRank(differences []float64) float64 {
	sorted := slices.Clone(differences)
	slices.SortFunc(sorted, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	doubled := make([]int, 0, len(sorted)) // twice a midrank is a whole number
	positive, total, squares := 0, 0, 0.0
	for tied := range group.Runs(sorted, func(a, b float64) bool { return math.Abs(a) == math.Abs(b) }) {
		rank := 2*len(doubled) + len(tied) + 1
		for _, d := range tied {
			if doubled, total, squares = append(doubled, rank), total+rank, squares+float64(rank)*float64(rank); d > 0 {
				positive += rank
			}
		}
	}
	if len(sorted) > maxExactRanks {
		return 2 * distuv.UnitNormal.CDF(-math.Abs(float64(2*positive-total))/math.Sqrt(squares))
	}
	ways := make([]float64, min(positive, total-positive)+1) // to reach each sum of ranks
	ways[0] = 1
	for _, rank := range doubled {
		for sum := len(ways) - 1; sum >= rank; sum-- {
			ways[sum] += ways[sum-rank]
		}
	}
	tail := 0.0
	for _, n := range ways {
		tail += n
	}
	return min(1, math.Ldexp(tail, 1-len(sorted)))
}

// Holm returns p-values adjusted for their number by Holm's step-down method (1979).
// A NaN stays one, and does not count.
func Holm(p []float64) []float64 {
	var order []int
	for i := range p {
		if !math.IsNaN(p[i]) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(p[i], p[j]) })
	adjusted, floor := slices.Clone(p), 0.0
	for step, i := range order {
		floor = max(floor, min(1, float64(len(order)-step)*p[i]))
		adjusted[i] = floor
	}
	return adjusted
}
