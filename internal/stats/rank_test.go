package stats

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/internal/testenv"
)

func TestTauBWithTies(t *testing.T) {
	points := []Point{{3, 4, 1}, {1, 2, 1}, {2, 3, 1}, {1, 1, 1}}
	if tau, ok := TauB(points); !ok || math.Abs(tau-0.9129) > 5e-5 {
		t.Errorf("got %v, want 0.9129", tau)
	}
	if tau, ok := TauB([]Point{{1, 1, 1}, {1, 2, 1}}); ok {
		t.Errorf("against a constant: got %v, want undefined", tau)
	}
}

// The expected values are SciPy's spearmanr, kendalltau and association.
func TestContingencyTable(t *testing.T) {
	var points []Point
	for i, row := range [][]float64{{20, 5, 1}, {7, 12, 6}, {0, 4, 15}} {
		for j, n := range row {
			points = append(points, Point{float64(i), float64(j), n})
		}
	}
	rho, _ := Spearman(points)
	tau, _ := TauB(points)
	v, _ := CramersV(points)
	if math.Abs(rho-0.7193593941) > 1e-9 || math.Abs(tau-0.6637882906) > 1e-9 || math.Abs(v-0.5513832525) > 1e-9 {
		t.Errorf("got rho %v, tau %v, V %v", rho, tau, v)
	}
}

func TestTauBEqualsAllPairs(t *testing.T) {
	small := rapid.Map(rapid.IntRange(1, 5), func(n int) float64 { return float64(n) })
	testenv.Check(t, func(t *rapid.T) {
		points := rapid.SliceOf(rapid.Custom(func(t *rapid.T) Point {
			return Point{small.Draw(t, "x"), small.Draw(t, "y"), small.Draw(t, "n")}
		})).Draw(t, "points")
		sign := func(d float64) float64 { return math.Max(-1, math.Min(1, d)) }
		var xy, xx, yy float64
		for _, p := range points {
			for _, q := range points {
				x, y, n := sign(p.X-q.X), sign(p.Y-q.Y), p.Count*q.Count
				xy, xx, yy = xy+n*x*y, xx+n*x*x, yy+n*y*y
			}
		}
		if got, ok := TauB(points); ok != (xx*yy > 0) || ok && math.Abs(got-xy/math.Sqrt(xx*yy)) > 1e-12 {
			t.Fatalf("got %v, %v; want %v", got, ok, xy/math.Sqrt(xx*yy))
		}
	})
}
