package compare

import (
	"math"
	"math/rand/v2"
	"testing"
)

// computeTau returns Kendall's tau-b between two lists of means, or NaN if one ties all runs.
// It compares every pair.
func computeTau(a, b []float64) float64 {
	var balance, untiedA, untiedB int
	for i := range a {
		for j := range i {
			signA, signB := compareMeans(a[i], a[j]), compareMeans(b[i], b[j])
			balance, untiedA, untiedB = balance+signA*signB, untiedA+signA*signA, untiedB+signB*signB
		}
	}
	return float64(balance) / math.Sqrt(float64(untiedA)*float64(untiedB))
}

func TestTauCounterMatchesPairwiseCount(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, runCount := range []int{1, 2, 5, 63, 64, 65, 200} {
		drawMeans := func() []float64 {
			means := make([]float64, runCount)
			for run := range means {
				// Steps of 3e-13 make ties that are not transitive.
				means[run] = float64(random.IntN(12))/10 + float64(random.IntN(4))*3e-13
				if random.IntN(15) == 0 {
					means[run] = math.NaN()
				}
			}
			return means
		}
		counter := newTauCounter(runCount)
		for range 30 {
			a, b := drawMeans(), drawMeans()
			if actual, expected := counter.computeTau(a, b), computeTau(a, b); actual != expected && !(math.IsNaN(actual) && math.IsNaN(expected)) {
				t.Fatalf("tau of %v and %v is %v, expected %v", a, b, actual, expected)
			}
		}
	}
}
