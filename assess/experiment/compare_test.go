package experiment

import (
	"math"
	"testing"

	"github.com/xrel/xrel/assess/compare"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements/runs"
)

// The differences in RR are 1/2, 2/3 and 0: their mean is 7/18, and its standard error
// sqrt(13)/18. With two degrees of freedom, p = 1 - t/sqrt(2+t²), and the 97.5% quantile is 4.30265.
func TestCompareRunsComputesThePairedTTest(t *testing.T) {
	sets := []NamedSet{{"set", buildSet("first 1 a=1", "first 2 a=1", "first 3 a=1")}}
	sources := []RunSource{buildRun("good", "1 a", "2 a", "3 a"), buildRun("bad", "1 b a", "2 b c a", "3 a")}
	test := must(CompareRuns(t.Context(), sets, sources, newOptions("RR"))).Verdicts[0][0][0]
	assertNear(t, "difference", test.Value, 7.0/18)
	assertNear(t, "standard error", test.SE, math.Sqrt(13)/18)
	assertNear(t, "lower bound", test.Low, (7-4.30265*math.Sqrt(13))/18)
	assertNear(t, "p", test.P[compare.Student], 1-7/math.Sqrt(75))
}

func TestCompareRunsUsesSharedTopicsAndTheFirstDefaultMeasure(t *testing.T) {
	sets := []NamedSet{{"x", buildSet("first 1 a=1 b=0", "first 2 a=1 b=0")}, {"y", buildSet("second 2 a=0 b=1", "second 3 a=1 b=0")}}
	sources := []RunSource{buildRun("ab", "1 b a", "2 a b", "3 a b"), buildRun("bc", "1 b c", "2 b c", "3 b c")}
	result := must(CompareRuns(t.Context(), sets, sources, Options{}))
	assertEqual(t, "measures", listMeasureNames(result.Sets[1].Measures), []string{"AP"})
	assertEqual(t, "excluded topics", result.ExcludedTopics, []string{"1", "3"})
	assertEqual(t, "warning count", len(result.Warnings), 1)
	assertEqual(t, "means under x", result.Sets[0].Means(0), []float64{1, 0})
	assertEqual(t, "means under y", result.Sets[1].Means(0), []float64{0.5, 1})
	assertEqual(t, "judged shares", result.Sets[0].Coverage, []float64{1, 0.5})
}

func TestCompareRunsSeparatesCoverageFromGrades(t *testing.T) {
	sets := []NamedSet{{"shallow", buildSet("first 1 a=1 b=0")}, {"deep", buildSet("second 1 a=1 b=0 c=1")}}
	sources := []RunSource{buildRun("ba", "1 b a"), buildRun("cb", "1 c b")}
	correlation := must(CompareRuns(t.Context(), sets, sources, newOptions("RR"))).Correlations()[0]
	assertNear(t, "tau on shared items", correlation.Tau, 1)
	assertNear(t, "tau on all items", correlation.AllItems.Tau, -1)
}

func TestCompareRunsFindsTheBaselineByNameOrPath(t *testing.T) {
	sets := []NamedSet{{"set", buildSet("first 1 a=1", "first 2 a=1")}}
	sources := must(runs.ListSources(t.Context(), []string{"testdata/runs"}))
	for _, baseline := range []string{"dense", "./testdata/runs/dense.run"} {
		result := must(CompareRuns(t.Context(), sets, sources, Options{Tests: compare.Options{Baseline: baseline}}))
		var pairs [][2]int
		for _, test := range result.Verdicts[0][0] {
			pairs = append(pairs, [2]int{test.A, test.B})
		}
		assertEqual(t, "pairs", pairs, [][2]int{{0, 1}, {2, 1}})
	}
}

func TestCompareRunsReturnsTypedErrors(t *testing.T) {
	first, second := NamedSet{"x", buildSet("first 1 a=1")}, NamedSet{"y", buildSet("second 2 a=1")}
	overlapping := NamedSet{"z", buildSet("first 1 a=1", "second 1 a=0")}
	sources := []RunSource{buildRun("a", "1 a"), buildRun("b", "1 b")}
	for _, test := range []struct {
		sets     []NamedSet
		sources  []RunSource
		tests    compare.Options
		expected error
	}{
		{nil, sources, compare.Options{}, ErrNoSets},
		{[]NamedSet{first}, sources[:1], compare.Options{}, ErrTooFewRuns},
		{[]NamedSet{first, second}, sources, compare.Options{}, ErrNoSharedTopics},
		{[]NamedSet{first, overlapping}, sources, compare.Options{}, eval.ErrTwoGrades},
		{[]NamedSet{first}, sources, compare.Options{Alpha: math.NaN()}, compare.ErrInvalidOptions},
		{[]NamedSet{first}, sources, compare.Options{Top: 1}, compare.ErrInvalidOptions},
		{[]NamedSet{first}, sources, compare.Options{Resamples: -1}, compare.ErrInvalidOptions},
		{[]NamedSet{first}, sources, compare.Options{Test: compare.Randomisation, Alpha: 0.001, Resamples: 100}, compare.ErrTooFewResamples},
	} {
		_, err := CompareRuns(t.Context(), test.sets, test.sources, Options{Tests: test.tests})
		assertError(t, err, test.expected)
	}
}
