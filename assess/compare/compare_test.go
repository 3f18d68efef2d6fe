package compare

import (
	"fmt"
	"math"
	"testing"

	"github.com/xrel/xrel/internal/stats"
)

// The expected values are SciPy's: ttest_1samp, wilcoxon (by all permutations, up to 50
// topics) and permutation_test.
func TestPairedAgainstSciPy(t *testing.T) {
	for _, c := range []struct {
		differences []float64
		effect      float64
		p           [3]float64
	}{
		{[]float64{0.61, -0.539, 0.205, -0.042, -0.013, 0.046, -0.405, 0.042, -0.116},
			-0.0709040787459, [3]float64{0.836871528424, 0.93359375, 0.87109375}},
		{[]float64{0.9, 0.2, 0.0, 0.0, -0.1, -0.2, 0.0, 0.2, 0.0, 0.3, 0.1, 0.1},
			0.446402690761, [3]float64{0.150281426574, 0.1640625, 0.1640625}},
		{[]float64{0.49, 0.24, -0.03, 0.05, 0.24, 0.58, 0.03, 0.04, 0.35, -0.12, 0.03, 0.32, 0.25, 0.12, 0.27, -0.61, 0.36,
			-0.14, -0.32, 0.17, 0.28, -0.01, -0.17, 0.11, 0.09, 0.45, 0.29, 0.15, 0.38, 0.05, -0.13, 0.25, 0.25, 0.05, -0.1,
			0.16, -0.52, 0.27, 0.22, -0.31, 0.12, -0.14, 0.29, -0.41, -0.13, 0.28, 0.39, -0.44, -0.02, 0.18, -0.05, 0.5, -0.2,
			0.19, -0.16, 0.45, 0.09, 0.01, -0.33, 0.52, 0.29, 0.29, 0.38, 0.19, -0.06, -0.1, -0.1, 0.44, -0.27, -0.05},
			0.338050171153, [3]float64{0.00612011567591, 0.00528797001022, 0.00660498348754}},
	} {
		d := Paired(c.differences, make([]float64, len(c.differences)), 200_000, 1, Student, Wilcoxon, Randomisation)
		for test, tolerance := range []float64{1e-9, 1e-9, map[bool]float64{true: 1e-9, false: 1e-3}[len(c.differences) < 18]} {
			if math.Abs(d.P[test]-c.p[test]) > tolerance || math.Abs(d.Effect-c.effect) > 1e-9 {
				t.Errorf("%d topics, %v: got p %v and effect %v, want %v and %v", d.Topics, Test(test), d.P[test], d.Effect, c.p[test], c.effect)
			}
		}
	}
}

// The expected values are statsmodels'.
func ExampleHolm() {
	fmt.Printf("%.3f\n", Holm([]float64{0.01, 0.04, 0.03, 0.005, 0.6}))
	// Output: [0.040 0.090 0.090 0.025 0.600]
}

// One swap among four: at the top the shares of correct pairs are 0, 1, 1, and at the
// bottom 1, 1, 2/3.
func TestTauAPWeighsTheTop(t *testing.T) {
	for want, order := range map[float64][]float64{1.0 / 3: {2, 1, 3, 4}, 7.0 / 9: {1, 2, 4, 3}, -1: {4, 3, 2, 1}} {
		var points []stats.Point
		for i, rank := range order {
			points = append(points, stats.Point{X: float64(i), Y: rank, Count: 1})
		}
		if got := tauAP(points); math.Abs(got-want) > 1e-12 {
			t.Errorf("%v: got %v, want %v", order, got, want)
		}
	}
}
