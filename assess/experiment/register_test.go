package experiment

import (
	"strings"
	"testing"

	"github.com/xrel/xrel/assess/eval"
)

// buildFoundCount builds a measure that multiplies the number of relevant results by a factor.
func buildFoundCount(p *eval.Parameters) func(*eval.Ranking) float64 {
	cutoff, factor := p.RequiredCutoff(), p.Number("factor", 1, -10, 10)
	if p.Choice("operation", "multiply", "divide") == "divide" {
		factor = 1 / factor
	}
	return func(r *eval.Ranking) float64 { return factor * float64(r.Found(cutoff)) }
}

func init() {
	must(0, eval.Register(eval.Declaration{Name: "Found", Build: buildFoundCount}))
	must(0, eval.Register(eval.Declaration{Name: "FoundShare", IsNormalized: true, Build: buildFoundCount}))
}

// The counts 3 and 1 have the mean 2 and the standard error 1. The 97.5% quantile of t with one
// degree of freedom is 12.7062.
func TestRegisteredMeasureInComparison(t *testing.T) {
	sets := []NamedSet{
		{"x", buildSet("first 1 a=1 b=1 c=1 d=0", "first 2 a=1 b=0")},
		{"y", buildSet("second 1 a=1 b=1 d=0", "second 2 a=1 b=0")},
	}
	sources := []RunSource{buildRun("good", "1 a b c", "2 a b"), buildRun("bad", "1 d a", "2 b")}
	result := must(CompareRuns(t.Context(), sets, sources, newOptions("found@3 FoundShare(factor=0.25)@3")))
	good := result.Sets[0].Runs[0]
	assertNear(t, "mean", good.Summary(0).Value, 2)
	assertNear(t, "lower bound", good.Summary(0).Low, 2-12.7062)
	assertNear(t, "upper bound", good.Summary(0).High, 2+12.7062)
	assertNear(t, "normalized upper bound", good.Summary(1).High, 1)
	assertNear(t, "difference", result.Verdicts[0][0][0].Value, 1.5)
	onSharedItems := result.SharedScores[0][0].Runs[0]
	assertNear(t, "upper bound on shared items", onSharedItems.Summary(0).High, 1.5+12.7062/2)
	assertNear(t, "normalized upper bound on shared items", onSharedItems.Summary(1).High, 1)
}

func TestRegisteredMeasureRejectsInvalidValues(t *testing.T) {
	for measure, expected := range map[string]string{
		"Found(operation=divide,factor=0)@1": "on topic 1: the value +Inf is not a finite number",
		"FoundShare(factor=2)@1":             "on topic 1: the value 2 is outside the range 0 to 1",
	} {
		_, err := EvaluateRuns(t.Context(), buildSet("first 1 a=1"), []RunSource{buildRun("run", "1 a")}, newOptions(measure))
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: error %v, expected %q", measure, err, expected)
		}
	}
}

func TestRegisteredMeasureRejectsInvalidParameters(t *testing.T) {
	for _, text := range []string{"Found", "Found(factor=11)@1", "Found(absent=1)@1", "Found(operation=add)@1"} {
		if _, err := eval.ParseMeasure(text); err == nil {
			t.Errorf("no error for %s", text)
		}
	}
}

func TestRegisterRejectsInvalidDeclarations(t *testing.T) {
	for _, name := range []string{"", "a b", "a@1", "ap", "MAP", "P_5", "FOUND"} {
		assertError(t, eval.Register(eval.Declaration{Name: name, Build: buildFoundCount}), eval.ErrInvalidDeclaration)
	}
	assertError(t, eval.Register(eval.Declaration{Name: "Unused"}), eval.ErrInvalidDeclaration)
}
